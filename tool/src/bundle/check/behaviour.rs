//! Runs a bundle beside the original, on the samples and on other inputs.

use crate::common::parallel;
use crate::engine::layout::{Case, Method};
use crate::engine::process::{Run, interrupt::Interrupted};
use crate::engine::program::Program;
use crate::engine::verdict::{Failure, Grader, Judgement, Verdict};
use crate::generation::{Inputs, Round};
use anyhow::{Result, bail};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// How many inputs are tried beside the samples, unless they take longer than `BUDGET`.
const INPUTS: usize = 48;
/// The original's CPU time on those inputs, each and together.
const BUDGET: Duration = Duration::from_millis(400);
/// How often both programs are run again before a difference is blamed on the bundle.
const RETRIES: u32 = 16;

pub struct Pair {
    pub original: Grader,
    pub bundle: Grader,
    /// The solution asks whether it is on this judge, so it may mean to differ there.
    pub tests_for_judge: bool,
}

/// What was checked.
#[derive(Default)]
pub struct Evidence {
    pub passed: usize,
    /// The samples on which both print the same, and that is not the expected output.
    pub unexpected: Vec<String>,
    /// The other inputs on which both did the same.
    pub agreed: usize,
    pub varies: bool,
    pub differs_by_design: bool,
}

enum Comparison {
    Same,
    /// The original's own output changes from run to run.
    Varies,
    /// The original fails on this input, which may not be a valid one.
    Moot,
    Differs(Judgement),
}

impl Pair {
    /// A difference, or a sample that the bundle fails, is the error.
    pub fn check(&self, cases: &[Case], inputs: Option<&Inputs>) -> Result<Evidence> {
        let (name, mut evidence) = (&self.bundle.solution.name, Evidence::default());
        let mut results = vec![];
        let on_sample = |index: usize| {
            let (case, judgement) = (&cases[index], self.bundle.case(&cases[index])?);
            let is_settled = self.bundle.is_interactive()
                || !matches!(judgement.verdict, Verdict::Accepted | Verdict::WrongAnswer);
            let comparison = if is_settled {
                Comparison::Moot
            } else {
                self.compare(&self.original, &case.input.spool()?)?.0
            };
            Ok((case, judgement, comparison))
        };
        parallel::in_order(
            cases.len(),
            on_sample,
            |_| false,
            |result| results.push(result),
        )?;
        let mut slowest = Duration::ZERO;
        for (case, judgement, comparison) in results {
            let label = format!("bundled {name}::{}", case.name);
            slowest = slowest.max(judgement.usage.map_or(slowest, |usage| usage.time));
            match (judgement.verdict, &comparison, &self.bundle.method) {
                (Verdict::Accepted, ..) => evidence.passed += 1,
                (Verdict::WrongAnswer, Comparison::Same | Comparison::Varies, Method::Tokens) => {
                    evidence.unexpected.push(case.name.clone())
                }
                _ => bail!(judgement.of(label)),
            }
            self.record(comparison, &label, &mut evidence)?;
        }
        let Some(inputs) = inputs else {
            return Ok(evidence);
        };
        let (mut original, spent_ms, mut results) =
            (self.original.clone(), AtomicU64::new(0), vec![]);
        original.limits.time = original.limits.time.min((BUDGET / 2).max(slowest * 2));
        let on_input = |index: usize| {
            // Sizes of every kind come early, in case the time runs out.
            let round = Round {
                seed: index as u64,
                size: 1 + (index as u32 * 7) % 20,
            };
            // A generator's failure is no reason to hold a submission up.
            let (comparison, cpu) = match inputs.make(round) {
                Ok(input) => self.compare(&original, &input)?,
                Err(error) if error.is::<Interrupted>() => return Err(error),
                Err(_) => (Comparison::Moot, BUDGET / 4),
            };
            spent_ms.fetch_add(cpu.as_millis() as u64, Relaxed);
            Ok((round, comparison))
        };
        let is_last = |(_, comparison): &(Round, Comparison)| {
            matches!(comparison, Comparison::Differs(_))
                || u128::from(spent_ms.load(Relaxed)) > BUDGET.as_millis()
        };
        parallel::in_order(INPUTS, on_input, is_last, |result| results.push(result))?;
        for (round, comparison) in results {
            evidence.agreed += usize::from(matches!(comparison, Comparison::Same));
            self.record(
                comparison,
                &round.label(&format!("bundled {name}")),
                &mut evidence,
            )?;
        }
        Ok(evidence)
    }

    fn record(
        &self,
        comparison: Comparison,
        label: &str,
        evidence: &mut Evidence,
    ) -> Result<(), Failure> {
        match comparison {
            Comparison::Same | Comparison::Moot => {}
            Comparison::Varies => evidence.varies = true,
            Comparison::Differs(_) if self.tests_for_judge => evidence.differs_by_design = true,
            Comparison::Differs(judgement) => return Err(judgement.hinting("what is expected is what the original does, so the bundle is not the same program").of(label)),
        }
        Ok(())
    }

    /// Also returns the original's CPU time.
    fn compare(&self, original: &Grader, input: &Path) -> Result<(Comparison, Duration)> {
        if original.is_interactive() {
            let first = original.judge(input, None)?;
            let comparison = match self.bundle.judge(input, None)? {
                _ if first.verdict != Verdict::Accepted => Comparison::Moot,
                second if second.verdict == Verdict::Accepted => Comparison::Same,
                second => Comparison::Differs(second),
            };
            return Ok((comparison, first.usage.map_or(BUDGET, |usage| usage.time)));
        }
        let Run { outcome, stdout } = original.run(input)?;
        let (cpu, exactly) = (outcome.usage.time, |program: &Program| {
            self.bundle.exact(program).judge(input, Some(&stdout))
        });
        if !outcome.succeeded() {
            return Ok((Comparison::Moot, cpu));
        }
        let judgement = exactly(&self.bundle.solution)?;
        if judgement.verdict == Verdict::Accepted {
            return Ok((Comparison::Same, cpu));
        }
        let retries = if cpu * RETRIES > BUDGET * 4 || judgement.verdict == Verdict::TimeLimit {
            2
        } else {
            RETRIES
        };
        for _ in 0..retries {
            if exactly(&original.solution)?.verdict != Verdict::Accepted
                || exactly(&self.bundle.solution)?.verdict == Verdict::Accepted
            {
                return Ok((Comparison::Varies, cpu * 3));
            }
        }
        Ok((Comparison::Differs(judgement), cpu))
    }
}
