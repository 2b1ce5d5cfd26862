//! Reads arithmetic and chains of comparisons, by recursive descent.

use super::commas::{Commas, commas};
use super::proposition::Proposition;
use super::term::{Function, Grouping, Index, Relation, Term};
use crate::input::constraints::text::{Class, Token};
use crate::input::constraints::why::Why;
use crate::input::shape::{Int, Op};

/// The most attempts that may be under way at once. A pair of brackets takes about four, so
/// brackets and subscripts may nest 16 deep.
const MAX_DEPTH: usize = 64;

/// A place among the tokens of a sentence.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    tokens: &'a [Token],
    pub at: usize,
    /// Tells a name such as `N` from a word such as "is".
    may_be_name: &'a dyn Fn(&Token) -> bool,
    depth: usize,
    /// In `|A|B` the second bar closes, and does not open a factor.
    is_between_bars: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token], at: usize, may_be_name: &'a dyn Fn(&Token) -> bool) -> Self {
        Self {
            tokens,
            at,
            may_be_name,
            depth: 0,
            is_between_bars: false,
        }
    }

    fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    fn is_at(&self, text: &str) -> bool {
        self.peek().is_some_and(|token| token.is(text))
    }

    /// Moves past this token if it comes next, and returns whether it did.
    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.is_at(text);
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    /// Moves on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            return None;
        }
        let mut trial = *self;
        trial.depth += 1;
        let result = read(&mut trial)?;
        self.at = trial.at;
        Some(result)
    }

    fn relation(&mut self) -> Option<Relation> {
        let sign = self.peek().filter(|token| token.class == Class::Sign)?;
        let relation = Relation::of(&sign.text)?;
        self.at += 1;
        Some(relation)
    }

    /// Every chain that starts here, the longest first, each with where it ends. The templates
    /// choose among them: in `A < B, C is even` the chain has to stop at the comma.
    pub fn chains(&mut self) -> Vec<(usize, Result<Proposition, Why>)> {
        let mut sides = vec![vec![]];
        let mut relations: Vec<Relation> = vec![];
        let mut chains = vec![];
        while let Some(item) = match relations.last() {
            Some(last) if !last.is_order() => self.item_or_letter(),
            _ => self.item(),
        } {
            sides[relations.len()].push(item);
            let lists = Vec::from_iter(sides.iter().map(|side| Term::list(side)));
            match commas(&sides, &relations) {
                _ if relations.is_empty() => {}
                Commas::ListTerms => chains.push((self.at, Proposition::chain(&lists, &relations))),
                Commas::Ambiguous => chains.push((self.at, Err(Why::Commas))),
                Commas::EndFormula => break,
            }
            if let Some(relation) = self.relation() {
                relations.push(relation);
                sides.push(vec![]);
            } else if !self.eat(",") && !self.is_beside_dots() {
                break;
            }
        }
        chains.reverse();
        chains
    }

    /// Dots need no commas around them, as in `A_1 … A_N`.
    fn is_beside_dots(&self) -> bool {
        self.is_at("…") || self.tokens[self.at - 1].is("…")
    }

    /// A member of a list: dots, or arithmetic.
    pub fn item(&mut self) -> Option<Term> {
        if self.eat("…") {
            return Some(Term::Dots);
        }
        self.sum()
    }

    /// After `=` and in a set, a sign may stand for itself, as in `S_i = #`.
    fn item_or_letter(&mut self) -> Option<Term> {
        if let Some(item) = self.item() {
            return Some(item);
        }
        let sign = self.peek()?;
        if sign.class != Class::Sign || !sign.text.is_ascii() || sign.is_any(&["{", "}"]) {
            return None;
        }
        self.at += 1;
        Some(Term::Text(sign.text.clone()))
    }

    fn sum(&mut self) -> Option<Term> {
        let mut sum = self.attempt(Self::product)?;
        let mut series = vec![sum.clone()];
        let mut only_adds = true;
        while let Some((op, term)) = self.attempt(Self::next_summand) {
            series.push(term.clone());
            only_adds &= op == Op::Add;
            sum = sum.op(op, term);
        }
        // `A_1 + … + A_N` is the sum of the run `A_1, …, A_N`.
        if only_adds && series.contains(&Term::Dots) {
            return Some(Function::Sum.of(Term::list(&series)));
        }
        Some(sum)
    }

    fn next_summand(&mut self) -> Option<(Op, Term)> {
        let op = if self.eat("+") {
            Op::Add
        } else {
            self.expect("-")?;
            Op::Sub
        };
        if self.eat("…") {
            return Some((op, Term::Dots));
        }
        Some((op, self.product()?))
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.signed()?;
        while let Some((op, factor)) = self.attempt(Self::next_factor) {
            product = product.op(op, factor);
        }
        Some(product)
    }

    fn next_factor(&mut self) -> Option<(Op, Term)> {
        let op = if self.eat("×") || self.eat("*") {
            Op::Mul
        } else if self.eat("/") {
            Op::Div
        } else if self.eat("mod") || self.eat("%") {
            Op::Rem
        } else {
            return Some((Op::Mul, self.juxtaposed_factor()?));
        };
        Some((op, self.signed()?))
    }

    /// A factor with no sign before it, as in `2N` and `N(N-1)`.
    fn juxtaposed_factor(&mut self) -> Option<Term> {
        let next = self.peek()?;
        let is_factor = match (&self.tokens[..self.at], next.class) {
            // `N/2K` is N/(2K) to some, and half of NK to others.
            ([.., slash, _], _) if slash.is("/") => false,
            // After a space only `2 N` is a product: in "N a string" and "2 a" the word is prose.
            ([.., last], Class::Word) if next.is_spaced && !next.is("frac") => {
                last.class == Class::Number && next.text.len() == 1 && next.text != "a"
            }
            (_, Class::Word) => true,
            _ => next.is("(") || (next.is("|") && !next.is_spaced && !self.is_between_bars),
        };
        if !is_factor {
            return None;
        }
        // In `A (i, j)` the brackets hold no factor.
        self.power()
            .filter(|factor| !matches!(factor, Term::Group(Grouping::Tuple, _)))
    }

    fn signed(&mut self) -> Option<Term> {
        if self.eat("-") {
            return Some(Term::from(0).op(Op::Sub, self.attempt(Self::signed)?));
        }
        if !self.eat("Σ") {
            return self.power();
        }
        let limits = self.attempt(Self::limits_of_sum);
        let mut summand = self.attempt(Self::product)?;
        // `Σ_{i=1}^N A_i` is `A_1 + … + A_N`.
        if let Some([first, index, last]) = limits {
            let letter = index.bare_name()?;
            if !summand.subscript_names().contains(&letter) {
                return None;
            }
            let run = Term::Run(Index::Run(letter.to_owned()), first.into(), last.into());
            summand.substitute(&index, &run);
        }
        Some(Function::Sum.of(summand))
    }

    /// The 1, the i and the N of `_{i=1}^N` or `_{1≤i≤N}`.
    fn limits_of_sum(&mut self) -> Option<[Term; 3]> {
        self.expect("_")?;
        self.expect("{")?;
        let left = self.sum()?;
        if self.eat("=") {
            let first = self.sum()?;
            self.expect("}")?;
            self.expect("^")?;
            return Some([first, left, self.script()?]);
        }
        self.expect("≤")?;
        let index = self.sum()?;
        self.expect("≤")?;
        let last = self.sum()?;
        self.expect("}")?;
        Some([left, index, last])
    }

    fn power(&mut self) -> Option<Term> {
        let mut power = self.attempt(Self::atom)?;
        if let Some(exponent) = self.attempt(Self::exponent) {
            power = power.op(Op::Pow, exponent);
        }
        if power.is_constant() {
            self.attempt(Self::other_spelling);
        }
        Some(power)
    }

    fn exponent(&mut self) -> Option<Term> {
        self.expect("^")?;
        self.script()
    }

    /// Skips the brackets of `1000000000(=10^9)`, which only write the number in another way.
    fn other_spelling(&mut self) -> Option<()> {
        self.expect("(")?;
        self.expect("=")?;
        self.sum().filter(Term::is_constant)?;
        self.expect(")")
    }

    /// What follows `^`, or a `_` with no braces.
    fn script(&mut self) -> Option<Term> {
        let token = self.peek()?;
        if self.eat("-") {
            return Some(Term::from(0).op(Op::Sub, self.attempt(Self::script)?));
        }
        if token.class != Class::Word {
            return self.attempt(Self::atom);
        }
        self.at += 1;
        Some(Term::named(&token.text))
    }

    fn atom(&mut self) -> Option<Term> {
        let token = self.peek()?;
        self.at += 1;
        let text = token.text.as_str();
        match (token.class, text) {
            // `00` and `01` are words, and not the numbers 0 and 1.
            (Class::Number, _) if text.starts_with("00") || text.starts_with("01") => {
                Some(Term::Text(text.to_owned()))
            }
            (Class::Number, _) => number(text),
            (Class::Quoted, _) => Some(Term::Text(text.to_owned())),
            (Class::Word, _) => self.word(token),
            (Class::Sign, "(") => self.group(Grouping::Tuple, ")"),
            (Class::Sign, "{") => self.group(Grouping::Set, "}"),
            (Class::Sign, "[") => {
                let [first, last] = self.items_up_to("]")?.try_into().ok()?;
                Some(Term::Span(first.into(), last.into()))
            }
            (Class::Sign, "⌊") => self.argument(Function::Floor, "⌋"),
            (Class::Sign, "⌈") => self.argument(Function::Ceil, "⌉"),
            (Class::Sign, "|") => self.argument(Function::Bars, "|"),
            _ => None,
        }
    }

    /// Brackets around one item only group it, and make no tuple or set.
    fn group(&mut self, grouping: Grouping, close: &str) -> Option<Term> {
        let mut items = self.items_up_to(close)?;
        if items.len() == 1 {
            return items.pop();
        }
        Some(Term::Group(grouping, items))
    }

    fn argument(&mut self, function: Function, close: &str) -> Option<Term> {
        let [argument] = self.items_up_to(close)?.try_into().ok()?;
        Some(function.of(argument))
    }

    /// `min(A, B, C)` is `min(min(A, B), C)`. `min(A)` is about a whole array, and is not read.
    fn folded(&mut self, op: Op, close: &str) -> Option<Term> {
        let items = self.items_up_to(close).filter(|items| items.len() > 1)?;
        items.into_iter().reduce(|a, b| a.op(op, b))
    }

    fn items_up_to(&mut self, close: &str) -> Option<Vec<Term>> {
        self.is_between_bars = close == "|";
        let mut items = vec![];
        loop {
            let item = if close == "}" {
                self.item_or_letter()?
            } else {
                self.item()?
            };
            // `A_{i1}`, `A_{i{K_i}}` and `A_{X_1 Y_1}` have two subscripts with no comma between.
            let next = self.peek()?;
            let is_glued = if item.bare_name() == Some("i") {
                next.class == Class::Number || next.is("{")
            } else {
                close == "}" && item.is_element() && next.class == Class::Word
            };
            items.push(item);
            if self.eat(close) {
                return Some(items);
            }
            if !self.is_beside_dots() && !is_glued {
                self.expect(",")?;
            }
            self.eat(",");
        }
    }

    /// A function with its arguments, or a name with its subscripts.
    fn word(&mut self, word: &Token) -> Option<Term> {
        if word.is("frac") {
            let numerator = self.attempt(Self::atom)?;
            return Some(numerator.op(Op::Div, self.attempt(Self::atom)?));
        }
        if let Some(call) = self.attempt(|cursor| cursor.call(&word.text)) {
            return Some(call);
        }
        let mut subscripts = vec![];
        while let Some(more) = self.attempt(Self::subscripts) {
            subscripts.extend(more.into_iter().flat_map(unglued));
        }
        match (word.text.as_str(), &subscripts[..]) {
            (_, []) if !(self.may_be_name)(word) => None,
            // `i_1` and `i_2` are two indices, and no elements of an array `i`.
            (letter @ ("i" | "j"), [Term::Number { numerator, .. }]) => {
                Some(Term::named(format!("{letter}{numerator}")))
            }
            (name, _) => Some(Term::Name(name.to_owned(), subscripts)),
        }
    }

    fn call(&mut self, function: &str) -> Option<Term> {
        let close = if self.eat("(") {
            ")"
        } else {
            self.expect("{")?;
            "}"
        };
        match function {
            "min" => self.folded(Op::Min, close),
            "max" => self.folded(Op::Max, close),
            "gcd" => self.folded(Op::Gcd, close),
            "abs" => self.argument(Function::Bars, close),
            "len" => self.argument(Function::Length, close),
            "sum" => self.argument(Function::Sum, close),
            "floor" => self.argument(Function::Floor, close),
            "ceil" => self.argument(Function::Ceil, close),
            _ => None,
        }
    }

    /// `[i]`, `_{i,j}` or `_i`.
    fn subscripts(&mut self) -> Option<Vec<Term>> {
        if !self.peek()?.is_spaced && self.eat("[") {
            return self.items_up_to("]");
        }
        self.expect("_")?;
        if self.eat("{") {
            return self.items_up_to("}");
        }
        Some(vec![self.script()?])
    }
}

