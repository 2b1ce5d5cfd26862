//! The few lines of an input, an output or a conversation that explain a failure.

use crate::engine::text::{clip, visible};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

/// Characters kept of a line, so that it fits an 80-column terminal with its label.
const WIDTH: usize = 66;

/// Bytes read on each side of a difference.
const WINDOW: u64 = 16 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Input,
    Expected,
    Actual,
    Stderr,
    HelperStderr,
    Transcript,
}

#[derive(Clone)]
pub struct Excerpt {
    pub subject: Subject,
    pub lines: Vec<Line>,
    /// Whether more follows the last line.
    pub continues: bool,
}

/// A clipped line, already safe for a terminal.
#[derive(Clone, Default)]
pub struct Line {
    /// Its number, or who said it.
    pub label: String,
    pub text: String,
    /// Where the line differs: the differing part, which follows `text`, and then the rest.
    pub difference: Option<(String, String)>,
}

impl Line {
    pub fn new(label: impl ToString, text: &[u8]) -> Self {
        let text = clip(&visible(&text[..text.len().min(8 * WIDTH)]), WIDTH);
        Self {
            label: label.to_string(),
            text,
            difference: None,
        }
    }
}

impl Excerpt {
    /// The first lines of a file.
    pub fn start(subject: Subject, path: &Path) -> io::Result<Self> {
        let wanted = if subject == Subject::Input { 5 } else { 3 };
        let mut reader = BufReader::new(File::open(path)?);
        let mut lines = vec![];
        while lines.len() < wanted && !reader.fill_buf()?.is_empty() {
            let mut line = vec![];
            (&mut reader)
                .take(8 * WIDTH as u64)
                .read_until(b'\n', &mut line)?;
            if line.pop_if(|byte| *byte == b'\n').is_none() {
                reader.skip_until(b'\n')?;
            }
            lines.push(Line::new(lines.len() + 1, &line));
        }
        Ok(Self {
            subject,
            lines,
            continues: !reader.fill_buf()?.is_empty(),
        })
    }

    /// The last lines of stderr, if it has any.
    pub fn stderr(subject: Subject, stderr: &[u8]) -> Option<Self> {
        let lines = stderr
            .rsplit(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end);
        let worthwhile =
            |line: &&[u8]| !line.is_empty() && !line.starts_with(b"note: run with `RUST_BACKTRACE");
        let mut lines: Vec<_> = lines
            .filter(worthwhile)
            .take(4)
            .map(|line| Line::new("", line))
            .collect();
        lines.reverse();
        if lines.is_empty() {
            return None;
        }
        Some(Self {
            subject,
            lines,
            continues: false,
        })
    }

    /// The lines around the byte at `offset`, which is on line `number`, with the token
    /// that starts or goes on there marked as the difference.
    pub fn around(subject: Subject, path: &Path, offset: u64, number: u64) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let from = file.seek(SeekFrom::Start(offset.saturating_sub(WINDOW)))?;
        let mut window = vec![];
        file.take(offset - from + WINDOW).read_to_end(&mut window)?;
        let (before, after) = window.split_at((offset - from) as usize);

        let mut earlier: Vec<_> = before.rsplit(|&byte| byte == b'\n').collect();
        let head = visible(earlier.remove(0));
        if from > 0 {
            earlier.pop(); // The window cut its start off.
        }
        let mut later = after.split(|&byte| byte == b'\n');
        let rest = later.next().unwrap_or_default();
        let (token, tail) = rest.split_at(
            rest.iter()
                .position(u8::is_ascii_whitespace)
                .unwrap_or(rest.len()),
        );

        let text = clip(&head.chars().rev().collect::<String>(), 26)
            .chars()
            .rev()
            .collect();
        let token = if after.is_empty() {
            "(end of output)".into()
        } else {
            clip(&visible(token), 24)
        };
        let focus = Line {
            label: number.to_string(),
            text,
            difference: Some((token, clip(&visible(tail), 14))),
        };

        let earlier = earlier.iter().take(2).enumerate().rev();
        let mut lines: Vec<_> = earlier
            .map(|(back, line)| Line::new(number - 1 - back as u64, line))
            .collect();
        lines.push(focus);
        lines.extend(
            later
                .next()
                .filter(|line| !line.is_empty())
                .map(|line| Line::new(number + 1, line)),
        );
        Ok(Self {
            subject,
            lines,
            continues: later.any(|line| !line.is_empty()),
        })
    }
}
