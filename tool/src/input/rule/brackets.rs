//! Words whose round brackets match. The letters are drawn freely, and then repaired.

use super::kind::{Finished, Memory, RuleKind};
use super::planner::{Planned, Planner};
use crate::input::shape::{FieldId, Int, Point, Scope, Shape, cells};

const OPEN: Int = b'(' as Int;
const CLOSE: Int = b')' as Int;

/// The rule that the brackets among a word's letters match, as in `(a(b))` but not `)(`.
#[derive(Clone, Debug, PartialEq)]
pub struct Brackets(pub FieldId);

fn is_bracket(letter: &Int) -> bool {
    [OPEN, CLOSE].contains(letter)
}

/// The places of the brackets that have no partner, in ascending order.
fn unmatched(letters: &[Int]) -> Vec<usize> {
    let mut places: Vec<usize> = vec![];
    for (place, letter) in letters.iter().enumerate() {
        let partner = places.pop_if(|last| letters[*last] == OPEN && *letter == CLOSE);
        if partner.is_none() && is_bracket(letter) {
            places.push(place);
        }
    }
    places
}

impl RuleKind for Brackets {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of_array(self.0)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        unmatched(&scope.columns[self.0]).is_empty()
    }

    /// A word of nothing but brackets needs an even length.
    fn make_room(&self, field: FieldId, planner: &mut Planner) -> Planned {
        let options = planner.domains[self.0].options.as_ref();
        if field != self.0 || !options.is_some_and(|options| options.iter().all(is_bracket)) {
            return Ok(());
        }
        let length = planner.shape.array_of(field).count.clone();
        planner.require((length % 2).equals(0))
    }

    /// Rewrites the brackets that have no partner as nested pairs, so `))((` becomes `(())`. If
    /// their number is odd, the last becomes a letter that is no bracket.
    fn repair(&self, finished: &mut Finished) {
        let shape = finished.scope.shape;
        if finished.repeat != shape[self.0].within {
            return;
        }
        let filler = finished
            .plain_values(self.0, OPEN)
            .into_iter()
            .find(|letter| !is_bracket(letter));
        let mut word = Vec::from_iter(
            cells(shape, finished.repeat, finished.rows, self.0)
                .into_iter()
                .flatten(),
        );
        let places = unmatched(&Vec::from_iter(word.iter().map(|letter| **letter)));
        let pairs = places.len() / 2;
        for (rank, place) in places.into_iter().enumerate() {
            *word[place] = match rank {
                _ if rank < pairs => OPEN,
                _ if rank < 2 * pairs => CLOSE,
                _ => filler.unwrap_or(CLOSE),
            };
        }
    }
}
