//! A verdict, with its reason and the evidence for it.

use super::exhibit::{Exhibit, Subject};
use crate::build::CompileError;
use crate::process::{Outcome, Usage};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// Not the solution's fault.
    InternalError,
}

#[derive(Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// One line, not yet made safe for a terminal. For an accepted run it is a note, or empty.
    pub reason: String,
    /// Absent if the solution never ran.
    pub usage: Option<Usage>,
    pub exhibits: Vec<Exhibit>,
    pub hint: Option<&'static str>,
    pub compiler: Option<CompileError>,
    /// It passed the time limit, but by so little that it was allowed to finish.
    pub(super) near_miss: bool,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::InternalError => "IE",
        }
    }
}

impl Judgement {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self {
            verdict,
            reason: reason.into(),
            usage: None,
            exhibits: vec![],
            hint: None,
            compiler: None,
            near_miss: false,
        }
    }

    pub fn accepted() -> Self {
        Self::new(Verdict::Accepted, "")
    }

    /// For a solution (`CompileError`) or a helper (`InternalError`) that did not compile.
    pub fn uncompiled(verdict: Verdict, name: &str, error: &CompileError) -> Self {
        Self {
            compiler: Some(error.clone()),
            ..Self::new(verdict, format!("{name} does not compile"))
        }
    }

    pub fn showing(mut self, exhibit: Exhibit) -> Self {
        self.exhibits.push(exhibit);
        self
    }

    pub fn hinting(self, hint: &'static str) -> Self {
        Self {
            hint: Some(hint),
            ..self
        }
    }

    /// Adds what the solution used and, if it failed, the end of its stderr.
    pub(super) fn of_run(mut self, outcome: &Outcome) -> Self {
        self.usage = Some(outcome.usage);
        let blamed = !matches!(self.verdict, Verdict::Accepted | Verdict::InternalError);
        self.exhibits
            .extend(Exhibit::stderr(Subject::Stderr, &outcome.stderr).filter(|_| blamed));
        self
    }
}
