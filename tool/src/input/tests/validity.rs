//! A seeded property: whatever is made or shrunk passes a validator that was written
//! from the same constraints, and shares no code with the generator.

use super::model;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

pub struct Tokens<'a>(std::str::SplitWhitespace<'a>);

impl<'a> Tokens<'a> {
    fn int(&mut self, range: RangeInclusive<i64>) -> Option<i64> {
        self.0
            .next()?
            .parse()
            .ok()
            .filter(|value| range.contains(value))
    }

    fn ints(&mut self, count: i64, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
        (0..count).map(|_| self.int(range.clone())).collect()
    }

    fn word(&mut self, length: RangeInclusive<i64>, alphabet: &str) -> Option<&'a str> {
        let fits = |word: &&str| {
            length.contains(&(word.len() as i64)) && word.chars().all(|c| alphabet.contains(c))
        };
        self.0.next().filter(fits)
    }
}

fn distinct<T: Ord>(values: impl ExactSizeIterator<Item = T>) -> bool {
    values.len() == BTreeSet::from_iter(values).len()
}

fn connected(vertices: i64, ends: &[i64]) -> bool {
    let mut reached = BTreeSet::from([1]);
    for edge in ends.chunks(2).cycle().take(ends.len() * ends.len()) {
        if edge.iter().any(|end| reached.contains(end)) {
            reached.extend(edge);
        }
    }
    reached.len() as i64 == vertices
}

type Validator = fn(&mut Tokens) -> Option<bool>;

