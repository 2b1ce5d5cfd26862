//! The passes that drop test cases, queries, rows, columns, elements and vertices.
//!
//! As in delta debugging, each size tries to lose all its rows, then each half, then each quarter,
//! and so on down to single rows.

use super::cut::{Cut, Labels, Length, MAX_SIZE, label_fields, labelled_size};
use super::shrinker::{FEW, Shrinker, halves};
use super::site::Site;
use crate::input::generate::Generator;
use crate::input::shape::{FieldId, Input, Int, RepeatId};
use anyhow::Result;

/// A square grid up to this side tries to lose each row together with each column. A larger one
/// loses row i only with column i.
const SMALL_SQUARE: Int = 12;
/// A size that has labels but no array, such as the M of `A_i ≤ M`, may be huge. So only about
/// this many cuts of each length are tried on it.
const TRIES_WITHOUT_ARRAY: usize = 8;

impl Shrinker<'_> {
    /// Lowers each size of the input by dropping rows from its arrays.
    pub fn drop_rows(&mut self) -> Result<bool> {
        let mut changed = false;
        for field in self.shape.fields.ids() {
            let domain = &self.domains[field];
            let is_size =
                self.shape.is_count(field) || !label_fields(self.generator, field).is_empty();
            // A word cannot lose letters by itself if it comes from a list, or if `|S| = N`.
            let is_fixed_word =
                self.shape.is_word(field) && (domain.words.is_some() || domain.tied_to().is_some());
            if is_size && !is_fixed_word {
                changed |= self.at_each_site(field, Self::drop_from)?;
            }
        }
        Ok(changed)
    }

    /// Lowers the size at `site`, by ever shorter cuts.
    fn drop_from(&mut self, mut site: Site) -> Result<bool> {
        let Self {
            generator, shape, ..
        } = *self;
        let mut arrays = Vec::from_iter(shape.repeats.ids());
        arrays.retain(|&array| {
            Length::of(generator, array).is_some_and(|length| length.size == site.field)
        });
        let is_square = arrays
            .iter()
            .any(|&array| arrays.contains(&shape[array].within));
        let treatments = treatments(generator, site.field, &arrays);
        let original = site.value;
        for length in halves(original.min(MAX_SIZE)) {
            let length = length as usize;
            let mut start = 0;
            while start + length <= site.value.min(MAX_SIZE) as usize {
                let mut variants = Vec::from_iter(treatments.iter().map(|&labels| (labels, start)));
                if is_square && length == 1 && site.value <= SMALL_SQUARE {
                    variants.extend((0..site.value as usize).map(|column| (Labels::Stay, column)));
                }
                let mut dropped = false;
                for (labels, column) in variants {
                    let cut = Cut {
                        generator,
                        site: &site,
                        rows: start..start + length,
                        columns: column..column + length,
                        labels,
                    };
                    dropped = dropped || self.attempt(|input| cut.apply(input))?;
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

    /// Lowers a size while raising every element to its limit. A sum that overflows with 9 random
    /// values may overflow with 3 of the largest.
    pub fn drop_and_raise(&mut self) -> Result<bool> {
        let shape = self.shape;
        let elements = self.sites(&self.fields(|field| {
            shape.is_integer(field)
                && !shape.is_scalar(field)
                && !shape.is_count(field)
                && !shape.is_branched_on(field)
        }));
        let sizes = self.sites(&self.fields(|field| shape.is_count(field)));
        for size in sizes.iter().take(FEW) {
            let edit = |input: &mut Input, by| {
                for element in &elements {
                    element.set(input, Int::MAX);
                }
                size.set(input, size.value - by);
            };
            if !elements.is_empty() && self.descend(size.value, edit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The treatments of labels that are worth trying for a size that has these arrays, in order.
fn treatments(generator: &Generator, size: FieldId, arrays: &[RepeatId]) -> Vec<Labels> {
    let mut treatments = vec![];
    if !label_fields(generator, size).is_empty() {
        treatments.push(Labels::Follow);
    }
    for &array in arrays {
        if labelled_size(generator, array).is_some() {
            treatments.push(Labels::GoWithRowsOf(array));
            break;
        }
    }
    treatments.push(Labels::Stay);
    treatments
}
