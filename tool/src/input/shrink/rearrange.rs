//! The passes that move large values towards the end of an input.
//!
//! If a failure needs a sum of 10, neither value of `4 6` can be lowered alone. Moving to `0 10`
//! keeps the sum, and may then let the first row be dropped.

use super::shrinker::{FEW, Shrinker};
use super::site::Site;
use crate::input::shape::Input;
use anyhow::Result;

impl Shrinker<'_> {
    /// Tries a trade between every two values, and stops at the first trade that is kept.
    pub fn move_large_to_end(&mut self) -> Result<bool> {
        let sites = self.sites(&self.fields(|field| !self.shape.is_word(field)));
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

    /// Swaps two values, or lowers the earlier one while their sum or their difference stays:
    /// `6 4` may become `4 6`, `0 10` or `2 0`.
    fn trade(&mut self, earlier: &Site, later: &Site) -> Result<bool> {
        let set = |input: &mut Input, first, second| {
            earlier.set(input, first);
            later.set(input, second);
        };
        let [a, b] = [earlier.value, later.value];
        if earlier.field == later.field && self.attempt(|input| set(input, b, a))? {
            return Ok(true);
        }
        for field in [earlier.field, later.field] {
            if self.shape.is_letter(field) || self.shape.is_count(field) {
                return Ok(false);
            }
        }
        let spare = a.saturating_sub(self.target(earlier.field));
        let range = self.domains[later.field].range;
        let room_above = spare.min(range.most.saturating_sub(b));
        let room_below = spare.min(b.saturating_sub(range.least));
        Ok(
            self.descend(room_above, |input, by| set(input, a - by, b + by))?
                || self.descend(room_below, |input, by| set(input, a - by, b - by))?,
        )
    }

    /// Tries to swap every two rows that have several values, such as two edges, and stops at the
    /// first swap that is kept.
    pub fn swap_rows(&mut self) -> Result<bool> {
        let shape = self.shape;
        let row_starts = self
            .fields(|field| shape.array_of(field).fields.start == field && !shape.is_alone(field));
        let sites = self.sites(&row_starts);
        if sites.len() > FEW {
            return Ok(false);
        }
        for (index, later) in sites.iter().enumerate() {
            for earlier in &sites[..index] {
                let swap = |input: &mut Input| {
                    if let Some(rows) = later.rows(input) {
                        for slot in 0..shape.array_of(later.field).body.len() {
                            rows.swap(earlier.index + slot, later.index + slot);
                        }
                    }
                };
                if earlier.path == later.path && self.attempt(swap)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
