//! Copies of this repository, as a user has it.

use crate::sandbox::{Sandbox, Times, copy_dir, repository};

impl Sandbox {
    /// The repository as it is cloned, with nothing built.
    pub fn fresh_clone() -> Self {
        let sandbox = Self::empty();
        copy_dir(repository(), &sandbox.root, Times::Now);
        sandbox
    }

    /// A clone in which the solutions' dependencies are already built for judging.
    pub fn checkout() -> Self {
        let sandbox = Self::fresh_clone();
        sandbox.copy_built_crates();
        sandbox
    }
}
