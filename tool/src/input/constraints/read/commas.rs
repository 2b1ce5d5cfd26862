//! Tells a comma that lists terms, as in `1 ≤ A, B ≤ N`, from one that ends a formula, as in
//! `1 ≤ A ≤ N, 1 ≤ B ≤ M`.

use super::term::{Relation, Term};

/// What the commas in a chain do. Of two verdicts on one chain, the later variant counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Commas {
    ListTerms,
    /// In `a ≤ b, c ≤ d` the comma may do either.
    Ambiguous,
    EndFormula,
}

/// `sides` has the terms between each two relations: `[1], [A, B], [N]` for `1 ≤ A, B ≤ N`.
pub fn commas(sides: &[Vec<Term>], relations: &[Relation]) -> Commas {
    let verdicts = (0..sides.len()).map(|at| in_side(sides, relations, at));
    verdicts.max().unwrap_or(Commas::ListTerms)
}

fn in_side(sides: &[Vec<Term>], relations: &[Relation], at: usize) -> Commas {
    let side = &sides[at];
    let before = relations[..at].last();
    let after = relations.get(at);
    // The last side of `x = 1, 2` lists options.
    if side.len() == 1 || (before, after) == (Some(&Relation::Equal), None) {
        return Commas::ListTerms;
    }
    // In `A ≤ 9, B ≤ 5` and in `A ≤ B, A ≤ C`, the middle is no list that anyone would write.
    let has_constant = side
        .iter()
        .any(|term| term.is_constant() && *term != Term::Dots);
    let earlier = sides[..at].concat();
    if has_constant || side[1..].iter().any(|term| earlier.contains(term)) {
        return Commas::EndFormula;
    }
    let (Some(before), Some(after)) = (before, after) else {
        return Commas::ListTerms;
    };
    // No chain turns round, as `A ≤ B, C ≥ D` would.
    if !before.is_order() || !after.is_order() || before.is_rising() != after.is_rising() {
        return Commas::EndFormula;
    }
    let is_like_side = |term: &Term| {
        let is_in_array = term.has(Term::is_element);
        is_in_array == side[0].has(Term::is_element) && (is_in_array || term.bare_name().is_some())
    };
    let floor = &sides[0][0];
    let are_names = side
        .iter()
        .all(|term| term.is_name() || *term == Term::Dots);
    if at == 1 && (floor.is_constant() || (are_names && !is_like_side(floor))) {
        // `1 ≤ A, B ≤ N` and `K ≤ A_i, B_i ≤ N` begin with a floor, which is unlike what it bounds.
        Commas::ListTerms
    } else if at > 1 && !side.iter().all(is_like_side) {
        // In `1 ≤ A_i ≤ N, B_i ≤ M` the first formula is whole at the comma.
        Commas::EndFormula
    } else {
        Commas::Ambiguous
    }
}
