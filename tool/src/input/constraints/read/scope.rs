//! Finds the sentences whose parts are all known, but in which it is unclear how far a word such
//! as "all", "if" or "the sum of" reaches. No claim is made of those.

use super::indices::{is_on_indices, is_usual_index};
use super::term::{Head, Name, Term};

/// "All … or all …", and "if all …".
pub fn is_unclear_as_written(part: &Term) -> bool {
    let alternatives_or_condition = part
        .arguments(Head::Any)
        .or(part.arguments(Head::If).map(|parts| &parts[..1]));
    alternatives_or_condition
        .into_iter()
        .flatten()
        .any(|part| part.has(is_quantified))
}

pub fn is_unclear(part: &Term) -> bool {
    match (part, part.children()) {
        (Term::Apply(Head::If, _), [condition, then]) => {
            let is_per_row = condition.has(|part| {
                is(part, Head::EachRow) || part.bare_name().is_some_and(is_usual_index)
            });
            let has_second_condition = then
                .arguments(Head::All)
                .is_some_and(|parts| parts[1].has(|part| is(part, Head::If)));
            (is_per_row && then.has(spans_table))
                || (!condition.is_constant() && has_second_condition)
        }
        // In "A, B if C" the condition may be meant for both.
        (Term::Apply(Head::All, _), [first, second]) => {
            let is_conditional = |part: &Term| {
                part.arguments(Head::If)
                    .is_some_and(|parts| !is_on_indices(&parts[0]))
            };
            !is(first, Head::If) && is_conditional(second)
        }
        // "The sum of A and B", and "the length of S, T and U"
        (Term::Apply(Head::About, _), [subjects, _]) => {
            let subjects = subjects.items();
            subjects.iter().any(is_taken_of) && !subjects.iter().all(is_taken_of)
        }
        _ => false,
    }
}

fn is(term: &Term, head: Head) -> bool {
    term.arguments(head).is_some()
}

/// Whether words such as "the sum of" stand with it, which may be meant for its neighbours too.
fn is_taken_of(subject: &Term) -> bool {
    let heads = [
        Head::Sum,
        Head::Total,
        Head::Length,
        Head::Each,
        Head::Letter,
    ];
    heads.into_iter().any(|head| is(subject, head))
}

/// Whether it stands for all of its rows at once. A rule is about one row at a time.
fn is_quantified(term: &Term) -> bool {
    is(term, Head::Every) || is(term, Head::Each)
}

/// Whether it takes a table's values together, and does not say along which index.
fn spans_table(term: &Term) -> bool {
    let (Term::Apply(Head::Distinct | Head::Pooled | Head::Sum | Head::Tally, _), [subject]) =
        (term, term.children())
    else {
        return false;
    };
    subject.has(|part| match part {
        Term::Name(Name::Grid, _) => true,
        Term::Name(_, subscripts) => {
            subscripts.len() > 1 && !part.has(|row| matches!(row, Term::Index(_)))
        }
        _ => false,
    })
}

/// The same, less the words that only mattered for its scope.
pub fn without_quantifiers(meaning: &Term) -> Term {
    meaning.replace(&|part| Some(without_quantifiers(&part.arguments(Head::Every)?[0])))
}
