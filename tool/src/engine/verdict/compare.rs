//! Compares two outputs token by token, as streams: neither is ever held in memory.

use super::excerpt::{Detail, Excerpt, Subject};
use super::judgement::{Judgement, Verdict};
use super::tokens::Tokens;
use crate::engine::layout::{Matching, Spacing, Tolerance};
use crate::engine::text::{self, clip, visible};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

/// A report shows about this much of a token, so a later difference would be out of sight.
const SHOWN_START: u64 = 20;
/// From here on, an `f64` that is off by a rounding error prints as an integer.
const LARGE: f64 = 1e15;

pub fn compare(
    expected_path: &Path,
    actual_path: &Path,
    matching: Matching,
    detail: Detail,
) -> io::Result<Judgement> {
    // Most outputs are right to the byte, and that is much quicker to see.
    if matching.tolerance.is_none() && identical(expected_path, actual_path)? {
        return Ok(Judgement::accepted());
    }
    let mut expected = Tokens::open(expected_path)?;
    let mut actual = Tokens::open(actual_path)?;
    let mut same_lines = true;
    loop {
        expected.advance()?;
        actual.advance()?;
        if !matches(&expected, &actual, matching) {
            return difference(&expected, &actual, matching, detail);
        }
        if expected.piece.is_empty() {
            break;
        }
        same_lines &= expected.line == actual.line;
    }
    let is_spaced_rightly = match matching.spacing {
        Spacing::Free => true,
        Spacing::LineBreaks => same_lines,
        Spacing::Lines => have_same_lines(expected_path, actual_path)?,
        Spacing::Bytes => false,
    };
    if !is_spaced_rightly {
        return Ok(Judgement::new(Verdict::WrongAnswer, "only the spaces or line breaks differ")
            .showing(Excerpt::start(Subject::Expected, expected_path, detail)?)
            .showing(Excerpt::start(Subject::Actual, actual_path, detail)?)
            .hinting("the suite's `match` counts them; if the judge does not, write `match: SplitWhitespace`"));
    }
    let note = if same_lines {
        ""
    } else {
        "the line breaks differ from the expected output"
    };
    Ok(Judgement::new(Verdict::Accepted, note))
}

/// `expected` has been normalized already.
fn have_same_lines(expected: &Path, actual: &Path) -> io::Result<bool> {
    let normalized = text::spool(File::open(actual)?).map_err(io::Error::other)?;
    identical(expected, &normalized)
}

/// Whether two files have the same bytes.
pub fn identical(first: &Path, second: &Path) -> io::Result<bool> {
    let mut first = BufReader::new(File::open(first)?);
    let mut second = BufReader::new(File::open(second)?);
    loop {
        let a = first.fill_buf()?;
        let b = second.fill_buf()?;
        let length = a.len().min(b.len());
        if length == 0 || a[..length] != b[..length] {
            return Ok(a.is_empty() && b.is_empty());
        }
        first.consume(length);
        second.consume(length);
    }
}

fn matches(expected: &Tokens, actual: &Tokens, matching: Matching) -> bool {
    let is_alike = if matching.ignore_case {
        expected.piece.eq_ignore_ascii_case(&actual.piece)
    } else {
        expected.piece == actual.piece
    };
    let same = is_alike && expected.earlier == actual.earlier;
    let Some(Tolerance { absolute, relative }) = matching.tolerance else {
        return same;
    };
    let is_printed_float =
        |got: f64| got.abs() >= LARGE && got.to_string().as_bytes() == actual.piece;
    let (Some(wanted), Some(got)) = (expected.number(), actual.number()) else {
        return same;
    };
    match (expected.integer(), actual.integer()) {
        (Some(wanted), Some(digits)) if !is_printed_float(got) => wanted == digits,
        _ if wanted.is_infinite() => same,
        // The epsilon keeps an error of exactly the tolerance inside it. NaN fails here.
        _ => {
            (wanted - got).abs()
                <= absolute.max(relative * wanted.abs())
                    + 2.0 * f64::EPSILON * wanted.abs().max(1.0)
        }
    }
}

fn difference(
    expected: &Tokens,
    actual: &Tokens,
    matching: Matching,
    detail: Detail,
) -> io::Result<Judgement> {
    let skip = bytes_to_skip(expected, actual);
    let mut judgement = Judgement::new(Verdict::WrongAnswer, describe(expected, actual, skip));
    for (subject, tokens) in [(Subject::Expected, expected), (Subject::Actual, actual)] {
        let offset = tokens.end - (tokens.piece.len() - skip) as u64;
        judgement.excerpts.push(Excerpt::around(
            subject,
            tokens.path,
            offset,
            tokens.line,
            detail,
        )?);
    }
    judgement.wrong_line = Some(expected.line);
    judgement.hint = setting_that_would_accept(expected, actual, matching);
    Ok(judgement)
}

