//! Names what is in a problem's folder and is not used, and says whether a pass can still be
//! trusted.

use super::helpers::{extension, is_same_file, language};
use super::standard::{CONSTRAINTS, SETTINGS, file_in};
use super::{Files, Folder, Language, Method, Problem, Role, Survey, Workspace};
use crate::engine::text::{self, shown};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Other tools keep cases under these extensions.
const DATA: [&str; 10] = [
    "dat", "inp", "stdin", "stdout", "sol", "res", "exp", "out", "zip", "gz",
];
/// These extensions say nothing of what a file holds.
const PLAIN: [&str; 2] = ["", "txt"];
/// Settings may have been saved under these extensions too.
const CONFIGURATION: [&str; 3] = ["toml", "ini", "cfg"];
/// A file whose name has one of these is the user's prose, whatever else its name has.
const PROSE_WORDS: [&str; 4] = ["note", "memo", "readme", "editorial"];
/// The keys of the settings that change a verdict.
const DECISIVE_KEYS: [&str; 9] = [
    "time_limit_ms",
    "memory_limit_mib",
    "tolerance",
    "interactive",
    "ignore_case",
    "input_file",
    "output_file",
    "checker",
    "interactor",
];
/// A file whose name has one of these was meant to be a case.
const CASE_WORDS: [&str; 12] = [
    "input", "output", "answer", "expected", "sample", "example", "test", "case", "result", "例",
    "入力", "出力",
];
/// This much of a file shows what kind it is.
const HEAD_BYTES: u64 = 512;
/// No statement allows a larger error, and `1e6` is one key away from `1e-6`.
const LARGEST_LIKELY_TOLERANCE: f64 = 0.1;

/// Something that the user may count on, and that has no effect.
#[derive(Clone, Debug)]
pub struct Unused {
    pub name: String,
    pub message: String,
    pub risk: Risk,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Risk {
    Harmless,
    MayHideFailure,
}

impl Unused {
    pub(super) fn file(dir: &Path, path: &Path, why: &str, risk: Risk) -> Self {
        let name = path
            .strip_prefix(dir)
            .ok()
            .or(path.file_name().map(Path::new))
            .unwrap_or(path);
        Self {
            name: name.to_string_lossy().replace('\\', "/"),
            message: format!("{} is not used: it {why}", shown(path)),
            risk,
        }
    }

