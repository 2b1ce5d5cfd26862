//! Which fields each of a statement's names means. A name means the same throughout the file.

use super::likeness::{Likeness, likeness};
use crate::input::constraints::read::{
    Author, Claim, Clause, Property, Proposition, Relation, Term, Unnamed,
};
use crate::input::roles::{Role, Roles};
use crate::input::shape::{FieldId, FieldType, Int, Op, Shape};
use std::collections::{HashMap, HashSet};
use std::fmt;

/// A name, with what tells it from its namesakes. A statement may have both `W` and `W_i`, and may
/// give `x` another meaning in each kind of query.
#[derive(Clone, Debug, Default, Hash, PartialEq, Eq)]
pub struct Key {
    pub name: String,
    pub is_indexed: bool,
    /// It means every column of a tuple, as `P_{i,j}` does for `p: [(u8, u8); n]`.
    pub is_tuple: bool,
    /// The kinds of query that it is limited to, if any.
    pub kinds: Vec<Int>,
}

#[derive(Clone, Debug)]
pub struct Names<'a> {
    pub shape: &'a Shape,
    /// The field that says which kind a query is.
    pub kind: Option<FieldId>,
    /// The statement's names, in the order of their first mention. Those that only the user's own
    /// lines have are added later.
    pub in_order: Vec<Key>,
    /// The meanings that overrule a key's letters. `None` means that the letters mislead.
    pub chosen: HashMap<Key, Option<FieldId>>,
    /// The fields that the solution reads as decimals and that the text says are integers.
    pub integers: Vec<FieldId>,
    /// The names that have an index somewhere in the file.
    arrays: HashSet<String>,
    /// The subscript that the text suggests for a name's first row.
    first_rows: HashMap<String, Int>,
}

/// What speaks against a field as the meaning of a name, the weightiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// In "for queries of type 1, x ≤ 9", the query's own `x` beats one that is read before it.
    is_outside_query: bool,
    has_other_dimensions: bool,
    /// In a plain `x_i ≤ 9`, an array `x` beats an `x` that some query has.
    is_in_branch: bool,
    likeness: Likeness,
    is_kind: bool,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.name.split_once('_') {
            _ if !self.is_indexed => f.write_str(&self.name),
            Some((table, column)) if column.parse::<u8>().is_ok() => {
                write!(f, "{table}_{{i,{column}}}")
            }
            _ => write!(f, "{}_i", self.name),
        }
    }
}

impl Key {
    fn new(name: impl Into<String>, is_indexed: bool, kinds: &[Int]) -> Self {
        Self {
            name: name.into(),
            is_indexed,
            is_tuple: false,
            kinds: kinds.to_vec(),
        }
    }

    pub fn for_all_kinds(&self) -> Self {
        Self {
            kinds: vec![],
            ..self.clone()
        }
    }
}

/// What a subscript shows about the number of an array's first row: 0 for `A_0`, and for `A_K`
/// beside `0 ≤ K`; 1 for `A_{N+1}`; and 2 for the rows from 2 to N.
fn suggested_first_row(row: &Term, claim: &Claim, claims: &[&Claim]) -> Option<Int> {
    let may_be_zero = claims.iter().any(|other| match &other.body {
        Proposition::Compare(low, Relation::AtMost, Term::Name(name, _)) => {
            low.integer() == Some(0) && row.name() == Some(name)
        }
        _ => false,
    });
    let (first, last) = match row {
        Term::Index(index) => {
            let range = claim.range(index);
            (range.first, range.last)
        }
        fixed => (Some(fixed.clone()), Some(fixed.clone())),
    };
    match (first.and_then(|first| first.integer()), last) {
        (first, _) if may_be_zero || first == Some(0) => Some(0),
        (Some(2), Some(Term::Name(..))) => Some(2),
        (_, Some(Term::Binary(Op::Add, size, step)))
            if size.as_index().is_none() && *step == 1.into() =>
        {
            Some(1)
        }
        _ => None,
    }
}

