//! A solution's own `#[test]`s.
//!
//! Cargo does not run them: `test = false` in a solution's entry keeps one that does not compile
//! from stopping all of `cargo test`. So the harness builds them, one test binary for each
//! solution that may have any.

use crate::engine::build::{Built, Order, Profile};
use crate::engine::judges::USUAL_STACK;
use crate::engine::layout::Source;
use crate::engine::process::{self, Limits};
use crate::engine::program::Program;
use crate::engine::text;
use crate::engine::verdict::{self, Detail, Excerpt, Failure, Judgement, Subject, Verdict};
use anyhow::{Result, ensure};
use std::time::Duration;

/// An attribute with one of these words in its name makes a test.
const TEST_WORDS: [&str; 4] = ["test", "rstest", "proptest", "gtest"];

const MACROS_WITHOUT_TESTS: [&str; 6] = [
    "macro_rules",
    "thread_local",
    "lazy_static",
    "input",
    "print",
    "println",
];

#[derive(Debug)]
pub struct UnitTest {
    binary: Program,
    /// Such as `tests::adds`.
    pub path: String,
    pub is_ignored: bool,
}

/// What a solution's text says of its tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Evidence {
    None,
    /// It has a test attribute.
    Attribute,
    /// It takes items from another file or from a macro, and only the compiler can tell.
    Hidden,
}

impl Evidence {
    pub fn of(source: &str) -> Self {
        if code_lines(source).any(|line| brings_items_in(line, source)) {
            Self::Hidden
        } else if Self::has_attribute(source) {
            Self::Attribute
        } else {
            Self::None
        }
    }

    pub fn has_attribute(source: &str) -> bool {
        code_lines(source).any(|line| {
            let outside_strings = String::from_iter(line.split('"').step_by(2));
            let code = outside_strings.split("//").next().unwrap_or_default();
            code.split("#[").skip(1).any(starts_test_attribute)
        })
    }
}

/// Whether the text after a `#[` marks a test or a module of tests, as `test]`, `test_case(1)]` and
/// `cfg(all(test, unix))]` do. Only whole words count, so `cfg(contest)]` does not.
fn starts_test_attribute(text: &str) -> bool {
    let attribute = text.split(']').next().unwrap_or_default();
    let (path, arguments) = attribute.split_once('(').unwrap_or((attribute, ""));
    if path.starts_with("cfg") {
        let condition = arguments.replace("not(test)", "");
        return condition
            .split(['(', ')', ',', ' '])
            .any(|word| word == "test");
    }
    path.split([':', '_', ' '])
        .any(|word| TEST_WORDS.contains(&word))
}

fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
}

/// Whether a line has `mod name;`, or starts with a call of a macro from elsewhere and so may be
/// outside any function.
fn brings_items_in(line: &str, source: &str) -> bool {
    let is_name = |text: &str| {
        !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_alphanumeric() || "_:".contains(c))
    };
    let is_known = |name: &str| {
        MACROS_WITHOUT_TESTS
            .iter()
            .any(|known| name.ends_with(known))
            || source.contains(&format!("macro_rules! {name} "))
    };
    let mut modules = line
        .split("mod ")
        .skip(1)
        .filter_map(|rest| rest.split_once(';'));
    let called = line.split_once('!').map(|(name, _)| name);
    modules.any(|(name, _)| is_name(name.trim()))
        || called.is_some_and(|name| is_name(name) && !is_known(name))
}

/// The solutions that may have a test whose name contains one of `filters`, if there are any.
pub fn candidates(solutions: &[Source], filters: &[String]) -> Vec<Source> {
    let is_solution = |name: &str| solutions.iter().any(|solution| solution.name == name);
    let may_have = |solution: &&Source| {
        // A file that cannot be read is left for the compiler to complain of.
        let Ok(source) = text::read(&solution.path) else {
            return false;
        };
        // A filter that begins with another solution's name is about that one, unless the name is here too.
        let may_match = |filter: &String| {
            let first = filter.split(':').next().unwrap_or_default();
            !is_solution(first) || solution.name.contains(first) || source.contains(first)
        };
        (filters.is_empty() || filters.iter().any(may_match))
            && Evidence::of(&source) != Evidence::None
    };
    solutions.iter().filter(may_have).cloned().collect()
}

pub fn build<'a>(solutions: impl IntoIterator<Item = &'a Source>) -> Result<Built> {
    let mut built = Built::default();
    built.add(solutions.into_iter().map(Order::from), Profile::UnitTests)?;
    Ok(built)
}

