use super::{Origin, fact::obeys, paste};
use crate::input::tests::model;

#[test]
fn every_pasted_form_comes_to_one_notation() {
    for (pasted, plain) in [
        (
            "1≤N≤2×10 \n5\n \n1≤A \ni\n\u{200b}\n ≤10 \n9\n (1≤i≤N)",
            "1≤N≤2×10^{5}|1≤A_{i}≤10^{9}(1≤i≤N)",
        ),
        (
            "1≤A \ni\n\t\n ≤10 \n9\n \nN is even.",
            "1≤A_{i}≤10^{9}|N is even.",
        ),
        ("1≤A \ni\n\n ≤N", "1≤A_{i}≤N"),
        ("1≤N≤50\nA \ni\n\u{200b}\n ≠N", "1≤N≤50|A_{i}≠N"),
        (
            "1≤N≤50\nA\ni\n\u{200b}\n ≤10\n9\n\nM≤\n2\nN(N−1)\n\u{200b}\n",
            "1≤N≤50|A_{i}≤10^{9}|M≤ frac{N(N-1)}{2}",
        ),
        (
            "u \ni\n\u{200b}\n \n\u{e020}\n=v \ni\n\u{200b}\n ",
            "u_{i}≠v_{i}",
        ),
        (
            "### Constraints\n- $1 \\leq N \\le 10^{5}$",
            "1 ≤ N ≤ 10^{5}",
        ),
        ("制約\n・１≦Ｎ≦２＊１０＾５", "1≤N≤2*10^5"),
        ("1 <= a[i] <= 1e9  // mine", "1 ≤ a[i] ≤ 1e9"),
        ("1≤aᵢ≤10⁹", "1≤a_i≤10^9"),
    ] {
        let lines = Vec::from_iter(paste::lines(pasted).into_iter().map(|(_, line)| line));
        assert_eq!(lines.join("|"), plain, "{pasted:?}");
    }
}

