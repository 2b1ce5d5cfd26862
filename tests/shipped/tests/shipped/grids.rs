//! Large inputs, for the tests and the benchmark.

/// Whether the cell in a row and a column is a wall.
pub trait Walls: FnMut(usize, usize) -> bool {}

impl<T: FnMut(usize, usize) -> bool> Walls for T {}

pub fn scattered(percent: u8) -> impl Walls {
    let mut rng = fastrand::Rng::with_seed(7);
    move |_, _| rng.u8(..100) < percent
}

/// One corridor, which runs along every second row.
pub fn serpentine(columns: usize) -> impl Walls {
    move |y, x| y % 2 == 1 && x != if y % 4 == 1 { columns - 1 } else { 0 }
}

fn rows(n: usize, m: usize, mut walls: impl Walls) -> String {
    let mut text = String::new();
    for y in 0..n {
        text.extend((0..m).map(|x| if walls(y, x) { '#' } else { '.' }));
        text.push('\n');
    }
    text
}

pub fn right_turn(n: usize, m: usize, walls: impl Walls) -> String {
    format!("{n} {m}\n{}", rows(n, m, walls))
}

/// A maze from the top left corner to the bottom right one.
pub fn maze(n: usize, walls: impl Walls) -> String {
    let rows = rows(n, n, walls);
    format!("{n}\nS{}G\n", &rows[1..rows.len() - 2])
}

/// A maze with scattered walls, but none that shut a corner in.
pub fn scattered_maze(n: usize, percent: u8) -> String {
    let mut walls = scattered(percent);
    maze(n, move |y, x| {
        walls(y, x) && (8..2 * n - 10).contains(&(y + x))
    })
}
