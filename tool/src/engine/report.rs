//! Words and colours for judgements. The fronts print them through `anstream`, which drops
//! the colours where they are not wanted.

use crate::engine::build::CompileError;
use crate::engine::text::{count, visible};
use crate::engine::verdict::{Excerpt, Judgement, Line, Subject, Verdict};
use anstyle::{AnsiColor, Style};
use std::fmt::Display;

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const NOTICE: Style = AnsiColor::Yellow.on_default().bold();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// The verdict in its colour, three columns wide.
pub fn badge(verdict: Verdict) -> String {
    let style = match verdict {
        Verdict::Accepted => GOOD,
        Verdict::InternalError => NOTICE,
        _ => BAD,
    };
    paint(style, format_args!("{:3}", verdict.code()))
}

/// Everything about a failure, on one screen. `name` says what failed.
pub fn failure(name: &str, judgement: &Judgement, rerun: Option<&str>) -> String {
    let heading = format!(
        "{} {}: {}",
        badge(judgement.verdict),
        paint(BOLD, visible(name)),
        visible(&judgement.reason)
    );
    let mut lines = vec![heading];
    lines.extend(judgement.compiler.iter().map(compiler_messages));
    lines.extend(excerpts(judgement));
    lines.extend(
        judgement
            .hint
            .map(|hint| format!("{} {hint}", paint(NOTICE, "hint:"))),
    );
    lines.extend(rerun.map(|command| format!("{} {command}", paint(BOLD, "rerun:"))));
    lines.join("\n")
}

/// The lines that show a judgement's evidence.
pub fn excerpts(judgement: &Judgement) -> Vec<String> {
    let mut lines = vec![];
    let labels = judgement.excerpts.iter().flat_map(|excerpt| &excerpt.lines);
    let width = labels.map(|line| line.label.len()).max().unwrap_or(0);
    for excerpt in &judgement.excerpts {
        lines.push(title(excerpt));
        lines.extend(
            excerpt
                .lines
                .iter()
                .map(|line| row(excerpt.subject, line, width)),
        );
    }
    lines
}

/// The first errors. Later ones often follow from them, and would push them off the screen.
fn compiler_messages(CompileError(messages): &CompileError) -> String {
    let (first, rest) = messages.split_at(messages.len().min(3));
    let more = if rest.is_empty() {
        String::new()
    } else {
        format!("and {}", count(rest.len(), "more error"))
    };
    (first.concat() + &more).trim_end().to_owned()
}

fn title(excerpt: &Excerpt) -> String {
    let name = match excerpt.subject {
        Subject::Input => "input",
        #[cfg(feature = "cli")]
        Subject::TestCase(number, all) => {
            &format!("test case {number} of {all}, which has that line")
        }
        Subject::Expected => "expected",
        Subject::Actual => "actual",
        Subject::Stdout => "stdout",
        Subject::Stderr => "stderr",
        Subject::HelperStderr => "its stderr",
        Subject::Transcript => "end of the conversation",
    };
    let remark = match (excerpt.lines.is_empty(), excerpt.continues) {
        (true, _) => " (empty)",
        (false, true) => " (more follows)",
        (false, false) => "",
    };
    format!("{}{}", paint(BOLD, name), paint(DIM, remark))
}

fn row(subject: Subject, line: &Line, width: usize) -> String {
    let gutter = paint(DIM, format_args!("{:>width$} │", line.label));
    let Some((token, rest)) = &line.difference else {
        return format!("  {gutter} {}", line.text);
    };
    let (sign, colour) = if subject == Subject::Expected {
        ('-', AnsiColor::Green)
    } else {
        ('+', AnsiColor::Red)
    };
    let style = colour.on_default();
    let token = paint(style.bold().invert(), token);
    format!(
        "{} {gutter} {}{token}{}",
        paint(style, sign),
        paint(style, &line.text),
        paint(style, rest)
    )
}

/// A command line of this tool, as the user types it: through the alias, if Cargo ran us.
pub fn command(arguments: &[&str]) -> String {
    let program = if std::env::var_os("CARGO").is_some() {
        "cargo kyopro"
    } else {
        "kyopro"
    };
    arguments.iter().fold(program.to_owned(), |line, argument| {
        format!("{line} {}", quote(argument))
    })
}

/// The command that judges one case again.
pub fn rerun(solution: &str, case: Option<&str>, flags: &[&str]) -> String {
    let joined = case
        .filter(|case| case.starts_with('-'))
        .map(|case| format!("--case={case}"));
    let mut arguments = vec!["test", solution];
    match (&joined, case) {
        (Some(joined), _) => arguments.push(joined),
        (None, Some(case)) => arguments.extend(["--case", case]),
        (None, None) => {}
    }
    arguments.extend(flags);
    command(&arguments)
}

/// One word for a shell.
pub fn quote(argument: &str) -> String {
    // Every shell on Windows takes a path with `/` as it is. One with `\` needs quotes in Git Bash,
    // and cmd.exe does not know those quotes.
    let argument = argument.replace(std::path::MAIN_SEPARATOR, "/");
    if argument
        .chars()
        .all(|c| c.is_alphanumeric() || "-_.=/".contains(c))
    {
        return argument;
    }
    let apostrophe = if cfg!(windows) { "''" } else { r"'\''" };
    format!("'{}'", visible(&argument).replace('\'', apostrophe))
}
