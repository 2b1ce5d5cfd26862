//! Shortest path through a maze. <https://atcoder.jp/contests/awc0084/tasks/awc0084_c>
//!
//! Breadth-first search reaches the cells in order of distance, so counting its
//! layers gives the answer with no table of distances. The grid is one flat array
//! inside a border of walls: a neighbour is an offset, and is never out of range.
//!
//! O(N²) time, O(N²) memory.

use itertools::Itertools;
use proconio::{input, is_stdin_empty};
use std::mem::take;

const MAX_SIDE: usize = 10_000;

fn main() {
    let n = read_side();
    let width = n + 1; // One wall serves as the end of a row and the start of the next.
    let mut grid = String::with_capacity((n + 2) * width);
    grid += &"#".repeat(width);
    for y in 1..=n {
        assert!(!is_stdin_empty(), "too few rows: row {y} of {n} is missing");
        input! { row: String }
        // `fold` has no early exit, so it checks many bytes at a time.
        let is_cell = |c| (c == b'.') | (c == b'#') | (c == b'S') | (c == b'G');
        let valid = row.bytes().fold(true, |valid, c| valid & is_cell(c));
        assert!(valid, "row {y} has a character other than . # S G");
        assert!(row.len() == n, "row {y} has length {}, not {n}", row.len());
        grid += &row;
        grid += "#";
    }
    grid += &"#".repeat(width);

    let [start, goal] = ['S', 'G'].map(|mark| match grid.match_indices(mark).exactly_one() {
        Ok((cell, _)) => cell,
        Err(marks) => panic!("expected exactly one {mark}, found {}", marks.count()),
    });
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
                // Write every neighbour but keep only a new one: no branch to mispredict.
                slots[len] = neighbour;
                len += usize::from(take(&mut unseen[neighbour]));
            }
        }
        (layer, next) = (next, layer);
        cells += 1;
    }
    Some(cells)
}

/// Reads N, past the byte-order mark that a Windows shell may put first.
fn read_side() -> usize {
    assert!(!is_stdin_empty(), "N is missing");
    input! { token: String }
    match token.trim_start_matches('\u{feff}').parse() {
        Ok(side @ 1..=MAX_SIDE) => side,
        _ if token == "\u{feff}" => read_side(),
        _ => panic!("N must be from 1 to {MAX_SIDE}, not {token:?}"),
    }
}
