//! How the files below a folder pair up into cases.

use super::naming::{Half, Naming, Part};
use super::{Case, Data, Risk, Terms, Unused, list};
use crate::engine::text::shown;
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// The folder for inputs that are not to be judged.
pub const UNANSWERED: &str = "unanswered";
/// Links can lead in circles.
const MAX_DEPTH: usize = 8;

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

/// For each case, the files that may be one of its halves.
type Candidates = BTreeMap<(Naming, String), Vec<(Half, PathBuf)>>;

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
