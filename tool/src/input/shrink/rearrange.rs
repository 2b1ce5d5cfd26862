//! The passes that move what is large towards the end, where it may let more go.

use super::shrinker::{FEW, Shrinker};
use super::site::Site;
use crate::input::shape::{FieldId, Input, Value};
use anyhow::Result;

impl Shrinker<'_> {
    pub fn move_large_to_end(&mut self) -> Result<bool> {
        let sites = self.sites(|field| !self.shape().is_word(field));
        if sites.len() > FEW {
            return Ok(false);
        }
        for (index, later) in sites.iter().enumerate().rev() {
            for earlier in sites[..index].iter().rev() {
                if self.trade(earlier, later)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Swaps two values, or lowers the earlier one while their sum or their difference stays.
    fn trade(&mut self, earlier: &Site, later: &Site) -> Result<bool> {
        let shape = self.shape();
        let set = |input: &mut Input, first, second| {
            earlier.set(input, Value::Int(first));
            later.set(input, Value::Int(second));
        };
        let [a, b] = [earlier.value, later.value];
        if earlier.field == later.field && self.attempt(|input| set(input, b, a))? {
            return Ok(true);
        }
        let is_number = |site: &Site| !shape.is_letter(site.field) && !shape.is_count(site.field);
        if !is_number(earlier) || !is_number(later) {
            return Ok(false);
        }
        let spare = a.saturating_sub(self.target(earlier.field));
        let range = self.domains()[later.field].range;
        Ok(
            self.descend(spare.min(range.most.saturating_sub(b)), |input, by| {
                set(input, a - by, b + by)
            })? || self.descend(spare.min(b.saturating_sub(range.least)), |input, by| {
                set(input, a - by, b - by)
            })?,
        )
    }

    /// Swaps two rows of a table.
    pub fn swap_rows(&mut self) -> Result<bool> {
        let shape = self.shape();
        let leads_row =
            |field: FieldId| shape.array_of(field).fields.start == field && !shape.is_alone(field);
        let sites = self.sites(leads_row);
        if sites.len() > FEW {
            return Ok(false);
        }
        for (index, later) in sites.iter().enumerate() {
            let width = shape.array_of(later.field).body.len();
            for earlier in sites[..index]
                .iter()
                .filter(|earlier| earlier.is_beside(later))
            {
                let swap = |input: &mut Input| {
                    if let Some(rows) = later.rows(input) {
                        (0..width)
                            .for_each(|slot| rows.swap(earlier.index + slot, later.index + slot));
                    }
                };
                if self.attempt(swap)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
