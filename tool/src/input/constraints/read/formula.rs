//! Reads arithmetic and chains of comparisons.

use super::listing::{Listing, listing};
use super::term::{Head, Name, Relation, Term, variant};
use crate::input::constraints::text::{Class, Token};
use crate::input::shape::Int;
use std::fmt;

/// Brackets, subscripts and signs may nest this deeply.
const MAX_DEPTH: usize = 16;
/// An unknown word of more letters is a word of the language, unless it has a subscript.
const MAX_NAME_LETTERS: usize = 3;
const FUNCTIONS: [&str; 8] = ["min", "max", "gcd", "abs", "len", "sum", "floor", "ceil"];

/// Whether a word is a name for sure, or for sure none.
type IsName<'a> = &'a dyn Fn(&Token) -> Option<bool>;

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    /// There is none in a template's meaning, where every function is allowed.
    pub is_name: Option<IsName<'a>>,
    pub depth: usize,
    pub is_between_bars: bool,
}

impl fmt::Debug for Cursor<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Cursor")
            .field("at", &self.at)
            .finish_non_exhaustive()
    }
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token], at: usize, is_name: Option<IsName<'a>>) -> Self {
        Self {
            tokens,
            at,
            is_name,
            depth: 0,
            is_between_bars: false,
        }
    }

    fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    fn take(&mut self, text: &str) -> Option<()> {
        self.peek().filter(|token| token.is(text))?;
        self.at += 1;
        Some(())
    }

    /// Moves on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = Self {
            depth: self.depth + 1,
            ..*self
        };
        let result = (self.depth < 4 * MAX_DEPTH).then(|| read(&mut trial))??;
        self.at = trial.at;
        Some(result)
    }

    fn relation(&mut self) -> Option<Relation> {
        let relation = Relation::of(&self.peek().filter(|token| token.class == Class::Sign)?.text)?;
        self.at += 1;
        Some(relation)
    }

    /// Every way to read a chain from here, the longest first, each with where it ends.
    pub fn chains(&mut self) -> Vec<(usize, Term)> {
        let mut groups: Vec<Vec<Term>> = vec![vec![]];
        let mut relations = vec![];
        let mut chains = vec![];
        while let Some(item) = self.item(
            relations
                .last()
                .is_some_and(|last: &Relation| !last.is_order()),
        ) {
            groups.last_mut().expect("there is a group").push(item);
            let sides = groups.iter().map(|group| Head::List.of(group.clone()));
            let chain = Term::Chain(sides.collect(), relations.clone());
            match listing(&groups, &relations) {
                _ if relations.is_empty() => {}
                Listing::Plain => chains.push((self.at, chain)),
                Listing::Ambiguous => chains.push((self.at, Head::Ambiguous.of([chain]))),
                Listing::TwoFormulas => break,
            }
            if let Some(relation) = self.relation() {
                relations.push(relation);
                groups.push(vec![]);
            } else if self.take(",").is_none()
                && !self
                    .peek()
                    .is_some_and(|next| next.is("…") || self.tokens[self.at - 1].is("…"))
            {
                break;
            }
        }
        chains.reverse();
        chains
    }

    /// A member of a list. Where it `may_be_letter`, a sign such as `#` stands for itself.
    pub fn item(&mut self, may_be_letter: bool) -> Option<Term> {
        if self.take("…").is_some() {
            return Some(Term::Dots);
        }
        self.sum().or_else(|| {
            let sign = self.peek().filter(|token| {
                may_be_letter
                    && token.class == Class::Sign
                    && token.text.is_ascii()
                    && !token.is_any(&["{", "}"])
            })?;
            self.at += 1;
            Some(Term::Text(sign.text.clone()))
        })
    }

    pub fn sum(&mut self) -> Option<Term> {
        let first = self.attempt(Self::product)?;
        let mut rest = vec![];
        while let Some(next) = self.attempt(|cursor| {
            let head = cursor
                .take("+")
                .map(|()| Head::Add)
                .or_else(|| cursor.take("-").map(|()| Head::Subtract))?;
            Some((
                head,
                cursor
                    .take("…")
                    .map(|()| Term::Dots)
                    .or_else(|| cursor.product())?,
            ))
        }) {
            rest.push(next);
        }
        if rest.iter().any(|(_, term)| *term == Term::Dots)
            && rest.iter().all(|(head, _)| *head == Head::Add)
        {
            return Some(
                Head::Series.of(Vec::from_iter(
                    [first]
                        .into_iter()
                        .chain(rest.into_iter().map(|(_, term)| term)),
                )),
            );
        }
        Some(
            rest.into_iter()
                .fold(first, |sum, (head, term)| head.of([sum, term])),
        )
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.signed()?;
        while let Some((head, factor)) = self.attempt(Self::next_factor) {
            product = head.of([product, factor]);
        }
        Some(product)
    }

    fn next_factor(&mut self) -> Option<(Head, Term)> {
        for (sign, head) in [
            ("×", Head::Multiply),
            ("*", Head::Multiply),
            ("/", Head::Divide),
            ("mod", Head::Mod),
            ("%", Head::Mod),
        ] {
            if self.take(sign).is_some() {
                return Some((head, self.signed()?));
            }
        }
        let next = self.peek()?;
        // `N/2K` is a half of NK to some.
        self.tokens[..self.at - 1]
            .last()
            .is_none_or(|sign| !sign.is("/"))
            .then_some(())?;
        let follows_number = self.tokens[self.at - 1].class == Class::Number;
        let is_juxtaposed = match next.class {
            Class::Word => {
                !next.is_spaced
                    || next.is("frac")
                    || (follows_number && next.text.len() == 1 && next.text != "a")
            }
            Class::Sign => {
                next.is("(") || (next.is("|") && !next.is_spaced && !self.is_between_bars)
            }
            _ => false,
        };
        let factor = self
            .power()
            .filter(|factor| is_juxtaposed && factor.arguments(Head::Tuple).is_none())?;
        Some((Head::Multiply, factor))
    }

    fn signed(&mut self) -> Option<Term> {
        if self.take("-").is_some() {
            return Some(Head::Subtract.of([0.into(), self.attempt(Self::signed)?]));
        }
        if self.take("Σ").is_none() {
            return self.power();
        }
        let range = self.attempt(Self::limits_of_sum);
        let body = self.attempt(Self::product)?;
        Some(Head::Sum.of(Vec::from_iter([body].into_iter().chain(range))))
    }

    /// `_{i=1}^N` or `_{1≤i≤N}`, as `1 ≤ i ≤ N`.
    fn limits_of_sum(&mut self) -> Option<Term> {
        self.take("_")?;
        self.take("{")?;
        let left = self.sum()?;
        let relation = self.relation()?;
        let right = self.sum()?;
        let sides = match relation {
            Relation::Equal => {
                self.take("}")?;
                self.take("^")?;
                [right, left, self.script()?]
            }
            Relation::AtMost => {
                self.take("≤")?;
                let last = self.sum()?;
                self.take("}")?;
                [left, right, last]
            }
            _ => return None,
        };
        Some(Term::Chain(sides.into(), vec![Relation::AtMost; 2]))
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.attempt(Self::atom)?;
        let power = match self.attempt(|cursor| cursor.take("^").and_then(|()| cursor.script())) {
            Some(exponent) => Head::Power.of([base, exponent]),
            None => base,
        };
        // A number may be followed by another way to write it, as in `1000000000(=10^9)`.
        if power.is_constant() {
            self.attempt(|cursor| {
                cursor
                    .take("(")
                    .and(cursor.take("="))
                    .and(cursor.sum().filter(Term::is_constant))
                    .and(cursor.take(")"))
            });
        }
        Some(power)
    }

    /// An exponent, or a subscript without braces.
    fn script(&mut self) -> Option<Term> {
        let token = self.peek()?;
        if self.take("-").is_some() {
            return Some(Head::Subtract.of([0.into(), self.attempt(Self::script)?]));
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
        let one = |head: Head, items: Vec<Term>| {
            Some(head.of(items)).filter(|term| term.children().len() == 1)
        };
        let group = |head: Head, mut items: Vec<Term>| {
            if items.len() == 1 {
                items.pop()
            } else {
                Some(head.of(items))
            }
        };
        match (token.class, token.text.as_str()) {
            // As a word, `00` is not `0`.
            (Class::Number, text) if text.starts_with("00") || text.starts_with("01") => {
                Some(Term::Text(text.to_owned()))
            }
            (Class::Number, text) => number(text),
            (Class::Quoted, text) => Some(Term::Text(text.to_owned())),
            (Class::Word, _) => self.word(token),
            (Class::Sign, "(") => group(Head::Tuple, self.items_up_to(")")?),
            (Class::Sign, "{") => group(Head::Set, self.items_up_to("}")?),
            (Class::Sign, "[") => {
                Some(Head::Span.of(self.items_up_to("]").filter(|ends| ends.len() == 2)?))
            }
            (Class::Sign, "⌊") => one(Head::Floor, self.items_up_to("⌋")?),
            (Class::Sign, "⌈") => one(Head::Ceil, self.items_up_to("⌉")?),
            (Class::Sign, "|") => one(Head::Bars, self.items_up_to("|")?),
            _ => None,
        }
    }

    fn items_up_to(&mut self, close: &str) -> Option<Vec<Term>> {
        self.is_between_bars = close == "|";
        let mut items = vec![];
        loop {
            let item = self.item(close == "}")?;
            // Only in a meaning may an argument be a comparison.
            let mut sides = vec![item];
            let mut relations = vec![];
            while let Some(relation) = self.is_name.is_none().then(|| self.relation()).flatten() {
                relations.push(relation);
                sides.push(self.sum()?);
            }
            items.push(if relations.is_empty() {
                sides.remove(0)
            } else {
                Term::Chain(sides.into(), relations)
            });
            if self.take(close).is_some() {
                return Some(items);
            }
            // `A_{i1}`, `A_{i{K_i}}` and `A_{X_1 Y_1}` each have two subscripts.
            let next = self.peek()?;
            let is_glued = match items.last()? {
                last if last.bare_name() == Some("i") => {
                    next.class == Class::Number || next.is("{")
                }
                Term::Name(_, subscripts) => {
                    close == "}" && !subscripts.is_empty() && next.class == Class::Word
                }
                _ => false,
            };
            if items.last() != Some(&Term::Dots) && !self.peek()?.is("…") && !is_glued {
                self.take(",")?;
            }
            self.take(",");
        }
    }

    fn word(&mut self, word: &Token) -> Option<Term> {
        if word.is("frac") {
            return Some(Head::Divide.of([self.attempt(Self::atom)?, self.attempt(Self::atom)?]));
        }
        let may_be_function = self.is_name.is_none() || word.is_any(&FUNCTIONS);
        if may_be_function && let Some(head) = variant::<Head>(&word.text) {
            let close = self
                .take("(")
                .map(|()| ")")
                .or_else(|| self.take("{").map(|()| "}"));
            match close {
                Some(close) => return Some(head.of(self.items_up_to(close)?)),
                None if self.is_name.is_none() => return Some(head.of([])),
                None => {}
            }
        }
        let Some(is_name) = self.is_name else {
            let unnamed = variant(&word.text).map(|name| Term::Name(name, [].into()));
            return unnamed.or(Some(match &*word.text {
                "it" => Term::Subject,
                "dots" => Term::Dots,
                slot => Term::named(slot),
            }));
        };
        let subscripts =
            Vec::from_iter(std::iter::from_fn(|| self.attempt(Self::subscripts)).flatten());
        if subscripts.is_empty() && !is_name(word).unwrap_or(word.text.len() <= MAX_NAME_LETTERS) {
            return None;
        }
        Some(match subscripts[..] {
            // `i_1` and `i_2` are two indices.
            [Term::Number(number, 1)] if ["i", "j"].contains(&&*word.text) => {
                Term::named(format!("{}{number}", word.text))
            }
            _ => Term::named(&word.text).with_children(subscripts),
        })
    }

    fn subscripts(&mut self) -> Option<Vec<Term>> {
        let subscripts = if !self.peek()?.is_spaced && self.take("[").is_some() {
            self.items_up_to("]")?
        } else if self.take("_").and_then(|()| self.take("{")).is_some() {
            self.items_up_to("}")?
        } else {
            self.tokens
                .get(self.at - 1)
                .filter(|before| before.is("_"))?;
            vec![self.script()?]
        };
        Some(subscripts.into_iter().flat_map(unglued).collect())
    }
}

