//! How the files below a folder pair up into cases.

use super::{Case, Data, Risk, Terms, Unused, list};
use crate::engine::text::shown;
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// The folder for inputs that are not to be judged.
pub const UNANSWERED: &str = "unanswered";
/// Links can lead in circles.
const MAX_DEPTH: usize = 8;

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

/// Everything below a folder.
#[derive(Debug, Default)]
pub struct Survey {
    pub cases: Vec<Case>,
    /// The files that are no part of a case.
    pub others: Vec<PathBuf>,
    /// What was meant to be judged, and cannot be.
    pub unused: Vec<Unused>,
    names: HashSet<String>,
}

/// Files pair up only with those that are named in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    /// `x.in` and `x.out`, or `01` and `01.a`.
    Extension,
    /// `in/x.txt` and `out/x.txt`.
    Folder,
    /// `input2.txt` and `output2.txt`.
    Word,
}

#[derive(Debug)]
enum Half {
    /// With the case's name, and the path below the surveyed folder of its usual answer.
    Input {
        name: String,
        answer: String,
    },
    Output,
}

/// A file's place in a case.
#[derive(Debug)]
struct Part {
    naming: Naming,
    /// What both halves have in common.
    key: String,
    half: Half,
}

/// For each case, the files that may be one of its halves.
type Candidates = BTreeMap<(Naming, String), Vec<(Half, PathBuf)>>;

impl Part {
    /// `folders` lead from the surveyed folder to the file.
    fn of(folders: &[String], file: &str, has_sibling: impl Fn(&str) -> bool) -> Option<Self> {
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

impl Survey {
    pub fn of(dir: &Path) -> Result<Self> {
        let mut survey = Self::default();
        survey.add_folder(dir, &HashSet::new())?;
        Ok(survey)
    }

    /// Adds all that is below `dir`, but for the files that are `taken` already.
    pub(super) fn add_folder(&mut self, dir: &Path, taken: &HashSet<PathBuf>) -> Result<()> {
        let mut candidates = Candidates::new();
        self.walk(dir, &[], taken, &mut candidates)?;
        let earlier = self.cases.len();
        for files in candidates.into_values() {
            self.pair(dir, files);
        }
        self.cases[earlier..].sort_by_cached_key(|case| natural_key(&case.name));
        Ok(())
    }

    /// Adds a case, under another name if its own is taken.
    pub(super) fn add_case(&mut self, mut case: Case) {
        if self.names.contains(&case.name) {
            case.name.insert_str(0, "in/");
        }
        while !self.names.insert(case.name.clone()) {
            case.name += &format!("-{}", self.cases.len() + 1);
        }
        self.cases.push(case);
    }

    fn walk(
        &mut self,
        root: &Path,
        folders: &[String],
        taken: &HashSet<PathBuf>,
        candidates: &mut Candidates,
    ) -> Result<()> {
        let entries = BTreeMap::from_iter(list(&root.join(PathBuf::from_iter(folders)))?);
        for (name, path) in entries.iter().filter(|(_, path)| !taken.contains(*path)) {
            if !path.is_dir() {
                match Part::of(folders, name, |name| entries.contains_key(name)) {
                    Some(part) => candidates
                        .entry((part.naming, part.key))
                        .or_default()
                        .push((part.half, path.clone())),
                    None => self.others.push(path.clone()),
                }
            } else if folders.len() == MAX_DEPTH {
                let why = format!("is more than {MAX_DEPTH} folders deep; move it up");
                self.unused
                    .push(Unused::file(root, path, &why, Risk::MayHideFailure));
            } else if name != UNANSWERED || !folders.is_empty() {
                self.walk(
                    root,
                    &[folders, std::slice::from_ref(name)].concat(),
                    taken,
                    candidates,
                )?;
            }
        }
        Ok(())
    }

    fn pair(&mut self, dir: &Path, files: Vec<(Half, PathBuf)>) {
        let (outputs, inputs): (Vec<_>, Vec<_>) = files
            .into_iter()
            .partition(|(half, _)| matches!(half, Half::Output));
        let Some((Half::Input { name, answer }, _)) = inputs.first() else {
            for (_, path) in outputs {
                self.add_lone_answer(dir, path);
            }
            return;
        };
        let data = |files: &[(Half, PathBuf)]| match files {
            [] => Data::Missing(format!(
                "{} is missing; write the expected output there",
                shown(&dir.join(answer))
            )),
            [(_, path)] => Data::File(path.clone()),
            _ => Data::Ambiguous(files.iter().map(|(_, path)| path.clone()).collect()),
        };
        self.add_case(Case {
            name: name.clone(),
            input: data(&inputs),
            output: data(&outputs),
            terms: Terms::default(),
        });
    }

    pub(super) fn add_lone_answer(&mut self, dir: &Path, path: PathBuf) {
        // That is also what a C++ compiler calls its program.
        if path.ends_with("a.out") {
            self.others.push(path);
        } else {
            let why = "is an answer with no input; add the input, or move it away";
            self.unused
                .push(Unused::file(dir, &path, why, Risk::MayHideFailure));
        }
    }
}

/// Orders 2 before 10, by padding every run of digits to one width.
pub(super) fn natural_key(name: &str) -> Vec<u8> {
    let mut key = vec![];
    for run in name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + 40usize.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases, with `?` after one that has no single answer, and then the files left over.
    fn surveyed(files: &str) -> String {
        let dir = tempfile::tempdir().unwrap();
        for file in files.split(' ').map(|file| dir.path().join(file)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, "").unwrap();
        }
        let survey = Survey::of(dir.path()).unwrap();
        let cases = survey.cases.into_iter().map(|case| match case.output {
            Data::File(_) => case.name,
            _ => case.name + "?",
        });
        let lone = survey
            .unused
            .into_iter()
            .map(|file| format!("lone:{}", file.name));
        let others = survey
            .others
            .iter()
            .map(|path| format!("other:{}", path.file_name().unwrap().display()));
        Vec::from_iter(cases.chain(lone).chain(others)).join(" ")
    }

    #[test]
    fn every_file_is_in_a_case_or_left_over() {
        for (files, expected) in [
            (
                "1.in 1.out 10.IN 10.Out 2.in.txt 2.out notes.txt",
                "1 2 10 other:notes.txt",
            ),
            ("in/x.txt out/x.txt in/y out/y in/z.in out/z.out", "x y z"),
            ("1.in 1.out in/1.txt out/1.txt", "1 in/1"),
            (
                "secret/g1/a.in secret/g1/a.ans sample/a.in sample/a.ans",
                "sample/a secret/g1/a",
            ),
            ("01 01.a tests/02 tests/02.a 03", "01 tests/02 other:03"),
            ("set/in/a.txt set/out/a.txt unanswered/1.in", "set/a"),
            ("2.in 2.out input2.txt output2.txt in3 ans3", "2 in3 input2"),
            (
                "sample_Input_1.txt sample_Output_1.txt 1_in.txt 1_out.txt",
                "1_in sample_Input_1",
            ),
            ("入力例1.txt 出力例1.txt 入力例2.txt", "入力例1 入力例2?"),
            (
                "1.in 1.out 1.ans 2.out 4.in~ input.md",
                "1? lone:2.out other:4.in~ other:input.md",
            ),
            (
                "inputs.txt main.txt a.out",
                "other:inputs.txt other:main.txt other:a.out",
            ),
        ] {
            assert_eq!(surveyed(files), expected, "{files}");
        }
    }
}
