//! Runs a bundle beside the original, on the samples and on other inputs.

use crate::common::parallel;
use crate::engine::layout::{Case, Method};
use crate::engine::process::Run;
use crate::engine::process::interrupt::Interrupted;
use crate::engine::verdict::{Failure, Grader, Judgement, Verdict};
use crate::generation::{Inputs, Round};
use anyhow::{Result, bail};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// How many inputs are tried beside the samples, unless they take longer than `BUDGET`.
const INPUTS: usize = 48;
/// The original's CPU time on those inputs together.
const BUDGET: Duration = Duration::from_millis(400);
/// How often both programs are run again before a difference is blamed on the bundle.
const RETRIES: u32 = 16;
const RETRIES_WHEN_SLOW: u32 = 2;

#[derive(Debug)]
pub struct Pair {
    pub original: Grader,
    pub bundle: Grader,
    /// The solution asks whether it is on this judge, so it may mean to differ there.
    pub tests_for_judge: bool,
}

/// What was checked.
#[derive(Debug)]
pub struct Evidence {
    pub samples: usize,
    pub others: OtherInputs,
    /// On so many of the other inputs both did the same.
    pub agreed: usize,
    pub varies: bool,
    pub differs_by_design: bool,
}

#[derive(Debug)]
pub enum OtherInputs {
    Derived,
    Generated,
    /// There were none, for this reason.
    None(anyhow::Error),
}

#[derive(Debug)]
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
    pub fn check(&self, cases: &[Case], inputs: Result<Inputs>) -> Result<Evidence> {
        let (inputs, others) = match inputs {
            Ok(inputs @ Inputs::Derived(_)) => (Some(inputs), OtherInputs::Derived),
            Ok(inputs) => (Some(inputs), OtherInputs::Generated),
            Err(error) => (None, OtherInputs::None(error)),
        };
        let mut evidence = Evidence {
            samples: cases.len(),
            others,
            agreed: 0,
            varies: false,
            differs_by_design: false,
        };
        let slowest = self.check_samples(cases, &mut evidence)?;
        if let Some(inputs) = inputs {
            self.check_others(&inputs, slowest, &mut evidence)?;
        }
        Ok(evidence)
    }

    /// Returns the time of the slowest.
    fn check_samples(&self, cases: &[Case], evidence: &mut Evidence) -> Result<Duration> {
        let play = |index: usize| {
            let case = &cases[index];
            let label = format!("bundled {}::{}", self.bundle.solution.name, case.name);
            let mut judgement = self.bundle.case(case)?;
            if judgement.verdict == Verdict::WrongAnswer
                && matches!(self.bundle.method, Method::Tokens)
            {
                judgement.hint.get_or_insert("if several answers are right, add a checker with `new --with checker`, or use --skip-samples");
            }
            if judgement.verdict != Verdict::Accepted {
                bail!(judgement.of(label));
            }
            let comparison = match self.bundle.is_interactive() {
                true => Comparison::Moot,
                false => self.compare(&self.original, &case.input.spool()?)?.0,
            };
            Ok((label, comparison, judgement.usage.map(|usage| usage.time)))
        };
        let mut results = vec![];
        parallel::in_order(cases.len(), play, |_| false, |result| results.push(result))?;
        let mut slowest = None;
        for (label, comparison, time) in results {
            self.record(comparison, &label, evidence)?;
            slowest = slowest.max(time);
        }
        Ok(slowest.unwrap_or_default())
    }

    fn check_others(
        &self,
        inputs: &Inputs,
        slowest_sample: Duration,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let mut original = self.original.clone();
        original.limits.time = original
            .limits
            .time
            .min((BUDGET / 2).max(slowest_sample * 2));
        let spent_ms = AtomicU64::new(0);
        let play = |index: usize| {
            // Sizes of every kind come early, in case the time runs out.
            let round = Round {
                seed: index as u64,
                size: 1 + (index as u32 * 7) % 20,
            };
            let (comparison, time) = match inputs.make(round) {
                Ok(input) => self.compare(&original, &input)?,
                Err(error) if error.is::<Interrupted>() => return Err(error),
                // A generator's failure is no reason to hold a submission up.
                Err(_) => (Comparison::Moot, BUDGET / 4),
            };
            spent_ms.fetch_add(time.as_millis() as u64, Relaxed);
            Ok((round, comparison))
        };
        let is_last = |(_, comparison): &(Round, Comparison)| {
            matches!(comparison, Comparison::Differs(_))
                || Duration::from_millis(spent_ms.load(Relaxed)) > BUDGET
        };
        let mut results = vec![];
        parallel::in_order(INPUTS, play, is_last, |result| results.push(result))?;
        let name = format!("bundled {}", self.bundle.solution.name);
        for (round, comparison) in results {
            evidence.agreed += usize::from(matches!(comparison, Comparison::Same));
            self.record(comparison, &round.label(&name), evidence)?;
        }
        Ok(())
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
            Comparison::Differs(judgement) => {
                let hint = "what is expected is what the original does, so the bundle is not the same program";
                return Err(judgement.hinting(hint).of(label));
            }
        }
        Ok(())
    }

    /// Also returns the original's CPU time.
    fn compare(&self, original: &Grader, input: &Path) -> Result<(Comparison, Duration)> {
        if original.is_interactive() {
            return self.compare_dialogues(original, input);
        }
        let Run { outcome, stdout } = original.run(input)?;
        let time = outcome.usage.time;
        if !outcome.succeeded() {
            return Ok((Comparison::Moot, time));
        }
        let against_first = |grader: &Grader| {
            self.bundle
                .exact(&grader.solution)
                .judge(input, Some(&stdout))
        };
        let judgement = against_first(&self.bundle)?;
        if judgement.verdict == Verdict::Accepted {
            return Ok((Comparison::Same, time));
        }
        let is_slow = time * RETRIES > BUDGET * 4 || judgement.verdict == Verdict::TimeLimit;
        for _ in 0..if is_slow { RETRIES_WHEN_SLOW } else { RETRIES } {
            if against_first(original)?.verdict != Verdict::Accepted
                || against_first(&self.bundle)?.verdict == Verdict::Accepted
            {
                return Ok((Comparison::Varies, time * 3));
            }
        }
        Ok((Comparison::Differs(judgement), time))
    }

    fn compare_dialogues(&self, original: &Grader, input: &Path) -> Result<(Comparison, Duration)> {
        let first = original.judge(input, None)?;
        let comparison = match self.bundle.judge(input, None)? {
            _ if first.verdict != Verdict::Accepted => Comparison::Moot,
            second if second.verdict == Verdict::Accepted => Comparison::Same,
            second => Comparison::Differs(second),
        };
        Ok((comparison, first.usage.map_or(BUDGET, |usage| usage.time)))
    }
}
