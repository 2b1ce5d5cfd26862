//! A problem as the Competitive Companion browser extension posts it.

use super::draft::{Draft, Sample};
use crate::engine::layout::{FileName, Settings};
use serde::Deserialize;
use std::num::NonZeroU32;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    name: String,
    #[serde(default)]
    url: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

/// A contest comes as `size` tasks that share an `id`.
#[derive(Clone, Debug, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

#[derive(Debug, Deserialize)]
struct Test {
    input: String,
    output: String,
}

#[derive(Debug, Deserialize)]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    #[serde(rename = "fileName", alias = "pattern")]
    file: Option<String>,
}

impl Stream {
    fn name(&self) -> Option<FileName> {
        self.file
            .clone()
            .filter(|_| self.kind == "file")?
            .try_into()
            .ok()
    }
}

impl Task {
    /// The files that the judge uses in place of stdin and stdout, and that no key can name.
    pub fn unnamed_files(&self) -> Vec<String> {
        let streams = self.input.iter().chain(&self.output);
        let files = streams.filter(|stream| {
            !["stdin", "stdout"].contains(&stream.kind.as_str()) && stream.name().is_none()
        });
        files
            .map(|stream| stream.file.clone().unwrap_or("a file".into()))
            .collect()
    }

    pub fn into_draft(self) -> Draft {
        // A limit that is absent, zero or negative leaves the default.
        let limit = |value: Option<f64>| NonZeroU32::new(value?.ceil() as u32);
        let sample = |(test, number): (Test, u32)| Sample {
            name: number.to_string(),
            input: test.input,
            output: test.output,
            doubt: None,
        };
        Draft {
            settings: Settings {
                title: Some(self.name.split_whitespace().collect::<Vec<_>>().join(" ")),
                url: Some(self.url).filter(|url| !url.is_empty()),
                time_limit_ms: limit(self.time_limit),
                memory_limit_mib: limit(self.memory_limit),
                interactive: self.interactive.filter(|&interactive| interactive),
                input_file: self.input.and_then(|stream| stream.name()),
                output_file: self.output.and_then(|stream| stream.name()),
                ..Settings::default()
            },
            samples: self.tests.into_iter().zip(1..).map(sample).collect(),
            ..Draft::default()
        }
    }
}
