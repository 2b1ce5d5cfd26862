//! What a page says beside its samples.

use super::atcoder;
use crate::engine::layout::Tolerance;
use crate::input::Reading;
use std::num::NonZeroU32;

/// The headings that may end a section.
const HEADINGS: [&str; 22] = [
    "制約",
    "Constraints",
    "入力",
    "出力",
    "入出力",
    "部分点",
    "小課題",
    "配点",
    "注意",
    "Example",
    "Examples",
    "Input",
    "Input and Output",
    "Interaction",
    "Note",
    "Notes",
    "Output",
    "Partial Score",
    "Partial Scores",
    "Score",
    "Scoring",
    "Subtasks",
];
const MAX_SECTION_LINES: usize = 1000;

/// One of these is in any text that gives a bound.
const SIGNS_OF_A_BOUND: [&str; 10] = [
    "≤", "≦", "⩽", "\\le", "<", "between", "at most", "以上", "以下", "consist",
];

const WORDS_FOR_ERROR: [&str; 5] = [
    "誤差",
    "relative error",
    "absolute error",
    "relative or absolute",
    "absolute or relative",
];

/// One of these is in most statements that accept any right answer.
const WORDS_FOR_ANY_ANSWER: [&str; 8] = [
    "print any",
    "output any",
    "find any of",
    "any of them will",
    "any of them is accept",
    "any one of them is",
    "どれを出力しても",
    "いずれを出力しても",
];
const WORDS_FOR_ANY_CASE: [&str; 4] = [
    "in any case",
    "case-insensitive",
    "case insensitive",
    "в любом регистре",
];

const WORDS_FOR_INTERACTIVE: [&str; 7] = [
    "This is an interactive",
    "problem is interactive",
    "problem is an interactive",
    "task is interactive",
    "task is an interactive",
    "問題はインタラクティブ",
    "インタラクティブな問題",
];

/// How many bytes around a word for error are searched for its figure.
const REACH: usize = 200;

/// The front page of the judge whose heading the text has. That is enough to choose the judge.
pub fn site(text: &str) -> Option<&'static str> {
    if text.contains("sec / Memory Limit") || text.contains("sec / メモリ制限") {
        return Some("https://atcoder.jp/");
    }
    text.contains("time limit per test")
        .then_some("https://codeforces.com/")
}

pub fn accepts_several_answers(text: &str) -> bool {
    let text = text.replace("anything", "");
    WORDS_FOR_ANY_ANSWER
        .iter()
        .any(|words| text.contains(words))
}

/// Whether the judge takes `YES` for `Yes`. The idiom "in any case, …" says nothing of the kind.
pub fn ignores_case(text: &str) -> bool {
    text.lines().any(|line| {
        let has = |words: &[&str]| words.iter().any(|word| line.contains(word));
        has(&WORDS_FOR_ANY_CASE)
            && has(&["print", "output", "judge", "выв"])
            && !has(&["in any case,"])
    })
}

/// Whether the page says that the task is interactive, and does not only use the word.
pub fn is_interactive(text: &str) -> bool {
    let text = text.replace(' ', "");
    WORDS_FOR_INTERACTIVE
        .iter()
        .any(|words| text.contains(&words.replace(' ', "")))
}

/// The text under the first of these headings that the page has.
pub fn section(lines: &[&str], titles: &[&str]) -> Option<String> {
    titles.iter().find_map(|&title| {
        let heading = lines.iter().position(|line| line.trim() == title)?;
        up_to_heading(&lines[heading + 1..])
    })
}

/// The text before the next heading, unless there is none or it is too long to be a section.
fn up_to_heading(lines: &[&str]) -> Option<String> {
    let is_heading =
        |line: &str| HEADINGS.contains(&line.trim()) || atcoder::heading(line).is_some();
    let own = lines.iter().copied().take_while(|line| !is_heading(line));
    let text = Vec::from_iter(own.take(MAX_SECTION_LINES)).join("\n");
    (!text.trim().is_empty() && text.len() < Reading::MAX_CONSTRAINTS as usize)
        .then(|| format!("{}\n", text.trim_matches('\n')))
}

