//! How solutions read.

use super::model;

/// Each solution reads its sample to the end, and prints it back with the same line breaks.
#[test]
fn shapes_read_their_samples() {
    for (body, sample) in [
        (
            "input! { a: u8, b: i128, c: Usize1, d: Isize1, e: char }",
            "1 -2 3\n4 x\n",
        ),
        (
            "const MAX: usize = usize::MAX; input! { n: usize } let best = MAX;",
            "3\n",
        ),
        (
            "const MAX: usize = Wide::MAX; input! { n: usize } let best = MAX;",
            "3\n",
        ),
        (
            "const MAX: usize = 2; let best = u8::MAX; input! { a: [u8; MAX] }",
            "3 4\n",
        ),
        (
            "fn f(n: usize) -> usize { n + 1 } let f = |n| f(n) * 2; input! { n: usize, a: [u8; f(n)] }",
            "1\n1 2 3 4\n",
        ),
        (
            &format!(
                "input! {{ n: usize }} let mut x = n; {}",
                "x = x * x; ".repeat(200)
            ),
            "3\n",
        ),
        ("use proconio::marker::Chars as C; input! { s: C }", "ab\n"),
        (
            "let n = read_value!(from source, usize); let a = read_value_once!([u8; n]);",
            "2\n1 2\n",
        ),
        ("input! { x: f64, y: f32 }", "0.50 -3\n"),
        (
            "input! { s: String, t: Chars, u: marker::Bytes }",
            "ab\ncd e\n",
        ),
        (
            "input! { n: usize, mut a: [i64; n], b: [(u8, char); n - 1] }",
            "2\n1 2\n3 x\n",
        ),
        (
            "input! { (h, w): (usize, usize), a: [[u8; w]; h] }",
            "2 3\n1 2 3\n4 5 6\n",
        ),
        ("input! { n: usize, a: [[u8]; n] }", "2\n1 5\n2 6 7\n"),
        (
            "input! { n: usize, a: [u8; 1 << n], b: [u8; n.pow(2)] }",
            "1\n1 2\n3\n",
        ),
        (
            "input! { n: usize } let m = 2 * n; input! { a: [u8; m] }",
            "1\n4\n5\n",
        ),
        ("const N: usize = 2; input! { s: [Bytes; N] }", "ab\ncd\n"),
        (
            "input! { n: usize, a: [u8; n], m: usize, b: [u8; m] }",
            "2\n1 2\n1\n3\n",
        ),
        (
            "input! { n: usize } for i in 0..n { input! { a: [u8; i + 1] } }",
            "2\n1\n2 3\n",
        ),
        (
            "input! { n: usize, k: [usize; n] } for &k in &k { input! { a: [u8; k] } }",
            "2\n1 2\n5\n6 7\n",
        ),
        (
            "input! { t: usize } for _ in 0..t { solve(); } fn solve() { input! { n: usize, a: [u8; n] } }",
            "2\n1\n5\n2\n6 7\n",
        ),
        (
            "input! { mut t: usize } while t > 0 { t -= 1; input! { a: u8 } }",
            "2\n5\n6\n",
        ),
        (
            "input! { t: usize } let all = (0..t).map(|_| { input! { a: u8, b: u8 } a + b }).join(\"\\n\");",
            "2\n1 2\n3 4\n",
        ),
        (
            "input! { q: usize } for _ in 0..q { input! { t: u8 } match t { 1 => { input! { x: u8 } } 2 => {} _ => { input! { l: u8, r: u8 } } } }",
            "3\n1 5\n2\n3 1 2\n",
        ),
        (
            "input! { q: usize } for _ in 0..q { input! { op: String } if op == \"add\" { input! { x: u8 } } }",
            "2\nadd 5\npop\n",
        ),
        (
            "input! { q: usize } for _ in 0..q { input! { c: char } if c == '+' { input! { x: u8 } continue; } input! { a: u8, b: u8 } }",
            "2\n+ 5\n? 1 2\n",
        ),
        (
            "std::thread::Builder::new().spawn(|| { input! { n: usize } }).unwrap().join();",
            "3\n",
        ),
        (
            "let n = read_value!(usize); let a = read_value!([u8; n]);",
            "2\n1 2\n",
        ),
        (
            "type Edge = (Usize1, Usize1); input! { from &mut source, edges: [Edge] }",
            "1\n1 2\n",
        ),
    ] {
        let model = model(body, "", &[sample]).unwrap_or_else(|error| panic!("{body}: {error:#}"));
        assert_eq!(model.print(&model.parse(sample).unwrap()), sample, "{body}");
        let made = model
            .small(1, super::Scale::of_size(5))
            .unwrap_or_else(|error| panic!("{body}: {error:#}"))
            .text;
        assert_eq!(model.print(&model.parse(&made).unwrap()), made, "{body}");
    }
}

#[test]
fn a_solution_that_cannot_be_read_is_named_by_its_line() {
    for (body, sample, message) in [
        (
            "let text = read();",
            "1\n",
            "a.rs:1: `main` reaches no `input!`",
        ),
        (
            "\nloop {\ninput! { n: u8 } }",
            "1\n",
            "a.rs:2: how often this loop reads",
        ),
        (
            "input! { n: u8 }\nif is_odd(n) { input! { m: u8 } }",
            "1 2\n",
            "a.rs:2: whether this branch reads",
        ),
        (
            "input! { n: u8,\na: [u8; f(n)] }",
            "1 2\n",
            "a.rs:2: this length",
        ),
        (
            "input! { n: u8 }",
            "1\n2\n",
            "`2` on line 2 is still unread",
        ),
        (
            "input! { n: u8,\nm: u8 }",
            "1\n",
            "it ends before `m` (line 2 of the source)",
        ),
        (
            "type A = (u8, B); type B = (A,); input! { a: A }",
            "1\n",
            "too ",
        ),
        (
            "const MAX: usize = 2; input! { a: [u8; u8::MAX] }",
            "1 2\n",
            "this length",
        ),
        (
            &format!(
                "input! {{ n: u8 }} {}n{};",
                "(".repeat(50_000),
                ")".repeat(50_000)
            ),
            "1\n",
            "nests too deeply",
        ),
        (
            &format!("input! {{ n: u8 }} {}n;", "- ".repeat(50_000)),
            "1\n",
            "nests too deeply",
        ),
        (
            &format!(
                "input! {{ n: u8 }} {}n{};",
                "[".repeat(1900),
                "]".repeat(1900)
            ),
            "1\n",
            "nests too deeply",
        ),
        ("input! { n: u8 }", "x\n", "`x` on line 1 cannot be `n`"),
    ] {
        let error = format!("{:#}", model(body, "", &[sample]).expect_err(body));
        assert!(error.contains(message), "{body}: {error}");
    }
}