    /// For a file that is neither half of a case nor a helper.
    pub(super) fn other_file(dir: &Path, path: &Path) -> Self {
        if !path.exists() {
            return Self::file(
                dir,
                path,
                "is a link that leads nowhere",
                Risk::MayHideFailure,
            );
        }
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let (why, risk) = diagnose(&name, &extension(path), &head(path));
        Self::file(dir, path, &why, risk)
    }
}

fn head(path: &Path) -> String {
    let mut head = vec![];
    // Opening a FIFO would wait for ever.
    if path.is_file()
        && let Ok(file) = File::open(path)
    {
        let _ = text::as_utf8(file).take(HEAD_BYTES).read_to_end(&mut head);
    }
    String::from_utf8_lossy(&head).into_owned()
}

/// What a file is likely to be, from its name in lower case and its first bytes.
///
/// Only a few extensions can be those of a case or of settings. So a backup such as `1.in.save`, a
/// system's file such as `1.in:Zone.Identifier` and a program are harmless, and so is any prose.
fn diagnose(name: &str, extension: &str, head: &str) -> (String, Risk) {
    let is_plain = PLAIN.contains(&extension) || extension.chars().all(char::is_numeric);
    let mut keys = head
        .lines()
        .filter_map(|line| Some(line.split_once('=')?.0.trim()));
    let has_settings = name.starts_with(SETTINGS) || keys.any(|key| DECISIVE_KEYS.contains(&key));
    let is_numbers = head.contains(|c: char| c.is_ascii_digit())
        && head
            .chars()
            .all(|c| c.is_ascii_digit() || " \t\r\n-.".contains(c));
    let has_word = |words: &[&str]| {
        words
            .iter()
            .any(|word| name.replace("contest", "").contains(word))
    };
    let stem = name.split('.').next().unwrap_or(name);
    let is_named_like_case =
        (stem.chars().all(char::is_numeric) || has_word(&CASE_WORDS)) && !has_word(&PROSE_WORDS);
    let is_data = DATA.contains(&extension) || CASE_WORDS.contains(&extension);
    let is_program = head.starts_with("\x7fELF") || head.starts_with("#!");
    let is_case = is_data || (is_plain && !is_prose(head) && (is_numbers || is_named_like_case));
    if has_settings && (is_plain || CONFIGURATION.contains(&extension)) {
        let why = format!("looks like settings; move them into {SETTINGS}");
        (why, Risk::MayHideFailure)
    } else if name.starts_with("constrain") {
        (format!("is not named {CONSTRAINTS}"), Risk::Harmless)
    } else if is_case && !is_program {
        let why = "looks like a case; name it NAME.in or NAME.out, or move it away";
        (why.into(), Risk::MayHideFailure)
    } else {
        ("is no case, settings or helper".into(), Risk::Harmless)
    }
}

/// Whether a text has letters beyond ASCII, or a line that reads like `Sort them first.`
fn is_prose(text: &str) -> bool {
    let is_sentence = |line: &str| {
        line.contains(' ')
            && line.trim_end().ends_with(['.', ':', '?'])
            && line.contains(char::is_lowercase)
    };
    text.contains(|c: char| c.is_alphabetic() && !c.is_ascii()) || text.lines().any(is_sentence)
}

/// The role that a program's name suggests, as `check.cpp` and `my_gen.py` do.
fn suggested_role(path: &Path) -> Option<Role> {
    let stem = path.file_stem()?.to_string_lossy().to_lowercase();
    let word = stem
        .rsplit(['-', '_'])
        .next()
        .filter(|word| word.len() > 2)?;
    let is_source = language(path).is_some() || extension(path) == "rs";
    Role::ALL
        .into_iter()
        .find(|role| is_source && role.key().starts_with(word))
}

impl Workspace {
    /// All that has no effect on a problem, of what `survey` found in `dir` and of the files that
    /// are named like its helpers.
    pub fn unused(
        &self,
        folder: &Folder,
        problem: &Problem,
        dir: &Path,
        survey: &Survey,
    ) -> Vec<Unused> {
        let own_files = [SETTINGS, CONSTRAINTS].map(|name| file_in(folder, name));
        let helpers = || problem.helpers.values();
        let has_cpp = helpers().any(|helper| helper.language == Language::Cpp);
        let is_used = |path: &Path| {
            own_files
                .iter()
                .chain(helpers().map(|helper| &helper.path))
                .any(|own| is_same_file(own, path))
                || (has_cpp && ["h", "hpp"].contains(&&*extension(path)))
        };
        let not_the_helper = |path: &Path, role: Role| {
            let settings = shown(&folder.path.join(SETTINGS));
            let why = format!(
                "is not the {role}; name it as `{}` in {settings} to make it that",
                role.key()
            );
            Unused::file(dir, path, &why, Risk::Harmless)
        };
        let mut unused = survey.unused.clone();
        for path in survey.others.iter().filter(|path| !is_used(path)) {
            unused.push(match suggested_role(path) {
                Some(role) => not_the_helper(path, role),
                None => Unused::other_file(dir, path),
            });
        }
        for role in Role::ALL {
            let namesakes = self.named_like(folder, role).filter(|path| !is_used(path));
            unused.extend(namesakes.map(|path| not_the_helper(path, role)));
        }
        unused.extend(doubtful_tolerance(folder, problem));
        unused.extend(idle_settings(folder, problem));
        unused
    }
}

/// The settings and helpers that the way in which a problem is judged leaves no part for.
fn idle_settings(folder: &Folder, problem: &Problem) -> Vec<Unused> {
    let is_interactive = matches!(problem.method(), Some(Method::Interactor(_)));
    let has = |role| problem.helpers.contains_key(&role);
    let mut idle = vec![];
    let mut add = |name: &str, why: &str, risk| {
        let message = format!("the {name} of {} is not used: {why}", folder.problem);
        idle.push(Unused {
            name: name.into(),
            message,
            risk,
        });
    };
    if is_interactive && has(Role::Checker) && problem.final_checker().is_none() {
        add(
            "checker",
            "only a testlib interactor leaves judging to one",
            Risk::MayHideFailure,
        );
    }
    if is_interactive && problem.files() != Files::default() {
        add(
            "input_file or output_file",
            "the solution talks to an interactor",
            Risk::MayHideFailure,
        );
    }
    if !is_interactive && has(Role::Interactor) {
        add(
            "interactor",
            "its settings have `interactive = false`",
            Risk::Harmless,
        );
    }
    idle
}

fn doubtful_tolerance(folder: &Folder, problem: &Problem) -> Option<Unused> {
    let tolerance = problem.settings.tolerance?;
    let error = tolerance.absolute.max(tolerance.relative);
    (error > LARGEST_LIKELY_TOLERANCE).then(|| Unused {
        name: "tolerance".into(),
        message: format!(
            "{} has a tolerance of {error:e}, which lets wrong numbers pass; a usual one is 1e-6",
            folder.problem
        ),
        risk: Risk::Harmless,
    })
}

#[cfg(test)]
mod tests {
    use super::{Risk::*, *};

