//! Runs the passes until none of them helps. Dropping rows comes first, since every later edit is
//! quicker on a shorter input. Rearranging tries all pairs of values, so it is the last resort.

use super::shrinker::Shrinker;
use crate::input::generate::Generator;
use crate::input::shape::Input;
use anyhow::Result;
use std::collections::HashSet;

/// Replaces `input` by ever smaller valid inputs for which `fails` returns true. An error from
/// `fails` or `check` ends the work early, and leaves the smallest failing input so far in `input`.
pub fn shrink(
    generator: &Generator,
    input: &mut Input,
    fails: &mut dyn FnMut(&Input) -> Result<bool>,
    check: &dyn Fn() -> Result<()>,
) -> Result<()> {
    let mut shrinker = Shrinker {
        generator,
        shape: &generator.shape,
        domains: &generator.plan.domains,
        best: input,
        tried: HashSet::new(),
        fails,
        check,
    };
    loop {
        while shrinker.drop_rows()? || shrinker.drop_and_raise()? {}
        let fell_together = shrinker.lower_together()?;
        let fell_alone = shrinker.lower_each()?;
        let changed =
            fell_together || fell_alone || shrinker.move_large_to_end()? || shrinker.swap_rows()?;
        if !changed {
            return Ok(());
        }
    }
}
