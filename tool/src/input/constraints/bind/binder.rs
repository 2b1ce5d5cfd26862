//! The state of binding one claim, with a field chosen for each of its names.
//!
//! A rule is checked when the last of its values, its *anchor*, has been read. So each index is
//! tied to the current row of the last array that it runs over, and every other element is either
//! in a current row too, or in an earlier row of an array that is still at hand.

use super::names::Names;
use crate::input::constraints::read::{Head, Index, Term};
use crate::input::shape::{Expr, FieldId, Int, Op, RepeatId, Shape};

#[derive(Clone, Debug)]
pub struct Binder<'a> {
    pub names: &'a Names<'a>,
    /// Each name as it is written, with its field and the number of subscripts that it keeps.
    pub meanings: &'a [(&'a Term, FieldId, usize)],
    /// Where the first reading is refuted: an array of N - 1 rows counts from 2, a simple graph is
    /// directed, and a permutation begins at 0.
    pub is_second_reading: bool,
    /// Which of the sizes that a graph may have is taken for its number of vertices.
    pub size_choice: usize,
    pub variables: Vec<Variable>,
    pub anchor: Option<FieldId>,
    /// The rows that the anchor's subscripts fix.
    pub pinned: Vec<(RepeatId, Expr)>,
}

/// A value of the input, as a term names it.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub field: FieldId,
    /// Its subscripts, outermost first. A repeat with none is in its current row.
    pub rows: Vec<(RepeatId, Term)>,
    /// The subscript of the first row.
    pub base: Int,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub index: Index,
    pub repeat: RepeatId,
    /// The subscript of the first row.
    pub base: Int,
    /// The least and the greatest that is added to it in a subscript. The greatest is the anchor's.
    pub least_offset: Int,
    pub offset: Int,
}

impl Variable {
    pub fn value(&self) -> Expr {
        Expr::Index(self.repeat).op(Op::Add, self.base - 1 - self.offset)
    }
}

impl<'a> Binder<'a> {
    pub fn shape(&self) -> &'a Shape {
        self.names.shape
    }

    /// In `S_i`, a word's subscript names a letter, unless the word is wanted whole.
    pub fn element(&self, term: &Term, is_whole: bool) -> Option<Element> {
        let shape = self.shape();
        let inside = |mut element: Element| {
            element.field = shape.letters_of(element.field).unwrap_or(element.field);
            element
        };
        match term {
            Term::Apply(Head::Each, parts) => self.element(&parts[0], true).map(inside),
            Term::Apply(Head::Letter, parts) => {
                let mut letter = inside(self.element(&parts[0], true)?);
                shape.word_of(letter.field)?;
                letter
                    .rows
                    .push((shape[letter.field].within, parts[1].clone()));
                Some(Element { base: 1, ..letter })
            }
            Term::Name(name, subscripts) => {
                let &(_, field, kept) = self.meanings.iter().find(|(own, ..)| *own == term)?;
                let depth = if is_whole {
                    shape.nest(field)
                } else {
                    shape.dimensions(field)
                }
                .len();
                let field = shape
                    .letters_of(field)
                    .filter(|_| kept > depth)
                    .unwrap_or(field);
                let nest = shape.nest(field);
                let rows = nest
                    .get(nest.len().checked_sub(kept)?..)?
                    .iter()
                    .copied()
                    .zip(subscripts.iter().cloned());
                let base = self.names.first_row(name, field);
                Some(Element {
                    field,
                    rows: rows.collect(),
                    base,
                })
            }
            _ => None,
        }
    }

    /// The elements in a term, each with whether it is inside a sum.
    pub fn elements(&self, term: &Term, is_summed: bool, found: &mut Vec<(Element, bool)>) {
        let is_measured = matches!(term, Term::Apply(Head::Bars | Head::Length, _));
        let own = if is_measured {
            self.element(&term.children()[0], true)
        } else {
            self.element(term, false)
        };
        let is_sum = matches!(term, Term::Apply(Head::Sum | Head::Total, _));
        match own {
            Some(element) => {
                element
                    .rows
                    .iter()
                    .for_each(|(_, row)| self.elements(row, is_summed, found));
                found.push((element, is_summed));
            }
            None if is_sum => self.elements(&term.children()[0], true, found),
            None => term
                .children()
                .iter()
                .for_each(|child| self.elements(child, is_summed, found)),
        }
    }

    /// Ties each index to a repeat. No two may share one.
    pub fn tie_indices<'e>(&mut self, elements: impl Iterator<Item = &'e Element>) -> Option<()> {
        for element in elements {
            for (repeat, row) in &element.rows {
                let Some((index, offset)) = row.as_index() else {
                    continue;
                };
                let mut new = Variable {
                    index: index.clone(),
                    repeat: *repeat,
                    base: element.base,
                    least_offset: offset,
                    offset,
                };
                if let Some(at) = self
                    .variables
                    .iter()
                    .position(|known| known.index.name == index.name)
                {
                    let known = self.variables.remove(at);
                    new.least_offset = offset.min(known.least_offset);
                    if (known.repeat, known.offset) > (new.repeat, new.offset) {
                        new = Variable {
                            least_offset: new.least_offset,
                            ..known
                        };
                    }
                }
                self.variables.push(new);
            }
        }
        self.variables.sort_by_key(|variable| variable.repeat);
        self.variables
            .windows(2)
            .all(|pair| pair[0].repeat != pair[1].repeat)
            .then_some(())
    }

    pub fn variable(&self, index: &Index) -> Option<&Variable> {
        self.variables
            .iter()
            .find(|variable| variable.index.name == index.name)
    }
}
