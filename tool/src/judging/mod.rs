//! The workflows that only build and judge.

pub mod run;
pub mod test;
pub mod watch;
