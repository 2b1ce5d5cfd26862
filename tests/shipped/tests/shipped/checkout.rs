//! Copies of this repository, as a user has it.

use crate::sandbox::{
    Sandbox, Times, cargo_executables, copy_dir, lock_shared_target, repository, shared_target,
};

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

    /// A clone in which all that `cargo test` needs is already built too.
    #[allow(dead_code, reason = "the benchmark times that build")]
    pub fn tested_checkout() -> Self {
        let sandbox = Self::empty();
        copy_dir(repository(), &sandbox.root, Times::Kept);
        sandbox.copy_built_crates();
        cargo_executables("test --no-run");
        let _turn = lock_shared_target();
        let built = shared_target().join("debug");
        copy_dir(&built, &sandbox.root.join("target/debug"), Times::Kept);
        sandbox
    }
}
