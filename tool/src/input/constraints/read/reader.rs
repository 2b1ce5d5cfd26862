//! Reads a whole file into clauses, each under the heading that it follows.

use super::claim::{Claim, Conventions, Edges};
use super::clause::{Author, Clause, Draft, Lead};
use super::grammar::Grammar;
use super::layout;
use super::meaning::Meaning;
use super::parse::Lexicon;
use super::proposition::Proposition;
use super::term::Term;
use crate::input::constraints::text::{Class, Sentence, Token, render, sentences};
use crate::input::constraints::why::Why;
use crate::input::shape::Shape;

/// The letters that statements use as indices.
const INDEX_LETTERS: [&str; 6] = ["i", "j", "k", "l", "q", "t"];

/// What a file says.
#[derive(Debug, Default)]
pub struct Text {
    pub clauses: Vec<Clause>,
    /// The same file with one sentence a line, each of which stands alone.
    pub tidy: String,
    /// The first word of a sentence on layout that may say something, and is in no clause.
    pub passed_over: Option<String>,
}

/// What a heading says of the sentences after it, up to the next heading or blank line.
#[derive(Debug)]
enum Heading {
    /// "For queries of type 1:" puts them under a condition. "Constraints" puts them under none.
    Clear(Option<Lead>),
    /// After "If B_i = 1:" it is not known how many of them the condition is meant for.
    Unclear(String),
}

/// Reads a file with the names of this shape, which is empty if there is no solution yet.
pub fn read(grammar: &Grammar, file: &str, shape: &Shape) -> Text {
    let fields = shape.fields.iter();
    let labels = Vec::from_iter(fields.flat_map(|field| [field.name.clone(), field.label.clone()]));
    let mut sentences = sentences(file, &labels);
    join_subscripted_names(&mut sentences, shape);
    let lexicon = Lexicon {
        grammar,
        labels: &labels,
        literals: &shape.literals,
        steps: 0.into(),
    };
    let conventions = conventions(&lexicon, &sentences);
    let is_on_layout = mentions(&lexicon, &sentences, "layout");
    let mut text = Text::default();
    let mut heading = Heading::Clear(None);
    // A blank line may well part a heading from the first sentence of its list.
    let mut list_start = 0;
    for (at, sentence) in sentences.iter().enumerate() {
        let tokens = &sentence.tokens;
        if let Some(new) = Heading::of(&lexicon, sentence) {
            (heading, list_start) = (new, at + 1);
            continue;
        }
        if sentence.follows_blank_line && at > list_start {
            heading = Heading::Clear(None);
        }
        let mut line = render(tokens);
        let drafts = match lexicon.sentence(tokens) {
            Err(why) if is_on_layout => {
                let drafts = layout::drafts(&lexicon, tokens, why);
                text.passed_over = text
                    .passed_over
                    .or(layout::passed_over(&lexicon, tokens, &drafts));
                drafts
            }
            Err(_) if is_restated(&lexicon, &sentences[at..]) => continue,
            Err(why) if sentence.is_open => {
                (heading, list_start) = (Heading::Unclear(line.clone()), at + 1);
                vec![Draft::new(tokens, Err(why))]
            }
            said => {
                let draft = heading.over(tokens, said);
                line = draft.text.clone();
                vec![draft]
            }
        };
        text.tidy += &(sentence.as_line(line) + "\n");
        for draft in drafts {
            text.clauses.push(draft.finish(sentence, &conventions));
        }
    }
    if is_on_layout {
        layout::refuse_reused_names(&mut text.clauses);
    }
    credit_typed_statement(&mut text.clauses);
    text
}

/// Where the whole statement was typed, the typed lines that give a name its floor are the
/// statement's own, as `1 <= N <= 100` is. A bare `n <= 50` still only adds to them.
fn credit_typed_statement(clauses: &mut [Clause]) {
    let has_floor = |clause: &Clause| clause.claims.iter().flatten().any(Claim::is_floor);
    if !clauses
        .iter()
        .any(|clause| clause.author == Author::Statement && has_floor(clause))
    {
        for clause in clauses.iter_mut().filter(|clause| has_floor(clause)) {
            clause.author = Author::Statement;
        }
    }
}

/// Makes one word of a name such as `R_t`, whose subscript looks like an index, if the solution
/// reads it as one value: it has an `rt` and no `r`, or a line says "R_t is read as" such a value.
fn join_subscripted_names(sentences: &mut [Sentence], shape: &Shape) {
    let squashed = |name: &str| name.replace('_', "").to_lowercase();
    let named = |name: &str| {
        shape
            .tokens()
            .find(|&field| squashed(&shape[field].name) == squashed(name))
    };
    let is_single = |name: &str| {
        named(name).is_some_and(|field| shape.is_scalar(field) && !shape.is_word(field))
    };
    let mut aliased = vec![];
    for Sentence { tokens, .. } in sentences.iter() {
        if let Some((name, length)) = subscripted_name(tokens)
            && render(&tokens[length..])
                .strip_prefix("is read as ")
                .is_some_and(is_single)
        {
            aliased.push(name);
        }
    }
    for Sentence { tokens, .. } in sentences {
        for at in (0..tokens.len()).rev() {
            if let Some((name, length)) = subscripted_name(&tokens[at..])
                && (aliased.contains(&name)
                    || (is_single(&name) && named(&tokens[at].text).is_none()))
            {
                tokens[at].text = name;
                tokens.drain(at + 1..at + length);
            }
        }
    }
}

