//! What the small and the largest inputs reach.

use super::{Model, model, small};

type Test = fn(&[i128]) -> bool;

fn numbers(text: &str) -> Vec<i128> {
    let number = |token: &str| token.parse().unwrap_or(token.len() as i128);
    text.split_whitespace().map(number).collect()
}

fn largest(model: &Model) -> Vec<Vec<i128>> {
    let inputs = model
        .extremes()
        .kinds
        .into_iter()
        .filter_map(|extreme| model.largest(&extreme, 0).unwrap());
    inputs.map(|text| numbers(&text)).collect()
}

#[test]
fn small_inputs_have_values_at_every_scale_and_in_relation() {
    let body = "const MOD: i64 = 998_244_353; input! { a: i64, b: i64, c: i64 }";
    let model = model(body, "1 ≤ A, B, C ≤ 10^12", &["1 2 3"]).unwrap();
    let inputs = Vec::from_iter((0..1000).map(|seed| numbers(&small(&model, seed, 10))));
    let wanted: [(&str, Test); 7] = [
        ("the limits", |v| v[0] == 1_000_000_000_000 && v[1] == 1),
        ("two of five digits", |v| {
            v[..2].iter().all(|value| value.ilog10() == 4)
        }),
        ("a large repeat", |v| {
            v[0] == v[2] && (5000..1 << 38).contains(&v[0])
        }),
        ("a large multiple", |v| v[1] == 2 * v[0] && v[0] > 1000),
        ("a large sum", |v| {
            v[0] + v[1] == v[2] && v[0].min(v[1]) > 1000
        }),
        ("a multiple of the modulus", |v| {
            v.iter().any(|value| value % 998_244_353 == 0)
        }),
        ("only tiny values", |v| v.iter().all(|value| *value < 4)),
    ];
    for (name, test) in wanted {
        assert!(inputs.iter().any(|values| test(values)), "{name}");
    }
}

#[test]
fn weak_guesses_are_broken_on_purpose_and_nothing_else_is() {
    let model = model(
        "input! { h: usize, w: usize, s: [Chars; h] }",
        "",
        &["1 2 .#", "2 3 ..# #.."],
    )
    .unwrap();
    let loosened = model.loosened();
    let inputs = Vec::from_iter(
        loosened
            .iter()
            .flat_map(|model| (0..20).map(|seed| numbers(&small(model, seed, 9)))),
    );
    assert!(inputs.iter().any(|v| v[0] > v[1]) && inputs.iter().any(|v| v[1] > 5));
    assert!(
        inputs
            .iter()
            .all(|v| v[2..].iter().all(|width| *width == v[1]))
    );
}

#[test]
fn a_rule_on_rows_does_not_narrow_an_input_that_has_none() {
    let edges = "input! { n: usize, m: usize, uv: [(usize, usize); m] }";
    let queries = "input! { n: usize, q: usize } for _ in 0..q { input! { t: u8 } if t == 1 { input! { u: usize, v: usize } } }";
    for (body, rest, sample, wanted) in [
        (edges, "0 <= M <= 9", "2 1 1 2", &[1, 0][..]),
        (
            edges,
            "0 <= M <= 9\nThe graph is simple",
            "2 1 1 2",
            &[1, 0],
        ),
        (queries, "1 <= Q <= 9", "2 2 1 1 2 2", &[1, 1, 2]),
    ] {
        let model = model(
            body,
            &format!("1 <= N <= 9\n1 <= u_i < v_i <= N\n{rest}"),
            &[sample],
        )
        .unwrap();
        assert!(
            (0..200).any(|seed| numbers(&small(&model, seed, 2)) == wanted),
            "{}",
            model.rules
        );
    }
}

#[test]
fn a_guess_that_the_constraints_do_not_support_is_broken_too() {
    for sample in ["3 2 3 1", "3 1 3 3", "3 7 9 9"] {
        let loosened = model(ARRAY, "1 <= N <= 9", &[sample]).unwrap().loosened();
        let mut inputs = loosened
            .iter()
            .flat_map(|model| (0..20).map(|seed| numbers(&small(model, seed, 9))));
        assert!(
            inputs.any(|v| v[1..].iter().any(|&value| value > 9)),
            "{sample}"
        );
    }
}

const TREE: &str = "input! { n: usize, a: [u64; n], uv: [(usize, usize); n - 1] }";
const ARRAY: &str = "input! { n: usize, a: [u64; n] }";
const TESTS: &str =
    "input! { t: usize } for _ in 0..t { input! { n: usize, k: usize, a: [u64; n] } }";

