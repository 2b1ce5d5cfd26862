//! Restores the exponents and subscripts that a copy has flattened, as in `1≤ai≤109`.

use super::token::{Class, Token};
use std::collections::HashSet;

/// These are likelier to be themselves than 2 to the power of their last two digits.
const ROUND_NUMBERS: [&str; 4] = ["240", "250", "255", "256"];
const TWO_SUBSCRIPTS: [&str; 3] = ["ij", "ji", "ii"];

/// The power of ten that a number such as `109` would be with its exponent raised.
pub fn lost_exponent(number: &str) -> Option<&str> {
    let exponent = number
        .strip_prefix("10")
        .filter(|exponent| !exponent.starts_with('0'))?;
    exponent
        .parse()
        .is_ok_and(|exponent: u8| (2..=18).contains(&exponent))
        .then_some(exponent)
}

/// The same line, with the limits of its sums in their places again, as in `Σ_{i=1}^n`.
pub fn with_limits_of_sums(line: &str) -> String {
    ['n', 'm', 'q', 'k']
        .iter()
        .fold(line.to_owned(), |line, last| {
            let sum = format!("Σ_{{i=1}}^{last} ");
            line.replace(&format!("Σi=1{last}"), &sum)
                .replace(&format!("Σ{last}i=1"), &sum)
        })
}

/// What a flattened text shows of its names.
#[derive(Debug)]
pub struct Clues {
    arrays: HashSet<String>,
    /// Those that have two subscripts, as `ai,j` shows.
    tables: HashSet<String>,
    /// Those that may be too large for an exponent.
    large: HashSet<String>,
}

impl Clues {
    pub fn new(lines: &[&[Token]]) -> Self {
        Self {
            arrays: arrays(lines),
            tables: lines
                .iter()
                .flat_map(|line| line.windows(3))
                .filter_map(table)
                .collect(),
            large: lines.iter().flat_map(|line| large_names(line)).collect(),
        }
    }
}

fn table(tokens: &[Token]) -> Option<String> {
    let name = tokens[0].text.strip_suffix('i')?;
    (tokens[1].is(",") && tokens[2].is("j") && !tokens[2].is_spaced).then(|| name.to_owned())
}

fn large_names(line: &[Token]) -> impl Iterator<Item = String> {
    let has_high_ceiling = |&at: &usize| {
        let chain = line[at..]
            .iter()
            .take_while(|token| token.class == Class::Word || token.is_any(&[",", "≤", "<"]))
            .count();
        match &line[at + chain - 1..] {
            [sign, number, rest @ ..] if sign.is("≤") && number.class == Class::Number => {
                number.text.len() > 2 || rest.first().is_some_and(|next| next.is("×"))
            }
            _ => false,
        }
    };
    let words = (0..line.len()).filter(|&at| line[at].class == Class::Word);
    words
        .filter(has_high_ceiling)
        .map(|at| line[at].text.clone())
}

/// The names that have the subscript `i` or `1`, beside formulas' signs.
fn arrays(lines: &[&[Token]]) -> HashSet<String> {
    let mut arrays = HashSet::new();
    for tokens in lines {
        for (at, token) in tokens
            .iter()
            .enumerate()
            .filter(|(_, token)| token.class == Class::Word)
        {
            let next = tokens.get(at + 1).filter(|next| !next.is_spaced);
            let stem = TWO_SUBSCRIPTS
                .iter()
                .find_map(|subscripts| token.text.strip_suffix(subscripts))
                .or(token.text.strip_suffix(['i', 'j']))
                .unwrap_or_default();
            let is_in_formula = (at > 0 && !token.is_spaced)
                || next.is_some_and(|next| next.is_any(&["≤", "<", "=", "≠", "≥", ">"]));
            if stem.len() == 1 || (stem.len() > 1 && is_in_formula) {
                arrays.insert(stem.to_owned());
            } else if token.text.len() == 1 && next.is_some_and(|next| next.is("1")) {
                arrays.insert(token.text.clone());
            }
        }
    }
    arrays
}

pub fn restored(tokens: &[Token], clues: &Clues) -> Vec<Token> {
    let mut restored = vec![];
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let is_compared = |other: Option<&Token>| {
            other.is_some_and(|sign| sign.is_any(&["≤", "<", "=", "≠", "≥", ">"]))
        };
        let is_in_formula = is_compared(tokens.get(at + 1).filter(|next| !next.is_spaced))
            || (!token.is_spaced && is_compared(tokens[..at].last()));
        let follows_dots = tokens[..at]
            .iter()
            .rev()
            .take(2)
            .any(|before| before.is("…"));
        match split_name(
            token,
            tokens.get(at + 1),
            &clues.arrays,
            follows_dots || is_in_formula,
        ) {
            Some((name, start)) => {
                let mut length = subscript_length(tokens, at, start.is_empty(), follows_dots);
                if let [comma, column, ..] = &tokens[at + 1 + length..]
                    && clues.tables.contains(name)
                    && comma.is(",")
                    && (column.class == Class::Number
                        || (column.class == Class::Word && column.text.len() == 1))
                    && !column.is_spaced
                {
                    length += 2;
                }
                let first = (!start.is_empty()).then(|| Token::new(Class::Word, start));
                let subscript = Vec::from_iter(
                    first
                        .into_iter()
                        .chain(tokens[at + 1..][..length].iter().cloned()),
                );
                restored.extend(with_script(
                    Token {
                        text: name.to_owned(),
                        ..token.clone()
                    },
                    "_",
                    subscript,
                ));
                at += length;
            }
            None if token.class == Class::Number => {
                restored.extend(number(token, &tokens[..at], &tokens[at + 1..], clues))
            }
            None => restored.push(token.clone()),
        }
        at += 1;
    }
    restored
}

