//! Cases, and how the files below a folder pair up into them.

use super::{PassedOver, list};
use crate::engine::text::{self, shown};
use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// The folder for inputs that are not to be judged.
pub const UNANSWERED: &str = "unanswered";
/// Deeper folders are passed over, since links can lead in circles.
const MAX_DEPTH: usize = 8;
/// A file that is no case but has one of these words in its name was meant to be one.
const CASE_WORDS: [&str; 10] = [
    "in", "out", "ans", "input", "output", "answer", "expected", "sample", "stdin", "stdout",
];

/// An input and its expected output.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub input: Data,
    pub output: Data,
}

/// One half of a case.
#[derive(Clone, Debug)]
pub enum Data {
    File(PathBuf),
    /// It stands in another file.
    #[cfg(feature = "cli")]
    Text(std::sync::Arc<str>),
    /// This file should hold it.
    Missing(PathBuf),
    /// The names of these files differ in nothing but letter case.
    Ambiguous(Vec<PathBuf>),
}

/// What is below a folder.
#[derive(Debug, Default)]
pub struct Survey {
    pub cases: Vec<Case>,
    /// The files that are no part of a case.
    pub others: Vec<PathBuf>,
    pub passed_over: Vec<PassedOver>,
}

/// A file's place in a case. Of several for one place, the least rank counts.
#[derive(Debug)]
struct Part {
    case: String,
    /// It is in a folder `in` or `out`.
    is_sorted: bool,
    is_output: bool,
    rank: usize,
}

impl Part {
    /// `folders` lead from the surveyed folder to the file.
    fn of(folders: &[String], file: &str, has_sibling: impl Fn(&str) -> bool) -> Option<Self> {
        let strip = |name: &'_ str, end: &str| {
            name.rsplit_once('.')
                .filter(|(_, own)| own.eq_ignore_ascii_case(end))
                .map(|(stem, _)| stem.to_owned())
        };
        let bare = strip(file, "txt");
        let name = bare.as_deref().unwrap_or(file);
        let extension = ["in", "out", "ans", "a"]
            .iter()
            .enumerate()
            .find_map(|(rank, end)| Some((rank, strip(name, end)?)));
        let is =
            |folder: &String, names: [&str; 2]| names.contains(&folder.to_lowercase().as_str());
        let sorted = folders
            .iter()
            .rposition(|folder| is(folder, ["in", "input"]) || is(folder, ["out", "output"]));
        let (rank, stem) = match (extension, sorted) {
            (Some(found), _) => found,
            (None, Some(at)) if bare.is_some() || !name.contains('.') => (
                usize::from(is(&folders[at], ["out", "output"])),
                name.to_owned(),
            ),
            // Polygon's inputs have no extension.
            (None, None) if has_sibling(&format!("{file}.a")) => (0, file.to_owned()),
            _ => return None,
        };
        let place = folders
            .iter()
            .enumerate()
            .filter(|&(at, _)| Some(at) != sorted)
            .map(|(_, folder)| format!("{folder}/"));
        Some(Self {
            case: place.chain([stem]).collect(),
            is_sorted: sorted.is_some(),
            is_output: rank > 0,
            rank: 2 * rank + usize::from(bare.is_some()),
        })
    }
}

/// For each case, the files that may be its input, and those that may be its output.
type Candidates = BTreeMap<(String, bool), [Vec<(usize, PathBuf)>; 2]>;

impl Survey {
    pub fn of(dir: &Path) -> Result<Self> {
        let (mut survey, mut candidates) = (Self::default(), Candidates::new());
        survey.walk(dir, &mut vec![], &mut candidates)?;
        let names: Vec<_> = candidates
            .iter()
            .filter(|(_, [inputs, _])| !inputs.is_empty())
            .map(|(key, _)| key.clone())
            .collect();
        for ((name, is_sorted), [inputs, outputs]) in candidates {
            if inputs.is_empty() {
                survey.passed_over.extend(
                    outputs
                        .iter()
                        .map(|(_, path)| PassedOver::new(dir, path, "is an answer with no input")),
                );
                continue;
            }
            let usual = if is_sorted {
                dir.join(format!("out/{name}.txt"))
            } else {
                dir.join(format!("{name}.out"))
            };
            let [input, output] = [inputs, outputs].map(|files| survey.choose(dir, files, &usual));
            let is_taken = is_sorted && names.binary_search(&(name.clone(), false)).is_ok();
            survey.cases.push(Case {
                name: if is_taken { format!("in/{name}") } else { name },
                input,
                output,
            });
        }
        survey
            .cases
            .sort_by_cached_key(|case| natural_key(&case.name));
        Ok(survey)
    }

