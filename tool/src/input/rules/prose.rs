//! Reads the claims of a line from its words and formulas.
//!
//! The first formula of a sentence is its subject, and each word says what the next formula
//! is to it. A word that is not known stays in a formula, which then cannot be read.

use super::claim::{GRID, Property, Says, Sentence, sorted};
use super::formula::{self, Chain, Relation, Term};
use super::words::{self, Item, Word, has_relation};
use crate::input::expr::Op;

/// The sentences of a line, if all of them are understood.
pub fn read(line: &str, labels: &[String]) -> Option<Vec<Sentence>> {
    let sentences = words::sentences(line, labels).into_iter();
    let sentence = |items| {
        let sentence = Sentence {
            indices: indices(line, labels),
            ..Sentence::default()
        };
        Reader {
            labels,
            items,
            sentence,
            subjects: vec![],
        }
        .read()
    };
    sentences
        .map(sentence)
        .collect::<Option<Vec<_>>>()
        .filter(|sentences| !sentences.is_empty())
}

/// The lower-case letters that a line uses in subscripts, less those that are sizes.
fn indices(line: &str, labels: &[String]) -> Vec<String> {
    let mut indices = vec!["i".to_owned(), "j".to_owned()];
    indices.retain(|index| !labels.contains(index));
    for (at, _) in line.match_indices(['_', '[']) {
        let rest = &line[at + 1..];
        let braced = rest.starts_with('{') || line[at..].starts_with('[');
        let subscript = rest
            .split(|c: char| {
                if braced {
                    "}]".contains(c)
                } else {
                    !c.is_ascii_alphabetic()
                }
            })
            .next()
            .unwrap_or_default();
        let letters = subscript
            .split(|c: char| !c.is_ascii_alphabetic())
            .filter(|word| word.len() == 1 && word.starts_with(char::is_lowercase));
        let is_array =
            |letter: &str| !"ij".contains(letter) && subscript.contains(&format!("{letter}_"));
        indices.extend(
            letters
                .filter(|letter| !"nmhw".contains(letter) && !is_array(letter))
                .map(str::to_owned),
        );
    }
    indices
}

struct Reader<'a> {
    labels: &'a [String],
    items: Vec<Item>,
    sentence: Sentence,
    subjects: Vec<Term>,
}

/// What the words so far say of the formulas that follow.
#[derive(Default)]
struct State {
    pending: Option<Word>,
    length: bool,
    sum: bool,
    /// The next formula is itself a length, as in "at most that of S".
    of_length: bool,
    /// The characters that the subject may have.
    alphabet: Vec<String>,
    /// Those of the class that was named last, which a range may narrow.
    class: Vec<String>,
}

fn range(from: char, to: char) -> Vec<String> {
    (from..=to).map(String::from).collect()
}

/// Choices such as `o, x`, `AC, WA` or `1, 2, …, 9`.
fn literals(span: &str) -> Option<Vec<String>> {
    let (mut literals, mut rest) = (Vec::<String>::new(), span);
    while let Some(first) = rest.chars().next() {
        let quoted = ['`', '\'', '"']
            .contains(&first)
            .then(|| rest[1..].char_indices().skip(1).find(|&(_, c)| c == first))
            .flatten();
        let (literal, length) = match quoted {
            Some((end, _)) => (&rest[1..=end], end + 2),
            None => rest
                .split([',', ' '])
                .next()
                .map(|literal| (literal, literal.len()))?,
        };
        let letters: Vec<_> = literal.chars().collect();
        let after_dots = literals
            .pop_if(|last| last == "…")
            .and_then(|_| literals.pop()?.parse().ok());
        match (after_dots, &letters[..]) {
            (Some(from), &[to]) | (None, &[from, '-', to]) if from < to => {
                literals.extend(range(from, to))
            }
            (None, &['?', 's']) => literals.push("?".into()),
            (None, _) if literal.is_ascii() || literal == "…" || quoted.is_some() => {
                literals.push(literal.to_owned())
            }
            _ => return None,
        }
        // Words with nothing between them are prose.
        if rest[length..].starts_with(' ') && quoted.is_none() && letters.len() > 1 {
            return None;
        }
        rest = rest[length..].trim_start_matches([',', ' ']);
    }
    Some(literals)
}

