//! Learns from rustc which functions are dead, and empties them.
//!
//! In a *probe* each body starts with a constant of its own, its *marker*. A marker that is never
//! used is in a body that no live code refers to. That goes by what the code names, and not by what
//! this compiler instantiates: the judge's `std` may call other methods. So the methods of its
//! traits are live whenever their type is.

use super::keep::Kept;
use super::tree::{Kind, Life, Tree, UnitId};
use super::words::Usage;
use crate::bundle::crates::SOLUTION;
use crate::bundle::tokens::{self, Cursor, Tokens, lex};
use proc_macro2::TokenStream;
use std::collections::{BTreeSet, HashSet};

pub const MARKER_PREFIX: &str = "KYOPRO_BODY_";

/// The markers of a probe, by what rustc says of them.
#[derive(Debug, Default)]
pub struct Liveness {
    pub live: BTreeSet<String>,
    pub dead: BTreeSet<String>,
}

/// A function, as a unit's tokens have it.
#[derive(Clone, Copy, Debug)]
struct Function<'a> {
    keyword: Cursor<'a>,
    body: Cursor<'a>,
}

/// Puts markers into the bodies of a bundle's libraries.
#[derive(Debug, Default)]
pub struct Marking {
    /// All that is named under an open `cfg`, where rustc cannot follow.
    pinned: HashSet<String>,
}

impl<'a> Function<'a> {
    fn with_body(body: Cursor<'a>) -> Option<Self> {
        let is_const_argument = (body - 1).is_punct("<") || (body + 1).is_punct(">");
        if !body.is_braces() || is_const_argument || body.is_macro_content() {
            return None;
        }
        let backwards = (1..).map(|steps| body - steps);
        let mut head =
            backwards.take_while(|at| !at.is_outside() && !at.is_punct(";") && !at.is_braces());
        // A function pointer's type has its parameters right after the keyword.
        let keyword = head.find(|&at| at.is_word("fn") && (at + 1).group().is_none())?;
        Some(Self { keyword, body })
    }

    /// It is the same in every probe, since it comes from where the body is in its crate.
    fn marker(self, tree: &Tree, unit: UnitId) -> String {
        format!(
            "{MARKER_PREFIX}{}_{}",
            tree[unit].krate.0,
            self.body.bytes().start
        )
    }

    /// Whether it has an effect beside running: at compile time, on types, or by an impl in it.
    fn must_stay_whole(self, impl_writers: &HashSet<String>) -> bool {
        let is_const = (1..=4).any(|steps| (self.keyword - steps).is_word("const"));
        let returned = self
            .keyword
            .seek(|at| at.is_operator("->"))
            .code_until(self.body);
        let is_impl = |at: Cursor| {
            at.is_word("impl")
                || (at.is_macro_call()
                    && at.word().is_some_and(|name| impl_writers.contains(&name)))
        };

        is_const
            || tokens::any(returned, is_impl)
            || tokens::any(self.body.inside().stream(), is_impl)
    }
}

/// Code in which `change` has had each function's body, inner ones first.
fn map_bodies(
    code: TokenStream,
    change: &mut impl FnMut(Function, TokenStream) -> TokenStream,
) -> TokenStream {
    let visit = |at: Cursor| {
        // A macro may look into the bodies that it is given.
        let is_matcher = (at + 1).is_operator("=>");
        if is_matcher || (at - 2).is_macro_call() {
            return at.token().cloned();
        }
        at.map_inside(|inner| {
            let inner = map_bodies(inner, change);
            match Function::with_body(at) {
                Some(function) => change(function, inner),
                None => inner,
            }
        })
    };
    Tokens::from(code).cursors().filter_map(visit).collect()
}

impl Marking {
    pub fn new(tree: &Tree, kept: &Kept) -> Self {
        let mut pinned = HashSet::new();
        for &id in kept.units.iter().filter(|&&id| tree.has_open_cfg(id)) {
            pinned.extend(tree[id].words.all.iter().map(|(_, word)| word.clone()));
        }
        // A type may reach such code through a signature, an alias or a macro.
        let mut waiting = Vec::from_iter(kept.units.iter().copied());
        let is_named = |pinned: &HashSet<String>, id| {
            tree.owner_name(id)
                .is_some_and(|name| pinned.contains(name))
        };
        while let Some(place) = waiting.iter().position(|&id| is_named(&pinned, id)) {
            let unit = &tree[waiting.swap_remove(place)];
            match unit.kind {
                Kind::Value | Kind::Member => {
                    let signature = map_bodies(unit.tokens.clone(), &mut |_, _| TokenStream::new());
                    pinned.extend(tokens::identifiers(signature));
                }
                _ => pinned.extend(unit.words.all.iter().map(|(_, word)| word.clone())),
            }
        }
        Self { pinned }
    }

