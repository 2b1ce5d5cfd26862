//! Draws a value for a field that has no hint, in the way that the aim asks for.
//!
//! A draw gives the *place* of a value: its index among the values that the field may have now.
//! The builder then moves on from that place if a rule refuses the value.

use super::aim::{Aim, Choice, GRID_LAYOUTS, Mode};
use super::draft::{Draft, Progression};
use super::large;
use super::small::SmallNumbers;
use crate::input::roles::Role;
use crate::input::shape::{FieldId, Int, Table};

#[derive(Debug)]
pub struct Drawer {
    /// For each field that has a list of options, such as an alphabet, the places of the options
    /// that this input uses. An option that is to be frequent is listed several times.
    palettes: Table<FieldId, Vec<usize>>,
    /// How the numbers of a small input are distributed. Other aims leave this empty.
    small: SmallNumbers,
}

impl Drawer {
    pub fn new(draft: &mut Draft) -> Self {
        let palettes = draft.shape.fields.map(|field| palette(draft, field));
        let small = match draft.aim {
            Aim::Small(size) => SmallNumbers::new(draft, size.into()),
            _ => SmallNumbers::default(),
        };
        Self { palettes, small }
    }

    /// Draws the place of one of `candidates`.
    pub fn place(
        &mut self,
        draft: &mut Draft,
        field: FieldId,
        candidates: Progression,
        mode: Mode,
    ) -> Int {
        let place = match draft.aim {
            Aim::Nearest => candidates.place_of(0),
            Aim::Small(_) => self.small.draw(draft, field, candidates, mode),
            _ if mode == Mode::Retry => draft.rng.i128(0..=candidates.last),
            Aim::Largest { slack, .. } => large::draw(draft, field, candidates, slack),
        };
        place.clamp(0, candidates.last)
    }

    /// Draws the place of one of a field's `count` options, such as a letter of its alphabet.
    pub fn option(&mut self, draft: &mut Draft, field: FieldId, count: usize, mode: Mode) -> usize {
        if let Some(place) = self.laid_out_cell(draft, field) {
            return place;
        }
        let indices = Progression::indices(match self.palettes[field].len() {
            0 => count,
            length => length,
        });
        let index = match draft.aim {
            Aim::Nearest => return 0,
            _ if mode == Mode::Retry => return draft.rng.usize(..count),
            Aim::Small(_) => draft.rng.i128(0..=indices.last),
            _ => self.place(draft, field, indices, mode),
        } as usize;
        self.palettes[field].get(index).copied().unwrap_or(index)
    }

    /// The option for the current cell of a grid, if the aim lays the grid's walls out. In a
    /// serpentine, every second line is a wall with one gap, at its right and left end in turn.
    fn laid_out_cell(&self, draft: &Draft, field: FieldId) -> Option<usize> {
        let wall = draft.usage(field).wall?;
        let layout = draft.aim.among(GRID_LAYOUTS)?;
        let x = draft.progress(field);
        let y = draft.scope.rows[draft.shape.array_of(field).within].index;
        let gap = if y % 4 == 2 { x.count } else { 1 };
        if *layout == Choice::Serpentine && y % 2 == 0 && x.index != gap {
            return Some(wall);
        }
        let mut places = self.palettes[field].iter().copied();
        places.find(|&place| place != wall)
    }
}

/// The places of the options that a field draws from in one input.
fn palette(draft: &mut Draft, field: FieldId) -> Vec<usize> {
    let domain = draft.domain(field);
    let mut palette = vec![];
    for (place, &option) in domain.options.iter().flatten().enumerate() {
        // A rare value, such as the one `S` of a maze, is put in when the repeat is repaired.
        if !domain.counted.contains(&(option, true)) {
            palette.push(place);
        }
    }
    let is_small = matches!(draft.aim, Aim::Small(_));
    if !is_small || draft.roles[field] == Role::Key || palette.len() < 2 {
        return palette;
    }
    // Bugs need repeated letters, which a short word over 26 letters seldom has. So most small
    // inputs use only two to four neighbouring letters, and half make one letter frequent.
    if palette.len() > 4 && draft.rng.u8(..4) > 0 {
        let few = draft.rng.usize(2..=4);
        let last_start = palette.len() - few;
        let any_start = draft.rng.usize(..=last_start);
        let start = draft.pick(&[0, last_start, any_start]);
        palette = palette[start..start + few].to_vec();
    }
    let favourite = draft.pick(&palette);
    let growth = draft.pick(&[1, 1, 2, 4]);
    palette.resize(palette.len() * growth, favourite);
    palette
}
