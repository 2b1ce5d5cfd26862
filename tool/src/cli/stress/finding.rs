//! Prints a failure that a stress test found: the input, the doubts about it, and where it is.

use crate::engine::layout::{Method, Solution, Workspace};
use crate::engine::report::{self, BOLD, NOTICE, paint};
use crate::engine::text::{clip, shown, visible};
use crate::engine::verdict::Verdict;
use crate::stress::{Finding, Request, Saved, Standing};
use anyhow::Result;

/// The most guesses that a counterexample lists.
const SHOWN_GUESSES: usize = 12;

/// The command that makes a case of an input in `unanswered/`.
pub fn add_command(solution: &Solution, saved: &Saved, against: Option<&str>) -> String {
    let input = shown(&saved.input);
    let mut words = vec!["add", solution.name(), "--input", &input];
    words.extend(
        against
            .into_iter()
            .flat_map(|reference| ["--against", reference]),
    );
    report::command(&words)
}

pub fn show(
    workspace: &Workspace,
    request: &Request,
    finding: &Finding,
    flags: &[&str],
) -> Result<()> {
    let name = request.solution.name();
    let found = &finding.found;
    let generate = finding
        .largest_seed
        .map(|seed| report::command(&["gen", name, "--max", "--seed", &seed.to_string()]));
    let has_checker = matches!(
        workspace.problem(&request.solution.folder)?.method(),
        Some(Method::Checker(_))
    );
    let rerun = match &finding.saved {
        Some(saved) => rerun(
            request.solution,
            saved,
            has_checker && found.answer.is_none(),
            flags,
        ),
        None => format!(
            "{} | {}",
            generate.clone().unwrap_or_default(),
            run_command(name, flags)
        ),
    };
    if finding.standing == Standing::BeyondGuesses {
        let caveat =
            "it fails beyond what the samples show, which counts only if this input is valid:";
        println!("\n{}", paint(NOTICE, caveat));
    }
    println!(
        "\n{}",
        report::failure(&found.label, &found.judgement, Some(&rerun))
    );
    show_doubts(name, finding);
    if let Some(saved) = &finding.saved {
        println!("{}", whereabouts(workspace, request, saved));
        if let Some(generate) = generate {
            println!("before it was shrunk: {generate}");
        }
    }
    if let Some(saved) = &finding.unedited {
        println!(
            "the generator's own input is {}",
            whereabouts(workspace, request, saved)
        );
    }
    let may_have_other_answers =
        found.judgement.verdict == Verdict::WrongAnswer && found.answer.is_some() && !has_checker;
    if may_have_other_answers {
        println!(
            "if several answers are right, `{}` adds a checker",
            report::command(&["new", name, "--with", "checker"])
        );
    }
    Ok(())
}

fn run_command(name: &str, flags: &[&str]) -> String {
    report::command(&[&["run", name], flags].concat())
}

/// The command that shows the failure again. A rejection by the checker needs `test`, not `run`.
fn rerun(solution: &Solution, saved: &Saved, needs_checker: bool, flags: &[&str]) -> String {
    let name = solution.name();
    if saved.is_case {
        report::rerun(name, Some(&saved.name), flags)
    } else if needs_checker {
        let folder = format!("--cases={}", shown(&solution.folder.unanswered()));
        report::rerun(name, Some(&saved.name), &[flags, &[&folder]].concat())
    } else {
        format!(
            "{} < {}",
            run_command(name, flags),
            report::quote(&shown(&saved.input))
        )
    }
}

fn show_doubts(name: &str, finding: &Finding) {
    for clause in &finding.unread {
        println!(
            "{} {}",
            paint(NOTICE, "the input may break a constraint:"),
            visible(clause)
        );
    }
    for rule in &finding.broken {
        println!("{} {}", paint(NOTICE, "the input breaks:"), visible(rule));
    }
    if !finding.guesses.is_empty() {
        println!("{}", paint(BOLD, "these rules were only guessed:"));
    }
    for guess in finding.guesses.iter().take(SHOWN_GUESSES) {
        println!("  {}", clip(&visible(guess), 76));
    }
    if let more @ 1.. = finding.guesses.len().saturating_sub(SHOWN_GUESSES) {
        println!(
            "  and {more} more: {}",
            report::command(&["gen", name, "--rules"])
        );
    }
}

fn whereabouts(workspace: &Workspace, request: &Request, saved: &Saved) -> String {
    let already = if saved.is_known { "already " } else { "" };
    let input = shown(&saved.input);
    if !saved.is_case {
        let add = add_command(request.solution, saved, request.against);
        return format!(
            "{already}kept as {input}, which is not judged; if it is valid, make it a case:\n  {add}"
        );
    }
    let runner = if workspace.has_harness() && workspace.owner().is_none() {
        "cargo test".into()
    } else {
        report::command(&["test"])
    };
    format!("{already}saved as {input}, which `{runner}` runs")
}
