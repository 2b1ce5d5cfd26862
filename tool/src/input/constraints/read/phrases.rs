//! Finds what the prose of a sentence on layout says, outside its brackets.
//!
//! In "The line contains n distinct integers — the heights", a template takes "contains n distinct
//! integers". The other words are passed over, since none of them is one that may constrain.

use super::parse::{Lexicon, proposition};
use super::proposition::{Property, Proposition};
use crate::input::constraints::text::Token;
use crate::input::constraints::why::Why;

/// The words of a phrase, and what they say.
type Phrase<'t> = (&'t [Token], Result<Proposition, Why>);

/// Whether some words have one such as "distinct" or `≤`, outside the phrases that only describe.
pub fn may_constrain(lexicon: &Lexicon, tokens: &[Token]) -> bool {
    lexicon.has("watched", tokens) && phrases(lexicon, tokens, 0).is_err()
}

/// The phrases that say something, or else the place of a word that may constrain and that no
/// phrase takes. From `doubt` on, as after "if", a phrase may hold only at times and is not taken.
pub fn phrases<'t>(
    lexicon: &Lexicon,
    prose: &'t [Token],
    doubt: usize,
) -> Result<Vec<Phrase<'t>>, usize> {
    let mut chart = lexicon.chart(prose);
    let mut phrases = vec![];
    let mut watched = "watched";
    let mut at = 0;
    while at < prose.len() {
        // "— the number of steps between the only two doors" tells a story, in which "between" and
        // "only" constrain nothing. A word such as "tree" still does.
        let follows_dash = prose[..at].iter().any(|token| token.is("—"));
        if follows_dash && chart.starts("story", at) {
            watched = "structural";
        } else if chart.starts("story_end", at) {
            watched = "watched";
        }
        // A whole sentence may stand after a comma, as in "…, n is even", if it runs to the end or
        // to ", and".
        let mut found = None;
        if at == 0 || prose[at - 1].is_any(&[",", ";", ":", "—", "."]) {
            found = chart
                .longest("sentence", at)
                .filter(|(end, _)| match &prose[*end..] {
                    [comma, and, ..] => comma.is(",") && and.is("and") && doubt == prose.len(),
                    rest => rest.is_empty(),
                });
        }
        let found = found.or_else(|| chart.longest("phrase", at));
        match found.map(|(end, meant)| (end, proposition(&meant))) {
            Some((end, Ok(said))) if only_describes(&said) => at = end,
            // More words may change what a phrase says, as in "digits except 0".
            Some((end, _)) if end < prose.len() && !chart.starts("sequel", end) => return Err(end),
            Some((end, said)) if at < doubt => {
                phrases.push((&prose[at..end], said));
                at = end;
            }
            _ if lexicon.is_exhausted() || chart.starts(watched, at) => return Err(at),
            _ => at += 1,
        }
    }
    Ok(phrases)
}

/// Whether a phrase says no more than "two integers n and k" does.
fn only_describes(said: &Proposition) -> bool {
    let mut parts = said.conjuncts().into_iter();
    parts.all(|part| matches!(part, Proposition::Is(Property::Integer, _)))
}
