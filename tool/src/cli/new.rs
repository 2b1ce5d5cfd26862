//! `kyopro new`.

use super::console::{self, Status};
use crate::common::{clipboard, store};
use crate::engine::layout::{Case, Role, Workspace};
use crate::engine::process::Bytes;
use crate::engine::report::{DIM, GOOD, paint};
use crate::engine::text::{clip, count, shown, visible};
use crate::engine::url::Url;
use crate::import::page::{self, Page};
use crate::import::{self, Added, Change, Draft};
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
    warn_of_differences(&added);
    match (workspace.owner(), &page) {
        (Some(owner), Some(_)) => console::note(format!(
            "only the constraints were taken: the samples and limits are {owner}'s"
        )),
        (Some(_), None) => {}
        (None, page) => {
            page.iter().for_each(|page| show_page(page, &added));
            warn_without_proconio(&workspace)?;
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

fn show_page(
    Page {
        draft,
        lacks_tolerance,
    }: &Page,
    added: &Added,
) {
    if draft.samples.is_empty() && draft.settings.time_limit_ms.is_none() {
        return println!("found only constraints");
    }
    println!("found {}", describe(draft));
    for sample in &draft.samples {
        println!(
            "  {}: {} → {}",
            sample.name,
            glimpse(&sample.input),
            glimpse(&sample.output)
        );
    }
    if let Some(url) = &draft.settings.url {
        console::note(format!(
            "by its heading the page is from {}",
            Url::parse(url).host
        ));
    }
    for sample in &draft.samples {
        let [input, output] = Case::files(&added.folder.unanswered(), &sample.name);
        if let Some(line) = sample.doubt.as_ref().filter(|_| input.exists()) {
            console::warn(format!(
                "sample {} is not judged, since `{}` may be data or explanation; check {} and its input, and move both up",
                sample.name,
                clip(line, 50),
                shown(&output)
            ));
        }
    }
    let settings = shown(&added.folder.settings_file());
    if *lacks_tolerance {
        console::warn(format!(
            "the statement speaks of an allowed error; set `tolerance` in {settings}"
        ));
    }
    if draft.settings.interactive.is_some() {
        console::warn(format!(
            "{} is interactive: it needs an interactor, and cases of its own",
            added.name
        ));
    }
}

/// The samples and limits, in a few words.
pub fn describe(
    Draft {
        settings, samples, ..
    }: &Draft,
) -> String {
    let time = settings
        .time_limit_ms
        .map_or("no time limit".into(), |ms| format!("{ms} ms"));
    let memory = settings
        .memory_limit_mib
        .map_or("no memory limit".into(), |mib| format!("{mib} MiB"));
    let mut text = format!("{}, {time}, {memory}", count(samples.len(), "sample"));
    if settings.time_limit_ms.is_none() || settings.memory_limit_mib.is_none() {
        text += " (the default applies)";
    }
    text.extend(
        settings
            .tolerance
            .map(|tolerance| format!(", a tolerance of {:e}", tolerance.absolute)),
    );
    text
}

fn glimpse(text: &str) -> String {
    let start = Vec::from_iter(text.lines().take(12)).join(" / ");
    format!(
        "{} ({})",
        clip(&visible(start), 24),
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