/// How the solution reads, the constraints, a sample, and what some largest input is like.
const LARGEST: &[(&str, &str, &str, &[Test])] = &[
    (
        TREE,
        "2 ≤ N ≤ 50\n1 ≤ A_i ≤ 999\n1 ≤ u_i, v_i ≤ N\nThe graph is a tree",
        "2 1 1 1 2",
        &[|v| {
            v[1..51].is_sorted_by(|a, b| a < b)
                && v[51..].chunks(2).all(|edge| edge[0] + 1 == edge[1])
        }],
    ),
    (
        TESTS,
        "1 ≤ T ≤ 100\n1 ≤ K ≤ N ≤ 25\n1 ≤ A_i ≤ 9",
        "1 1 1 1",
        &[|v| v.len() == 2701 && v[3..28] == [9; 25]],
    ),
    (
        TESTS,
        "1 ≤ T ≤ 9000\n1 ≤ K ≤ N ≤ 9000\n1 ≤ A_i ≤ 9\nThe sum of N over all test cases is at most 9000",
        "1 1 1 1",
        &[
            |v| v[..3] == [1, 9000, 9000],
            |v| v[..3] == [1, 9000, 1],
            |v| v[..2] == [2, 4500],
            |v| v[0] == 9000,
        ],
    ),
    (
        "input! { n: usize, m: usize, a: [u8; n], b: [u8; m] }",
        "1 ≤ N, M\nN + M ≤ 200\n0 ≤ A_i, B_i ≤ 1",
        "1 1 0 0",
        &[
            |v| v[..2] == [199, 1],
            |v| v[..2] == [100, 100],
            |v| v[..2] == [1, 199],
        ],
    ),
    (
        "input! { n: usize, s: [String; n] }",
        "1 ≤ N ≤ 100\nS_i consists of lowercase English letters\nThe total length of S_i is at most 500",
        "1 ab",
        &[|v| v == [1, 500], |v| v == [2, 250, 250], |v| v[0] == 100],
    ),
    (
        ARRAY,
        "1 ≤ N ≤ 400\n1 ≤ A_1 ≤ A_2 ≤ … ≤ A_N\nA_1 + … + A_N ≤ 400",
        "2 1 2",
        &[
            |v| v[0] == 400,
            |v| v == [1, 400],
            |v| v[0] == 20 && v[20] > 1,
        ],
    ),
    (
        "input! { s: Chars, t: Chars }",
        "1 <= |T| <= |S| <= 500\nS and T consist of lowercase letters",
        "ab a",
        &[|v| v == [500, 500], |v| v == [500, 250]],
    ),
    (
        "input! { t: Chars, s: Chars }",
        "1 <= |T| <= |S| <= 500\nS and T consist of lowercase letters",
        "a ab",
        &[|v| v == [500, 500], |v| v == [250, 500]],
    ),
    (
        "input! { t: usize } for _ in 0..t { input! { h: usize, w: usize, s: [Chars; h] } }",
        "1 <= T <= 100\n1 <= H, W\nThe sum of H * W over all test cases is at most 5000.",
        "1 2 3 .#. ...",
        &[|v| v == [1, 1, 5000, 5000], |v| v[..3] == [1, 5000, 1]],
    ),
    (
        ARRAY,
        "1 ≤ N ≤ 50\n1 ≤ A_i ≤ 99\nA_i + 2 <= A_{i+1}",
        "2 1 3",
        &[|v| v[0] == 50 && v[50] == 99],
    ),
    (
        ARRAY,
        "1 ≤ N ≤ 99\n1 ≤ A_i ≤ 10^9\nA is nice",
        "9 3 1 2 4 5 6 7 8 9",
        &[|v| v.contains(&1_000_000_000)],
    ),
    (
        "input! { n: usize, m: usize, uv: [(usize, usize); m] }",
        "2 ≤ N ≤ 900\n1 ≤ M ≤ 435\n1 ≤ u_i < v_i ≤ N\nThe graph is simple",
        "2 1 1 2",
        &[|v| v[..2] == [900, 435], |v| v[..2] == [30, 435]],
    ),
];

#[test]
fn the_largest_inputs_combine_their_choices_and_spend_a_budget_in_each_way() {
    for (body, constraints, sample, tests) in LARGEST {
        let inputs = largest(&model(body, constraints, &[sample]).unwrap());
        let starts = Vec::from_iter(inputs.iter().map(|values| &values[..values.len().min(4)]));
        for (place, test) in tests.iter().enumerate() {
            assert!(
                inputs.iter().any(|values| test(values)),
                "{constraints}\ntest {place}: {starts:?}"
            );
        }
    }
}

#[test]
fn bounds_on_each_of_a_few_rows_bound_the_array() {
    let body = "input! { rc: [(u64, u64); 2] }";
    let model = model(body, "1 ≤ r_1, c_1, r_2, c_2 ≤ 900", &["1 2\n3 4"]).unwrap();
    assert_eq!(model.unbounded(), []);
    assert!(largest(&model).contains(&vec![900; 4]));
}

#[test]
fn it_is_a_words_length_that_lacks_a_bound() {
    let model = model("input! { s: Chars }", "S consists of digits.", &["12"]).unwrap();
    assert_eq!(model.unbounded()[0].0, "|s|");
}

