//! The one checker, which says whether an input obeys some rules.
//!
//! The checker walks the input once, and asks each rule at the moments that the rule has named. So
//! `L_i ≤ R_i` is asked after every `R_i`, and "A is sorted" only at the end of A.

use super::any::Rule;
use super::kind::Memory;
use crate::input::shape::{Input, Node, ROOT, Scope, Shape, Step, walk};

pub fn obeys<'a>(shape: &Shape, rules: impl IntoIterator<Item = &'a Rule>, input: &Input) -> bool {
    let mut scope = Scope::new(shape);
    let mut after_field = shape.fields.map(|_| vec![]);
    let mut after_repeat = shape.repeats.map(|_| vec![]);
    let mut memories = vec![];
    for rule in rules {
        if let Rule::Formula(formula) = rule {
            scope.track(&formula.whole());
        }
        for (checkpoint, point) in rule.kind().checkpoints(shape).into_iter().enumerate() {
            let due = match point.node() {
                Node::Field(field) => &mut after_field[field],
                Node::Repeat(repeat) => &mut after_repeat[repeat],
            };
            due.push((rule.kind(), checkpoint, memories.len()));
        }
        memories.push(Memory::default());
    }
    walk(&mut scope, ROOT, input, &mut |scope, step| {
        let due = match step {
            Step::Next(_) => return true,
            Step::Value(field, _) => &after_field[field],
            Step::Leave(repeat) => &after_repeat[repeat],
        };
        due.iter()
            .all(|&(rule, checkpoint, memory)| rule.holds(checkpoint, scope, &mut memories[memory]))
    })
}
