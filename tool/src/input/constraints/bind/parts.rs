//! Names that stand for something other than one field: `NM` for a product, `N` for the length of
//! `s`, or `B` for the second value of `abc: [u8; 3]`. They are written out before claims are bound.

use super::names::{Key, Names};
use crate::input::constraints::read::{
    Author, Claim, Clause, Function, Proposition, Relation, Term,
};
use crate::input::roles::Roles;
use crate::input::shape::{FieldId, Int, Op, Shape};

/// A name, and the part of the input that it is taken for.
#[derive(Debug)]
pub struct Part {
    pub key: Key,
    meaning: Term,
    /// The meaning, as an "is read as" line would write it.
    pub text: String,
}

/// `NM` is a product, if the file also has `N` and `M`, and the solution has no `nm`.
pub fn write_out_products(shape: &Shape, clauses: &mut [Clause]) {
    let labels = Vec::from_iter(shape.fields.iter().map(|field| field.name.to_lowercase()));
    let parts = Clause::all_claims(clauses)
        .into_iter()
        .flat_map(Claim::parts);
    let mut known = Vec::from_iter(parts.filter_map(Term::bare_name).map(str::to_lowercase));
    known.extend(labels.clone());
    for claim in Clause::all_claims_mut(clauses) {
        // In `S_i = AB` the right side is a word.
        let mut words = vec![];
        for (left, _, right) in claim.equations_mut() {
            if left.is_element() {
                words.extend(right.parts().into_iter().cloned());
            }
        }
        claim.replace(&mut |part| {
            let name = part.bare_name()?;
            let are_known = name
                .chars()
                .all(|letter| known.contains(&letter.to_lowercase().to_string()));
            if !are_known || labels.contains(&name.to_lowercase()) || words.contains(part) {
                return None;
            }
            name.chars()
                .map(Term::named)
                .reduce(|a, b| a.op(Op::Mul, b))
        });
    }
}

/// Writes out the parts that lines such as "B is read as abc_2" give, and then those that it can
/// guess. Returns the guesses.
pub fn write_out_parts(shape: &Shape, roles: &Roles, clauses: &mut [Clause]) -> Vec<Part> {
    let claims = Clause::all_claims(clauses).into_iter();
    for body in Vec::from_iter(claims.map(|claim| claim.body.clone())) {
        // "A_i is read as b_i" gives a whole field, which `Names` takes in.
        if let Proposition::ReadAs(name, meaning) = body
            && meaning
                .children()
                .last()
                .is_some_and(|last| last.as_index().is_none())
        {
            write_out(clauses, &name, &meaning);
        }
    }
    // What the user added counts only if the statement alone shows no parts.
    let mut names = Names::new(shape, roles, clauses);
    let mut guessed = guess_parts(&names, &Clause::all_claims(clauses));
    if guessed.is_empty() {
        names.note_keys(clauses, Author::User);
        guessed = guess_parts(&names, &Clause::all_claims(clauses));
    }
    for Part { key, meaning, .. } in &guessed {
        write_out(
            clauses,
            &Term::Name(key.name.clone(), any_row(key)),
            meaning,
        );
    }
    guessed
}

/// Puts `meaning` for `name`. If `B_i` is `e_{i,2}`, then `B_j` is `e_{j,2}`.
fn write_out(clauses: &mut [Clause], name: &Term, meaning: &Term) {
    for claim in Clause::all_claims_mut(clauses) {
        claim.replace(&mut |term| {
            if term.name() != name.name()
                || term.name().is_none()
                || term.subscripts().len() != name.subscripts().len()
            {
                return None;
            }
            let mut meaning = meaning.clone();
            for (pattern, row) in name.subscripts().iter().zip(term.subscripts()) {
                if pattern.integer().is_some() && pattern != row {
                    return None;
                }
                meaning.substitute(pattern, row);
            }
            Some(meaning)
        });
    }
}

/// The subscripts of a key in a pattern: `i`, or none.
fn any_row(key: &Key) -> Vec<Term> {
    vec![Term::named("i"); key.is_indexed.into()]
}

/// Finds parts for the names that no whole field is left for.
fn guess_parts(names: &Names, claims: &[&Claim]) -> Vec<Part> {
    let shape = names.shape;
    let free = names.free_fields(&[]);
    let mut keys = names.in_order.clone();
    keys.retain(|key| {
        let may_be_it =
            |&field: &FieldId| shape.dimensions(field).len() == usize::from(key.is_indexed);
        !names.fields(key).is_empty() || !free.iter().any(may_be_it)
    });
    if let Some(parts) = shape
        .tokens()
        .find_map(|array| elements(names, array, keys.clone()))
    {
        return parts;
    }
    keys.retain(|key| names.fields(key).is_empty());
    Vec::from_iter(claims.iter().find_map(|claim| length(claim, &keys)))
}

/// `A`, `B` and `C` for the values of `p: [u8; 3]`, if there are as many names as values.
fn elements(names: &Names, array: FieldId, mut keys: Vec<Key>) -> Option<Vec<Part>> {
    let shape = names.shape;
    // A name that matches the array itself counts too, as `A` does for `a: [u8; 3]`.
    keys.retain(|key| names.fields(key).iter().all(|&field| field == array));
    let dimensions = shape.dimensions(array).len();
    let fits = |key: &Key| key.name.len() == 1 && dimensions == 1 + usize::from(key.is_indexed);
    if shape.array_of(array).count.constant() != Some(keys.len() as Int) || !keys.iter().all(fits) {
        return None;
    }
    // `wh` spells the order of `W` and `H`. Names from `A` on are in that of the alphabet, and any
    // others in that of the text.
    let label = &shape[array].label;
    let place = |key: &Key| label.find(&key.name.to_lowercase());
    if keys.iter().all(|key| place(key).is_some()) {
        keys.sort_by_key(place);
    } else if keys.iter().any(|key| key.name.eq_ignore_ascii_case("a")) {
        keys.sort_by_key(|key| key.name.clone());
    }
    let mut parts = vec![];
    for (key, place) in keys.into_iter().zip(1..) {
        let row = if key.is_indexed { "i," } else { "" };
        parts.push(Part {
            meaning: Term::Name(
                label.clone(),
                [any_row(&key), vec![Term::from(place)]].concat(),
            ),
            text: format!("{label}_{{{row}{place}}}"),
            key,
        });
    }
    Some(parts)
}

/// `N` for `|S|`, if the claim is `|S| = N` and the solution reads only `S`.
fn length(claim: &Claim, unknown: &[Key]) -> Option<Part> {
    let (Proposition::Compare(left, Relation::Equal, right), []) = (&claim.body, &claim.when[..])
    else {
        return None;
    };
    [[left, right], [right, left]]
        .into_iter()
        .find_map(|[name, length]| {
            let Term::Apply(Function::Bars | Function::Length, word) = length else {
                return None;
            };
            let key = unknown
                .iter()
                .find(|key| name.bare_name() == Some(&key.name))?;
            Some(Part {
                key: key.clone(),
                meaning: length.clone(),
                text: format!("|{}|", word.bare_name()?),
            })
        })
}