/// `ij`, `iK_i` and `X_1Y_1` are two subscripts each. `i'`, `i1`, `i2` and `id` are one.
fn unglued(subscript: Term) -> Vec<Term> {
    match subscript {
        Term::Name(name, rest)
            if name.len() == 2
                && (name.starts_with('i') || name == "ji")
                && !name.ends_with(['\'', '1', '2', 'd']) =>
        {
            vec![Term::named(&name[..1]), Term::Name(name[1..].into(), rest)]
        }
        Term::Binary(Op::Mul, a, b) if a.is_element() && b.is_element() => vec![*a, *b],
        _ => vec![subscript],
    }
}

/// The exact value of `200,000`, `1.5` or `2e5`.
fn number(text: &str) -> Option<Term> {
    let text = text.replace(|c: char| c == ',' || c.is_whitespace(), "");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: Int = format!("{whole}{fraction}").parse().ok()?;
    let exponent: i32 = exponent.parse().ok()?;
    let shift = exponent.checked_sub(fraction.len() as i32)?;
    if shift >= 0 {
        return Some(
            digits
                .saturating_mul(Int::saturating_pow(10, shift as u32))
                .into(),
        );
    }
    Some(Term::Number {
        numerator: digits,
        denominator: Int::checked_pow(10, shift.unsigned_abs())?,
    })
}