#[test]
fn bounds_on_some_rows_are_not_narrowed_to_the_sample() {
    for (reads, constraints, sample) in [
        ("x: [u8; 3]", "1 ≤ A < B < C ≤ 100", "1 2 3"),
        ("n: u8, x: [u8; 2]", "1 ≤ N ≤ 100\n1 ≤ A ≤ B ≤ N", "2 1 2"),
        (
            "n: usize, a: [u8; n]",
            "N = 2\nA_1 = 1\n1 ≤ A_i ≤ 100 (2 ≤ i ≤ N)",
            "2 1 2",
        ),
    ] {
        let model = model(&format!("input! {{ {reads} }}"), constraints, &[sample]).unwrap();
        assert_eq!(model.unbounded(), []);
        assert!(
            (0..300).any(|seed| numbers(&small(&model, seed, 10))[2] == 100),
            "{}",
            model.rules
        );
    }
}

#[test]
fn each_value_can_be_a_multiple_of_the_one_before() {
    let constraints = "2 ≤ N ≤ 10\n1 ≤ A_i ≤ 10^18\nA_{i+1} is a multiple of A_i.";
    let model = model("input! { n: usize, a: [i64; n] }", constraints, &["2 3 9"]).unwrap();
    for seed in 0..20 {
        let input = numbers(&small(&model, seed, 10));
        assert!(input[1..].windows(2).all(|pair| pair[1] % pair[0] == 0));
    }
}

#[test]
fn a_word_can_be_made_equal_to_an_earlier_one() {
    let constraints =
        "S, T and U consist of lowercase letters\n6 ≤ |S|, |T|, |U| ≤ 10\nS ≠ T\nS = U or T = U";
    let model = model(
        "input! { s: String, t: String, u: String }",
        constraints,
        &[],
    )
    .unwrap();
    for seed in 0..20 {
        let input = small(&model, seed, 10);
        let words = Vec::from_iter(input.split_whitespace());
        assert!(
            words[0] != words[1] && words[..2].contains(&words[2]),
            "{input}"
        );
    }
}

#[test]
fn letters_that_are_bounded_as_numbers_are_digits() {
    let model = model("input! { s: Chars }", "1 ≤ |S| ≤ 9\n1 ≤ S_i ≤ 8", &[]).unwrap();
    let letters = String::from_iter((0..50).map(|seed| small(&model, seed, 9)));
    assert!(
        letters.contains('8') && letters.chars().all(|c| "12345678\n".contains(c)),
        "{letters}"
    );
}

#[test]
fn two_totals_can_be_made_equal() {
    let constraints = "2 ≤ N ≤ 30\n1 ≤ A_i, B_i ≤ 100\nA_1 + … + A_N = B_1 + … + B_N";
    let body = "input! { n: usize, a: [u8; n], b: [u8; n] }";
    let model = model(body, constraints, &["2 1 4 3 2"]).unwrap();
    for seed in 0..20 {
        let input = numbers(&small(&model, seed, 20));
        let (a, b) = input[1..].split_at(input[0] as usize);
        assert_eq!(a.iter().sum::<i128>(), b.iter().sum());
    }
}

#[test]
fn arrays_that_share_their_values_are_as_long_as_leaves_room() {
    let body = "input! { n: usize, m: usize, ab: [(usize, usize); m] }";
    let constraints = "2 ≤ N, M ≤ 900\n1 ≤ A_i, B_i ≤ N\nAll A_i and B_i are distinct.";
    let model = model(body, constraints, &["4 2 1 2 4 3"]).unwrap();
    assert_eq!(largest(&model)[0][..2], [900, 450]);
}

#[test]
fn the_kind_of_a_query_needs_no_stated_bound() {
    let body = "input! { q: usize, tx: [(usize, usize); q] }";
    let model = model(body, "1 ≤ Q ≤ 1000\n1 ≤ x ≤ 1000", &["3\n1 70\n2 5\n1 9"]).unwrap();
    assert_eq!(model.unbounded(), []);
    // Nor is it compared with the values beside it, though it is below them in the sample.
    let has_low_value = |v: &Vec<i128>| v[1..].chunks(2).any(|row| row == [2, 1]);
    assert!(largest(&model).iter().any(has_low_value));
}

#[test]
fn a_simple_graph_can_have_every_edge() {
    let body = "input! { n: usize, m: usize, uv: [(usize, usize); m] }";
    let text = "2 <= N <= 400\nM = N * (N - 1) / 2\n1 <= u_i < v_i <= N\nThe graph is simple.";
    let model = model(body, text, &["2 1\n1 2"]).unwrap();
    let input = model.largest(&Default::default(), 0).unwrap().unwrap();
    assert_eq!(input.lines().next(), Some("400 79800"));
}
