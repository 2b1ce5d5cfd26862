//! A problem on its way into the workspace.

use crate::engine::layout::Settings;

/// What is known about a problem that is to be added.
#[derive(Default)]
pub struct Draft {
    pub settings: Settings,
    pub constraints: Option<String>,
    pub samples: Vec<Sample>,
}

pub struct Sample {
    pub name: String,
    pub input: String,
    pub output: String,
}
