//! The order of the passes.

use super::shrinker::Shrinker;
use crate::input::generate::Generator;
use crate::input::shape::Input;
use anyhow::Result;
use std::collections::HashSet;

/// If `fails` or `check` ends the work with an error, `input` is the smallest so far.
pub fn shrink(
    generator: &Generator,
    input: &mut Input,
    fails: &mut dyn FnMut(&Input) -> Result<bool>,
    check: &dyn Fn() -> Result<()>,
) -> Result<()> {
    let mut shrinker = Shrinker {
        generator,
        best: input,
        tried: HashSet::new(),
        fails,
        check,
    };
    loop {
        while shrinker.drop_rows()? || shrinker.drop_and_raise()? {}
        let fell_together = shrinker.lower_together()?;
        let fell_alone = shrinker.lower_each()?;
        if !fell_together
            && !fell_alone
            && !shrinker.move_large_to_end()?
            && !shrinker.swap_rows()?
        {
            return Ok(());
        }
    }
}
