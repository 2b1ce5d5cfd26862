//! `kyopro listen`.

use super::console::{self, Status};
use super::imported;
use crate::engine::layout::{Settings, Workspace};
use crate::engine::process::interrupt;
use crate::engine::report::{self, BOLD, paint};
use crate::engine::text::{clip, shown, visible};
use crate::import::companion::Task;
use crate::import::{self, Change, server};
use anyhow::{Context, Result, bail};
use std::collections::HashMap;
use std::time::Duration;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// The port to listen on; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = server::DEFAULT_PORT)]
    port: u16,
    /// Stop after one problem, or one whole contest
    #[arg(long)]
    once: bool,
}

pub fn listen(arguments: &Arguments) -> Result<Status> {
    let workspace = console::enter()?;
    if let Some(owner) = workspace.owner() {
        bail!(import::foreign(owner));
    }
    let server = server::serve(arguments.port)?;
    let addresses: Vec<_> = server.addresses.iter().map(ToString::to_string).collect();
    println!("listening on {}", addresses.join(" and "));
    println!("click Competitive Companion's button on a problem or a contest; Ctrl-C stops");
    imported::warn_without_proconio(&workspace)?;

    let mut status = Status::Passed;
    let mut received = HashMap::<String, usize>::new();
    let mut finished = false;
    loop {
        // It stops only when nothing waits: a task that was acknowledged is never dropped.
        let task = match server.requests.recv_timeout(Duration::from_millis(50)) {
            Ok(Ok(task)) => task,
            Ok(Err(refusal)) => {
                console::warn(format!("refused a request: {}", clip(&refusal.reason, 200)));
                continue;
            }
            Err(_) if finished || interrupt::check().is_err() => return Ok(status),
            Err(_) => continue,
        };
        let batch_is_whole = task.batch.clone().is_none_or(|batch| {
            let count = received.entry(batch.id).or_default();
            *count += 1;
            *count >= batch.size
        });
        finished |= arguments.once && batch_is_whole;
        if let Err(error) = receive(&workspace, task) {
            status = console::fail(&error);
        }
    }
}

fn receive(workspace: &Workspace, task: Task) -> Result<()> {
    let files = task.unnamed_files();
    let draft = task.into_draft();
    let title = clip(
        &visible(draft.settings.title.as_deref().unwrap_or_default()),
        60,
    );
    let added =
        import::add(workspace, None, &draft, &[]).with_context(|| format!("cannot add {title}"))?;
    let name = &added.name;

    let is_new = added
        .changes
        .iter()
        .chain(&added.samples)
        .any(|change| matches!(change, Change::Created(_) | Change::Extended(_)));
    let what = if is_new {
        imported::describe(&draft)
    } else {
        "already here".into()
    };
    println!("{}  {title}: {what}", paint(BOLD, name));
    imported::warn_of_differences(&added);
    if draft.samples.is_empty() {
        console::warn(format!(
            "{name} came with no samples; put your own in {}/",
            shown(&added.folder.path)
        ));
    }
    warn_of_files(name, &draft.settings, &files);
    if Workspace::open(workspace.root())?
        .problem(&added.folder)?
        .method()
        .is_none()
    {
        let add = report::command(&["new", name, "--with", "interactor"]);
        console::warn(format!(
            "{name} is interactive: it is skipped until `{add}`, which needs cases of its own and not transcripts"
        ));
    }
    Ok(())
}

/// `files` are those that no key can name.
fn warn_of_files(name: &str, settings: &Settings, files: &[String]) {
    let named = Vec::from_iter(
        settings
            .input_file
            .iter()
            .chain(&settings.output_file)
            .map(|file| file.0.as_str()),
    );
    if !named.is_empty() {
        console::warn(format!(
            "{name} uses file I/O on its judge ({}), and is judged so here",
            named.join(" and ")
        ));
    }
    if !files.is_empty() {
        let files = clip(&files.join(" and "), 100);
        console::warn(format!(
            "{name} uses file I/O on its judge ({files}); set `input_file` and `output_file`, or it is judged on stdin and stdout"
        ));
    }
}
