//! Reads an output one token at a time, in constant memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

/// A longer token is read in pieces of this many bytes, and is never taken for a number.
pub const PIECE: usize = 4096;

/// Reads a file one token, or one piece of a long token, at a time.
#[derive(Debug)]
pub struct Tokens<'a> {
    pub path: &'a Path,
    reader: BufReader<File>,
    /// The current piece, which is empty at the end of the file.
    pub piece: Vec<u8>,
    /// How much of the current token came before this piece.
    pub earlier: u64,
    /// The offset just after the piece.
    pub end: u64,
    pub line: u64,
    /// The token's place on its line, from 1.
    pub index: u64,
}

impl<'a> Tokens<'a> {
    pub fn open(path: &'a Path) -> io::Result<Self> {
        let reader = BufReader::new(File::open(path)?);
        Ok(Self {
            path,
            reader,
            piece: vec![],
            earlier: 0,
            end: 0,
            line: 1,
            index: 0,
        })
    }

    pub fn advance(&mut self) -> io::Result<()> {
        self.earlier = if self.piece.len() == PIECE {
            self.earlier + PIECE as u64
        } else {
            0
        };
        self.piece.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            let mut used = 0;
            for &byte in buffer {
                if !matches!(byte, b' ' | b'\t'..=b'\r') && self.piece.len() < PIECE {
                    self.piece.push(byte);
                } else if self.piece.is_empty() {
                    self.earlier = 0;
                    if byte == b'\n' {
                        self.line += 1;
                        self.index = 0;
                    }
                } else {
                    break;
                }
                used += 1;
            }
            let done = buffer.is_empty() || used < buffer.len();
            self.reader.consume(used);
            self.end += used as u64;
            if done {
                if self.piece.is_empty() {
                    self.earlier = 0;
                }
                if self.earlier == 0 {
                    self.index += 1;
                }
                return Ok(());
            }
        }
    }

    /// The piece as a number, if it is a whole token and is one.
    pub fn number(&self) -> Option<f64> {
        if self.earlier > 0 || self.piece.len() == PIECE {
            return None;
        }
        str::from_utf8(&self.piece).ok()?.parse().ok()
    }

    /// The piece's sign and significant digits, if it is written as an integer.
    pub fn integer(&self) -> Option<(bool, &str)> {
        let text = str::from_utf8(&self.piece).ok()?;
        let digits = text
            .strip_prefix(['-', '+'])
            .unwrap_or(text)
            .trim_start_matches('0');
        let negative = text.starts_with('-') && !digits.is_empty();
        if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        Some((negative, digits))
    }
}
