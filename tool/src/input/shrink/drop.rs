//! The passes that drop test cases, queries, rows, columns, elements and vertices.

use super::cut::{Cut, Labels, MAX_SIZE, label_columns, size_of};
use super::shrinker::{FEW, Shrinker, halves};
use super::site::Site;
use crate::input::shape::{FieldId, Input, Int, Value};
use anyhow::Result;

/// Up to this side, a square also loses each column with each row.
const SMALL_SQUARE: Int = 12;
/// A size with no array, such as a modulus, is tried at this many places.
const TRIES_WITHOUT_ARRAY: usize = 8;

impl Shrinker<'_> {
    fn is_labelled(&self, size: FieldId) -> bool {
        let shape = self.shape();
        shape
            .fields
            .ids()
            .any(|field| self.domains().labels(shape, field) == Some(size))
    }

    pub fn drop_rows(&mut self) -> Result<bool> {
        let shape = self.shape();
        let mut changed = false;
        for size in shape.fields.ids() {
            let domain = &self.domains()[size];
            let follows_another =
                shape.is_word(size) && (domain.words.is_some() || domain.tied_to().is_some());
            if follows_another || !(shape.is_count(size) || self.is_labelled(size)) {
                continue;
            }
            let mut sites = self.sites(|field| field == size);
            let mut index = 0;
            while let Some(site) = sites.get(index).cloned() {
                if self.drop_from(site)? {
                    sites = self.sites(|field| field == size);
                    changed = true;
                }
                index += 1;
            }
        }
        Ok(changed)
    }

    fn drop_from(&mut self, mut site: Site) -> Result<bool> {
        let generator = self.generator;
        let shape = self.shape();
        let has_this_size =
            |repeat: &_| size_of(generator, *repeat).is_some_and(|size| size.field == site.field);
        let arrays = Vec::from_iter(shape.repeats.ids().filter(has_this_size));
        let is_square = arrays
            .iter()
            .any(|&repeat| arrays.contains(&shape[repeat].within));
        let pivot = arrays
            .iter()
            .copied()
            .find(|&repeat| !label_columns(generator, repeat).is_empty());
        let follow = self.is_labelled(site.field).then_some(Labels::Follow);
        let ways = Vec::from_iter(
            follow
                .into_iter()
                .chain(pivot.map(Labels::GoWithRowsOf))
                .chain([Labels::Stay]),
        );
        let original = site.value;
        for length in halves(original.min(MAX_SIZE)).map(|length| length as usize) {
            let mut start = 0;
            while start + length <= site.value.min(MAX_SIZE) as usize {
                let has_free_columns = is_square && length == 1 && site.value <= SMALL_SQUARE;
                let other_columns = if has_free_columns {
                    0..site.value as usize
                } else {
                    0..0
                };
                let edits = ways
                    .iter()
                    .map(|&labels| (labels, start))
                    .chain(other_columns.map(|column| (Labels::Stay, column)));
                let mut dropped = false;
                for (labels, column) in edits {
                    let cut = Cut {
                        generator,
                        size: site.field,
                        rows: start..start + length,
                        columns: column..column + length,
                        labels,
                    };
                    dropped = dropped || self.attempt(|input| cut.apply(input, &site))?;
                }
                if dropped {
                    site.value -= length as Int;
                } else if arrays.is_empty() && start >= TRIES_WITHOUT_ARRAY * length {
                    break;
                } else {
                    start += length;
                }
            }
        }
        Ok(site.value < original)
    }

    /// Fewer values may do if they are larger, as for an overflow.
    pub fn drop_and_raise(&mut self) -> Result<bool> {
        let shape = self.shape();
        let is_element = |field: FieldId| {
            shape.is_integer(field)
                && !shape.is_scalar(field)
                && !shape.is_count(field)
                && !shape.is_tag(field)
        };
        let elements = self.sites(is_element);
        for size in self.sites(|field| shape.is_count(field)).iter().take(FEW) {
            let edit = |input: &mut Input, by| {
                for element in &elements {
                    element.set(input, Value::Int(Int::MAX));
                }
                size.set(input, Value::Int(size.value - by));
            };
            if !elements.is_empty() && self.descend(size.value, edit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
