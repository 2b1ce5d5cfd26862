//! `kyopro new`.

use super::console::{self, Status};
use super::imported;
use crate::common::{clipboard, store};
use crate::engine::layout::{Role, Workspace};
use crate::engine::process::{Bytes, interrupt};
use crate::engine::text::shown;
use crate::import::page::{self, Page};
use crate::import::{self, Draft, target};
use anyhow::{Context, Result};
use clap::builder::PossibleValue;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

const MAX_STATEMENT: Bytes = Bytes::mib(64);

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A new name or, to add to a solution, the end of its name [default: the one that the page is for]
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
    if arguments.paste {
        // Ctrl-C has to stop the clipboard's program too.
        interrupt::catch_signals()?;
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

    imported::show_changes(&added.changes);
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
                imported::show_code(&workspace, &page.draft, &added)?;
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
            let text = clipboard::paste()
                .context("--statement FILE reads a saved page; --paste failed")?;
            page::read(&text).context("cannot use the clipboard's text")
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
fn whole_name(
    workspace: &Workspace,
    arguments: &Arguments,
    draft: Option<&Draft>,
) -> Result<String> {
    let given = arguments.name.as_deref();
    let usual = workspace.choose(given);
    let is_exact = usual.as_ref().is_ok_and(|choice| choice.reason.is_none());
    let choice = match draft {
        Some(draft) if !is_exact && !given.is_some_and(Workspace::is_path) => {
            target::choose(workspace, given, draft)?
        }
        None if arguments.with.is_empty() => None,
        _ if given.is_none() => Some(usual?),
        _ => usual.ok(),
    };
    let Some(choice) = choice else {
        return Ok(given
            .context("there is no solution yet; give this one a name")?
            .to_owned());
    };
    console::announce(&choice);
    Ok(choice.solution.source.name)
}
