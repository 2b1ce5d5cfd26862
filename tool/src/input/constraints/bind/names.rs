//! Which fields a statement's name means. It means the same in the whole file.

use crate::input::constraints::read::{
    Claim, Clause, Head, Logic, Name, Relation, Statement, Term,
};
use crate::input::shape::{FieldId, Int, Shape};
use std::collections::{HashMap, HashSet};
use std::fmt;

/// Words that solutions put around an array's name.
const AFFIXES: [&str; 7] = ["", "s", "vec", "list", "arr", "all", "in"];

/// A statement may have both W and w_i, and give x another meaning in each kind of query.
#[derive(Clone, Debug, Hash, PartialEq, Eq)]
pub struct Key {
    pub name: String,
    pub is_indexed: bool,
    pub kinds: Vec<Int>,
}

#[derive(Clone, Debug)]
pub struct Names<'a> {
    pub shape: &'a Shape,
    /// The field that says which kind a query is, and whether some kind is 0.
    pub kind: Option<FieldId>,
    pub has_kind_zero: bool,
    /// The file's keys, in the order in which it brings them in.
    pub in_order: Vec<Key>,
    /// The meanings that are not by name. Where there is none, the name misleads.
    pub chosen: HashMap<Key, Option<FieldId>>,
    /// The decimals that the text says are integers.
    pub integers: Vec<FieldId>,
    /// The names that have an index somewhere.
    arrays: HashSet<String>,
    /// The subscript that the text suggests for a name's first row.
    first_rows: HashMap<Name, Int>,
}

/// What speaks against a field as the meaning of a name, the weightiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// A clause on a kind of query means that query's own values.
    is_outside_query: bool,
    has_other_dimensions: bool,
    /// Any other clause means an array sooner than a query's value of the same name.
    is_in_branch: bool,
    /// How loosely the two names are alike.
    distance: usize,
    is_kind: bool,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.name,
            if self.is_indexed { "_i" } else { "" }
        )
    }
}

impl Key {
    pub fn for_all_kinds(&self) -> Self {
        Self {
            kinds: vec![],
            ..self.clone()
        }
    }
}

/// The names in a claim, in reading order, those in the ranges of its indices included.
pub fn names_in(claim: &Claim) -> Vec<&Term> {
    let mut parts = Vec::from_iter(claim.terms().into_iter().flat_map(Term::parts));
    for part in parts.clone() {
        if let Term::Index(index) = part {
            parts.extend(index.first.iter().chain(&index.last).flat_map(Term::parts));
        }
    }
    parts.retain(|part| matches!(part, Term::Name(..)));
    parts
}

/// 0 for a row that is or may be 0, 1 for a row N + 1, and 2 for the rows from 2 to N.
fn suggested_first_row(row: &Term, claims: &[&Claim]) -> Option<Int> {
    let is_from_zero = |claim: &&Claim| match &claim.statement {
        Statement::Holds(Logic::Compare(low, Relation::AtMost, value @ Term::Name(..))) => {
            low.integer() == Some(0) && value.with_children([]) == row.with_children([])
        }
        _ => false,
    };
    if claims.iter().any(is_from_zero) {
        return Some(0);
    }
    let [first, last] = match row {
        Term::Index(index) => [index.first.as_ref(), index.last.as_ref()],
        fixed => [Some(fixed); 2],
    };
    match (first.and_then(Term::integer), last) {
        (Some(0), _) => Some(0),
        (Some(2), Some(Term::Name(..))) => Some(2),
        (_, Some(last @ Term::Apply(Head::Add, parts)))
            if last.as_index().is_none() && parts[1] == 1.into() =>
        {
            Some(1)
        }
        _ => None,
    }
}

