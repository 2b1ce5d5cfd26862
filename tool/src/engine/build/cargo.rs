//! Builds binaries with Cargo, through its documented commands. Those of Rust 1.70 are enough.
//!
//! Only an executable that Cargo reports is ever run, and only once its content is known to be
//! that of its sources. Where Cargo calls something fresh that is not, its package is cleaned and
//! built once more.

use super::config::Config;
use super::freshness::{self, Product};
use super::{Built, CompileError, Order, Profile};
use crate::engine::layout::{Package, list};
use crate::engine::process::{self, Outcome, interrupt};
use crate::engine::program::Dialect;
use crate::engine::text::shown;
use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{Artifact, CompilerMessage, Message};
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::SystemTime;

/// Binaries in one Cargo call: as many as fit on a Windows command line.
const BATCH: usize = 400;

/// Is told the name of each crate that Cargo has compiled.
pub static OBSERVER: OnceLock<fn(&str)> = OnceLock::new();

/// The building of some binaries of one package.
#[derive(Debug)]
struct Job<'a> {
    package: &'a Package,
    profile: Profile,
    profile_arguments: &'a [String],
    started: SystemTime,
    /// The files that Cargo has made for this job, and that are not recorded yet.
    compiled: HashSet<PathBuf>,
    /// The files that this job has found to be current, or has made so.
    checked: HashSet<PathBuf>,
    /// The packages of which Cargo keeps something that its sources would not give.
    stale: BTreeSet<String>,
}

/// What one call of Cargo reported.
#[derive(Debug)]
struct Report {
    outcome: Outcome,
    binaries: Vec<Artifact>,
    /// Only the user's own, build scripts included.
    libraries: Vec<Artifact>,
    errors: Vec<CompilerMessage>,
}

/// A Cargo command, run in the package so that the package's own configuration applies.
pub fn command(package: &Package, subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(&package.dir);
    command.args([subcommand, "--quiet", "--color=never"]);
    command
}

pub(super) fn build(
    package: &Package,
    orders: &[Order],
    profile: Profile,
    built: &mut Built,
) -> Result<()> {
    let config = Config::at(&package.dir);
    let profile_arguments = &profile.arguments(package, &config)?;
    // Packages may share a target folder, and their binaries a name. So no other build of ours
    // may run between Cargo's end and the copying of its executables.
    let target = config
        .target_dir()
        .unwrap_or(package.workspace.join("target"));
    let _turn = interrupt::lock(&target.join(format!("{}-build.lock", profile.name())))?;
    let job = || Job {
        package,
        profile,
        profile_arguments,
        started: SystemTime::now(),
        compiled: HashSet::new(),
        checked: HashSet::new(),
        stale: BTreeSet::new(),
    };
    // Cargo passes a flag for the linker to one binary at a time.
    let needs_linker_flag = orders
        .iter()
        .any(|order| job().linker_flag(order).is_some());
    for batch in orders.chunks(if needs_linker_flag { 1 } else { BATCH }) {
        let stale = job().run(batch, built)?;
        if !stale.is_empty() {
            job().clean(&stale)?;
            ensure!(
                job().run(batch, built)?.is_empty(),
                "the sources of {} changed while it was built; try again",
                package.name
            );
        }
    }
    Ok(())
}

