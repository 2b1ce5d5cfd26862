//! Restores the exponents and subscripts that a copy has flattened: `1≤ai≤109` is `1≤a_i≤10^9`.
//!
//! A copy from Codeforces keeps no trace of what was raised or lowered, so each token is judged by
//! what statements usually say. A first pass over the whole text learns which names are arrays,
//! since only that tells aₙ from the word `an`. A number that could well be read in two ways is
//! marked as doubtful, so that its clause is reported instead of being misread.

use super::token::{Class, InContext, Token};
use std::collections::HashSet;
use std::ops::RangeInclusive;

const COMPARISONS: [&str; 6] = ["≤", "<", "=", "≠", "≥", ">"];
/// The subscripts of a table's cell when no comma parts them, as in `cij=cji` and `cii=0`.
const TWO_SUBSCRIPTS: [&str; 3] = ["ij", "ji", "ii"];
/// Bounds that are more likely to mean themselves than a power of two: `256` is rarely 2⁵⁶.
const ROUND_NUMBERS: [&str; 4] = ["240", "250", "255", "256"];
/// The flattened forms of 10¹⁰⁰, 10¹⁰⁰⁰ and 10¹⁰⁰⁰⁰⁰, which bound numbers that are read as strings.
const HUGE_POWERS: [&str; 3] = ["10100", "101000", "10100000"];

/// What a flattened text as a whole shows about its names.
#[derive(Debug, Default)]
pub struct FlatNames {
    /// The names that have a subscript, as `a` does in `1≤ai≤9` or `a1,a2`.
    arrays: HashSet<String>,
    /// The names that have two subscripts with a comma between them, as `a` does in `ai,j`.
    tables: HashSet<String>,
    /// The names whose bound is too large for an exponent. After `n≤1000`, `2n` is not 2ⁿ.
    large: HashSet<String>,
}

impl FlatNames {
    /// Notes what one line shows about the names in it.
    pub fn learn(&mut self, line: &[Token]) {
        for (at, token) in line.iter().enumerate() {
            if !token.is_word() {
                continue;
            }
            let here = InContext::new(line, at);
            if let Some(name) = array_name(here) {
                self.arrays.insert(name.to_owned());
            }
            if let Some(name) = token.text.strip_suffix('i')
                && column_after_comma(here.after).is_some_and(|column| column.is("j"))
            {
                self.tables.insert(name.to_owned());
            }
            if has_large_bound(&line[at..]) {
                self.large.insert(token.text.clone());
            }
        }
    }

    /// The tokens of a sentence, with `_`, `^` and `/` wherever the copy lost them.
    pub fn restored(&self, tokens: &[Token]) -> Vec<Token> {
        let mut restored = vec![];
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let here = InContext::new(tokens, at);
            if token.is_number() {
                restored.extend(self.restored_number(here));
            } else if token.is_word()
                && let Some((name, letters)) = self.split_name(here)
            {
                let mut length = subscript_length(here, letters);
                if self.tables.contains(name) && column_after_comma(&here.after[length..]).is_some()
                {
                    length += 2;
                }
                let mut subscript = here.after[..length].to_vec();
                if !letters.is_empty() {
                    subscript.insert(0, Token::new(Class::Word, letters));
                }
                restored.extend(with_script(token, name, "_", subscript));
                at += length;
            } else {
                restored.push(token.clone());
            }
            at += 1;
        }
        restored
    }

    /// Splits a word into an array's name and the letters of its subscript: `ai` into `a` and `i`.
    /// There are no such letters if a number is the subscript, as in `a1`.
    fn split_name<'a>(&self, here: InContext<'a>) -> Option<(&'a str, &'a str)> {
        let word = &here.token.text;
        let is_in_formula = follows_dots(here)
            || here.is_glued_to(&COMPARISONS)
            || (!here.token.is_spaced && here.follows(&COMPARISONS));
        let mut splits = (1..=word.len()).filter_map(|at| word.split_at_checked(at));
        splits.find(|&(name, letters)| {
            let is_subscript = match letters {
                "" => here.glued().is_some_and(Token::is_number),
                "i" | "j" => true,
                "k" if word != "ok" => true,
                // Outside a formula, `an`, `as` and `by` are English.
                _ if letters.len() == 1 => is_in_formula,
                _ => TWO_SUBSCRIPTS.contains(&letters),
            };
            is_subscript && self.arrays.contains(name)
        })
    }

    /// The tokens that a number stands for: a power, a sign and the number, or the number alone.
    fn restored_number(&self, here: InContext) -> Vec<Token> {
        let mut number = here.token.clone();
        if let Some((base, exponent)) = sure_power(here) {
            return with_script(
                &number,
                base,
                "^",
                vec![Token::new(Class::Number, exponent)],
            );
        }
        if let Some(sign) = sign_lost_before_two(here) {
            return vec![Token::new(Class::Sign, sign), number];
        }
        if self.is_doubtful(here) {
            number.class = Class::Doubtful;
        }
        vec![number]
    }

    /// Whether a number may or may not have lost an exponent. The bound in `ai≤220` may be 2²⁰, the
    /// one in `m≤2n` may be 2ⁿ, and `10-6` may be 10⁻⁶.
    fn is_doubtful(&self, here: InContext) -> bool {
        let number = here.token;
        let is_bound = here.follows(&["≤", "<", "-", "exceed", "most", "than", "to"]);
        // Whoever spaces a formula out, as in `N ≤ 214`, has mostly written it and not copied it.
        let is_written = number.is_spaced && here.follows(&["≤"]);
        let may_be_power_of_two =
            power_of_two(number).is_some() && !number.is_any(&ROUND_NUMBERS) && !is_written;
        let may_be_raised_to_name = number.is_any(&["2", "10"])
            && here.before.last().is_some_and(|sign| !sign.is_spaced)
            && here
                .glued()
                .is_some_and(|name| name.is_word() && !self.large.contains(&name.text));
        (is_bound && (may_be_power_of_two || may_be_raised_to_name))
            || (number.is("10") && here.is_glued_to(&["-"]))
            || number.is_any(&HUGE_POWERS)
    }
}

