//! The cost of starting a program.

fn main() {}