fn with_script(base: Token, sign: &str, mut script: Vec<Token>) -> Vec<Token> {
    if script.len() > 1 || script[0].class == Class::Word && script[0].text.len() > 1 {
        script.insert(0, Token::new(Class::Sign, "{"));
        script.push(Token::new(Class::Sign, "}"));
    }
    [vec![base, Token::new(Class::Sign, sign)], script].concat()
}

/// An array's name, and the letters of its subscript that are in the same word.
fn split_name<'a>(
    word: &'a Token,
    next: Option<&Token>,
    arrays: &HashSet<String>,
    is_in_formula: bool,
) -> Option<(&'a str, &'a str)> {
    let has_number = next.is_some_and(|next| next.class == Class::Number && !next.is_spaced);
    let splits = (1..=word.text.len())
        .filter(|_| word.class == Class::Word)
        .filter_map(|at| word.text.split_at_checked(at));
    splits
        .filter(|(name, _)| arrays.contains(*name))
        .find(|(_, start)| match start.len() {
            0 => has_number,
            // `an` is also a word.
            1 => {
                is_in_formula || ["i", "j"].contains(start) || (*start == "k" && word.text != "ok")
            }
            _ => TWO_SUBSCRIPTS.contains(start),
        })
}

/// How many of the tokens after a name are still in its subscript.
fn subscript_length(
    tokens: &[Token],
    at: usize,
    begins_with_number: bool,
    follows_dots: bool,
) -> usize {
    let glued = Vec::from_iter(tokens[at + 1..].iter().take_while(|token| !token.is_spaced));
    let is_operand = |token: &Token| matches!(token.class, Class::Number | Class::Word);
    // In `ai<ai+1` the second cannot be the first plus one.
    let has_twin = tokens[at.saturating_sub(4)..]
        .iter()
        .take(9)
        .filter(|other| other.text == tokens[at].text)
        .count()
        > 1;
    match glued[..] {
        _ if follows_dots => glued
            .iter()
            .take_while(|token| is_operand(token) || token.is_any(&["-", "+", "×"]))
            .count(),
        [comma, index, ..] if comma.is(",") && index.is("i") => 2,
        [sign, step, ..]
            if sign.is_any(&["+", "-"])
                && step.class == Class::Number
                && has_twin
                && !begins_with_number =>
        {
            2
        }
        _ => begins_with_number.into(),
    }
}

fn number(token: &Token, before: &[Token], after: &[Token], clues: &Clues) -> Vec<Token> {
    let power = |base: &str, exponent: &str| {
        with_script(
            Token {
                text: base.into(),
                ..token.clone()
            },
            "^",
            vec![Token::new(Class::Number, exponent)],
        )
    };
    let doubtful = vec![Token {
        class: Class::Doubtful,
        ..token.clone()
    }];
    let is_bound = before
        .last()
        .is_some_and(|sign| sign.is_any(&["≤", "<", "-", "exceed", "most", "than", "to"]));
    let excludes_itself = before.last().is_some_and(|sign| sign.is("<"))
        || matches!(after, [minus, one, ..] if minus.is("-") && one.is("1"));
    let of_two = token.text.strip_prefix('2').filter(|exponent| {
        let is_usual = |exponent: u8| (10..=64).contains(&exponent);
        exponent.len() == 2 && exponent.parse().is_ok_and(is_usual)
    });
    let may_be_exponent = |name: &Token| {
        name.class == Class::Word
            && !clues.large.contains(&name.text)
            && before.last().is_some_and(|sign| !sign.is_spaced)
    };
    let glued = after.first().filter(|next| !next.is_spaced);
    // Nobody rounds a square, so `⌊n2⌋` is a half.
    let is_rounded = glued.is_some_and(|next| next.is_any(&["⌋", "⌉"]))
        && before
            .last()
            .is_some_and(|last| last.class == Class::Word || last.is(")"));
    // Nobody bounds the sum of halves, so this `n2` is a square.
    let is_summed = matches!(before, [.., sum, of, _] if sum.is("sum") && of.is("of"));
    match (lost_exponent(&token.text), of_two) {
        (Some(exponent), _) => power("10", exponent),
        (_, Some(exponent)) if excludes_itself => power("2", exponent),
        (_, Some(_)) if is_bound && !ROUND_NUMBERS.contains(&&*token.text) => doubtful,
        _ if token.is("2") && !token.is_spaced && (is_rounded || ends_with_pairs(before)) => {
            vec![Token::new(Class::Sign, "/"), token.clone()]
        }
        _ if token.is("2") && !token.is_spaced && is_summed => {
            vec![Token::new(Class::Sign, "^"), token.clone()]
        }
        // `2n` may be 2ⁿ, and `10−6` a small number.
        _ if is_bound && token.is_any(&["2", "10"]) && glued.is_some_and(may_be_exponent) => {
            doubtful
        }
        _ if token.is("10") && glued.is_some_and(|next| next.is("-")) => doubtful,
        _ if token
            .text
            .strip_prefix("10")
            .is_some_and(|rest| ["100", "1000", "100000"].contains(&rest)) =>
        {
            doubtful
        }
        _ => vec![token.clone()],
    }
}

/// Whether the tokens end with such as `n(n-1)`, whose half is the number of pairs.
fn ends_with_pairs(tokens: &[Token]) -> bool {
    let [before @ .., open, name, sign, one, close] = tokens else {
        return false;
    };
    let factor = before.iter().rfind(|token| !token.is("×"));
    factor.is_some_and(|factor| factor.text == name.text)
        && open.is("(")
        && sign.is_any(&["-", "+"])
        && one.is("1")
        && close.is(")")
}
