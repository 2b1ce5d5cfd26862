// Gets `<seed> <size>` and prints one input, the same for the same arguments.

fn main() {
    let argument = |index| std::env::args().nth(index).unwrap().parse::<u64>().unwrap();
    let (mut state, size) = (argument(1), argument(2));
    // A number from 1 to `max`, by a linear congruential generator.
    let mut random = |max: u64| {
        state = state.wrapping_add(1).wrapping_mul(6364136223846793005);
        1 + ((u128::from(state) * u128::from(max)) >> 64) as u64
    };
    let n = random(size);
    let values: Vec<_> = (0..n).map(|_| random(10 * size).to_string()).collect();
    println!("{n}\n{}", values.join(" "));
}
