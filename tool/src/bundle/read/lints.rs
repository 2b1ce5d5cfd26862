//! Asks rustc's migration lints what a crate's code would mean at another edition.

use super::crates::{Crate, CrateId, SOLUTION};
use crate::bundle::Toolchain;
use crate::bundle::edits::Edits;
use crate::bundle::judges::Edition;
use crate::bundle::rustc::{self, Diagnostic};
use crate::bundle::tokens::is_among;
use crate::engine::text::digest;
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use tempfile::TempDir;

/// The lints on code that still compiles at the other edition, and may then do something else.
const SILENT: &str = "array_into_iter boxed_slice_into_iter if_let_rescope tail_expr_drop_order \
    dependency_on_unit_never_type_fallback rust_2021_incompatible_closure_captures";

/// What the lints found in each file of a crate.
#[derive(Default, Deserialize, Serialize)]
pub struct Findings(pub BTreeMap<PathBuf, InFile>);

#[derive(Clone, Default, Deserialize, Serialize)]
pub struct InFile {
    /// These keep the code's meaning at a newer edition.
    pub fixes: Edits,
    /// The places that have no such fix, each with the lint's name.
    pub doubts: Vec<(Range<usize>, String)>,
}

/// One run of the lints.
pub struct Lints<'a> {
    toolchain: &'a Toolchain,
    krate: &'a Crate,
    is_upgrade: bool,
    arguments: Vec<String>,
}

impl<'a> Lints<'a> {
    /// They run at the older of the crate's edition and the bundle's.
    pub fn new(toolchain: &'a Toolchain, id: CrateId, edition: Edition) -> Self {
        let krate = &toolchain.crates[id];
        let (older, newer) = (krate.edition.min(edition), krate.edition.max(edition));
        let mut arguments = vec![
            format!("--edition={older}"),
            "--cap-lints=allow".into(),
            "--emit=metadata".into(),
            "--crate-name=linted".into(),
        ];
        let steps = [2018, 2021, 2024]
            .into_iter()
            .filter(|year| (older.0 + 1..=newer.0).contains(year));
        arguments.extend(steps.map(|year| format!("--force-warn=rust-{year}-compatibility")));
        if id == SOLUTION {
            arguments.extend(toolchain.judge.flags.iter().cloned());
        } else {
            arguments.extend(["--crate-type=lib", "-Cdebug-assertions=off"].map(String::from));
        }
        arguments.extend(
            krate
                .features
                .iter()
                .map(|feature| format!("--cfg=feature={feature:?}")),
        );
        arguments.extend(krate.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        Self {
            toolchain,
            krate,
            is_upgrade: krate.edition < edition,
            arguments,
        }
    }

    /// The findings stay beside what Cargo built of the crate, for as long as that is the same.
    fn cache(&self) -> Option<PathBuf> {
        let built = self.krate.files.first()?;
        let key = digest((fs::read(built).ok()?, &self.krate.root, &self.arguments));
        Some(built.with_file_name(format!("{}-{key:x}.lints", self.krate.name)))
    }

    pub fn cached(&self) -> Option<Findings> {
        serde_json::from_slice(&fs::read(self.cache()?).ok()?).ok()
    }

    pub fn run(&self) -> Result<Findings> {
        let (mut command, out) = (
            self.toolchain.rustc.command(),
            TempDir::with_prefix("kyopro-")?,
        );
        let deps = self
            .krate
            .deps
            .iter()
            .map(|(name, &id)| (name.as_str(), id));
        command
            .arg(&self.krate.root)
            .args(&self.arguments)
            .arg("--out-dir")
            .arg(out.path());
        command
            .args(rustc::externs(&self.toolchain.crates, deps))
            .envs(self.krate.environment());
        let mut findings = Findings::default();
        for said in rustc::diagnostics(command)? {
            self.record(&said, &mut findings);
        }
        if let Some(cache) = self.cache() {
            let _ = fs::write(cache, serde_json::to_vec(&findings)?); // Without it, they run again.
        }
        Ok(findings)
    }

    fn record(&self, said: &Diagnostic, Findings(files): &mut Findings) {
        let is_sure = |help: &&Diagnostic| {
            !help.spans.is_empty()
                && help.spans.iter().all(|span| {
                    span.suggestion_applicability.as_deref() == Some("MachineApplicable")
                })
        };
        match (
            said.children.iter().find(is_sure),
            said.primary_spans().next(),
        ) {
            _ if said.code() == "static_mut_refs" && self.is_upgrade => {
                let root = files.entry(self.krate.root.clone()).or_default();
                let mark = if fs::read(&self.krate.root)
                    .is_ok_and(|text| text.starts_with("\u{feff}".as_bytes()))
                {
                    3
                } else {
                    0
                };
                root.fixes
                    .replace(mark..mark, "#![allow(static_mut_refs)] ");
            }
            (Some(help), _) if self.is_upgrade && !said.is_error() => {
                for span in &help.spans {
                    let fixes = &mut files.entry(span.file_name.clone()).or_default().fixes;
                    fixes.replace(
                        span.byte_start..span.byte_end,
                        span.suggested_replacement.as_deref().unwrap_or_default(),
                    );
                }
            }
            (_, Some(span)) if is_among(said.code(), SILENT) => {
                let doubts = &mut files.entry(span.file_name.clone()).or_default().doubts;
                doubts.push((span.byte_start..span.byte_end, said.code().to_owned()));
            }
            _ => {}
        }
    }
}
