//! The maze as it is usually solved: `Chars`, nested `Vec`s and a `VecDeque`.

use proconio::{input, marker::Chars};
use std::collections::VecDeque;

fn main() {
    input! { n: usize, grid: [Chars; n] }
    let mut distance = vec![vec![usize::MAX; n]; n];
    let mut queue = VecDeque::new();
    let mut goal = (0, 0);
    for (y, row) in grid.iter().enumerate() {
        for (x, &cell) in row.iter().enumerate() {
            if cell == 'S' {
                distance[y][x] = 1;
                queue.push_back((y, x));
            } else if cell == 'G' {
                goal = (y, x);
            }
        }
    }
    while let Some((y, x)) = queue.pop_front() {
        for (dy, dx) in [(-1, 0), (1, 0), (0, -1), (0, 1)] {
            let (ny, nx) = (y.wrapping_add_signed(dy), x.wrapping_add_signed(dx));
            if ny < n && nx < n && grid[ny][nx] != '#' && distance[ny][nx] == usize::MAX {
                distance[ny][nx] = distance[y][x] + 1;
                queue.push_back((ny, nx));
            }
        }
    }
    println!("{}", distance[goal.0][goal.1]);
}
