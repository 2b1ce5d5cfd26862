//! The clauses of a file.

use super::claim::{Claim, Statement};
use super::clause::{Clause, Unread, meaning};
use super::doubts::{doubt_defined_name, doubt_graph, doubt_lone_mirror, doubt_reused_names};
use super::grammar::Grammar;
use super::indices::{is_on_indices, other_indices};
use super::layout;
use super::logic::Logic;
use super::parse::{Language, Parser};
use super::term::{Head, Term};
use crate::input::constraints::text::{Sentence, render, sentences};
use crate::input::shape::Shape;

/// What a heading says of the sentences after it, up to the next heading.
#[derive(Debug)]
enum Heading {
    Nothing,
    /// They are about some kinds of query, or some rows.
    Condition {
        text: String,
        condition: Term,
    },
    /// It is not known which of them it is about, or what it says.
    Unclear(String),
}

pub fn clauses(grammar: &Grammar, file: &str, shape: &Shape) -> Vec<Clause> {
    let labels = Vec::from_iter(
        shape
            .fields
            .iter()
            .flat_map(|field| [field.name.clone(), field.label.clone()]),
    );
    let sentences = sentences(file, &labels);
    let indices = other_indices(&sentences, &labels);
    let language = Language {
        grammar,
        labels: &labels,
        literals: &shape.literals,
        indices,
        steps: 0.into(),
    };
    let mentions = |section| {
        sentences
            .iter()
            .any(|sentence| language.has(section, &sentence.tokens))
    };
    let is_on_layout = mentions("layout");
    let mut heading = Heading::Nothing;
    let mut clauses = vec![];
    for (at, sentence) in sentences.iter().enumerate() {
        if let Some(new) = Heading::of(&language, sentence) {
            heading = new;
            continue;
        }
        let own = match meaning(&language, &sentence.tokens) {
            Err(_) if !is_on_layout && is_restated(&language, sentence, sentences.get(at + 1)) => {
                vec![]
            }
            Err(why) if is_on_layout => layout::clauses(&language, sentence, why),
            Err(why) if sentence.is_open => {
                heading = Heading::Unclear(render(&sentence.tokens));
                vec![Clause::new(sentence.line, &sentence.tokens, Err(why))]
            }
            meaning => vec![heading.over(sentence, meaning)],
        };
        for clause in own {
            let is_repaired = sentence.is_repaired && clause.text.contains(['^', '/']);
            clauses.push(Clause {
                is_repaired,
                is_suspect: sentence.is_suspect,
                ..clause
            });
        }
    }
    if is_on_layout {
        doubt_reused_names(&mut clauses);
    }
    for sentence in &sentences {
        doubt_defined_name(&language, sentence, &mut clauses);
    }
    doubt_lone_mirror(&mut clauses);
    let has_graph = Clause::all_claims(&clauses)
        .into_iter()
        .any(Claim::is_on_graph);
    if has_graph {
        match ["direction", "from_to", "no_direction"].map(mentions) {
            [true, _, true] => doubt_graph(&mut clauses),
            [true, _, _] | [_, true, false] => Clause::change_claims(&mut clauses, directed),
            _ => {}
        }
    }
    with_products(clauses, &labels)
}

/// Whether the next sentence says the same in other words. If that is not read, it is reported.
fn is_restated(language: &Language, sentence: &Sentence, next: Option<&Sentence>) -> bool {
    let restates = |next: &Sentence| {
        Parser::new(language, &next.tokens)
            .longest("restating", 0)
            .is_some()
    };
    next.is_some_and(|next| next.line == sentence.line && restates(next))
}

impl Heading {
    fn of(language: &Language, sentence: &Sentence) -> Option<Self> {
        let condition =
            Parser::new(language, &sentence.tokens).exactly("heading", 0, sentence.tokens.len())?;
        // "For each i, A_i ≤ N" is no heading, though it could begin a sentence.
        let may_be_claim = !sentence.is_open && sentence.tokens[0].is("for");
        let text = render(&sentence.tokens);
        match condition {
            _ if condition.has(Term::is_kind) => Some(Self::Condition { text, condition }),
            _ if condition.is_constant() => Some(Self::Nothing),
            _ if may_be_claim => None,
            _ if is_on_indices(&condition) => Some(Self::Condition { text, condition }),
            _ => Some(Self::Unclear(text)),
        }
    }

    fn over(&mut self, sentence: &Sentence, meaning: Result<Term, Unread>) -> Clause {
        if meaning
            .as_ref()
            .is_ok_and(|meaning| meaning.has(Term::is_kind))
        {
            *self = Self::Nothing;
        }
        let clause = |meaning| Clause::new(sentence.line, &sentence.tokens, meaning);
        match self {
            Self::Nothing => clause(meaning),
            Self::Unclear(text) => clause(meaning.and(Err(Unread::Scope(text.clone())))),
            Self::Condition { text, condition } => {
                let clause =
                    clause(meaning.map(|meaning| Head::If.of([condition.clone(), meaning])));
                Clause {
                    text: format!("{text}, {}", clause.text),
                    ..clause
                }
            }
        }
    }
}

/// What one sentence says of the edges' direction holds in the others too. A tree is one whichever
/// way its edges point.
fn directed(claim: &Claim) -> Claim {
    let mut claim = claim.clone();
    if let Statement::Property(Head::Graph, parts) = &mut claim.statement
        && parts[1].arguments(Head::Tree).is_none()
    {
        parts[1] = Head::List.of([parts[1].clone(), Head::Directed.of([])]);
    }
    claim
}

/// `NM` is a product, if the file also has `N` and `M`, and the solution has no `nm`.
fn with_products(mut clauses: Vec<Clause>, labels: &[String]) -> Vec<Clause> {
    let terms = Clause::all_claims(&clauses)
        .into_iter()
        .flat_map(Claim::terms);
    let written = terms
        .flat_map(Term::parts)
        .filter_map(Term::bare_name)
        .chain(labels.iter().map(String::as_str));
    let letters = String::from_iter(written.filter(|name| name.len() == 1)).to_lowercase();
    let product = |part: &Term| {
        let name = part.bare_name().filter(|name| {
            name.len() > 1 && !labels.iter().any(|label| label.eq_ignore_ascii_case(name))
        })?;
        let factors = name.chars().map(Term::named).filter(|_| {
            name.to_lowercase()
                .chars()
                .all(|letter| letters.contains(letter))
        });
        factors.reduce(|a, b| Head::Multiply.of([a, b]))
    };
    Clause::change_claims(&mut clauses, |claim| {
        // On the right of an equation a word may stand for itself.
        claim.map(&|left, relation, right| {
            let is_word = !relation.is_order()
                && right.has(|part| part.bare_name().is_some())
                && matches!(left, Term::Name(_, subscripts) if !subscripts.is_empty());
            Logic::Compare(
                left.replace(&product),
                relation,
                if is_word {
                    right.clone()
                } else {
                    right.replace(&product)
                },
            )
        })
    });
    clauses
}
