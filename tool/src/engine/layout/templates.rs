//! What new programs start as.

use super::{Role, Workspace};
use crate::engine::text;
use anyhow::Result;
use std::path::Path;

const SOLUTION_TEMPLATE: &str = include_str!("../../../templates/solution.rs");

impl Workspace {
    /// The user's template for a helper or, with no role, for a solution.
    pub fn template(&self, role: Option<Role>) -> Result<Option<String>> {
        let name = role.map_or("solution", Role::suffix);
        let path = self.root().join(format!("templates/{name}.rs"));
        if path.exists() {
            text::read(&path).map(Some)
        } else {
            Ok(None)
        }
    }

    /// What a new solution starts as.
    pub fn solution_template(&self) -> Result<String> {
        Ok(self.template(None)?.unwrap_or(SOLUTION_TEMPLATE.into()))
    }

    /// Whether a solution's file is as the tool wrote it: a template, or one with a page's `input!`.
    pub fn is_unedited(&self, solution: &Path) -> bool {
        self.heading_above_template(solution).is_some()
            || text::read(solution)
                .is_ok_and(|source| self.receipt(solution, source.as_bytes()).exists())
    }

    /// The comments at the top of a file that holds nothing else but a template.
    pub fn heading_above_template(&self, solution: &Path) -> Option<String> {
        let source = text::read(solution).ok()?;
        let templates = [self.solution_template().ok()?, SOLUTION_TEMPLATE.into()];
        let heading = templates
            .iter()
            .find_map(|template| source.strip_suffix(template))?;
        let is_comments = heading
            .lines()
            .all(|line| line.is_empty() || line.starts_with("//"));
        is_comments.then(|| heading.to_owned())
    }
}
