//! Finds the fields of the names that the solution calls something else.
//!
//! A name may be any field that no other name means and that the samples allow. If several ways
//! remain, the one in which the names keep their order counts, if there is just one.

use super::names::{Key, Names, names_in};
use super::readings::{Evidence, Failure};
use crate::input::constraints::read::Claim;
use crate::input::shape::FieldId;

/// Bounds the search: how often claims are bound and held against the samples.
const MAX_TRIALS: usize = 600;

type Way = Vec<(Key, FieldId)>;

#[derive(Debug)]
struct Search<'a> {
    names: &'a Names<'a>,
    /// Each with the keys of its names.
    claims: &'a [(&'a Claim, Vec<Key>)],
    evidence: Evidence<'a>,
    trials: usize,
}

/// Returns the meanings that it has guessed, and the fields that still have no name. `mentioned`
/// are the fields that a clause which is not understood seems to name.
pub fn match_by_position(
    names: &mut Names,
    claims: &[&Claim],
    mentioned: &[FieldId],
    evidence: Evidence,
) -> (Way, Vec<FieldId>) {
    let keys = names.in_order.clone();
    let claims = Vec::from_iter(claims.iter().map(|claim| (*claim, names.keys(claim))));
    names.doubt_contested(&claims);
    let mut scopes = Vec::from_iter(keys.iter().map(|key| key.kinds.clone()));
    scopes.sort();
    scopes.dedup();
    let mut guessed = vec![];
    let mut trials = 0;
    for kinds in &scopes {
        // A bare name is a scalar if it can be, and else a value in a row.
        for (is_indexed, must_fit) in [(false, true), (true, true), (false, false), (true, false)] {
            let is_due = |key: &&Key| {
                key.kinds == *kinds
                    && key.is_indexed == is_indexed
                    && names.fields(key).is_empty()
                    && (key.is_indexed || key.name.len() <= 2 || key.name.contains('_'))
            };
            let unknown = Vec::from_iter(keys.iter().filter(is_due));
            let mut free = names.free_fields(kinds);
            free.retain(|field| !mentioned.contains(field));
            let mut search = Search {
                names,
                claims: &claims,
                evidence,
                trials,
            };
            let way = search.best_way(&unknown, &free, must_fit);
            trials = search.trials;
            names
                .chosen
                .extend(way.iter().map(|(key, field)| (key.clone(), Some(*field))));
            guessed.extend(way);
        }
    }
    (guessed, names.free_fields(&[]))
}

impl Names<'_> {
    /// Forgets what a name means by its letters, where another name has as good a claim to that
    /// field, or may have one to a field of the same name.
    fn doubt_contested(&mut self, claims: &[(&Claim, Vec<Key>)]) {
        let shape = self.shape;
        let free = self.free_fields(&[]);
        // A pasted `N` and a typed `n` are one value, unless a claim has both or the solution has
        // something like `nn` to spare.
        let are_one = |key: &Key, other: &Key| {
            let lower = key.name.to_lowercase();
            let is_spare = |&field: &FieldId| {
                self.fits(key, field)
                    && (shape[field].name.starts_with(&lower)
                        || shape[field].name.ends_with(&lower))
            };
            let meet = claims
                .iter()
                .any(|(_, own)| own.contains(key) && own.contains(other));
            lower.replace('_', "") == other.name.to_lowercase().replace('_', "")
                && !meet
                && !free.iter().any(is_spare)
        };
        let by_name = Vec::from_iter(
            self.in_order
                .iter()
                .filter(|key| !self.chosen.contains_key(key))
                .map(|key| (key, self.by_name(key))),
        );
        let mut doubted = vec![];
        for (key, fields) in &by_name {
            let fit = |key: &Key, field: &FieldId| self.fits(key, *field);
            let contests = |(other, theirs): &(&Key, Vec<FieldId>)| {
                let is_other_value = other.name != key.name
                    && !are_one(key, other)
                    && (other.kinds == key.kinds || other.kinds.is_empty())
                    && !other.name.contains(['.', '@'])
                    && !key.name.contains(['.', '@']);
                let takes_over = theirs
                    .iter()
                    .any(|field| fields.contains(field) && (fit(other, field) || !fit(key, field)));
                let namesakes_in_turn = fields.len() > 1
                    && fields.iter().all(|&field| {
                        shape[field].when.is_empty() && shape[field].name == shape[fields[0]].name
                    });
                is_other_value
                    && (takes_over
                        || (namesakes_in_turn
                            && theirs.is_empty()
                            && other.is_indexed == key.is_indexed))
            };
            let is_given_away = |&field: &FieldId| {
                let mut aliases = self.chosen.iter();
                ![&shape[field].name, &shape[field].label].contains(&&key.name)
                    && aliases.any(|(other, own)| *own == Some(field) && other.kinds == key.kinds)
            };
            if by_name.iter().any(contests)
                || fields.iter().any(is_given_away)
                || self.may_be_shifted(key)
            {
                doubted.push((*key).clone());
            }
        }
        self.chosen
            .extend(doubted.into_iter().map(|key| (key, None)));
    }

    /// A query `1 p x` that is read as `t, x, y` has the statement's x in `y`.
    fn may_be_shifted(&self, key: &Key) -> bool {
        let is_operand = |field| self.kind.is_some_and(|kind| self.shape.sees(field, kind));
        let mut earlier = self.in_order.iter().take_while(|other| *other != key);
        !key.kinds.is_empty()
            && self.by_name(key).into_iter().any(is_operand)
            && earlier.any(|other| other.kinds == key.kinds && self.fields(other).is_empty())
    }

    /// The fields that no name means in queries of these kinds. A query's kind seldom has a name.
    pub fn free_fields(&self, kinds: &[i128]) -> Vec<FieldId> {
        let applies = |key: &&Key| {
            kinds.is_empty()
                || key.kinds.is_empty()
                || key.kinds.iter().any(|kind| kinds.contains(kind))
        };
        let keys = self.in_order.iter().filter(applies);
        let taken = Vec::from_iter(keys.flat_map(|key| self.fields(key)));
        let is_in_scope = |field: FieldId| {
            self.is_read_for(field, kinds)
                && (kinds.is_empty()
                    || self
                        .kind
                        .is_some_and(|kind| kind != field && self.shape.sees(field, kind)))
        };
        self.shape
            .tokens()
            .filter(|field| !taken.contains(field) && is_in_scope(*field))
            .collect()
    }
}

