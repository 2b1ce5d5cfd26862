//! Text from outside: decoded as people save it, and shown without being obeyed.

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fmt::Write as _;
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io::{Read, Write};
use std::path::Path;
use tempfile::{NamedTempFile, TempPath};

pub const UNWRITABLE: &str = "cannot write a temporary file";

const UNKNOWN_ENCODING: &str =
    "it is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8";
const CHUNK_BYTES: u64 = 64 << 10;

/// The bytes of `source` as UTF-8, if it was saved as that or as UTF-16 with a byte-order mark.
pub fn as_utf8(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

/// Copies text in the form that a judge feeds it: UTF-8, with every line ended by LF.
pub fn normalize(source: impl Read, mut sink: impl Write) -> Result<()> {
    let mut source = as_utf8(source);
    let mut pending = vec![];
    let mut is_line_open = false;
    while (&mut source).take(CHUNK_BYTES).read_to_end(&mut pending)? > 0 {
        // A character or a CRLF may go on in the next chunk, so its start stays pending.
        let valid = pending
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        let text = valid.strip_suffix('\r').unwrap_or(valid);
        ensure!(
            pending.len() - valid.len() < 4 && !text.contains('\0'),
            UNKNOWN_ENCODING
        );
        let lines = if text.contains('\r') {
            &text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text
        };
        sink.write_all(lines.as_bytes()).context(UNWRITABLE)?;
        is_line_open = !lines.ends_with('\n');
        pending.drain(..text.len());
    }
    ensure!(matches!(pending[..], [] | [b'\r']), UNKNOWN_ENCODING);
    if is_line_open || !pending.is_empty() {
        sink.write_all(b"\n").context(UNWRITABLE)?;
    }
    Ok(())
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

/// An error with its causes, safe for a terminal.
pub fn explain(error: &anyhow::Error) -> String {
    visible_lines(format!("{error:#}").lines())
}

pub fn visible_lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(lines.map(visible)).join("\n")
}

/// "1 case" or "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_split_anywhere_between_chunks_decodes_alike() {
        for padding in CHUNK_BYTES - 16..CHUNK_BYTES {
            let padding = "x".repeat(padding as usize);
            let text = format!("\u{feff}{padding}迷路\r\n\r\nb\rc");
            let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
            for bytes in [text.as_bytes(), &utf16] {
                let decoded = decode(bytes).unwrap();
                assert_eq!(decoded.strip_prefix(&padding), Some("迷路\n\nb\nc\n"));
            }
        }
    }

    #[test]
    fn ends_are_completed_and_other_encodings_refused() {
        let table: [(&[u8], _); 9] = [
            (b"", Some("")),
            (b"\xef\xbb\xbf", Some("")),
            (b"a\r", Some("a\n")),
            (b"a\r\r", Some("a\n\n")),
            (b"\xef\xbf\xbd\n", Some("\u{fffd}\n")),
            (b"\x96\xc0\x98H", None),
            (b"caf\xe9\n", None),
            (b"a\xe8\xbf", None),
            (b"1\0\n\0", None),
        ];
        for (bytes, text) in table {
            assert_eq!(decode(bytes).ok().as_deref(), text, "{bytes:?}");
        }
    }
}