/// Lines that mean the same, an input that obeys them, and one that does not.
type Row = (&'static str, &'static str, &'static str);

/// The rows for each way of reading.
const LINES: &[(&str, &[Row])] = &[
    (
        "n: i64",
        &[
            (
                "1 ≤ N ≤ 2 × 10^5 ; 1 \\leq N \\leq 200\\,000 ; 1≦N≦200,000 ; 1 <= n <= 2e5 ; 1≤n≤2⋅105 ; N ≤ 200 000 ; 0 < N < 200001 ; 2 \\cdot 10^5 \\ge N",
                "200000",
                "200001",
            ),
            (
                "N is an integer between 1 and 100 (inclusive). ; N is an integer between 1 and 100, inclusive. ; N は 1 以上 100 以下の整数 ; N is at most 100. ; N is a positive integer not exceeding 100. ; N は 100 以下の正整数である。",
                "100",
                "101",
            ),
            (
                "N is even. ; N is an even number. ; N は偶数 ; N is a multiple of 2. ; N は 2 の倍数である",
                "4",
                "5",
            ),
            ("N is a prime. ; N は素数である。", "7", "9"),
            (
                "N ∈ {1, 2, 5} ; N is 1, 2, or 5. ; N = 1 or N = 5 ; N は 1, 2, 5 のいずれか ; N \\in \\lbrace 1,5 \\rbrace",
                "5",
                "3",
            ),
            (
                "|N| ≤ 10^{18} ; -10^{18} ≤ N ; −10^18≦N≦10^18",
                "-1000000000000000000",
                "-1000000000000000001",
            ),
        ],
    ),
    (
        "a: i64, b: i64, c: i64",
        &[
            (
                "1 ≤ A, B ≤ C ≤ 9 ; max(A, B) ≤ C ; A ≤ C and B ≤ C ; B ≤ \\min(C, 100)",
                "2 3 3",
                "2 4 3",
            ),
            (
                "A + B ≤ 2C ; \\frac{A+B}{2} ≤ C ; AB ≤ C^2",
                "3 3 3",
                "4 4 3",
            ),
            (
                "A, B, and C are distinct. ; A ≠ C ; A, B, C は相異なる ; (A, B) ≠ (C, 2)",
                "1 2 3",
                "1 2 1",
            ),
            (
                "A and B are coprime. ; \\gcd(A, B) = 1 ; A と B は互いに素",
                "2 3 1",
                "2 4 1",
            ),
            (
                "If A = 1, then B < C. ; A = 1 ならば B < C ; B < C if A = 1.",
                "2 3 1",
                "1 3 1",
            ),
        ],
    ),
    (
        "x: f64",
        &[
            ("0 < X < 1.5 ; X ≤ 1.25", "1.25", "1.5"),
            (
                "X has at most 2 digits after the decimal point. ; X is given with two decimal places. ; X は小数第 2 位まで与えられる",
                "1.25",
                "1.255",
            ),
        ],
    ),
    (
        "n: usize, a: [i64; n]",
        &[
            (
                "1 ≤ A_i ≤ N (1 ≤ i ≤ N) ; 1 ≤ A_1, A_2, \\ldots, A_N ≤ N ; 1 <= a[i] <= n ; 1≤Ai≤N ; For each i, A_i ≤ N. ; Each A_i is between 1 and N.",
                "2 1 2",
                "2 1 3",
            ),
            (
                "A_1 < A_2 < \\dots < A_N ; A_i < A_{i+1} (1 ≤ i < N) ; A is strictly increasing. ; A は狭義単調増加 ; If i < j, then A_i < A_j.",
                "2 1 2",
                "2 2 2",
            ),
            (
                "A is sorted in ascending order. ; A_1 ≤ … ≤ A_N",
                "2 2 2",
                "2 2 1",
            ),
            (
                "A_i are distinct. ; A_i ≠ A_j (i ≠ j) ; i ≠ j ならば A_i ≠ A_j ; A_1, …, A_N are pairwise distinct. ; A_i はすべて異なる ; The elements of A are distinct. ; i \\neq j \\implies A_i \\neq A_j ; i \\neq j \\Rightarrow A_i \\neq A_j ; A の要素は相異なる",
                "3 -10 9 1",
                "3 1 2 1",
            ),
            (
                "A is a permutation of (1, 2, …, N). ; (A_1, …, A_N) is a permutation of 1, …, N. ; A は (1,2,\\ldots,N) の順列 ; A は 1 から N を並べ替えた数列である ; A is a permutation of the integers from 1 to N.",
                "2 2 1",
                "2 2 3",
            ),
            (
                "\\sum_{i=1}^{N} A_i ≤ 5 ; A_1 + A_2 + \\cdots + A_N ≤ 5 ; The sum of A_i is at most 5. ; A_i の総和は 5 以下 ; sum(a) <= 5",
                "2 2 3",
                "2 3 3",
            ),
            (
                "A_1 = 0 ; A_N ≤ 4 ; A_i ≠ i ; A_i < 2^i ; A_i \\in [0, 4]",
                "2 0 3",
                "2 1 5",
            ),
            (
                "Each of 1, 2, …, N appears exactly once in A. ; A contains each integer from 1 to N exactly once.",
                "2 2 1",
                "2 2 2",
            ),
        ],
    ),
    (
        "n: usize, s: Chars",
        &[
            (
                "|S| = N ; S is a string of length N. ; The length of S is N. ; S は長さ N の文字列 ; S has N characters. ; len(s) == n",
                "2 ab",
                "2 abc",
            ),
            (
                "S consists of lowercase English letters. ; S is a string of length N consisting of lowercase English letters. ; S は英小文字からなる長さ N の文字列 ; Each character of S is a lowercase English letter. ; S contains only letters a-z ; S is a non-empty string consisting of lowercase Latin letters.",
                "2 az",
                "2 aZ",
            ),
            (
                "S consists of o and x. ; Each character of S is `o` or `x`. ; S_i is o or x. ; S は o と x からなる ; S の各文字は o, x のいずれか ; S_i \\in \\{o, x\\}",
                "2 ox",
                "2 oy",
            ),
            (
                "S is a string of length between 1 and 3 (inclusive) consisting of digits. ; S は数字からなる長さ 1 以上 3 以下の文字列 ; 1 ≤ |S| ≤ 3 ; 1 ≤ S < 10^3",
                "1 123",
                "1 1234",
            ),
            (
                "S does not begin with 0. ; S has no leading zeros. ; The first character of S is not 0. ; S の先頭の文字は 0 でない",
                "2 10",
                "2 01",
            ),
            (
                "S contains at least one 1. ; S は 1 を少なくとも 1 つ含む",
                "2 01",
                "2 00",
            ),
            ("S is AC or WA. ; S は AC, WA のいずれか", "2 AC", "2 AW"),
            (
                "S consists of ( and ). ; S は ( と ) からなる",
                "2 ()",
                "2 (]",
            ),
        ],
    ),
    (
        "h: usize, w: usize, c: [Bytes; h]",
        &[
            (
                "C_{i,j} is . or #. ; C_i is a string of length W consisting of . and #. ; C_{i,j} は . または # である ; c[i][j] is '.' or '#'",
                "1 2 .#",
                "1 2 .x",
            ),
            (
                "There is exactly one S in the grid. ; S appears exactly once. ; S はちょうど 1 つ存在する",
                "2 1 S .",
                "2 1 S S",
            ),
        ],
    ),
    (
        "n: usize, m: usize, uv: [(Usize1, Usize1); m]",
        &[
            (
                "The given graph is a tree. ; 与えられるグラフは木である ; The graph is connected. ; グラフは連結",
                "3 2 1 2 2 3",
                "3 2 1 2 2 1",
            ),
            (
                "The graph is simple. ; The graph has no self-loops or multiple edges. ; グラフは単純 ; グラフに自己ループや多重辺は存在しない ; \\{u_i, v_i\\} ≠ \\{u_j, v_j\\} (i ≠ j)",
                "3 2 1 2 2 3",
                "3 2 1 2 2 1",
            ),
            (
                "(u_i, v_i) ≠ (u_j, v_j) if i ≠ j. ; The pairs (u_i, v_i) are distinct. ; If i ≠ j, at least one of the following holds: u_i ≠ u_j and v_i ≠ v_j. ; (u_i, v_i) は相異なる",
                "3 2 1 2 2 1",
                "3 2 1 2 1 2",
            ),
        ],
    ),
    (
        "n: usize, edges: [(usize, usize, u64); n]",
        &[(
            "1 ≤ A_i < B_i ≤ N ; edges.0 < edges.1",
            "2 1 2 9 1 2 8",
            "2 1 2 9 2 2 8",
        )],
    ),
    (
        "t: usize } for _ in 0..t { input! { n: usize, s: Chars }",
        &[(
            "The sum of N over all test cases is at most 4. ; 全てのテストケースにおける N の総和は 4 以下 ; It is guaranteed that the sum of n over all test cases does not exceed 4. ; For each input file, the sum of N over all test cases does not exceed 4. ; 1 つの入力に含まれるテストケースについて、N の総和は 4 以下である。 ; The sum of |S| over all test cases is at most 4. ; \\sum N ≤ 4",
            "2 2 ab 2 ab",
            "2 2 ab 3 abc",
        )],
    ),
    (
        "q: usize } for _ in 0..q { input! { t: u8, x: i64 }",
        &[(
            "For a query of type 1, 1 ≤ x ≤ 5. ; In queries of type 1, x ≤ 5. ; タイプ 1 のクエリにおいて、x ≤ 5 ; If t_i = 1, then x_i ≤ 5. ; For queries of the first type, x ≤ 5. ; 1 種類目のクエリについて x ≤ 5",
            "2 1 5 2 9",
            "2 1 9 2 5",
        )],
    ),
];

#[test]
fn lines_mean_what_they_say() {
    let mut failures = vec![];
    for &(reads, cases) in LINES {
        let body = format!("input! {{ {reads} }}");
        for &(lines, good, bad) in cases {
            for line in lines.split(" ; ") {
                let Ok(model) = model(&body, line, &[good]) else {
                    failures.push(format!("{line} is refused"));
                    continue;
                };
                let stated = model
                    .rules
                    .in_force
                    .iter()
                    .filter(|rule| rule.origin != Origin::Guessed);
                let facts = Vec::from_iter(stated.flat_map(|rule| &rule.facts));
                if !model
                    .rules
                    .remarks
                    .iter()
                    .all(|remark| remark.is_in_force())
                    || obeys(&model.shape, &facts, &model.parse(bad).unwrap())
                {
                    failures.push(format!(
                        "{line}\n    {}",
                        model.rules.to_string().replace('\n', " ; ")
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn what_is_not_stated_is_observed() {
    for (reads, samples, guess) in [
        (
            "n: usize, p: [usize; n]",
            &["3 2 3 1", "4 4 1 3 2"][..],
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
        ("n: usize, p: [usize; n - 1]", &["5 1 1 3 1"], "1 ≤ p_i ≤ i"),
        ("n: usize, k: usize", &["5 2", "3 3"], "n ≥ k"),
        ("n: usize, s: Chars", &["2 ab", "3 bba"], "|s| = n"),
        ("n: usize, s: Chars", &["1 ab", "2 bbaa"], "|s| = 2 × n"),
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
        (
            "n: usize, m: u64",
            &["2 998244353", "3 1000000007"],
            "m is a prime",
        ),
        (
            "n: usize, d: [[u8; n]; n]",
            &["3 0 1 2 1 0 3 2 3 0"],
            "d_{i,j} = d_{j,i}",
        ),
    ] {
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
fn trouble_is_named_by_its_line() {
    for (constraints, message) in [
        (
            "1 ≤ N ≤ 9\nThe answer always exists.",
            "line 2 is not understood",
        ),
        ("N ≤ 1", "line 1 is not used, because the sample breaks it"),
        (
            "1 ≤ N ≤ 9\n1 ≤ A_i ≤ 9\n1 ≤ Z ≤ 9",
            "line 3 has `Z`, which the solution does not read",
        ),
        (
            "1≤N≤105",
            "line 1 seems to have lost its exponents, and is read as 1≤N≤10^5",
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
        (&"1".repeat(1001), "a line of over 1000 bytes"),
    ] {
        let said = match model("input! { n: usize, a: [u8; n] }", constraints, &["2 1 2"]) {
            Ok(model) => model.rules.to_string(),
            Err(error) => error.to_string(),
        };
        assert!(said.contains(message), "{constraints}: {said}");
    }
}
