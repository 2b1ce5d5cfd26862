//! Works out what each macro call may define and implement, once all macros are known.

use super::header::Header;
use super::outline::Outline;
use super::rule::{self, Bindings};
use super::tree::{GLOB, Kind, Tree, UnitId, Visibility};
use super::words::Usage;
use crate::bundle::crates::SOLUTION;
use crate::bundle::tokens::Tokens;
use std::collections::HashSet;
use syn::Item;

const PRIMITIVES: [&str; 16] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32",
    "u64", "u128", "usize",
];

/// A macro that some code may call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Callee {
    id: UnitId,
    /// The call may stand where an item would.
    in_module: bool,
}

/// A unit that is nothing but a call.
#[derive(Debug)]
struct DirectCall {
    name: String,
    arguments: Tokens,
}

impl Tree<'_> {
    /// Adds the names that `use … as` gives to macros.
    pub(super) fn alias_macros(&mut self) {
        // An import may rename one that a crate below it has renamed.
        for unit in self.units.iter().rev() {
            if let (Kind::Import(path), Some(alias)) = (&unit.kind, &unit.name)
                && let Some(last) = path.last().filter(|last| *last != alias)
                && let Some(found) = self.macros.get(last).cloned()
            {
                self.macros.entry(alias.clone()).or_default().extend(found);
            }
        }
    }

    /// The macros whose rules write this word, or call a macro that does.
    pub(super) fn macros_writing(&self, word: &str) -> HashSet<String> {
        let mut found = HashSet::<String>::new();
        loop {
            let writes_it = |&rule: &UnitId| {
                let words = &self[rule].words;
                words.has(Usage::Item, word)
                    || words
                        .used_as(Usage::Macro)
                        .any(|called| found.contains(called))
            };
            let is_new = |(name, macros): &(&String, &Vec<UnitId>)| {
                !found.contains(*name)
                    && macros
                        .iter()
                        .flat_map(|&id| &self[id].children)
                        .any(writes_it)
            };
            let new = Vec::from_iter(
                self.macros
                    .iter()
                    .filter(is_new)
                    .map(|(name, _)| name.clone()),
            );
            if new.is_empty() {
                return found;
            }
            found.extend(new);
        }
    }

    /// The macros that may turn their arguments into text.
    pub fn quoting_macros(&self) -> HashSet<String> {
        let mut quoting = self.macros_writing("stringify");
        quoting.insert("stringify".into());
        quoting
    }

    fn direct_call(&self, id: UnitId) -> Option<DirectCall> {
        let tokens = Tokens::from(self[id].tokens.clone());
        let name = tokens.cursors().find(|at| at.is_macro_call())?;
        let is_call =
            matches!(self[id].kind, Kind::Call) && !tokens.cursors().any(|at| at.is_punct("=#"));
        Some(DirectCall {
            name: name.word().filter(|_| is_call)?,
            arguments: (name + 2).inside(),
        })
    }

    /// The imports of a library's call that only forwards a list of names, as umbrella crates do.
    pub(super) fn forwarded(&self, id: UnitId) -> Option<Vec<Item>> {
        let call = self
            .direct_call(id)
            .filter(|_| self[id].krate != SOLUTION)?;
        let &[called] = self.macros_named(&call.name) else {
            return None;
        };
        let &[rule] = &self[called].children[..] else {
            return None;
        };
        // `crate` may mean another crate where the macro is called.
        let words = &self[rule].words;
        if words.imported.is_empty() || words.has(Usage::Item, "crate") {
            return None;
        }
        let expanded = rule::expand_list(&self[rule].tokens.clone().into(), &call.arguments)?;
        let items = syn::parse2::<syn::File>(expanded).ok()?.items;
        items
            .iter()
            .all(|item| matches!(item, Item::Use(_)))
            .then_some(items)
    }

    /// Adds to a unit's outline the rules of every macro that it may call.
    pub(super) fn outline_calls(&mut self, id: UnitId) {
        let mut outline = std::mem::take(&mut self[id].outline);
        let direct = self.direct_call(id);
        let mut seen = HashSet::new();
        while let Some(callee) = self.next_callee(id, &outline, &seen) {
            seen.extend([
                callee,
                Callee {
                    in_module: false,
                    ..callee
                },
            ]);
            self.outline_rules(callee, direct.as_ref(), &mut outline);
        }
        // A macro that hands `f32` to another means the type.
        let is_given = |word: &String| {
            !PRIMITIVES.contains(&&**word) || self[id].words.has(Usage::Macro, word)
        };
        outline.arguments.retain(is_given);
        outline.item_arguments.retain(is_given);
        if matches!(self[id].kind, Kind::Call) {
            if !outline.variables.is_empty() {
                outline.names.extend(outline.item_arguments.iter().cloned());
            }
            let module = self.module_of(id);
            for name in outline
                .names
                .iter()
                .map(String::as_str)
                .chain(outline.has_import.then_some(GLOB))
            {
                self.bind(module, name, id);
            }
        }
        self[id].outline = outline;
    }

    fn next_callee(
        &self,
        caller: UnitId,
        outline: &Outline,
        seen: &HashSet<Callee>,
    ) -> Option<Callee> {
        let among_items = outline.item_arguments.iter().map(|word| (word, true));
        let anywhere = outline.arguments.iter().map(|word| (word, false));
        among_items
            .chain(anywhere)
            .flat_map(|(word, in_module)| {
                self.callable(word, caller)
                    .into_iter()
                    .map(move |id| Callee { id, in_module })
            })
            .find(|callee| !seen.contains(callee))
    }

    /// The macros that `name` may mean in a unit. One that is defined above the call hides the
    /// others, except those that a path can lead to.
    fn callable(&self, name: &str, caller: UnitId) -> Vec<UnitId> {
        let named = self.macros_named(name).iter().copied();
        let is_above = |id: UnitId| id < caller && self[id].parent == Some(self.module_of(caller));
        let has_own = named.clone().any(is_above);
        let is_near = |id: UnitId| {
            if has_own {
                is_above(id)
            } else {
                self[id].krate == self[caller].krate
            }
        };
        named
            .filter(|&id| is_near(id) || self[id].visibility == Visibility::Public)
            .collect()
    }

    fn outline_rules(&self, callee: Callee, direct: Option<&DirectCall>, outline: &mut Outline) {
        let called = &self[callee.id];
        let rules = called.children.iter().map(|&rule| &self[rule]);
        // A macro that calls itself may give its variables anything.
        let is_plain = |call: &&DirectCall| {
            called.name.as_ref() == Some(&call.name)
                && !rules
                    .clone()
                    .any(|rule| rule.words.has(Usage::Macro, &call.name))
        };
        let arguments = direct.filter(is_plain).map(|call| &call.arguments);
        for rule in rules {
            let rule = Tokens::from(rule.tokens.clone());
            let mut own = Outline::default();
            own.read(&(rule.first() + 3).inside(), called.krate, callee.in_module);
            let bindings =
                arguments.map(|arguments| rule::bindings(&rule.first().inside(), arguments));
            own.bind(&bindings.unwrap_or_default());
            outline.absorb(own);
        }
    }
}

impl Outline {
    /// Puts the words that a call gives in the place of a rule's variables.
    fn bind(&mut self, bindings: &Bindings) {
        for (variable, words) in bindings {
            if self.variables.remove(variable) {
                self.names.extend(words.clone());
            }
        }
        for header in std::mem::take(&mut self.impls) {
            let variable = header.type_variable.as_ref();
            // What is about the rule's own type matters only if the call is used.
            if variable.is_some_and(|variable| self.type_variables.contains(variable)) {
                continue;
            }
            let Some(words) = variable.and_then(|variable| bindings.get(variable)) else {
                self.impls.push(header);
                continue;
            };
            let for_type = |word: &String| Header {
                of_type: Some(vec![word.clone()]),
                ..header.clone()
            };
            self.impls.extend(words.iter().map(for_type));
        }
    }
}
