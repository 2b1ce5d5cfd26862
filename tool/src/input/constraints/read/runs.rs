//! Turns what is written with dots into terms with an index: `A_1, …, A_N` is `A_ι` for ι from 1
//! to N.

use super::term::{Head, Index, Term};

/// There is none if some dots do not stand for a plain run.
pub fn rolled(term: &Term) -> Option<Term> {
    let has_dots = |items: &[Term]| items.contains(&Term::Dots);
    let children = match term {
        Term::Apply(Head::List, _) => term.items(),
        _ => term.children().to_vec(),
    };
    let children: Vec<Term> = children.iter().map(rolled).collect::<Option<_>>()?;
    match term {
        Term::Apply(Head::Series, _) => {
            Some(Head::Sum.of(runs(&children).filter(|runs| runs.len() == 1)?))
        }
        Term::Apply(Head::List, _) if children.len() == 1 => children.into_iter().next(),
        Term::Apply(Head::List | Head::Tuple | Head::Set, _) if has_dots(&children) => {
            match &runs(&children)?[..] {
                [only] => Some(only.clone()),
                several => Some(Head::List.of(several)),
            }
        }
        _ => Some(term.with_children(children)),
    }
}

/// Each run among some items as one item.
fn runs(items: &[Term]) -> Option<Vec<Term>> {
    let Some(dots) = items.iter().position(|item| *item == Term::Dots) else {
        return Some(items.to_vec());
    };
    let last = items.get(dots + 1)?;
    let is_in_run = |item: &&Term| generalised(item, last).is_some();
    let start = dots - items[..dots].iter().rev().take_while(is_in_run).count();
    let run = generalised(items[start..dots].first()?, last)?;
    // In `1, 3, …, N` the step is not 1.
    let places = Vec::from_iter(
        items[start..dots]
            .iter()
            .filter_map(|item| ends(item, last)?.0.integer()),
    );
    if !places
        .windows(2)
        .all(|pair| pair[1].checked_sub(pair[0]) == Some(1))
    {
        return None;
    }
    Some([&items[..start], &[run], &runs(&items[dots + 2..])?].concat())
}

/// The two subscripts in which these terms differ, or the terms themselves if they are numbers.
fn ends<'a>(first: &'a Term, last: &'a Term) -> Option<(&'a Term, &'a Term)> {
    let pairs = || {
        first
            .children()
            .iter()
            .zip(last.children())
            .filter(|(a, b)| a != b)
    };
    match (first, last) {
        _ if first.integer().is_some()
            && !last.has(
                |part| matches!(part, Term::Name(_, subscripts) if !subscripts.is_empty()),
            ) =>
        {
            Some((first, last))
        }
        _ if first.with_children([]) != last.with_children([])
            || first.children().len() != last.children().len() =>
        {
            None
        }
        (Term::Name(..), _) => pairs().next(),
        _ => pairs().find_map(|(a, b)| ends(a, b)),
    }
}

/// `first`, with the index of the run that goes from it to `last`.
fn generalised(first: &Term, last: &Term) -> Option<Term> {
    let (from, to) = ends(first, last)?;
    if from == first {
        return Some(Head::Span.of([from.clone(), to.clone()]));
    }
    let array = first
        .parts()
        .into_iter()
        .find(|part| matches!(part, Term::Name(..)))?
        .with_children([]);
    let index = Index {
        name: format!("{}{}", Index::RUN, array.bare_name()?),
        first: Some(from.clone()),
        last: Some(to.clone()),
    };
    merged(first, last, from, to, &Term::Index(index.into()))
}

fn merged(first: &Term, last: &Term, from: &Term, to: &Term, index: &Term) -> Option<Term> {
    if first == last {
        return Some(first.clone());
    }
    if (first, last) == (from, to) {
        return Some(index.clone());
    }
    let is_alike = first.with_children([]) == last.with_children([])
        && first.children().len() == last.children().len();
    let pairs = first.children().iter().zip(last.children());
    let children: Vec<_> = pairs
        .map(|(a, b)| merged(a, b, from, to, index))
        .collect::<Option<_>>()?;
    is_alike.then(|| first.with_children(children))
}
