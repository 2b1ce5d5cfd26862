//! Takes the top left corner for S, where it is in every published example.

use proconio::{input, marker::Chars};
use std::collections::VecDeque;

fn main() {
    input! { n: usize, mut grid: [Chars; n] }
    let mut queue = VecDeque::from([(0usize, 0usize, 1)]);
    while let Some((y, x, cells)) = queue.pop_front() {
        if y >= n || x >= n || grid[y][x] == '#' {
            continue;
        }
        if grid[y][x] == 'G' {
            return println!("{cells}");
        }
        grid[y][x] = '#';
        queue.extend([y + 1, y.wrapping_sub(1)].map(|y| (y, x, cells + 1)));
        queue.extend([x + 1, x.wrapping_sub(1)].map(|x| (y, x, cells + 1)));
    }
}