/// The solution's reading, the constraints, a sample and the validator.
pub const PROBLEMS: &[(&str, &str, &str, Validator)] = &[
    (
        "input! { n: usize, k: usize, a: [i64; n] }",
        "2 ≤ K ≤ N ≤ 40\nN is even\n1 ≤ |A_i| ≤ 10^9",
        "2 2\n1 -1\n",
        |t| {
            let n = t.int(2..=40)?;
            t.int(2..=n)?;
            Some(n % 2 == 0 && !t.ints(n, -1_000_000_000..=1_000_000_000)?.contains(&0))
        },
    ),
    (
        "input! { n: usize, m: usize, x: u32, a: [u32; m] }",
        "1 ≤ N, M ≤ 30\n1 ≤ X ≤ N - 1\n1 ≤ A_1 < A_2 < … < A_M ≤ N\nA_i ≠ X",
        "5 3 3\n1 2 4\n",
        |t| {
            let (n, m) = (t.int(1..=30)?, t.int(1..=30)?);
            let (x, a) = (t.int(1..=n - 1)?, t.ints(m, 1..=n)?);
            Some(a.is_sorted_by(|a, b| a < b) && !a.contains(&x))
        },
    ),
    (
        "input! { n: usize, p: [Usize1; n], q: usize, lr: [(Usize1, usize); q] }",
        "1 ≤ N, Q ≤ 30\nP is a permutation of (1, 2, …, N)\n1 ≤ l_i ≤ r_i ≤ N",
        "2\n2 1\n1\n1 2\n",
        |t| {
            let n = t.int(1..=30)?;
            let (p, q) = (t.ints(n, 1..=n)?, t.int(1..=30)?);
            Some(distinct(p.iter()) && t.ints(2 * q, 1..=n)?.chunks(2).all(<[_]>::is_sorted))
        },
    ),
    (
        "input! { n: usize, ab: [(Usize1, Usize1); n - 1] }",
        "2 ≤ N ≤ 30\n1 ≤ a_i < b_i ≤ N\nThe given graph is a tree.",
        "3\n1 2\n2 3\n",
        |t| {
            let n = t.int(2..=30)?;
            let ends = t.ints(2 * n - 2, 1..=n)?;
            Some(connected(n, &ends) && ends.chunks(2).all(|edge| edge[0] < edge[1]))
        },
    ),
    (
        "input! { n: usize, m: usize, edges: [(Usize1, Usize1); m] }",
        "2 ≤ N ≤ 12\nN - 1 ≤ M ≤ min(N(N-1)/2, 40)\n1 ≤ u_i, v_i ≤ N\nThe graph is simple and connected.",
        "3 2\n1 2\n3 2\n",
        |t| {
            let (n, m) = (t.int(2..=12)?, t.int(1..=40)?);
            let ends = t.ints(2 * m, 1..=n)?;
            let edges = ends.chunks(2).map(BTreeSet::from_iter);
            Some(
                connected(n, &ends) && edges.clone().all(|edge| edge.len() == 2) && distinct(edges),
            )
        },
    ),
    (
        "input! { n: usize, p: [Usize1; n - 1] }",
        "2 ≤ N ≤ 30\n1 ≤ P_i < i (2 ≤ i ≤ N)",
        "3\n1 2\n",
        |t| {
            (1..t.int(2..=30)?)
                .try_for_each(|last| t.int(1..=last).map(drop))
                .map(|()| true)
        },
    ),
    (
        "input! { t: usize } for _ in 0..t { input! { n: usize, s: Bytes } }",
        "1 ≤ T ≤ 20\n2 ≤ N\nS is a string of length N consisting of 0 and 1.\nThe sum of N over all test cases is at most 50.",
        "2\n2\n01\n3\n111\n",
        |t| {
            let lengths = (0..t.int(1..=20)?)
                .map(|_| t.int(2..=50).filter(|&n| t.word(n..=n, "01").is_some()));
            Some(lengths.sum::<Option<i64>>()? <= 50)
        },
    ),
    (
        "input! { h: usize, w: usize, s: [Chars; h] }",
        "1 ≤ H, W\n2 ≤ HW ≤ 60\nS_i is a string of length W consisting of `.`, `#`, `S` and `G`.\n`S` and `G` each appear exactly once.",
        "1 3\nS#G\n",
        |t| {
            let (h, w) = (t.int(1..=60)?, t.int(1..=60)?);
            let cells: String = (0..h)
                .map(|_| t.word(w..=w, ".#SG"))
                .collect::<Option<_>>()?;
            Some(
                h * w <= 60
                    && ['S', 'G']
                        .iter()
                        .all(|&mark| cells.matches(mark).count() == 1),
            )
        },
    ),
    (
        "input! { n: usize, q: usize } for _ in 0..q { input! { kind: u8 } if kind == 1 { input! { p: usize, x: i64 } } else { input! { l: usize, r: usize } } }",
        "1 ≤ N, Q ≤ 30\n0 ≤ p < N\n0 ≤ x ≤ 10^9\n0 ≤ l < r ≤ N",
        "2 2\n1 0 5\n2 0 2\n",
        |t| {
            let n = t.int(1..=30)?;
            for _ in 0..t.int(1..=30)? {
                let (kind, first) = (t.int(1..=2)?, t.int(0..=n - 1)?);
                t.int(if kind == 1 {
                    0..=1_000_000_000
                } else {
                    first + 1..=n
                })?;
            }
            Some(true)
        },
    ),
    (
        "input! { n: usize, m: usize } for _ in 0..n { input! { k: usize, a: [usize; k] } }",
        "1 ≤ N, M ≤ 15\n1 ≤ K_i ≤ M\nΣ K_i ≤ 40\n1 ≤ A_{i,j} ≤ M\nA_{i,1}, A_{i,2}, …, A_{i,K_i} are distinct.",
        "2 2\n2 1 2\n1 1\n",
        |t| {
            let (n, m) = (t.int(1..=15)?, t.int(1..=15)?);
            let rows = (0..n).map(|_| {
                t.int(1..=m)
                    .filter(|&k| t.ints(k, 1..=m).is_some_and(|row| distinct(row.iter())))
            });
            Some(rows.sum::<Option<i64>>()? <= 40)
        },
    ),
    (
        "input! { n: usize, xy: [(i64, i64); n] }",
        "2 ≤ N ≤ 25\n-2 ≤ x_i, y_i ≤ 2\n(x_i, y_i) ≠ (x_j, y_j) (i ≠ j)",
        "2\n0 0\n-1 0\n",
        |t| {
            let n = t.int(2..=25)?;
            Some(distinct(t.ints(2 * n, -2..=2)?.chunks(2)))
        },
    ),
    (
        "input! { n: usize, k: usize, ab: [(usize, usize); k] }",
        "1 ≤ N ≤ 15\n0 ≤ K ≤ N\n1 ≤ A_i, B_i ≤ 2N\nA_1, …, A_K, B_1, …, B_K are all distinct.",
        "2 1\n1 4\n",
        |t| {
            let n = t.int(1..=15)?;
            let k = t.int(0..=n)?;
            Some(distinct(t.ints(2 * k, 1..=2 * n)?.iter()))
        },
    ),
    (
        "input! { n: usize, s: i64, a: [i64; n] }",
        "1 ≤ N ≤ 20\n1 ≤ S ≤ 100\n1 ≤ A_i\nA_1 + A_2 + … + A_N = S",
        "2 5\n2 3\n",
        |t| {
            let (n, total) = (t.int(1..=20)?, t.int(1..=100)?);
            Some(t.ints(n, 1..=100)?.iter().sum::<i64>() == total)
        },
    ),
    (
        "input! { n: usize, m: usize, k: usize }",
        "2 ≤ N × M ≤ 2 × 10^5\n2 ≤ K ≤ N × M",
        "3 1 2\n",
        |t| {
            let cells = t.int(1..=200_000)? * t.int(1..=200_000)?;
            Some(t.int(2..=cells).is_some() && cells <= 200_000)
        },
    ),
    (
        "input! { n: usize, m: usize, lr: [(usize, usize); m] }",
        "1 ≤ M ≤ N ≤ 40\n1 ≤ L_1 ≤ R_1 < L_2 ≤ R_2 < … < L_M ≤ R_M ≤ N",
        "5 2\n1 2\n4 4\n",
        |t| {
            let n = t.int(1..=40)?;
            let m = t.int(1..=n)?;
            let ends = t.ints(2 * m, 1..=n)?;
            Some(ends.is_sorted() && ends[1..].chunks_exact(2).all(|gap| gap[0] < gap[1]))
        },
    ),
    (
        "input! { m: usize, b: [u32; m], x: u32 }",
        "1 ≤ M ≤ 30\n1 ≤ B_1 < … < B_M < X ≤ 60",
        "2\n1 2\n4\n",
        |t| {
            let m = t.int(1..=30)?;
            Some(t.ints(m + 1, 1..=60)?.is_sorted_by(|a, b| a < b))
        },
    ),
    (
        "input! { n: usize, p: u32, a: [i64; n] }",
        "3 ≤ N ≤ 20\n2 ≤ P ≤ 100\nP is a prime\nA_i = -1 or 0 ≤ A_i < P\nA_1 = A_N = 0\nThere exists i such that A_i = -1",
        "3 2\n0 -1 0\n",
        |t| {
            let n = t.int(3..=20)?;
            let p = t.int(2..=100)?;
            let a = t.ints(n, -1..=p - 1)?;
            Some(
                (2..p).all(|divisor| p % divisor != 0)
                    && a[0] == 0
                    && a.last() == Some(&0)
                    && a.contains(&-1),
            )
        },
    ),
    (
        "input! { n: usize, a: [usize; 2 * n] }",
        "1 ≤ N ≤ 15\n1 ≤ A_i ≤ N\neach A_i occurs exactly 2 times",
        "2\n1 2 2 1\n",
        |t| {
            let n = t.int(1..=15)?;
            let a = t.ints(2 * n, 1..=n)?;
            Some((1..=n).all(|value| a.iter().filter(|&&own| own == value).count() == 2))
        },
    ),
    (
        "input! { n: usize, d: [[u8; n]; n] }",
        "2 ≤ N ≤ 8\n0 ≤ D_{i,j} ≤ 999\nD_{i,j} = D_{j,i}\nD_{i,i} = 0",
        "2\n0 1\n1 0\n",
        |t| {
            let n = t.int(2..=8)?;
            let cells = t.ints(n * n, 0..=255)?;
            let at = |y: i64, x: i64| cells[(y * n + x) as usize];
            Some((0..n).all(|y| at(y, y) == 0 && (0..n).all(|x| at(y, x) == at(x, y))))
        },
    ),
    (
        "input! { h: usize, w: usize, s: [Chars; h] }",
        "2 ≤ H, W ≤ 8\nS_i is a string of length W consisting of `.`, `#`, `S` and `G`.\n`S` and `G` each appear exactly once.\n`G` is reachable from `S`",
        "2 2\nS#\n.G\n",
        |t| {
            let (h, w) = (t.int(2..=8)?, t.int(2..=8)?);
            let lines = (0..h).map(|_| Some(t.word(w..=w, ".#SG")?.to_owned() + "#"));
            let mut cells = lines.collect::<Option<String>>()?.into_bytes();
            let mut stack = vec![cells.iter().position(|&cell| cell == b'S')? as i64];
            let had_goal = cells.contains(&b'G');
            while let Some(at) = stack.pop() {
                if let Some(cell) = cells.get_mut(at as usize).filter(|cell| **cell != b'#') {
                    *cell = b'#';
                    stack.extend([at - 1, at + 1, at - w - 1, at + w + 1]);
                }
            }
            Some(had_goal && !cells.contains(&b'G'))
        },
    ),
    (
        "input! { n: usize, sx: [(String, f64); n] }",
        "1 ≤ N ≤ 20\nS_i is AC or WA\n0 < X_i < 5\nX_i has at most 1 decimal places",
        "1\nAC 0.5\n",
        |t| {
            for _ in 0..t.int(1..=20)? {
                t.0.next().filter(|word| ["AC", "WA"].contains(word))?;
                let x: f64 = t.word(1..=3, "0123456789.")?.parse().ok()?;
                (0.0 < x && x < 5.0).then_some(())?;
            }
            Some(true)
        },
    ),
    (
        "input! { q: usize } for _ in 0..q { input! { t: u8 } if t == 1 { input! { t: u32 } } else { input! { h: u32 } } }",
        "1 ≤ Q ≤ 20\n1 ≤ T, H ≤ 10^9\nThere is at least one query of type 2.",
        "2\n1 5\n2 3\n",
        |t| {
            let kinds = (0..t.int(1..=20)?)
                .map(|_| t.int(1..=2).filter(|_| t.int(1..=1_000_000_000).is_some()));
            Some(kinds.collect::<Option<Vec<_>>>()?.contains(&2))
        },
    ),
    (
        "input! { n: usize, s: Bytes }",
        "2 ≤ N ≤ 40\nS is a regular bracket sequence of length N",
        "2\n()\n",
        |t| {
            let n = t.int(2..=40)?;
            let word = t.word(n..=n, "()")?.to_owned();
            Some(
                (0..n)
                    .fold(word, |word, _| word.replace("()", ""))
                    .is_empty(),
            )
        },
    ),
    (
        "input! { n: usize, m: usize, uv: [(Usize1, Usize1); m] }",
        "2 ≤ N ≤ 20\n1 ≤ M ≤ 30\n1 ≤ u_i < v_i ≤ N\nThe graph is simple.\nThe degree of each vertex is at most 3.",
        "3 2\n1 2\n2 3\n",
        |t| {
            let (n, m) = (t.int(2..=20)?, t.int(1..=30)?);
            let ends = t.ints(2 * m, 1..=n)?;
            let degree = |vertex: i64| ends.iter().filter(|&&end| end == vertex).count();
            Some(
                distinct(ends.chunks(2))
                    && ends.chunks(2).all(|edge| edge[0] < edge[1])
                    && (1..=n).all(|vertex| degree(vertex) <= 3),
            )
        },
    ),
    // In the next two, the array is the first thing that is read.
    (
        "input! { s: [Chars; 4] }",
        "S_i is a string of length 6 consisting of `.`, `#`, `K` and `Q`.\n`K` and `Q` each appear exactly once.",
        "K.#...\n......\n..##..\n.....Q\n",
        |t| {
            let rows = (0..4).map(|_| t.word(6..=6, ".#KQ"));
            let cells: String = rows.collect::<Option<_>>()?;
            Some(cells.matches('K').count() == 1 && cells.matches('Q').count() == 1)
        },
    ),
    (
        "input! { a: [usize; 12] }",
        "1 ≤ A_i ≤ 9\neach A_i occurs exactly 2 times",
        "1 2 3 4 5 6 6 5 4 3 2 1\n",
        |t| {
            let a = t.ints(12, 1..=9)?;
            let times = |value: &i64| a.iter().filter(|&own| own == value).count();
            Some(a.iter().all(|value| times(value) == 2))
        },
    ),
];

