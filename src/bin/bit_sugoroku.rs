//! Bit sugoroku. <https://yukicoder.me/problems/no/3>
//!
//! Square v has an edge to v ± popcount(v), and every move costs the same, so
//! breadth-first search from square 1 first meets N by a shortest route.
//!
//! O(N) time, O(N) memory.

use proconio::input;
use std::collections::VecDeque;
use std::io::{BufRead, stdin};

fn main() {
    skip_byte_order_mark();
    input! { n: usize }
    assert!((1..=10_000_000).contains(&n), "N must be from 1 to 10^7");
    println!("{}", fewest_squares(n).unwrap_or(-1));
}

/// The fewest squares on a route from 1 to `n`, both counted.
fn fewest_squares(n: usize) -> Option<i32> {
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

/// A Windows shell may put one in front of the input.
fn skip_byte_order_mark() {
    let mut stdin = stdin().lock();
    if stdin.fill_buf().unwrap().starts_with(b"\xEF\xBB\xBF") {
        stdin.consume(3);
    }
}
