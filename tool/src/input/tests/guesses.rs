//! What is guessed from samples, and what is not.

use super::{model, stated};

/// How the solution reads, its samples, and one of the guesses.
const GUESSES: &[(&str, &[&str], &str)] = &[
    (
        "n: usize, p: [usize; n]",
        &["3 2 3 1", "4 4 1 3 2"],
        "p_i is a permutation",
    ),
    (
        "n: usize, a: [usize; n]",
        &["3 2 30 41", "3 4 9 13"],
        "a_i is strictly increasing",
    ),
    (
        "n: usize, e: [(usize, usize); n - 1]",
        &["4 1 2 3 2 2 4"],
        "(e.0_i, e.1_i) form a tree",
    ),
    (
        "n: usize, m: usize, e: [(usize, usize); m]",
        &["3 3 1 2 3 2 1 3"],
        "{e.0_i, e.1_i} are distinct",
    ),
    ("n: usize, p: [usize; n - 1]", &["5 1 1 3 1"], "1 ≤ p_i ≤ i"),
    ("n: usize, k: usize", &["5 2", "3 3"], "n ≥ k"),
    (
        "n: usize, s: i64, a: [i64; n]",
        &["2 5 2 3", "3 9 4 1 4"],
        "Σ a_i = s",
    ),
    ("n: usize, s: Chars", &["2 ab", "3 bba"], "|s| = n"),
    ("n: usize, s: Chars", &["1 ab", "2 bbaa"], "|s| = 2 × n"),
    (
        "h: usize, w: usize, s: [Chars; h]",
        &["2 2 .# #."],
        "|s_i| = w",
    ),
    (
        "n: usize, s: [Chars; n]",
        &["2 S. #G", "2 .G .S"],
        "s contains exactly one `G`",
    ),
    (
        "n: usize, s: [String; n]",
        &["6 AC WA AC WA AC AC"],
        "s_i is `AC`, `WA`",
    ),
    ("s: [String; 3]", &["R G B"], "s contains exactly one `B`"),
    ("s: Bytes", &["120", "93"], "s does not begin with `0`"),
    (
        "n: usize, m: u64",
        &["2 998244353", "3 1000000007"],
        "m is a prime",
    ),
    ("x: f64", &["1.25", "3.5"], "x has 2 decimal places"),
    (
        "n: usize, d: [[u8; n]; n]",
        &["3 0 1 2 1 0 3 2 3 0"],
        "d_{i,j} = d_{j,i}",
    ),
    (
        "n: usize, q: usize, e: [(u8, usize, i64); q]",
        &["3 4 1 3 70 2 1 2 1 2 -5 2 2 3"],
        "if e.0_i = 1, -5 ≤ e.2_i ≤ 70",
    ),
];

#[test]
fn what_is_not_stated_is_guessed() {
    for &(reads, samples, guess) in GUESSES {
        let rules = model(&format!("input! {{ {reads} }}"), "", samples)
            .unwrap()
            .rules;
        assert!(
            rules.guesses().any(|own| own == guess),
            "no {guess} in:\n{rules}"
        );
    }
}

#[test]
fn saved_guesses_mean_the_same() {
    for &(reads, samples, _) in GUESSES {
        let body = format!("input! {{ {reads} }}");
        let guessed = model(&body, "", samples).unwrap();
        let saved = model(&body, &guessed.rules.to_string(), samples).unwrap();
        assert!(
            saved.rules.remarks.is_empty() && !stated(&saved).is_empty(),
            "{}",
            saved.rules
        );
        for seed in 0..20 {
            for (maker, judge) in [(&guessed, &saved), (&saved, &guessed)] {
                let input = super::small(maker, seed, 4);
                assert!(
                    judge.broken_rules(&input).unwrap().is_empty(),
                    "{}{input}",
                    saved.rules
                );
            }
        }
    }
}

#[test]
fn constraints_that_are_read_whole_are_not_narrowed() {
    for (reads, constraints, sample) in [
        (
            "n: usize, a: [u64; n]",
            "1 ≤ N ≤ 99\n1 ≤ A_i ≤ 10^9",
            "9 1 2 3 4 5 6 7 8 9",
        ),
        (
            "n: usize, m: usize, ab: [(usize, usize); m]",
            "1 ≤ N, M ≤ 99\n1 ≤ a_i, b_i ≤ N",
            "9 9 1 2 2 3 3 4 4 5 5 6 6 7 7 8 8 9 1 9",
        ),
    ] {
        let rules = model(&format!("input! {{ {reads} }}"), constraints, &[sample])
            .unwrap()
            .rules;
        assert!(
            rules.guesses().all(|guess| guess.contains("is read as")),
            "{rules}"
        );
    }
}
