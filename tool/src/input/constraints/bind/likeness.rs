//! How alike a statement's name and a solution's are, by their letters alone.

use crate::input::shape::{FieldId, Shape};

/// What solutions put before or after an array's name, as in `xs` and `a_list`.
const AFFIXES: [&str; 7] = ["", "s", "vec", "list", "arr", "all", "in"];

/// The ways in which two names can be alike, the closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    /// `N` and `n`.
    OtherCase,
    /// `H_2` and the second of two variables that are called `h`, or `H_1` and `h` beside `h2`.
    Numbered,
    /// `A` and `_a`, `aa`, `a_list` or `vec_a`.
    Affixed,
    /// `V` and the second column of `uv`.
    Column,
    /// `A` and each of `a1`, `a2` and `a3`.
    Family,
}

pub fn likeness(shape: &Shape, name: &str, field: FieldId) -> Option<Likeness> {
    let label = &shape[field].label;
    let theirs = name.to_lowercase();
    let own = shape[field].name.to_lowercase();
    let has_second = || {
        shape
            .fields
            .iter()
            .any(|other| other.name == format!("{own}2"))
    };
    if label == name || shape[field].name == name {
        Some(Likeness::Same)
    } else if own == theirs {
        Some(Likeness::OtherCase)
    } else if *label == theirs.replace('_', "@") || (theirs == format!("{own}_1") && has_second()) {
        Some(Likeness::Numbered)
    } else if is_affixed(&own.replace('_', ""), &theirs.replace('_', "")) {
        Some(Likeness::Affixed)
    } else if column_names(shape, field).contains(&theirs) {
        Some(Likeness::Column)
    } else if without_number(&own).trim_end_matches(['_', '.']) == theirs {
        Some(Likeness::Family)
    } else {
        None
    }
}

fn without_number(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn is_affixed(own: &str, name: &str) -> bool {
    // `sx` is more likely the statement's `S_x` than a variant of its `X`.
    let prefix = own.strip_suffix(name).filter(|prefix| prefix.len() != 1);
    let mut affixes = own.strip_prefix(name).into_iter().chain(prefix);
    affixes.any(|affix| AFFIXES.contains(&affix) || affix == name)
}

/// The names that a statement may have for one column of a tuple.
fn column_names(shape: &Shape, field: FieldId) -> Vec<String> {
    let name = shape[field].name.to_lowercase();
    let Some((tuple, column)) = name.rsplit_once('.') else {
        return vec![];
    };
    let Ok(column) = column.parse::<usize>() else {
        return vec![];
    };
    let prefix = format!("{tuple}.");
    let columns = shape.tokens().filter(|&other| {
        shape[other].within == shape[field].within
            && shape[other].name.to_lowercase().starts_with(&prefix)
    });
    let width = columns.count();

    // `s.1` may be `S_2`, `S_y` or `S_w`.
    let mut names = vec![format!("{tuple}_{}", column + 1)];
    for axes in ["xyz", "hw"] {
        names.extend(
            axes.get(column..=column)
                .map(|axis| format!("{tuple}_{axis}")),
        );
    }
    // `uv.1`, `uvs.1`, `u_v.1` and `uv_list.1` are all `v`.
    let mut words = Vec::from_iter(tuple.split('_'));
    words.retain(|word| word.len() == 1 || !AFFIXES.contains(word));
    if let [letters] = words[..]
        && (letters.len() == width || (letters.len() == width + 1 && letters.ends_with('s')))
    {
        names.extend(letters.get(column..=column).map(String::from));
    } else if words.len() == width {
        names.extend(words.get(column).map(ToString::to_string));
    }
    // `xy2.1` is `y_2`.
    let (letters, number) = tuple.split_at(without_number(tuple).len());
    if letters.len() == width && !number.is_empty() {
        names.extend(
            letters
                .get(column..=column)
                .map(|letter| format!("{letter}_{number}")),
        );
    }
    names
}
