//! Measures the rules on real tasks:
//!
//!     TASKS=/path/to/tasks.jsonl cargo test --profile tool -p kyopro --lib corpus -- --ignored --nocapture
//!
//! Each line of the file has a task's `id`, `constraints` (lines), `format` (its input section, in
//! TeX) and sample `inputs`. The solution's `input!` is written from the format. `VERBOSE=1` lists
//! what falls short, and `LARGEST=1` also makes a largest input for each, which takes minutes.

use super::rules::{Origin, fact::obeys};
use super::{Example, Model, Reading};
use std::collections::BTreeMap;

#[derive(serde::Deserialize)]
struct Task {
    id: String,
    constraints: Vec<String>,
    format: String,
    inputs: Vec<String>,
}

/// A name in a format, with its subscripts.
type Entry = (String, Vec<String>);

#[derive(Default)]
struct Line {
    entries: Vec<Entry>,
    has_dots: bool,
    /// Its entries are the letters of one word.
    glued: bool,
}

fn line(text: &str) -> Line {
    let mut text = text
        .replace("\\ ", " ")
        .replace("\\,", " ")
        .replace('$', "");
    for dots in [
        "\\ldots", "\\cdots", "\\vdots", "\\ddots", "\\dots", "…", "...", "..", ":", ".",
    ] {
        text = text.replace(dots, "…");
    }
    let mut line = Line {
        has_dots: text.contains('…'),
        ..Line::default()
    };
    let mut rest = text.as_str();
    while let Some(start) = rest.find(|c: char| c.is_ascii_alphabetic()) {
        line.glued |= !line.entries.is_empty() && !rest[..start].contains(' ');
        rest = &rest[start..];
        let (name, after) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_alphanumeric())
                .unwrap_or(rest.len()),
        );
        let mut depth = 0;
        let closes = |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        let length = after
            .strip_prefix('_')
            .and_then(|script| script.find(closes))
            .map_or(0, |end| end + 2);
        let script = after
            .get(1..length)
            .unwrap_or_default()
            .replace(['{', '}', ' '], "");
        let subscripts = script
            .split(',')
            .filter(|part| !part.is_empty())
            .map(str::to_owned);
        line.entries.push((name.to_owned(), subscripts.collect()));
        rest = after.get(length..).unwrap_or_default();
    }
    line
}

/// The number of indices from `first` to `last`, in Rust.
fn count(first: &str, last: &str) -> String {
    let mut code = String::new();
    for c in last
        .split('_')
        .next()
        .unwrap_or_default()
        .to_lowercase()
        .chars()
    {
        if c.is_alphabetic() && code.ends_with(char::is_alphanumeric) {
            code.push('*');
        }
        code.push(c);
    }
    let code = match code.split_once('^') {
        Some((base, power)) => format!("({base}).pow({}){}", &power[..1], &power[1..]),
        None => code,
    };
    format!("{code} + 1 - {first}")
}

