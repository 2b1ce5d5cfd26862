//! Reads a whole file into clauses, each under the heading that it follows.

use super::claim::{Conventions, Edges};
use super::clause::{Clause, Draft, Lead};
use super::grammar::Grammar;
use super::layout;
use super::meaning::Meaning;
use super::parse::Lexicon;
use super::proposition::Proposition;
use super::term::Term;
use crate::input::constraints::remark::Trouble;
use crate::input::constraints::text::{Class, Sentence, Token, render, sentences};
use crate::input::constraints::why::Why;
use crate::input::shape::Shape;

/// What a heading says of the sentences after it, up to the next heading.
#[derive(Debug)]
enum Heading {
    /// "For queries of type 1:" puts them under a condition. "Constraints" puts them under none.
    Clear(Option<Lead>),
    /// After "If B_i = 1:" it is not known how many of them the condition is meant for.
    Unclear(String),
}

pub fn clauses(grammar: &Grammar, file: &str, shape: &Shape) -> Vec<Clause> {
    let fields = shape.fields.iter();
    let labels = Vec::from_iter(fields.flat_map(|field| [field.name.clone(), field.label.clone()]));
    let sentences = sentences(file, &labels);
    let lexicon = Lexicon {
        grammar,
        labels: &labels,
        literals: &shape.literals,
        steps: 0.into(),
    };
    let conventions = conventions(&lexicon, &sentences);
    let is_on_layout = mentions(&lexicon, &sentences, "layout");
    let mut heading = Heading::Clear(None);
    let mut clauses = vec![];
    for (at, sentence) in sentences.iter().enumerate() {
        let tokens = &sentence.tokens;
        if let Some(new) = Heading::of(&lexicon, sentence) {
            heading = new;
            continue;
        }
        let drafts = match lexicon.sentence(tokens) {
            Err(why) if is_on_layout => layout::drafts(&lexicon, tokens, why),
            Err(_) if is_restated(&lexicon, &sentences[at..]) => vec![],
            Err(why) if sentence.is_open => {
                heading = Heading::Unclear(render(tokens));
                vec![Draft::new(tokens, Err(why))]
            }
            said => vec![heading.over(tokens, said)],
        };
        for draft in drafts {
            let mut clause = draft.finish(sentence.line, &conventions);
            if sentence.is_repaired && clause.text.contains(['^', '/']) {
                clause.note = Some(Trouble::Repaired);
            } else if sentence.is_suspect {
                clause.note = Some(Trouble::Literal);
            }
            clauses.push(clause);
        }
    }
    if is_on_layout {
        layout::refuse_reused_names(&mut clauses);
    }
    clauses
}

/// Whether any sentence has a phrase of this section.
fn mentions(lexicon: &Lexicon, sentences: &[Sentence], section: &str) -> bool {
    let mut sentences = sentences.iter();
    sentences.any(|sentence| lexicon.has(section, &sentence.tokens))
}

fn conventions(lexicon: &Lexicon, sentences: &[Sentence]) -> Conventions {
    let mut conventions = Conventions::default();
    for letter in ["k", "l", "q", "t"] {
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
            Self::Unclear(text) => Draft::new(tokens, said.and(Err(Why::Condition(text.clone())))),
        }
    }
}
