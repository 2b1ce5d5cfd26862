//! Finds which of the test cases in one input a wrong line belongs to.

use crate::engine::build::Built;
use crate::engine::layout::Case;
use crate::engine::suite::{Action, Task};
use crate::engine::text;
use crate::engine::verdict::{Detail, Excerpt, Grader, Judgement, Subject};
use crate::input;
use std::time::Duration;

/// A larger input, or a slower solution, would hold the report up.
const MAX_BYTES: u64 = 4 << 20;
const MAX_TIME: Duration = Duration::from_millis(50);

/// Shows the test case after the input, if it can be found.
pub fn add_excerpt(task: &Task, built: &Built, detail: Detail, judgement: &mut Judgement) {
    let Action::Judge(submission, case) = &task.action else {
        return;
    };
    let Ok(grader) = built.grader(&submission.problem, &submission.source) else {
        return;
    };
    if let Some(excerpt) = find(&Grader { detail, ..grader }, case, judgement) {
        judgement.excerpts.insert(1, excerpt);
    }
}

fn find(grader: &Grader, case: &Case, judgement: &Judgement) -> Option<Excerpt> {
    let line = judgement
        .wrong_line
        .filter(|_| case.input.size().max(case.output.size()) <= MAX_BYTES)?
        as usize;
    let [input, expected] =
        [&case.input, &case.output].map(|data| text::read(&data.spool().ok()?).ok());
    let input = input?;
    let lines = expected?.trim_end().lines().count();
    let starts = input::test_cases(&text::read(&grader.solution.source).ok()?, &input)?;
    let span = |first: usize, last: usize| {
        &input[starts[first]..starts.get(last + 1).copied().unwrap_or(input.len())]
    };
    // Where a test case may have more lines than one, the solution shows how many come before.
    let printed = |last: usize| {
        let run = grader
            .run(&text::stored(&format!("{}\n{}\n", last + 1, span(0, last).trim_end())).ok()?)
            .ok()?;
        Some(text::read(&run.stdout).ok()?.lines().count())
    };
    let index = if lines == starts.len() {
        line.checked_sub(1)?
    } else if judgement.usage?.time <= MAX_TIME {
        Vec::from_iter(0..starts.len())
            .partition_point(|&last| printed(last).is_some_and(|count| count < line))
    } else {
        return None;
    };
    let before = input[..*starts.get(index)?].matches('\n').count();
    let own = text::stored(span(index, index).trim_end()).ok()?;
    let mut excerpt = Excerpt::start(
        Subject::TestCase(index + 1, starts.len()),
        &own,
        grader.detail.max(Detail::Generous),
    )
    .ok()?;
    for (line, number) in excerpt.lines.iter_mut().zip(before + 1..) {
        line.label = number.to_string();
    }
    Some(excerpt)
}
