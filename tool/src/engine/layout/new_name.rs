//! The names that a new problem may have.

use super::{Role, Workspace};
use crate::engine::text::{clip, visible};
use anyhow::{Result, bail};

pub const MAX_NAME: usize = 64;

impl Workspace {
    /// Refuses a name that Cargo would, or that would clash on some system.
    pub fn check_name(&self, name: &str) -> Result<()> {
        let folders = self.layout.folders()?;
        let problems = folders.iter().map(|folder| folder.problem.as_str());
        let solutions: Vec<_> = self.solutions.paths.keys().map(String::as_str).collect();
        match objection(name, &solutions, problems) {
            Some(why) => bail!(
                "`{}` cannot name a problem: {why}",
                clip(&visible(name), MAX_NAME)
            ),
            None => Ok(()),
        }
    }
}

fn objection<'a>(
    name: &str,
    solutions: &[&'a str],
    problems: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let lower = name.to_lowercase();
    let well_formed = name
        .chars()
        .all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    if !well_formed || !name.starts_with(|c| c != '-') || name.len() > MAX_NAME {
        return Some(format!(
            "use up to {MAX_NAME} letters, digits, `_` and `-`, and no `-` first"
        ));
    }
    let port = lower.strip_suffix(|c| ('1'..='9').contains(&c));
    if matches!(port, Some("com" | "lpt")) || ["con", "prn", "aux", "nul"].contains(&&*lower) {
        return Some("Windows reserves it".into());
    }
    if ["build", "deps", "examples", "incremental", "kyopro"].contains(&&*lower) {
        return Some("Cargo's target folder has something else of that name".into());
    }
    if solutions.contains(&name) {
        return None;
    }
    let (problem, suffix) = name.rsplit_once('-').unwrap_or_default();
    if let Some(role) = Role::ALL.iter().find(|role| role.suffix() == suffix) {
        return Some(format!(
            "that is its {role}, which `kyopro new {problem} --with {suffix}` adds"
        ));
    }
    let mut others = solutions.iter().copied().chain(problems);
    let other = others.find(|other| *other != name && other.to_lowercase() == lower)?;
    Some(format!("it differs from `{other}` only in letter case"))
}

#[cfg(test)]
mod tests;
