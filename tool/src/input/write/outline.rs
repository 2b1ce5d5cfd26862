//! Folds the symbols of a format into arrays and loops.
//!
//! A run begins at a name with a subscript, and ends where none of its names comes again. In
//! `L_1 a_{1,1} a_{1,L_1} L_N a_{N,1} a_{N,L_N}` it has N − 1 + 1 rows. Its first row, less the
//! first subscript, is `L a_1 a_{L_1}`, and is folded in the same way.

use super::symbols::{Block, with_identifiers};
use crate::input::constraints::Term;
use crate::input::shape::{Int, Op};

#[derive(Clone, Debug)]
pub struct Outline {
    pub parts: Vec<Part>,
    /// In reading order, so that they match the fields of the code's shape.
    pub values: Vec<Value>,
    /// The kinds of query, if there are several.
    pub kinds: Vec<Int>,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub name: String,
    pub rust_type: Type,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    /// Not chosen yet. It is read as a word meanwhile, which any token is.
    Open,
    Kind,
    Size,
    Signed,
    Unsigned,
    Decimal,
    Chars,
    Choice,
    Letter,
}

#[derive(Clone, Debug)]
pub enum Part {
    /// An index into the outline's values.
    Value(usize),
    Array(Length, Vec<Part>),
    Queries(Length, Vec<Part>),
    Cases(Length, Vec<Part>),
    /// What follows each value of `kind`.
    Kinds(Vec<(Int, Vec<Part>)>),
}

#[derive(Clone, Debug)]
pub struct Length {
    pub code: String,
    /// Whether it differs from one row of the array around it to the next.
    pub varies: bool,
}

/// The ways to read an innermost run, which only the samples can tell apart.
#[derive(Clone, Copy)]
enum Form {
    Tokens,
    Word,
    /// Each row of the table is one shorter than the row above.
    Shrinking,
    Growing,
}

struct Folder<'a> {
    /// Every symbol of the format.
    page: &'a [Term],
    values: Vec<Value>,
    kinds: Vec<Int>,
    /// Picks each run's form, as the digits of a number do.
    choice: usize,
}

/// The outline with the `choice`th combination of forms. There is none past the last combination,
/// or if the format is not understood.
pub fn outline(main: &[Term], bodies: &[Block], choice: usize) -> Option<Outline> {
    let page = [main, &bodies.concat()].concat();
    let mut folder = Folder {
        page: &page,
        values: vec![],
        kinds: vec![],
        choice,
    };
    let mut symbols = with_identifiers(main, &page);
    // A lone `T` counts test cases, although the format has no `case_1 … case_T`.
    if let ([count], [_, ..]) = (&symbols.clone()[..], bodies) {
        symbols.extend([1.into(), count.clone()].map(|row| Term::Name("case".into(), vec![row])));
    }
    let parts = folder.fold(&symbols, bodies, None)?;
    let Folder {
        values,
        kinds,
        choice,
        ..
    } = folder;
    (choice == 0).then_some(Outline {
        parts,
        values,
        kinds,
    })
}

