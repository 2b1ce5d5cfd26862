//! A few combinations of options in which every two options meet.

use std::collections::BTreeSet;

/// An axis, and the place of one of its options.
type Pick = (usize, usize);

/// Each combination has the place of an option for each axis. The first has all the first options.
///
/// It is greedy: a combination starts from a pair that has not met, and takes on each further axis
/// the option that meets the most others for the first time.
pub fn combinations(option_counts: &[usize]) -> Vec<Vec<usize>> {
    let picks_on = |axis: usize| (0..option_counts[axis]).map(move |place| (axis, place));
    let all = Vec::from_iter((0..option_counts.len()).flat_map(picks_on));
    // An option is also paired with itself, so that a lone axis has all of its options.
    let pairs = all.iter().flat_map(|&a| all.iter().map(move |&b| [a, b]));
    let mut unmet = BTreeSet::from_iter(pairs.filter(|[a, b]| a == b || a.0 < b.0));

    let mut combinations = vec![];
    let mut picks: BTreeSet<Pick> = (0..option_counts.len()).map(|axis| (axis, 0)).collect();
    loop {
        for axis in 0..option_counts.len() {
            let newly_met = |new: &Pick| {
                picks
                    .iter()
                    .filter(|&old| unmet.contains(&[*old.min(new), *old.max(new)]))
                    .count()
            };
            if picks.iter().all(|pick| pick.0 != axis) {
                let best = picks_on(axis).rev().max_by_key(newly_met);
                picks.extend(best);
            }
        }
        unmet.retain(|pair| !pair.iter().all(|pick| picks.contains(pick)));
        combinations.push(picks.iter().map(|&(_, place)| place).collect());
        match unmet.first() {
            Some(&pair) => picks = pair.into(),
            None => return combinations,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::combinations;

    #[test]
    fn every_two_options_meet_in_few_combinations() {
        for (counts, most) in [
            (&[][..], 1),
            (&[4], 4),
            (&[6, 5], 30),
            (&[6, 5, 3, 3, 2], 34),
            (&[3; 6], 17),
        ] {
            let all = combinations(counts);
            assert!(all.len() <= most, "{counts:?}: {}", all.len());
            assert_eq!(all[0], vec![0; counts.len()]);
            for a in 0..counts.len() {
                for b in 0..=a {
                    let met = std::collections::BTreeSet::from_iter(
                        all.iter().map(|places| (places[a], places[b])),
                    );
                    assert_eq!(
                        met.len(),
                        if a == b {
                            counts[a]
                        } else {
                            counts[a] * counts[b]
                        }
                    );
                }
            }
        }
    }
}
