//! A board of at most `size`² squares: the input is one number, so a size is a range of them.

fn main() {
    let (mut rng, size) = support::arguments();
    let largest = size.clamp(1, 100).pow(2);
    let n = match rng.u8(..8) {
        0 => largest,
        // The step drops from its longest to its shortest around a power of two.
        1 => (1usize << rng.u32(..=largest.ilog2())) + rng.usize(..3) - 1,
        _ => rng.usize(1..=largest),
    };
    println!("{}", n.clamp(1, largest));
}
