//! Words whose round brackets match.

use super::kind::{Finished, Memory, RuleKind};
use super::planner::{Planned, Planner};
use crate::input::shape::{FieldId, Int, Op, Point, Scope, Shape, cells};

const OPEN: Int = b'(' as Int;
const CLOSE: Int = b')' as Int;

/// Each `(` among these letters has its `)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Brackets(pub FieldId);

fn is_bracket(letter: &Int) -> bool {
    [OPEN, CLOSE].contains(letter)
}

/// The places of the brackets that have no partner, in ascending order.
fn unmatched(letters: &[Int]) -> Vec<usize> {
    let mut places: Vec<usize> = vec![];
    for (place, letter) in letters
        .iter()
        .enumerate()
        .filter(|(_, letter)| is_bracket(letter))
    {
        let partner = places.pop_if(|last| letters[*last] == OPEN && *letter == CLOSE);
        places.extend(partner.is_none().then_some(place));
    }
    places
}

impl RuleKind for Brackets {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        vec![shape.end_of(shape[self.0].within)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        unmatched(&scope.columns[self.0]).is_empty()
    }

    fn make_room(&self, field: FieldId, planner: &mut Planner) -> Planned {
        let options = planner.domains[self.0].options.as_ref();
        if field != self.0 || !options.is_some_and(|options| options.iter().all(is_bracket)) {
            return Ok(());
        }
        let length = planner.shape.array_of(field).count.clone();
        planner.require(length.op(Op::Rem, 2).op(Op::Eq, 0))
    }

    /// Nests the brackets that have no partner. An odd one out becomes another letter.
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
