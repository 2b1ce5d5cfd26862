//! A temporary workspace, and ways to run commands in it and to look at what they did.

use serde_json::Value;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use tempfile::TempDir;

pub const KYOPRO: &str = env!("CARGO_BIN_EXE_kyopro");

/// A program that prints its input.
pub const ECHO: &str = "print!(\"{}\", read());";

/// Only a test that is failing ever waits this long.
pub const PATIENCE: Duration = Duration::from_secs(180);

pub struct Sandbox {
    pub root: PathBuf,
    /// What the commands take for the system's temporary folder.
    pub tmp: PathBuf,
    _dir: TempDir,
}

pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A command that goes on running, with its stdout and stderr as one stream of lines.
pub struct Background {
    pub child: Child,
    lines: Receiver<String>,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A target folder that outlives the tests, so that dependencies are compiled once.
fn shared_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("shared")
}

/// Runs a program in the repository, where whatever it builds goes into the shared target.
fn in_repository(program: &str, arguments: &str) -> Output {
    Output::of(
        Command::new(program)
            .args(arguments.split(' '))
            .current_dir(repository())
            .env("CARGO_TARGET_DIR", shared_target()),
    )
}

/// Runs Cargo in the repository, and returns the executables it made.
pub fn cargo_executables(arguments: &str) -> Vec<PathBuf> {
    let output =
        in_repository(env!("CARGO"), &format!("{arguments} --message-format=json")).exits(0);
    output
        .records()
        .iter()
        .filter_map(|record| record["executable"].as_str())
        .map(PathBuf::from)
        .collect()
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

/// Copies a folder less its `target` and `.git`. Cargo goes by modification times, so with
/// `keep_times` a copied build is still fresh.
fn copy_dir(from: &Path, to: &Path, keep_times: bool) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (name, metadata) = (entry.file_name(), entry.metadata().unwrap());
        if metadata.is_file() {
            fs::copy(entry.path(), to.join(&name)).unwrap();
            let time = if keep_times {
                metadata.modified().unwrap()
            } else {
                std::time::SystemTime::now()
            };
            File::options()
                .write(true)
                .open(to.join(&name))
                .unwrap()
                .set_modified(time)
                .unwrap();
        } else if metadata.is_dir() && name != "target" && name != ".git" {
            copy_dir(&entry.path(), &to.join(&name), keep_times);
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

    /// The repository as it is cloned, with nothing built.
    pub fn fresh_clone() -> Self {
        let sandbox = Self::empty();
        copy_dir(repository(), &sandbox.root, false);
        sandbox
    }

    /// A clone in which the solutions' dependencies are already built for judging.
    pub fn checkout() -> Self {
        static WARM: LazyLock<PathBuf> = LazyLock::new(|| {
            in_repository(KYOPRO, "test maze").has("passed");
            shared_target().join("kyopro")
        });
        let warm = &*WARM;
        let sandbox = Self::fresh_clone();
        copy_dir(warm, &sandbox.root.join("target/kyopro"), true);
        sandbox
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

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub fn await_file(&self, path: &str) {
        let started = std::time::Instant::now();
        while !self.has(path) {
            assert!(started.elapsed() < PATIENCE, "{path} never came");
            std::thread::sleep(Duration::from_millis(10));
        }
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
            self.all().contains(&text),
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
