//! What a file's name says of its place in a case.

/// The words that say which half of a case a file is, each with the one for its usual answer.
const INPUT_WORDS: [(&str, &str); 4] = [
    ("in", "out"),
    ("input", "output"),
    ("入力例", "出力例"),
    ("入力", "出力"),
];

const OUTPUT_WORDS: [&str; 7] = [
    "out",
    "output",
    "ans",
    "answer",
    "expected",
    "出力例",
    "出力",
];

/// Files pair up only with those that are named in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// `x.in` and `x.out`, or `01` and `01.a`.
    Extension,
    /// `in/x.txt` and `out/x.txt`.
    Folder,
    /// `input2.txt` and `output2.txt`.
    Word,
}

#[derive(Debug)]
pub enum Half {
    /// With the case's name, and the path below the surveyed folder of its usual answer.
    Input {
        name: String,
        answer: String,
    },
    Output,
}

/// A file's place in a case.
#[derive(Debug)]
pub struct Part {
    pub naming: Naming,
    /// What both halves have in common.
    pub key: String,
    pub half: Half,
}

impl Part {
    /// `folders` lead from the surveyed folder to the file.
    pub fn of(folders: &[String], file: &str, has_sibling: impl Fn(&str) -> bool) -> Option<Self> {
        let name = without_extension(file, "txt").unwrap_or(file);
        let is_plain = name != file || !file.contains('.');
        let sorted_at = folders
            .iter()
            .rposition(|folder| is_input_folder(folder).is_some());
        let outer = folders
            .iter()
            .enumerate()
            .filter(|&(at, _)| Some(at) != sorted_at);
        let place = String::from_iter(outer.map(|(_, folder)| format!("{folder}/")));
        let by_extension = ["in", "out", "ans", "a"]
            .into_iter()
            .find_map(|end| Some((without_extension(name, end)?, end == "in")));
        let (stem, is_input) = match (by_extension, sorted_at) {
            (Some(found), _) => found,
            (None, Some(at)) if is_plain => (name, is_input_folder(&folders[at])?),
            // Polygon's inputs have no extension.
            (None, None) if has_sibling(&format!("{file}.a")) => (file, true),
            (None, None) if is_plain => return Self::by_word(&place, name),
            _ => return None,
        };
        let key = format!("{place}{stem}");
        let (naming, answer) = match sorted_at {
            Some(_) => (Naming::Folder, format!("{place}out/{stem}.txt")),
            None => (Naming::Extension, format!("{key}.out")),
        };
        let half = if is_input {
            Half::Input {
                name: key.clone(),
                answer,
            }
        } else {
            Half::Output
        };
        Some(Self { naming, key, half })
    }

    fn by_word(place: &str, name: &str) -> Option<Self> {
        let mut start = 0;
        for piece in name.split_inclusive(|c: char| !c.is_alphabetic()) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
            let with = |other: &str| {
                format!(
                    "{place}{}{other}{}",
                    &name[..start],
                    &name[start + word.len()..]
                )
            };
            let is = |other: &str| word.eq_ignore_ascii_case(other);
            let half = match INPUT_WORDS.iter().find(|(input, _)| is(input)) {
                Some((_, output)) => Some(Half::Input {
                    name: with(word),
                    answer: with(output) + ".txt",
                }),
                None => OUTPUT_WORDS.into_iter().any(is).then_some(Half::Output),
            };
            if let Some(half) = half {
                // English names pair with English ones, and Japanese with Japanese.
                let key = with(if word.is_ascii() { "*" } else { "＊" });
                return Some(Self {
                    naming: Naming::Word,
                    key,
                    half,
                });
            }
            start += piece.len();
        }
        None
    }
}

pub(super) fn is_half_of_case(file: &str) -> bool {
    Part::of(&[], file, |_| false).is_some()
}

fn without_extension<'a>(name: &'a str, extension: &str) -> Option<&'a str> {
    let (stem, own) = name.rsplit_once('.')?;
    own.eq_ignore_ascii_case(extension).then_some(stem)
}

/// There is no answer for a folder that is named for neither inputs nor outputs.
fn is_input_folder(name: &str) -> Option<bool> {
    match name.to_lowercase().as_str() {
        "in" | "input" => Some(true),
        "out" | "output" => Some(false),
        _ => None,
    }
}