/// `ij`, `iK_i` and `X_1Y_1` are two subscripts each.
fn unglued(subscript: Term) -> Vec<Term> {
    match &subscript {
        Term::Name(Name::Written(name), rest)
            if name.len() == 2
                && (name.starts_with('i') || name == "ji")
                && !name.ends_with(['\'', '1', '2', 'd']) =>
        {
            vec![
                Term::named(&name[..1]),
                Term::named(&name[1..]).with_children(rest.iter().cloned()),
            ]
        }
        Term::Apply(Head::Multiply, factors)
            if factors
                .iter()
                .all(|factor| matches!(factor, Term::Name(_, rows) if !rows.is_empty())) =>
        {
            factors.to_vec()
        }
        _ => vec![subscript],
    }
}

fn number(text: &str) -> Option<Term> {
    let text = text.replace(|c: char| c == ',' || c.is_whitespace(), "");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: Int = format!("{whole}{fraction}").parse().ok()?;
    let exponent = exponent
        .parse::<i32>()
        .ok()?
        .checked_sub(fraction.len() as i32)?;
    Some(match exponent {
        0.. => Term::Number(
            digits.saturating_mul(Int::saturating_pow(10, exponent as u32)),
            1,
        ),
        _ => Term::Number(digits, Int::checked_pow(10, exponent.unsigned_abs())?),
    })
}