/// Splits `i ≠ j, A_i ≠ A_j` into the condition and the rest.
fn after_condition(span: &str) -> (&str, &str) {
    let (mut depth, mut comma) = (0, None);
    for (at, c) in span.char_indices() {
        match c {
            '(' | '{' => depth += 1,
            ')' | '}' => depth -= 1,
            ',' if depth == 0 => comma = Some(at),
            _ if depth == 0 && comma.is_some() && Relation::of(c).is_some() => break,
            _ => {}
        }
    }
    match comma.map(|at| (&span[..at], span[at + 1..].trim())) {
        Some((condition, rest))
            if has_relation(condition) || has_relation(rest) || rest.contains('_') =>
        {
            (condition, rest)
        }
        _ => (span, ""),
    }
}

impl Reader<'_> {
    fn has(&self, word: Word) -> bool {
        self.items.contains(&Item::Word(word))
    }

    fn spans(&self) -> impl Iterator<Item = &str> {
        self.items.iter().filter_map(|item| {
            if let Item::Span(span) = item {
                Some(span.as_str())
            } else {
                None
            }
        })
    }

    fn chains(&self, span: &str) -> Option<Vec<Chain>> {
        formula::chains(span, self.labels)
    }

    /// The terms of a list, which a range of indices may follow.
    fn list(&mut self, span: &str) -> Option<Vec<Term>> {
        let (lists, others): (Vec<_>, Vec<_>) = self
            .chains(span)?
            .into_iter()
            .partition(|chain| chain.relations.is_empty());
        self.sentence.assert(&others)?;
        Some(
            lists
                .into_iter()
                .flat_map(|chain| chain.lists.concat())
                .collect(),
        )
    }

    fn read(mut self) -> Option<Sentence> {
        if let [
            Item::Span(ours),
            Item::Word(Word::ReadAs),
            Item::Span(theirs),
        ] = &self.items.clone()[..]
        {
            let alias = Says::Alias(self.list(ours)?.pop()?, self.list(theirs)?.pop()?);
            self.sentence.say(alias);
        } else if self.graph().is_none() && self.points().is_none() {
            self.conditions()?;
            self.sentence.over_tests = self.has(Word::Tests);
            let counting = self.split_counting();
            self.predicates()?;
            if let Some(items) = counting {
                self.count(&items)?;
            }
            let names_type = [Word::Integer, Word::Real, Word::Text]
                .into_iter()
                .any(|word| self.has(word));
            if self.sentence.claims.is_empty()
                && !(names_type && self.subjects.iter().all(is_plain))
            {
                return None;
            }
        }
        Some(self.sentence)
    }

    /// The first tuple of arrays that the sentence has, whatever words are around it.
    fn tuple(&self) -> Option<Term> {
        self.spans().find_map(|span| {
            let tuple = span.get(span.find('(')?..=span.find(')')?)?;
            let tuple = self.chains(tuple)?.pop()?.lists.pop()?.pop()?;
            (tuple.children().len() > 1
                && tuple
                    .children()
                    .iter()
                    .all(|part| !part.children().is_empty()))
            .then(|| tuple.general(&Term::fresh_index()))
        })
    }

    /// Graphs are described in so many ways that only their properties are looked for.
    fn graph(&mut self) -> Option<()> {
        if self
            .items
            .iter()
            .any(|item| matches!(item, Item::Word(Word::Is(_) | Word::If | Word::Between)))
            && !self.has(Word::Reach)
        {
            return None;
        }
        let denies = self.has(Word::Not);
        let lacks = |word| self.has(Word::Simple) || (denies && self.has(word));
        let affirms = |word| {
            self.has(word)
                && self
                    .items
                    .iter()
                    .take_while(|item| **item != Item::Word(word))
                    .all(|item| *item != Item::Word(Word::Not))
        };
        let joins_all = affirms(Word::Reach) && (self.has(Word::Each) || self.has(Word::ForAll));
        let properties = [
            (Property::Tree, affirms(Word::Tree)),
            (Property::Connected, affirms(Word::Connected) || joins_all),
            (Property::NoLoops, lacks(Word::Loops)),
            (Property::NoMultiEdges, lacks(Word::MultiEdges)),
        ];
        let properties: Vec<_> = properties
            .into_iter()
            .filter(|(_, stated)| *stated)
            .collect();
        if self.has(Word::Maybe) {
            return [Word::Connected, Word::Simple, Word::Loops, Word::MultiEdges]
                .into_iter()
                .find(|&word| self.has(word))
                .map(drop);
        }
        if properties.is_empty() && affirms(Word::Reach) {
            let words = self
                .spans()
                .flat_map(|span| span.split(|c: char| !c.is_ascii_alphanumeric() && c != '_'));
            let ends: Vec<char> = words
                .filter_map(|word| word.parse().ok())
                .filter(char::is_ascii_alphabetic)
                .collect();
            self.sentence.say(Says::Reachable(ends.try_into().ok()?));
            return Some(());
        }
        for (property, _) in &properties {
            self.sentence.say(Says::Graph(*property, self.tuple()));
        }
        properties.first().map(drop)
    }

    /// "No two cities are at the same position."
    fn points(&mut self) -> Option<()> {
        let differ = if self.has(Word::Not) {
            self.has(Word::Same)
        } else {
            self.has(Word::Distinct)
        };
        if !differ || !self.has(Word::Points) {
            return None;
        }
        let usual = || {
            Term::Tuple(
                ["x", "y"]
                    .map(|name| Term::Name(name.into(), vec![Term::fresh_index()]))
                    .into(),
            )
        };
        self.sentence
            .say(Says::Distinct(vec![self.tuple().unwrap_or_else(usual)]));
        Some(())
    }

    /// Takes out the parts that say when the sentence applies.
    fn conditions(&mut self) -> Option<()> {
        let is_condition = |pair: &[Item]| {
            matches!(
                pair,
                [
                    Item::Word(Word::If | Word::ForAll | Word::QueryKind),
                    Item::Span(_)
                ]
            )
        };
        while let Some(at) = self.items.windows(2).position(is_condition) {
            let (Item::Word(word), Item::Span(span)) =
                (self.items.remove(at), self.items.remove(at))
            else {
                return None;
            };
            let rest = if word == Word::QueryKind {
                let (kind, rest) = span.split_once([',', ':']).unwrap_or((&span, ""));
                self.sentence.kind = Some(kind.trim().parse().ok()?);
                rest
            } else {
                let (condition, rest) = after_condition(&span);
                let mut chains = self.chains(condition)?;
                chains.retain(|chain| !chain.relations.is_empty());
                if word == Word::If && chains.is_empty() {
                    return None;
                }
                self.sentence.assume(&chains)?;
                rest
            };
            if !rest.is_empty() {
                self.items.insert(at, Item::Span(rest.into()));
            }
        }
        Some(())
    }

    /// Takes out the part that says how often something occurs.
    fn split_counting(&mut self) -> Option<Vec<Item>> {
        let position = |words: &[Word]| {
            self.items
                .iter()
                .position(|item| matches!(item, Item::Word(word) if words.contains(word)))
        };
        let verb = position(&[Word::Contains, Word::Occurs])
            .filter(|_| !self.has(Word::Not) && !self.has(Word::Sum))?;
        let start = match position(&[Word::Consists, Word::Length]) {
            Some(other) if other < verb => self.items[other..verb]
                .iter()
                .position(|item| *item == Item::Word(Word::Each))
                .map_or(verb, |each| other + each),
            _ => 0,
        };
        Some(self.items.split_off(start))
    }

    fn count(&mut self, items: &[Item]) -> Option<()> {
        let (mut count, mut others) = (None, vec![]);
        for (at, item) in items.iter().enumerate() {
            match (
                item,
                at.checked_sub(1).map(|before| &items[before]),
                items.get(at + 1),
            ) {
                (Item::Span(span), Some(Item::Word(Word::Is(relation))), _) if count.is_none() => {
                    count = Some((*relation, span))
                }
                (Item::Span(span), _, Some(Item::Word(Word::Times))) if count.is_none() => {
                    count = Some((Relation::Eq, span))
                }
                (Item::Span(span), ..) => others.push(span.as_str()),
                _ => {}
            }
        }
        let (relation, times) = count?;
        let times = self.list(times)?.pop()?;
        let contains = items.contains(&Item::Word(Word::Contains))
            || matches!(items.last(), Some(Item::Word(Word::Occurs)));
        let (containers, letters) = match others[..] {
            [.., container]
                if container.contains('_')
                    && others.len() == 1
                    && relation == Relation::Eq
                    && !contains =>
            {
                let subject = self.list(container)?.pop()?;
                self.sentence.say(Says::Balanced(subject, times));
                return Some(());
            }
            [letters] if self.subjects.is_empty() => (vec![Term::name(GRID)], letters),
            [letters] => (self.subjects.clone(), letters),
            [container, letters] if contains => (self.list(container)?, letters),
            [letters, container] => (self.list(container)?, letters),
            _ => return None,
        };
        if letters.contains('…') || items.contains(&Item::Word(Word::Between)) {
            // Each of a range of values.
            let (values, container) = (self.list(letters)?, containers.first()?.clone());
            self.sentence
                .compare(values.first()?.clone(), Relation::Le, container.clone());
            self.sentence
                .compare(container.clone(), Relation::Le, values.last()?.clone());
            self.sentence.say(Says::Balanced(container, times));
            return (relation == Relation::Eq).then_some(());
        }
        for letter in literals(letters)? {
            for container in &containers {
                self.sentence.compare(
                    Term::Count(container.clone().into(), letter.clone()),
                    relation,
                    times.clone(),
                );
            }
        }
        Some(())
    }

    /// The subjects, or their lengths or their sum.
    fn measured(&self, state: &State) -> Vec<Term> {
        let letter = |subject: &Term| match subject {
            Term::Name(name, rows) if self.has(Word::First) => {
                Term::Name(name.clone(), [&rows[..], &[Term::int(1)]].concat())
            }
            Term::Name(name, rows) if self.has(Word::Last) => Term::Name(
                name.clone(),
                [&rows[..], &[Term::Bars(subject.clone().into())]].concat(),
            ),
            _ if state.length => Term::Bars(subject.clone().into()),
            _ => subject.clone(),
        };
        let terms = self.subjects.iter().map(letter);
        let sums: Vec<_> = terms.clone().map(|term| Term::Sum(term.into())).collect();
        match state.sum {
            true if self.has(Word::Tests) => sums,
            true => Vec::from_iter(sums.into_iter().reduce(|a, b| a.op(Op::Add, b))),
            false => terms.collect(),
        }
    }

    fn compare(
        &mut self,
        state: &State,
        left: impl Fn(Term) -> Term,
        relation: Relation,
        right: &Term,
    ) {
        for subject in self.measured(state) {
            self.sentence
                .compare(left(subject), relation, right.clone());
        }
    }

    fn predicates(&mut self) -> Option<()> {
        let mut state = State::default();
        // Japanese names the kind of thing last, and English may do so first.
        let (early, rest) = self.items.split_at(
            self.items
                .iter()
                .position(|item| matches!(item, Item::Span(_)))
                .unwrap_or(0),
        );
        let is_late = |item: &&Item| {
            matches!(
                item,
                Item::Word(Word::Positive | Word::NonNegative | Word::Distinct)
            )
        };
        let mut items: Vec<_> = early
            .iter()
            .filter(|item| !is_late(item))
            .chain(rest)
            .chain(early.iter().filter(is_late))
            .cloned()
            .collect();
        for at in 1..items.len() {
            if items[at] == Item::Word(Word::Letters)
                && matches!(&items[..at], [.., Item::Span(_), Item::Word(Word::Consists | Word::Is(_)), Item::Span(count)] if !count.contains(','))
            {
                items[at] = Item::Word(Word::Length);
                items[at - 2..=at].rotate_right(1);
                items[at - 1..at]
                    .iter_mut()
                    .filter(|item| **item == Item::Word(Word::Consists))
                    .for_each(|item| *item = Item::Word(Word::Is(Relation::Eq)));
            } else if let [Item::Span(_), Item::Span(count), Item::Word(Word::Letters)] = &items[..]
                && !count.contains([',', '`'])
            {
                items[2] = Item::Word(Word::Length);
                items.swap(1, 2);
            }
        }
        for item in &items {
            match item {
                Item::Word(word) => self.word(*word, &mut state)?,
                Item::Span(span) if self.subjects.is_empty() && state.pending.is_none() => {
                    self.subject(span, &state)?
                }
                Item::Span(span) => self.object(span, &mut state)?,
            }
        }
        if state.pending == Some(Word::Permutation) {
            self.each(|subject| Says::Permutation(subject, None))?;
        }
        let options = [state.alphabet, state.class].concat();
        if !options.is_empty() {
            self.each(|subject| Says::Choice {
                subject,
                options: options.clone(),
                letters: true,
            })?;
        }
        if self.has(Word::Same) && !self.has(Word::Not) {
            let terms = self.measured(&State {
                length: state.length,
                ..State::default()
            });
            terms.windows(2).for_each(|pair| {
                self.sentence
                    .compare(pair[0].clone(), Relation::Eq, pair[1].clone())
            });
        }
        Some(())
    }

    fn each(&mut self, says: impl Fn(Term) -> Says) -> Option<()> {
        self.subjects
            .clone()
            .into_iter()
            .for_each(|subject| self.sentence.say(says(subject)));
        self.subjects.first().map(drop)
    }

    fn word(&mut self, word: Word, state: &mut State) -> Option<()> {
        let class = match word {
            Word::Lower => range('a', 'z'),
            Word::Upper => range('A', 'Z'),
            Word::Digits => range('0', '9'),
            Word::Alphabet | Word::Letters
                if state.pending == Some(Word::Consists)
                    && state.class.is_empty()
                    && self.spans().count() == 1 =>
            {
                [range('A', 'Z'), range('a', 'z')].concat()
            }
            _ => vec![],
        };
        if !class.is_empty() {
            state
                .alphabet
                .extend(std::mem::replace(&mut state.class, class));
        }
        match word {
            Word::Length if matches!(state.pending, Some(Word::Is(_))) => state.of_length = true,
            Word::Length => (state.length, state.pending) = (true, None),
            Word::Sum => state.sum = true,
            Word::Between if state.pending == Some(Word::Permutation) => {}
            Word::Is(_) if state.pending == Some(Word::Places) => {}
            Word::Between
            | Word::Is(_)
            | Word::Consists
            | Word::Multiple
            | Word::Permutation
            | Word::Places => state.pending = Some(word),
            Word::Positive | Word::NonNegative if self.subjects.is_empty() => return None,
            Word::Positive => self.compare(state, |term| term, Relation::Gt, &Term::int(0)),
            Word::NonNegative => self.compare(state, |term| term, Relation::Ge, &Term::int(0)),
            Word::Even | Word::Odd => self.compare(
                state,
                |term| term.op(Op::Rem, Term::int(2)),
                Relation::Eq,
                &Term::int((word == Word::Odd).into()),
            ),
            Word::Prime => self.each(Says::Prime)?,
            Word::Sorted(_)
                if self
                    .items
                    .iter()
                    .rfind(|item| matches!(item, Item::Word(Word::Sorted(_))))
                    != Some(&Item::Word(word)) => {}
            Word::Sorted(order) => self.each(|subject| Says::Any(vec![sorted(&subject, order)]))?,
            Word::Coprime => {
                let [a, b] = self.subjects.clone().try_into().ok()?;
                self.sentence
                    .compare(a.op(Op::Gcd, b), Relation::Eq, Term::int(1));
            }
            Word::Distinct => self.distinct()?,
            Word::Not if !self.spans().any(|span| span.contains('=')) && !self.has(Word::First) => {
                return None;
            }
            Word::Maybe
            | Word::If
            | Word::QueryKind
            | Word::Reach
            | Word::Tree
            | Word::Connected => return None,
            _ => {}
        }
        Some(())
    }

    fn distinct(&mut self) -> Option<()> {
        let subjects = self.subjects.clone();
        if subjects.len() == 1
            || subjects
                .iter()
                .flat_map(Term::names)
                .any(|(name, _)| name == "ι")
        {
            self.sentence.say(Says::Distinct(subjects));
            return Some(());
        }
        for (at, later) in subjects.iter().enumerate() {
            subjects[..at].iter().for_each(|earlier| {
                self.sentence
                    .compare(earlier.clone(), Relation::Ne, later.clone())
            });
        }
        subjects.first().map(drop)
    }

    fn subject(&mut self, span: &str, state: &State) -> Option<()> {
        let mut chains = self.chains(span)?;
        if chains.first()?.relations.is_empty() {
            self.subjects = self.list(span)?;
            self.subjects.retain(
                |subject| !matches!(subject, Term::Name(name, _) if self.sentence.is_index(name)),
            );
            return Some(());
        }
        if state.sum || state.length {
            let list = chains[0]
                .lists
                .iter_mut()
                .find(|list| list.iter().any(|term| !term.names().is_empty()))?;
            self.subjects = list.clone();
            *list = self.measured(state);
        }
        self.formula(chains)
    }

    fn formula(&mut self, mut chains: Vec<Chain>) -> Option<()> {
        if self.has(Word::Not) {
            // "There is no pair i, j such that A_i = A_j."
            let [relation @ Relation::Eq] = &mut chains.last_mut()?.relations[..] else {
                return None;
            };
            *relation = Relation::Ne;
        }
        self.sentence.assert(&chains)
    }

    fn object(&mut self, span: &str, state: &mut State) -> Option<()> {
        let pending = state.pending.take();
        let letters = || {
            literals(span)
                .filter(|letters| letters.iter().all(|letter| letter.chars().count() == 1))
        };
        let narrows = |state: &State, letters: &[String]| {
            letters.iter().all(|letter| state.class.contains(letter))
        };
        let inside = span
            .strip_prefix('(')
            .and_then(|span| span.strip_suffix(')'))
            .unwrap_or(span);
        let named = literals(&inside.replace(" - ", "-"))
            .filter(|letters| letters.len() > 1 && narrows(state, letters));
        match (pending, named) {
            (Some(Word::Between), Some(ends)) if !state.length => {
                state.class = range(ends[0].parse().ok()?, ends[1].parse().ok()?)
            }
            (None | Some(Word::Consists), Some(letters)) => state.class = letters,
            (Some(Word::Consists), _) => state.alphabet.extend(letters()?),
            (None, _) if !state.class.is_empty() && !state.length && letters().is_some() => {
                state.alphabet.extend(letters()?)
            }
            (None, _) if has_relation(span) && letters().is_none() => {
                return self.formula(self.chains(span)?);
            }
            (None, _)
                if !state.length
                    && !state.sum
                    && literals(span).is_some_and(|options| options.len() > 1) =>
            {
                let (options, letters) = (
                    literals(span)?,
                    self.has(Word::Letters) && self.has(Word::Each),
                );
                self.each(|subject| Says::Choice {
                    subject,
                    options: options.clone(),
                    letters,
                })?;
            }
            (None, _) if letters().is_some() && self.chains(span).is_none() => self.compare(
                state,
                |term| term,
                Relation::Eq,
                &Term::Quoted(letters()?.concat()),
            ),
            _ => return self.operands(pending, span, state),
        }
        Some(())
    }

    fn operands(&mut self, word: Option<Word>, span: &str, state: &mut State) -> Option<()> {
        let mut terms = self.list(span)?;
        if std::mem::take(&mut state.of_length) {
            terms = vec![Term::Bars(terms.pop()?.into())];
        }
        self.subjects.first()?;
        match (word, &terms[..]) {
            (Some(Word::Between), [from, to]) => {
                self.compare(state, |term| term, Relation::Ge, from);
                self.compare(state, |term| term, Relation::Le, to);
            }
            (Some(Word::Is(relation)), [bound]) => {
                self.compare(state, |term| term, relation, bound)
            }
            (None, [value]) => self.compare(
                state,
                |term| term,
                if self.has(Word::Not) {
                    Relation::Ne
                } else {
                    Relation::Eq
                },
                value,
            ),
            (Some(Word::Multiple), [factor]) => self.compare(
                state,
                |term| term.op(Op::Rem, factor.clone()),
                Relation::Eq,
                &Term::int(0),
            ),
            (Some(Word::Places), [Term::Number(places, 0)]) => {
                self.each(|subject| Says::Places(subject, *places as u32))?
            }
            (Some(Word::Permutation), [first, ..]) => {
                let lowest = if let Term::Tuple(all) | Term::Set(all) = first {
                    all.first()?
                } else {
                    first
                };
                self.each(|subject| Says::Permutation(subject, Some(lowest.clone())))?;
            }
            _ => return None,
        }
        Some(())
    }
}

/// Whether a term has only short names, and so no word that was not understood.
fn is_plain(term: &Term) -> bool {
    term.names()
        .iter()
        .all(|(name, subscripts)| name.len() <= 3 || !subscripts.is_empty())
        || matches!(term, Term::Name(..))
}
