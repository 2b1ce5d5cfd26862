//! Finds what this machine has, and the judge's system lacks.

use super::syntax::complaint;
use crate::bundle::job::{Conditions, Job};
use crate::bundle::judges::System;
use crate::bundle::read::cfg;
use crate::bundle::tokens::{Cursor, Tokens};
use crate::engine::build::CompileError;
use proc_macro2::TokenStream;

/// The functions of C that fast readers and deep recursions declare, and that Windows lacks.
const ONLY_POSIX: [&str; 10] = [
    "fread_unlocked",
    "fstat",
    "fwrite_unlocked",
    "getchar_unlocked",
    "getrlimit",
    "madvise",
    "mmap",
    "munmap",
    "putchar_unlocked",
    "setrlimit",
];

/// The first such thing in `code`, the tokens of `text`, that the judge would compile.
pub fn missing(job: &Job, code: TokenStream, text: &str) -> Option<CompileError> {
    let on_judge = Conditions {
        own: &[],
        here: &job.cfgs_there,
        there: &job.cfgs_there,
    };
    find(&on_judge.settle(code).into(), job.judge.os, text)
}

fn find(tokens: &Tokens, system: System, text: &str) -> Option<CompileError> {
    let mut at = tokens.first();
    while !at.is_outside() {
        if at
            .attribute()
            .is_some_and(|attribute| cfg::disables(&attribute))
        {
            at = at.item_end();
        } else if let Some(name) = missing_at(at, system) {
            let message = format!("the judge runs {system:?} on x86-64, which has no `{name}`");
            return Some(complaint(&message, at, text));
        } else if let Some(error) = find(&at.inside(), system, text) {
            return Some(error);
        }
        at = at + 1;
    }
    None
}

fn missing_at(at: Cursor, system: System) -> Option<String> {
    let parent = at.word()?;
    let missing: &[&str] = match (parent.as_str(), system) {
        ("os", System::Linux) => &["darwin", "macos", "windows"],
        ("os", System::Windows) => &["darwin", "fd", "linux", "macos", "unix"],
        ("arch", _) => &["aarch64", "arm", "x86"],
        ("fn", System::Windows) if at.item_end().is_punct(";") => {
            return (at + 1).word().filter(|_| (at + 1).is_among(&ONLY_POSIX));
        }
        _ => return None,
    };
    let group = (at + 3).inside();
    let child = group
        .cursors()
        .chain([at + 3])
        .find(|child| child.is_among(missing))?;
    at.precedes_colons()
        .then(|| format!("std::{parent}::{}", child.word().unwrap_or_default()))
}
