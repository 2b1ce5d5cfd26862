//! A normal form for formulas, in which those that differ only in how they are written are equal.
//!
//! A statement's `N(N-1)/2` and a solution's `(n * n - n) / 2` are the same length. Sums and
//! products are multiplied out into a polynomial. Any other operation, such as that division or a
//! `min`, is an opaque factor whose operands are in normal form. So `min(N, 100)` is never `N`.

use super::expr::{Expr, Int, Op};
use std::collections::BTreeMap;

/// A product that would have more terms than this is not multiplied out. Each further bracket of
/// `(A+B)(C+D)(E+F)…` doubles them.
const MAX_TERMS: usize = 64;

/// Some factors and their coefficient. `2NM` is `([N, M], 2)`, and 3 is `([], 3)`.
type Monomial = (Vec<Factor>, Int);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    /// A value of the input, such as a field or a row's index.
    Value(Expr),
    Operation(Op, [Vec<Monomial>; 2]),
}

impl Expr {
    /// `self - other`, if that is the same whatever the input. `2N + 1` exceeds `N + N` by 1.
    pub fn excess_over(&self, other: &Self) -> Option<Int> {
        match &normal_form(&(self.clone() - other.clone()))[..] {
            [] => Some(0),
            [(factors, constant)] if factors.is_empty() => Some(*constant),
            _ => None,
        }
    }
}

/// The terms of a formula in a fixed order, with like terms added up and those that cancel dropped.
fn normal_form(expr: &Expr) -> Vec<Monomial> {
    let mut sums = BTreeMap::<_, Int>::new();
    for (mut factors, coefficient) in terms(expr) {
        factors.sort();
        let sum = sums.entry(factors).or_default();
        *sum = sum.saturating_add(coefficient);
    }
    sums.into_iter().filter(|term| term.1 != 0).collect()
}

/// Multiplies a formula out: `(N + 1) × N` gives the terms `N × N` and `N`.
fn terms(expr: &Expr) -> Vec<Monomial> {
    let (op, left, right) = match expr.clone() {
        Expr::Const(value) => return vec![(vec![], value)],
        Expr::Binary(op, left, right) => (op, *left, *right),
        value => return vec![(vec![Factor::Value(value)], 1)],
    };
    match (op, &left, &right) {
        (Op::Sub, ..) => return terms(&(left + right * -1)),
        (Op::Pow, Expr::Field(_), Expr::Const(2)) => return terms(&(left.clone() * left)),
        // `n.saturating_sub(1)` rows are as many as `N - 1` rows, since a negative count is none.
        (Op::Max, _, Expr::Const(0)) => return terms(&left),
        _ => {}
    }
    let mut operands = [&left, &right].map(normal_form);
    match (op, &operands) {
        (Op::Add, _) => return operands.concat(),
        (Op::Mul, [a, b]) if a.len() * b.len() <= MAX_TERMS => return product(a, b),
        (Op::Min | Op::Max, _) => operands.sort(),
        _ => {}
    }
    vec![(vec![Factor::Operation(op, operands)], 1)]
}

fn product(left: &[Monomial], right: &[Monomial]) -> Vec<Monomial> {
    let mut terms = vec![];
    for (factors, a) in left {
        for (more, b) in right {
            terms.push(([&factors[..], more].concat(), a.saturating_mul(*b)));
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use crate::input::shape::read;

    #[test]
    fn formulas_differ_by_a_constant_only_if_they_do_for_every_input() {
        for (left, right, excess) in [
            ("n * m", "m * n", Some(0)),
            ("2 * n + 1", "n + n", Some(1)),
            ("(n + 1) * m", "n * m + m + 2", Some(-2)),
            ("n * (n - 1) / 2", "(n * n - n) / 2", Some(0)),
            ("(n - 1) * n / 2", "n * (n - 1) / 2 - 1", Some(1)),
            ("n.pow(2)", "n * n", Some(0)),
            ("(1 << n) - 1", "2usize.pow(n)", Some(-1)),
            ("n.min(m)", "m.min(n)", Some(0)),
            ("n.saturating_sub(1)", "n - 1", Some(0)),
            ("n", "m", None),
            ("n.min(100)", "n", None),
            ("n.max(100)", "100", None),
            ("n % 1000", "n", None),
            ("n / 100", "0", None),
            ("n / 2 * 2", "n", None),
        ] {
            let body = format!("n: usize, m: usize, a: [u8; {left}], b: [u8; {right}]");
            let shape = read(&format!("fn main() {{ input! {{ {body} }} }}")).unwrap();
            let [_, a, b] = &*shape.repeats else {
                panic!("{shape:?}");
            };
            assert_eq!(a.count.excess_over(&b.count), excess, "{left}, {right}");
        }
    }
}
