//! Settles `cfg` conditions, drops the code that they turn off, and drops the attributes that do
//! not change its meaning. A condition in which this machine and the judge differ stays *open*.
//!
//! It works on tokens because crates pass conditions to their macros as arguments.

use crate::bundle::job::Conditions;
use crate::bundle::tokens::{Cursor, Tokens, lex};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

/// Without `automatically_derived`, rustc's search for dead code passes over no impl.
const INERT: [&str; 11] = [
    "allow",
    "automatically_derived",
    "clippy",
    "deny",
    "deprecated",
    "doc",
    "expect",
    "forbid",
    "must_use",
    "rustfmt",
    "warn",
];

#[derive(Debug)]
enum Condition {
    Known(bool),
    Open(TokenStream),
}

impl Condition {
    fn into_tokens(self) -> TokenStream {
        match self {
            Self::Known(true) => lex("all()"),
            Self::Known(false) => lex("any()"),
            Self::Open(tokens) => tokens,
        }
    }
}

/// Whether a settled attribute, without its brackets, compiles its item out.
pub fn disables(attribute: &Tokens) -> bool {
    attribute.first().is_word("test") || compact(attribute) == "cfg(any())"
}

/// Whether a settled attribute depends on an open condition.
pub fn is_open(attribute: &Tokens) -> bool {
    let is_known = ["cfg(any())", "cfg(all())", "cfg_attr(any(),)"].contains(&&*compact(attribute));
    attribute.first().is_among(&["cfg", "cfg_attr"]) && !is_known
}

fn compact(tokens: &Tokens) -> String {
    tokens.stream().to_string().replace(' ', "")
}

impl Conditions<'_> {
    pub fn settle(self, code: TokenStream) -> TokenStream {
        self.settle_within(code, false)
    }

    /// A macro may count on every part of its arguments, so there nothing is dropped.
    fn settle_within(self, code: TokenStream, in_arguments: bool) -> TokenStream {
        let tokens = Tokens::from(code);
        let mut settled = TokenStream::new();
        let mut at = tokens.first();
        while !at.is_outside() {
            let group = if (at + 1).is_punct("!") {
                at + 2
            } else {
                at + 1
            };
            if let Some(end) = self.end_of_disabled(at).filter(|_| !in_arguments) {
                at = end;
            } else if at.is_punct("#") && group.is_group(Delimiter::Bracket) {
                let head = at.code_until(group);
                let mut kept = self.settle_attribute(group.inside());
                if in_arguments && kept.is_empty() {
                    kept.push(stand_in(&group.inside()));
                }
                settled.extend(
                    kept.iter()
                        .map(Tokens::stream)
                        .map(|content| quote!(#head [#content])),
                );
                at = group;
            } else if at.is_word("cfg") && group.is_group(Delimiter::Parenthesis) {
                settled.extend(at.code_until(group));
                settled.extend(
                    group.map_inside(|condition| self.evaluate(&condition.into()).into_tokens()),
                );
                at = group;
            } else if at.is_word("stringify") && at.is_macro_call() {
                settled.extend(at.code_until(group + 1));
                at = group;
            } else {
                let in_arguments = in_arguments || (at - 2).is_macro_call();
                settled.extend(at.map_inside(|inner| self.settle_within(inner, in_arguments)));
            }
            at = at + 1;
        }
        settled
    }

    /// The last token of the item or statement whose attributes start here, if they turn it off and
    /// its end is certain.
    fn end_of_disabled(self, attributes: Cursor) -> Option<Cursor> {
        if !self.settle_all(attributes).iter().any(disables) {
            return None;
        }
        let start = attributes.past_attributes();
        let end = start.item_end();
        let mut head = start.until(end).take_while(|at| !at.is_punct(",$"));
        let is_block = start.is_braces() && !(start + 1).is_punct(",.");
        let is_call = start.until(end).all(|at| !at.is_punct(",$")) && end.is_punct(";");
        let end = if start.is_among(&["let", "use"]) {
            start.seek(|at| at.is_punct(";"))
        } else {
            let is_item = head.any(|at| {
                at.is_among(&["fn", "impl", "mod"]) && !(at + 1).is_group(Delimiter::Parenthesis)
            });
            (is_block || is_call || is_item).then_some(end)?
        };
        (!end.is_outside()).then_some(end)
    }

    /// What takes the place of the row of attributes that starts here.
    pub fn settle_all(self, attributes: Cursor) -> Vec<Tokens> {
        attributes
            .attributes()
            .flat_map(|attribute| self.settle_attribute(attribute))
            .collect()
    }

    /// The attributes that take the place of one, each without its brackets.
    pub fn settle_attribute(self, attribute: Tokens) -> Vec<Tokens> {
        let name = attribute.first();
        let has_text = matches!((name + 2).token(), Some(TokenTree::Literal(_)));
        if !has_text && compact(&attribute).contains('$') {
            return vec![self.settle(attribute.stream()).into()];
        }
        let mut arguments = (name + 1).inside().split_commas().into_iter();
        let Some(condition) = arguments
            .next()
            .filter(|_| name.is_among(&["cfg", "cfg_attr"]))
        else {
            return if name.is_among(&INERT) {
                vec![]
            } else {
                vec![attribute]
            };
        };
        let conditional = arguments.flat_map(|inner| self.settle_attribute(inner));
        match self.evaluate(&condition) {
            Condition::Known(true) => conditional.collect(),
            condition if name.is_word("cfg") => {
                let condition = condition.into_tokens();
                vec![quote!(cfg(#condition)).into()]
            }
            Condition::Known(false) => vec![],
            Condition::Open(condition) => {
                let contents = conditional.map(|inner| inner.stream());
                contents
                    .map(|inner| quote!(cfg_attr(#condition, #inner)).into())
                    .collect()
            }
        }
    }

    fn evaluate(self, condition: &Tokens) -> Condition {
        let operator = condition.first();
        if !operator.is_among(&["all", "any", "not"]) {
            let text = compact(condition);
            let holds = self.holds(&text).filter(|_| !text.contains(['$', '(']));
            return holds.map_or_else(|| Condition::Open(condition.stream()), Condition::Known);
        }
        // One operand with this value decides the whole.
        let decisive = !operator.is_word("all");
        let mut open = vec![];
        for operand in (operator + 1).inside().split_commas() {
            match self.evaluate(&operand) {
                Condition::Known(holds) if operator.is_word("not") => {
                    return Condition::Known(!holds);
                }
                Condition::Known(holds) if holds == decisive => return Condition::Known(holds),
                Condition::Known(_) => {}
                Condition::Open(operand) => open.push(operand),
            }
        }
        if open.is_empty() {
            return Condition::Known(!decisive);
        }
        let operator = operator.token();
        Condition::Open(quote!(#operator(#(#open),*)))
    }
}

/// An attribute that does nothing, and still matches a macro that asks for this one by name.
fn stand_in(attribute: &Tokens) -> Tokens {
    let text = match attribute.first().word().as_deref() {
        Some("cfg") => "cfg(all())",
        Some("cfg_attr") => "cfg_attr(any(),)",
        _ => "doc=\"\"",
    };
    lex(text).into()
}
