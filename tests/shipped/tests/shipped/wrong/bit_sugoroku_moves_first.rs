//! Looks for the goal only after a move.

use proconio::input;
use std::collections::VecDeque;

fn main() {
    input! { n: usize }
    let mut seen = vec![false; n + 1];
    let mut queue = VecDeque::from([(1usize, 1)]);
    while let Some((square, visited)) = queue.pop_front() {
        let step = square.count_ones() as usize;
        for next in [square - step, square + step] {
            if next == n {
                return println!("{}", visited + 1);
            }
            if (1..n).contains(&next) && !std::mem::replace(&mut seen[next], true) {
                queue.push_back((next, visited + 1));
            }
        }
    }
    println!("-1");
}