    /// A unit's code as a probe has it. To rustc, a function that may be dead is live.
    pub fn mark(&self, tree: &Tree, id: UnitId) -> TokenStream {
        map_bodies(tree[id].tokens.clone(), &mut |function, body| {
            let start = match self.is_pinned(tree, id, function) {
                true => "#![allow(dead_code)]".into(),
                false => function.marker(tree, id) + ";",
            };
            [lex(&start), body].into_iter().collect()
        })
    }

    fn is_pinned(&self, tree: &Tree, id: UnitId, function: Function) -> bool {
        let is_named = |word: &String| self.pinned.contains(word);
        let of_type = tree
            .impl_of(id)
            .and_then(|header| header.of_type.as_ref()?.last());
        // The name and the type of what a macro writes may be anything.
        let is_written_by_macro = !matches!(tree[id].kind, Kind::Value | Kind::Member);
        tree.has_open_cfg(id)
            || (function.keyword + 1)
                .word()
                .iter()
                .chain(of_type)
                .any(is_named)
            || (is_written_by_macro && !self.pinned.is_empty())
    }
}

impl Tree<'_> {
    fn has_open_cfg(&self, id: UnitId) -> bool {
        self.lineage(id).any(|id| self[id].words.has_open_cfg)
    }

    /// A unit's name, or for a rule its macro's.
    fn owner_name(&self, id: UnitId) -> Option<&String> {
        match self[id].kind {
            Kind::Rule(_) => self[self[id].parent?].name.as_ref(),
            _ => self[id].name.as_ref(),
        }
    }

    /// Empties the dead bodies, and notes in each unit what the probe has shown.
    pub fn empty_dead_bodies(&mut self, probed: &Kept, liveness: &Liveness) {
        let impl_writers = self.macros_writing("impl");
        for &id in &probed.units {
            let unit = &self[id];
            // An impl in it needs its trait to have the methods, dead or not.
            let may_hold_impl =
                !unit.outline.impls.is_empty() || matches!(unit.kind, Kind::Rule(_));
            let is_plain = !may_hold_impl && !self.has_open_cfg(id);
            if unit.krate == SOLUTION {
                self[id].is_followed = is_plain;
            } else if unit.words.has(Usage::Item, "fn") {
                self.empty_unit(id, liveness, &impl_writers);
                self[id].is_followed &= is_plain;
            }
        }
        for &id in &probed.units {
            if matches!(self[id].kind, Kind::Call) && self.writes_live_impl(id) {
                self[id].life = Life::Live;
            }
        }
    }

    fn writes_live_impl(&self, call: UnitId) -> bool {
        let outline = &self[call].outline;
        let macros = outline
            .arguments
            .iter()
            .flat_map(|word| self.macros_named(word));
        let mut rules = macros.flat_map(|&id| &self[id].children);
        !outline.impls.is_empty() && rules.any(|&rule| self[rule].life == Life::Live)
    }

    fn empty_unit(&mut self, id: UnitId, liveness: &Liveness, impl_writers: &HashSet<String>) {
        let unit = &self[id];
        let mut has_live_code = false;
        let mut keeps_dead_code = false;
        let emptied = map_bodies(unit.tokens.clone(), &mut |function, body| {
            let marker = function.marker(self, id);
            has_live_code |= liveness.live.contains(&marker);
            if !liveness.dead.contains(&marker) {
                return body;
            }
            if function.must_stay_whole(impl_writers) {
                keeps_dead_code = true;
                return body;
            }
            lex("unreachable!()")
        });
        let tokens = Tokens::from(unit.tokens.clone());
        let own = tokens.cursors().last().and_then(Function::with_body);
        let own = own.filter(|_| matches!(unit.kind, Kind::Value | Kind::Member));
        let life = match own {
            _ if has_live_code => Life::Live,
            Some(function) if liveness.dead.contains(&function.marker(self, id)) => Life::Dead,
            _ => Life::Unknown,
        };
        let hands_on_function = unit.words.has(Usage::Macro, "fn");
        let unit = &mut self[id];
        unit.words = unit.kind.words(emptied.clone());
        unit.tokens = emptied;
        unit.life = life;
        unit.is_followed = own.is_some() && !keeps_dead_code && !hands_on_function;
    }
}