impl<'a> Names<'a> {
    pub fn new(shape: &'a Shape, roles: &Roles, clauses: &[Clause]) -> Self {
        let claims = Clause::all_claims(clauses);
        let kinds = shape
            .tokens()
            .filter(|&field| roles[field] == Role::Kind && shape.is_integer(field));
        // Of several, "type 1" means the one that the solution branches on, or else the last.
        let kind = kinds.max_by_key(|&field| shape.is_branched_on(field));
        let mut names = Self {
            shape,
            kind,
            in_order: vec![],
            chosen: HashMap::new(),
            integers: vec![],
            arrays: HashSet::new(),
            first_rows: HashMap::new(),
        };
        for claim in &claims {
            names.note_subscripts(claim, &claims);
        }
        names.note_keys(clauses, Author::Statement);
        for claim in &claims {
            names.note_alias(claim);
        }
        names.integers = claims
            .iter()
            .flat_map(|claim| names.whole_decimals(claim))
            .collect();
        names
    }

    fn note_subscripts(&mut self, claim: &Claim, claims: &[&Claim]) {
        for term in claim.parts() {
            let (Some(name), Some(row)) = (term.name(), term.subscripts().last()) else {
                continue;
            };
            if let Some(first) = suggested_first_row(row, claim, claims) {
                let known = self.first_rows.entry(name.to_owned()).or_insert(first);
                *known = first.min(*known);
            }
            if term.has(|part| matches!(part, Term::Index(_))) {
                self.arrays.insert(name.to_owned());
            }
        }
    }

    /// Adds the names of one author's clauses to `in_order`.
    pub fn note_keys(&mut self, clauses: &[Clause], author: Author) {
        for clause in clauses.iter().filter(|clause| clause.author == author) {
            let claims = clause.claims.iter().flatten();
            let mut keys = Vec::from_iter(claims.flat_map(|claim| self.keys(claim)));
            keys.sort_by_key(|key| clause.place_of(&key.name));
            for key in keys {
                if !self.in_order.contains(&key) {
                    self.in_order.push(key);
                }
            }
        }
    }

    /// Takes in "N is read as len". The line may write `n` for the file's `N`, or `A` for its `A_i`.
    fn note_alias(&mut self, claim: &Claim) {
        let Proposition::ReadAs(ours, theirs) = &claim.body else {
            return;
        };
        let [Some(mut key), Some(theirs)] =
            [ours, theirs].map(|term| Some(self.key(term, &claim.kinds())?.0))
        else {
            return;
        };
        let mut namesakes = self.in_order.clone();
        namesakes.retain(|other| other.name.eq_ignore_ascii_case(&key.name));
        let nearest = namesakes
            .into_iter()
            .min_by_key(|other| (*other != key, other.name != key.name));
        if let Some(Key {
            name, is_indexed, ..
        }) = nearest
        {
            key = Key::new(name, is_indexed, &key.kinds);
        }
        if let Some(&field) = self.by_name(&theirs).first() {
            self.chosen.insert(key, Some(field));
        }
    }

    /// The fields that the solution reads as decimals, and that a claim says are integers.
    pub fn whole_decimals(&self, claim: &Claim) -> Vec<FieldId> {
        let mut fields = match &claim.body {
            Proposition::AllIntegers => self.shape.tokens().collect(),
            Proposition::Is(Property::Integer, term) => match self.key(term, &claim.kinds()) {
                Some((key, _)) => self.fields(&key),
                None => vec![],
            },
            _ => vec![],
        };
        fields.retain(|&field| self.shape[field].kind == FieldType::Decimal);
        fields
    }

