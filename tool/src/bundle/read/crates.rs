//! The crates below a solution, as Cargo resolved and built them.

use crate::bundle::judges::{Edition, Judge};
use crate::engine::build::{Built, cargo, libraries};
use crate::engine::layout::Package;
use crate::engine::process;
use anyhow::{Context, Result, ensure};
use cargo_metadata::{Message, PackageId};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// An index into the list of crates.
pub type CrateId = usize;

/// The solution itself comes first in that list.
pub const SOLUTION: CrateId = 0;

#[derive(Default)]
pub struct Crate {
    /// Its name in code. Among the inlined crates it is unique.
    pub name: String,
    pub about: About,
    pub root: PathBuf,
    pub edition: Edition,
    pub features: Vec<String>,
    pub cfgs: Vec<String>,
    /// What Cargo built of it.
    pub files: Vec<PathBuf>,
    /// Its dependencies, by the names that its code uses.
    pub deps: BTreeMap<String, CrateId>,
    pub supply: Supply,
}

/// How a crate gets to the judge.
#[derive(Default, PartialEq)]
pub enum Supply {
    #[default]
    Inlined,
    Judge,
    /// A procedural macro that the judge lacks.
    Impossible,
}

/// A package, as `cargo metadata` describes it.
#[derive(Clone, Default, Deserialize)]
pub struct About {
    id: String,
    pub name: String,
    pub version: String,
    /// Absent for the user's own packages.
    source: Option<String>,
    pub authors: Vec<String>,
    pub license: Option<String>,
    pub repository: Option<String>,
    pub manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Clone, Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    edition: Edition,
}

impl Target {
    fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|own| own == kind)
    }

    fn is_library(&self) -> bool {
        ["lib", "rlib", "proc-macro"]
            .iter()
            .any(|kind| self.is(kind))
    }
}

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<About>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Resolve {
    root: String,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
}

/// The solution whose source is `root`, and then every library that `built` holds for it.
pub fn graph(
    package: &Package,
    root: &Path,
    built: &Built,
    judge: &Judge,
    host: &str,
) -> Result<Vec<Crate>> {
    let mut command = cargo::command(package, "metadata");
    // Without the filter, Cargo would download the crates of other platforms.
    command.args(["--format-version=1", "--filter-platform", host]);
    let (outcome, stdout) = process::run_tool(command, |_| {})?;
    ensure!(
        outcome.succeeded(),
        "`cargo metadata` failed\n{}",
        outcome.stderr_text()
    );
    let Metadata { packages, resolve } = serde_json::from_str(&stdout)?;
    let own = packages
        .iter()
        .find(|about| about.id == resolve.root)
        .context("Cargo does not list the package")?;
    let binary = own
        .targets
        .iter()
        .find(|target| target.src_path == root)
        .unwrap_or(&own.targets[0]);
    let mut crates = vec![Crate {
        root: root.to_owned(),
        name: String::new(),
        ..Crate::new(own, binary)
    }];
    for about in &packages {
        let is_own = |id: &PackageId| id.repr == about.id;
        let library = libraries(&built.messages).find(|library| is_own(&library.package_id));
        let cfgs = built.messages.iter().flat_map(|message| match message {
            Message::BuildScriptExecuted(script) if is_own(&script.package_id) => &script.cfgs[..],
            _ => &[],
        });
        let target = about.targets.iter().find(|target| target.is_library());
        let (Some(target), Some(library)) = (target, library) else {
            continue;
        };
        let mut krate = Crate {
            features: library.features.clone(),
            files: library.filenames.iter().map(PathBuf::from).collect(),
            cfgs: cfgs.cloned().collect(),
            ..Crate::new(about, target)
        };
        if krate.is_published() && judge.has(&about.name, &about.version) {
            krate.supply = Supply::Judge;
        } else if target.is("proc-macro") {
            krate.supply = Supply::Impossible;
        }
        while krate.supply == Supply::Inlined && crates.iter().any(|other| other.name == krate.name)
        {
            krate.name.push('_');
        }
        crates.push(krate);
    }

    let libraries: HashMap<_, _> = crates
        .iter()
        .enumerate()
        .skip(1)
        .map(|(id, krate)| (krate.about.id.clone(), id))
        .collect();
    for krate in &mut crates {
        let edges = resolve
            .nodes
            .iter()
            .filter(|node| node.id == krate.about.id)
            .flat_map(|node| &node.deps);
        krate.deps = edges
            .filter_map(|edge| Some((edge.name.clone(), *libraries.get(&edge.pkg)?)))
            .collect();
    }
    if let (Some(&id), Some(target)) = (
        libraries.get(&own.id),
        own.targets.iter().find(|target| target.is_library()),
    ) {
        crates[SOLUTION]
            .deps
            .insert(target.name.replace('-', "_"), id);
    }
    Ok(crates)
}

impl Crate {
    /// Whether it is the user's, and not a published crate.
    pub fn is_own(&self) -> bool {
        self.about.source.is_none()
    }

    /// A fork or a local crate of the same name is not what a judge has.
    pub fn is_published(&self) -> bool {
        self.about
            .source
            .as_ref()
            .is_some_and(|source| !source.starts_with("git+"))
    }

    /// What Cargo tells a crate about itself, as far as libraries commonly ask.
    pub fn environment(&self) -> [(&str, OsString); 3] {
        let about = &self.about;
        [
            ("CARGO_PKG_NAME", about.name.clone().into()),
            ("CARGO_PKG_VERSION", about.version.clone().into()),
            (
                "CARGO_MANIFEST_DIR",
                about.manifest_path.with_file_name("").into(),
            ),
        ]
    }

    fn new(about: &About, target: &Target) -> Self {
        Self {
            name: target.name.replace('-', "_"),
            about: about.clone(),
            root: target.src_path.clone(),
            edition: target.edition,
            ..Self::default()
        }
    }
}

/// `id`, and every crate that it depends on.
pub fn below(crates: &[Crate], id: CrateId) -> BTreeSet<CrateId> {
    let (mut found, mut queue) = (BTreeSet::new(), vec![id]);
    while let Some(next) = queue.pop() {
        if found.insert(next) {
            queue.extend(crates[next].deps.values());
        }
    }
    found
}
