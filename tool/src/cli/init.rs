//! `kyopro init`.

use super::console::Status;
use super::imported;
use crate::import;
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// The folder, which may be new or hold a package already
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn init(arguments: &Arguments) -> Result<Status> {
    let changes = import::init(&arguments.dir)?;
    imported::show_changes(&changes);
    if changes.is_empty() {
        println!("nothing was missing");
    } else {
        println!("in that folder, copy a problem's page and run `kyopro new NAME --paste`");
    }
    Ok(Status::Passed)
}
