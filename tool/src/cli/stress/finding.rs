//! Prints a failure that a stress test found: the input, the doubts about it, and where it is.

use super::rules::{first_few, listed};
use crate::engine::layout::{Method, Solution, Workspace};
use crate::engine::report::{self, NOTICE, paint};
use crate::engine::text::{self, shown, visible};
use crate::engine::verdict::Verdict;
use crate::stress::{Finding, Request, Saved, Standing};
use anyhow::Result;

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
        .map(|seed| generate_command(request, seed));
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
    show_doubts(finding);
    if !has_checker && may_have_other_answers(finding) {
        let command = report::command(&["new", name, "--with", "checker"]);
        println!("if several answers are right, `{command}` adds a checker");
    }
    if let (Some(_), Some(generate)) = (&finding.saved, generate) {
        println!("before it was shrunk: {generate}");
    }
    if let Some(saved) = &finding.unedited {
        println!(
            "the generator's own input is {}",
            whereabouts(workspace, request, saved)
        );
    }
    if let Some(saved) = &finding.saved {
        println!("{}", whereabouts(workspace, request, saved));
    }
    if finding.largest_seed.is_some() && !finding.unread.is_empty() {
        println!("{}", way_to_valid_inputs(name, finding));
    }
    Ok(())
}

fn generate_command(request: &Request, seed: u64) -> String {
    let seed = seed.to_string();
    let mut words = vec!["gen", request.solution.name(), "--max", "--seed", &seed];
    for rule in request.rules {
        words.extend(["--where", rule]);
    }
    report::command(&words)
}

/// A task with many right answers prints a list, such as `1 3`. One number a line is seldom a choice.
fn may_have_other_answers(finding: &Finding) -> bool {
    let answer = finding
        .found
        .answer
        .iter()
        .flat_map(|answer| text::read(answer));
    finding.found.judgement.verdict == Verdict::WrongAnswer
        && String::from_iter(answer)
            .lines()
            .any(|line| line.trim().contains(' '))
}

/// A brute force cannot be asked about an input that stays large, so a TLE needs a generator.
fn way_to_valid_inputs(name: &str, finding: &Finding) -> String {
    let add = |helper| report::command(&["new", name, "--with", helper]);
    let mut way = format!(
        "if it is invalid, --max takes its inputs from a generator (`{}`)",
        add("gen")
    );
    if !finding.found.is_costly() {
        way += &format!(
            ", or drops those that a brute force `assert!`s against (`{}`)",
            add("brute")
        );
    }
    way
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

/// Says what speaks against the input or its answer.
fn show_doubts(finding: &Finding) {
    let mut lines = vec![];
    for clause in first_few(&finding.unread) {
        lines.push(format!(
            "{} {}",
            paint(NOTICE, "the input may break a constraint:"),
            visible(clause)
        ));
    }
    lines.extend(listed(&paint(NOTICE, "the input breaks:"), &finding.broken));
    lines.extend(listed("only guessed:", &finding.guesses));
    if let Some(word) = &finding.passed_over {
        lines.push(format!(
            "words of the constraints were passed over, such as `{}`",
            visible(word)
        ));
    }
    if finding.is_answer_unchecked {
        lines.push("the reference passes no sample, so its answer is unchecked".into());
    }
    for line in lines {
        println!("{line}");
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
