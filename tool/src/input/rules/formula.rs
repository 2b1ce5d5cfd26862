//! Reads a formula into terms that still have the statement's names.

use crate::input::expr::{Int, Op};

/// Bounds the nesting, so that no line can overflow the stack.
const MAX_DEPTH: usize = 24;

#[derive(Clone, PartialEq)]
pub enum Term {
    /// The digits, and how many of them are decimal places.
    Number(Int, u32),
    Name(String, Vec<Term>),
    /// Text in backticks.
    Quoted(String),
    /// An absolute value, or a length.
    Bars(Box<Term>),
    Sum(Box<Term>),
    /// How often this value occurs.
    Count(Box<Term>, String),
    Binary(Op, Box<Term>, Box<Term>),
    Tuple(Vec<Term>),
    Set(Vec<Term>),
    Dots,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Le,
    Lt,
    Ge,
    Gt,
    Eq,
    Ne,
    In,
}

/// Lists with a relation between each two, such as `1 ≤ A, B ≤ N`.
#[derive(Clone, Default)]
pub struct Chain {
    pub lists: Vec<Vec<Term>>,
    pub relations: Vec<Relation>,
    /// It follows an "or".
    pub alternative: bool,
    /// It stands in brackets after another.
    pub aside: bool,
}

#[derive(Clone, PartialEq)]
enum Token {
    Term(Term),
    Word(String),
    Sign(char),
}

struct Parser {
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    in_bars: bool,
}

impl Relation {
    pub fn of(sign: char) -> Option<Self> {
        let relations = [
            Self::Le,
            Self::Lt,
            Self::Ge,
            Self::Gt,
            Self::Eq,
            Self::Ne,
            Self::In,
        ];
        Some(relations["≤<≥>=≠∈".chars().position(|own| own == sign)?])
    }
}

impl Term {
    pub fn int(value: Int) -> Self {
        Self::Number(value, 0)
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.into(), vec![])
    }

    /// `self op other`, with constants folded so that `2.5 × 10^5` is an integer.
    pub fn op(self, op: Op, other: Self) -> Self {
        let (digits, mut places) = match (&self, op, &other) {
            (Self::Number(a, p), Op::Mul, Self::Number(b, q)) => (a.saturating_mul(*b), p + q),
            (Self::Number(0, 0), Op::Sub, Self::Number(b, q)) => (-b, *q),
            (Self::Number(10, 0), Op::Pow, Self::Number(power @ -30..0, 0)) => (1, -power as u32),
            (Self::Number(a, 0), Op::Pow, Self::Number(b @ 0.., 0))
                if op.apply(*a, *b) != Some(Int::MAX) =>
            {
                (a.saturating_pow(*b.min(&200) as u32), 0)
            }
            _ => return Self::Binary(op, self.into(), other.into()),
        };
        let mut digits = digits;
        while places > 0 && digits % 10 == 0 {
            (digits, places) = (digits / 10, places - 1);
        }
        Self::Number(digits, places)
    }

    pub fn children(&self) -> Vec<&Self> {
        match self {
            Self::Name(_, parts) | Self::Tuple(parts) | Self::Set(parts) => parts.iter().collect(),
            Self::Bars(inner) | Self::Sum(inner) | Self::Count(inner, _) => vec![inner],
            Self::Binary(_, left, right) => vec![left, right],
            Self::Number(..) | Self::Quoted(_) | Self::Dots => vec![],
        }
    }

    /// Each name in it, with its subscripts, in which there may be more.
    pub fn names(&self) -> Vec<(&str, &[Self])> {
        let mut names: Vec<_> = self.children().into_iter().flat_map(Self::names).collect();
        if let Self::Name(name, subscripts) = self {
            names.insert(0, (name, subscripts));
        }
        names
    }

    /// The same, with `change` applied to each outermost name.
    pub fn map_names(&self, change: &dyn Fn(&str, &[Self]) -> Self) -> Self {
        let all = |parts: &[Self]| parts.iter().map(|part| part.map_names(change)).collect();
        match self {
            Self::Name(name, subscripts) => change(name, subscripts),
            Self::Tuple(parts) => Self::Tuple(all(parts)),
            Self::Set(parts) => Self::Set(all(parts)),
            Self::Bars(inner) => Self::Bars(inner.map_names(change).into()),
            Self::Sum(inner) => Self::Sum(inner.map_names(change).into()),
            Self::Count(inner, value) => Self::Count(inner.map_names(change).into(), value.clone()),
            Self::Binary(op, left, right) => {
                left.map_names(change).op(*op, right.map_names(change))
            }
            leaf => leaf.clone(),
        }
    }

    /// The element that `A_1` or `A_N` stands for in a list with dots: its last subscript
    /// becomes `index`.
    pub fn general(&self, index: &Self) -> Self {
        self.map_names(&|name, subscripts| match subscripts.split_last() {
            Some((_, outer)) => {
                Self::Name(name.into(), [outer, std::slice::from_ref(index)].concat())
            }
            None => Self::name(name),
        })
    }

    /// An index variable that no statement uses.
    pub fn fresh_index() -> Self {
        Self::name("ι")
    }

    /// It as one of a few choices, such as `1`, `AC` or `#`.
    pub fn as_literal(&self) -> Option<String> {
        match self {
            Self::Number(value, 0) => Some(value.to_string()),
            Self::Name(text, subscripts) if subscripts.is_empty() => Some(text.clone()),
            Self::Quoted(text) => Some(text.clone()),
            _ => None,
        }
    }
}

