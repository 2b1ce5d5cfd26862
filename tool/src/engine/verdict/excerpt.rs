//! The few lines of an input, an output or a conversation that explain a failure.

use crate::engine::text::{clip, visible};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

/// Characters kept of a line, so that it fits an 80-column terminal with its label.
const WIDTH: usize = 66;

/// Bytes read on each side of a difference.
const WINDOW: u64 = 16 << 10;

/// A text of at most this many lines and bytes is short.
const SHORT_LINES: usize = 40;
const SHORT_BYTES: u64 = 4000;
/// The characters that are kept before a difference, of it and after it. They add up to a line.
const AROUND_DIFFERENCE: [usize; 3] = [26, 24, 14];

/// How much of a text is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Brief,
    /// All of it, if it is short.
    Generous,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Input,
    /// One of this many in an input, counted from 1.
    #[cfg(feature = "cli")]
    TestCase(usize, usize),
    Expected,
    Actual,
    Stdout,
    Stderr,
    HelperStderr,
    Transcript,
}

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub subject: Subject,
    pub lines: Vec<Line>,
    /// Whether more follows the last line.
    pub continues: bool,
}

/// A clipped line, already safe for a terminal.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// Its number, or who said it.
    pub label: String,
    pub text: String,
    /// Where the line differs: the differing part, which follows `text`, and then the rest.
    pub difference: Option<(String, String)>,
}

impl Line {
    /// A line whose difference begins after `head`. There is no `rest` at the end of the output.
    fn differing(number: u64, head: &[u8], rest: Option<&[u8]>, detail: Detail) -> Self {
        let [head_width, token_width, tail_width] = if detail == Detail::Full {
            [usize::MAX; 3]
        } else {
            AROUND_DIFFERENCE
        };
        let reversed = |text: &str| String::from_iter(text.chars().rev());
        let difference = match rest {
            Some(rest) => {
                let length = rest
                    .iter()
                    .position(u8::is_ascii_whitespace)
                    .unwrap_or(rest.len());
                let (token, tail) = rest.split_at(length);
                (
                    clip(&visible(token), token_width),
                    clip(&visible(tail), tail_width),
                )
            }
            None => ("(end of output)".into(), String::new()),
        };
        Self {
            label: number.to_string(),
            text: reversed(&clip(&reversed(&visible(head)), head_width)),
            difference: Some(difference),
        }
    }

    pub fn new(label: impl ToString, text: &[u8], detail: Detail) -> Self {
        let text = match detail {
            Detail::Brief => clip(&visible(&text[..text.len().min(8 * WIDTH)]), WIDTH),
            Detail::Generous => clip(&visible(text), SHORT_BYTES as usize),
            Detail::Full => visible(text),
        };
        Self {
            label: label.to_string(),
            text,
            difference: None,
        }
    }
}

impl Excerpt {
    /// The first lines of a file.
    pub fn start(subject: Subject, path: &Path, detail: Detail) -> io::Result<Self> {
        let is_short = || {
            Ok::<_, io::Error>(
                path.metadata()?.len() <= SHORT_BYTES
                    && std::fs::read(path)?
                        .split_inclusive(|&byte| byte == b'\n')
                        .count()
                        <= SHORT_LINES,
            )
        };
        let (wanted, width, detail) = match detail {
            Detail::Brief => (3, 8 * WIDTH as u64, detail),
            Detail::Generous if !is_short()? => (5, 8 * WIDTH as u64, Detail::Brief),
            _ => (usize::MAX, u64::MAX, detail),
        };
        let mut reader = BufReader::new(File::open(path)?);
        let mut lines = vec![];
        while lines.len() < wanted && !reader.fill_buf()?.is_empty() {
            let mut line = vec![];
            (&mut reader).take(width).read_until(b'\n', &mut line)?;
            if line.pop_if(|byte| *byte == b'\n').is_none() {
                reader.skip_until(b'\n')?;
            }
            lines.push(Line::new(lines.len() + 1, &line, detail));
        }
        Ok(Self {
            subject,
            lines,
            continues: !reader.fill_buf()?.is_empty(),
        })
    }

    /// The last lines of stderr, if it has any.
    pub fn stderr(subject: Subject, stderr: &[u8], detail: Detail) -> Option<Self> {
        let mut in_backtrace = false;
        // Of a backtrace, only the places in the user's own files are worth their lines.
        let worthwhile = |line: &&[u8]| {
            let text = String::from_utf8_lossy(line);
            in_backtrace = text == "stack backtrace:" || (in_backtrace && text.starts_with(' '));
            let is_own = text.trim_start().starts_with("at ")
                && !["rustc", "rustlib", "registry"]
                    .iter()
                    .any(|part| text.contains(part));
            detail == Detail::Full
                || if in_backtrace {
                    is_own
                } else {
                    !text.is_empty() && !text.contains("`RUST_BACKTRACE=")
                }
        };
        let lines: Vec<_> = stderr
            .split_inclusive(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii_end)
            .filter(worthwhile)
            .collect();
        let wanted = match detail {
            Detail::Brief => 4,
            Detail::Generous => SHORT_LINES,
            Detail::Full => usize::MAX,
        };
        let lines: Vec<_> = lines[lines.len().saturating_sub(wanted)..]
            .iter()
            .map(|line| Line::new("", line, detail))
            .collect();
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
    pub fn around(
        subject: Subject,
        path: &Path,
        offset: u64,
        number: u64,
        detail: Detail,
    ) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let (reach, context) = if detail == Detail::Full {
            (u64::MAX / 2, usize::MAX / 2)
        } else {
            (WINDOW, 1)
        };

        let from = file.seek(SeekFrom::Start(offset.saturating_sub(reach)))?;
        let mut window = vec![];
        file.take(offset - from + reach).read_to_end(&mut window)?;
        let (before, after) = window.split_at((offset - from) as usize);

        let mut earlier: Vec<_> = before.rsplit(|&byte| byte == b'\n').collect();
        let head = earlier.remove(0);
        if from > 0 {
            earlier.pop(); // The window cut its start off.
        }
        let mut later = after.split(|&byte| byte == b'\n');
        let rest = later.next().filter(|_| !after.is_empty());
        let focus = Line::differing(number, head, rest, detail);
        let earlier = earlier.iter().take(context + 1).enumerate().rev();
        let mut lines: Vec<_> = earlier
            .map(|(back, line)| Line::new(number - 1 - back as u64, line, detail))
            .collect();
        lines.push(focus);
        lines.extend(
            (number + 1..)
                .zip(later.by_ref().take(context))
                .map(|(number, line)| Line::new(number, line, detail)),
        );
        lines.pop_if(|last| last.text.is_empty() && last.difference.is_none());
        Ok(Self {
            subject,
            lines,
            continues: later.any(|line| !line.is_empty()),
        })
    }
}
