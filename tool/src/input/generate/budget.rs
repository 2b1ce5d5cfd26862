//! Limits on one attempt at an input, so that a missing bound cannot fill the memory, and rules
//! that cannot be met do not keep the generator busy for ever.

use crate::input::shape::Int;

/// The most values that an input may have. Each letter of a word counts as a value.
pub const MAX_VALUES: Int = 16_000_000;

/// The retry budget of an input before any repeat has added to it.
const FIRST_RETRIES: Int = 500;

#[derive(Debug)]
pub struct Budget {
    /// How many more values the input may have.
    values: Int,
    /// How many more times a row that has failed may be made again.
    retries: Int,
}

impl Budget {
    pub fn new(values: Int) -> Self {
        Self {
            values,
            retries: FIRST_RETRIES,
        }
    }

    /// Pays for an array of `values` values, and returns whether the budget allowed that.
    ///
    /// `forecast` is how many such arrays are expected, this one included. If the third of 10^5
    /// test cases has 10^5 values, the input is refused at once, and not after 16 million values.
    pub fn take_values(&mut self, values: Int, forecast: Int) -> bool {
        if values > self.values || values.saturating_mul(forecast) > 2 * self.values {
            return false;
        }
        self.values -= values;
        true
    }

    /// Adds the retries that a repeat of `rows` rows brings. A short repeat gets 32 for each row.
    /// A long one gets little more than 2 for each, since retrying 10^5 rows 32 times is slow.
    pub fn grant_retries(&mut self, rows: Int) {
        self.retries += 2 * rows + 30 * rows.min(200);
    }

    /// Pays for one retry, and returns whether the budget allowed that.
    pub fn take_retry(&mut self) -> bool {
        self.retries -= 1;
        self.retries >= 0
    }
}
