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

    /// Whether a solution's file holds nothing but a template, below its heading of comments.
    pub fn is_unedited(&self, solution: &Path) -> bool {
        let Ok(source) = text::read(solution) else {
            return false;
        };
        let is_heading = |text: &str| {
            text.lines()
                .all(|line| line.is_empty() || line.starts_with("//"))
        };
        let mut templates = self
            .solution_template()
            .into_iter()
            .chain([SOLUTION_TEMPLATE.into()]);
        templates.any(|template| source.strip_suffix(&template).is_some_and(is_heading))
    }
}