    /// The key of a term that is a name, and the subscripts that pick rows. Those of `S_x` and
    /// `H_1` may be part of the name instead.
    pub fn key<'t>(&self, term: &'t Term, kinds: &[Int]) -> Option<(Key, &'t [Term])> {
        let name = term.name()?;
        let subscripts = term.subscripts();
        let array = Key::new(name, true, kinds);
        let is_read = |key: &Key| !self.by_name(key).is_empty();
        match subscripts {
            // A bare `A` is the array `A_i`, unless the solution has a plain number `a` for it.
            [] => {
                let bare = Key::new(name, false, kinds);
                let is_number =
                    |&field: &FieldId| self.shape.is_scalar(field) && !self.shape.is_word(field);
                if !self.arrays.contains(name) || self.by_name(&bare).iter().any(is_number) {
                    return Some((bare, subscripts));
                }
            }
            [only] => {
                let suffix = only.integer().map(|number| number.to_string());
                if let Some(suffix) = only.bare_name().or(suffix.as_deref()) {
                    let whole = Key::new(format!("{name}_{suffix}"), false, kinds);
                    if is_read(&whole) || !(self.arrays.contains(name) || is_read(&array)) {
                        return Some((whole, &[]));
                    }
                }
            }
            // Where the solution has no table of that name, `X_{i,1}` is a column of its own, and the
            // j of `P_{i,j}` may run over the columns of a tuple.
            [row, column] if row.as_index().is_some() && !is_read(&array) => {
                let tuple = Key {
                    is_tuple: true,
                    ..array.clone()
                };
                if let Some(number) = column.integer() {
                    return Some((
                        Key::new(format!("{name}_{number}"), true, kinds),
                        &subscripts[..1],
                    ));
                } else if matches!(column, Term::Index(_)) && is_read(&tuple) {
                    return Some((tuple, &subscripts[..1]));
                }
            }
            _ => {}
        }
        Some((array, subscripts))
    }

    /// The names in a claim. Where `S_x` is the variable `sx`, its `x` is no name of its own.
    pub fn names_in<'c>(&self, claim: &'c Claim) -> Vec<&'c Term> {
        let mut names = vec![];
        let mut suffixes: Vec<&Term> = vec![];
        for term in claim.parts() {
            if !term.is_name() || suffixes.contains(&term) || self.is_row_number(term, claim) {
                continue;
            }
            if let Some((_, [])) = self.key(term, &claim.kinds()) {
                suffixes.extend(term.subscripts());
            }
            names.push(term);
        }
        names
    }

    /// Whether a term is the `i` of `x < i`, said of the i-th query. In `1 ≤ i` it can only be a value.
    fn is_row_number(&self, term: &Term, claim: &Claim) -> bool {
        term.bare_name() == Some("i")
            && self
                .fields(&Key::new("i", false, &claim.kinds()))
                .is_empty()
            && claim.body.has(|part| part.is_name() && part != term)
    }

    /// The keys of a claim that need a field.
    pub fn keys(&self, claim: &Claim) -> Vec<Key> {
        use Proposition::{Is, ReadAs};
        if matches!(claim.body, Is(Property::Integer, _) | ReadAs(..)) {
            return vec![];
        }
        // The `o` and `x` of `S_i = o, x` may stand for themselves.
        let mut claim = claim.clone();
        for (left, _, right) in claim.equations_mut() {
            let are_letters = right
                .items()
                .iter()
                .all(|option| option.bare_name().is_some());
            if are_letters && !left.children().is_empty() {
                *right = 0.into();
            }
        }
        let names = self.names_in(&claim).into_iter();
        names
            .filter_map(|term| Some(self.key(term, &claim.kinds())?.0))
            .collect()
    }

    /// The subscript of an array's first row. Unless the text shows otherwise it is 1, but an array
    /// of N + 1 values is `A_0` to `A_N`, and arrays of one length all count from 0 if one does.
    pub fn first_row(&self, term: &Term, field: FieldId) -> Int {
        let count = &self.shape.array_of(field).count;
        let is_beside_zero = |key: &Key| {
            let is_as_long = |&other: &FieldId| self.shape.array_of(other).count == *count;
            self.first_rows.get(&key.name) == Some(&0) && self.fields(key).iter().any(is_as_long)
        };
        let suggested = term.name().and_then(|name| self.first_rows.get(name));
        match (suggested, count.split_offset().1) {
            (Some(0), _) | (None, 1) => 0,
            (None, _) if self.in_order.iter().any(is_beside_zero) => 0,
            (Some(2), -1) => 2,
            _ => 1,
        }
    }

    /// Whether a term is a bare name that the file gives an index elsewhere.
    pub fn is_array(&self, term: &Term) -> bool {
        term.bare_name()
            .is_some_and(|name| self.arrays.contains(name))
    }

    /// The fields that a key means. There are several if each branch reads its own `x`.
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

    /// The fields that the words of a clause may name, for a clause that is not understood.
    pub fn mentioned_in(&self, text: &str) -> Vec<FieldId> {
        let mut fields = vec![];
        for word in text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_') {
            let name = word.split('_').next().unwrap_or(word);
            // A lone "a" is the article.
            if !["", "a"].contains(&word) {
                let is_indexed = name != word || self.arrays.contains(name);
                fields.extend(self.fields(&Key::new(name, is_indexed, &[])));
            }
        }
        fields
    }

    /// The fields that "the grid", "the string" and the like may be.
    pub fn unnamed(&self, what: Unnamed) -> Vec<FieldId> {
        let shape = self.shape;
        let fits = |&field: &FieldId| match what {
            Unnamed::Kind => Some(field) == self.kind,
            Unnamed::Grid => shape.is_word(field) && !shape.is_scalar(field),
            Unnamed::Word | Unnamed::Words => shape.is_word(field),
            Unnamed::Array => {
                shape.is_integer(field) && !shape.is_scalar(field) && shape.is_alone(field)
            }
        };
        shape.tokens().filter(fits).collect()
    }

    /// Whether a field is in a query, from its kind on.
    pub fn is_in_query(&self, field: FieldId) -> bool {
        self.kind.is_some_and(|kind| self.shape.sees(field, kind))
    }

    /// Whether the solution reads a field in a query of one of these kinds. No kinds mean any.
    pub fn is_read_for(&self, field: FieldId, kinds: &[Int]) -> bool {
        let Some(kind_field) = self.kind else {
            return true;
        };
        let is_read = |&kind: &Int| {
            let mut branches = self.shape[field].when.iter();
            branches.all(|branch| branch.with(kind_field, kind).constant() != Some(0))
        };
        kinds.is_empty() || kinds.iter().any(is_read)
    }

    /// Whether a field has the dimensions that a key suggests. A word suits both `S` and `S_i`.
    pub fn fits(&self, key: &Key, field: FieldId) -> bool {
        self.shape.is_word(field) || key.is_indexed != self.shape.is_scalar(field)
    }

    /// The fields whose names are nearest to a key's.
    pub fn by_name(&self, key: &Key) -> Vec<FieldId> {
        let rank = |field: FieldId| self.rank(key, field);
        let best = self.shape.tokens().filter_map(rank).min();
        let fields = self.shape.tokens();
        fields
            .filter(|&field| best.is_some() && rank(field) == best)
            .collect()
    }

    fn rank(&self, key: &Key, field: FieldId) -> Option<Rank> {
        let shape = self.shape;
        let likeness = if key.is_tuple {
            let (tuple, _) = shape[field].name.split_once('.')?;
            tuple
                .eq_ignore_ascii_case(&key.name)
                .then_some(Likeness::Column)?
        } else {
            likeness(shape, &key.name, field)?
        };
        // `A_i` can be a number outside all loops only as one of `a1`, `a2` and `a3`.
        let is_possible = match likeness {
            Likeness::Family => key.is_indexed && shape.is_scalar(field),
            _ => !key.is_indexed || shape.is_word(field) || !shape.nest(field).is_empty(),
        };
        let is_for_any_kind = key.kinds.is_empty();
        (is_possible && self.is_read_for(field, &key.kinds)).then(|| Rank {
            is_outside_query: is_for_any_kind || !self.is_in_query(field),
            has_other_dimensions: !self.fits(key, field),
            is_in_branch: is_for_any_kind && key.is_indexed && !shape[field].when.is_empty(),
            likeness,
            is_kind: Some(field) == self.kind,
        })
    }

    /// The fields that no name means, among those of a query of these kinds if any are given. The
    /// kind itself is left out then, since it seldom has a name.
    pub fn free_fields(&self, kinds: &[Int]) -> Vec<FieldId> {
        let mut free = Vec::from_iter(self.shape.tokens());
        if !kinds.is_empty() {
            free.retain(|&field| {
                Some(field) != self.kind
                    && self.is_in_query(field)
                    && self.is_read_for(field, kinds)
            });
        }
        for key in &self.in_order {
            let is_for_all = kinds.is_empty() || key.kinds.is_empty();
            if is_for_all || key.kinds.iter().any(|kind| kinds.contains(kind)) {
                let taken = self.fields(key);
                free.retain(|field| !taken.contains(field));
            }
        }
        free
    }
}
