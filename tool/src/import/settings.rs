//! Adds to `problem.toml` the keys that it lacks.

use super::write::Change;
use crate::common::store::Transaction;
use crate::engine::layout::{FileName, Folder, Settings};
use anyhow::Result;
use std::num::NonZeroU32;
use toml::Value;

const HEADER: &str =
    "# Keys: url, time_limit_ms (2000), memory_limit_mib (1024), tolerance, ignore_case\n";

/// The keys that an import can set, with their values as TOML. None of them names a program.
fn keys(settings: &Settings) -> [(&'static str, Option<String>); 9] {
    let text = |text: &String| Value::from(text.as_str()).to_string();
    let file = |name: &FileName| text(&name.0);
    [
        ("title", settings.title.as_ref().map(text)),
        ("url", settings.url.as_ref().map(text)),
        (
            "time_limit_ms",
            settings.time_limit_ms.as_ref().map(NonZeroU32::to_string),
        ),
        (
            "memory_limit_mib",
            settings
                .memory_limit_mib
                .as_ref()
                .map(NonZeroU32::to_string),
        ),
        (
            "tolerance",
            settings
                .tolerance
                .map(|tolerance| format!("{:e}", tolerance.absolute)),
        ),
        (
            "ignore_case",
            settings.ignore_case.as_ref().map(bool::to_string),
        ),
        ("input_file", settings.input_file.as_ref().map(file)),
        ("output_file", settings.output_file.as_ref().map(file)),
        (
            "interactive",
            settings.interactive.as_ref().map(bool::to_string),
        ),
    ]
}

/// A limit that both state, and differently.
pub fn differing_key(stored: &Settings, new: &Settings) -> Option<&'static str> {
    let pairs = keys(stored).into_iter().zip(keys(new));
    let mut differing =
        pairs.filter(|((_, stored), (_, new))| stored.is_some() && new.is_some() && stored != new);
    differing.find_map(|((key, _), _)| (key.contains("limit") || key == "tolerance").then_some(key))
}

pub fn add(
    folder: &Folder,
    stored: &Settings,
    new: &Settings,
    writes: &mut Transaction,
) -> Result<Change> {
    let path = folder.settings_file();
    let mut lines = String::new();
    for ((key, stored), (_, new)) in keys(stored).into_iter().zip(keys(new)) {
        // A title is not worth a change to the user's file.
        let is_due = stored.is_none() && !(key == "title" && path.exists());
        if let Some(new) = new.filter(|_| is_due) {
            lines += &format!("{key} = {new}\n");
        }
    }
    if !path.exists() {
        return writes.create_if_absent(path, &format!("{HEADER}{lines}"));
    }
    if !lines.is_empty() {
        writes.append(&path, &lines)?;
        return Ok(Change::Extended(path));
    }
    Ok(if differing_key(stored, new).is_some() {
        Change::Differs(path)
    } else {
        Change::Kept(path)
    })
}
