//! A temporary workspace, and ways to run commands in it and to look at what they did.

use serde_json::Value;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, SystemTime};
use tempfile::TempDir;

pub(crate) use crate::KYOPRO;

/// A program that prints its input.
pub const ECHO: &str = "print!(\"{}\", read());";

/// Only a test that is failing ever waits this long.
pub const PATIENCE: Duration = Duration::from_secs(180);

#[derive(Debug)]
pub struct Sandbox {
    pub root: PathBuf,
    /// What the commands take for the system's temporary folder.
    pub tmp: PathBuf,
    _dir: TempDir,
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A command that goes on running, with its stdout and stderr as one stream of lines.
#[derive(Debug)]
pub struct Background {
    pub child: Child,
    lines: Receiver<String>,
}

pub fn repository() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|dir| dir.join("Cargo.lock").exists()).unwrap()
}

/// A target folder that outlives the tests, so that dependencies are compiled once.
pub fn shared_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("shared")
}

/// Keeps other tests from building in the shared target folder, even those in other processes.
pub fn lock_shared_target() -> File {
    let lock = File::create(shared_target().with_extension("lock")).unwrap();
    lock.lock().unwrap();
    lock
}

/// Runs Cargo in the repository, and returns the executables it made.
pub fn cargo_executables(arguments: &str) -> Vec<PathBuf> {
    let _turn = lock_shared_target();
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(arguments.split(' '))
        .arg("--message-format=json")
        .current_dir(repository())
        .env("CARGO_TARGET_DIR", shared_target());
    let records = Output::of(&mut cargo).exits(0).records();
    let executables = records
        .iter()
        .filter_map(|record| record["executable"].as_str());
    executables.map(PathBuf::from).collect()
}

#[track_caller]
pub fn await_event(name: &str, has_happened: impl Fn() -> bool) {
    let started = std::time::Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < PATIENCE, "{name} never came");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Gives each half of `items` a thread, and returns what `work` made of both, in order.
pub fn in_halves<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> Vec<R> + Sync) -> Vec<R> {
    let (first, second) = items.split_at(items.len().div_ceil(2));
    std::thread::scope(|scope| {
        let threads = [first, second].map(|half| scope.spawn(|| work(half)));
        threads
            .into_iter()
            .flat_map(|thread| thread.join().unwrap())
            .collect()
    })
}

/// The modification times of copied files. Cargo goes by them, so a build that keeps its times
/// is still fresh.
#[derive(Clone, Copy, Debug)]
pub enum Times {
    Kept,
    #[allow(dead_code, reason = "only the shipped problems' tests copy sources")]
    Now,
}

/// Copies a folder less its `target` and `.git`.
pub fn copy_dir(from: &Path, to: &Path, times: Times) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = entry.file_name();
        let metadata = entry.metadata().unwrap();
        if metadata.is_file() {
            fs::copy(entry.path(), to.join(&name)).unwrap();
            let time = match times {
                Times::Kept => metadata.modified().unwrap(),
                Times::Now => SystemTime::now(),
            };
            let copy = File::options().write(true).open(to.join(&name)).unwrap();
            copy.set_modified(time).unwrap();
        } else if metadata.is_dir() && name != "target" && name != ".git" {
            copy_dir(&entry.path(), &to.join(&name), times);
        }
    }
}

impl Sandbox {
    /// An empty folder, whose path has a space and Japanese in it.
    pub fn empty() -> Self {
        let dir = TempDir::with_prefix("kyopro-test-").unwrap();
        let (root, tmp) = (dir.path().join("競プロ work"), dir.path().join("tmp"));
        for dir in [&root, &tmp] {
            fs::create_dir(dir).unwrap();
        }
        Self {
            root,
            tmp,
            _dir: dir,
        }
    }

    /// A package with no dependencies and no problems.
    pub fn bare() -> Self {
        let sandbox = Self::empty();
        sandbox.write(
            "Cargo.toml",
            "[package]\nname = \"mine\"\nedition = \"2024\"\n",
        );
        sandbox.write("samples/.keep", "");
        sandbox
    }

    /// A bare package with the one problem `a`, whose case `1` is given.
    pub fn problem(body: &str, input: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::bare();
        sandbox.solution("a", body).case("a/1", input, output);
        sandbox
    }

