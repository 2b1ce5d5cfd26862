//! What is not read, and how that is said.

use super::{model, stated};

const READS: &str = "input! { n: usize, m: usize, a: [i64; n], b: [i64; n], c: [[i64; n]; n], g: [Chars; n], s: Chars, uv: [(usize, usize); m] }";

/// Each has a word that changes its meaning, and no rule says the same.
const UNREAD: &[&str] = &[
    "The given graph is a binary tree.",
    "The graph is acyclic.",
    "The graph is bipartite and connected.",
    "The graph is strongly connected.",
    "The graph is not a tree.",
    "The graph is almost a tree.",
    "The graph is connected unless N = 1.",
    "For each i, A_i is lucky.",
    "A_i are not necessarily distinct.",
    "A_i are almost distinct.",
    "A_i are not all distinct.",
    "Some A_i are distinct.",
    "Some A_i is even.",
    "A is not sorted.",
    "A_i ≤ A_N",
    "A_i = A_{N+1-i}",
    "A_{A_i} = i",
    "If N ≤ 3, M = 1; if N > 3, M = 2",
    "All A_i are even or all A_i are odd",
    "If all A_i are positive, M = 1",
    "The sum of A_i and M is at most 10",
    "A ≠ B",
    "(A_1, …, A_N) ≠ (B_1, …, B_N)",
    "A_i ≠ A_j (1 ≤ i < j ≤ 3)",
    "A_i ≠ B_j (i ≠ j)",
    "A_i and M are distinct",
    "For each i, C_{i,j} are distinct",
    "For each i, the sum of C_{i,j} is at most 10",
    "C_{1,j}, …, C_{N,j} are distinct",
    "For each i, `S` appears exactly once",
    "G_1 contains exactly one `S`",
    "`a` or `b` appears at least once in S",
    "N = 1 in one test case",
    "The line contains n and m — the mode: easy (m=1) or hard.",
    "The line contains n integers without repetitions.",
    "Each of the next lines contains exactly one `S`.",
    "The number of A_i is even.",
    "A is sorted by absolute value.",
    "A is a cyclic permutation of (1, …, N).",
    "A is not a permutation of (1, …, N).",
    "A is increasing or decreasing.",
    "N is not a prime.",
    "N is a power of 2.",
    "N is a perfect square.",
    "N is even unless M = 1.",
    "N is usually at most 5.",
    "At most one of N and M is even.",
    "Exactly one of N and M is even.",
    "Neither N nor M is even.",
    "It is not the case that N = M.",
    "S consists of the first 3 lowercase English letters.",
    "S consists of distinct lowercase English letters except x.",
    "S contains at least 2 1-blocks.",
    "S contains at least one `ab`.",
    "1 ≤ A_i ≤ 9 (1 ≤ i ≤ M)",
    "S is almost a correct bracket sequence.",
    "The degree of some vertex is at most 3.",
    "S is a palindrome consisting of digits.",
    "S does not consist of digits.",
    "S contains no two adjacent `a`.",
    "The product of A_i is at most 10^9.",
    "The sum of A_i is at most 9 in most cases.",
    "1 ≤ A_i ≤ 9 except for the last.",
    "1 ≤ N ≤ 5 in subtask 1",
    "N は素数ではない",
    "N は偶数とは限らない",
    "A_i は相異なるとは限らない",
    "グラフは二部グラフである",
    "N ≤ …",
    "Let N be the sum of n over all test cases. It is guaranteed that N ≤ 9.",
    "All points are distinct.",
    "All differences are distinct.",
    "The given roads form a spanning tree.",
    "A is lucky and sorted, i.e. A_i ≤ A_{i+1}.",
    "The line contains n — the number of heights, which are all different.",
    "The line contains n — the number of distinct sorted heights.",
    "The line contains n — the size of the bracket word.",
    "The line contains s, and there is only one `x`.",
    "The line contains n and a (no two of them are equal).",
    "The line contains n, where n is an even or a prime number.",
    "B_i = 0, where A_i = 0",
    "The line contains s consisting of digits except 0.",
    "The line contains s consisting of lowercase letters and question marks.",
    "The line contains s consisting of lowercase letters, and possibly a dot.",
    "The line contains n integers, given in increasing order of their days.",
    "The line contains n integers that you have to turn into a permutation.",
    "The line contains n integers — the prefix maximums of the permutation.",
    "The line follows. The top left cell is empty.",
    "The line follows. All towns are reachable from the capital.",
    "The line contains the disjoint segments.",
    "The line contains b in the same format.",
    "The line contains a one-way road. Any town is reachable from any other.",
    "S consists of digits from 1 to M.",
    "If B_i = 1:\n1 ≤ A_i ≤ 9",
    "B_i = 1 のとき\n1 ≤ A_i ≤ 9",
    "1 ≤ N ≤ 9, 1 ≤ A_i ≤ 9 if B_i = 1",
    "B_i = 1 のとき、\n1 ≤ A_i ≤ 9\nA_i ≠ 5",
    "(A_i, B_i) ≠ (B_j, A_j) if i ≠ j",
    "The line contains a one-way flight and a two-way road. There are no multiple edges.",
    "The line contains n — an income (n > 0) or an expense (n < 0).",
    "The line contains b — a subsequence of a.",
    "The line contains the nonzero weights.",
    "The line contains n integers summing to 12.",
    "N/2 is an integer.",
    "A_{N+2} = 1",
    "1 ≤ N/2M",
    "Σ_{i=1}^N C_{i,j} ≤ 12",
    "C_{i,j} ≠ C_{k,j} (i ≠ k)",
    "The line contains the sticks, from shortest to longest.",
    "The lengths of S, G_1 and M are at most 9.",
    "The first character of S and M is not 0.",
    "The line follows. 1 l r (1≤l≤r≤n); 2 m (1≤m≤n).",
    "The line follows. A_i are distinct, and that holds only if the day is odd.",
    "… ≤ … ≤ …",
];