    fn walk(
        &mut self,
        root: &Path,
        folders: &mut Vec<String>,
        candidates: &mut Candidates,
    ) -> Result<()> {
        let entries = BTreeMap::from_iter(list(&root.join(PathBuf::from_iter(&*folders)))?);
        for (name, path) in &entries {
            if let Some(part) = Part::of(folders, name, |name| entries.contains_key(name))
                .filter(|_| !path.is_dir())
            {
                candidates.entry((part.case, part.is_sorted)).or_default()
                    [usize::from(part.is_output)]
                .push((part.rank, path.clone()));
            } else if !path.is_dir() && looks_like_case(name) {
                self.passed_over.push(PassedOver::new(
                    root,
                    path,
                    "looks like a case, but is not named NAME.in or NAME.out",
                ));
            } else if !path.is_dir() {
                self.others.push(path.clone());
            } else if folders.len() == MAX_DEPTH {
                self.passed_over
                    .push(PassedOver::new(root, path, "is too deep in the folder"));
            } else if name != UNANSWERED {
                folders.push(name.clone());
                self.walk(root, folders, candidates)?;
                folders.pop();
            }
        }
        Ok(())
    }

    fn choose(&mut self, dir: &Path, mut files: Vec<(usize, PathBuf)>, usual: &Path) -> Data {
        files.sort();
        let Some((best, first)) = files.first().cloned() else {
            return Data::Missing(usual.to_owned());
        };
        let why = format!("has the same name as {}", shown(&first));
        self.passed_over.extend(
            files
                .extract_if(.., |(rank, _)| *rank > best)
                .map(|(_, path)| PassedOver::new(dir, &path, &why)),
        );
        if files.len() == 1 {
            Data::File(first)
        } else {
            Data::Ambiguous(files.into_iter().map(|(_, path)| path).collect())
        }
    }
}

fn looks_like_case(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_other = [
        ".rs", ".py", ".cpp", ".cc", ".h", ".md", ".png", ".pdf", ".html", "~", ".bak", ".orig",
    ]
    .iter()
    .any(|end| name.ends_with(end));
    let is_number = name
        .trim_end_matches(".txt")
        .bytes()
        .all(|byte| byte.is_ascii_digit());
    !is_other
        && (is_number
            || name
                .split(|c: char| !c.is_ascii_alphabetic())
                .any(|word| CASE_WORDS.contains(&word)))
}

impl Data {
    /// A temporary file that holds it as a judge would feed it.
    pub fn spool(&self) -> Result<TempPath> {
        match self {
            Self::File(path) => text::with_file(path, text::spool),
            #[cfg(feature = "cli")]
            Self::Text(content) => text::spool(content.as_bytes()),
            Self::Missing(path) => bail!(
                "{} is missing; write the expected output there",
                shown(path)
            ),
            Self::Ambiguous(paths) => {
                let names: Vec<_> = paths.iter().map(|path| shown(path)).collect();
                bail!("{} name the same case; keep one", names.join(" and "))
            }
        }
    }
}

/// Orders 2 before 10, by padding every run of digits to one width.
fn natural_key(name: &str) -> Vec<u8> {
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

    #[test]
    fn files_pair_up_or_are_named() {
        for (files, cases, passed_over) in [
            (
                "1.in 1.out 10.IN 10.Out 2.in.txt 2.out notes.txt",
                "1 2 10",
                "",
            ),
            (
                "in/x.txt out/x.txt in/y out/y in/z.in out/z.out",
                "x y z",
                "",
            ),
            ("1.in 1.out in/1.txt out/1.txt", "1 in/1", ""),
            (
                "secret/g1/a.in secret/g1/a.ans sample/a.in sample/a.ans",
                "sample/a secret/g1/a",
                "",
            ),
            ("01 01.a tests/02 tests/02.a 03", "01 tests/02", "03"),
            ("set/in/a.txt set/out/a.txt unanswered/1.in", "set/a", ""),
            (
                "1.in 1.out 1.ans 2.out input3.txt 4.in~ input.md",
                "1",
                "input3.txt 1.ans 2.out",
            ),
        ] {
            let dir = tempfile::tempdir().unwrap();
            for file in files.split(' ').map(|file| dir.path().join(file)) {
                std::fs::create_dir_all(file.parent().unwrap()).unwrap();
                std::fs::write(file, "").unwrap();
            }
            let survey = Survey::of(dir.path()).unwrap();
            assert!(
                survey
                    .cases
                    .iter()
                    .all(|case| matches!(case.output, Data::File(_))),
                "{files}"
            );
            assert_eq!(
                Vec::from_iter(survey.cases.into_iter().map(|case| case.name)).join(" "),
                cases
            );
            assert_eq!(
                Vec::from_iter(survey.passed_over.into_iter().map(|file| file.file)).join(" "),
                passed_over
            );
        }
    }
}
