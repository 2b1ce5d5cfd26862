//! The flags that choose how a solution is built.

use crate::engine::build::Profile;

#[derive(clap::Args, Debug)]
pub struct Build {
    /// Build without overflow checks, as the judge does
    #[arg(long)]
    release: bool,
    /// Build with debug assertions and line numbers, and show stderr; too slow to judge speed
    #[arg(long, conflicts_with = "release")]
    debug: bool,
}

impl Build {
    pub fn profile(&self) -> Profile {
        match (self.release, self.debug) {
            (true, _) => Profile::Release,
            (_, true) => Profile::Debug,
            _ => Profile::Checked,
        }
    }

    /// The flags that ask for the same build again.
    pub fn flags(&self) -> &'static [&'static str] {
        match self.profile() {
            Profile::Release => &["--release"],
            Profile::Debug => &["--debug"],
            Profile::Checked | Profile::UnitTests => &[],
        }
    }
}
