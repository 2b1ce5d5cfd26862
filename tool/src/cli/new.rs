//! `kyopro new`.

use super::console::{self, Status};
use crate::import::statement::{self, Statement};
use crate::import::{self, Change, Draft};
use crate::process::Bytes;
use crate::report::{DIM, GOOD, paint};
use crate::store;
use crate::text::{self, clip, count, shown, visible};
use crate::workspace::{self, Manifest, Role, Workspace};
use anstream::println;
use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValue;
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
    import::name::check(&found, name)?; // Before the user is kept waiting on stdin.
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

    let _lock = store::lock(found.root())?;
    let workspace = console::enter()?;
    for change in import::add(&workspace, name, &draft, &arguments.with)? {
        // The samples get a table of their own.
        let is_sample = |path: &Path| {
            path.extension()
                .is_some_and(|extension| extension == "in" || extension == "out")
        };
        match change {
            Change::Created(path) | Change::Kept(path) if is_sample(&path) => {}
            Change::Created(path) => println!("{} {}", paint(GOOD, "created"), shown(&path)),
            Change::Extended(path) => println!("{} {}", paint(GOOD, "updated"), shown(&path)),
            Change::Kept(path) => println!("{} {}", paint(DIM, "   kept"), shown(&path)),
            Change::Differs(path) => warn_differs(&path),
        }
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
        let file = shown(
            &workspace
                .samples()
                .join(name)
                .join(format!("{}.out", doubt.sample)),
        );
        let choice = if doubt.kept {
            "output, but may be explanation"
        } else {
            "explanation, but may be output"
        };
        console::warn(format!(
            "check {file}: `{}` was taken as {choice}",
            clip(&doubt.line, 50)
        ));
    }
    if allows_error {
        console::warn(format!(
            "the statement speaks of an allowed error; set `tolerance` in samples/{name}/problem.toml"
        ));
    }
    warn_without_proconio(&workspace)?;
    Ok(Status::Passed)
}

fn read_statement(path: &Path) -> Result<Statement> {
    let parse = |source: &mut dyn Read| {
        let mut limited = source.take(MAX_STATEMENT.0 + 1);
        let page = text::decode(&mut limited);
        ensure!(limited.limit() > 0, "it is larger than {MAX_STATEMENT}");
        statement::parse(&page?)
    };
    let statement = match path.to_str() {
        Some("-") => parse(&mut std::io::stdin()).context("cannot read the statement on stdin"),
        _ => text::with_file(path, |mut file| parse(&mut file)),
    };
    statement.context("nothing was written")
}

/// The samples and limits, in a few words.
pub fn describe(draft: &Draft) -> String {
    let time = draft
        .time_limit_ms
        .map_or("no time limit".into(), |ms| format!("{ms} ms"));
    let memory = draft
        .memory_limit_mib
        .map_or("no memory limit".into(), |mib| format!("{mib} MiB"));
    let defaults = if draft.time_limit_ms.and(draft.memory_limit_mib).is_none() {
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

pub fn warn_differs(path: &Path) {
    console::warn(format!(
        "{} differs from what was imported, and was kept as it is",
        shown(path)
    ));
}

/// In a package of the user's own, the built-in template may lack its crate.
pub fn warn_without_proconio(workspace: &Workspace) -> Result<()> {
    let manifest: Manifest = workspace::read_toml(&workspace.root().join("Cargo.toml"))?;
    if !manifest.dependencies.contains_key("proconio")
        && !workspace.root().join("templates/solution.rs").exists()
    {
        console::warn(
            "the template needs proconio: run `cargo add proconio@=0.5.0 --features derive`",
        );
    }
    Ok(())
}