impl<'a> Names<'a> {
    /// `values` gives a field's values in the samples.
    pub fn new(shape: &'a Shape, clauses: &[Clause], values: impl Fn(FieldId) -> Vec<Int>) -> Self {
        let claims = Clause::all_claims(clauses);
        let leads_row = |&field: &FieldId| {
            !shape.is_scalar(field)
                && shape.array_of(field).fields.start == field
                && !shape.is_alone(field)
        };
        let leaders = shape.tokens().filter(leads_row).filter(|&field| {
            shape.is_integer(field) && values(field).iter().all(|kind| (0..10).contains(kind))
        });
        let kind = leaders
            .clone()
            .find(|&field| shape.is_tag(field))
            .or(leaders.into_iter().next_back());
        let has_kind_zero = kind.is_some_and(|kind| values(kind).contains(&0));
        let mut names = Self {
            shape,
            kind,
            has_kind_zero,
            in_order: vec![],
            chosen: HashMap::new(),
            integers: vec![],
            arrays: HashSet::new(),
            first_rows: HashMap::new(),
        };
        for term in claims.iter().flat_map(|claim| names_in(claim)) {
            let (Term::Name(Name::Written(name), _), Some(row)) = (term, term.children().last())
            else {
                continue;
            };
            if let Some(first) = suggested_first_row(row, &claims) {
                let known = names
                    .first_rows
                    .entry(Name::Written(name.clone()))
                    .or_insert(first);
                *known = first.min(*known);
            }
            if term.has(|part| matches!(part, Term::Index(_))) {
                names.arrays.insert(name.clone());
            }
        }
        names.in_order = names.keys_in_order(clauses);
        claims.iter().for_each(|claim| names.take_alias(claim));
        let integers = claims.iter().flat_map(|claim| names.whole_decimals(claim));
        names.integers = integers.collect();
        names
    }

    /// Takes in "N is read as len". The statement's name may be in the other letter case.
    fn take_alias(&mut self, claim: &Claim) {
        let keys = &self.in_order;
        let Statement::Property(Head::Alias, pair) = &claim.statement else {
            return;
        };
        let [ours, theirs] = [0, 1].map(|side| match &pair[side] {
            Term::Name(Name::Written(name), subscripts) => {
                Some(self.key(name, subscripts, &claim.kinds()).0)
            }
            _ => None,
        });
        let Some(ours) = ours else {
            return;
        };
        let Some(field) = theirs.and_then(|key| self.by_name(&key).first().copied()) else {
            return;
        };
        let exact = keys.iter().find(|key| key.name == ours.name);
        let in_file = exact.or_else(|| {
            keys.iter()
                .find(|key| key.name.eq_ignore_ascii_case(&ours.name))
        });
        let name = in_file.unwrap_or(&ours).name.clone();
        let is_indexed = in_file
            .filter(|_| !keys.contains(&ours))
            .unwrap_or(&ours)
            .is_indexed;
        let key = Key {
            name,
            is_indexed,
            ..ours
        };
        self.chosen.insert(key, Some(field));
    }

    /// Each key once, in the order in which the text brings them in.
    fn keys_in_order(&self, clauses: &[Clause]) -> Vec<Key> {
        let of_clause = |clause: &Clause| {
            let claims = clause.claims.iter().flatten();
            let mut keys = Vec::from_iter(claims.flat_map(|claim| self.keys(claim)));
            keys.sort_by_key(|key| clause.place_of(&key.name));
            keys
        };
        let mut keys = Vec::from_iter(clauses.iter().flat_map(of_clause));
        let mut seen = HashSet::new();
        keys.retain(|key| seen.insert(key.clone()));
        keys
    }

