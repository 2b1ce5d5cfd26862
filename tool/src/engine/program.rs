//! A thing that can be run.

use crate::engine::text::visible;
use std::ffi::OsString;
use std::fmt;
use std::process::Command;

/// A solution or a helper, whatever it was built from.
#[derive(Clone)]
pub struct Program {
    pub name: String,
    argv: Vec<OsString>,
}

impl Program {
    pub fn new(name: &str, executable: impl Into<OsString>) -> Self {
        Self {
            name: name.to_owned(),
            argv: vec![executable.into()],
        }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.argv[0]);
        command.args(&self.argv[1..]);
        command
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&visible(&self.name))
    }
}
