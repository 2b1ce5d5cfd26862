//! What the generators of this workspace share.

use fastrand::Rng;

/// The `<seed> <size>` arguments of a generator, with the seed made into its random source.
pub fn arguments() -> (Rng, usize) {
    let argument = |index| -> u64 {
        let text = std::env::args().nth(index).expect("usage: <seed> <size>");
        text.parse().expect("the seed and the size are integers")
    };
    (Rng::with_seed(argument(1)), argument(2) as usize)
}

/// A side from 2 to `size` and at most `limit`. Half of the time it is the largest.
pub fn side(rng: &mut Rng, size: usize, limit: usize) -> usize {
    let largest = size.clamp(2, limit);
    if rng.bool() {
        largest
    } else {
        rng.usize(2..=largest)
    }
}

/// A grid of `.` and `#`: open, scattered with walls at some density, or a serpentine.
pub fn grid(rng: &mut Rng, rows: usize, columns: usize) -> Vec<Vec<char>> {
    let serpentine = rng.u8(..8) == 0;
    let percent = [0, 5, 15, 30, 50, 80][rng.usize(..6)];
    let mut cell = |y: usize, x: usize| {
        let gap = if y % 4 == 1 { columns - 1 } else { 0 };
        let wall = if serpentine {
            y % 2 == 1 && x != gap
        } else {
            rng.u8(..100) < percent
        };
        if wall { '#' } else { '.' }
    };
    (0..rows)
        .map(|y| (0..columns).map(|x| cell(y, x)).collect())
        .collect()
}

/// Prints a grid, one row to a line.
pub fn print_grid(grid: &[Vec<char>]) {
    for row in grid {
        println!("{}", String::from_iter(row));
    }
}
