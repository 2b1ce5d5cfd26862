//! Finds the fields of the names that the solution calls something else.
//!
//! A statement brings its names in much as the input has them. So for `1 ≤ A_i < B_i ≤ N` and
//! `edges: [(usize, usize); m]`, A is the first column that is left over and B the second. A name
//! gets a field only if every way to match the names that the samples allow agrees on it. Ways that
//! keep the order come first.

use super::lower::{Evidence, Refusal};
use super::names::{Key, Names};
use crate::input::constraints::read::{Author, Claim, Clause};
use crate::input::shape::FieldId;

/// Names that can be matched in more ways than this are not guessed at.
const MAX_WAYS: usize = 300;

/// A field for each of some names.
type Way = Vec<(Key, FieldId)>;
/// A claim, and the keys of its names.
type Keyed<'c> = (&'c Claim, Vec<Key>);
/// A name that has no field yet, and the fields that it may be, in reading order.
type Candidates = (Key, Vec<FieldId>);

/// Which names are matched to which fields, in turn. A bare name is a single value if one is left,
/// and else a value in a row. Last come `X_i` and `x`, for two variables that are both called `x`.
const PASSES: [fn(&Names, &Key, FieldId) -> bool; 5] = [
    |names, key, field| !key.is_indexed && names.fits(key, field),
    |names, key, field| key.is_indexed && names.fits(key, field),
    |names, key, field| !key.is_indexed && !names.fits(key, field),
    |names, key, field| key.is_indexed && !names.fits(key, field),
    |names, key, field| names.by_name(key).contains(&field),
];

/// Gives the names their fields, and returns those guesses.
///
/// The statement's names are matched as if nothing had been added to it: a typed `len <= 50` must
/// not keep `N` from being `len`. What the user added then helps with the names that are left.
pub fn match_by_position(names: &mut Names, clauses: &[Clause], evidence: Evidence) -> Way {
    let mut heard = Vec::from_iter(
        clauses
            .iter()
            .filter(|clause| clause.author == Author::Statement),
    );
    for key in misleading_keys(names, &keyed(names, &heard)) {
        names.chosen.insert(key, None);
    }
    let mut guessed = match_unknown(names, &heard, evidence);
    names.note_keys(clauses, Author::User);
    heard.extend(
        clauses
            .iter()
            .filter(|clause| clause.author == Author::User),
    );
    guessed.extend(match_unknown(names, &heard, evidence));
    guessed
}

fn keyed<'c>(names: &Names, clauses: &[&'c Clause]) -> Vec<Keyed<'c>> {
    let claims = clauses.iter().flat_map(|clause| &clause.claims).flatten();
    claims.map(|claim| (claim, names.keys(claim))).collect()
}

/// Matches the names that have no field yet, by what these clauses say.
fn match_unknown(names: &mut Names, clauses: &[&Clause], evidence: Evidence) -> Way {
    // A field is not left over if a clause that is not understood seems to name it.
    let unread = clauses.iter().filter(|clause| clause.claims.is_err());
    let mentioned = Vec::from_iter(unread.flat_map(|clause| names.mentioned_in(&clause.text)));
    let claims = keyed(names, clauses);
    let mut scopes = Vec::from_iter(names.in_order.iter().map(|key| key.kinds.clone()));
    scopes.sort();
    scopes.dedup();
    let mut guessed = vec![];
    for kinds in &scopes {
        for pass in PASSES {
            let matcher = Matcher {
                names,
                claims: &claims,
                evidence,
            };
            let mut free = names.free_fields(kinds);
            free.retain(|field| !mentioned.contains(field));
            let mut unknown = vec![];
            for key in &names.in_order {
                if key.kinds == *kinds && needs_field(names, key) {
                    let mut fields = free.clone();
                    fields.retain(|&field| {
                        pass(names, key, field) && matcher.allows(&[(key.clone(), field)])
                    });
                    unknown.push((key.clone(), fields));
                }
            }
            unknown.retain(|(_, fields)| !fields.is_empty());
            for (key, field) in matcher.certain_fields(unknown) {
                names.chosen.insert(key.clone(), Some(field));
                guessed.push((key, field));
            }
        }
    }
    guessed
}

/// A bare word of three letters, such as "MOD", is too often no value of the input to be matched.
fn needs_field(names: &Names, key: &Key) -> bool {
    let is_value = key.is_indexed || key.name.len() <= 2 || key.name.contains('_');
    is_value && names.fields(key).is_empty()
}

#[derive(Debug)]
struct Matcher<'a> {
    names: &'a Names<'a>,
    claims: &'a [Keyed<'a>],
    evidence: Evidence<'a>,
}

