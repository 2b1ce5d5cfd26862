//! Finds the value that a term such as `A_{i+1}` names, while one claim is lowered.
//!
//! A rule is checked when the last of its values, its *anchor*, has been read. For `A_i < A_{i+1}`
//! that is `A_{i+1}`. Every other element has to be at hand then: in a current row, or in an
//! earlier row of an array.

use super::names::Names;
use crate::input::constraints::read::{Claim, Function, Index, Term};
use crate::input::constraints::why::{Why, require};
use crate::input::roles::Roles;
use crate::input::rule::Plan;
use crate::input::shape::{Expr, FieldId, Int, Op, RepeatId, Shape};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Binder<'a> {
    pub shape: &'a Shape,
    pub names: &'a Names<'a>,
    /// The plan of the file's other claims and the roles under it, once those are known.
    pub others: Option<(&'a Plan, &'a Roles)>,
    pub claim: &'a Claim,
    pub referents: &'a [Referent<'a>],
    pub convention: Convention,
    pub place: Place<'a>,
}

/// A name as it is written, and the field that it is taken for.
#[derive(Clone, Copy, Debug)]
pub struct Referent<'a> {
    pub term: &'a Term,
    pub field: FieldId,
    /// How many of its subscripts pick rows. For the field `sx`, that of `S_x` picks none.
    pub subscripts: usize,
}

/// What a claim may leave unsaid. `Usual` is tried first, and the others if a sample refutes that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convention {
    Usual,
    /// An array of N - 1 rows is `P_2` to `P_N`.
    RowsFromTwo,
    /// A permutation's values and a graph's vertices begin at 0.
    LabelsFromZero,
    /// A simple graph may have both (u, v) and (v, u).
    Directed,
}

/// Where in the input a rule is checked.
#[derive(Clone, Debug, Default)]
pub struct Place<'a> {
    pub anchor: Option<FieldId>,
    pub variables: BTreeMap<&'a Index, Variable>,
    /// The rows that the anchor's subscripts fix, as that of `A_N` does.
    pub pinned: BTreeMap<RepeatId, Expr>,
    /// The conditions under which the anchor's row is one that the claim speaks of.
    pub guards: Vec<Expr>,
}

/// An index, tied to the current row of a repeat.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub repeat: RepeatId,
    /// The subscript of the repeat's first row.
    pub base: Int,
    /// The least and the greatest that is added to the index: 0 and 1 in `A_i < A_{i+1}`. The
    /// greatest gives the current row.
    pub least_offset: Int,
    pub offset: Int,
}

/// A value of the input, as a term names it.
#[derive(Clone, Debug)]
pub struct Element<'t> {
    pub field: FieldId,
    /// Its subscripts, outermost first. A repeat with none is in its current row.
    pub rows: Vec<(RepeatId, &'t Term)>,
    /// The subscript of the first row.
    pub base: Int,
}

impl Variable {
    pub fn value(self) -> Expr {
        Expr::Index(self.repeat).op(Op::Add, self.base - 1 - self.offset)
    }
}

impl Binder<'_> {
    /// The element that a term is, if it is one. Of a single word, `S_i` is a letter.
    pub fn element<'t>(&self, term: &'t Term) -> Option<Element<'t>> {
        self.element_within(term, Shape::dimensions)
    }

    /// The element where a word is wanted whole, as in `|S_i|`. There i may number the test cases.
    pub fn whole_element<'t>(&self, term: &'t Term) -> Option<Element<'t>> {
        self.element_within(term, Shape::nest)
    }

    /// Subscripts go to the `repeats` of the term's field, and one more to its letters.
    fn element_within<'t>(
        &self,
        term: &'t Term,
        repeats: fn(&Shape, FieldId) -> Vec<RepeatId>,
    ) -> Option<Element<'t>> {
        let shape = self.shape;
        match term {
            Term::Apply(Function::Each, whole) => {
                let mut element = self.whole_element(whole)?;
                element.field = shape.letters_of(element.field).unwrap_or(element.field);
                Some(element)
            }
            Term::Letter(word, position) => {
                let mut letter = self.whole_element(word)?;
                letter.field = shape.letters_of(letter.field)?;
                letter.rows.push((shape[letter.field].within, position));
                letter.base = 1;
                Some(letter)
            }
            _ => {
                let referent = self
                    .referents
                    .iter()
                    .find(|referent| referent.term == term)?;
                let mut field = referent.field;
                if referent.subscripts > repeats(shape, field).len() {
                    field = shape.letters_of(field).unwrap_or(field);
                }
                let nest = shape.nest(field);
                let inner = &nest[nest.len().checked_sub(referent.subscripts)?..];
                Some(Element {
                    field,
                    rows: inner.iter().copied().zip(term.subscripts()).collect(),
                    base: self.names.first_row(term, field),
                })
            }
        }
    }

    /// The elements in a term, each with whether it is inside a sum.
    pub fn elements<'t>(&self, term: &'t Term) -> Vec<(Element<'t>, bool)> {
        let own = match term {
            Term::Apply(Function::Bars | Function::Length, measured) => {
                self.whole_element(measured)
            }
            _ => self.element(term),
        };
        let inner = match &own {
            Some(element) => element.rows.iter().map(|(_, row)| *row).collect(),
            None => term.children(),
        };
        let mut elements = vec![];
        for (element, is_summed) in inner.into_iter().flat_map(|inner| self.elements(inner)) {
            elements.push((element, is_summed || term.is_sum()));
        }
        elements.extend(own.map(|element| (element, false)));
        elements
    }

    /// The repeat's row, counted from 1, in which the rule is checked.
    fn current_row(&self, repeat: RepeatId) -> Expr {
        let pinned = self.place.pinned.get(&repeat);
        pinned.cloned().unwrap_or(Expr::Index(repeat))
    }

    pub fn is_current(&self, repeat: RepeatId, row: &Expr) -> bool {
        row.is_same(&self.current_row(repeat)) || row.is_same(&Expr::Index(repeat))
    }

    /// Fails unless another row than the current one has been read when the rule is checked.
    pub fn require_at_hand(&self, repeat: RepeatId, row: &Expr) -> Result<(), Why> {
        let array = &self.shape[repeat];
        let is_being_read = self
            .place
            .anchor
            .is_none_or(|anchor| array.fields.contains(&anchor))
            || self
                .place
                .variables
                .values()
                .any(|variable| variable.repeat == repeat);
        if is_being_read {
            let current = self.current_row(repeat);
            let is_earlier =
                *row == 1.into() || row.excess_over(&current).is_some_and(|excess| excess < 0);
            return require(is_earlier || current.is_same(&array.count), Why::Apart);
        }
        // In `A_i < B_i`, the array A is over by then. One index can run over both only if they
        // are equally long.
        match *row.split_offset().0 {
            Expr::Index(other) if array.word.is_none() => require(
                array.count.is_same(&self.shape[other].count),
                Why::Subscripts,
            ),
            _ => Ok(()),
        }
    }
}