    #[test]
    fn what_may_be_a_case_or_a_limit_is_never_harmless() {
        for (name, head, risk) in [
            ("test2.txt", "", MayHideFailure),
            ("big_result.txt", "Yes", MayHideFailure),
            ("1.inp", "abc", MayHideFailure),
            ("03", "", MayHideFailure),
            ("例１.txt", "", MayHideFailure),
            ("tricky.txt", "3\n-1 2 5\n", MayHideFailure),
            ("tests.zip", "PK", MayHideFailure),
            ("a.out", "42\n", MayHideFailure),
            ("problem.toml.txt", "", MayHideFailure),
            (
                "settings.toml",
                "# mine\ntime_limit_ms = 500",
                MayHideFailure,
            ),
            ("in.dat", "abc", MayHideFailure),
            ("hack.stdin", "abc", MayHideFailure),
            ("problems.toml", "tolerance = 1e-6", MayHideFailure),
            ("notes.txt", "3\n1 2 3\n", MayHideFailure),
            ("contest-plan.txt", "Sort first.", Harmless),
            ("abc400_notes.txt", "Sort first.", Harmless),
            ("fig1.gif", "GIF89a", Harmless),
            ("sol2.go", "package main", Harmless),
            ("solve.py", "tolerance = 1e-6", Harmless),
            ("notes.txt", "Try 2 pointers.", Harmless),
            ("day2.md", "1", Harmless),
            ("1.in~", "1", Harmless),
            ("1.in.save", "1", Harmless),
            ("1.in:zone.identifier", "[ZoneTransfer]", Harmless),
            ("problem.toml.swp", "tolerance = 1e-6", Harmless),
            ("thumbs.db", "", Harmless),
            ("abc400_a.txt", "A - Party\nTime Limit", Harmless),
            ("test ideas.txt", "Try a long path.", Harmless),
            ("メモ1.txt", "入力例を見る", Harmless),
            ("a.out", "\x7fELF", Harmless),
            ("constraints2.txt", "1 <= N", Harmless),
            ("problem.yaml", "name: Hello", Harmless),
        ] {
            assert_eq!(
                diagnose(name, &extension(name.as_ref()), head).1,
                risk,
                "{name}"
            );
        }
    }
}
