//! Drives the robot along every route, and counts the distinct (start, stop) pairs.

use itertools::{Itertools, iproduct};
use proconio::{input, marker::Chars};
use std::iter::successors;

fn main() {
    input! { n: usize, m: usize, grid: [Chars; n] }
    let is_open = |&(y, x): &(usize, usize)| y < n && x < m && grid[y][x] == '.';
    let drive = |from, (dy, dx): (isize, isize)| {
        let step = move |&(y, x): &(usize, usize)| {
            Some((y.wrapping_add_signed(dy), x.wrapping_add_signed(dx)))
        };
        successors(Some(from), step).skip(1).take_while(is_open)
    };
    let mut pairs = 0;
    for start in iproduct!(0..n, 0..m).filter(is_open) {
        let mut stops = vec![];
        for (dy, dx) in [(-1, 0), (0, 1), (1, 0), (0, -1)] {
            for corner in drive(start, (dy, dx)) {
                stops.extend(drive(corner, (dx, -dy)));
            }
        }
        pairs += stops.iter().sorted().dedup().count();
    }
    println!("{pairs}");
}
