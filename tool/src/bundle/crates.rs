//! The crates below a solution, as Cargo resolved and built them.

use super::judges::{Edition, Judge};
use crate::engine::build::Built;
use crate::engine::build::rustc::{self, Rustc};
use crate::engine::layout::Source;
use anyhow::{Context, Result};
use cargo_metadata::{Artifact, BuildScript, Message, Metadata, Package, PackageId, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CrateId(pub usize);

pub const SOLUTION: CrateId = CrateId(0);

/// The solution, and then every library that was built for it.
#[derive(Clone, Debug)]
pub struct Crates(pub Vec<Crate>);

#[derive(Clone, Debug, Default)]
pub struct Crate {
    /// Its name in code. Among the inlined crates it is unique.
    pub name: String,
    pub package: About,
    pub root: PathBuf,
    pub edition: Edition,
    pub features: Vec<String>,
    /// The conditions that Cargo set for it, as `--cfg` takes them.
    pub cfgs: Vec<String>,
    /// The environment variables that its build script set.
    pub variables: Vec<String>,
    /// What Cargo built of it.
    pub files: Vec<PathBuf>,
    /// Its dependencies, by the names that its code uses.
    pub deps: BTreeMap<String, CrateId>,
    pub supply: Supply,
}

#[derive(Clone, Debug, Default)]
pub struct About {
    pub id: String,
    pub name: String,
    pub version: String,
    pub origin: Origin,
    pub dir: PathBuf,
    pub authors: Vec<String>,
    pub license: Option<String>,
    pub repository: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Origin {
    #[default]
    Path,
    Git,
    Registry,
}

/// How a crate gets to the judge.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Supply {
    #[default]
    Inlined,
    Judge,
    /// A procedural macro that the judge does not offer.
    Impossible,
}

impl Index<CrateId> for Crates {
    type Output = Crate;

    fn index(&self, id: CrateId) -> &Crate {
        &self.0[id.0]
    }
}

impl Crates {
    pub fn below(solution: &Source, built: &Built, judge: &Judge, rustc: &Rustc) -> Result<Self> {
        let metadata = rustc.metadata(&solution.package)?;
        let own = metadata
            .root_package()
            .context("Cargo does not list the package")?;
        let binary = own
            .targets
            .iter()
            .find(|target| target.src_path == solution.path);
        let mut crates = vec![Crate {
            name: String::new(),
            root: solution.path.clone(),
            ..Crate::new(own, binary.unwrap_or(&own.targets[0]))?
        }];
        let mut ids = BTreeMap::new();
        for (id, library) in rustc::libraries(&solution.package, &built.messages)? {
            let Some(package) = metadata.packages.iter().find(|package| package.id == id) else {
                continue;
            };
            let mut krate = Crate::library(package, &library, judge)?;
            // A judge sets none of the features of the solution's own package.
            if id != own.id {
                krate.cfgs.extend(
                    library
                        .features
                        .iter()
                        .map(|name| format!("feature={name:?}")),
                );
            }
            krate
                .cfgs
                .extend(scripts(&built.messages, &id).flat_map(|script| script.cfgs.clone()));
            while krate.supply == Supply::Inlined
                && crates.iter().any(|other| other.name == krate.name)
            {
                krate.name.push('_');
            }
            if id == own.id {
                let name = library.target.name.replace('-', "_");
                let own_library = CrateId(crates.len());
                crates[SOLUTION.0].deps.insert(name, own_library);
            }
            ids.insert(id, CrateId(crates.len()));
            crates.push(krate);
        }
        for krate in &mut crates {
            krate.find_dependencies(&metadata, &ids);
            let id = PackageId {
                repr: krate.package.id.clone(),
            };
            let settings = scripts(&built.messages, &id).flat_map(|script| &script.env);
            krate.variables = settings.map(|(name, _)| name.clone()).collect();
        }
        Ok(Self(crates))
    }

    pub fn ids(&self) -> impl Iterator<Item = CrateId> + use<> {
        (0..self.0.len()).map(CrateId)
    }

    /// `id`, and every crate that it depends on.
    pub fn with_dependencies(&self, id: CrateId) -> BTreeSet<CrateId> {
        let mut found = BTreeSet::new();
        let mut queue = vec![id];
        while let Some(next) = queue.pop() {
            if found.insert(next) {
                queue.extend(self[next].deps.values());
            }
        }
        found
    }
}

impl Crate {
    fn new(package: &Package, target: &Target) -> Result<Self> {
        let origin = match &package.source {
            None => Origin::Path,
            Some(source) if source.repr.starts_with("git+") => Origin::Git,
            Some(_) => Origin::Registry,
        };
        Ok(Self {
            name: target.name.replace('-', "_"),
            package: About {
                id: package.id.repr.clone(),
                name: package.name.to_string(),
                version: package.version.to_string(),
                origin,
                dir: package.manifest_path.with_file_name("").into(),
                authors: package.authors.clone(),
                license: package.license.clone(),
                repository: package.repository.clone(),
            },
            root: target.src_path.clone().into(),
            edition: target.edition.to_string().try_into()?,
            ..Self::default()
        })
    }

    fn library(package: &Package, built: &Artifact, judge: &Judge) -> Result<Self> {
        let mut krate = Self::new(package, &built.target)?;
        krate.features = built.features.clone();
        krate.files = built.filenames.iter().map(PathBuf::from).collect();
        // A fork or a local crate of the same name is not what a judge has.
        if krate.is_published() && judge.has(&package.name, &krate.package.version) {
            krate.supply = Supply::Judge;
        } else if built.target.is_proc_macro() {
            krate.supply = Supply::Impossible;
        }
        Ok(krate)
    }

    fn find_dependencies(&mut self, metadata: &Metadata, ids: &BTreeMap<PackageId, CrateId>) {
        let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
        for node in nodes.filter(|node| node.id.repr == self.package.id) {
            let built = node
                .deps
                .iter()
                .filter_map(|dep| Some((dep.name.clone(), *ids.get(&dep.pkg)?)));
            self.deps.extend(built);
        }
    }

    pub fn is_published(&self) -> bool {
        self.package.origin == Origin::Registry
    }
}

/// What a package's build script has set, if it has one.
fn scripts<'a>(
    messages: &'a [Message],
    package: &PackageId,
) -> impl Iterator<Item = &'a BuildScript> {
    messages.iter().filter_map(move |message| match message {
        Message::BuildScriptExecuted(script) if script.package_id == *package => Some(script),
        _ => None,
    })
}