impl Folder<'_> {
    /// `row` has the symbols of the row that is being folded, if one is.
    fn fold(&mut self, all: &[Term], bodies: &[Block], row: Option<&[Term]>) -> Option<Vec<Part>> {
        let mut parts = vec![];
        let mut rest = all;
        while let Some(symbol) = rest.first() {
            let name = symbol.name()?;
            let Some(first) = symbol.subscripts().first() else {
                parts.push(self.value(name, Type::Open));
                rest = &rest[1..];
                continue;
            };
            let first_row = first_row(rest, first);
            let is_in_run = |next: &&Term| {
                next.is_element() && first_row.iter().any(|own| own.name() == next.name())
            };
            let (run, after) = rest.split_at(rest.iter().take_while(is_in_run).count());
            let last = &run.last()?.subscripts()[0];
            let length = self.length(first.integer()?, last, row)?;
            parts.push(match (&first_row[..], row) {
                // A word such as `query` or `op` stands for a block, and not for a value.
                ([_], None) if name.len() > 1 && !bodies.is_empty() => {
                    let is_alone = parts.len() == 1 && after.is_empty();
                    let has_cases = is_alone && (name.contains("case") || name.contains("test"));
                    let repeat = if has_cases {
                        Part::Cases
                    } else {
                        Part::Queries
                    };
                    repeat(length, self.body(bodies)?)
                }
                ([only], _) if !only.is_element() => self.innermost(name, length, row.is_some()),
                _ => Part::Array(length, self.fold(&first_row, &[], Some(&first_row))?),
            });
            rest = after;
        }
        Some(parts)
    }

    fn value(&mut self, name: &str, rust_type: Type) -> Part {
        self.values.push(Value {
            name: name.to_owned(),
            rust_type,
        });
        Part::Value(self.values.len() - 1)
    }

    fn innermost(&mut self, name: &str, mut length: Length, is_in_row: bool) -> Part {
        let forms = [Form::Tokens, Form::Word, Form::Shrinking, Form::Growing];
        let count = if is_in_row { forms.len() } else { 2 };
        let form = forms[self.choice % count];
        self.choice /= count;
        match form {
            Form::Tokens => {}
            Form::Word => return self.value(name, Type::Chars),
            Form::Shrinking => length.code += " - i",
            Form::Growing => length.code = format!("i + {}", length.code),
        }
        length.varies |= matches!(form, Form::Shrinking | Form::Growing);
        Part::Array(length, vec![self.value(name, Type::Open)])
    }

    /// A query or a test case: the next block, or one kind for each number that begins a part.
    fn body(&mut self, bodies: &[Block]) -> Option<Vec<Part>> {
        let (next, later) = bodies.split_first()?;
        if next[0].is_name() {
            return self.fold(&with_identifiers(next, self.page), later, None);
        }
        let kind = self.value("kind", Type::Kind);
        let mut arms = vec![];
        for block in bodies.iter().filter(|block| !block[0].is_name()) {
            for arm in block.chunk_by(|_, next| next.is_name()) {
                let symbols = with_identifiers(&arm[1..], self.page);
                arms.push((arm[0].integer()?, self.fold(&symbols, &[], None)?));
            }
        }
        self.kinds = arms.iter().map(|arm| arm.0).collect();
        Some(vec![kind, Part::Kinds(arms)])
    }

    /// `last − first + 1`, with the constants added up: `A_0 … A_{N-1}` has `n` rows.
    fn length(&mut self, first: Int, last: &Term, row: Option<&[Term]>) -> Option<Length> {
        let (formula, offset) = match last {
            Term::Binary(op @ (Op::Add | Op::Sub), left, right) if right.integer().is_some() => {
                (&**left, op.apply(0, right.integer()?)?)
            }
            _ => (last, 0),
        };
        let excess = offset.checked_sub(first)?.checked_add(1)?;
        let row = row.unwrap_or_default();
        let code = match formula.integer() {
            Some(number) => number.checked_add(excess)?.to_string(),
            None if excess == 0 => self.formula(formula, row)?,
            None => {
                let sign = if excess > 0 { '+' } else { '-' };
                let base = self.operand(formula, Op::Add, row)?;
                format!("{base} {sign} {}", excess.unsigned_abs())
            }
        };
        let varies = last.has(Term::is_element);
        Some(Length { code, varies })
    }

    /// A formula in Rust. Each value in it becomes a size.
    fn formula(&mut self, term: &Term, row: &[Term]) -> Option<String> {
        match term {
            // `NK` is a product, unless a value has that name.
            Term::Name(name, _)
                if name.len() == 2 && self.values.iter().all(|value| value.name != *name) =>
            {
                let product = Term::named(&name[..1]).op(Op::Mul, Term::named(&name[1..]));
                self.formula(&product, row)
            }
            Term::Name(name, indices) => {
                let mut values = self.values.iter_mut();
                values.rfind(|value| value.name == *name)?.rust_type = Type::Size;
                let is_in_row = row.iter().any(|own| own.name() == Some(name));
                let index = if indices.is_empty() || is_in_row {
                    ""
                } else {
                    "[i]"
                };
                Some(format!("{name}{index}"))
            }
            Term::Binary(Op::Pow, base, exponent) => match (base.integer(), exponent.integer()) {
                (Some(2), _) => Some(format!("1 << {}", self.operand(exponent, Op::Pow, row)?)),
                (None, Some(2)) => Some(format!("{0} * {0}", self.operand(base, Op::Mul, row)?)),
                (Some(base), None) => {
                    let exponent = self.operand(exponent, Op::Pow, row)?;
                    Some(format!("{base}usize.pow({exponent} as u32)"))
                }
                _ => None,
            },
            Term::Binary(op, left, right) => {
                let sign = match op {
                    Op::Add => '+',
                    Op::Sub => '-',
                    Op::Mul => '*',
                    Op::Div => '/',
                    _ => return None,
                };
                let left = self.operand(left, *op, row)?;
                Some(format!(
                    "{left} {sign} {}",
                    self.operand(right, Op::Pow, row)?
                ))
            }
            _ => Some(term.integer()?.to_string()),
        }
    }

    /// A formula as the left side of `outer`, in brackets unless it binds as tightly.
    fn operand(&mut self, term: &Term, outer: Op, row: &[Term]) -> Option<String> {
        let code = self.formula(term, row)?;
        Some(match (term, outer) {
            (Term::Binary(Op::Mul, ..), Op::Add | Op::Sub | Op::Mul | Op::Div) => code,
            (Term::Binary(Op::Add | Op::Sub, ..), Op::Add | Op::Sub) => code,
            (Term::Binary(..), _) => format!("({code})"),
            _ => code,
        })
    }
}

/// The leading symbols whose first subscript is `first`, without that subscript.
fn first_row(symbols: &[Term], first: &Term) -> Block {
    let without_first = |symbol: &Term| match symbol {
        Term::Name(name, subscripts) if subscripts.first() == Some(first) => {
            Some(Term::Name(name.clone(), subscripts[1..].to_vec()))
        }
        _ => None,
    };
    symbols.iter().map_while(without_first).collect()
}
