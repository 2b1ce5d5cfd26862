//! What `new`, `listen` and `init` say of an import.

use super::console;
use super::stress::first_few;
use crate::engine::layout::{Case, Method, Workspace};
use crate::engine::report::{self, DIM, GOOD, paint};
use crate::engine::text::{clip, count, shown, visible};
use crate::engine::url::Url;
use crate::import::page::Page;
use crate::import::{Added, Change, Draft, target};
use crate::input::Tidy;
use anyhow::Result;
use std::collections::HashSet;

/// One line for each file, however often it was added to.
pub fn show_changes(changes: &[Change]) {
    let mut seen = HashSet::new();
    for change in changes {
        let (verb, path) = match change {
            Change::Created(path) => (paint(GOOD, "created"), path),
            Change::Extended(path) => (paint(GOOD, "updated"), path),
            Change::Kept(path) => (paint(DIM, "   kept"), path),
            Change::Differs(_) => continue,
        };
        if seen.insert(path) {
            println!("{verb} {}", shown(path));
        }
    }
}

pub fn show_page(draft: &Draft) {
    if draft.is_constraints_alone() {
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
}

/// Says that the solution's `input!` was written, or else why it was not.
pub fn show_code(workspace: &Workspace, draft: &Draft, added: &Added) -> Result<()> {
    let is_new = workspace.solution(&added.name).is_none();
    match &draft.code {
        Some(Ok(code)) if added.has_code => {
            println!("wrote the solution's `input!`, which reads every sample");
            if !code.unbounded.is_empty() {
                let names = code.unbounded.join(", ");
                console::warn(format!(
                    "no bound was found for {names}; check that i64 is the right type"
                ));
            }
        }
        Some(Ok(_)) if is_new && workspace.template(None)?.is_some() => console::note(
            "no `input!` was written: templates/solution.rs has no line `// kyopro: input`",
        ),
        Some(Err(reason)) => {
            console::note(format!("no `input!` was written from the page: {reason}"))
        }
        _ => {}
    }
    Ok(())
}

/// Says what was done to the constraints, and which of their lines need the user.
pub fn show_constraints(constraints: &Tidy, added: &Added) {
    let file = shown(&added.folder.constraints_file());
    if constraints.is_repaired {
        console::note(format!(
            "the copy had flattened its exponents, so `105` is stored as 10^5 in {file}"
        ));
    }
    let remarks = Vec::from_iter(
        constraints
            .remarks
            .iter()
            .map(|remark| format!("{file}: {remark}")),
    );
    first_few(&remarks).iter().for_each(console::warn);
}

/// Names what the user still has to do before a verdict can be trusted.
pub fn warn_of_gaps(workspace: &Workspace, page: &Page, added: &Added) -> Result<()> {
    for sample in &page.draft.samples {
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
    if let Some(twin) = target::twin(workspace, &added.name, &page.draft) {
        console::warn(format!(
            "{twin} has a sample of this page too; was its page still on the clipboard?"
        ));
    }
    if page.lacks_tolerance {
        let settings = shown(&added.folder.settings_file());
        console::warn(format!(
            "the statement speaks of an allowed error; set `tolerance` in {settings}"
        ));
    }
    let add = |helper| report::command(&["new", &added.name, "--with", helper]);
    match Workspace::open(workspace.root())?
        .problem(&added.folder)?
        .method()
    {
        None => console::warn(format!(
            "{} is interactive: it needs `{}`, and cases of its own",
            added.name,
            add("interactor")
        )),
        Some(Method::Tokens) if page.needs_checker => console::warn(format!(
            "several answers seem to be right; `{}` adds a checker",
            add("checker")
        )),
        Some(_) => {}
    }
    Ok(())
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
    if settings.ignore_case == Some(true) {
        text += ", answers in any case";
    }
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
            "the template needs proconio, which `{}` adds",
            report::command(&["init"])
        ));
    }
    Ok(())
}