/// `A_1, …, A_N, B_1, …, B_M` as `A_i, B_i`. Numbers with dots stay as they are.
pub fn without_dots(list: Vec<Term>) -> Vec<Term> {
    let is_element = |term: &Term| {
        term.names()
            .iter()
            .any(|(_, subscripts)| !subscripts.is_empty())
    };
    if !list.contains(&Term::Dots) || !list.iter().any(is_element) {
        return list;
    }
    let mut general = vec![];
    for term in list
        .iter()
        .filter(|term| **term != Term::Dots)
        .map(|term| term.general(&Term::fresh_index()))
    {
        if !general.contains(&term) {
            general.push(term);
        }
    }
    general
}

/// The length of the longest of `labels` that begins `text` as a whole name.
pub fn label_at(text: &str, labels: &[String]) -> Option<usize> {
    let is_whole = |label: &&String| {
        text.strip_prefix(label.as_str())
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
    };
    labels.iter().filter(is_whole).map(String::len).max()
}

/// The chains in a formula. `labels` are the names that are not to be taken apart.
pub fn chains(text: &str, labels: &[String]) -> Option<Vec<Chain>> {
    let mut parser = Parser {
        tokens: tokens(text, labels)?,
        next: 0,
        depth: 0,
        in_bars: false,
    };
    let chains = parser.chains()?;
    (parser.next == parser.tokens.len()).then_some(chains)
}

fn tokens(mut text: &str, labels: &[String]) -> Option<Vec<Token>> {
    let mut tokens = vec![];
    while let Some(first) = text.chars().next() {
        let run = |fits: fn(&char) -> bool| text.chars().take_while(fits).count();
        let in_script = matches!(tokens.last(), Some(Token::Sign('_' | '^')));
        let (token, length) = match (label_at(text, labels), first) {
            (_, ' ') => (None, 1),
            (Some(length), _) if !in_script => (Some(Token::Word(text[..length].into())), length),
            (_, '0'..='9') => {
                let (number, length) = number(text, in_script)?;
                (Some(Token::Term(number)), length)
            }
            (_, 'a'..='z' | 'A'..='Z') => {
                let length = run(if in_script {
                    char::is_ascii_alphabetic
                } else {
                    char::is_ascii_alphanumeric
                });
                (Some(Token::Word(text[..length].into())), length)
            }
            (_, '`') => {
                let length = text[1..].char_indices().skip(1).find(|&(_, c)| c == '`')?.0;
                (
                    Some(Token::Term(Term::Quoted(text[1..=length].into()))),
                    length + 2,
                )
            }
            (_, '…') => (Some(Token::Term(Term::Dots)), first.len_utf8()),
            (_, '.') if text.starts_with("..") => {
                (Some(Token::Term(Term::Dots)), run(|c| *c == '.'))
            }
            (_, '*') if text.starts_with("**") => (Some(Token::Sign('^')), 2),
            (_, '*') => (Some(Token::Sign('×')), 1),
            _ => (Some(Token::Sign(first)), first.len_utf8()),
        };
        tokens.extend(token);
        text = &text[length..];
    }
    Some(tokens)
}

/// A number such as `200,000`, `1 000`, `0.5` or `2e5`, and its length.
fn number(text: &str, in_script: bool) -> Option<(Term, usize)> {
    let digits = |at: usize| {
        text.get(at..).map_or(0, |rest| {
            rest.bytes().take_while(u8::is_ascii_digit).count()
        })
    };
    let mut end = digits(0);
    let grouped = end <= 3 && !text.starts_with('0') && !in_script;
    while grouped && text[end..].starts_with([',', ' ', '\'', '_']) && digits(end + 1) == 3 {
        end += 4;
    }
    let places = if text[end..].starts_with('.') {
        digits(end + 1)
    } else {
        0
    };
    end += places + usize::from(places > 0);
    let value = text[..end]
        .replace(|c: char| !c.is_ascii_digit(), "")
        .parse()
        .ok()?;
    let mut number = Term::Number(value, places as u32).op(Op::Mul, Term::int(1));
    let sign = usize::from(text[end..].starts_with("e-"));
    if text[end..].starts_with(['e', 'E']) && digits(end + 1 + sign) > 0 {
        let power = &text[end + 1..][..sign + digits(end + 1 + sign)];
        number = number.op(
            Op::Mul,
            Term::int(10).op(Op::Pow, Term::int(power.parse().ok()?)),
        );
        end += 1 + power.len();
    }
    Some((number, end))
}

