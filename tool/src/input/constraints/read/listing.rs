//! Tells a comma that lists terms from one that ends a formula.

use super::term::{Relation, Term};

/// What the commas in a chain do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listing {
    /// They list terms that the same is true of, as in `1 ≤ A, B ≤ N`.
    Plain,
    /// As in `a ≤ b, c ≤ d`.
    Ambiguous,
    /// One ends a formula, as in `1 ≤ A ≤ N, 1 ≤ B ≤ M`.
    TwoFormulas,
}

pub fn listing(groups: &[Vec<Term>], relations: &[Relation]) -> Listing {
    let has_subscripts = |term: &Term| {
        term.has(|part| matches!(part, Term::Name(_, subscripts) if !subscripts.is_empty()))
    };
    let is_name = |term: &Term| matches!(term, Term::Name(..) | Term::Dots);
    let of_group = |(at, group): (usize, &Vec<Term>)| {
        let has_constant = group
            .iter()
            .any(|term| term.is_constant() && *term != Term::Dots);
        let before = relations[..at].last();
        let after = relations.get(at);
        let is_repeated = group[1..]
            .iter()
            .any(|term| groups[..at].iter().flatten().any(|earlier| earlier == term));
        let is_alike = |term: &Term| {
            has_subscripts(term) == has_subscripts(&group[0])
                && (term.bare_name().is_some() || has_subscripts(term))
        };
        match (before, after) {
            _ if group.len() == 1 => Listing::Plain,
            (Some(Relation::Equal), None) => Listing::Plain,
            _ if has_constant || is_repeated => Listing::TwoFormulas,
            (None, _) | (_, None) => Listing::Plain,
            (Some(before), Some(after))
                if !before.is_order()
                    || !after.is_order()
                    || before.is_rising() != after.is_rising() =>
            {
                Listing::TwoFormulas
            }
            _ if at == 1 && groups[0][0].is_constant() => Listing::Plain,
            _ if at == 1 && !is_alike(&groups[0][0]) && group.iter().all(is_name) => Listing::Plain,
            _ if at > 1 && !group.iter().all(is_alike) => Listing::TwoFormulas,
            _ => Listing::Ambiguous,
        }
    };
    groups
        .iter()
        .enumerate()
        .map(of_group)
        .max()
        .unwrap_or(Listing::Plain)
}
