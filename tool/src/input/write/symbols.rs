//! Finds the names of an input format, each with its subscripts.
//!
//! A copy keeps neither a format's line breaks nor the spaces in it, and its dots come in many
//! shapes. All three are ignored, because the subscripts say everything.

use crate::input::constraints::{Cursor, Term, Token, pieces};
use crate::input::shape::{Int, Op};

const DOTS: [&str; 7] = ["…", "⋮", "⋱", "︙", "‥", ":", "."];
/// The most kinds of query that are looked for in prose.
const MAX_KINDS: Int = 6;

/// The names and literal numbers of one box of a format, in order.
pub type Block = Vec<Term>;

/// The boxes of an Input section. Prose is what parts one from the next.
pub fn blocks(section: &str) -> Vec<Block> {
    let mut blocks = vec![Block::new()];
    // A copy breaks a sentence before each formula, so `1 or ` may be a piece of prose.
    let mut is_mid_sentence = false;
    for piece in pieces(section) {
        let mut bare = piece.clone();
        bare.retain(|token| !token.is_any(&DOTS));
        match (symbols(&bare), blocks.last_mut()) {
            (Some(symbols), Some(block)) if !is_mid_sentence => block.extend(symbols),
            _ => {
                blocks.push(Block::new());
                is_mid_sentence = piece
                    .last()
                    .is_some_and(|end| !end.is_any(&[".", ":", "。"]));
            }
        }
    }
    blocks.retain(|block| !block.is_empty());
    blocks
}

/// Without a subscript, `N`, `AB` and `sx` are names, but `If` and `the` are prose.
fn may_be_name(word: &Token) -> bool {
    let is_all = |case: fn(char) -> bool| word.text.replace('\'', "").chars().all(case);
    is_all(char::is_uppercase)
        || (word.text.len() <= 2 && is_all(char::is_lowercase) && !word.is("or"))
}

/// The symbols of a piece that has nothing else.
fn symbols(piece: &[Token]) -> Option<Block> {
    let mut cursor = Cursor::new(piece, 0, &may_be_name);
    let mut symbols = vec![];
    while cursor.at < piece.len() {
        symbols.extend(side_by_side(cursor.item()?)?);
    }
    Some(symbols)
}

/// A format has no arithmetic outside its subscripts. What reads as the product `1 x`, or as a
/// power because a copy has put `K` on the line after `N`, is two symbols.
fn side_by_side(term: Term) -> Option<Block> {
    match term {
        Term::Binary(Op::Mul | Op::Pow, left, right) => {
            Some([side_by_side(*left)?, side_by_side(*right)?].concat())
        }
        // Constraints use `i_1` as an index of its own, but in a format it begins an array.
        Term::Name(name, _) if name.len() == 2 && name.ends_with(char::is_numeric) => {
            let row: Int = name[1..].parse().ok()?;
            Some(vec![Term::Name(name[..1].to_owned(), vec![row.into()])])
        }
        Term::Name(..) | Term::Number { .. } => Some(vec![term]),
        _ => None,
    }
}

/// The kinds of query that prose gives, as in "`1 l r`: reverse the range". Each is the longest run
/// of one-letter names after its number. The last ones may be numbers alone, and need not exist.
pub fn kinds_in_prose(text: &str) -> Vec<Block> {
    let mut kinds = Vec::from_iter((1..=MAX_KINDS).map(|kind| vec![Term::from(kind)]));
    let tokens = pieces(text).concat();
    for (at, token) in tokens.iter().enumerate() {
        let Some(kind) = kinds.iter_mut().find(|kind| is_number(token, &kind[0])) else {
            continue;
        };
        let names = names_at(&tokens, at + 1);
        if names.len() >= kind.len() {
            kind.splice(1.., names);
        }
    }
    kinds
}

fn is_number(token: &Token, number: &Term) -> bool {
    token.is_number() && token.text.parse().ok() == number.integer()
}

fn names_at(tokens: &[Token], at: usize) -> Block {
    let is_letter = |word: &Token| word.text.len() == 1;
    let mut cursor = Cursor::new(tokens, at, &is_letter);
    let mut names = vec![];
    while tokens.get(cursor.at).is_some_and(|next| next.is_spaced)
        && let Some(name @ Term::Name(..)) = cursor.item()
    {
        names.push(name);
    }
    names
}

/// The block with identifiers for names, and with only those subscripts that number rows. The others
/// are part of a name: `S_x` is `sx`, `H_1` beside only `H_2` is `h1`, and a query's `l_i` is `l`.
/// `page` has every symbol of the format, since `N` keeps its capital if there is an `n` too.
pub fn with_identifiers(block: &[Term], page: &[Term]) -> Block {
    Vec::from_iter(block.iter().map(|symbol| renamed(symbol, block, page)))
}

fn renamed(term: &Term, block: &[Term], page: &[Term]) -> Term {
    let mut term = term.clone();
    term.replace(&mut |part| {
        let name = part.name()?;
        let mut identifier = name.to_lowercase();
        if page.iter().any(|other| other.name() == Some(&identifier)) {
            identifier = name.to_owned();
        }
        let mut indices = vec![];
        for (place, subscript) in part.subscripts().iter().enumerate() {
            let namesakes = block.iter().filter(|symbol| symbol.name() == Some(name));
            let all = Vec::from_iter(namesakes.filter_map(|other| other.subscripts().get(place)));
            match (subscript.integer(), subscript.bare_name()) {
                _ if numbers_rows(&all) => {
                    indices.push(renamed(subscript, block, page));
                }
                (Some(number), _) => identifier += &number.unsigned_abs().to_string(),
                (_, Some("i")) if all.iter().all(|&other| other == subscript) => {}
                (_, label) => identifier += &label.unwrap_or_default().to_lowercase(),
            }
        }
        Some(Term::Name(identifier.replace('\'', "_prime"), indices))
    });
    term
}

/// Whether a name's subscripts run from a number to a formula, or to 3 or more.
fn numbers_rows(subscripts: &[&Term]) -> bool {
    let mut numbers = subscripts.iter().map(|subscript| subscript.integer());
    matches!(numbers.next(), Some(Some(_))) && numbers.any(|number| number.is_none_or(|n| n >= 3))
}
