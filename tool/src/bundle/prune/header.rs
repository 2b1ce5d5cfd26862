//! What stands between `impl` and its braces, read from tokens so that a macro's rule will do.

use crate::bundle::crates::CrateId;
use crate::bundle::tokens::{self, Cursor};
use proc_macro2::Delimiter;

/// Such as `crate::a::B`. An absolute one starts with an empty segment.
pub type Path = Vec<String>;

#[derive(Clone, Debug)]
pub struct Header {
    /// The crate that it was written in.
    pub krate: CrateId,
    pub is_inherent: bool,
    /// These two are absent where they are not a plain path.
    pub of_trait: Option<Path>,
    pub of_type: Option<Path>,
    /// The macro variable that stands for the type.
    pub type_variable: Option<String>,
    /// Every path in it, but for its own parameters.
    pub paths: Vec<Path>,
    pub has_variable: bool,
}

impl Header {
    /// The one whose `impl` is here.
    pub fn at(keyword: Cursor, krate: CrateId) -> Self {
        let outer = outside_angle_brackets(keyword + 1);
        let start = outer[0];
        let end = outer
            .iter()
            .find(|at| at.is_word("where"))
            .unwrap_or(&outer[outer.len() - 1]);
        let word_for = outer
            .iter()
            .find(|at| at.is_word("for") && at.place < end.place);
        let self_type = word_for.map_or(start, |&word| word + 1);

        let generics = (keyword + 1).until(start);
        let declares = |at: &Cursor| (*at - 1).is_punct("<,*+$") && (*at + 1).is_punct(":,>");
        let parameters = Vec::from_iter(generics.filter(declares).filter_map(Cursor::word));
        let is_item = |path: &Path| !parameters.contains(&path[0]);

        let code = start.code_until(*end);
        let is_variable = |at: Cursor| at.is_variable() && !at.is_word("crate");
        let starts_path =
            |at: Cursor| at.word().is_some() && !at.follows_colons() && !is_variable(at);
        let paths = tokens::find_all(code.clone(), |at| {
            starts_path(at).then(|| path_at(at))?.filter(is_item)
        });
        let variable = past_references(self_type) + 1;
        Self {
            krate,
            is_inherent: word_for.is_none(),
            of_trait: word_for.and_then(|_| path_at(start)),
            of_type: path_at(self_type).filter(is_item),
            type_variable: variable.word().filter(|word| {
                is_variable(variable) && !variable.precedes_colons() && !parameters.contains(word)
            }),
            paths,
            has_variable: tokens::any(code, is_variable),
        }
    }
}

/// The places from here to the item's end, with it, that are not between `<` and `>`.
fn outside_angle_brackets(start: Cursor) -> Vec<Cursor> {
    let end = start.item_end();
    let mut depth = 0;
    let mut outer = vec![];
    for at in start.until(end) {
        if at.is_punct("<") {
            depth += 1;
        } else if at.is_punct(">") && !(at - 1).is_operator("->") {
            depth -= 1;
        } else if depth == 0 {
            outer.push(at);
        }
    }
    outer.push(end);
    outer
}

fn past_references(start: Cursor) -> Cursor {
    start.seek(|at| {
        let is_own_crate = at.is_punct("$") && (at + 1).is_word("crate");
        !(at.is_punct("&'") || at.is_lifetime() || at.is_among(&["mut", "dyn"]) || is_own_crate)
    })
}

/// The path of the type or the trait that begins here, behind any `&`.
pub fn path_at(start: Cursor) -> Option<Path> {
    let mut at = past_references(start);
    let mut path = vec![at.word().unwrap_or_default()];
    if at.word().is_some() {
        at = at + 1;
    }
    while at.is_operator("::") && !(at + 2).is_punct("<") {
        path.push((at + 2).word()?);
        at = at + 3;
    }
    let is_plain = path != [""] && !at.is_punct("!") && !at.is_group(Delimiter::Parenthesis);
    is_plain.then_some(path)
}
