//! The `kyopro` command.

fn main() -> std::process::ExitCode {
    kyopro::run_command()
}
