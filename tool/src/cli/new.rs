//! `kyopro new`.

use super::console::{self, Status};
use crate::common::store;
use crate::engine::layout::{Case, Choice, Role, Workspace};
use crate::engine::process::Bytes;
use crate::engine::report::{DIM, GOOD, paint};
use crate::engine::text::{clip, count, shown, visible};
use crate::import::statement::{self, Statement};
use crate::import::{self, Added, Change, Draft};
use anyhow::{Context, Result};
use clap::builder::PossibleValue;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_STATEMENT: Bytes = Bytes::mib(64);

#[derive(clap::Args)]
pub struct Arguments {
    name: String,
    /// Take the samples and limits from the copied text of an AtCoder task page; - is stdin
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Also add these helpers
    #[arg(long, value_name = "HELPERS", value_delimiter = ',')]
    with: Vec<Role>,
}

impl clap::ValueEnum for Role {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(self.suffix().into())
    }
}

pub fn new(arguments: &Arguments) -> Result<Status> {
    let found = Workspace::discover()?;
    let name = &arguments.name;
    // Before the user is kept waiting on stdin.
    if found.owner().is_none() {
        found.check_name(name)?;
    }
    let statement = arguments
        .statement
        .as_deref()
        .map(read_statement)
        .transpose()?;
    let Statement {
        draft,
        doubts,
        allows_error,
    } = statement.unwrap_or_default();

    let workspace = console::enter()?;
    if !arguments.with.is_empty()
        && let Ok(Choice {
            solution,
            reason: Some(_),
        }) = workspace.choose(Some(name))
    {
        console::warn(format!(
            "`new` takes only whole names, so {name} is not {}",
            solution.name()
        ));
    }
    let added = import::add(&workspace, Some(name), &draft, &arguments.with)?;
    for change in &added.changes {
        match change {
            Change::Created(path) => println!("{} {}", paint(GOOD, "created"), shown(path)),
            Change::Extended(path) => println!("{} {}", paint(GOOD, "updated"), shown(path)),
            Change::Kept(path) => println!("{} {}", paint(DIM, "   kept"), shown(path)),
            Change::Differs(_) => {}
        }
    }
    warn_of_differences(&added);
    if let Some(owner) = workspace.owner() {
        if arguments.statement.is_some() {
            console::note(format!(
                "only the constraints were taken: the samples and limits are {owner}'s"
            ));
        }
        return Ok(Status::Passed);
    }
    if arguments.statement.is_some() {
        println!("found {}", describe(&draft));
        for sample in &draft.samples {
            println!(
                "  {}: {} → {}",
                sample.name,
                glimpse(&sample.input),
                glimpse(&sample.output)
            );
        }
    }
    for doubt in doubts {
        let (file, data) = (
            shown(&Case::files(&added.folder.path, &doubt.sample)[doubt.part as usize]),
            ["input", "output"][doubt.part as usize],
        );
        let choice = if doubt.kept {
            format!("{data}, but may be explanation")
        } else {
            format!("explanation, but may be {data}")
        };
        console::warn(format!(
            "check {file}: `{}` was taken as {choice}",
            clip(&doubt.line, 50)
        ));
    }
    if allows_error {
        console::warn(format!(
            "the statement speaks of an allowed error; set `tolerance` in {}",
            shown(&added.folder.settings_file())
        ));
    }
    warn_without_proconio(&workspace)?;
    Ok(Status::Passed)
}

fn read_statement(path: &Path) -> Result<Statement> {
    let parse =
        |source: &mut dyn Read| statement::parse(&store::read_at_most(source, MAX_STATEMENT.0)?);
    let statement = match path.to_str() {
        Some("-") => parse(&mut std::io::stdin()).context("cannot read the statement on stdin"),
        // It may be a pipe, such as `<(pbpaste)`.
        _ => File::open(path)
            .map_err(Into::into)
            .and_then(|mut file| parse(&mut file))
            .with_context(|| format!("cannot read {}", shown(path))),
    };
    statement.context("nothing was written")
}

/// The samples and limits, in a few words.
pub fn describe(draft: &Draft) -> String {
    let time = draft
        .settings
        .time_limit_ms
        .map_or("no time limit".into(), |ms| format!("{ms} ms"));
    let memory = draft
        .settings
        .memory_limit_mib
        .map_or("no memory limit".into(), |mib| format!("{mib} MiB"));
    let defaults = if draft
        .settings
        .time_limit_ms
        .and(draft.settings.memory_limit_mib)
        .is_none()
    {
        " (the default applies)"
    } else {
        ""
    };
    format!(
        "{}, {time}, {memory}{defaults}",
        count(draft.samples.len(), "sample")
    )
}

fn glimpse(text: &str) -> String {
    let start: Vec<_> = text.lines().take(12).collect();
    format!(
        "{} ({})",
        clip(&visible(start.join(" / ")), 24),
        count(text.lines().count(), "line")
    )
}

pub fn warn_of_differences(added: &Added) {
    for path in &added.cleaned {
        console::warn(format!(
            "check {}: unusual spaces or signs in it were made plain",
            shown(path)
        ));
    }
    for change in added.changes.iter().chain(&added.samples) {
        if let Change::Differs(path) = change {
            console::warn(format!(
                "{} differs from what was imported, and was kept as it is",
                shown(path)
            ));
        }
    }
}

/// In a package of the user's own, the built-in template may lack its crate.
pub fn warn_without_proconio(workspace: &Workspace) -> Result<()> {
    if !workspace.depends_on("proconio")? && workspace.template(None)?.is_none() {
        console::warn(format!(
            "the template needs proconio: run `cargo add proconio@=0.5.0 --features derive -p {}`",
            workspace.package_name()
        ));
    }
    Ok(())
}
