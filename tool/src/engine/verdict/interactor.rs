//! Judges a conversation between a solution and an interactor.
//!
//! Everything passes through this process. That gives the transcript, and it settles who
//! is to blame. The interactor hears all that the solution said, and sees the end of it only
//! when it asks for more. What it does before that is its ruling on what was said, whatever
//! became of the solution and in whichever order the two ended.

use super::conversation::{Conversation, converse};
use super::ending::fault;
use super::excerpt::Detail;
use super::judgement::{Judgement, Verdict};
use super::ruling::{Ruling, helper_fault, is_unsupported, rejection};
use crate::engine::layout::Role;
use crate::engine::process::{Cutoff, Ending, Limits, Process, locked};
use crate::engine::program::Program;
use anyhow::Result;
use std::path::Path;
use std::sync::Mutex;

/// One side of a conversation.
#[derive(Clone, Copy, Debug)]
pub struct Speaker<'a> {
    pub program: &'a Program,
    pub limits: Limits,
}

pub fn judge(
    solution: Speaker,
    interactor: Speaker,
    arguments: &[&Path],
    detail: Detail,
) -> Result<Judgement> {
    let spawn = |Speaker { program, limits }: Speaker, arguments: &[&Path]| {
        let mut command = program.command();
        command.args(arguments);
        Process::spawn_dialogue(command, program.limits(limits))
    };
    let shared = Mutex::new(Conversation::new(detail));
    let (own, theirs) = converse(
        spawn(solution, &[])?,
        spawn(interactor, arguments)?,
        solution.program.limits(solution.limits),
        &shared,
    )?;

    let conversation = locked(&shared);
    let broken = || {
        helper_fault(
            Role::Interactor,
            interactor.program,
            &theirs,
            interactor.limits,
        )
    };
    let own_fault = fault(solution.program, &own, solution.limits);
    let stalled = own.ending == Ending::Stopped(Cutoff::Stalled);
    let mut judgement = match (Ruling::of(&theirs), conversation.hung_up, own_fault) {
        (Ruling::Rejected, false, _) | (Ruling::Rejected, true, None) => {
            rejection(Role::Interactor, &theirs.stderr, None)?
        }
        (Ruling::Broken, false, _) => broken(),
        (Ruling::Broken, true, None) if is_unsupported(interactor.program, &theirs) => broken(),
        // It did not even notice the end of its input, so it was not waiting for the solution.
        (_, _, fault)
            if matches!(theirs.ending, Ending::Stopped(_)) && (stalled || fault.is_none()) =>
        {
            broken()
        }
        (_, _, Some(fault)) if stalled => fault.hinting(
            "if both wait, one has not flushed, or reads too far ahead, as `read_value!` does",
        ),
        (_, _, Some(fault)) => fault,
        (Ruling::Accepted, _, None) => Judgement::accepted(),
        (Ruling::Broken, true, None) => Judgement::new(
            Verdict::WrongAnswer,
            "it ended while the interactor was still reading",
        ),
    };
    if judgement.verdict != Verdict::Accepted {
        judgement
            .excerpts
            .insert(0, conversation.transcript(detail));
    }
    Ok(judgement.of_run(solution.program, &own, detail))
}
