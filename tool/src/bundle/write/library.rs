//! Writes the kept units of a library.

use super::imports::raw;
use super::minify::Printer;
use super::paths::Place;
use super::writer::{Bundle, Writer};
use crate::bundle::crates::CrateId;
use crate::bundle::prune::tree::{Kind, UnitId, Visibility};
use crate::bundle::tokens::{self, Cursor, Tokens};
use crate::engine::text::shown;
use anyhow::{Result, ensure};
use std::collections::BTreeSet;

impl Writer<'_> {
    /// Writes what is between a module's braces. Imports go last, since a macro can be
    /// imported only below its definition.
    pub(super) fn module(&self, module: UnitId, bundle: &mut Bundle) -> Result<()> {
        let tree = self.tree;
        let krate = &tree.crates[tree[module].krate].name;
        for child in self.children(module) {
            if let Kind::Import(_) = tree[child].kind {
                continue;
            }
            let start = bundle.text.len();
            self.unit(child, bundle)?;
            if tree[module].parent.is_none() {
                let part = match &tree[child].name {
                    Some(name) if tree.is_module(child) => &format!("{krate}::{name}"),
                    _ => krate,
                };
                bundle.weigh(part, start);
            }
        }
        bundle.push_code(
            &(self.needs(module).concat() + &self.imports(module) + &self.exports(module)),
        );
        Ok(())
    }

    fn unit(&self, id: UnitId, bundle: &mut Bundle) -> Result<()> {
        let unit = &self.tree[id];
        let code = self.marking.map_or_else(
            || unit.tokens.clone(),
            |marking| marking.mark(self.tree, id),
        );
        if let Kind::Rule(_) = unit.kind {
            let place = Place {
                krate: unit.krate,
                host: self.host(id)?,
                to_root: None,
            };
            bundle.push_code(&self.rewrite(&Printer::rule(code, &self.quoting), place));
            bundle.text.push(';');
            return Ok(());
        }
        bundle
            .push_code(&self.rewrite(&self.minify(code), self.place_in(unit.parent.unwrap_or(id))));
        if !matches!(
            unit.kind,
            Kind::Module { .. } | Kind::Trait | Kind::Impl(_) | Kind::Macro { .. }
        ) {
            return Ok(());
        }
        bundle.text.push('{');
        match unit.kind {
            Kind::Module { .. } => self.module(id, bundle)?,
            // A macro has to have a rule.
            Kind::Macro { .. } if self.children(id).next().is_none() => bundle.text += "()=>{}",
            _ => self
                .children(id)
                .try_for_each(|child| self.unit(child, bundle))?,
        }
        bundle.text.push('}');
        // A module of its own takes the macro by textual scope, and nothing else of its name.
        if let (Kind::Macro { is_exported: true }, Some(name)) = (&unit.kind, &unit.name) {
            let module = self.export_module(id);
            bundle.text += &format!(
                "{}pub mod {module}{{pub(crate)use {};}}",
                self.conditions(id),
                raw(name)
            );
        }
        Ok(())
    }

    /// The crate that `crate::` means in a rule: the one that calls the macro.
    fn host(&self, rule: UnitId) -> Result<CrateId> {
        let tree = self.tree;
        let owner = tree[rule].parent.expect("a rule has its macro");
        let callers = self
            .kept
            .callers
            .get(&owner)
            .filter(|_| tree[owner].visibility == Visibility::Public);
        let callers = BTreeSet::from_iter(
            callers
                .into_iter()
                .flatten()
                .map(|&module| tree[module].krate),
        );
        let Some(&host) = callers.first() else {
            return Ok(tree[rule].krate);
        };
        let below_crate = |at: Cursor| {
            (at + 3)
                .word()
                .filter(|_| at.is_word("crate") && !at.is_variable() && at.precedes_colons())
        };
        for name in tokens::find_all(tree[rule].tokens.clone(), below_crate) {
            let meaning = |krate: CrateId| {
                self.resolver
                    .lookup(tree.roots[&krate].module, &name, false)
            };
            for &other in &callers {
                ensure!(
                    meaning(other) == meaning(host),
                    "cannot bundle `{}!`: its `crate::{name}` means one thing in {} and another in {}; write `$crate`, or pass it as an argument",
                    tree[owner].name.as_deref().unwrap_or_default(),
                    shown(&tree.crates[host].root),
                    shown(&tree.crates[other].root),
                );
            }
        }
        Ok(host)
    }

    /// The `#[cfg]`s that a unit is under.
    fn conditions(&self, id: UnitId) -> String {
        let mut conditions = String::new();
        for id in self.tree.lineage(id) {
            let tokens = Tokens::from(self.tree[id].tokens.clone());
            for attribute in tokens
                .first()
                .attributes()
                .filter(|attribute| attribute.first().is_word("cfg"))
            {
                conditions += &format!("#[{}]", self.minify(attribute.stream()));
            }
        }
        conditions
    }

    fn exported(&self) -> impl Iterator<Item = UnitId> {
        let is_exported =
            |&id: &UnitId| matches!(self.tree[id].kind, Kind::Macro { is_exported: true });
        self.kept.units.iter().copied().filter(is_exported)
    }

    /// The name of the module that hands an exported macro on.
    fn export_module(&self, id: UnitId) -> String {
        format!(
            "_{}",
            self.exported().take_while(|&other| other != id).count()
        )
    }

    /// `#[macro_export]` would put a macro among the solution's names. So each module hands
    /// those below it up to its crate's root.
    fn exports(&self, module: UnitId) -> String {
        let tree = self.tree;
        let export = |id: UnitId| {
            let child = tree
                .lineage(id)
                .find(|&child| tree[child].parent == Some(module))?;
            let way = if child == id {
                String::new()
            } else {
                raw(tree[child].name.as_ref()?) + "::"
            };
            let path = format!("self::{way}{}", self.export_module(id));
            let import = match tree[module].parent {
                None => format!("pub(crate)use {path}::{};", raw(tree[id].name.as_ref()?)),
                Some(_) if child != id => format!("pub use {path};"),
                Some(_) => return None,
            };
            Some(self.conditions(id) + &import)
        };
        self.exported().filter_map(export).collect()
    }
}
