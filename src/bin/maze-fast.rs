//! The maze, tuned. <https://atcoder.jp/contests/awc0084/tasks/awc0084_c>
//!
//! The search of `maze`, less the branches that a random maze makes unpredictable.
//! It goes a layer at a time, so counting the layers gives the distance. The trick:
//! every neighbour is written to the next layer, whose length grows only if that
//! neighbour is new.
//!
//! O(N²) time, O(N²) memory.

use itertools::Itertools;
use proconio::input;
use std::io::{BufRead, stdin};
use std::mem::take;

fn main() {
    skip_byte_order_mark();
    input! { n: usize }
    assert!((1..=10_000).contains(&n), "N must be from 1 to 10000");

    let width = n + 1; // One wall serves as the end of a row and the start of the next.
    let mut grid = String::with_capacity((n + 2) * width);
    grid += &"#".repeat(width);
    for y in 1..=n {
        input! { row: String }
        assert!(row.len() == n, "row {y} does not have {n} cells");
        assert!(is_cells(&row), "row {y} is not all . # S G");
        grid.extend([&row, "#"]);
    }
    grid += &"#".repeat(width);

    // A string is searched many bytes at a time.
    let find = |mark| grid.match_indices(mark).exactly_one().ok();
    let (start, _) = find('S').expect("there must be exactly one S");
    let (goal, _) = find('G').expect("there must be exactly one G");
    let open = grid.into_bytes().into_iter().map(|c| c != b'#').collect();
    let cells = shortest_path(open, width, start, goal);
    println!("{}", cells.expect("G is unreachable from S"));
}

/// The fewest cells on a path from `start` to `goal`, both counted.
fn shortest_path(mut unseen: Vec<bool>, width: usize, start: usize, goal: usize) -> Option<usize> {
    let (mut layer, mut next) = (&mut vec![start], &mut vec![]);
    let (mut len, mut cells) = (1, 1);
    unseen[start] = false;
    while unseen[goal] {
        if len == 0 {
            return None;
        }
        if next.len() < 4 * len {
            next.resize(4 * len, 0);
        }
        let slots = next.as_mut_slice();
        for &cell in &layer[..take(&mut len)] {
            for neighbour in [cell - width, cell - 1, cell + 1, cell + width] {
                slots[len] = neighbour;
                len += usize::from(take(&mut unseen[neighbour]));
            }
        }
        (layer, next) = (next, layer);
        cells += 1;
    }
    Some(cells)
}

/// With no early exit, this checks many bytes at a time.
fn is_cells(row: &str) -> bool {
    let is_cell = |c| (c == b'.') | (c == b'#') | (c == b'S') | (c == b'G');
    row.bytes().fold(true, |valid, c| valid & is_cell(c))
}

/// A Windows shell may put one in front of the input.
fn skip_byte_order_mark() {
    let mut stdin = stdin().lock();
    if stdin.fill_buf().unwrap().starts_with(b"\xEF\xBB\xBF") {
        stdin.consume(3);
    }
}
