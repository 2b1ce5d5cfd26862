//! Mixes up rows and columns, and so misses the last rows of a tall grid.

use proconio::{input, marker::Bytes};

fn main() {
    input! { n: usize, m: usize, rows: [Bytes; n] }
    let mut routes = 0;
    for y in 0..n.min(m) {
        for x in (0..m).filter(|&x| rows[y][x] == b'.') {
            let up = (0..y).rev().take_while(|&y| rows[y][x] == b'.').count();
            let down = (y + 1..n).take_while(|&y| rows[y][x] == b'.').count();
            let left = (0..x).rev().take_while(|&x| rows[y][x] == b'.').count();
            let right = (x + 1..m).take_while(|&x| rows[y][x] == b'.').count();
            routes += (up + down) * (left + right);
        }
    }
    println!("{routes}");
}
