//! Tells what has been copied, and makes a draft of it.

use super::{atcoder, codeforces, facts};
use crate::engine::layout::Settings;
use crate::import::draft::Draft;
use crate::input;
use anyhow::{Result, ensure};

/// A page has a few hundred.
const MAX_LINES: usize = 1_000_000;

const INTERACTIVE: [&str; 3] = [
    "This is an interactive",
    "This problem is interactive",
    "この問題はインタラクティブ",
];

#[derive(Debug, Default)]
pub struct Page {
    pub draft: Draft,
    /// It speaks of an allowed error, and no figure for that was found.
    pub lacks_tolerance: bool,
    /// It seems to accept other answers than those of its samples.
    pub needs_checker: bool,
}

pub fn read(text: &str) -> Result<Page> {
    ensure!(
        text.lines().nth(MAX_LINES).is_none(),
        "it has more than {MAX_LINES} lines"
    );
    let text = &input::unpadded(text).replace('\u{a0}', " ");
    let lines = Vec::from_iter(text.lines());
    let mut draft = Draft {
        samples: atcoder::samples(&lines)?,
        constraints: facts::constraints(&lines).map(|copy| input::tidy(&copy)),
        settings: Settings {
            time_limit_ms: facts::time_limit_ms(text),
            memory_limit_mib: facts::memory_limit_mib(text),
            tolerance: facts::tolerance(text),
            url: facts::site(text).map(str::to_owned),
            input_file: codeforces::file(&lines, "input"),
            output_file: codeforces::file(&lines, "output"),
            ..Settings::default()
        },
    };
    if draft.samples.is_empty() {
        draft.samples = codeforces::samples(&lines)?;
    }
    // The samples of such a problem are conversations, and no inputs.
    if lines.iter().any(|line| {
        INTERACTIVE
            .iter()
            .any(|start| line.trim().starts_with(start))
    }) {
        draft.settings.interactive = Some(true);
        draft.samples.clear();
    }
    ensure!(
        !draft.samples.is_empty()
            || draft.constraints.is_some()
            || draft.settings.time_limit_ms.is_some(),
        "it has no samples and no constraints; copy a page of AtCoder or Codeforces, or its constraints"
    );
    let lacks_tolerance =
        draft.settings.tolerance.is_none() && facts::mentions_of_error(text).next().is_some();
    Ok(Page {
        draft,
        lacks_tolerance,
        needs_checker: facts::accepts_several_answers(text),
    })
}