/// In a long token, a report points at the first character that differs and not at its start.
fn bytes_to_skip(expected: &Tokens, actual: &Tokens) -> usize {
    let pairs = expected.piece.iter().zip(&actual.piece);
    let mut common = pairs.take_while(|(a, b)| a == b).count();
    let is_inside_character = |at: usize| {
        expected
            .piece
            .get(at)
            .is_some_and(|byte| byte & 0xc0 == 0x80)
    };
    while common > 0 && is_inside_character(common) {
        common -= 1;
    }
    let is_far_in = expected.earlier + common as u64 > SHOWN_START;
    if is_far_in && expected.earlier == actual.earlier {
        common
    } else {
        0
    }
}

fn describe(expected: &Tokens, actual: &Tokens, skip: usize) -> String {
    let [wanted, got] = [expected, actual].map(|tokens| {
        let ellipsis = if skip > 0 || tokens.earlier > 0 {
            "…"
        } else {
            ""
        };
        format!("`{ellipsis}{}`", clip(&visible(&tokens.piece[skip..]), 24))
    });
    let place = |tokens: &Tokens| match skip {
        0 => format!("line {}, token {}", tokens.line, tokens.index),
        _ => format!(
            "line {}, token {}, byte {}",
            tokens.line,
            tokens.index,
            expected.earlier + skip as u64 + 1
        ),
    };
    if actual.piece.is_empty() {
        format!(
            "{}: expected {wanted}, but the output ends",
            place(expected)
        )
    } else if expected.piece.is_empty() {
        format!("{}: expected no more, got {got}", place(actual))
    } else {
        format!("{}: expected {wanted}, got {got}", place(actual))
    }
}

fn setting_that_would_accept(
    expected: &Tokens,
    actual: &Tokens,
    matching: Matching,
) -> Option<&'static str> {
    let is_decimal = expected.integer().is_none() || actual.integer().is_none();
    let tolerant = Matching {
        tolerance: Tolerance::try_from(1e-4).ok(),
        ..matching
    };
    if matching.tolerance.is_none() && is_decimal && matches(expected, actual, tolerant) {
        Some("if the problem allows an error, put `tolerance = 1e-6` in problem.toml")
    } else if expected.piece.eq_ignore_ascii_case(&actual.piece) && expected.piece != actual.piece {
        Some(
            "only the letter case differs; if the problem allows any, put `ignore_case = true` in problem.toml",
        )
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::text;
    use crate::engine::verdict::tokens::PIECE;

    fn accepts(expected: &str, actual: &str, tolerance: Option<f64>) -> bool {
        let [expected, actual] = [expected, actual].map(|content| {
            let file = text::scratch().unwrap();
            std::fs::write(&file, content).unwrap();
            file
        });
        let matching = Matching {
            tolerance: tolerance.map(|error| error.try_into().unwrap()),
            ..Matching::default()
        };
        let judgement = compare(expected.path(), actual.path(), matching, Detail::Brief);
        judgement.unwrap().verdict == Verdict::Accepted
    }

    #[test]
    fn agrees_with_splitting_in_memory_around_piece_and_buffer_ends() {
        let mut rng = fastrand::Rng::with_seed(1);
        let runs = [1, PIECE - 1, PIECE, 2 * PIECE].map(|length| "7".repeat(length));
        let parts = [
            " ", "\n", "\r\n", "é", &runs[0], &runs[1], &runs[2], &runs[3],
        ];
        let mut verdicts = [0, 0];
        for _ in 0..1000 {
            let mut chosen: Vec<_> = (0..rng.usize(..6)).map(|_| parts[rng.usize(..8)]).collect();
            let expected = chosen.concat();
            chosen.insert(rng.usize(..=chosen.len()), parts[rng.usize(..5)]);
            let actual = chosen.concat();
            let same = expected.split_whitespace().eq(actual.split_whitespace());
            assert_eq!(
                accepts(&expected, &actual, None),
                same,
                "{expected:?} {actual:?}"
            );
            assert_eq!(
                accepts(&actual, &expected, None),
                same,
                "{actual:?} {expected:?}"
            );
            verdicts[usize::from(same)] += 1;
        }
        assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
    }

    #[test]
    fn tolerance_covers_decimals_and_never_integers_or_nan() {
        for (expected, actual, accepted) in [
            ("0.5", "0.500001", true),
            ("0.5", "0.5000011", false),
            ("1000000.0", "1000000.9", true),
            ("1000000.0", "1000001.1", false),
            ("3", "3.0000001", true),
            ("3.000", "3", true),
            ("0", "-0", true),
            ("0.0000001", "1e-7", true),
            ("1000000007", "1000000008", false),
            (
                "100000000000000000000001",
                "100000000000000000000002",
                false,
            ),
            ("1000000000000000000", "999999999999999700", true),
            ("1000000000000000000", "999999999999999701", false),
            ("1000000000000000000", "999990000000000000", false),
            ("5", "-5", false),
            ("1.0", "NaN", false),
            ("NaN", "NaN", false),
            ("1.0", "inf", false),
            ("inf", "1.0", false),
            ("INF", "INF", true),
            ("Yes", "yes", false),
        ] {
            assert_eq!(
                accepts(expected, actual, Some(1e-6)),
                accepted,
                "{expected} {actual}"
            );
        }
    }
}