impl Job<'_> {
    /// Builds the orders, unless it meets stale packages, which it returns.
    fn run(mut self, orders: &[Order], built: &mut Built) -> Result<BTreeSet<String>> {
        let mut pending = Vec::from_iter(
            orders
                .iter()
                .filter(|order| !built.programs.contains_key(order.source))
                .copied(),
        );
        // Cargo stops at a failure, and lists sources only after a build without one. So what
        // does not compile is set aside, and the rest is built again.
        while !pending.is_empty() {
            let report = self.call_cargo(&pending, built)?;
            for library in &report.libraries {
                self.check_library(library, built)?;
            }
            if !self.stale.is_empty() {
                break;
            }
            if report.outcome.succeeded() {
                for order in pending {
                    self.take(order, &report, built)?;
                }
                break;
            }
            pending = self.set_failures_aside(pending, &report, built)?;
        }
        Ok(self.stale)
    }

    fn linker_flag(&self, order: &Order) -> Option<String> {
        process::link_stack(order.stack).filter(|_| self.profile != Profile::UnitTests)
    }

    fn command(&self, orders: &[Order]) -> Command {
        let linker_flag = self.linker_flag(&orders[0]);
        let (subcommand, ending) = match (self.profile, &linker_flag) {
            (Profile::UnitTests, _) => ("test", vec!["--no-run"]),
            (_, Some(flag)) => ("rustc", vec!["--", flag]),
            (_, None) => ("build", vec![]),
        };
        let mut command = command(self.package, subcommand);
        command.env("CARGO_BUILD_DEP_INFO_BASEDIR", &self.package.workspace);
        command.arg("--message-format=json-diagnostic-rendered-ansi");
        command.arg(format!("--package={}", self.package.name));
        command.args(self.profile_arguments);
        command.args(
            orders
                .iter()
                .map(|order| format!("--bin={}", order.source.name)),
        );
        command.args(ending);
        command
    }

    fn call_cargo(&mut self, orders: &[Order], built: &mut Built) -> Result<Report> {
        let (outcome, stdout) = process::run_tool(self.command(orders), observer())?;
        let mut report = Report {
            outcome,
            binaries: vec![],
            libraries: vec![],
            errors: vec![],
        };
        // What a procedural macro prints is no message.
        for message in stdout.lines().flat_map(serde_json::from_str) {
            match &message {
                Message::CompilerArtifact(artifact)
                    if artifact.package_id.repr.contains("path+file:") =>
                {
                    if !artifact.fresh {
                        self.compiled.extend(main_file(artifact));
                    }
                    if artifact.target.is_bin() {
                        report.binaries.push(artifact.clone());
                    } else {
                        report.libraries.push(artifact.clone());
                    }
                }
                Message::CompilerMessage(said) if is_error(&said.message) => {
                    report.errors.push(said.clone())
                }
                _ => {}
            }
            built.messages.push(message);
        }
        Ok(report)
    }

    /// Gives their errors to the orders that do not compile, and returns the others.
    fn set_failures_aside<'a>(
        &self,
        orders: Vec<Order<'a>>,
        report: &Report,
        built: &mut Built,
    ) -> Result<Vec<Order<'a>>> {
        // What mends an error is likely to be beside one of the files that it names.
        for error in &report.errors {
            let named = error
                .message
                .spans
                .iter()
                .map(|span| span.file_name.as_str());
            let files = named
                .chain([error.target.src_path.as_str()])
                .map(|file| self.package.workspace.join(file));
            built.inputs.extend(
                files
                    .filter(|file| file.exists())
                    .map(|file| file.with_file_name("")),
            );
        }
        let mut rest = vec![];
        for order in &orders {
            let stops_it = |error: &&CompilerMessage| {
                !error.target.is_bin() || error.target.name == order.source.name
            };
            let errors = Vec::from_iter(report.errors.iter().filter(stops_it));
            if errors.iter().any(|error| is_in_code(&error.message)) {
                let error = CompileError(rendered(errors));
                built.programs.insert(order.source.clone(), Err(error));
            } else {
                rest.push(*order);
            }
        }
        ensure!(
            rest.len() < orders.len(),
            "Cargo could not build {}\n{}{}",
            self.package.name,
            anstream::adapter::strip_str(&rendered(&report.errors).concat()),
            report.outcome.stderr_text().trim_end()
        );
        Ok(rest)
    }

    /// Records a product that Cargo has just made. Returns whether it is what its sources give.
    fn check(&mut self, artifact: &Artifact, product: &Product, built: &mut Built) -> Result<bool> {
        built.inputs.extend(product.inputs.iter().cloned());
        if self.compiled.remove(&product.file) {
            product.record(self.started)?;
        } else if !self.checked.contains(&product.file) && !product.is_current() {
            // Before Rust 1.77 an id was the name, a space and more. Now it is a valid spec.
            let spec = artifact
                .package_id
                .repr
                .split(' ')
                .next()
                .unwrap_or_default();
            self.stale.insert(spec.to_owned());
            return Ok(false);
        }
        self.checked.insert(product.file.clone());
        Ok(true)
    }

    fn check_library(&mut self, library: &Artifact, built: &mut Built) -> Result<()> {
        let Some(file) = main_file(library) else {
            return Ok(());
        };
        let rules = possible_rules(library, &file)?;
        let listed = |rule: &PathBuf| freshness::listed(rule, &self.package.workspace);
        if let Some(inputs) = rules.iter().find_map(listed) {
            let record = file.with_extension("sources");
            self.check(
                library,
                &Product {
                    file,
                    record,
                    inputs,
                },
                built,
            )?;
        }
        Ok(())
    }

    /// Makes a program of a binary, unless it is stale.
    fn take(&mut self, order: Order, report: &Report, built: &mut Built) -> Result<()> {
        let source = order.source;
        let is_ordered = |binary: &&Artifact| binary.target.name == source.name;
        let unlisted = || {
            format!(
                "Cargo does not say what it built of {}",
                shown(&source.path)
            )
        };
        let binary = report
            .binaries
            .iter()
            .find(is_ordered)
            .with_context(unlisted)?;
        let file = main_file(binary).with_context(unlisted)?;
        let rule = file.with_extension("d");
        let mut inputs =
            freshness::listed(&rule, &self.package.workspace).with_context(unlisted)?;
        // Cargo lists where a link led when it last compiled, and the link may have changed.
        inputs.push(source.path.clone());
        let name = file.file_name().unwrap_or_default().display();
        let record = file.with_file_name(format!(".{}.{name}.sources", self.package.name));
        let product = Product {
            file,
            record,
            inputs,
        };
        if self.check(binary, &product, built)? {
            let dialect = if self.profile == Profile::Debug {
                Dialect::Debug
            } else {
                Dialect::Plain
            };
            let program = built.hold(order, &product.file, dialect)?;
            built.programs.insert(source.clone(), Ok(program));
        }
        Ok(())
    }

    /// Makes Cargo compile these packages again. The user's files are not touched.
    fn clean(&self, packages: &BTreeSet<String>) -> Result<()> {
        let mut clean = command(self.package, "clean");
        clean.args(self.profile_arguments);
        clean.args(packages.iter().map(|spec| format!("--package={spec}")));
        process::output_of("cargo clean", clean)?;
        Ok(())
    }
}

