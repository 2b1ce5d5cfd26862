//! `kyopro completions`. The scripts ask the tool for the solutions' names each time.

use super::console::Status;
use crate::engine::layout::Workspace;
use anyhow::Result;
use clap::{Arg, Command};
use clap_complete::Shell;

/// Stands for the names in a generated script.
const NAMES: &str = "KYOPRO_SOLUTIONS";
const ASK: &str = "kyopro completions --solutions";
const TAKE_A_SOLUTION: [&str; 7] = ["test", "run", "stress", "add", "gen", "bundle", "new"];

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[arg(required_unless_present = "solutions")]
    shell: Option<Shell>,
    /// Print the names to complete
    #[arg(long, hide = true)]
    solutions: bool,
}

pub fn completions(arguments: &Arguments, command: Command) -> Result<Status> {
    let Some(shell) = arguments.shell else {
        // A shell would expand any other character.
        let is_word = |name: &&str| {
            name.chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        Workspace::discover()
            .iter()
            .flat_map(Workspace::names)
            .filter(is_word)
            .for_each(|name| println!("{name}"));
        return Ok(Status::Passed);
    };
    println!("{}", script(shell, command)?);
    Ok(Status::Passed)
}

fn script(shell: Shell, command: Command) -> Result<String> {
    let with_names = |argument: Arg| {
        if argument.is_positional() {
            argument.value_parser([NAMES])
        } else {
            argument
        }
    };
    let mut command = TAKE_A_SOLUTION.iter().fold(command, |command, name| {
        command.mut_subcommand(name, |subcommand| subcommand.mut_args(with_names))
    });
    let mut script = vec![];
    clap_complete::generate(shell, &mut command, "kyopro", &mut script);
    let script = String::from_utf8(script)?;
    let after_each = |opening: fn(&str) -> String, line: &str| {
        TAKE_A_SOLUTION.iter().fold(script.clone(), |script, name| {
            script.replace(
                &opening(name),
                &format!("{}\n            {line}", opening(name)),
            )
        })
    };
    Ok(match shell {
        Shell::Zsh => script.replace(
            &format!("({NAMES})"),
            &format!("{{compadd -- $({ASK}); _files -g \"*.rs\"}}"),
        ),
        Shell::Fish => format!(
            "{script}complete -c kyopro -n '__fish_seen_subcommand_from {}' -a '({ASK})'",
            TAKE_A_SOLUTION.join(" ")
        ),
        Shell::PowerShell => after_each(
            |name| format!("'kyopro;{name}' {{"),
            &format!("{ASK} | ForEach-Object {{ [CompletionResult]::new($_) }}"),
        ),
        Shell::Elvish => after_each(
            |name| format!("&'kyopro;{name}'= {{"),
            &format!("{ASK} | each {{|name| cand $name solution }}"),
        ),
        _ => script.replace(NAMES, &format!("$({ASK})")),
    })
}
