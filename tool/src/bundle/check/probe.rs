//! Asks rustc which bodies of a bundle are live. `prune/bodies.rs` says how.

use super::submission::Submission;
use crate::bundle::edits::{self, Edits};
use crate::bundle::job::Job;
use crate::bundle::judges::Edition;
use crate::bundle::prune::bodies::{Liveness, MARKER_PREFIX};
use crate::bundle::rustc;
use crate::bundle::tokens;
use anyhow::Result;
use std::collections::BTreeSet;

#[derive(Debug)]
pub struct Probe<'a> {
    submission: Submission<'a>,
    markers: BTreeSet<String>,
}

impl<'a> Probe<'a> {
    /// `marked` is a bundle with markers in its bodies.
    pub fn new(job: &'a Job, edition: Edition, marked: &str) -> Result<Self> {
        let mut edits = Edits::default();
        let mut markers = BTreeSet::new();
        tokens::walk(edits::parse(marked)?, &mut |at| {
            if let Some(marker) = at.word().filter(|word| word.starts_with(MARKER_PREFIX)) {
                edits.insert_before(at.span(), "crate::");
                markers.insert(marker);
            }
            // To rustc, all that can be reached from outside the crate is live.
            let is_restricted = || {
                (at + 1)
                    .inside()
                    .first()
                    .is_among(&["crate", "in", "self", "super"])
            };
            if at.is_word("pub") && !at.is_variable() && !is_restricted() {
                edits.insert_after(at.span(), "(crate)");
            }
        });
        let mut text = edits.apply(marked);
        text.extend(
            markers
                .iter()
                .map(|marker| format!("\n#[deny(dead_code)] const {marker}: () = ();")),
        );
        Ok(Self {
            submission: Submission::new(job, edition, &text)?,
            markers,
        })
    }

    /// There is none if it does not compile. All of the solution counts as live.
    pub fn liveness(&self) -> Result<Option<Liveness>> {
        if self.markers.is_empty() {
            return Ok(Some(Liveness::default()));
        }
        let Job { rustc, crates, .. } = self.submission.job;
        let mut compiler = rustc.bare(&rustc.program);
        compiler.args(["--emit=metadata", "-Adead_code"]);
        let mut dead = BTreeSet::new();
        for said in self.submission.run(compiler, crates)? {
            if rustc::code(&said) == "dead_code" {
                let subject = said.message.split('`').nth(1);
                dead.extend(
                    subject
                        .filter(|name| name.starts_with(MARKER_PREFIX))
                        .map(str::to_owned),
                );
            } else if rustc::is_error(&said) && !said.spans.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(Liveness {
            live: &self.markers - &dead,
            dead,
        }))
    }
}
