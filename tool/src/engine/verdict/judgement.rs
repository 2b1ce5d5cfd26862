//! A verdict, with its reason and the evidence for it.

use super::excerpt::{Detail, Excerpt, Subject};
use crate::engine::build::CompileError;
use crate::engine::process::{Outcome, Usage};
use crate::engine::program::{Dialect, Program};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

#[derive(Clone, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// One line, not yet made safe for a terminal. For an accepted run it is a note, or empty.
    pub reason: String,
    /// Absent if the solution never ran.
    pub usage: Option<Usage>,
    pub excerpts: Vec<Excerpt>,
    pub hint: Option<&'static str>,
    pub compiler: Option<CompileError>,
    /// The line of the expected output that the solution got wrong.
    pub wrong_line: Option<u64>,
    /// It passed the time limit, but by so little that it was allowed to finish.
    pub(super) near_miss: bool,
}

/// A judgement that ends a workflow, and the name of what it is about.
#[derive(Clone)]
pub struct Failure {
    pub name: String,
    pub judgement: Box<Judgement>,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.judgement.reason)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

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
            excerpts: vec![],
            hint: None,
            compiler: None,
            wrong_line: None,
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

    pub fn of(self, name: impl Into<String>) -> Failure {
        Failure {
            name: name.into(),
            judgement: Box::new(self),
        }
    }

    pub fn showing(mut self, excerpt: Excerpt) -> Self {
        self.excerpts.push(excerpt);
        self
    }

    pub fn hinting(self, hint: &'static str) -> Self {
        Self {
            hint: Some(hint),
            ..self
        }
    }

    /// Adds what the solution used and, if it failed or is being debugged, the end of its stderr.
    pub(super) fn of_run(mut self, solution: &Program, outcome: &Outcome, detail: Detail) -> Self {
        self.usage = Some(outcome.usage);
        if solution.dialect == Dialect::Debug {
            self.excerpts.extend(Excerpt::stderr(
                Subject::Stderr,
                &outcome.stderr,
                detail.max(Detail::Generous),
            ));
        } else if self.verdict != Verdict::Accepted {
            self.excerpts
                .extend(Excerpt::stderr(Subject::Stderr, &outcome.stderr, detail));
        }
        self
    }
}