#[test]
fn a_clause_is_read_whole_or_not_at_all() {
    let mut failures = vec![];
    for line in UNREAD {
        let model = model(READS, line, &[]).unwrap();
        if !stated(&model).is_empty()
            || model
                .rules
                .remarks
                .iter()
                .all(|remark| remark.is_in_force())
        {
            failures.push(*line);
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_clause_that_may_mean_other_values_is_not_read() {
    let queries = "input! { q: usize, tx: [(u8, u8); q] }";
    for (body, line, sample) in [
        (
            queries,
            "For queries of the first type, x ≤ 3.",
            "2 0 1 1 2",
        ),
        (queries, "1 種類目のクエリについて, x ≤ 3", "2 0 1 1 2"),
        (queries, "In the first query, x ≤ 3.", "2 1 1 2 2"),
        ("input! { x: f64, y: f64 }", "x × y × y ≤ 900", "1.5 2"),
        (
            "input! { n: usize, m: usize, a: [u8; n] }",
            "A_i ≤ 9 (1 ≤ i ≤ M)",
            "2 3 1 2",
        ),
        (
            "input! { s: [Chars; 2], a: usize, b: usize }",
            "S_{A,B} = `.`",
            ".. .. 1 2",
        ),
    ] {
        let model = model(body, line, &[sample]).unwrap();
        assert!(
            stated(&model).is_empty() && model.rules.unread().count() == 1,
            "{}",
            model.rules
        );
    }
}

#[test]
fn trouble_is_named_by_its_line() {
    for (constraints, message) in [
        (
            "1 ≤ N ≤ 9\nThe answer always exists.",
            "line 2 is not understood at `answer`",
        ),
        (
            "The given graph is a binary tree.",
            "line 1 is not understood at `binary`",
        ),
        ("N + 1 > A_1, A_1 + N > A_2", "can be read in two ways"),
        ("N ≤ 1", "line 1 is not used, because the sample breaks it"),
        (
            "1 ≤ N ≤ 9\n1 ≤ A_i ≤ 9\n1 ≤ Z ≤ 9",
            "line 3 has `Z`, which the solution does not read",
        ),
        (
            "1≤N≤105",
            "line 1 seems to have lost its exponents, and is read as 1≤N≤10^5",
        ),
        ("1 <= N <= 105", "line 1 is taken as it is typed"),
        (
            "1≤N≤9\n1≤Ai≤220",
            "line 2 may have lost an exponent at `220`",
        ),
        (
            "1 ≤ N ≤ 9\n1 ≤ A_i ≤ 999",
            "line 2 allows values that the solution's type for `a` cannot hold",
        ),
        (
            "5 ≤ N\nA_i ≤ 3\nN ≤ 4",
            "no input can obey these rules:\n  line 1: 5 ≤ N\n  line 3: N ≤ 4",
        ),
        (
            "9 ≤ N\n1 ≤ A_i ≤ 3\nA_i are distinct",
            "line 3: A_i are distinct",
        ),
        (&"(".repeat(900), "line 1 is not understood"),
        (
            &format!("N ≤ {}5{}", "(".repeat(40), ")".repeat(40)),
            "line 1 is not understood",
        ),
        (&"1".repeat(1001), "a line of over 1000 bytes"),
    ] {
        let said = match model("input! { n: usize, a: [u8; n] }", constraints, &["2 1 2"]) {
            Ok(model) => model.rules.to_string(),
            Err(error) => error.to_string(),
        };
        assert!(said.contains(message), "{constraints}: {said}");
    }
}
