//! The comparisons that a chain with dots stands for, such as `1 ≤ L_1 ≤ R_1 < L_2 ≤ … ≤ R_M ≤ N`.

use super::term::{Index, Relation, Term};
use std::ops::Range;

type Comparison = (Term, Relation, Term);

/// The part of a chain that goes through the rows of some arrays.
#[derive(Debug)]
struct Run<'a> {
    /// Its place among the chain's sides.
    sides: Range<usize>,
    /// The terms of its first row, and the relation that follows each.
    members: &'a [Term],
    relations: &'a [Relation],
    rows: Index,
}

/// There are none if the chain is not regular, or changes its direction.
pub fn comparisons(sides: &[Term], relations: &[Relation]) -> Option<Vec<Comparison>> {
    let all_are = |direction: fn(Relation) -> bool| {
        relations
            .iter()
            .all(|&relation| direction(relation) || relation == Relation::Equal)
    };
    let loosely = if all_are(Relation::is_rising) {
        Relation::AtMost
    } else if all_are(Relation::is_falling) {
        Relation::AtLeast
    } else {
        return None;
    };
    let run = Run::find(sides, relations)?;
    let mut comparisons = run.comparisons();

    // What stands at an end bounds every member. If it is equal to the end, it fixes that one too.
    let Range { start, end } = run.sides;
    for at in (0..start).chain(end - 1..relations.len()) {
        let [left, right] = [&sides[at], &sides[at + 1]];
        let relation = relations[at];
        let bound = if relation == Relation::Equal {
            loosely
        } else {
            relation
        };
        if at + 1 == start {
            comparisons.push((left.clone(), bound, run.in_any_row(0)));
        } else if at + 1 == end {
            comparisons.push((run.in_any_row(run.members.len() - 1), bound, right.clone()));
        }
        if relation == Relation::Equal || (at + 1 != start && at + 1 != end) {
            comparisons.push((left.clone(), relation, right.clone()));
        }
    }
    Some(comparisons)
}

fn row(side: &Term) -> Option<Term> {
    side.children()
        .last()
        .cloned()
        .filter(|_| matches!(side, Term::Name(..)))
}

impl<'a> Run<'a> {
    fn find(sides: &'a [Term], relations: &'a [Relation]) -> Option<Self> {
        let dots = sides.iter().position(|side| *side == Term::Dots)?;
        let start = sides[..dots]
            .iter()
            .position(|side| row(side).is_some_and(|row| row.integer().is_some()))?;
        let width = sides[start..dots]
            .iter()
            .take_while(|side| row(side) == row(&sides[start]))
            .count();
        let members = &sides[start..start + width];
        let place = |side: &Term| {
            members
                .iter()
                .position(|member| member.with_children([]) == side.with_children([]))
        };
        let after_dots = sides[dots + 1..]
            .iter()
            .take_while(|side| place(side).is_some())
            .count();
        let end = dots + 1 + after_dots;

        // Each member has to be followed by the same relation wherever it stands.
        let is_regular = |at: usize| {
            at == dots
                || place(&sides[at]).is_some_and(|place| relations[start + place] == relations[at])
        };
        if !(start..end - 1).all(is_regular) || sides[end..].contains(&Term::Dots) {
            return None;
        }
        Some(Self {
            sides: start..end,
            members,
            relations: &relations[start..start + width],
            rows: Index {
                name: Index::RUN.into(),
                first: row(&sides[start]),
                last: row(&sides[end - 1]),
            },
        })
    }

    fn member(&self, place: usize, row: Term) -> Term {
        let mut subscripts = self.members[place].children().to_vec();
        subscripts.pop();
        subscripts.push(row);
        self.members[place].with_children(subscripts)
    }

    fn in_any_row(&self, place: usize) -> Term {
        self.member(place, Term::Index(self.rows.clone().into()))
    }

    /// Those within a row, and then the one that links a row to the next.
    fn comparisons(&self) -> Vec<Comparison> {
        let last = self.members.len() - 1;
        let within = |place| {
            (
                self.in_any_row(place),
                self.relations[place],
                self.in_any_row(place + 1),
            )
        };
        let mut comparisons = Vec::from_iter((0..last).map(within));
        let but_last = Index {
            last: self.rows.last.clone().map(|last| last.plus(-1)),
            ..self.rows.clone()
        };
        let row = Term::Index(but_last.into());
        comparisons.push((
            self.member(last, row.clone()),
            self.relations[last],
            self.member(0, row.plus(1)),
        ));
        comparisons
    }
}
