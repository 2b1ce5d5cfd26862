//! Prints lowered rules and shapes in the solution's names, so that a snapshot shows what a text came to.
//!
//! Every struct is taken apart without `..`, so a new part of a rule cannot be left unprinted.
//! `a_i` is the value in the current row, `|s|` is a word's length, and `units(x)` is a decimal
//! times 10^12. A strict comparison is lowered to `≤`, so `a < b` is printed as `a + 1 ≤ b`.
//! A word is compared with a literal by its hash, which is printed as a number.

use crate::input::Model;
use crate::input::rule::{
    Balanced, Brackets, Count, Direction, Distinct, Formula, Graph, OneOf, Origin, Permutation,
    Prime, Reachable, Rule, Sorted, Symmetric, Words,
};
use crate::input::shape::{Expr, FieldId, FieldType, Int, Node, Op, ROOT, RepeatId, Shape};

/// The name of the row in each dimension, outermost first.
const INDICES: [&str; 4] = ["i", "j", "k", "l"];

/// What a model made of its constraints: the names that it matched, the rules, and the remarks.
pub fn outcome(model: &Model) -> Vec<String> {
    let printer = Printer(&model.generator.shape);
    let mut lines = vec![];
    for entry in &model.rules.in_force {
        if entry.origin != Origin::Guessed {
            lines.extend(entry.rules.iter().map(|rule| printer.rule(rule)));
        } else if entry.rules.is_empty() {
            lines.push(format!("guessed: {}", entry.text));
        }
    }
    for remark in &model.rules.remarks {
        lines.push(format!("remark: {remark}"));
    }
    if lines.is_empty() {
        lines.push("no rule".into());
    }
    lines
}

/// What a shape reads, one field or repeat a line, with the rows of a repeat indented.
pub fn layout(shape: &Shape) -> Vec<String> {
    Printer(shape).rows(ROOT)
}

struct Printer<'a>(&'a Shape);

/// How tightly an operator binds its operands, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Logic,
    Comparison,
    Sum,
    Product,
    Power,
    Atom,
}

