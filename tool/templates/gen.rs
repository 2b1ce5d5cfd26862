// Prints one valid input for `<seed> <size>`, the same every time, and larger as size grows.

use itertools::Itertools;

fn main() {
    let argument = |index| std::env::args().nth(index).expect("usage: <seed> <size>");
    let mut rng = fastrand::Rng::with_seed(argument(1).parse().unwrap());
    let size: usize = argument(2).parse().unwrap();

    let n = size;
    println!("{n}");
    println!("{}", (0..n).map(|_| rng.i64(1..=10)).join(" "));
}