#[test]
fn every_generated_and_every_shrunk_input_is_valid() {
    for &(body, constraints, sample, validator) in PROBLEMS {
        let model = model(body, constraints, &[sample]).unwrap();
        assert!(
            model
                .rules
                .remarks
                .iter()
                .all(|remark| remark.is_in_force()),
            "{}",
            model.rules
        );
        let validate = |text: &str| {
            let mut tokens = Tokens(text.split_whitespace());
            let is_valid = validator(&mut tokens) == Some(true) && tokens.0.next().is_none();
            assert!(is_valid, "{}{text}", model.rules);
        };
        let small = (0..100).map(|seed| super::small(&model, seed, 1 + seed as u32 / 5));
        let mut inputs = Vec::from_iter(small);
        assert!(BTreeSet::from_iter(&inputs).len() > 30, "{}", model.rules);
        let largest = model
            .extremes()
            .kinds
            .into_iter()
            .filter_map(|extreme| model.largest(&extreme, 1).unwrap());
        inputs.extend(largest);
        assert!(inputs.len() > 102, "few largest inputs:\n{}", model.rules);
        inputs.iter().for_each(|text| validate(text));

        // A bug that strikes at random sends the shrinker down many paths.
        let (mut rng, mut edits) = (fastrand::Rng::with_seed(1), 0);
        for text in inputs.iter().step_by(11) {
            let mut fails = |text: &str| {
                validate(text);
                edits += 1;
                Ok(rng.u8(..4) == 0)
            };
            model.shrink(text, &mut fails, &|| Ok(())).unwrap();
        }
        assert!(edits > 20, "{edits} edits:\n{}", model.rules);
    }
}
