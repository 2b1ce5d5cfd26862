//! The command that compiles a Rust file which is no Cargo binary, with a package's crates.

use super::cargo;
use super::config::Config;
use crate::engine::layout::Package;
use crate::engine::process;
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand};
use std::path::Path;
use std::process::Command;

/// The libraries among what Cargo has built.
pub fn libraries(messages: &[Message]) -> impl Iterator<Item = &Artifact> {
    messages.iter().filter_map(|message| match message {
        Message::CompilerArtifact(artifact)
            if !artifact.target.is_bin() && !artifact.target.is_custom_build() =>
        {
            Some(artifact)
        }
        _ => None,
    })
}

/// The compiler that Cargo uses, with the package's own library and dependencies.
pub fn command(package: &Package, libraries: &[Artifact]) -> Result<Command> {
    let config = Config::at(&package.dir);
    let host = host_platform(package, &config)?;
    let metadata = metadata(package, &host)?;
    let root = metadata
        .root_package()
        .context("Cargo does not list the package")?;
    let mut nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let node = nodes
        .find(|node| node.id == root.id)
        .context("Cargo does not list the package")?;

    let mut command = Command::new(config.rustc());
    command.args([
        "-O",
        "-Coverflow-checks",
        "-Awarnings",
        "--crate-name=main",
        "--emit=link,dep-info",
    ]);
    command.arg(format!("--edition={}", root.edition));
    if let Some(linker) = config.program(&["target", &host, "linker"]) {
        command.arg(format!("-Clinker={}", linker.display()));
    }
    for library in libraries {
        let dependency = node
            .deps
            .iter()
            .find(|dependency| dependency.pkg == library.package_id);
        let own_name =
            (library.package_id == root.id).then(|| library.target.name.replace('-', "_"));
        let name = own_name.or(dependency.map(|dependency| dependency.name.clone()));
        for file in &library.filenames {
            command.arg(format!(
                "-Ldependency={}",
                Path::new(file).with_file_name("").display()
            ));
            command.args(name.as_ref().map(|name| format!("--extern={name}={file}")));
        }
    }
    Ok(command)
}

fn metadata(package: &Package, host: &str) -> Result<Metadata> {
    let mut command = cargo::command(package, "metadata");
    // Without the filter, Cargo would download the crates of other platforms.
    command.args(["--format-version=1", "--filter-platform", host]);
    let (outcome, stdout) = process::run_tool(command, |_| {})?;
    ensure!(
        outcome.succeeded(),
        "`cargo metadata` failed\n{}",
        outcome.stderr_text()
    );
    Ok(MetadataCommand::parse(stdout)?)
}

fn host_platform(package: &Package, config: &Config) -> Result<String> {
    let mut command = Command::new(config.rustc());
    command.arg("-vV").current_dir(&package.dir);
    let (_, version) = process::run_tool(command, |_| {})?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: "));
    Ok(host.context("`rustc -vV` names no host")?.to_owned())
}
