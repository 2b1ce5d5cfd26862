//! Words for the rules that derived inputs follow.

use crate::engine::layout::Solution;
use crate::engine::report;
use crate::engine::text::{clip, count, shown, visible};
use crate::generation::Derived;
use crate::input::legend;

/// The most remarks that a report has, and the most characters in its list of rules.
const SHOWN_REMARKS: usize = 3;
const SHOWN_CHARACTERS: usize = 300;

/// Where the inputs come from, in one line.
pub fn origin(solution: &Solution, derived: &Derived) -> String {
    let rules = &derived.model.rules;
    let guessed = rules.guesses().count();
    let stated = count(rules.in_force.len() - guessed, "stated rule");
    let lender = match &derived.lender {
        Some(name) => format!(" in {name}"),
        None => String::new(),
    };
    let command = report::command(&["gen", solution.name(), "--rules"]);
    format!("inputs follow `input!`{lender}, {stated} and {guessed} guessed; see `{command}`")
}

/// What is wrong with the constraints, beginning with the clauses that are not used.
pub fn remarks(derived: &Derived) -> Vec<String> {
    let mut remarks = Vec::from_iter(&derived.model.rules.remarks);
    remarks.sort_by_key(|remark| remark.is_in_force());
    let file = shown(&derived.constraints_file);
    remarks
        .iter()
        .map(|remark| format!("{file}: {remark}"))
        .collect()
}

/// The first few remarks. The last of them says how many more there are.
pub fn first_few(remarks: &[String]) -> Vec<String> {
    let (first, rest) = remarks.split_at(remarks.len().min(SHOWN_REMARKS));
    let mut lines = first.to_vec();
    if let (Some(last), [_, ..]) = (lines.last_mut(), rest) {
        *last += &format!(" (and {} more; see `gen --rules`)", rest.len());
    }
    lines
}

/// Some rules after a label, on one line. There is no line for no rules.
pub fn listed(label: &str, rules: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let rules = Vec::from_iter(rules.into_iter().map(|rule| visible(rule.as_ref())));
    let list = clip(&rules.join("; "), SHOWN_CHARACTERS);
    (!rules.is_empty()).then(|| format!("{label} {list}{}", legend(&list)))
}
