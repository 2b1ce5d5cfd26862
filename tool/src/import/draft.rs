//! A problem on its way into the workspace.

use crate::text::visible;
use std::num::NonZeroU32;

/// What is known about a problem that is to be added.
#[derive(Default)]
pub struct Draft {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit_ms: Option<NonZeroU32>,
    pub memory_limit_mib: Option<NonZeroU32>,
    pub interactive: bool,
    pub samples: Vec<Sample>,
}

pub struct Sample {
    pub name: String,
    pub input: String,
    pub output: String,
}

/// The first line of the `problem.toml` of a problem with this title.
pub fn title_line(title: &str) -> String {
    format!("# {}\n", visible(title))
}
