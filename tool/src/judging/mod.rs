//! The workflows that only build and judge.

pub mod run;
pub mod test;
mod test_case;
pub mod watch;