/// Puts back the limits of each sum in a line: `Σi=1n` and `Σni=1` become `Σ_{i=1}^n`.
pub fn with_limits_of_sums(line: &str) -> String {
    let mut line = line.to_owned();
    for last in ['n', 'm', 'q', 'k'] {
        let sum = format!("Σ_{{i=1}}^{last} ");
        line = line.replace(&format!("Σi=1{last}"), &sum);
        line = line.replace(&format!("Σ{last}i=1"), &sum);
    }
    line
}

/// The array that a word shows to exist: `a` for `ai`, `aij` or `a1`. A longer name such as the `cnt`
/// of `cnti` counts only in a formula, because English words such as `taxi` end in `i` too.
fn array_name(here: InContext<'_>) -> Option<&str> {
    let word = &here.token.text;
    let stem = TWO_SUBSCRIPTS
        .iter()
        .find_map(|subscripts| word.strip_suffix(subscripts))
        .or(word.strip_suffix(['i', 'j']))
        .unwrap_or_default();
    let is_in_formula =
        (!here.before.is_empty() && !here.token.is_spaced) || here.is_glued_to(&COMPARISONS);
    if stem.len() == 1 || (stem.len() > 1 && is_in_formula) {
        Some(stem)
    } else if word.len() == 1 && here.is_glued_to(&["1"]) {
        Some(word)
    } else {
        None
    }
}

/// The second subscript that these tokens begin with, if any: the `j` of `,j` or the `2` of `,2`.
fn column_after_comma(tokens: &[Token]) -> Option<&Token> {
    let [comma, column, ..] = tokens else {
        return None;
    };
    let is_index = column.is_number() || (column.is_word() && column.text.len() == 1);
    (comma.is(",") && is_index && !column.is_spaced).then_some(column)
}

/// Whether the name that begins these tokens has an upper bound of three digits or more, or one
/// that is a product: `n≤m≤100`, or `n,m≤2×105`.
fn has_large_bound(tokens: &[Token]) -> bool {
    let chain = tokens
        .iter()
        .take_while(|token| token.is_word() || token.is_any(&[",", "≤", "<"]));
    match &tokens[chain.count() - 1..] {
        [sign, bound, rest @ ..] if sign.is("≤") && bound.is_number() => {
            bound.text.len() > 2 || rest.first().is_some_and(|next| next.is("×"))
        }
        _ => false,
    }
}

/// Whether a word is the last item of a list such as `a1,…,an`.
fn follows_dots(here: InContext) -> bool {
    here.before.iter().rev().take(2).any(|token| token.is("…"))
}

