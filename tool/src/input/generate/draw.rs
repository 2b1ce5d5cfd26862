//! Picks the place of one of the values that a field may have.

use super::aim::Aim;
use super::builder::Builder;
use super::purpose::Purpose;
use super::values::Steps;
use crate::input::shape::{FieldId, Int};

impl Builder<'_> {
    pub fn palette(&mut self, field: FieldId) -> Vec<usize> {
        let domain = &self.plan.domains[field];
        // A value that may occur only so often is put in afterwards.
        let options = domain.options.iter().flatten().enumerate();
        let common = options.filter(|&(_, &option)| !domain.counted.contains(&(option, true)));
        let mut palette = Vec::from_iter(common.map(|(place, _)| place));
        let is_key = self.analysis.usages[field].purpose == Purpose::Key;
        if matches!(self.aim, Aim::Small(_)) && !is_key && palette.len() > 1 {
            self.narrow(&mut palette);
        }
        palette
    }

    /// A few letters, one of them frequent, make the repeats that bugs need.
    fn narrow(&mut self, palette: &mut Vec<usize>) {
        if palette.len() > 4 && self.rng.u8(..4) > 0 {
            let few = self.rng.usize(2..=4);
            let last_start = palette.len() - few;
            let starts = [0, last_start, self.rng.usize(..=last_start)];
            let start = starts[self.rng.usize(..starts.len())];
            *palette = palette[start..start + few].to_vec();
        }
        let favourite = palette[self.rng.usize(..palette.len())];
        let growth = [1, 1, 2, 4][self.rng.usize(..4)];
        palette.resize(palette.len() * growth, favourite);
    }

    /// A place among `count` options.
    pub fn draw_option(&mut self, field: FieldId, count: usize) -> usize {
        if let Some(place) = self.laid_out_cell(field) {
            return place;
        }
        let colours = self.palettes[field].len();
        let steps = Steps::among(if colours == 0 { count } else { colours });
        let place = match self.aim {
            Aim::Wishes => return 0,
            _ if self.is_retrying => return self.rng.usize(..count),
            Aim::Largest { .. } => self.draw(field, steps),
            Aim::Small(_) => self.rng.i128(0..=steps.last),
        } as usize;
        self.palettes[field].get(place).copied().unwrap_or(place)
    }

    pub fn draw(&mut self, field: FieldId, steps: Steps) -> Int {
        let place = match self.aim {
            Aim::Wishes => steps.place_of(0),
            Aim::Small(scale) => self.draw_small(field, steps, scale.size.into()),
            Aim::Largest { .. } if self.is_retrying => self.rng.i128(0..=steps.last),
            Aim::Largest { slack, .. } => self.draw_largest(field, steps, slack),
        };
        place.clamp(0, steps.last)
    }
}
