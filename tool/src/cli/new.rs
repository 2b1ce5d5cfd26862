//! `kyopro new`.

use super::console::{self, Status};
use super::imported;
use crate::common::{clipboard, store};
use crate::engine::layout::{Role, Workspace};
use crate::engine::process::Bytes;
use crate::engine::report::{DIM, GOOD, paint};
use crate::engine::text::shown;
use crate::import::page::{self, Page};
use crate::import::{self, Change, Draft};
use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValue;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

const MAX_STATEMENT: Bytes = Bytes::mib(64);

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A new name or, to add to a solution, the end of its name [default: the one saved last]
    #[arg(required_unless_present_any = ["paste", "statement", "with"])]
    name: Option<String>,
    /// Take the samples, limits and constraints from the copied text of a problem's page; - is stdin
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// The same, from the clipboard
    #[arg(long, conflicts_with = "statement")]
    paste: bool,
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
    // A bad name is refused before the user is kept waiting on stdin, where Ctrl-C has to work.
    let found = Workspace::discover()?;
    if let Some(name) = arguments
        .name
        .as_ref()
        .filter(|name| found.owner().is_none() && !Workspace::is_path(name))
    {
        found.check_name(name)?;
    }
    let page = read_page(arguments).context("nothing was written")?;
    let workspace = console::enter()?;
    let draft = page.as_ref().map(|page| &page.draft);
    let name = whole_name(&workspace, arguments, draft)?;
    let added = import::add(
        &workspace,
        Some(&name),
        draft.unwrap_or(&Draft::default()),
        &arguments.with,
    )?;

    for change in &added.changes {
        match change {
            Change::Created(path) => println!("{} {}", paint(GOOD, "created"), shown(path)),
            Change::Extended(path) => println!("{} {}", paint(GOOD, "updated"), shown(path)),
            Change::Kept(path) => println!("{} {}", paint(DIM, "   kept"), shown(path)),
            Change::Differs(_) => {}
        }
    }
    imported::warn_of_differences(&added);
    if let Some(constraints) = draft.and_then(|draft| draft.constraints.as_ref()) {
        imported::show_constraints(constraints, &added);
    }
    match (workspace.owner(), &page) {
        (Some(owner), Some(_)) => console::note(format!(
            "only the constraints were taken: the samples and limits are {owner}'s"
        )),
        (Some(_), None) => {}
        (None, page) => {
            if let Some(page) = page {
                imported::show_page(&page.draft);
                imported::warn_of_gaps(&workspace, page, &added)?;
            }
            imported::warn_without_proconio(&workspace)?;
        }
    }
    Ok(Status::Passed)
}

fn read_page(arguments: &Arguments) -> Result<Option<Page>> {
    let read = |source: &mut dyn Read| page::read(&store::read_at_most(source, MAX_STATEMENT.0)?);
    let page = match &arguments.statement {
        None if arguments.paste => {
            page::read(&clipboard::paste()?).context("cannot use the clipboard's text")
        }
        None => return Ok(None),
        Some(path) if path.as_os_str() == "-" => {
            read(&mut std::io::stdin()).context("cannot read the statement on stdin")
        }
        // It may be a pipe, such as `<(pbpaste)`.
        Some(path) => {
            let file = File::open(path).map_err(anyhow::Error::from);
            file.and_then(|mut file| read(&mut file))
                .with_context(|| format!("cannot read {}", shown(path)))
        }
    };
    page.map(Some)
}

/// A short name means a solution that exists, as in other commands, if something is added to it.
/// A page with other samples than that solution's is a new problem.
fn whole_name(
    workspace: &Workspace,
    arguments: &Arguments,
    draft: Option<&Draft>,
) -> Result<String> {
    let Some(given) = arguments.name.as_deref() else {
        return Ok(console::choose(workspace, None)?.source.name);
    };
    let adds_something = draft.is_some() || !arguments.with.is_empty();
    let Some(choice) = workspace
        .choose(Some(given))
        .ok()
        .filter(|_| adds_something)
    else {
        return Ok(given.to_owned());
    };
    let name = choice.solution.name();
    if let Some(draft) = draft.filter(|_| choice.reason.is_some()) {
        let candidates = workspace.ending_in(given);
        if !draft.samples.is_empty() {
            return matching_solution(workspace, &candidates, draft)
                .map(|name| name.unwrap_or(given).to_owned());
        }
        // Constraints are often pasted before the template is edited.
        let newest = candidates.first().copied().unwrap_or(name);
        ensure!(
            newest == name,
            "`{given}` may mean {name} or {newest}; give the whole name"
        );
    }
    console::announce(&choice);
    Ok(name.to_owned())
}

fn matching_solution<'a>(
    workspace: &Workspace,
    names: &[&'a str],
    draft: &Draft,
) -> Result<Option<&'a str>> {
    for &name in names {
        if import::has_a_sample_of(workspace, &workspace.folder_for(name, false), draft)? {
            console::note(format!("taking {name}: it has these samples"));
            return Ok(Some(name));
        }
    }
    Ok(None)
}