/// How many of the tokens after an array's word belong to its subscript. `letters` is the part of
/// the subscript that is in the word itself, such as the `n` of `an-1`.
fn subscript_length(here: InContext, letters: &str) -> usize {
    let glued = Vec::from_iter(here.after.iter().take_while(|token| !token.is_spaced));
    match glued[..] {
        // The last item of a list takes all the arithmetic after it, as in `a0,…,an-1`.
        _ if follows_dots(here) => glued
            .iter()
            .take_while(|token| {
                token.is_word() || token.is_number() || token.is_any(&["-", "+", "×"])
            })
            .count(),
        // A second subscript, as in `aj,i`.
        [comma, index, ..] if comma.is(",") && index.is("i") => 2,
        // A number is the whole subscript, as in `a1`.
        _ if letters.is_empty() => 1,
        // `ai+1` alone is aᵢ plus one. In `ai<ai+1` that would say nothing, so there it is aᵢ₊₁.
        [sign, step, ..] if sign.is_any(&["+", "-"]) && step.is_number() && is_repeated(here) => 2,
        _ => 0,
    }
}

/// Whether the same word occurs again nearby, as `ai` does in `ai<ai+1`. The eight neighbours that
/// count are up to four before the word, and the rest after it.
fn is_repeated(here: InContext) -> bool {
    let before = here.before.iter().rev().take(4);
    let mut nearby = before.chain(here.after).take(8);
    nearby.any(|other| other.text == here.token.text)
}

/// The tokens of `base_script` or `base^script`, in place of the token `flat`. A script of more than
/// one letter or number gets braces, as in `a_{i+1}`.
fn with_script(flat: &Token, base: &str, sign: &str, mut script: Vec<Token>) -> Vec<Token> {
    if script.len() > 1 || (script[0].is_word() && script[0].text.len() > 1) {
        script.insert(0, Token::new(Class::Sign, "{"));
        script.push(Token::new(Class::Sign, "}"));
    }
    let base = Token {
        text: base.to_owned(),
        ..*flat
    };
    [vec![base, Token::new(Class::Sign, sign)], script].concat()
}

/// Whether a number among these tokens could be a flattened power of ten, from `102` for 10² to
/// `1018` for 10¹⁸. In a flattened copy, so could a power of two such as `240`.
pub fn has_possible_power(tokens: &[Token], is_flat: bool) -> bool {
    let mut numbers = tokens.iter().filter(|token| token.is_number());
    numbers
        .any(|number| power_of_ten(number).is_some() || (is_flat && power_of_two(number).is_some()))
}

fn power_of_ten(number: &Token) -> Option<(&str, &str)> {
    split_power(&number.text, "10", 2..=18)
}

fn power_of_two(number: &Token) -> Option<(&str, &str)> {
    split_power(&number.text, "2", 10..=64)
}

/// Splits digits into `base` and an exponent in the usual range: `109` into `10` and `9`. No exponent
/// begins with 0, so `1005` is not split.
fn split_power<'a>(
    digits: &'a str,
    base: &str,
    usual: RangeInclusive<u8>,
) -> Option<(&'a str, &'a str)> {
    let exponent = digits.strip_prefix(base)?;
    if exponent.starts_with('0') || !usual.contains(&exponent.parse().ok()?) {
        return None;
    }
    Some(digits.split_at(base.len()))
}

/// The base and exponent of a number that is surely a flattened power. `109` always is one. `230`
/// is one only as a bound that is itself excluded, as in `ai<230` and `ai≤230-1`.
fn sure_power(here: InContext<'_>) -> Option<(&str, &str)> {
    let is_excluded = here.follows(&["<"])
        || matches!(here.after, [minus, one, ..] if minus.is("-") && one.is("1"));
    match power_of_ten(here.token) {
        None if is_excluded => power_of_two(here.token),
        power => power,
    }
}

/// The `/` or `^` that the copy lost before a `2`. Nobody rounds a square, so `⌊n2⌋` is a half, as is
/// `n(n-1)2`. Nobody bounds a sum of halves, so `the sum of n2` is about squares.
fn sign_lost_before_two(here: InContext) -> Option<&'static str> {
    if !here.token.is("2") || here.token.is_spaced {
        return None;
    }
    let follows_value = here.follows(&[")"]) || here.before.last().is_some_and(Token::is_word);
    let is_rounded = follows_value && here.is_glued_to(&["⌋", "⌉"]);
    match here.before {
        _ if is_rounded || ends_with_pairs(here.before) => Some("/"),
        [.., sum, of, _] if sum.is("sum") && of.is("of") => Some("^"),
        _ => None,
    }
}

/// Whether the tokens end with a product such as `n(n-1)` or `n×(n+1)`, half of which counts pairs.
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
