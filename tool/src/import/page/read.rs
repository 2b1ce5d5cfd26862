//! Tells what has been copied, and makes a draft of it.

use super::{atcoder, codeforces, facts};
use crate::engine::layout::Settings;
use crate::import::draft::{self, Draft};
use crate::input::{self, Code, Statement};
use anyhow::{Context, Result, ensure};

/// A page has a few hundred.
const MAX_LINES: usize = 1_000_000;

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
    let text = input::unpadded(text).replace('\u{a0}', " ");
    let text = &codeforces::with_english_headings(&text);
    let lines = Vec::from_iter(text.lines());
    let mut draft = Draft {
        samples: atcoder::samples(&lines)?,
        constraints: facts::constraints(&lines).map(|copy| input::tidy(&copy)),
        settings: Settings {
            time_limit_ms: facts::time_limit_ms(text),
            memory_limit_mib: facts::memory_limit_mib(text),
            tolerance: facts::tolerance(text),
            ignore_case: facts::ignores_case(text).then_some(true),
            url: facts::site(text).map(str::to_owned),
            input_file: codeforces::file(&lines, "input"),
            output_file: codeforces::file(&lines, "output"),
            ..Settings::default()
        },
        code: None,
    };
    if facts::is_interactive(text) {
        // The samples of such a problem are conversations, and no inputs.
        draft.settings.interactive = Some(true);
        draft.samples.clear();
    } else if draft.samples.is_empty() {
        draft.samples = codeforces::samples(&lines)?;
    } else {
        draft.code = Some(code(&lines, &draft));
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

/// The code that reads the input of an AtCoder page.
fn code(lines: &[&str], draft: &Draft) -> Result<Code> {
    let format = facts::section(lines, &["Input", "入力"]).context("it has no Input section")?;
    let story = facts::section(lines, &["Problem Statement", "問題文"]).unwrap_or_default();
    let inputs = Vec::from_iter(
        draft
            .samples
            .iter()
            .map(|sample| draft::plain(&sample.input)),
    );
    input::write(&Statement {
        story: &story,
        constraints: draft.constraints.as_ref().map_or("", |tidy| &tidy.text),
        format: &format,
        samples: &Vec::from_iter(inputs.iter().map(String::as_str)),
    })
}
