//! `kyopro add`.

use super::console::{self, Status};
use super::stress::{Progress, add_command};
use crate::common::clipboard;
use crate::engine::report::{self, GOOD, paint};
use crate::engine::text::{self, shown, visible};
use crate::engine::verdict::Verdict;
use crate::stress::Event;
use crate::stress::add::{Added, Request};
use crate::{import, judging};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::io::IsTerminal;
use std::path::PathBuf;
use tempfile::TempPath;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// A name, an alias, a path or the end of a name [default: the one saved last]
    solution: Option<String>,
    /// Take the input from this file, and not from stdin
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Take the input from the clipboard
    #[arg(long, conflicts_with = "input")]
    paste: bool,
    /// Take the answer from this solution, .rs, .cpp or .py file or executable [default: the brute force]
    #[arg(long, value_name = "REFERENCE")]
    against: Option<String>,
}

pub fn add(arguments: &Arguments) -> Result<Status> {
    let workspace = &console::enter()?;
    let solution = &console::choose(workspace, arguments.solution.as_deref())?;
    let input = &read(arguments)?;
    let is_blank = std::fs::read(input)?.trim_ascii().is_empty();
    ensure!(!is_blank, "the input is empty, so nothing was added");

    let request = Request {
        workspace,
        solution,
        against: arguments.against.as_deref(),
        input,
    };
    let mut progress = Progress::new(solution, None);
    progress.show(Event::Building);
    let added = request.add(&mut |event| progress.show(event));
    drop(progress);
    match added {
        Ok(added) => Ok(show(solution.name(), &added)),
        Err(error) if arguments.input.is_some() => Err(error),
        Err(error) => {
            let status = console::fail(&error);
            let saved = request.keep_unanswered()?;
            eprintln!(
                "no case was added, but the input is kept; to try again:\n  {}",
                add_command(solution, &saved, request.against)
            );
            Ok(status)
        }
    }
}

fn read(arguments: &Arguments) -> Result<TempPath> {
    if arguments.paste {
        let pasted = clipboard::paste()?;
        let plain = import::plain(&pasted);
        if plain != pasted.replace('\u{a0}', " ") {
            console::warn("unusual spaces or signs in the input were made plain");
        }
        return text::stored(&plain);
    }
    match &arguments.input {
        // It may be a pipe, such as `<(pbpaste)`.
        Some(path) => File::open(path)
            .map_err(Into::into)
            .and_then(text::spool)
            .with_context(|| format!("cannot read {}", shown(path))),
        None => {
            if std::io::stdin().is_terminal() {
                console::note(format!(
                    "type the input, and end it with {}",
                    console::END_OF_INPUT
                ));
            }
            judging::run::spool_stdin()
        }
    }
}

fn show(
    solution: &str,
    Added {
        saved,
        answered_by,
        doubts,
        judgement,
    }: &Added,
) -> Status {
    let verb = if saved.is_known {
        "already a case:"
    } else {
        "added"
    };
    let source = answered_by
        .as_ref()
        .map(|name| format!(", with the answer of {}", visible(name)));
    println!(
        "{} {}{}",
        paint(GOOD, verb),
        shown(&saved.input),
        source.unwrap_or_default()
    );
    doubts.iter().for_each(console::warn);
    let name = format!("{solution}::{}", saved.name);
    if judgement.verdict == Verdict::Accepted {
        println!("{}", console::case_line(&name, judgement, 0));
    } else {
        println!(
            "{}",
            report::failure(
                &name,
                judgement,
                Some(&report::rerun(solution, Some(&saved.name), &[]))
            )
        );
    }
    judgement.verdict.into()
}
