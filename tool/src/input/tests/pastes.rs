//! A copy from a browser gives the rules that its TeX does.

use super::{model, stated};

const ARRAY: &str = "input! { n: usize, m: usize, a: [i64; n] }";
const TESTS: &str = "input! { t: usize } for _ in 0..t { input! { n: usize, a: [i64; n] } }";
const OF_TESTS: &str = "1 <= t <= 10^4\n1 <= n <= 2*10^5\n1 <= a_i <= 10^9\nThe sum of n over all test cases is at most 2*10^5";

/// How the solution reads, a paste, and the same as it would be typed.
const PASTES: &[(&str, &str, &str)] = &[
    (
        ARRAY,
        "1≤N≤2×10 \n5\n \n1≤A \ni\n\u{200b}\n ≤10 \n9\n (1≤i≤N)",
        "1 <= N <= 200000\n1 <= A_i <= 1e9",
    ),
    (
        ARRAY,
        "1≤A \ni\n\t\n ≤10 \n9\n \nN is even.",
        "1 <= A_i <= 1e9\nN is even",
    ),
    (
        ARRAY,
        "1≤A \ni\n\u{200b}\n ≤9 (\n2≤i≤N)",
        "1 <= A_i <= 9 (2 <= i <= N)",
    ),
    (
        ARRAY,
        "A is a length-\nM sequence.\n0≤M≤N \n2",
        "N = M\n0 <= M <= N^2",
    ),
    (ARRAY, "1≤A \ni\n\n ≤N", "1 <= A_i <= N"),
    (
        ARRAY,
        "1≤N≤50\nA \ni\n\u{200b}\n ≠N",
        "1 <= N <= 50\nA_i != N",
    ),
    (
        ARRAY,
        "1≤N≤50\nA\ni\n\u{200b}\n ≤10\n9\n\nM≤\n2\nN(N−1)\n\u{200b}\n",
        "1 <= N <= 50\nA_i <= 1e9\nM <= N(N-1)/2",
    ),
    (ARRAY, "A \ni\n\u{200b}\n \n\u{e020}\n=M", "A_i != M"),
    (
        ARRAY,
        "### Constraints\n- $1 \\leq N \\le 10^{5}$",
        "1 <= N <= 1e5",
    ),
    (ARRAY, "制約\n・１≦Ｎ≦２＊１０＾５", "1 <= N <= 2e5"),
    (ARRAY, "1 <= a[i] <= 1e9  // mine", "1 <= A_i <= 1e9"),
    (ARRAY, "1≤aᵢ≤10⁹", "1 <= A_i <= 1e9"),
    (
        ARRAY,
        "1≤N≤2×105\n1 <= M <= 2e5",
        "1 <= N <= 2e5\n1 <= M <= 2e5",
    ),
    (ARRAY, "1≤N≤104\n0≤Ai<230", "1 <= N <= 1e4\n0 <= A_i < 2^30"),
    (
        ARRAY,
        "すべての \ni について、\n1≤A \ni\n\u{200b}\n \n1≤M≤9",
        "1 <= A_i\n1 <= M <= 9",
    ),
    (
        ARRAY,
        "A[i] is even.\nN and \nM are odd.",
        "A_i is even\nN and M are odd",
    ),
    (ARRAY, "1 <= n <= 1010", "1 <= n <= 1000 + 10"),
    (
        TESTS,
        "For each test case:\nThe sum of \nN over all test cases is at most \n5000.",
        "The sum of n over all test cases is at most 5000",
    ),
    (
        TESTS,
        "Input\nThe first line contains an integer t (1≤t≤104) — the number of test cases.\n\nThe first line of each test case contains an integer n (1≤n≤2⋅105).\n\nThe next line has n integers a1,…,an (1≤ai≤109) — the heights.\n\nIt is guaranteed that the sum of n over all test cases does not exceed 2⋅105.",
        OF_TESTS,
    ),
    (
        TESTS,
        "The first line contains 𝑡\n (1≤𝑡≤104\n) — the number of test cases.\n\nEach test case begins with 𝑛\n (1≤𝑛≤2⋅105\n). Then follow 𝑎1,…,𝑎𝑛\n (1≤𝑎𝑖≤109\n).\n\nThe sum of 𝑛\n over all test cases does not exceed 2⋅105\n.",
        OF_TESTS,
    ),
];

#[test]
fn a_paste_means_what_was_shown() {
    let mut failures = vec![];
    for &(body, paste, typed) in PASTES {
        let [pasted, typed] = [paste, typed].map(|text| model(body, text, &[]).unwrap());
        let is_read_whole = pasted
            .rules
            .remarks
            .iter()
            .all(|remark| remark.is_in_force());
        if !is_read_whole || stated(&typed).is_empty() || stated(&pasted) != stated(&typed) {
            failures.push(format!("{paste:?}\n{}", pasted.rules));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
