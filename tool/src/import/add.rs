//! Stores a draft.

use super::draft::{self, Draft, Sample};
use super::write::Change;
use super::{conflict, name, program, settings, solution};
use crate::common::store::{self, Transaction};
use crate::engine::layout::{Case, Folder, Role, Workspace};
use crate::engine::text::{self, shown};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};

/// What an import did.
#[derive(Debug)]
pub struct Added {
    pub name: String,
    pub folder: Folder,
    /// To the settings and the programs.
    pub changes: Vec<Change>,
    pub samples: Vec<Change>,
    /// The samples' files in which a look-alike, such as a minus sign, was made plain.
    pub cleaned: Vec<PathBuf>,
    /// Whether the draft's code is now in the solution.
    pub has_code: bool,
}

#[derive(Debug)]
struct Import<'a> {
    workspace: &'a Workspace,
    writes: Transaction,
    added: Added,
}

/// Adds whatever a solution still lacks of `draft` and of the helpers in `roles`. With no
/// `name`, the draft's URL says which problem it is.
pub fn add(
    workspace: &Workspace,
    name: Option<&str>,
    draft: &Draft,
    roles: &[Role],
) -> Result<Added> {
    let _lock = store::lock(workspace)?;
    // Another import may have gone first.
    let workspace = &Workspace::open(workspace.root())?;
    let is_ours = workspace.owner().is_none();
    let is_named = name.is_some();
    let name = whole_name(workspace, name, draft)?;
    let folder = workspace.folder_for(&name, is_ours && !draft.samples.is_empty());
    if is_named && let Some(stored) = conflict::find(workspace, &folder, draft)? {
        bail!(
            "nothing was added to {name}: the text contradicts {stored}, so it may be another problem's"
        );
    }

    let added = Added {
        name,
        folder,
        changes: vec![],
        samples: vec![],
        cleaned: vec![],
        has_code: false,
    };
    let mut import = Import {
        workspace,
        writes: Transaction::default(),
        added,
    };
    if is_ours {
        import.add_problem(draft)?;
    }
    if let Some(constraints) = &draft.constraints {
        let kinds = match &draft.code {
            Some(Ok(code)) if import.added.has_code => code.rule_on_kinds(),
            _ => None,
        };
        import.add_constraints(&(constraints.text.clone() + &kinds.unwrap_or_default()))?;
    }
    import.add_helpers(roles)?;
    import.writes.commit();
    Ok(import.added)
}

fn whole_name(workspace: &Workspace, name: Option<&str>, draft: &Draft) -> Result<String> {
    match (name, workspace.owner()) {
        (Some(name), None) => workspace.check_name(name).map(|()| name.to_owned()),
        (None, None) => name::choose(workspace, &draft.settings),
        (Some(name), Some(_)) if workspace.names().any(|own| own == name) => {
            Ok(workspace.choose(Some(name))?.solution.source.name)
        }
        (_, Some(owner)) => bail!(foreign(owner)),
    }
}

/// Why no problem is added to a package that `owner` keeps.
pub fn foreign(owner: &str) -> String {
    format!(
        "this package is {owner}'s, so add problems with that; here `new NAME --with` adds helpers to one that exists"
    )
}

/// Lets the helpers use the solutions' crates and library. Returns their manifest, if it changed.
pub fn share_crates(workspace: &Workspace) -> Result<Option<PathBuf>> {
    let _lock = store::lock(workspace)?;
    let mut writes = Transaction::default();
    let manifest = program::share_crates(workspace, &mut writes)?;
    writes.commit();
    Ok(manifest)
}

impl Import<'_> {
    fn add_problem(&mut self, draft: &Draft) -> Result<()> {
        let Self {
            workspace,
            writes,
            added,
        } = self;
        // Samples with no solution would fail `cargo test`, if this process is killed.
        let (program, has_code) = solution::add(workspace, &added.name, draft, writes)?;
        added.has_code = has_code;
        let stored = workspace.problem(&added.folder)?.settings;
        added.changes.push(settings::add(
            &added.folder,
            &stored,
            &draft.settings,
            writes,
        )?);
        added.changes.extend(program);
        let cases = workspace.cases(&added.folder)?;
        for sample in &draft.samples {
            self.add_sample(sample, cases.iter().find(|case| case.name == sample.name))?;
        }
        Ok(())
    }

    fn add_sample(&mut self, sample: &Sample, existing: Option<&Case>) -> Result<()> {
        let folder = &self.added.folder;
        let dir = match (&sample.doubt, existing) {
            (Some(_), Some(_)) => return Ok(()),
            (Some(_), None) => folder.unanswered(),
            (None, _) => folder.path.clone(),
        };
        let [input, output] = Case::files(&dir, &sample.name);
        let input = existing
            .and_then(|case| case.input.file())
            .map_or(input, Path::to_owned);
        let output = existing
            .and_then(|case| case.output.file())
            .map_or(output, Path::to_owned);
        // The output goes first: an input without it would fail `cargo test`.
        let files = [
            self.cleaned(output, &sample.output)?,
            self.cleaned(input, &sample.input)?,
        ];
        // Half of the user's pair and half of the judge's would be no case at all.
        if let Some((path, _)) = files.iter().find(|(path, content)| differs(path, content)) {
            self.added.samples.push(Change::Differs(path.clone()));
            return Ok(());
        }
        for (path, content) in files {
            self.added
                .samples
                .push(self.writes.create_if_absent(path, &content)?);
        }
        Ok(())
    }

    /// A file's path, and its content as a judge has it.
    fn cleaned(&mut self, path: PathBuf, content: &str) -> Result<(PathBuf, String)> {
        let plain = draft::plain(content);
        if plain != content.replace('\u{a0}', " ") {
            self.added.cleaned.push(path.clone());
        }
        let content = text::decode(plain.as_bytes())
            .with_context(|| format!("cannot import {}", shown(&path)))?;
        Ok((path, content))
    }

    fn add_constraints(&mut self, constraints: &str) -> Result<()> {
        let path = self.added.folder.constraints_file();
        let change = if path.is_file() && text::read(&path)?.trim().is_empty() {
            self.writes.append(&path, constraints)?;
            Change::Extended(path)
        } else if path.exists()
            && !text::read(&path).is_ok_and(|stored| {
                stored.starts_with(constraints) || constraints.starts_with(&stored)
            })
        {
            Change::Differs(path)
        } else {
            self.writes.create_if_absent(path, constraints)?
        };
        self.added.changes.push(change);
        Ok(())
    }

    fn add_helpers(&mut self, roles: &[Role]) -> Result<()> {
        let Self { writes, added, .. } = self;
        // A brute force starts from the solution, which may have been written just now.
        let workspace = &Workspace::open(self.workspace.root())?;
        for &role in roles {
            added.changes.extend(program::helper(
                workspace,
                &added.name,
                &added.folder,
                role,
                writes,
            )?);
        }
        if roles.contains(&Role::Brute) {
            added
                .changes
                .extend(program::share_crates(workspace, writes)?.map(Change::Extended));
        }
        Ok(())
    }
}

fn differs(path: &Path, content: &str) -> bool {
    path.exists() && !text::read(path).is_ok_and(|stored| stored == content)
}
