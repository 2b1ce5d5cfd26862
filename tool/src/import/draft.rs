//! A problem on its way into the workspace.

use crate::engine::layout::Settings;
use crate::input::{Code, Tidy};

/// What is known about a problem that is to be added.
#[derive(Debug, Default)]
pub struct Draft {
    pub settings: Settings,
    pub constraints: Option<Tidy>,
    pub samples: Vec<Sample>,
    /// The code that reads the input or, if an AtCoder page gives none, the reason.
    pub code: Option<anyhow::Result<Code>>,
}

#[derive(Debug)]
pub struct Sample {
    pub name: String,
    pub input: String,
    pub output: String,
    /// A line that may be data or explanation. A sample that has one is not judged.
    pub doubt: Option<String>,
}

impl Draft {
    /// Whether only a list of constraints was copied, and no page.
    pub fn is_constraints_alone(&self) -> bool {
        self.samples.is_empty() && self.settings.time_limit_ms.is_none()
    }
}

impl Sample {
    pub fn new(number: usize, input: &[&str], output: &[&str]) -> Self {
        let text = |lines: &[&str]| {
            let lines = Vec::from_iter(lines.iter().map(|line| line.trim_end()));
            lines.join("\n").trim_matches('\n').to_owned()
        };
        Self {
            name: number.to_string(),
            input: text(input),
            output: text(output),
            doubt: None,
        }
    }
}

/// The text with no character that a web page shows in place of a plain one, or of nothing.
pub fn plain(text: &str) -> String {
    let plain = |c: char| match c {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        '−' => Some('-'),
        '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if c.is_whitespace() && !c.is_ascii() => Some(' '),
        _ => Some(c),
    };
    text.chars().filter_map(plain).collect()
}