/// The tests of a solution that is among those `built`, or else its `CE`.
pub fn list(built: &Built, solution: &Source) -> Result<Result<Vec<UnitTest>, Failure>> {
    let binary = match built.solution(solution) {
        Ok(binary) => binary,
        Err(failure) => return Ok(Err(failure)),
    };
    let listed = |flags: &[&str]| -> Result<Vec<String>> {
        let mut command = binary.command();
        command.args(["--list", "--format=terse"]).args(flags);
        let (outcome, listing) = process::run_tool(command, |_| {})?;
        ensure!(
            outcome.succeeded(),
            "cannot list the tests of {binary}\n{}",
            outcome.stderr_text()
        );
        let paths = listing
            .lines()
            .filter_map(|line| line.strip_suffix(": test"));
        Ok(paths.map(str::to_owned).collect())
    };
    let ignored = listed(&["--ignored"])?;
    let test = |path| UnitTest {
        binary: binary.clone(),
        is_ignored: ignored.contains(&path),
        path,
    };
    Ok(Ok(listed(&[])?.into_iter().map(test).collect()))
}

impl UnitTest {
    /// Runs it as Cargo would: in its package's folder, and with no limit on time.
    pub fn run(&self, solution: &Source) -> Result<Judgement> {
        let limits = Limits {
            time: Duration::MAX,
            memory: process::Bytes::mib(8192),
            stack: USUAL_STACK,
        };
        let mut command = self.binary.command();
        command.args(["--exact", &self.path, "--include-ignored", "--nocapture"]);
        command
            .current_dir(&solution.package.dir)
            .env("CARGO_MANIFEST_DIR", &solution.package.dir)
            .env("CARGO_PKG_NAME", &solution.package.name)
            .env("RUST_MIN_STACK", limits.stack.0.to_string());
        let run = process::run(command, None, limits, None)?;
        let Some(fault) = verdict::fault(&self.binary, &run.outcome, limits) else {
            return Ok(Judgement::accepted());
        };
        let mut judgement = Judgement::new(Verdict::RuntimeError, fault.reason);
        judgement.excerpts.push(Excerpt::start(
            Subject::Stdout,
            &run.stdout,
            Detail::Generous,
        )?);
        judgement.excerpts.extend(Excerpt::stderr(
            Subject::Stderr,
            &run.outcome.stderr,
            Detail::Generous,
        ));
        Ok(judgement)
    }
}

#[cfg(test)]
mod tests {
    use super::Evidence;

    #[test]
    fn a_source_that_may_have_tests_is_never_taken_for_one_without() {
        for (source, evidence) in [
            (
                "fn main() {\n    input! { tests: usize }\n    let a = n % mod_p;\n}",
                Evidence::None,
            ),
            (
                "// #[test]\nmacro_rules! chmax { () => {} }\nmod inline {}",
                Evidence::None,
            ),
            ("#[test] fn adds() {}", Evidence::Attribute),
            ("#[cfg(all(test, unix))]\nmod tests {}", Evidence::Attribute),
            (
                "#[allow(unused)] #[rstest::rstest] fn adds() {}",
                Evidence::Attribute,
            ),
            ("#[path = \"../x.rs\"] pub mod x;", Evidence::Hidden),
            ("include!(\"x.rs\");", Evidence::Hidden),
            ("snippets::examples! { \"1\" => \"2\" }", Evidence::Hidden),
        ] {
            assert_eq!(Evidence::of(source), evidence, "{source}");
        }
    }

    #[test]
    fn only_an_attribute_that_makes_a_test_counts() {
        for (source, has_tests) in [
            ("#[tokio::test]", true),
            ("#[test_case(\"a\", 1)]", true),
            ("#[cfg(any(feature = \"contest\", test))]", true),
            ("#[cfg_attr(unix, test)]", true),
            ("#[cfg(feature = \"contest\")]", false),
            ("#[cfg(feature = \"test\")]", false),
            ("#[cfg(local_test)]", false),
            ("#[cfg(not(test))]", false),
            ("#[contest::main]", false),
            ("#[doc = \"a test\"]", false),
            ("#[allow(clippy::items_after_test_module)]", false),
            ("#[inline] fn test() {} // #[test]", false),
            ("let text = \"#[test]\";", false),
        ] {
            assert_eq!(Evidence::has_attribute(source), has_tests, "{source}");
        }
    }
}