impl Matcher<'_> {
    /// The names whose field is the same in all of the likeliest ways.
    fn certain_fields(&self, unknown: Vec<Candidates>) -> Way {
        // A query's kind seldom has a name, so it is taken only if the names need it.
        let names = self.names;
        let mut values = unknown.clone();
        for (_, fields) in &mut values {
            fields.retain(|&field| Some(field) != names.kind && !names.shape.is_branched_on(field));
        }
        let mut ways = self.ways_in_order(values);
        if ways.is_empty() {
            ways = self.ways_in_order(unknown.clone());
        }
        // `C_i` may be bounded after `A_{i,j}`, and yet be read before it.
        if ways.is_empty() {
            ways = self.ways(&unknown, FieldId::ne);
        }
        let mut certain = ways.first().cloned().unwrap_or_default();
        certain.retain(|pair| ways.iter().all(|way| way.contains(pair)));
        certain
    }

    /// Bounds list `x_1, x_2, y_1, y_2` also where the input has `x_1 y_1 x_2 y_2`, so both of those
    /// count as the names' order.
    fn ways_in_order(&self, mut unknown: Vec<Candidates>) -> Vec<Way> {
        let number = |(key, _): &Candidates| key.name.rsplit_once('_')?.1.parse::<u8>().ok();
        let mut ways = self.ways(&unknown, FieldId::lt);
        if !unknown.iter().filter_map(number).is_sorted() {
            unknown.sort_by_key(number);
            ways.extend(self.ways(&unknown, FieldId::lt));
        }
        ways
    }

    /// The ways that the samples allow, among those in which each field `may_precede` the later ones.
    fn ways(
        &self,
        unknown: &[Candidates],
        may_precede: fn(&FieldId, &FieldId) -> bool,
    ) -> Vec<Way> {
        let mut ways: Vec<Way> = vec![vec![]];
        for (key, fields) in unknown {
            let mut longer = vec![];
            for way in &ways {
                for field in fields {
                    if way.iter().all(|(_, taken)| may_precede(taken, field)) {
                        longer.push([&way[..], &[(key.clone(), *field)]].concat());
                    }
                }
            }
            ways = longer;
            if ways.len() > MAX_WAYS {
                return vec![];
            }
        }
        ways.retain(|way| self.allows(way));
        ways
    }

    /// Whether, with these names matched to these fields, their claims give rules that the samples obey.
    fn allows(&self, way: &[(Key, FieldId)]) -> bool {
        let mut names = self.names.clone();
        for (key, field) in way {
            names.chosen.insert(key.clone(), Some(*field));
        }
        way.iter().all(|(key, _)| {
            let mut lowered = 0;
            let mut is_misfit = false;
            for (claim, keys) in self.claims {
                if keys
                    .iter()
                    .any(|own| own == key || own.for_all_kinds() == *key)
                {
                    match names.lower(claim, self.evidence) {
                        Ok(_) => lowered += 1,
                        Err(Refusal::Refuted(..)) => return false,
                        Err(Refusal::Because(_)) => is_misfit = true,
                        Err(Refusal::Unknown(_)) => {}
                    }
                }
            }
            // A claim that no rule can express says nothing against a field that has both its bounds.
            !is_misfit || lowered > 1
        })
    }
}

/// The names that match a field by their letters, but may well mean another.
fn misleading_keys(names: &Names, claims: &[Keyed]) -> Vec<Key> {
    let mut keys = names.in_order.clone();
    keys.retain(|key| !names.chosen.contains_key(key));
    let is_misleading = |key: &&Key| {
        let is_rival =
            |other: &Key| contests(names, key, other) && !are_one_value(names, key, other, claims);
        keys.iter().any(is_rival) || is_given_away(names, key) || may_be_shifted(names, key)
    };
    keys.iter().filter(is_misleading).cloned().collect()
}

/// Whether `other` matches the field of `key` just as well. `L_i` and `l_i` both match `l`.
fn contests(names: &Names, key: &Key, other: &Key) -> bool {
    let shape = names.shape;
    // `edges.0` and `x@2` are the solution's own names, and are never in doubt.
    let is_exact = |key: &Key| key.is_tuple || key.name.contains(['.', '@']);
    let is_in_scope = other.kinds == key.kinds || other.kinds.is_empty();
    if other.name == key.name || !is_in_scope || is_exact(key) || is_exact(other) {
        return false;
    }
    let [own, theirs] = [key, other].map(|key| names.by_name(key));
    if theirs.is_empty() {
        // A solution that reads `a` twice may have the statement's `B` in the second.
        let is_namesake = |&field: &FieldId| {
            shape[field].when.is_empty() && shape[field].name == shape[own[0]].name
        };
        return own.len() > 1 && own.iter().all(is_namesake) && other.is_indexed == key.is_indexed;
    }
    let is_wanted =
        |&field: &FieldId| names.fits(other, field) || !names.fits(key, field) || own.len() > 1;
    theirs
        .iter()
        .any(|field| own.contains(field) && is_wanted(field))
}

/// `H` and `h` are two names, unless no claim has both and the solution has only one field for them.
fn are_one_value(names: &Names, key: &Key, other: &Key, claims: &[Keyed]) -> bool {
    let [own, theirs] = [key, other].map(|key| key.name.to_lowercase().replace('_', ""));
    let is_spare = |&field: &FieldId| names.fits(key, field) || names.fits(other, field);
    own == theirs
        && !claims
            .iter()
            .any(|(_, keys)| keys.contains(key) && keys.contains(other))
        && names.by_name(key).len() == 1
        && !names.free_fields(&[]).iter().any(is_spare)
}

/// After "K is read as n", the statement's `N` is not `n`. A typed `n` still is.
fn is_given_away(names: &Names, key: &Key) -> bool {
    names.by_name(key).into_iter().any(|field| {
        let is_typed = names.shape[field].name == key.name || names.shape[field].label == key.name;
        let mut aliases = names.chosen.iter();
        !is_typed && aliases.any(|(other, own)| *own == Some(field) && other.kinds == key.kinds)
    })
}

/// A query `1 p x` that is read as `t, x, y` has the statement's x in `y`. So letters count for
/// nothing in a kind of query that has an unknown name before this one, or has no field left for one.
fn may_be_shifted(names: &Names, key: &Key) -> bool {
    let is_unknown = |other: &Key| other.kinds == key.kinds && names.fields(other).is_empty();
    let mut earlier = names.in_order.iter().take_while(|other| *other != key);
    let own = names
        .by_name(key)
        .into_iter()
        .find(|&field| names.is_in_query(field));
    let Some(own) = own.filter(|_| !key.kinds.is_empty()) else {
        return false;
    };
    let has_room_after = names.free_fields(&key.kinds).iter().any(|&free| free > own);
    earlier.any(is_unknown) || (!has_room_after && names.in_order.iter().any(is_unknown))
}