/// The name `R_t`, and how many tokens it takes, if these begin with `R_t` or `R_{t}`.
fn subscripted_name(tokens: &[Token]) -> Option<(String, usize)> {
    let (name, letter, length) = match tokens {
        [name, low, open, letter, close, ..] if low.is("_") && open.is("{") && close.is("}") => {
            (name, letter, 5)
        }
        [name, low, letter, ..] if low.is("_") => (name, letter, 3),
        _ => return None,
    };
    (name.is_word() && letter.is_any(&INDEX_LETTERS))
        .then(|| (format!("{}_{}", name.text, letter.text), length))
}

/// Whether any sentence has a phrase of this section.
fn mentions(lexicon: &Lexicon, sentences: &[Sentence], section: &str) -> bool {
    let mut sentences = sentences.iter();
    sentences.any(|sentence| lexicon.has(section, &sentence.tokens))
}

fn conventions(lexicon: &Lexicon, sentences: &[Sentence]) -> Conventions {
    let mut conventions = Conventions::default();
    // `i` and `j` are indices in any file.
    for &letter in &INDEX_LETTERS[2..] {
        if is_index_letter(letter, sentences, lexicon.labels) {
            conventions.index_letters.push(letter.to_owned());
        }
    }
    for sentence in sentences {
        let mut chart = lexicon.chart(&sentence.tokens);
        for at in 0..sentence.tokens.len() {
            if let Some((_, meant)) = chart.longest("definition", at)
                && let Ok(Meaning::Term(name)) = &*meant
            {
                conventions.definitions.push((name.clone(), sentence.line));
            }
        }
    }
    // "An edge from u to v" suggests a direction, but gives way to "undirected".
    let sections = ["direction", "from_to", "no_direction"];
    conventions.edges = match sections.map(|section| mentions(lexicon, sentences, section)) {
        [true, _, true] => Edges::Mixed,
        [true, _, false] | [_, true, false] => Edges::Directed,
        _ => Edges::Undirected,
    };
    conventions
}

/// Whether a file uses a letter as others use `i`: every sentence that has it has it as a subscript.
/// If the solution reads a `k`, that has to be the file's `K`.
fn is_index_letter(letter: &str, sentences: &[Sentence], labels: &[String]) -> bool {
    let mut is_taken = labels.iter().any(|label| label == letter);
    for Sentence { tokens, .. } in sentences {
        is_taken &= tokens
            .iter()
            .all(|token| token.text != letter.to_uppercase());
        let is_letter = |&at: &usize| tokens[at].class == Class::Word && tokens[at].text == letter;
        let places = Vec::from_iter((0..tokens.len()).filter(is_letter));
        if !places.is_empty() && !places.iter().any(|&at| ends_in_subscript(&tokens[..at])) {
            return false;
        }
    }
    !is_taken
}

/// Whether the token after these is in a subscript, as after `A_` and `A_{i,`.
fn ends_in_subscript(tokens: &[Token]) -> bool {
    let opener = tokens
        .iter()
        .rfind(|token| !token.is_any(&["{", ",", "i", "j"]));
    opener.is_some_and(|token| token.is("_"))
}

/// Whether the first of these sentences is said again by the next, which begins with "That is".
/// Then only the second has to be understood.
fn is_restated(lexicon: &Lexicon, sentences: &[Sentence]) -> bool {
    let [sentence, next, ..] = sentences else {
        return false;
    };
    next.line == sentence.line && lexicon.find("restating", &next.tokens) == Some(0)
}

impl Heading {
    fn of(lexicon: &Lexicon, sentence: &Sentence) -> Option<Self> {
        let text = render(&sentence.tokens);
        let condition = lexicon.whole("heading", &sentence.tokens).ok()?;
        let is_on_kind = condition.has(Term::is_kind);
        if condition.terms().into_iter().all(Term::is_constant) {
            return Some(Self::Clear(None));
        }
        // "For each i, A_i ≤ N" also reads as "for each (i, A_i ≤ N)", but is a whole sentence.
        if !is_on_kind && !sentence.is_open && sentence.tokens[0].is("for") {
            return None;
        }
        if !is_on_kind && !Conventions::default().is_on_indices(&condition) {
            return Some(Self::Unclear(text));
        }
        let text = text + ",";
        Some(Self::Clear(Some(Lead { text, condition })))
    }

    /// The clause of a sentence that follows this heading.
    fn over(&mut self, tokens: &[Token], said: Result<Proposition, Why>) -> Draft {
        // A sentence that names a kind of query itself has left the heading's list.
        if said.as_ref().is_ok_and(|said| said.has(Term::is_kind)) {
            *self = Self::Clear(None);
        }
        match self {
            Self::Clear(lead) => Draft::new(tokens, said).under(lead),
            Self::Unclear(text) => {
                let mut draft = Draft::new(tokens, Err(Why::Condition(text.clone())));
                draft.text = format!("{text}:(?) {}", draft.text);
                draft
            }
        }
    }
}
