//! The cost of reading a `right_turn` grid with proconio.

use proconio::{input, marker::Bytes};

fn main() {
    input! { n: usize, _m: usize }
    for _ in 0..n {
        input! { row: Bytes }
        std::hint::black_box(row);
    }
}