impl Search<'_> {
    fn best_way(&mut self, unknown: &[&Key], free: &[FieldId], must_fit: bool) -> Way {
        let mut candidates = vec![];
        for &key in unknown {
            let fitting = free
                .iter()
                .copied()
                .filter(|&field| self.names.fits(key, field) == must_fit);
            let fields =
                Vec::from_iter(fitting.filter(|&field| self.allows(&vec![(key.clone(), field)])));
            if !fields.is_empty() {
                candidates.push((key, fields));
            }
        }
        // The kind of a query comes last, as it seldom has a name.
        let is_spoken_of = self
            .claims
            .iter()
            .any(|(claim, _)| names_in(claim).iter().any(|name| name.is_kind()));
        let is_value = |&field: &FieldId| {
            let is_kind =
                self.names.shape.is_tag(field) || (is_spoken_of && Some(field) == self.names.kind);
            !is_kind
        };
        let values = |(key, fields): &(_, Vec<FieldId>)| {
            (
                *key,
                Vec::from_iter(fields.iter().copied().filter(is_value)),
            )
        };
        let without_kinds = Vec::from_iter(candidates.iter().map(values));
        let mut ways = self.ways_in_order(without_kinds);
        if ways.is_empty() {
            ways = self.ways_in_order(candidates.clone());
        }
        if ways.is_empty() {
            ways = self.ways(&candidates, false);
        }
        let certain = ways
            .first()
            .into_iter()
            .flatten()
            .filter(|pair| ways.iter().all(|way| way.contains(pair)));
        certain
            .filter(|_| self.trials < MAX_TRIALS)
            .cloned()
            .collect()
    }

    /// Bounds name `x_1, x_2` together, whether the input has them so or as `x_1 y_1 x_2 y_2`.
    fn ways_in_order(&mut self, mut candidates: Vec<(&Key, Vec<FieldId>)>) -> Vec<Way> {
        let number = |(key, _): &(&Key, _)| key.name.rsplit_once('_')?.1.parse::<u8>().ok();
        let mut ways = self.ways(&candidates, true);
        if !candidates.iter().filter_map(number).is_sorted() {
            candidates.sort_by_key(number);
            ways.extend(self.ways(&candidates, true));
        }
        ways
    }

    fn ways(&mut self, candidates: &[(&Key, Vec<FieldId>)], keeps_order: bool) -> Vec<Way> {
        let mut ways: Vec<Way> = vec![vec![]];
        for (at, (key, fields)) in candidates.iter().enumerate() {
            let mut longer = vec![];
            for way in &ways {
                let is_open = |field: &&FieldId| {
                    way.iter().all(|(_, taken)| {
                        if keeps_order {
                            taken < *field
                        } else {
                            taken != *field
                        }
                    })
                };
                let leaves_room = |field: &&FieldId| {
                    !keeps_order
                        || candidates[at + 1..]
                            .iter()
                            .all(|(_, later)| later.last() > Some(*field))
                };
                for &field in fields.iter().filter(is_open).filter(leaves_room) {
                    let way = [&way[..], &[((*key).clone(), field)]].concat();
                    if self.allows(&way) {
                        longer.push(way);
                    }
                }
            }
            ways = longer;
        }
        ways
    }

    /// Whether the claims that have the last name of a way can be read so.
    fn allows(&mut self, way: &Way) -> bool {
        self.trials += 1;
        let Some((key, _)) = way.last().filter(|_| self.trials < MAX_TRIALS) else {
            return false;
        };
        let mut names = self.names.clone();
        names
            .chosen
            .extend(way.iter().map(|(key, field)| (key.clone(), Some(*field))));
        let has_key =
            |own: &Key| own == key || (key.kinds.is_empty() && own.for_all_kinds() == *key);
        let claims = self
            .claims
            .iter()
            .filter(|(_, keys)| keys.iter().any(has_key));
        let results = Vec::from_iter(claims.map(|(claim, _)| names.bind(claim, self.evidence)));
        let is_refuted = results
            .iter()
            .any(|result| matches!(result, Err(Failure::Refuted(..))));

        let is_misfit = results
            .iter()
            .any(|result| matches!(result, Err(Failure::Inexpressible)));
        !is_refuted && (!is_misfit || results.iter().filter(|result| result.is_ok()).count() > 1)
    }
}