    /// A name's key, and its subscripts unless they are part of the name, as in `S_x` and `H_1`.
    pub fn key<'t>(&self, name: &str, subscripts: &'t [Term], kinds: &[Int]) -> (Key, &'t [Term]) {
        let key = |name: &str, is_indexed| Key {
            name: name.to_owned(),
            is_indexed,
            kinds: kinds.to_vec(),
        };
        let literal = |subscript: &Term| {
            subscript
                .bare_name()
                .map(str::to_owned)
                .or_else(|| Some(subscript.integer()?.to_string()))
        };
        let whole = match subscripts {
            [] => {
                return (
                    key(
                        name,
                        self.arrays.contains(name)
                            && self
                                .by_name(&key(name, false))
                                .iter()
                                .all(|&field| !self.is_number(field)),
                    ),
                    subscripts,
                );
            }
            [only] => literal(only).map(|subscript| key(&format!("{name}_{subscript}"), false)),
            // The second index of `P_{i,j}` may run over the columns of a tuple.
            [Term::Index(_), Term::Index(_)]
                if self.by_name(&key(name, true)).is_empty()
                    && !self.by_name(&key(&format!("{name}."), true)).is_empty() =>
            {
                return (key(&format!("{name}."), true), &subscripts[..1]);
            }
            // `X_{i,1}` is a column of its own, unless the solution has a table of that name.
            [row, column]
                if row.as_index().is_some()
                    && column.integer().is_some()
                    && self.by_name(&key(name, true)).is_empty() =>
            {
                return (
                    key(
                        &format!("{name}_{}", literal(column).unwrap_or_default()),
                        true,
                    ),
                    &subscripts[..1],
                );
            }
            _ => None,
        };
        let is_array = self.arrays.contains(name) || !self.by_name(&key(name, true)).is_empty();
        match whole.filter(|whole| !is_array || !self.by_name(whole).is_empty()) {
            Some(whole) => (whole, &[]),
            None => (key(name, true), subscripts),
        }
    }

    /// Unless the text shows otherwise, an array of N + 1 values is `A_0` to `A_N`, and arrays of
    /// one length all count from 0 if one of them does.
    pub fn first_row(&self, name: &Name, field: FieldId) -> Int {
        let count = &self.shape.array_of(field).count;
        let is_beside_zero = |key: &Key| {
            let is_as_long = |&other: &FieldId| self.shape.array_of(other).count == *count;
            self.first_rows.get(&Name::Written(key.name.clone())) == Some(&0)
                && self.fields(key).iter().any(is_as_long)
        };
        match (self.first_rows.get(name), count.split_offset().1) {
            (Some(0), _) | (None, 1) => 0,
            (None, _) if self.in_order.iter().any(is_beside_zero) => 0,
            (Some(2), -1) => 2,
            _ => 1,
        }
    }

    /// Whether the file gives this name an index somewhere.
    pub fn is_array(&self, name: &Term) -> bool {
        name.bare_name()
            .is_some_and(|name| self.arrays.contains(name))
    }

    fn is_number(&self, field: FieldId) -> bool {
        self.shape.is_scalar(field) && !self.shape.is_word(field)
    }

    /// The keys of a claim's names, less the letters that may stand for themselves.
    pub fn keys(&self, claim: &Claim) -> Vec<Key> {
        if matches!(
            claim.statement,
            Statement::Property(Head::Integer | Head::Alias, _)
        ) {
            return vec![];
        }
        let without_letters = claim.map(&|left, relation, right| {
            let may_be_letters = !relation.is_order()
                && right
                    .items()
                    .iter()
                    .all(|option| option.bare_name().is_some())
                && !left.children().is_empty();
            Logic::Compare(
                left.clone(),
                Relation::Equal,
                if may_be_letters {
                    0.into()
                } else {
                    right.clone()
                },
            )
        });
        let mut keys = vec![];
        let mut parts_of_names = vec![];
        for term in names_in(&without_letters) {
            if let Term::Name(Name::Written(name), subscripts) = term
                && !parts_of_names.contains(&term)
            {
                let (key, kept) = self.key(name, subscripts, &claim.kinds());
                parts_of_names.extend(subscripts.iter().filter(|_| kept.is_empty()));
                keys.push(key);
            }
        }
        keys
    }

    pub fn fields(&self, key: &Key) -> Vec<FieldId> {
        match self
            .chosen
            .get(key)
            .or(self.chosen.get(&key.for_all_kinds()))
        {
            Some(chosen) => Vec::from_iter(*chosen),
            None => self.by_name(key),
        }
    }

    /// The fields that the words of a text may name.
    pub fn mentioned_in(&self, text: &str) -> Vec<FieldId> {
        let words = text
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| !["", "a"].contains(word));
        let key = |word: &str| {
            let (name, subscript) = word
                .split_once('_')
                .map_or((word, false), |(name, _)| (name, true));
            Key {
                name: name.to_owned(),
                is_indexed: subscript || self.arrays.contains(name),
                kinds: vec![],
            }
        };
        words.flat_map(|word| self.fields(&key(word))).collect()
    }

    /// The fields that something which a sentence does not name may be.
    pub fn unnamed(&self, name: &Name) -> Vec<FieldId> {
        let shape = self.shape;
        let words = shape.tokens().filter(|&field| shape.is_word(field));
        match name {
            Name::Kind => Vec::from_iter(self.kind),
            Name::Grid => words.filter(|&word| !shape.is_scalar(word)).collect(),
            Name::Word | Name::Words => words.collect(),
            Name::Array => shape
                .tokens()
                .filter(|&field| {
                    shape.is_integer(field) && !shape.is_scalar(field) && shape.is_alone(field)
                })
                .collect(),
            Name::Written(_) => vec![],
        }
    }

    /// Whether a field is read in a query of one of these kinds.
    pub fn is_read_for(&self, field: FieldId, kinds: &[Int]) -> bool {
        let is_read = |tag: FieldId, kind: Int| {
            self.shape[field]
                .when
                .iter()
                .all(|branch| branch.with(tag, kind).constant() != Some(0))
        };
        kinds.is_empty()
            || self
                .kind
                .is_none_or(|tag| kinds.iter().any(|&kind| is_read(tag, kind)))
    }

    /// Whether a field has the dimensions that a key suggests.
    pub fn fits(&self, key: &Key, field: FieldId) -> bool {
        self.shape.is_word(field) || key.is_indexed != self.shape.is_scalar(field)
    }

    /// The fields whose names are nearest to a key's.
    pub fn by_name(&self, key: &Key) -> Vec<FieldId> {
        let candidates = self
            .shape
            .tokens()
            .filter(|&field| self.is_read_for(field, &key.kinds));
        let ranked =
            Vec::from_iter(candidates.filter_map(|field| Some((self.rank(key, field)?, field))));
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        ranked
            .into_iter()
            .filter(|(rank, _)| Some(*rank) == best)
            .map(|(_, field)| field)
            .collect()
    }

    fn rank(&self, key: &Key, field: FieldId) -> Option<Rank> {
        let shape = self.shape;
        let lower = key.name.to_lowercase();
        let own = shape[field].name.to_lowercase();
        let stem = own
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches(['_', '.']);
        // `A_i` for a1, a2 and a3.
        let is_in_family = key.is_indexed && stem == lower && shape.is_scalar(field);
        if key.is_indexed && shape.nest(field).is_empty() && !self.fits(key, field) && !is_in_family
        {
            return None;
        }
        let has_second = || {
            shape
                .fields
                .iter()
                .any(|other| other.name == own.clone() + "2")
        };
        let likenesses = [
            shape[field].label == key.name || shape[field].name == key.name,
            own == lower || (lower.ends_with('.') && own.starts_with(&lower)),
            // `H_2` for the second of two that are called `h`, and `H_1` for `h` beside `h2`.
            shape[field].label == lower.replace('_', "@")
                || (lower == own.clone() + "_1" && has_second()),
            is_variant(&own, &lower.replace('_', "")),
            self.column_names(field).contains(&lower),
            is_in_family,
        ];
        Some(Rank {
            distance: likenesses.iter().position(|is_alike| *is_alike)?,
            is_outside_query: key.kinds.is_empty()
                || self.kind.is_none_or(|tag| !shape.sees(field, tag)),
            has_other_dimensions: !self.fits(key, field),
            is_in_branch: key.kinds.is_empty() && key.is_indexed && !shape[field].when.is_empty(),
            is_kind: Some(field) == self.kind,
        })
    }

    /// `v` for `uv.1` and `u_v.1`, and `s_y` and `s_2` for the scalar `s.1`.
    fn column_names(&self, field: FieldId) -> Vec<String> {
        let name = self.shape[field].name.to_lowercase();
        let Some((tuple, Ok(column))) = name
            .rsplit_once('.')
            .map(|(tuple, column)| (tuple, column.parse::<usize>()))
        else {
            return vec![];
        };
        let is_beside = |other: &FieldId| {
            self.shape[*other].within == self.shape[field].within
                && self.shape[*other]
                    .name
                    .to_lowercase()
                    .starts_with(&format!("{tuple}."))
        };
        let width = self.shape.tokens().filter(is_beside).count();
        let words = Vec::from_iter(
            tuple
                .split('_')
                .filter(|word| word.len() == 1 || !AFFIXES.contains(word)),
        );
        let own = match words[..] {
            [letters]
                if letters.len() == width
                    || (letters.len() == width + 1 && letters.ends_with('s')) =>
            {
                letters.get(column..=column)
            }
            _ => words.get(column).copied().filter(|_| words.len() == width),
        };
        // `xy2` has the statement's `x_2` and `y_2`.
        let (letters, number) =
            tuple.split_at(tuple.trim_end_matches(|c: char| c.is_ascii_digit()).len());
        let numbered = letters
            .get(column..=column)
            .filter(|_| letters.len() == width && !number.is_empty())
            .map(|letter| format!("{letter}_{number}"));
        let axes = [&["x", "y", "z"][..], &["h", "w"]].into_iter();
        let axis = axes.filter_map(|axes| Some(format!("{tuple}_{}", axes.get(column)?)));
        own.map(str::to_owned)
            .into_iter()
            .chain(numbered)
            .chain(axis)
            .chain([format!("{tuple}_{}", column + 1)])
            .collect()
    }
}

/// Whether `own` is such as `_n`, `xs`, `aa` or `a_list` for the statement's name.
fn is_variant(own: &str, name: &str) -> bool {
    let own = own.replace('_', "");
    let prefix = own.strip_suffix(name).filter(|prefix| prefix.len() != 1);
    own.strip_prefix(name)
        .into_iter()
        .chain(prefix)
        .any(|affix| AFFIXES.contains(&affix) || affix == name)
}
