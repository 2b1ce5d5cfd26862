//! Reads what is written with dots as one term with a running subscript.
//!
//! `A_1, …, A_N` is `A` with a subscript that runs from 1 to N, and `1, …, N` is a span. In a chain,
//! `A_1 < … < A_N` compares each row with the next. Dots that stand for no such thing are left
//! where they are, and their clause is refused later.

use super::term::{Index, Relation, Term};
use crate::input::constraints::why::{Why, require};
use crate::input::shape::Op;
use Term::{Dots, Group, Run, Span};

/// Two sides of a chain, and the relation between them.
type Link = (Term, Relation, Term);

/// The term, with each run in its lists rolled up into one item.
pub fn rolled(term: &Term) -> Term {
    let mut term = term.clone();
    for child in term.children_mut() {
        *child = rolled(child);
    }
    if let Group(_, items) = &term
        && items.contains(&Dots)
        && let Some(items) = runs(items)
    {
        return Term::list(&items);
    }
    term
}

/// The items, with `A_1, A_2, …, A_N` as one.
fn runs(items: &[Term]) -> Option<Vec<Term>> {
    let Some(dots) = items.iter().position(|item| *item == Dots) else {
        return Some(items.to_vec());
    };
    let last = items.get(dots + 1)?;
    let before = items[..dots].iter().rev();
    let start = dots - before.map_while(|item| run(item, last)).count();
    let written = &items[start..dots];
    // In `1, 3, …, N` the step is not 1.
    let places = written
        .iter()
        .filter_map(|item| ends(item, last)?.0.integer());
    if !places.is_sorted_by(|a, b| b.checked_sub(*a) == Some(1)) {
        return None;
    }
    let rest = runs(&items[dots + 2..])?;
    Some([&items[..start], &[run(written.first()?, last)?], &rest].concat())
}

/// The one term that stands for all from `first` to `last`.
fn run(first: &Term, last: &Term) -> Option<Term> {
    let (from, to) = ends(first, last)?;
    let [start, end] = [from, to].map(|end| Box::new(end.clone()));
    if from == first {
        return Some(Span(start, end));
    }
    let array = first.parts().into_iter().find_map(Term::name)?;
    let subscript = Run(Index::Run(array.to_owned()), start, end);
    merged(first, last, (from, to), &subscript)
}

/// Where a run starts and ends: 1 and N, both for `A_1, …, A_N` and for `1, …, N`.
fn ends<'a>(first: &'a Term, last: &'a Term) -> Option<(&'a Term, &'a Term)> {
    if first.integer().is_some() && !last.has(Term::is_element) {
        return Some((first, last));
    }
    let mut differing = paired_children(first, last)?.filter(|(a, b)| a != b);
    if first.is_element() {
        differing.next()
    } else {
        differing.find_map(|(a, b)| ends(a, b))
    }
}

/// `first`, with `subscript` wherever it has the start of the run and `last` has the end. They
/// may differ in nothing else: `(A_1, B_1), …, (A_N, B_N)` is a run, and `A_1, …, B_N` is none.
fn merged(first: &Term, last: &Term, ends: (&Term, &Term), subscript: &Term) -> Option<Term> {
    if first == last {
        return Some(first.clone());
    }
    if (first, last) == ends {
        return Some(subscript.clone());
    }
    let mut term = first.clone();
    for (child, (a, b)) in term
        .children_mut()
        .into_iter()
        .zip(paired_children(first, last)?)
    {
        *child = merged(a, b, ends, subscript)?;
    }
    Some(term)
}

/// The children of two terms side by side, if the terms differ in nothing else.
fn paired_children<'a>(
    first: &'a Term,
    last: &'a Term,
) -> Option<impl Iterator<Item = (&'a Term, &'a Term)>> {
    let [a, b] = [first, last].map(|term| {
        let mut outline = term.clone();
        for child in outline.children_mut() {
            *child = Dots;
        }
        outline
    });
    (a == b).then(|| first.children().into_iter().zip(last.children()))
}