/// The text of the constraints. The English ones are preferred.
pub fn constraints(lines: &[&str]) -> Option<String> {
    let has_bound = |text: &String| SIGNS_OF_A_BOUND.iter().any(|sign| text.contains(sign));
    // The clipboard may well hold a program, and a page's story may have a bound in it.
    let is_bare_list = || {
        let is_more = |line: &&str| {
            line.contains("main(") || line.contains("limit per test") || line.contains(" Limit")
        };
        !lines.iter().any(is_more) && !lines.iter().any(|line| atcoder::heading(line).is_some())
    };
    section(lines, &["Constraints", "制約"])
        .or_else(|| section(lines, &["Input"]).filter(has_bound))
        .or_else(|| up_to_heading(lines).filter(|text| has_bound(text) && is_bare_list()))
}

pub fn time_limit_ms(text: &str) -> Option<NonZeroU32> {
    let units = [
        ("ms", 1.0),
        ("ミリ秒", 1.0),
        ("s", 1e3),
        ("秒", 1e3),
        ("сек", 1e3),
    ];
    limit(
        text,
        &["実行時間制限", "Time Limit", "time limit per test"],
        &units,
    )
}

pub fn memory_limit_mib(text: &str) -> Option<NonZeroU32> {
    let units = [("k", 1.0 / 1024.0), ("m", 1.0), ("мег", 1.0), ("g", 1024.0)];
    limit(
        text,
        &["メモリ制限", "Memory Limit", "memory limit per test"],
        &units,
    )
}

/// The number after one of `labels`, times the factor of the unit that follows it.
fn limit(text: &str, labels: &[&str], units: &[(&str, f64)]) -> Option<NonZeroU32> {
    let value = |rest: &str| {
        let rest = rest.trim_start_matches([':', '：']).trim_start();
        let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let unit = rest.split_whitespace().next()?.to_lowercase();
        let (_, factor) = units.iter().find(|(name, _)| unit.starts_with(name))?;
        NonZeroU32::new((number.parse::<f64>().ok()? * factor).round() as u32)
    };
    labels
        .iter()
        .flat_map(|label| text.split(label).skip(1))
        .find_map(value)
}

/// The text around each word for an allowed error, within its paragraph.
pub fn mentions_of_error(text: &str) -> impl Iterator<Item = &str> {
    let paragraphs = text.split("\n\n");
    paragraphs.flat_map(|paragraph| {
        let places = WORDS_FOR_ERROR
            .iter()
            .filter_map(|words| paragraph.find(words));
        places.filter_map(|place| {
            let start =
                (place.saturating_sub(REACH)..).find(|&at| paragraph.is_char_boundary(at))?;
            let end = (0..=paragraph.len().min(place + REACH))
                .rfind(|&at| paragraph.is_char_boundary(at))?;
            Some(&paragraph[start..end])
        })
    })
}

/// Of several figures it takes the strictest.
pub fn tolerance(text: &str) -> Option<Tolerance> {
    let places = mentions_of_error(text).flat_map(decimal_places).max()?;
    format!("1e-{places}").parse::<f64>().ok()?.try_into().ok()
}

/// The 6 of each `10^{-6}`, `1e-6` or `0.000001`, however a copy has broken or flattened it.
fn decimal_places(text: &str) -> Vec<usize> {
    let plain = text.replace('−', "-").replace(['^', '{', '}'], "");
    let mut places = vec![];
    for (minus, _) in plain.match_indices('-') {
        let base = plain[..minus].trim_end();
        let rest = plain[minus + 1..].trim_start();
        let digits = &rest[..rest
            .find(|c: char| !c.is_ascii_digit())
            .unwrap_or(rest.len())];
        // Some copies have each formula twice in a row.
        let is_doubled = rest[digits.len()..].starts_with('-');
        let digits = digits
            .strip_suffix("10")
            .filter(|_| is_doubled)
            .unwrap_or(digits);
        if base.ends_with("10") || base.ends_with("1e") {
            places.extend(digits.parse::<usize>());
        }
    }
    for number in plain.split(|c: char| !c.is_ascii_digit() && c != '.') {
        let fraction = number
            .trim_end_matches('.')
            .strip_prefix("0.")
            .unwrap_or_default();
        places.extend((fraction.trim_start_matches('0') == "1").then_some(fraction.len()));
    }
    places
}