fn main_file(artifact: &Artifact) -> Option<PathBuf> {
    let file = artifact
        .executable
        .as_ref()
        .or(artifact.filenames.first())?;
    Some(file.into())
}

/// Where rustc may have listed the sources of a library's file.
fn possible_rules(library: &Artifact, file: &Path) -> Result<Vec<PathBuf>> {
    if library.target.is_custom_build() {
        // A build script has a folder to itself, and another name than its rule.
        let entries = list(&file.with_file_name(""))?.into_iter();
        return Ok(entries
            .filter(|(name, _)| name.ends_with(".d"))
            .map(|(_, rule)| rule)
            .collect());
    }
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stems = [stem.strip_prefix("lib").unwrap_or(&stem), &stem];
    Ok(stems
        .map(|stem| file.with_file_name(format!("{stem}.d")))
        .into())
}

fn is_error(said: &Diagnostic) -> bool {
    matches!(said.level, DiagnosticLevel::Error | DiagnosticLevel::Ice)
}

/// An error that is nowhere in the code, such as the linker's, is the machine's.
fn is_in_code(error: &Diagnostic) -> bool {
    error.code.is_some() || !error.spans.is_empty()
}

fn rendered<'a>(errors: impl IntoIterator<Item = &'a CompilerMessage>) -> Vec<String> {
    errors
        .into_iter()
        .filter_map(|error| error.message.rendered.clone())
        .collect()
}

/// Tells the observer of each crate that is compiled.
fn observer() -> impl FnMut(&[u8]) + Send {
    let mut line = vec![];
    move |bytes| {
        let Some(observe) = OBSERVER.get() else {
            return;
        };
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            line.extend(piece);
            if piece.ends_with(b"\n")
                && let Ok(Message::CompilerArtifact(artifact)) =
                    serde_json::from_str(&String::from_utf8_lossy(&std::mem::take(&mut line)))
                && !artifact.fresh
                && !artifact.target.is_custom_build()
            {
                observe(&artifact.target.name);
            }
        }
    }
}
