//! Bit sugoroku. <https://yukicoder.me/problems/no/3>
//!
//! Square v has an edge to v ± popcount(v), and every move costs the same, so
//! breadth-first search from square 1 first meets N by a shortest route.
//!
//! O(N) time, O(N) memory.

use proconio::{input, is_stdin_empty};
use std::collections::VecDeque;

const MAX_SQUARES: usize = 10_000_000;

fn main() {
    match fewest_squares(read_squares()) {
        Some(squares) => println!("{squares}"),
        None => println!("-1"),
    }
}

/// The fewest squares on a route from 1 to `n`, both counted.
fn fewest_squares(n: usize) -> Option<u32> {
    let mut seen = vec![false; n + 1];
    seen[..=1].fill(true); // Square 0 is off the board, and square 1 is the start.
    let mut queue = VecDeque::from([(1, 1)]);
    while let Some((square, visited)) = queue.pop_front() {
        if square == n {
            return Some(visited);
        }
        let step = square.count_ones() as usize; // Never more than `square`.
        for next in [square - step, square + step] {
            if next <= n && !seen[next] {
                seen[next] = true;
                queue.push_back((next, visited + 1));
            }
        }
    }
    None
}

/// Reads N, past the byte-order mark that a Windows shell may put first.
fn read_squares() -> usize {
    assert!(!is_stdin_empty(), "N is missing");
    input! { token: String }
    match token.trim_start_matches('\u{feff}').parse() {
        Ok(squares @ 1..=MAX_SQUARES) => squares,
        _ if token == "\u{feff}" => read_squares(),
        _ => panic!("N must be from 1 to {MAX_SQUARES}, not {token:?}"),
    }
}
