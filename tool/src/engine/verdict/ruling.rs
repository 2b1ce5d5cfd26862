//! What the end of a checker or an interactor says.
//!
//! testlib is known by its messages as well as by its exit statuses, because a partial result
//! exits with its score: `_pc(0)` exits 0, as if it had accepted.

use super::ending::fault;
use super::excerpt::{Detail, Excerpt, Subject};
use super::judgement::{Judgement, Verdict};
use crate::engine::layout::Role;
use crate::engine::process::{Ending, Limits, Outcome};
use crate::engine::program::Program;
use crate::engine::text;
use anyhow::Result;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

/// A reason that a helper gives on stdout is looked for in this many bytes.
const STDOUT_BYTES: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Accepted,
    Rejected,
    Broken,
}

impl Ruling {
    pub fn of(outcome: &Outcome) -> Self {
        Self::from_words(outcome.ending, &outcome.stderr_text())
    }

    fn from_words(ending: Ending, stderr: &str) -> Self {
        let is_malformed = ["wrong output format", "unexpected eof"]
            .iter()
            .any(|words| stderr.contains(words));
        match ending {
            Ending::Exited(_) if stderr.contains("partially correct (") => Self::Rejected,
            Ending::Exited(0) => Self::Accepted,
            Ending::Exited(1) => Self::Rejected,
            Ending::Exited(2 | 4 | 8) if is_malformed => Self::Rejected,
            _ => Self::Broken,
        }
    }
}

/// For a helper that crashed, hung or exited with a status that means nothing.
pub fn helper_fault(role: Role, program: &Program, outcome: &Outcome, limits: Limits) -> Judgement {
    let failed = || {
        let fault = fault(program, outcome, limits);
        format!(
            "failed: {}",
            fault
                .as_ref()
                .map_or("it did not finish", |fault| &fault.reason)
        )
    };
    let reason = match role {
        Role::Checker | Role::Interactor => {
            unsupported(program, outcome).map_or_else(failed, str::to_owned)
        }
        Role::Generator | Role::Brute => failed(),
    };
    let mut judgement = Judgement::new(Verdict::InternalError, format!("the {role} {reason}"));
    judgement.excerpts.extend(Excerpt::stderr(
        Subject::HelperStderr,
        &outcome.stderr,
        Detail::Brief,
    ));
    judgement
}

pub fn is_unsupported(program: &Program, outcome: &Outcome) -> bool {
    unsupported(program, outcome).is_some()
}

/// Names the protocol that a helper follows, if it is one that we know and do not speak.
fn unsupported(program: &Program, outcome: &Outcome) -> Option<&'static str> {
    // A Kattis validator writes to this file, and mostly dies on our arguments before it can.
    let names_feedback_file = |file: &Path| {
        let content = fs::read(file).unwrap_or_default();
        String::from_utf8_lossy(&content).contains("judgemessage")
    };
    let files = [program.source.as_path(), program.argv[0].as_ref()];
    if outcome.ending == Ending::Exited(7) && outcome.stderr_text().contains("points ") {
        Some("gives a score, and scores are not judged")
    } else if matches!(outcome.ending, Ending::Exited(42 | 43))
        || files.into_iter().any(names_feedback_file)
    {
        Some("is a Kattis validator, which is not supported; wrap it in a script that exits 0 or 1")
    } else {
        None
    }
}

/// For an answer that a helper rejected. Its reason is the last line that it wrote.
pub fn rejection(role: Role, stderr: &[u8], stdout: Option<&Path>) -> Result<Judgement> {
    let mut printed = vec![];
    if let Some(stdout) = stdout {
        File::open(stdout)?
            .take(STDOUT_BYTES)
            .read_to_end(&mut printed)?;
    }
    let said = [stderr, &printed].map(String::from_utf8_lossy);
    let reason = match said.iter().find_map(|text| text.trim().lines().last()) {
        Some(line) => format!("the {role} rejects it: {}", text::clip(line, 120)),
        None => format!("the {role} rejects it"),
    };
    Ok(Judgement::new(Verdict::WrongAnswer, reason))
}

#[cfg(test)]
mod tests {
    use super::{Ruling::*, *};

    #[test]
    fn a_partial_result_is_never_accepted() {
        for (status, stderr, ruling) in [
            (0, "ok 3 numbers", Accepted),
            (0, "partially correct (0) no path", Rejected),
            (0, "debug: partially correct (256) ", Rejected),
            (3, "partially correct (3) ", Rejected),
            (50, "partially correct (50) half", Rejected),
            (1, "", Rejected),
            (2, "wrong output format Expected integer", Rejected),
            (8, "unexpected eof ", Rejected),
            (2, "usage: check IN OUT", Broken),
            (3, "FAIL the answer is wrong", Broken),
            (7, "points 100", Broken),
            (42, "", Broken),
        ] {
            assert_eq!(
                Ruling::from_words(Ending::Exited(status), stderr),
                ruling,
                "{stderr}"
            );
        }
    }
}
