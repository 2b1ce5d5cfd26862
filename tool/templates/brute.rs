// The slowest solution that is plainly right: `kyopro stress` compares against it.

use proconio::input;

fn main() {
    input! {
        n: usize,
        a: [i64; n],
    }
    println!("{}", a.iter().sum::<i64>());
}