impl Parser {
    fn sign(&self) -> Option<char> {
        if let Token::Sign(sign) = self.tokens.get(self.next)? {
            Some(*sign)
        } else {
            None
        }
    }

    fn take(&mut self, sign: char) -> bool {
        let found = self.sign() == Some(sign);
        self.next += usize::from(found);
        found
    }

    fn expect<T>(&mut self, sign: char, value: T) -> Option<T> {
        self.take(sign).then_some(value)
    }

    /// Whether brackets begin here that hold a relation, and so are no factor.
    fn at_aside(&self) -> bool {
        let mut depth = 0;
        for token in &self.tokens[self.next..] {
            match token {
                Token::Sign('(') => depth += 1,
                Token::Sign(')') => depth -= 1,
                Token::Sign(sign) if depth > 0 && Relation::of(*sign).is_some() => return true,
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
        false
    }

    fn chains(&mut self) -> Option<Vec<Chain>> {
        let (mut chains, mut alternative) = (vec![], false);
        while self.next < self.tokens.len() && self.sign() != Some(')') {
            if self.take(';') || self.take(',') || self.take(':') {
                continue;
            } else if self.take('∨') {
                alternative = true;
            } else if self.at_aside() {
                self.next += 1;
                let inside = self.deeper(Self::chains)?;
                let aside = !chains.is_empty();
                chains.extend(
                    self.expect(')', inside)?
                        .into_iter()
                        .map(|chain| Chain { aside, ..chain }),
                );
            } else {
                let mut chain = Chain {
                    alternative: std::mem::take(&mut alternative),
                    ..Chain::default()
                };
                chain.lists.push(self.list()?);
                while let Some(relation) = self.sign().and_then(Relation::of) {
                    self.next += 1;
                    let mut list = self.list()?;
                    chain.relations.push(relation);
                    if let Some(at) = self
                        .sign()
                        .and_then(Relation::of)
                        .and_then(|next| split(&list, [relation, next]))
                    {
                        let rest = list.split_off(at);
                        chain.lists.push(list);
                        chains.push(std::mem::take(&mut chain));
                        list = rest;
                    }
                    chain.lists.push(list);
                }
                chains.push(chain);
            }
        }
        Some(chains)
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let value = if self.depth < MAX_DEPTH {
            read(self)
        } else {
            None
        };
        self.depth -= 1;
        value
    }

    fn list(&mut self) -> Option<Vec<Term>> {
        let mut list = vec![self.sum()?];
        loop {
            // Commas are often left out beside dots.
            let beside_dots = list.last() == Some(&Term::Dots)
                || self.tokens.get(self.next) == Some(&Token::Term(Term::Dots));
            let start = self.next;
            match (self.take(',') || beside_dots)
                .then(|| self.sum())
                .flatten()
            {
                Some(term) => list.push(term),
                None => {
                    self.next = start;
                    return Some(without_dots(list));
                }
            }
        }
    }

    fn sum(&mut self) -> Option<Term> {
        self.take('+');
        let mut terms = vec![(
            Op::Add,
            if self.sign() == Some('-') {
                Term::int(0)
            } else {
                self.product()?
            },
        )];
        while let Some(sign @ ('+' | '-')) = self.sign() {
            self.next += 1;
            terms.push((if sign == '+' { Op::Add } else { Op::Sub }, self.product()?));
        }
        if terms.len() > 1 && terms.iter().any(|(_, term)| *term == Term::Dots) {
            let elements = without_dots(terms.into_iter().map(|(_, term)| term).collect());
            return elements
                .into_iter()
                .map(|element| Term::Sum(element.into()))
                .reduce(|a, b| a.op(Op::Add, b));
        }
        terms
            .into_iter()
            .reduce(|(_, total), (op, term)| (op, total.op(op, term)))
            .map(|(_, total)| total)
    }

    fn product(&mut self) -> Option<Term> {
        let mut product = self.power()?;
        loop {
            let is_factor = match self.tokens.get(self.next) {
                _ if product == Term::Dots => false,
                Some(Token::Word(word)) if word == "mod" || word == "bmod" => {
                    self.tokens[self.next] = Token::Sign('%');
                    false
                }
                // Two long words in a row are prose.
                Some(Token::Word(word)) => word.len() <= 3 || word == "frac",
                Some(Token::Sign('(')) => !self.at_aside(),
                Some(Token::Sign('|')) => !self.in_bars,
                _ => false,
            };
            let signs = [('×', Op::Mul), ('/', Op::Div), ('%', Op::Rem)];
            let op = match signs.into_iter().find(|&(sign, _)| self.take(sign)) {
                Some((_, op)) => op,
                None if is_factor => Op::Mul,
                None => return Some(product),
            };
            product = product.op(op, self.power()?);
        }
    }

    fn power(&mut self) -> Option<Term> {
        let base = self.deeper(Self::atom)?;
        if !self.take('^') {
            return Some(base);
        }
        let exponent = if self.take('-') {
            Term::int(0).op(Op::Sub, self.deeper(Self::atom)?)
        } else {
            self.deeper(Self::atom)?
        };
        Some(base.op(Op::Pow, exponent))
    }

    fn inside(&mut self, close: char) -> Option<Vec<Term>> {
        let in_bars = std::mem::replace(&mut self.in_bars, close == '|');
        let list = self.list();
        self.in_bars = in_bars;
        self.expect(close, list?)
    }

    fn atom(&mut self) -> Option<Term> {
        let token = self.tokens.get(self.next)?.clone();
        self.next += 1;
        let group = |mut list: Vec<Term>, many: fn(Vec<Term>) -> Term| {
            if list.len() == 1 {
                list.remove(0)
            } else {
                many(list)
            }
        };
        Some(match token {
            Token::Term(term) => term,
            Token::Sign('(') => group(self.inside(')')?, Term::Tuple),
            Token::Sign('{') => group(self.inside('}')?, Term::Set),
            Token::Sign('[') => Term::Tuple(self.inside(']')?),
            Token::Sign('|') => Term::Bars(group(self.inside('|')?, Term::Tuple).into()),
            Token::Sign('Σ') => {
                // Its limits are taken to be the whole array.
                while self.take('_') || self.take('^') {
                    let braced = self.sign() == Some('{');
                    self.next += 1 + if braced {
                        self.tokens[self.next..]
                            .iter()
                            .position(|token| *token == Token::Sign('}'))?
                    } else {
                        0
                    };
                }
                Term::Sum(self.product()?.into())
            }
            Token::Sign(_) => return None,
            Token::Word(word) => self.named(word)?,
        })
    }

    fn named(&mut self, word: String) -> Option<Term> {
        if word == "frac" {
            return Some(self.atom()?.op(Op::Div, self.atom()?));
        }
        if ["min", "max", "gcd", "abs", "len", "sum"].contains(&&*word)
            && self.sign().is_some_and(|sign| "({".contains(sign))
        {
            let arguments = match self.atom()? {
                Term::Tuple(arguments) | Term::Set(arguments) => arguments,
                only => vec![only],
            };
            let (op, mut arguments) = (
                match &*word {
                    "min" => Op::Min,
                    "max" => Op::Max,
                    _ => Op::Gcd,
                },
                arguments.into_iter(),
            );
            return match &*word {
                "abs" | "len" => Some(Term::Bars(arguments.next()?.into())),
                "sum" => Some(Term::Sum(arguments.next()?.into())),
                _ if arguments.len() > 1 => arguments.reduce(|a, b| a.op(op, b)),
                _ => None,
            };
        }
        let mut subscripts = vec![];
        loop {
            if self.take('[') {
                subscripts.extend(self.inside(']')?);
            } else if !self.take('_') {
                return Some(Term::Name(
                    word,
                    subscripts.into_iter().flat_map(apart).collect(),
                ));
            } else if self.take('{') {
                subscripts.extend(self.inside('}')?);
            } else {
                subscripts.push(match self.tokens.get(self.next)?.clone() {
                    Token::Word(index) => Term::Name(index, vec![]),
                    Token::Term(number) => number,
                    Token::Sign(_) => return None,
                });
                self.next += 1;
            }
        }
    }
}

/// The subscripts `ij` and `i1` are each two.
fn apart(subscript: Term) -> Vec<Term> {
    match &subscript {
        Term::Name(pair, rest) if pair.len() == 2 && pair.starts_with(['i', 'j']) => {
            let (first, second) = pair.split_at(1);
            vec![
                Term::name(first),
                second
                    .parse()
                    .map_or(Term::Name(second.into(), rest.clone()), Term::int),
            ]
        }
        _ => vec![subscript],
    }
}

/// Where a list between two relations is really the end of one chain and the start of the
/// next, as in `1 ≤ A ≤ 5, 1 ≤ B ≤ 5`.
fn split(list: &[Term], around: [Relation; 2]) -> Option<usize> {
    let constant = list.iter().position(|term| term.names().is_empty());
    match constant {
        _ if list.len() < 2 => None,
        Some(at) => Some(at.max(1)),
        None if around
            .iter()
            .any(|relation| matches!(relation, Relation::Eq | Relation::Ne)) =>
        {
            Some(1)
        }
        None => None,
    }
}
