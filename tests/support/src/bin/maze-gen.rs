//! A maze whose side is at most `size`, with `G` on a cell that `S` can reach.

fn main() {
    let (mut rng, size) = support::arguments();
    let n = support::side(&mut rng, size, 500);
    let mut grid = support::grid(&mut rng, n, n);

    // Opening a neighbour of the start leaves at least one place for the goal.
    let (y, x) = (rng.usize(..n), rng.usize(..n));
    let beside = |i: usize| if i == 0 { 1 } else { i - 1 };
    let (open_y, open_x) = if rng.bool() {
        (beside(y), x)
    } else {
        (y, beside(x))
    };
    grid[open_y][open_x] = '.';
    grid[y][x] = 'S';

    let mut unseen = grid.clone();
    let (mut reached, mut stack) = (vec![], vec![(y, x)]);
    while let Some((y, x)) = stack.pop() {
        for (y, x) in [
            (y + 1, x),
            (y, x + 1),
            (y.wrapping_sub(1), x),
            (y, x.wrapping_sub(1)),
        ] {
            if y < n && x < n && unseen[y][x] == '.' {
                unseen[y][x] = '#';
                reached.push((y, x));
                stack.push((y, x));
            }
        }
    }
    let (y, x) = reached[rng.usize(..reached.len())];
    grid[y][x] = 'G';

    println!("{n}");
    support::print_grid(&grid);
}
