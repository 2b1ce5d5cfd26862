//! Asks rustc's migration lints what a crate's code would mean at another edition.

use crate::bundle::crates::{Crate, CrateId, SOLUTION};
use crate::bundle::edits::Edits;
use crate::bundle::job::Job;
use crate::bundle::judges::Edition;
use crate::bundle::rustc;
use crate::engine::text::digest;
use anyhow::Result;
use cargo_metadata::diagnostic::{Applicability, Diagnostic, DiagnosticSpan};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::PathBuf;
use tempfile::TempDir;

/// The lints on code that still compiles at the other edition, and may then do something else.
const SILENT: [&str; 8] = [
    "array_into_iter",
    "boxed_slice_into_iter",
    "dependency_on_unit_never_type_fallback",
    "if_let_rescope",
    "rust_2021_incompatible_closure_captures",
    "rust_2021_incompatible_or_patterns",
    "rust_2021_prelude_collisions",
    "tail_expr_drop_order",
];

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What the lints found in each file of a crate.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Findings(pub BTreeMap<PathBuf, InFile>);

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct InFile {
    /// These keep the code's meaning at a newer edition.
    pub fixes: Edits,
    /// The places that have no such fix.
    pub doubts: Vec<Finding>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Finding {
    pub bytes: Range<usize>,
    pub lint: String,
}

/// One run of the lints.
#[derive(Debug)]
pub struct Lints<'a> {
    job: &'a Job,
    krate: &'a Crate,
    is_upgrade: bool,
    arguments: Vec<String>,
}

impl Finding {
    pub fn new(bytes: Range<usize>, lint: &str) -> Self {
        Self {
            bytes,
            lint: lint.to_owned(),
        }
    }
}

impl<'a> Lints<'a> {
    /// They run at the older of the crate's edition and the bundle's.
    pub fn new(job: &'a Job, id: CrateId, edition: Edition) -> Self {
        let krate = &job.crates[id];
        let older = krate.edition.min(edition);
        let newer = krate.edition.max(edition);
        let steps = [2018, 2021, 2024]
            .map(Edition)
            .into_iter()
            .filter(|&step| older < step && step <= newer);
        let mut arguments = vec![format!("--edition={older}")];
        arguments.extend(steps.map(|step| format!("--force-warn=rust-{step}-compatibility")));
        arguments.extend(job.judge.own_cfgs().map(|cfg| format!("--cfg={cfg}")));
        arguments.extend(krate.cfgs.iter().map(|cfg| format!("--cfg={cfg}")));
        if id != SOLUTION {
            arguments.push("--crate-type=lib".into());
        }
        Self {
            job,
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
        let Job { rustc, crates, .. } = self.job;
        let package = &self.krate.package;
        let deps = self
            .krate
            .deps
            .iter()
            .map(|(name, &id)| (name.as_str(), id));
        let out = TempDir::with_prefix("kyopro-")?;
        let mut command = rustc.bare(&rustc.program);
        command
            .arg(&self.krate.root)
            .args([
                "--cap-lints=allow",
                "--emit=metadata",
                "--crate-name=linted",
                "-Cdebug-assertions=off",
            ])
            .args(&self.arguments)
            .args(rustc::externs(crates, deps))
            .arg("--out-dir")
            .arg(out.path())
            .env("CARGO_PKG_NAME", &package.name)
            .env("CARGO_PKG_VERSION", &package.version)
            .env("CARGO_MANIFEST_DIR", &package.dir);
        let mut findings = Findings::default();
        for said in rustc::diagnostics(command)? {
            self.record(&said, &mut findings)?;
        }
        if let Some(cache) = self.cache() {
            // Without the cache they only run again.
            let _ = fs::write(cache, serde_json::to_vec(&findings)?);
        }
        Ok(findings)
    }

    fn record(&self, said: &Diagnostic, Findings(files): &mut Findings) -> Result<()> {
        let lint = rustc::code(said);
        let bytes = |span: &DiagnosticSpan| span.byte_start as usize..span.byte_end as usize;
        let is_sure = |span: &DiagnosticSpan| {
            span.suggestion_applicability == Some(Applicability::MachineApplicable)
        };
        let fix = said
            .children
            .iter()
            .find(|help| !help.spans.is_empty() && help.spans.iter().all(is_sure));
        if lint == "static_mut_refs" && self.is_upgrade {
            let has_mark = fs::read(&self.krate.root)?.starts_with(BYTE_ORDER_MARK);
            let start = if has_mark { BYTE_ORDER_MARK.len() } else { 0 };
            let root = files.entry(self.krate.root.clone()).or_default();
            root.fixes
                .replace(start..start, "#![allow(static_mut_refs)] ");
        } else if let Some(fix) = fix.filter(|_| self.is_upgrade && !rustc::is_error(said)) {
            for span in &fix.spans {
                let file = files.entry(span.file_name.clone().into()).or_default();
                file.fixes.replace(
                    bytes(span),
                    span.suggested_replacement.clone().unwrap_or_default(),
                );
            }
        } else if let Some(span) = said
            .spans
            .iter()
            .find(|span| span.is_primary && SILENT.contains(&lint))
        {
            let file = files.entry(span.file_name.clone().into()).or_default();
            file.doubts.push(Finding::new(bytes(span), lint));
        }
        Ok(())
    }
}
