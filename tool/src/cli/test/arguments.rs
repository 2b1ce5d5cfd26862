//! The arguments of `test`.

use crate::cli::build::Build;
use std::path::PathBuf;

#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The solutions to judge [default: all]
    #[arg(value_name = "SOLUTION")]
    pub solutions: Vec<String>,
    /// Judge only this case
    #[arg(long, value_name = "NAME")]
    pub case: Option<String>,
    /// Judge the cases in this folder, in place of the samples
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// Once a solution's cases pass, also run its largest inputs
    #[arg(long, conflicts_with_all = ["case", "json"])]
    pub max: bool,
    /// Cut nothing from a report, and with --max print a line for every input
    #[arg(long)]
    pub full: bool,
    #[command(flatten)]
    pub build: Build,
    /// Print one JSON object for each case, and nothing else on stdout
    #[arg(long)]
    pub json: bool,
    /// Judge again on every save; with no SOLUTION, follow the one that was saved last
    #[arg(long)]
    pub watch: bool,
}
