//! Text from outside: decoded as people save it, and shown without being obeyed.

use anyhow::{Context, Result, ensure};
use std::fmt::Write as _;
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use tempfile::{NamedTempFile, TempPath};

pub const UNWRITABLE: &str = "cannot write a temporary file";

/// Copies text in the form that a judge feeds it: UTF-8, with every line ended by LF.
fn normalize(source: impl Read, mut sink: impl Write) -> Result<()> {
    let mut source = BufReader::new(source);
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let (mut after_cr, mut line_open) = (false, false);
    loop {
        let bytes = source.fill_buf()?;
        let last = bytes.is_empty();
        let mut text = String::with_capacity(3 * bytes.len() + 16);
        let (_, read, malformed) = decoder.decode_to_string(bytes, &mut text, last);
        source.consume(read);
        ensure!(
            !malformed && !text.contains('\0'),
            "it is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8"
        );
        if !text.is_empty() {
            // A CRLF may be split between two reads.
            let fresh = &text[usize::from(after_cr && text.starts_with('\n'))..];
            if fresh.contains('\r') {
                sink.write_all(fresh.replace("\r\n", "\n").replace('\r', "\n").as_bytes())
                    .context(UNWRITABLE)?;
            } else {
                sink.write_all(fresh.as_bytes()).context(UNWRITABLE)?;
            }
            (after_cr, line_open) = (text.ends_with('\r'), !text.ends_with(['\r', '\n']));
        }
        if last {
            return Ok(sink.write_all(&b"\n"[..usize::from(line_open)])?);
        }
    }
}

/// The normalized text of `source`.
pub fn decode(source: impl Read) -> Result<String> {
    let mut bytes = vec![];
    normalize(source, &mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}

/// The normalized text of a small file.
pub fn read(path: &Path) -> Result<String> {
    with_file(path, decode)
}

/// A temporary file that holds the normalized text of `source`, which may be of any size.
pub fn spool(source: impl Read) -> Result<TempPath> {
    let mut copy = scratch()?;
    normalize(source, &mut copy)?;
    Ok(copy.into_temp_path())
}

/// Hands the opened file to `reader`, and names the file in any error.
pub fn with_file<T>(path: &Path, reader: impl FnOnce(File) -> Result<T>) -> Result<T> {
    let open = || {
        // Opening a FIFO would wait for ever, and a device may never end.
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        Ok(File::open(path)?)
    };
    let result = open().and_then(reader);
    result.with_context(|| format!("cannot read {}", shown(path)))
}

/// An empty temporary file.
pub fn scratch() -> Result<NamedTempFile> {
    NamedTempFile::with_prefix("kyopro-").context("cannot create a temporary file")
}

/// A temporary file that holds `content`.
pub fn stored(content: &str) -> Result<TempPath> {
    let mut file = scratch()?;
    file.write_all(content.as_bytes()).context(UNWRITABLE)?;
    Ok(file.into_temp_path())
}

/// A number that tells contents apart. It may differ between builds of the tool.
pub fn digest(content: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(content)
}

/// Text for one line of a terminal: control characters, invisible ones and invalid UTF-8
/// appear as escapes.
pub fn visible(text: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in text.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                ' '..='~' => shown.push(c),
                _ => shown.extend(c.escape_debug()),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// The first `limit` characters of `text`, with an ellipsis if there are more.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A path for a message: relative, if it lies below the current folder.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let below = path
        .strip_prefix(here)
        .ok()
        .filter(|rest| *rest != Path::new(""));
    visible(below.unwrap_or(path).as_os_str().as_encoded_bytes())
}

/// "1 case" or "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_split_anywhere_between_reads_decodes_alike() {
        let text = "\u{feff}迷路\r\n\r\nb\rc";
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &utf16] {
            for split in 0..bytes.len() {
                let source = bytes[..split].chain(&bytes[split..]);
                assert_eq!(
                    decode(source).unwrap(),
                    "迷路\n\nb\nc\n",
                    "split at {split}"
                );
            }
        }
    }
}
