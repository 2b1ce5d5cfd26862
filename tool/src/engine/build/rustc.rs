//! The compiler that Cargo uses, for Rust files that are no Cargo binaries.

use super::cargo;
use super::config::Config;
use crate::engine::layout::Package;
use crate::engine::process;
use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand, PackageId};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Debug)]
pub struct Rustc {
    pub program: PathBuf,
    /// Where it is run, so that the package's choice of toolchain applies.
    pub dir: PathBuf,
    /// The flag that names the linker, if Cargo is told of one.
    pub linker_flag: Option<String>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `bundle` asks"))]
    pub release: String,
    pub host: String,
}

impl Rustc {
    pub fn of(package: &Package) -> Result<Self> {
        let config = Config::at(&package.dir);
        let mut command = Command::new(config.rustc());
        command.arg("-vV").current_dir(&package.dir);
        let version = process::output_of("rustc -vV", command)?;
        let field = |name| {
            let value = version.lines().find_map(|line| line.strip_prefix(name));
            value
                .map(str::to_owned)
                .context("`rustc -vV` gave no version")
        };
        let host = field("host: ")?;
        let linker = config.program(&["target", &host, "linker"]);
        Ok(Self {
            program: config.rustc().into(),
            dir: package.dir.clone(),
            linker_flag: linker.map(|linker| format!("-Clinker={}", linker.display())),
            release: field("release: ")?,
            host,
        })
    }

    pub fn metadata(&self, package: &Package) -> Result<Metadata> {
        let mut command = cargo::command(package, "metadata");
        // Without the filter, Cargo would download the crates of other platforms.
        command.args(["--format-version=1", "--filter-platform", &self.host]);
        Ok(MetadataCommand::parse(process::output_of(
            "cargo metadata",
            command,
        )?)?)
    }
}

/// The libraries that Cargo has built for a package's binaries.
///
/// A crate that a build script uses too may be built twice, with other features.
pub fn libraries(package: &Package, messages: &[Message]) -> Result<BTreeMap<PackageId, Artifact>> {
    let mut copies = BTreeMap::<_, Vec<_>>::new();
    for message in messages {
        if let Message::CompilerArtifact(artifact) = message
            && !artifact.target.is_bin()
            && !artifact.target.is_custom_build()
        {
            copies
                .entry(&artifact.package_id)
                .or_default()
                .push(artifact);
        }
    }
    let differ = |copies: &Vec<&Artifact>| {
        copies
            .iter()
            .any(|copy| copy.features != copies[0].features)
    };
    let linked = if copies.values().any(differ) {
        linked_features(package)?
    } else {
        String::new()
    };
    let is_linked = |copy: &Artifact| {
        let line = format!(
            "{} {}",
            copy.target.name.replace('-', "_"),
            copy.features.join(",")
        );
        linked.lines().any(|linked| linked == line)
    };
    let best = |copies: Vec<&Artifact>| {
        let rank = |copy: &&Artifact| (is_linked(copy), copy.profile.opt_level != "0");
        let library = copies.into_iter().max_by_key(rank)?;
        Some((library.package_id.clone(), library.clone()))
    };
    Ok(copies.into_values().filter_map(best).collect())
}

/// A line for each library that a package's binaries link: its name and its features.
fn linked_features(package: &Package) -> Result<String> {
    let mut command = cargo::command(package, "tree");
    command.args([
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        "--format={lib} {f}",
    ]);
    process::output_of("cargo tree", command)
}

/// Compiles with the package's own library and its dependencies.
pub(super) fn command(
    package: &Package,
    libraries: &BTreeMap<PackageId, Artifact>,
) -> Result<Command> {
    let rustc = Rustc::of(package)?;
    let metadata = rustc.metadata(package)?;
    let root = metadata
        .root_package()
        .context("Cargo does not list the package")?;
    let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let dependencies = Vec::from_iter(
        nodes
            .filter(|node| node.id == root.id)
            .flat_map(|node| &node.deps),
    );

    let mut command = Command::new(&rustc.program);
    command.current_dir(&rustc.dir);
    command.args([
        "-O",
        "-Coverflow-checks",
        "-Awarnings",
        "--crate-name=main",
        "--emit=link,dep-info",
    ]);
    command.arg(format!("--edition={}", root.edition));
    command.args(&rustc.linker_flag);
    for (id, library) in libraries {
        let dependency = dependencies.iter().find(|dependency| dependency.pkg == *id);
        let own_name = (*id == root.id).then(|| library.target.name.replace('-', "_"));
        let name = own_name.or(dependency.map(|dependency| dependency.name.clone()));
        for file in &library.filenames {
            let folder = Path::new(file).with_file_name("");
            command.arg(format!("-Ldependency={}", folder.display()));
            command.args(name.as_ref().map(|name| format!("--extern={name}={file}")));
        }
    }
    Ok(command)
}
