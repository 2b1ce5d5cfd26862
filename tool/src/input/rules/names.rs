//! Which fields a statement's name means.

use super::claim::GRID;
use super::formula::Term;
use crate::input::shape::{FieldId, Kind, Shape};
use std::collections::HashMap;

/// A name in lower case, and whether it has subscripts. A statement may have both W and w_i.
pub type Key = (String, bool);

/// Words that solutions put around an array's name.
const AFFIXES: [&str; 7] = ["", "s", "vec", "list", "arr", "all", "in"];

#[derive(Clone)]
pub struct Names<'a> {
    pub shape: &'a Shape,
    /// The names that are nothing like the solution's.
    pub aliases: HashMap<Key, FieldId>,
}

pub fn key(name: &str, subscripts: &[Term]) -> Key {
    (name.to_lowercase(), !subscripts.is_empty())
}

/// The name of `M_1` or `s_x` as one word.
pub fn joined(name: &str, subscripts: &[Term]) -> Option<String> {
    let parts: Option<String> = subscripts.iter().map(Term::as_literal).collect();
    parts
        .filter(|parts| !parts.is_empty())
        .map(|parts| format!("{name}{parts}").to_lowercase())
}

impl Names<'_> {
    /// The fields that can be named. A word goes by its length.
    pub fn nameable(&self) -> impl Iterator<Item = FieldId> + Clone {
        (0..self.shape.fields.len()).filter(|&field| !self.shape.in_word(field))
    }

    fn called(&self, fits: impl Fn(&str) -> bool) -> Vec<FieldId> {
        self.nameable()
            .filter(|&field| fits(&self.shape.fields[field].name.to_lowercase()))
            .collect()
    }

    /// The fields that a name means, and how many of its subscripts are still subscripts.
    pub fn resolve(&self, name: &str, subscripts: &[Term]) -> (Vec<FieldId>, usize) {
        let shape = self.shape;
        if name == GRID {
            let letters = self
                .nameable()
                .filter(|&field| matches!(shape.fields[field].kind, Kind::Length | Kind::Letter));
            return (
                Vec::from_iter(letters.max_by_key(|&field| shape.nest(field).len())),
                0,
            );
        }
        let whole = joined(name, subscripts).unwrap_or_default();
        let key = key(name, subscripts);
        if let Some(&field) = self.aliases.get(&(whole.clone(), false)) {
            return (vec![field], 0);
        } else if let Some(&field) = self.aliases.get(&key) {
            return (vec![field], subscripts.len());
        }
        let named_whole = self.called(|own| own.replace('_', "") == whole);
        if !whole.is_empty() && !named_whole.is_empty() {
            return (named_whole, 0);
        }
        let lower = &key.0;
        let exact = self.nameable().filter(|&field| {
            [&shape.fields[field].label, &shape.fields[field].name].contains(&&name.to_owned())
        });
        let alike = self.called(|own| is_variant(own, lower));
        let columns = self
            .nameable()
            .filter(|&field| self.column_name(field).as_ref() == Some(lower));
        let depth = |field: &FieldId| shape.dimensions(*field).len();
        let takes_subscripts = |field: &FieldId| {
            !shape.nest(*field).is_empty() || shape.fields[*field].kind == Kind::Length
        };
        let groups = [
            exact.collect(),
            self.called(|own| own == lower),
            alike,
            columns.collect(),
        ];
        let all = groups
            .iter()
            .flatten()
            .copied()
            .filter(|field| subscripts.is_empty() || takes_subscripts(field));
        // A scalar for a plain name and an array for one with subscripts, if there is one.
        let fits = |field: &FieldId| {
            (depth(field) == 0) == subscripts.is_empty()
                || shape.fields[*field].label == name && shape.fields[*field].kind == Kind::Length
        };
        let is_wanted = |field: &FieldId| {
            if all.clone().any(|other| fits(&other)) {
                fits(field)
            } else {
                all.clone().any(|other| other == *field)
            }
        };
        let best = groups
            .iter()
            .map(|group| Vec::from_iter(group.iter().copied().filter(is_wanted)))
            .find(|group| !group.is_empty());
        match best {
            Some(fields) => (fields, subscripts.len()),
            // `A_i` for a1, a2 and a3.
            None if key.1 && !whole.ends_with(|c: char| c.is_ascii_digit()) => (
                self.called(|own| {
                    own != lower
                        && own.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_') == lower
                }),
                0,
            ),
            None => (vec![], 0),
        }
    }

    /// `v` for `uv.1` or `u_v.1`.
    fn column_name(&self, field: FieldId) -> Option<String> {
        let name = self.shape.fields[field].name.to_lowercase();
        let (tuple, column) = name.rsplit_once('.')?;
        let width = self
            .called(|own| {
                own.rsplit_once('.')
                    .is_some_and(|(other, _)| other == tuple)
            })
            .len();
        let words: Vec<_> = tuple
            .split('_')
            .filter(|word| word.len() == 1 || !AFFIXES.contains(word))
            .collect();
        let column: usize = column.parse().ok()?;
        match words[..] {
            [letters]
                if letters.len() == width
                    || (letters.len() == width + 1 && letters.ends_with('s')) =>
            {
                letters.get(column..=column).map(str::to_owned)
            }
            _ if words.len() == width => words.get(column).map(|&word| word.to_owned()),
            _ => None,
        }
    }

    /// How to write a field in a rule: with a subscript for each dimension.
    pub fn spelling(shape: &Shape, field: FieldId) -> String {
        let subscripts = ["i", "j", "k", "l"]
            .into_iter()
            .take(shape.dimensions(field).len());
        match Vec::from_iter(subscripts)[..] {
            [] => shape.fields[field].label.clone(),
            [index] => format!("{}_{index}", shape.fields[field].label),
            ref indices => format!("{}_{{{}}}", shape.fields[field].label, indices.join(",")),
        }
    }
}

/// Whether `own` is such as `_n`, `xs`, `aa` or `a_list` for the statement's name.
fn is_variant(own: &str, name: &str) -> bool {
    let own = own.replace('_', "");
    let mut affixes = [
        own.strip_prefix(name),
        own.strip_suffix(name).filter(|prefix| prefix.len() != 1),
    ]
    .into_iter()
    .flatten();
    affixes.any(|affix| AFFIXES.contains(&affix) || affix == name)
}