    /// A workspace with proconio, itertools, a package for helpers and the one problem `sum`.
    fn unbuilt_with_crates() -> Self {
        let sandbox = Self::empty();
        // The lock file pins the versions that have been downloaded.
        let lock = fs::read(repository().join("Cargo.lock")).unwrap();
        sandbox
            .write("Cargo.lock", lock)
            .write("Cargo.toml", include_str!("workspace/solutions.toml"))
            .write(
                "tests/support/Cargo.toml",
                include_str!("workspace/support.toml"),
            )
            .write("tests/support/src/lib.rs", "")
            .write("src/bin/sum.rs", include_str!("workspace/sum.rs"))
            .case("sum/1", "2\n3 4\n", "7\n");
        sandbox
    }

    /// The same, with those crates already built for judging.
    pub fn with_crates() -> Self {
        let sandbox = Self::unbuilt_with_crates();
        sandbox.copy_built_crates();
        sandbox
    }

    /// Spares this sandbox the compilation of proconio and itertools.
    pub fn copy_built_crates(&self) {
        static IS_BUILT: Once = Once::new();
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("crates");
        // Under nextest each test has a process of its own.
        let turn = File::create(target.with_extension("lock")).unwrap();
        turn.lock().unwrap();
        IS_BUILT.call_once(|| {
            let sandbox = Self::unbuilt_with_crates();
            let mut test = sandbox.command(KYOPRO, "test sum");
            Output::of(test.env("CARGO_TARGET_DIR", &target))
                .exits(0)
                .has("1 of 1 case passed");
        });
        copy_dir(
            &target.join("kyopro"),
            &self.root.join("target/kyopro"),
            Times::Kept,
        );
    }

    /// A `PATH` on which `pbcopy` writes to the file `clipboard`, and `kyopro` is ours.
    #[cfg(unix)]
    pub fn path_with_clipboard(&self) -> String {
        self.script("bin/pbcopy", "cat > clipboard");
        std::os::unix::fs::symlink(KYOPRO, self.root.join("bin/kyopro")).unwrap();
        format!("{}:{}", self.root.join("bin").display(), env!("PATH"))
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn script(&self, path: &str, body: &str) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces a piece of a file, which must be there.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no {from:?}");
        self.write(path, text.replacen(from, to, 1))
    }

    /// Makes a file look as if it was saved that long ago.
    pub fn backdate(&self, path: &str, age: Duration) {
        let file = File::options().write(true).open(self.root.join(path));
        file.unwrap().set_modified(SystemTime::now() - age).unwrap();
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub fn await_file(&self, path: &str) {
        await_event(path, || self.has(path));
    }

    /// The sorted names in a folder.
    pub fn list(&self, path: impl AsRef<Path>) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(path)).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Writes a solution from the body of its `main`. See [`program`].
    pub fn solution(&self, name: &str, body: &str) -> &Self {
        self.write(&format!("src/bin/{name}.rs"), program(body))
    }

    pub fn helper(&self, name: &str, body: &str) -> &Self {
        if !self.has("tests/support/Cargo.toml") {
            self.write(
                "tests/support/Cargo.toml",
                "[workspace]\n[package]\nname = \"support\"\nedition = \"2024\"\n",
            );
        }
        self.write(&format!("tests/support/src/bin/{name}.rs"), program(body))
    }

    /// `name` is `<problem>/<case>`.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> &Self {
        self.write(&format!("samples/{name}.in"), input)
            .write(&format!("samples/{name}.out"), output)
    }

    pub fn settings(&self, toml: &str) -> &Self {
        self.write("samples/a/problem.toml", toml)
    }

    /// A command in the sandbox, as a user's shell would start it.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &str) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.root)
            .args(arguments.split_whitespace())
            .stdin(Stdio::null());
        for name in [
            "CARGO",
            "CARGO_TARGET_DIR",
            "CARGO_TERM_COLOR",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "LD_LIBRARY_PATH",
        ] {
            command.env_remove(name);
        }
        command.envs(["TMPDIR", "TMP", "TEMP"].map(|name| (name, &self.tmp)));
        command
    }

    pub fn kyopro(&self, arguments: &str) -> Output {
        Output::of(&mut self.command(KYOPRO, arguments))
    }

    /// Runs the command with a file of the sandbox as its stdin.
    pub fn kyopro_on(&self, arguments: &str, stdin: &str) -> Output {
        Output::of(
            self.command(KYOPRO, arguments)
                .stdin(File::open(self.root.join(stdin)).unwrap()),
        )
    }

    pub fn cargo(&self, arguments: &str) -> Output {
        Output::of(&mut self.command(env!("CARGO"), arguments))
    }

    pub fn spawn(&self, arguments: &str) -> Background {
        Background::of(self.command(KYOPRO, arguments))
    }
}

