//! Pairwise covering: a few combinations of options, among which every two options of different
//! axes occur together. Six axes of three options have 729 combinations, and at most 17 cover them.
//!
//! The search is greedy. Each combination starts from a pair that is not yet covered. On each
//! further axis, it takes the option that covers the most new pairs.

use std::collections::BTreeSet;

/// The index of an axis, and the index of one of that axis's options.
type Pick = (usize, usize);

/// Returns combinations that each hold the index of one option for every axis. The first
/// combination is all zeros.
pub fn pairwise_covering(option_counts: &[usize]) -> Vec<Vec<usize>> {
    let axes = 0..option_counts.len();
    let picks_on = |axis: usize| (0..option_counts[axis]).map(move |option| (axis, option));
    let mut uncovered = BTreeSet::new();
    for a in axes.clone().flat_map(picks_on) {
        // An option is also paired with itself, so that a lone axis has all of its options tried.
        uncovered.insert([a, a]);
        uncovered.extend((0..a.0).flat_map(picks_on).map(|b| [b, a]));
    }

    let mut combinations = vec![];
    let mut picks: BTreeSet<Pick> = axes.clone().map(|axis| (axis, 0)).collect();
    loop {
        for axis in axes.clone() {
            if picks.iter().all(|pick| pick.0 != axis) {
                // Reversing the options makes the first of them win a tie.
                let best = picks_on(axis).rev().max_by_key(|&new| {
                    let pairs = picks.iter().map(|&old| [old.min(new), old.max(new)]);
                    pairs.filter(|pair| uncovered.contains(pair)).count()
                });
                picks.extend(best);
            }
        }
        uncovered.retain(|[a, b]| !picks.contains(a) || !picks.contains(b));
        combinations.push(picks.iter().map(|&(_, option)| option).collect());
        match uncovered.first() {
            Some(&pair) => picks = pair.into(),
            None => return combinations,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::pairwise_covering;

    #[test]
    fn every_two_options_meet_in_few_combinations() {
        for (counts, most) in [
            (&[][..], 1),
            (&[4], 4),
            (&[6, 5], 30),
            (&[6, 5, 3, 3, 2], 34),
            (&[3; 6], 17),
        ] {
            let all = pairwise_covering(counts);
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
