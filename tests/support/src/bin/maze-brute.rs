//! Relaxes every cell from its neighbours until nothing changes.

use itertools::iproduct;
use proconio::{input, marker::Chars};

fn main() {
    input! { n: usize, grid: [Chars; n] }
    let find = |mark| {
        iproduct!(0..n, 0..n)
            .find(|&(y, x)| grid[y][x] == mark)
            .unwrap()
    };
    let (start, goal) = (find('S'), find('G'));

    let mut cells = vec![vec![n * n + 1; n]; n];
    cells[start.0][start.1] = 1;
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (y, x) in iproduct!(0..n, 0..n).filter(|&(y, x)| grid[y][x] != '#') {
            for (v, u) in [
                (y + 1, x),
                (y, x + 1),
                (y.wrapping_sub(1), x),
                (y, x.wrapping_sub(1)),
            ] {
                if v < n && u < n && cells[v][u] + 1 < cells[y][x] {
                    cells[y][x] = cells[v][u] + 1;
                    changed = true;
                }
            }
        }
    }
    println!("{}", cells[goal.0][goal.1]);
}
