//! Shortest path through a maze. <https://atcoder.jp/contests/awc0084/tasks/awc0084_c>
//!
//! Every step costs the same, so breadth-first search from S first meets G by a
//! shortest path. The grid is one flat array inside a border of walls: a neighbour
//! is an offset, and is never out of range.
//!
//! O(N²) time, O(N²) memory.

use itertools::Itertools;
use proconio::{input, marker::Bytes};
use std::collections::VecDeque;
use std::io::{BufRead, stdin};

fn main() {
    skip_byte_order_mark();
    input! { n: usize }
    assert!((1..=10_000).contains(&n), "N must be from 1 to 10000");
    input! { rows: [Bytes; n] }

    let width = n + 2;
    let mut grid = vec![b'#'; width * width];
    for (y, row) in (1..).zip(rows) {
        assert!(row.len() == n, "row {y} does not have {n} cells");
        assert!(row.iter().all(is_cell), "row {y} is not all . # S G");
        grid[y * width + 1..][..n].copy_from_slice(&row);
    }
    let find = |mark| grid.iter().positions(|&c| c == mark).exactly_one().ok();
    let start = find(b'S').expect("there must be exactly one S");
    let goal = find(b'G').expect("there must be exactly one G");
    let cells = shortest_path(grid, width, start, goal);
    println!("{}", cells.expect("G is unreachable from S"));
}

/// The fewest cells on a path from `start` to `goal`, both counted.
fn shortest_path(mut grid: Vec<u8>, width: usize, start: usize, goal: usize) -> Option<u32> {
    let mut queue = VecDeque::from([(start, 1)]);
    grid[start] = b'#'; // A cell that has been seen becomes a wall.
    while let Some((cell, length)) = queue.pop_front() {
        if cell == goal {
            return Some(length);
        }
        for next in [cell - width, cell - 1, cell + 1, cell + width] {
            if grid[next] != b'#' {
                grid[next] = b'#';
                queue.push_back((next, length + 1));
            }
        }
    }
    None
}

fn is_cell(c: &u8) -> bool {
    matches!(c, b'.' | b'#' | b'S' | b'G')
}

/// A Windows shell may put one in front of the input.
fn skip_byte_order_mark() {
    let mut stdin = stdin().lock();
    if stdin.fill_buf().unwrap().starts_with(b"\xEF\xBB\xBF") {
        stdin.consume(3);
    }
}