/// A solution that reads a task's format. `kind` gives each name's type.
fn solution(format: &str, kind: &dyn Fn(&str) -> &'static str) -> Option<String> {
    let mut lines: Vec<_> = format
        .lines()
        .map(line)
        .filter(|line| !line.entries.is_empty())
        .collect();
    let mut code = String::new();
    while !lines.is_empty() {
        let is_alike = |other: &&Line| {
            !other.entries[0].1.is_empty() && other.entries[0].0 == lines[0].entries[0].0
        };
        let alike = lines.iter().take_while(is_alike).count();
        let group: Vec<_> = lines.drain(..alike.max(1)).collect();
        let (first, last, is_loop) = (&group[0], &group[group.len() - 1], group.len() > 1);
        // `a_{11}` is `a_{1,1}` in a table.
        let is_table = is_loop && first.entries.windows(2).any(|pair| pair[0].0 == pair[1].0);
        let indices = |(name, subscripts): &Entry| match &subscripts[..] {
            [joined]
                if is_table
                    && joined.len() > 1
                    && first
                        .entries
                        .iter()
                        .filter(|entry| entry.0 == *name)
                        .count()
                        > 1 =>
            {
                vec![joined[..1].to_owned(), joined[1..].to_owned()]
            }
            _ => subscripts.clone(),
        };
        let mut reads = String::new();
        for run in first.entries.chunk_by(|a, b| a.0 == b.0) {
            let (name, kind) = (run[0].0.to_lowercase(), kind(&run[0].0));
            let is_array = run.len() > 1 && (first.has_dots || is_loop);
            reads += &match (is_array, first.glued) {
                (true, true) => format!("{name}: String,"),
                (true, false) => format!(
                    "{name}: [{kind}; {}],",
                    count(indices(&run[0]).last()?, indices(run.last()?).last()?)
                ),
                _ if is_loop => format!("{name}: {kind},"),
                _ => run
                    .iter()
                    .map(|(_, subscripts)| {
                        format!("{name}{}: {kind},", subscripts.concat().to_lowercase())
                    })
                    .collect(),
            };
        }
        code += &match is_loop {
            true => format!(
                "for _ in 0..{} {{ input! {{ {reads} }} }}\n",
                count(
                    indices(&first.entries[0]).first()?,
                    indices(&last.entries[0]).first()?
                )
            ),
            false => format!("input! {{ {reads} }}\n"),
        };
    }
    Some(format!("fn main() {{\n{code}}}"))
}

/// Takes each name for an integer, unless the constraints or the samples show that it is none.
fn source(task: &Task, examples: &[Example]) -> Option<String> {
    let is_text = |name: &str| {
        let signs = ["string", "consist", "ength", "haracter", "letter"];
        let names = |line: &String| {
            line.split(|c: char| !c.is_alphanumeric())
                .any(|word| word == name)
        };
        let is_measured = |line: &String| {
            line.contains(&format!("|{name}|")) && !task.format.contains(&format!("{name}_"))
        };
        let is_described =
            |line: &String| names(line) && signs.iter().any(|sign| line.contains(sign));
        task.constraints.iter().any(|line| {
            if "sStT".contains(name) {
                is_described(line) && !task.format.contains(&format!("{name}_2 "))
                    || is_measured(line)
            } else {
                is_measured(line)
                    && !line.contains("10^9")
                    && task.inputs.iter().all(|input| !input.contains('-'))
            }
        })
    };
    let mut kinds = BTreeMap::<String, &str>::new();
    for _ in 0..12 {
        let source = solution(&task.format, &|name| {
            kinds
                .get(&name.to_lowercase())
                .copied()
                .unwrap_or(if is_text(name) { "String" } else { "i128" })
        })?;
        let Err(error) = Reading::new("", &source, examples) else {
            return Some(source);
        };
        let error = error.root_cause().to_string();
        let [_, token, " on line", .., name, _] = error
            .split('`')
            .map(|part| {
                if part.starts_with(" on line") {
                    " on line"
                } else {
                    part
                }
            })
            .collect::<Vec<_>>()[..]
        else {
            return None;
        };
        kinds.insert(
            name.to_owned(),
            if token.contains('.') && token.parse::<f64>().is_ok() {
                "f64"
            } else {
                "String"
            },
        );
    }
    None
}

/// Whether all that `guessed` makes obeys what `stated` was told.
fn stays_within(guessed: &Model, stated: &Model) -> bool {
    let facts = Vec::from_iter(
        stated
            .rules
            .in_force
            .iter()
            .filter(|rule| rule.origin != Origin::Guessed)
            .flat_map(|rule| &rule.facts),
    );
    (0..40).all(|seed| {
        guessed
            .small(seed, 1 + seed as u32 / 2)
            .and_then(|text| stated.parse(&text))
            .is_ok_and(|input| obeys(&stated.shape, &facts, &input))
    })
}

