//! A seeded property: no text and no source, however it is damaged, makes anything panic.

use super::model;
use super::validity::PROBLEMS;
use fastrand::Rng;

const SCRAPS: &[&str] = &[
    "…",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "|",
    "_",
    "^",
    ",",
    ";",
    "\n",
    " ",
    "-",
    "≤",
    "<",
    "=",
    "≠",
    "Σ",
    "0",
    "1e30",
    "10^{100}",
    "2^N",
    "/0",
    "N",
    "n",
    "i",
    "_i",
    "`",
    "\\frac",
    " or ",
    " and ",
    " if ",
    "は",
    "\u{200b}",
    "*",
    "usize::MAX",
    "<<",
    "%",
    "170141183460469231731687303715884105727",
];

fn mutated(text: &str, rng: &mut Rng) -> String {
    let mut letters = Vec::from_iter(text.chars());
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=letters.len());
        let end = rng.usize(start..=letters.len().min(start + 6));
        let scrap = match rng.u8(..3) {
            0 => vec![],
            1 => letters[start..end].repeat(rng.usize(2..9)),
            _ => SCRAPS[rng.usize(..SCRAPS.len())].chars().collect(),
        };
        letters.splice(start..end, scrap);
    }
    letters.into_iter().collect()
}

#[test]
fn damaged_texts_and_sources_are_read_or_refused() {
    // The variable is for a longer hunt than every run can afford.
    let rounds = std::env::var("KYOPRO_MUTATIONS").map_or(30, |rounds| rounds.parse().unwrap());
    let mut made = 0;
    for (seed, &(body, constraints, sample, _)) in
        (0..).zip(PROBLEMS.iter().cycle().take(PROBLEMS.len() * rounds))
    {
        let mut rng = Rng::with_seed(seed);
        let (body, constraints) = match rng.u8(..4) {
            0 => (mutated(body, &mut rng), constraints.to_owned()),
            _ => (body.to_owned(), mutated(constraints, &mut rng)),
        };
        println!("{body}\n{constraints}\n");
        let Ok(model) = model(&body, &constraints, &[sample][..rng.usize(..2)]) else {
            continue;
        };
        if let Ok(input) = model
            .small(seed, 5, &super::Caps::default())
            .map(|drawn| drawn.text)
        {
            assert!(model.broken_rules(&input).unwrap().is_empty(), "{input}");
            made += 1;
        }
    }
    assert!(
        made > PROBLEMS.len() * rounds / 2,
        "only {made} gave an input"
    );
}