/// A whole program around the body of `main`, which may call `read()` for all of stdin,
/// `line()` for one trimmed line of it, `arg(i)`, `file(i)`, `sleep(ms)` and `exit(code)`.
fn program(body: &str) -> String {
    format!(
        "#![allow(unused, unconditional_recursion)]\nfn main() {{\n{body}\n}}\n\
         use std::{{hint::black_box, io::Write, process::exit}};\n\
         fn read() -> String {{ std::io::read_to_string(std::io::stdin()).unwrap() }}\n\
         fn line() -> String {{ std::io::stdin().lines().next().unwrap().unwrap().trim().into() }}\n\
         fn arg(i: usize) -> u64 {{ std::env::args().nth(i).unwrap().parse().unwrap() }}\n\
         fn file(i: usize) -> String {{ std::fs::read_to_string(std::env::args().nth(i).unwrap()).unwrap() }}\n\
         fn sleep(ms: u64) {{ std::thread::sleep(std::time::Duration::from_millis(ms)) }}\n"
    )
}

/// Whether `part` is in `whole` without splitting a number, as "1 passed" splits "21 passed".
fn has_whole_numbers(whole: &str, part: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let splits_number =
        |at: usize| whole[..at].ends_with(is_digit) && whole[at..].starts_with(is_digit);
    whole
        .match_indices(part)
        .any(|(start, _)| !splits_number(start) && !splits_number(start + part.len()))
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code(),
            stdout,
            stderr,
        }
    }

    /// Both streams, with paths written the Unix way.
    pub fn all(&self) -> String {
        let text = format!("{}{}", self.stdout, self.stderr);
        if cfg!(windows) {
            text.replace('\\', "/")
        } else {
            text
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.all());
        self
    }

    #[track_caller]
    pub fn has(self, text: &str) -> Self {
        let text = if cfg!(windows) {
            text.replace('\\', "/")
        } else {
            text.to_owned()
        };
        assert!(
            has_whole_numbers(&self.all(), &text),
            "no {text:?} in:\n{}",
            self.all()
        );
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} in:\n{}", self.all());
        self
    }

    /// Every line of stdout, as JSON.
    pub fn records(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Checks the verdicts that `--json` printed, in order.
    #[track_caller]
    pub fn verdicts(self, expected: &str) -> Self {
        let verdicts: Vec<_> = self
            .records()
            .iter()
            .map(|record| record["verdict"].as_str().unwrap().to_owned())
            .collect();
        assert_eq!(verdicts.join(" "), expected, "{}", self.all());
        self
    }
}

impl Background {
    pub fn of(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = command
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || forward(reader, |line| drop(sender.send(line))));
        Self { child, lines }
    }

    /// Reads on until a line has `text`, and returns all that it read.
    #[track_caller]
    pub fn until(&self, text: &str) -> String {
        let mut read = String::new();
        while !read.contains(text) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
                panic!("no {text:?} in:\n{read}")
            };
            read += &(line + "\n");
        }
        read
    }

    /// Waits for the end. What was not read before is the output's stdout.
    pub fn finish(mut self) -> Output {
        let stdout = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok())
            .map(|line| line + "\n")
            .collect();
        Output {
            code: self.child.wait().unwrap().code(),
            stdout,
            stderr: String::new(),
        }
    }

    #[cfg(target_os = "linux")]
    pub fn signal(&self, name: &str) {
        Output::of(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{name} {}", self.child.id())),
        )
        .exits(0);
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn forward(reader: impl Read, deliver: impl FnMut(String)) {
    BufReader::new(reader)
        .lines()
        .map_while(Result::ok)
        .for_each(deliver);
}
