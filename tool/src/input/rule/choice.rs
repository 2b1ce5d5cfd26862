//! Rules that say which values a field may have: a list of them, a list of words, or the primes.

use super::kind::{Memory, RuleKind};
use super::planner::{Planned, Planner};
use crate::input::shape::{Expr, FieldId, Int, Interval, Point, Scope, Shape, letters};
use std::collections::BTreeSet;

/// With these bases, the Miller–Rabin test is exact for every 64-bit number.
const WITNESSES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// The rule that a field has one of some listed values, such as the letters `.#` or the numbers 1,
/// 2.
#[derive(Clone, Debug, PartialEq)]
pub struct OneOf {
    pub field: FieldId,
    /// The allowed values, in ascending order.
    pub options: Vec<Int>,
}

/// The rule that a word is one of some listed words, such as `Yes` and `No`.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    pub word: FieldId,
    pub options: Vec<String>,
}

/// The rule that a field is a prime number.
#[derive(Clone, Debug, PartialEq)]
pub struct Prime(pub FieldId);

impl OneOf {
    pub fn new(field: FieldId, options: impl IntoIterator<Item = Int>) -> Self {
        let options = Vec::from_iter(BTreeSet::from_iter(options));
        Self { field, options }
    }
}

/// Requires a field to lie between the least and the greatest of some values. If there are no
/// values, that is a contradiction.
fn require_around(
    planner: &mut Planner,
    field: FieldId,
    values: impl IntoIterator<Item = Int>,
) -> Planned {
    match Interval::around(values) {
        Some(range) => planner.require_within(field, range.least, range.most),
        None => planner.require(Expr::Const(0)),
    }
}

impl RuleKind for OneOf {
    fn checkpoints(&self, _: &Shape) -> Vec<Point> {
        vec![Point::after(self.field)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        scope
            .last(self.field)
            .is_some_and(|value| self.options.binary_search(&value).is_ok())
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let options = planner.domains[self.field]
            .options
            .get_or_insert(self.options.clone());
        options.retain(|option| self.options.contains(option));
        require_around(planner, self.field, self.options.iter().copied())
    }
}

impl RuleKind for Words {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        Vec::from_iter(
            shape
                .letters_of(self.word)
                .map(|own| shape.end_of_array(own)),
        )
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        let spelling = scope
            .shape
            .letters_of(self.word)
            .map(|letters| &scope.columns[letters]);
        self.options
            .iter()
            .any(|word| letters(word).eq(spelling.into_iter().flatten().copied()))
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        let words = planner.domains[self.word]
            .words
            .get_or_insert(self.options.clone());
        words.retain(|word| self.options.contains(word));
        let lengths = Vec::from_iter(words.iter().map(|word| word.chars().count() as Int));
        require_around(planner, self.word, lengths)
    }
}

impl RuleKind for Prime {
    fn checkpoints(&self, _: &Shape) -> Vec<Point> {
        vec![Point::after(self.0)]
    }

    fn holds(&self, _: usize, scope: &Scope, _: &mut Memory) -> bool {
        scope.last(self.0).is_some_and(is_prime)
    }

    fn constrain(&self, planner: &mut Planner) -> Planned {
        planner.domains[self.0].is_prime = true;
        planner.require(Expr::Const(2).at_most(self.0))
    }
}

/// Whether a number is prime, by the Miller–Rabin test. No number over 64 bits counts as prime.
pub fn is_prime(number: Int) -> bool {
    let Ok(number @ 2..) = u64::try_from(number) else {
        return false;
    };
    if let Some(&divisor) = WITNESSES.iter().find(|&&witness| number % witness == 0) {
        return number == divisor;
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    let odd_part = (number - 1) >> twos;
    WITNESSES.iter().all(|&witness| {
        // Square and multiply, which raises the witness to the power `odd_part`.
        let mut power = 1;
        for bit in (0..=odd_part.ilog2()).rev() {
            power = times(power, power);
            if odd_part >> bit & 1 == 1 {
                power = times(power, witness);
            }
        }
        // Modulo a prime, that power is 1, or repeated squaring takes it through -1.
        let mut passes = power == 1;
        for _ in 0..twos {
            passes |= power == number - 1;
            power = times(power, power);
        }
        passes
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn primes_agree_with_trial_division_and_pseudoprimes_are_seen_through() {
        for number in -2..5000 {
            let has_divisor = (2..number).any(|divisor| number % divisor == 0);
            assert_eq!(
                super::is_prime(number),
                number >= 2 && !has_divisor,
                "{number}"
            );
        }
        assert!(super::is_prime((1 << 61) - 1));
        assert!(!super::is_prime(3_215_031_751) && !super::is_prime(1_000_000_007 * 998_244_353));
    }
}
