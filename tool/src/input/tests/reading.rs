//! What lines mean, by an input that obeys each and one that does not.

use super::{model, stated};
use crate::input::rule::obeys;

/// Lines that mean the same, an input that obeys them, and one that does not.
type Row = (&'static str, &'static str, &'static str);

/// The rows for each way of reading.
const LINES: &[(&str, &[Row])] = &[
    (
        "a: f64, b: f64, x: f64",
        &[(
            "All values are integers.\nx ≤ a^2b ; a and b are integers.\nx ≤ a × a × b",
            "10 20 2000",
            "10 20 2001",
        )],
    ),
    (
        "n1: u8, n2: u8",
        &[("1 ≤ N_1, N_2 ≤ 9\nn1 ≤ 5", "5 9", "6 9")],
    ),
    (
        "n: usize, p: [u8; n]",
        &[(
            "p_1,p_2,..,p_N is a permutation of 1,2,..,N",
            "2 2 1",
            "2 2 2",
        )],
    ),
    (
        "n: usize, c: [[u8; n]; n]",
        &[
            ("0≤cij≤9;cij=cji", "2 0 1 1 0", "2 0 1 2 0"),
            ("0≤cij≤9;cii=0", "2 0 1 1 0", "2 0 1 1 1"),
        ],
    ),
    (
        "n: usize, a: [u8; n], k: usize",
        &[("0 ≤ K < N\nA_K = 1", "2 1 1 1", "2 1 0 1")],
    ),
    (
        "n: usize, m: usize, uv: [(u8, u8); m]",
        &[(
            "The line contains an edge from u to v. The graph is undirected and simple. ; The line contains a one-way road. There is at most one road between each pair of towns.",
            "3 2 1 2 2 3",
            "2 2 1 2 2 1",
        )],
    ),
    (
        "k: usize, n: usize",
        &[("N ≤ 3\nK ≤ 9\nK is read as n", "3 3", "4 3")],
    ),
    (
        "n: usize, a: [u8; n], b: [u8; n]",
        &[("A_0 = 1\nB_1 = 2", "2 1 2 2 2", "2 1 2 2 1")],
    ),
    (
        "n: usize, wuv: [(u8, u8, u8); n - 1]",
        &[(
            "1 ≤ w_i, u_i, v_i ≤ N\nThe graph is a tree.",
            "2 1 2 1",
            "2 1 2 2",
        )],
    ),
    (
        "n: usize, ab: [(u8, u8); n]",
        &[(
            "(A_i, B_i) ≠ (A_j, B_j) and (A_i, B_i) ≠ (B_j, A_j), if i ≠ j. ; All (A_i, B_i) are distinct.\n(A_i, B_i) ≠ (B_j, A_j)",
            "2 1 2 1 3",
            "2 1 2 2 1",
        )],
    ),
    (
        "s: Chars",
        &[(
            "The line contains a string consisting only of characters 'A', 'B', 'C' and 'D'.",
            "ABCD",
            "ABCE",
        )],
    ),
    ("s: Chars", &[("S ≠ 00", "0", "00")]),
    (
        "q: usize } for _ in 0..q { input! { t: u8, x: u8, y: u8 }",
        &[(
            "For queries of type 1, 1 ≤ p ≤ 3 and 0 ≤ x ≤ 9.",
            "1 1 1 2",
            "1 1 9 2",
        )],
    ),
    (
        "n: usize, a: [u8; n], k: usize",
        &[(
            "For each 2 ≤ i ≤ N:\nA_i = 1 ; A_K = 1",
            "2 3 1 2",
            "2 1 3 2",
        )],
    ),
    (
        "n: usize, p: [u8; n - 1]",
        &[
            ("1 ≤ P_i ≤ N (2 ≤ i ≤ N)\nP_2 = 1", "3 1 2", "3 2 1"),
            ("1 ≤ P_i ≤ N (2 ≤ i ≤ N)\nP_N = 1", "3 2 1", "3 1 2"),
        ],
    ),
    ("a: char", &[("a=H or a=D", "H", "X")]),
    (
        "t: usize } for _ in 0..t { input! { n: usize }",
        &[(
            "The line contains n (1≤n≤9). The sum of n2 over all test cases does not exceed 20.",
            "2 2 4",
            "2 3 4",
        )],
    ),
    (
        "n: usize, a: [[u8; n]; 2]",
        &[(
            "The line contains ai,1,ai,2,…,ai,n (0≤ai,j≤9). a1,1=0.",
            "2 0 1 1 1",
            "2 1 0 0 0",
        )],
    ),
    (
        "n: usize, m: usize, uv: [(u8, u8); m]",
        &[(
            "The graph is directed.\nThere are no multiple edges. ; The line contains an edge from u to v. There are no multiple edges.",
            "2 2 1 2 2 1",
            "2 2 1 2 1 2",
        )],
    ),
    (
        "n: usize, a: [u8; n + 1]",
        &[("A_N ≠ 0 ; A_{N+1} ≠ 0", "1 0 1", "1 1 0")],
    ),
    (
        "n: usize, p: [u8; n - 1]",
        &[("The line contains p2,p3,…,pn (1≤pi≤i).", "2 2", "2 3")],
    ),
    (
        "n: usize, a: [u8; n]",
        &[
            (
                "The line contains n integers a0,a1,…,an−1 (0≤ai≤i).",
                "2 0 1",
                "2 1 1",
            ),
            (
                "The line contains n integers in nondecreasing order.",
                "3 1 1 2",
                "3 1 2 1",
            ),
            (
                "The line contains n integers from 1 to 9. ; The line contains n integers, each not exceeding 9.",
                "2 1 9",
                "2 1 10",
            ),
        ],
    ),
    (
        "x: u8, y: u8",
        &[(
            "The line contains two integers a and b (1≤b≤9, 1≤a≤3). ; The line contains two integers k and n (1≤n≤9, k≤3).",
            "2 3",
            "9 3",
        )],
    ),
    (
        "a: [u8; 3]",
        &[(
            "1 ≤ A ≤ 3\n1 ≤ B, C ≤ 9 ; 1 ≤ B, C ≤ 9\n1 ≤ A ≤ 3",
            "3 9 9",
            "9 3 3",
        )],
    ),
    (
        "c: [[u8; 2]; 2]",
        &[(
            "c_{i, j} (1 ≤ i ≤ 2, 1 ≤ j ≤ 2) is an integer between 0 and 3.",
            "1 2 3 0",
            "1 2 3 4",
        )],
    ),
    (
        "w: Chars",
        &[
            (
                "w consists of lowercase letters (`a`-`z`). ; w consists of lowercase letters (a-z). ; w consists of `a`, …, and `z`. ; No characters except `a`, `m` and `z` occur in w.",
                "amz",
                "a-z",
            ),
            ("w is an odd-length string.", "aba", "abba"),
        ],
    ),
    (
        "n: usize, ab: [(u8, u8); n]",
        &[
            (
                "A_i and B_i (1 ≤ i ≤ N) are coprime.",
                "2 2 3 2 3",
                "2 2 3 2 4",
            ),
            (
                "The N coordinates (A_1, B_1), …, (A_N, B_N) are all different.",
                "2 2 3 2 4",
                "2 2 3 2 3",
            ),
        ],
    ),
    (
        "n: usize",
        &[("1 \\leq N \\leq 10 \\ 000 \\ 000", "10000000", "10000001")],
    ),
    (
        "s: Chars",
        &[(
            "2 ≤ N ≤ 3\n|S| = N ; S is a string of length N.\nN is even. ; N is read as |s|\nN ≠ 1 ; |S| = N\nS_i = `0` (N - 1 ≤ i ≤ N)",
            "00",
            "1",
        )],
    ),
    (
        "m: usize, e: [[u8; 2]; m]",
        &[("1 ≤ A_i < B_i ≤ 9", "2 1 2 2 3", "2 1 2 3 2")],
    ),
    ("wh: [u8; 2]", &[("1 ≤ H ≤ 3\n1 ≤ W ≤ 9", "9 3", "3 9")]),
    (
        "p: [u8; 3]",
        &[(
            "0 ≤ A, B, C ≤ 9\nA + B < C ; C is read as p_3\nA is read as p_1\nA < C",
            "1 1 3",
            "3 1 1",
        )],
    ),
    (
        "n: usize, xy: [(i64, i64); n]",
        &[(
            "All points are distinct. ; No two points coincide. ; The wells are apart, i.e., (x_i, y_i) ≠ (x_j, y_j) for i ≠ j.",
            "2 1 2 1 3",
            "2 1 2 1 2",
        )],
    ),
    (
        "n: usize, c: [usize; n - 1], uv: [(usize, usize); n - 1]",
        &[(
            "1 ≤ c_i, u_i, v_i ≤ n\nThe graph is a tree.",
            "3 2 2 1 2 2 3",
            "3 2 3 1 2 1 2",
        )],
    ),
    (
        "n: usize, m: usize, p: [usize; n - 1], xy: [(usize, usize); m]",
        &[(
            "1 ≤ p_i < i\n1 ≤ x_i, y_i ≤ n\nThe graph is a tree.",
            "3 1 1 2 3 3",
            "3 1 1 3 3 3",
        )],
    ),
    (
        "s: Chars, t: Chars",
        &[(
            "The lengths of S and T are each between 1 and 2. ; S と T の長さは 2 以下",
            "11 11",
            "11 001",
        )],
    ),
    (
        "n: usize, s: [Chars; n]",
        &[("Each string contains at least one 1.", "2 01 10", "2 11 00")],
    ),
    (
        "n: usize, k: usize, a: [u8; n]",
        &[
            ("1≤n≤2021,k≤⌊n2⌋", "2 1 1 1", "2 2 1 1"),
            (
                "1≤ai≤9,∑i=1nai≤5 ; \\sum_{1 ≤ i ≤ N} A_i ≤ 5",
                "2 1 2 3",
                "2 1 3 3",
            ),
            (
                "The line contains n (2≤n≤9) — the number of doors that must not be shut. ; The first (and only) line contains n (2≤n).",
                "2 1 2 3",
                "1 1 1",
            ),
        ],
    ),
    (
        "n: usize } for _ in 0..n { input! { k: usize, a: [u8; k] }",
        &[(
            "The total number of elements is at most 3.",
            "2 1 5 2 5 5",
            "2 2 5 5 2 5 5",
        )],
    ),
    (
        "q: usize, query: [(u8, u8); q]",
        &[("There is a query in the format `2 x`.", "1 2 1", "1 1 2")],
    ),
    (
        "h: usize, w: usize, c: (usize, usize)",
        &[("1 ≤ C_h ≤ H\n1 ≤ C_w ≤ W", "1 3 1 3", "1 3 3 1")],
    ),
    (
        "n: usize, ab: [(u8, u8); n], m: usize, cd: [(u8, u8); m]",
        &[(
            "(A_i, B_i) ≠ (C_j, D_j)",
            "2 1 2 1 2 1 2 1",
            "2 1 2 3 4 1 3 4",
        )],
    ),
    (
        "h: usize, ch: usize, cw: usize, s: [Chars; h]",
        &[(
            "S_{C_h C_w} is `.` ; S_{C_h, C_w} = `.`",
            "2 2 1 ## .#",
            "2 2 1 .. #.",
        )],
    ),
    (
        "n: usize, p: [usize; n]",
        &[("(P_1, …, P_N) ≠ (1, …, N)", "3 1 3 2", "3 1 2 3")],
    ),
    (
        "n: usize, s: Chars",
        &[
            ("S contains an even number of `x`.", "3 xox", "3 xoo"),
            ("S has N digits, none of which is 0.", "2 19", "2 10"),
        ],
    ),
    (
        "n: usize, m: usize",
        &[("1≤m≤n(n−1)2\n1≤n≤105", "4 6", "4 7")],
    ),
    (
        "q: usize, e: [(u8, u8); q]",
        &[(
            "There is at least one query of type 1 and 2.",
            "2 1 1 2 1",
            "2 1 1 1 1",
        )],
    ),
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
    (
        "n: usize, m: usize",
        &[
            (
                "N is even or M is even. ; Either N is even or M is even. ; N = 2 or M = 2",
                "2 3",
                "3 3",
            ),
            ("\\frac{N}{2} \\le M ; N/2 ≤ M ; N ≤ 2M", "4 2", "3 1"),
            ("1≤N≤1000000000(=10^9)", "1000000000 1", "1000000001 1"),
        ],
    ),
    (
        "n: usize, a: [i64; n]",
        &[
            (
                "There is an i (1 ≤ i ≤ 2) such that A_i = 4",
                "3 1 4 1",
                "3 1 1 4",
            ),
            ("A_2 < A_3 < … < A_N", "3 3 1 2", "3 1 3 2"),
            ("A_1 < A_2 < … < A_{N-1}", "3 1 2 0", "3 2 1 3"),
            ("A_1 = A_N = 0", "3 0 5 0", "2 18 0"),
            (
                "A_i > 0 for some i ; There exists i such that A_i = 3. ; A_i = 3 なる i が存在する",
                "2 0 3",
                "2 0 0",
            ),
            ("1 ≤ A_1 < … < A_N = N", "2 1 2", "2 1 3"),
            ("A_i = -1 or 1 ≤ A_i ≤ N", "2 -1 2", "2 0 2"),
        ],
    ),
    (
        "n: usize, p: [usize; n], q: [usize; n]",
        &[(
            "P and Q are permutations of (1, 2, …, N). ; P, Q は (1, 2, …, N) の順列",
            "2 1 2 2 1",
            "2 1 2 2 2",
        )],
    ),
    (
        "n: usize, lr: [(i64, i64); n]",
        &[
            (
                "R_i < L_{i+1} ; L_1 <= R_1 < L_2 <= R_2 < … < L_N <= R_N",
                "2 1 2 3 3",
                "2 21 24 9 9",
            ),
            (
                "All L_i and R_i are distinct ; The 2N integers L_1, …, L_N, R_1, …, R_N are pairwise distinct.",
                "2 1 2 3 4",
                "2 2 3 2 3",
            ),
        ],
    ),
    (
        "n: usize, s: Chars",
        &[("S is a length N string of 0 and 1.", "2 01", "2 02")],
    ),
    (
        "h: usize, w: usize, s: [Chars; h]",
        &[(
            "S_{i,j} is `#`, `.`, or `H`. (1 ≤ i ≤ H, 1 ≤ j ≤ W)",
            "1 2 H.",
            "1 2 x.",
        )],
    ),
    (
        "xy1: (i64, i64), xy2: (i64, i64)",
        &[("1 ≤ x_1, x_2 ≤ 5", "1 9 5 9", "1 1 6 1")],
    ),
    ("n: i64, k: i64", &[("1 ≤ K ≤ N ≤ 9\nn > k", "3 2", "3 3")]),
    (
        "n: usize, l: [i64; n], ll: [i64; n]",
        &[("1 ≤ L_i ≤ 5\n1 ≤ l_i ≤ 9", "1 5 9", "1 6 5")],
    ),
    (
        "n: usize, a: [[u8; n]; n]",
        &[(
            "A_{i1}, A_{i2}, …, A_{iN} are distinct",
            "2 1 2 1 2",
            "2 1 1 2 3",
        )],
    ),
    (
        "n: usize, p: [(u8, u8, u8); n]",
        &[(
            "0 ≤ P_{i,j} ≤ 3 (1 ≤ i ≤ N, 1 ≤ j ≤ 3)",
            "1 1 2 3",
            "1 1 2 4",
        )],
    ),
    (
        "s: Chars",
        &[(
            "S is a regular bracket sequence. ; S は正しい括弧列である ; The parentheses in S are properly matched.",
            "(())",
            "())(",
        )],
    ),
    ("s: (i64, i64)", &[("S_x < S_y", "1 2", "2 1")]),
    (
        "h1: usize, h2: usize, m_g: usize",
        &[("H_1 ≤ H_2 ≤ M_G", "1 2 2", "1 2 1")],
    ),
    (
        "n: usize, m: usize, uv: [(Usize1, Usize1); m]",
        &[(
            "The graph is simple, but not necessarily connected.",
            "4 1 1 2",
            "4 1 2 2",
        )],
    ),
    (
        "h: usize, n: usize, ta: [(u8, usize); n]",
        &[(
            "1 ≤ A_i ≤ H for each i such that T_i = 1",
            "2 2 1 2 2 9",
            "2 2 1 9 2 2",
        )],
    ),
    (
        "n: usize, q: usize } for _ in 0..q { input! { kind: u8 } if kind == 1 { input! { p: usize } } else { input! { x: usize } }",
        &[
            (
                "For type-1 queries, 1 ≤ p ≤ N.",
                "2 2 1 2 2 9",
                "2 2 1 9 2 2",
            ),
            (
                "There is at least one query of type 2.",
                "2 2 1 2 2 9",
                "2 1 1 2",
            ),
        ],
    ),
];

#[test]
fn lines_mean_what_they_say() {
    let mut failures = vec![];
    for &(reads, rows) in LINES {
        let body = format!("input! {{ {reads} }}");
        for &(lines, good, bad) in rows {
            for line in lines.split(" ; ") {
                let Ok(model) = model(&body, line, &[good]) else {
                    failures.push(format!("{line} is refused"));
                    continue;
                };
                let is_read_whole = model
                    .rules
                    .remarks
                    .iter()
                    .all(|remark| remark.is_in_force());
                if !is_read_whole
                    || obeys(
                        &model.generator.shape,
                        stated(&model),
                        &model.parse(bad).unwrap(),
                    )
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