/// The single comparisons of a chain.
pub fn chain_links(sides: &[Term], relations: &[Relation]) -> Result<Vec<Link>, Why> {
    if sides.contains(&Dots) {
        return links_through_rows(sides, relations);
    }
    let mut links = vec![];
    for (at, &relation) in relations.iter().enumerate() {
        // In `A_1 = A_N = 0` each side is set equal to the last, since `A_1` is read before `A_N`.
        let equals = relations[at..]
            .iter()
            .take_while(|next| **next == Relation::Equal);
        let other = at + equals.count().max(1);
        links.push((sides[at].clone(), relation, sides[other].clone()));
    }
    Ok(links)
}

/// `1 ≤ L_1 ≤ R_1 < L_2 ≤ … ≤ R_M ≤ N` says `L_i ≤ R_i`, `R_i < L_{i+1}`, `1 ≤ L_i` and `R_i ≤ N`.
fn links_through_rows(sides: &[Term], relations: &[Relation]) -> Result<Vec<Link>, Why> {
    let rises = relations.iter().any(|relation| relation.is_rising());
    let falls = relations.iter().any(|relation| relation.is_falling());
    let is_monotonic = |relation: &Relation| relation.is_order() || *relation == Relation::Equal;
    require(
        !(rises && falls) && relations.iter().all(is_monotonic),
        Why::Dots,
    )?;

    let (start, width, end) = rows_in_chain(sides, relations).ok_or(Why::Dots)?;
    let [first, last] = [start, end].map(|at| row(&sides[at]).unwrap_or(&Dots).clone());
    let up_to = |last: Term| {
        Run(
            Index::Run("chain".into()),
            first.clone().into(),
            last.into(),
        )
    };
    let [any_row, but_last] = [last.clone(), last.op(Op::Add, -1)].map(up_to);
    let member = |at: usize| in_row(&sides[at], &any_row);

    let row_end = start + width - 1;
    let mut links =
        Vec::from_iter((start..row_end).map(|at| (member(at), relations[at], member(at + 1))));
    links.push((
        in_row(&sides[row_end], &but_last),
        relations[row_end],
        in_row(&sides[start], &but_last.op(Op::Add, 1)),
    ));
    for at in (0..start).chain(end..relations.len()) {
        let [left, right] = [at, at + 1].map(|at| sides[at].clone());
        let relation = relations[at];
        // In `A_1 < … < A_N = N`, N is both a bound on every row and the value of the last.
        let bound = match relation {
            Relation::Equal if falls => Relation::AtLeast,
            Relation::Equal => Relation::AtMost,
            order => order,
        };
        if at + 1 == start {
            links.push((left.clone(), bound, member(start)));
        } else if at == end {
            links.push((member(row_end), bound, right.clone()));
        }
        if relation == Relation::Equal || (at + 1 != start && at != end) {
            links.push((left, relation, right));
        }
    }
    Ok(links)
}

/// Where the rows start among the sides of a chain, how many sides a row has, and where the last
/// row ends. For `1 ≤ L_1 ≤ R_1 < … ≤ R_M ≤ N` that is 1, 2 and 4.
fn rows_in_chain(sides: &[Term], relations: &[Relation]) -> Option<(usize, usize, usize)> {
    let dots = sides.iter().position(|side| *side == Dots)?;
    let has_numbered_row = |side| row(side).and_then(Term::integer).is_some();
    let start = sides[..dots].iter().position(has_numbered_row)?;
    let first_row = sides[start..dots]
        .iter()
        .take_while(|side| row(side) == row(&sides[start]));
    let names = Vec::from_iter(first_row.map(Term::name));
    let column = |side: &Term| names.iter().position(|name| *name == side.name());
    let end = dots + sides[dots + 1..].iter().map_while(column).count();

    // `L_1 ≤ R_1 < L_2 < R_2` is not regular: `L` has to be followed by one relation throughout.
    for at in (start..end).filter(|&at| at != dots) {
        if relations[at] != relations[start + column(&sides[at])?] {
            return None;
        }
    }
    (!sides[end + 1..].contains(&Dots)).then_some((start, names.len(), end))
}

/// The last subscript of a name, which is the one that a chain runs through.
fn row(side: &Term) -> Option<&Term> {
    side.subscripts().last()
}

fn in_row(member: &Term, row: &Term) -> Term {
    let mut member = member.clone();
    if let Some(last) = member.children_mut().pop() {
        *last = row.clone();
    }
    member
}