#[test]
#[ignore = "needs a file of tasks"]
fn real_constraints_are_understood() {
    let tasks =
        std::fs::read_to_string(std::env::var("TASKS").expect("TASKS names the file")).unwrap();
    let mut tally = BTreeMap::<&str, [usize; 2]>::new();
    for task in tasks
        .lines()
        .map(|line| serde_json::from_str::<Task>(line).unwrap())
    {
        let mut count = |what, good: usize, of: usize, detail: &dyn std::fmt::Display| {
            let total = tally.entry(what).or_default();
            *total = [total[0] + good, total[1] + of];
            if good < of && std::env::var_os("VERBOSE").is_some() {
                println!(
                    "{} {what}: {}",
                    task.id,
                    format!("{detail:#}").replace('\n', " ⏎ ")
                );
            }
        };
        let constraints = task.constraints.join("\n");
        let examples = Vec::from_iter(task.inputs.iter().map(|text| Example {
            name: "a sample".into(),
            text: text.clone(),
            trusted: true,
        }));
        let (lines, read) = super::rules::count_readable(&constraints);
        count(
            "lines that are read, with no solution at hand",
            read,
            lines,
            &"",
        );
        let source = source(&task, &examples);
        count(
            "tasks whose format gives an `input!`",
            source.is_some().into(),
            1,
            &task.format,
        );
        let Some(source) = source else { continue };
        let model = |constraints: &str| {
            Reading::new("", &source, &examples)
                .unwrap()
                .with_rules(constraints)
        };
        let stated = match model(&constraints) {
            Ok(stated) => stated,
            Err(error) => {
                count("lines of those tasks that are in force", 0, lines, &error);
                continue;
            }
        };
        let troubled = Vec::from_iter(
            stated
                .rules
                .remarks
                .iter()
                .filter(|remark| !remark.is_in_force())
                .map(ToString::to_string),
        );
        count(
            "lines of those tasks that are in force",
            lines - troubled.len(),
            lines,
            &troubled.join("\n"),
        );
        for text in (0..10).flat_map(|seed| stated.small(seed, 8)) {
            let input = stated.parse(&text).unwrap();
            assert_eq!(stated.broken_rule(&input), None, "{}: {text}", task.id);
        }
        let failure = (0..40).find_map(|seed| stated.small(seed, 1 + seed as u32 / 2).err());
        count(
            "tasks with small inputs",
            failure.is_none().into(),
            1,
            &failure.map(|error| error.to_string()).unwrap_or_default(),
        );
        if std::env::var_os("LARGEST").is_some() {
            let largest = match stated.rules.unbounded.first() {
                None => stated
                    .largest(stated.styles()[0], 0)
                    .map_err(|error| error.to_string()),
                Some(name) => Err(format!("{name} has no bound")),
            };
            count(
                "tasks with a largest input",
                matches!(largest, Ok(Some(_))).into(),
                1,
                &largest.err().unwrap_or_default(),
            );
        }
        let printed = stated.rules.to_string();
        let again = model(&printed).is_ok_and(|again| {
            again.rules.remarks.len() <= troubled.len() && stays_within(&again, &stated)
        });
        count(
            "tasks whose printed rules are read back",
            again.into(),
            1,
            &printed,
        );
        let guessed = model("");
        let is_valid = guessed
            .as_ref()
            .is_ok_and(|guessed| stays_within(guessed, &stated));
        count(
            "tasks whose inputs from samples alone obey the stated rules",
            is_valid.into(),
            1,
            &guessed.map_or_else(
                |error| error.to_string(),
                |guessed| format!("{}vs {constraints}", guessed.rules),
            ),
        );
    }
    for (what, [good, of]) in &tally {
        println!(
            "{:5.1}% = {good} / {of} {what}",
            100.0 * *good as f64 / *of as f64
        );
    }
    let [good, of] = tally["lines of those tasks that are in force"];
    assert!(
        100 * good >= 93 * of,
        "fewer than 93% of the lines are in force"
    );
}
