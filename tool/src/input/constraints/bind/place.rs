//! Finds where in the input a claim is checked: ties each index to a repeat, and picks the anchor.

use super::binder::{Binder, Convention, Element, Variable};
use crate::input::constraints::read::{Index, Term};
use crate::input::constraints::why::{Why, require};
use crate::input::shape::{Expr, FieldId, Int};
use std::collections::BTreeSet;

/// One step of the way to an element, which orders elements by when they are read.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Row {
    /// The row of `A_3`.
    Fixed(Int),
    /// The row of `A_{i+1}`, by its offset. That of `A_N` counts as `A_i` does.
    Running(Int),
    /// The element itself, which is in no further array.
    Last,
}

impl<'a> Binder<'a> {
    /// The binder for a rule on these terms.
    pub fn placed(&self, terms: impl IntoIterator<Item = &'a Term>) -> Result<Self, Why> {
        let elements = Vec::from_iter(terms.into_iter().flat_map(|term| self.elements(term)));
        let mut placed = self.clone();
        for (element, _) in &elements {
            placed.tie_indices(element);
        }
        let mut variables = Vec::from_iter(placed.place.variables.clone());
        variables.sort_by_key(|(_, variable)| variable.repeat);
        // `A_i + A_j ≤ K` would have to be checked for every two rows.
        let repeats = BTreeSet::from_iter(variables.iter().map(|(_, variable)| variable.repeat));
        require(repeats.len() == variables.len(), Why::Apart)?;
        for (index, variable) in variables {
            placed.apply_range(index, variable)?;
        }
        let outside_sums = elements.iter().filter(|(_, is_summed)| !is_summed);
        if let Some((anchor, _)) = outside_sums.max_by_key(|(element, _)| self.lateness(element)) {
            placed.set_anchor(anchor)?;
        }
        Ok(placed)
    }

    /// The field that a term is, if the term stands for all of that field's values.
    pub fn in_all_rows(&self, term: &'a Term) -> Result<FieldId, Why> {
        let place = self.placed([term])?.place;
        let field = self.element(term).ok_or(Why::Mistyped)?.field;
        require(
            place.guards.is_empty() && place.anchor == Some(field),
            Why::SomeRows,
        )?;
        Ok(field)
    }

    /// The field that a term is, if the term stands for a whole array.
    pub fn whole_array(&self, term: &'a Term) -> Result<FieldId, Why> {
        let field = self.in_all_rows(term)?;
        require(!self.shape.is_scalar(field), Why::Subscripts)?;
        Ok(field)
    }

    /// Ties each index to the last row that it reaches: in `A_i < B_{i+1}`, to that of B.
    fn tie_indices(&mut self, element: &Element<'a>) {
        for &(repeat, row) in &element.rows {
            let Some((index, offset)) = row.as_index() else {
                continue;
            };
            let new = Variable {
                repeat,
                base: element.base,
                least_offset: offset,
                offset,
            };
            let variable = self.place.variables.entry(index).or_insert(new);
            let least_offset = offset.min(variable.least_offset);
            if (repeat, offset) >= (variable.repeat, variable.offset) {
                *variable = new;
            }
            variable.least_offset = least_offset;
        }
    }

    /// Works out from an index's range what its first row is called, and guards against the rows
    /// that the range leaves out. `(2 ≤ i ≤ N)` is all of an array of N - 1 rows, and skips the first
    /// of an array of N.
    fn apply_range(&mut self, index: &'a Index, mut variable: Variable) -> Result<(), Why> {
        let array = &self.shape[variable.repeat];
        let range = self.claim.range(index);
        let first = range.first.map(|first| self.integer(&first)).transpose()?;
        let last = range.last.map(|last| self.integer(&last)).transpose()?;
        // The least subscript, and by how much the greatest passes the array's length.
        let lowest = first
            .as_ref()
            .and_then(|first| i32::try_from(first.constant()?).ok());
        let lowest = lowest.map(|first| Int::from(first) + variable.least_offset);
        let excess = last
            .as_ref()
            .and_then(|last| last.excess_over(&array.count));
        let excess = excess.map(|excess| excess.saturating_add(variable.offset));

        let is_one_short = array.count.split_offset().1 == -1;
        match (lowest, excess) {
            (Some(0), _) => variable.base = 0,
            (Some(lowest), Some(excess)) if excess == lowest - 1 => variable.base = lowest,
            (None, None) if is_one_short && self.convention == Convention::RowsFromTwo => {
                variable.base = 2
            }
            _ => {}
        }
        self.place.variables.insert(index, variable);

        if let Some(first) = first
            && lowest.is_none_or(|lowest| lowest > variable.base)
        {
            self.place.guards.push(first.at_most(variable.value()));
        }
        let Some(last) = last else {
            return Ok(());
        };
        let reaches_end = match excess {
            Some(excess) => excess >= variable.base - 1,
            // For `S_i (1 ≤ i ≤ N)`, a claim of its own says that `|S| = N`.
            None if array.word.is_some() => last.constant().is_none(),
            None => {
                require(!self.is_other_size(&last, &array.count), Why::Subscripts)?;
                false
            }
        };
        if !reaches_end {
            self.place.guards.push(variable.value().at_most(last));
        }
        Ok(())
    }

    /// `A_i (1 ≤ i ≤ M)` for an array of N shows that some name has been given the wrong field.
    fn is_other_size(&self, last: &Expr, count: &Expr) -> bool {
        let mut arrays = self.shape.repeats.iter();
        (last.as_offset().is_some() && count.as_offset().is_some())
            || (last.constant().is_none() && arrays.any(|other| last.is_same(&other.count)))
    }

    /// Orders elements by when they are read, as far as their subscripts show it.
    fn lateness(&self, element: &Element) -> Vec<(FieldId, Row)> {
        let mut way = vec![];
        for repeat in self.shape.nest(element.field) {
            let subscript = element.rows.iter().find(|(own, _)| *own == repeat);
            let row = match subscript.map(|(_, row)| (row.integer(), row.as_index())) {
                Some((Some(fixed), _)) => Row::Fixed(fixed),
                Some((_, Some((_, offset)))) => Row::Running(offset),
                _ => Row::Running(0),
            };
            way.push((self.shape[repeat].fields.start, row));
        }
        way.push((element.field, Row::Last));
        way
    }

    /// A rule whose anchor is `A_N` is checked in the row N alone.
    fn set_anchor(&mut self, anchor: &Element) -> Result<(), Why> {
        self.place.anchor = Some(anchor.field);
        for &(repeat, subscript) in &anchor.rows {
            let row = self.row(anchor, subscript)?;
            if self.is_current(repeat, &row) {
                continue;
            }
            // In `A_i ≤ A_N`, the current row would have to be both N and each i.
            let mut variables = self.place.variables.values();
            require(
                variables.all(|variable| variable.repeat != repeat),
                Why::Apart,
            )?;
            let is_past_end = row.excess_over(&self.shape[repeat].count) > Some(0);
            require(!is_past_end, Why::Subscripts)?;
            self.place
                .guards
                .push(Expr::Index(repeat).equals(row.clone()));
            self.place.pinned.insert(repeat, row);
        }
        Ok(())
    }
}