impl Printer<'_> {
    fn rows(&self, repeat: RepeatId) -> Vec<String> {
        let mut lines = vec![];
        for &node in &self.0[repeat].body {
            let mut line = match node {
                Node::Field(field) => self.declaration(field),
                Node::Repeat(inner) => format!("{} times", self.expr(&self.0[inner].count)),
            };
            for condition in &self.0.conditions(node)[self.0[repeat].when.len()..] {
                line += &format!(", if {}", self.expr(condition));
            }
            lines.push(line);
            if let Node::Repeat(inner) = node {
                lines.extend(self.rows(inner).iter().map(|line| format!("    {line}")));
            }
        }
        lines
    }

    fn declaration(&self, field: FieldId) -> String {
        let kind = match self.0[field].kind {
            FieldType::Integer => "integer",
            FieldType::Decimal => "decimal",
            FieldType::Letter => "letter",
            FieldType::Word { .. } => "word",
        };
        format!("{}: {kind}", self.0.spelling(field))
    }

    fn rule(&self, rule: &Rule) -> String {
        match rule {
            Rule::Formula(Formula { when, holds }) => match when {
                Some(when) => format!("if {}: {}", self.expr(when), self.expr(holds)),
                None => self.expr(holds),
            },
            Rule::OneOf(OneOf { field, options }) => {
                let options = self.options(*field, options);
                format!("{} ∈ {{{options}}}", self.field(*field))
            }
            Rule::Words(Words { word, options }) => {
                format!("{} is one of {options:?}", self.0.spelling(*word))
            }
            Rule::Prime(Prime(field)) => format!("prime {}", self.field(*field)),
            Rule::Distinct(distinct) => self.distinct(distinct),
            Rule::Sorted(sorted) => self.sorted(sorted),
            Rule::Permutation(Permutation { field, first }) => {
                let first = self.value(*field, *first);
                format!("permutation {}, from {first}", self.field(*field))
            }
            Rule::Count(count) => self.count(count),
            Rule::Balanced(Balanced { field, times }) => {
                let (field, times) = (self.field(*field), self.expr(times));
                format!("each value of {field} occurs {times} times")
            }
            Rule::Brackets(Brackets(field)) => format!("matched brackets {}", self.field(*field)),
            Rule::Graph(graph) => self.graph(graph),
            Rule::Symmetric(Symmetric(field)) => format!("symmetric {}", self.field(*field)),
            Rule::Reachable(Reachable { cell, marks }) => {
                let [from, to] = marks.map(|mark| self.value(*cell, mark));
                format!("path from {from} to {to} in {}", self.field(*cell))
            }
        }
    }

    fn distinct(&self, distinct: &Distinct) -> String {
        let Distinct {
            keys,
            is_unordered,
            may_repeat,
            times,
            over,
        } = distinct;
        let keys = Vec::from_iter(keys.iter().map(|key| self.tuple(key))).join(" and ");
        let mut text = format!("distinct {keys} over {}", self.repeat(*over));
        if *is_unordered {
            text += ", unordered";
        }
        if *may_repeat {
            text += ", but each key may repeat itself";
        }
        if *times != 1 {
            text += &format!(", but a value may occur {times} times");
        }
        text
    }

    fn sorted(&self, sorted: &Sorted) -> String {
        let Sorted {
            field,
            follows,
            direction,
            gap,
        } = sorted;
        let sign = match (direction, *gap > 0) {
            (Direction::Ascending, true) => "<",
            (Direction::Ascending, false) => "≤",
            (Direction::Descending, true) => ">",
            (Direction::Descending, false) => "≥",
        };
        let (follows, field) = (self.field(*follows), self.field(*field));
        let distance = if *gap > 1 {
            format!(", by {gap} or more")
        } else {
            String::new()
        };
        format!("sorted: previous {follows} {sign} {field}{distance}")
    }

    fn count(&self, count: &Count) -> String {
        let Count {
            field,
            value,
            over,
            least,
            most,
        } = count;
        let (value, over) = (self.value(*field, *value), self.repeat(*over));
        let mut text = format!("count({} = {value} over {over})", self.field(*field));
        if let Some(least) = least {
            text = format!("{} ≤ {text}", self.expr(least));
        }
        if let Some(most) = most {
            text = format!("{text} ≤ {}", self.expr(most));
        }
        text
    }

    fn graph(&self, graph: &Graph) -> String {
        let Graph {
            ends,
            vertices,
            first,
            is_tree,
        } = graph;
        let kind = if *is_tree { "tree" } else { "connected" };
        let edge = self.tuple(&ends.map(Expr::Field));
        let vertices = self.field(*vertices);
        format!("{kind} {edge}, on {vertices} vertices from {first}")
    }

    fn tuple(&self, items: &[Expr]) -> String {
        let texts = Vec::from_iter(items.iter().map(|item| self.expr(item)));
        match &texts[..] {
            [only] => only.clone(),
            _ => format!("({})", texts.join(", ")),
        }
    }

    /// Ascending values, with a run of three or more written by its ends: `'a'…'z'`.
    fn options(&self, field: FieldId, options: &[Int]) -> String {
        let mut texts = vec![];
        for run in options.chunk_by(|a, b| a + 1 == *b) {
            let run = Vec::from_iter(run.iter().map(|&value| self.value(field, value)));
            match &run[..] {
                [first, _, .., last] => texts.push(format!("{first}…{last}")),
                _ => texts.extend(run),
            }
        }
        texts.join(", ")
    }

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Const(value) => value.to_string(),
            Expr::Field(field) => self.field(*field),
            Expr::At(field, row) => {
                let array = self.array(*field, self.0[*field].within);
                self.measured(*field, format!("{array}[{}]", self.expr(row)))
            }
            Expr::Word(letters) => format!("hash({})", self.repeat(self.0[*letters].within)),
            Expr::Extreme(op, field) => format!("{}({})", sign(*op).0, self.field(*field)),
            Expr::Index(repeat) => self.index(*repeat).into(),
            Expr::Rest(repeat) => format!("rows_after({})", self.index(*repeat)),
            Expr::Sum(term, over) => {
                format!("sum({} over {})", self.expr(term), self.repeat(*over))
            }
            Expr::Binary(op, left, right) => self.binary(*op, left, right),
        }
    }

    fn binary(&self, op: Op, left: &Expr, right: &Expr) -> String {
        let (sign, own) = sign(op);
        if own == Precedence::Atom {
            return format!("{sign}({}, {})", self.expr(left), self.expr(right));
        }
        let is_chain = own == Precedence::Sum || left.sides(op).is_some();
        let groups_leftwards = is_chain && !matches!(op, Op::Pow | Op::Le | Op::Eq | Op::Ne);
        let mut left_text = self.operand(left, right, own);
        if groups_leftwards && precedence(left) == own {
            left_text = self.expr(left);
        }
        match (op, right) {
            (Op::Add, Expr::Const(value @ ..0)) => {
                format!("{left_text} - {}", value.unsigned_abs())
            }
            _ => format!("{left_text} {sign} {}", self.operand(right, left, own)),
        }
    }

    /// One side of an operator. A number that is compared with a letter is printed as a letter.
    fn operand(&self, expr: &Expr, other_side: &Expr, around: Precedence) -> String {
        match (expr, other_side) {
            (Expr::Const(value), Expr::Field(field) | Expr::At(field, _))
                if around == Precedence::Comparison =>
            {
                self.value(*field, *value)
            }
            _ if precedence(expr) <= around => format!("({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }

    fn value(&self, field: FieldId, value: Int) -> String {
        match u8::try_from(value) {
            Ok(letter) if self.0.is_letter(field) => format!("{:?}", char::from(letter)),
            _ => value.to_string(),
        }
    }

    fn field(&self, field: FieldId) -> String {
        self.measured(field, self.0.spelling(field))
    }

    /// Shows which number stands for a value that is no integer: a word's length, or a decimal's units.
    fn measured(&self, field: FieldId, name: String) -> String {
        match self.0[field].kind {
            FieldType::Word { .. } => format!("|{name}|"),
            FieldType::Decimal => format!("units({name})"),
            FieldType::Integer | FieldType::Letter => name,
        }
    }

    /// A repeat goes by the name of its first field: `uv` for rows of `uv.0` and `uv.1`.
    fn repeat(&self, repeat: RepeatId) -> String {
        if repeat == ROOT {
            return "the input".into();
        }
        if Some(repeat) == self.0.tests() {
            return "the test cases".into();
        }
        let first = self.0[repeat].fields.start;
        self.array(first, repeat).replace(".0", "")
    }

    /// A field's values in one run of a repeat: `c` for a whole table, and `c_i` for one of its rows.
    fn array(&self, field: FieldId, repeat: RepeatId) -> String {
        let label = &self.0[field].label;
        match &INDICES[..self.depth(repeat)] {
            [] => label.clone(),
            [index] => format!("{label}_{index}"),
            indices => format!("{label}_{{{}}}", indices.join(",")),
        }
    }

    fn index(&self, repeat: RepeatId) -> &str {
        if Some(repeat) == self.0.tests() {
            return "test";
        }
        INDICES[self.depth(repeat)]
    }

    /// How many repeats are around this one, not counting the loop over test cases.
    fn depth(&self, repeat: RepeatId) -> usize {
        let dimensions = self.0.dimensions(self.0[repeat].fields.start);
        dimensions.iter().filter(|&&outer| outer < repeat).count()
    }
}

/// How an operator is written. One with the precedence of an atom is written as a function.
fn sign(op: Op) -> (&'static str, Precedence) {
    match op {
        Op::Or => ("or", Precedence::Logic),
        Op::And => ("and", Precedence::Logic),
        Op::Le => ("≤", Precedence::Comparison),
        Op::Eq => ("=", Precedence::Comparison),
        Op::Ne => ("≠", Precedence::Comparison),
        Op::Add => ("+", Precedence::Sum),
        Op::Sub => ("-", Precedence::Sum),
        Op::Mul => ("×", Precedence::Product),
        Op::Div => ("div", Precedence::Product),
        Op::Rem => ("mod", Precedence::Product),
        Op::Pow => ("^", Precedence::Power),
        Op::Min => ("min", Precedence::Atom),
        Op::Max => ("max", Precedence::Atom),
        Op::Gcd => ("gcd", Precedence::Atom),
    }
}

fn precedence(expr: &Expr) -> Precedence {
    match expr {
        Expr::Binary(op, ..) => sign(*op).1,
        _ => Precedence::Atom,
    }
}
