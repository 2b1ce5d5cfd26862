//! Right turn. <https://atcoder.jp/contests/mujin-pc-2018/tasks/mujin_pc_2018_c>
//!
//! Fix the robot's first heading. It reaches a cell from the one just behind, so
//! two memoized recurrences count its starting cells (both are 0 on a wall):
//!
//!   straight(c) = straight(b) + [b is open]    b: behind c before the turn
//!   turned(c)   = turned(b) + straight(b)      b: behind c after the turn
//!
//! The answer is the sum of `turned` over all cells and the four headings. The grid
//! is one flat array inside a border of walls, so a heading is an offset.
//!
//! O(NM) time, O(NM) memory.

use itertools::{Itertools, izip};
use proconio::{input, marker::Bytes};
use std::io::{BufRead, stdin};

fn main() {
    skip_byte_order_mark();
    input! { n: usize, m: usize }
    // The bound keeps `straight` within a u16 and `turned` within a u32.
    assert!(n.min(m) >= 1 && n.max(m) <= 10_000, "sides are 1 to 10000");
    input! { rows: [Bytes; n] }

    let width = m + 2;
    let mut grid = vec![b'#'; (n + 2) * width];
    for (y, row) in (1..).zip(rows) {
        assert!(row.len() == m, "row {y} does not have {m} cells");
        assert!(row.iter().all(is_cell), "row {y} is not all . and #");
        grid[y * width + 1..][..m].copy_from_slice(&row);
    }
    println!("{}", count_routes(&grid, width as isize));
}

fn count_routes(grid: &[u8], width: isize) -> u64 {
    let mut ways = Ways {
        grid,
        straight: vec![0; grid.len()],
        turned: vec![0; grid.len()],
    };
    let unknown = (u16::MAX, u32::MAX);
    let mut routes = 0;
    for (&before, &after) in [-width, 1, width, -1].iter().circular_tuple_windows() {
        for (&c, straight, turned) in izip!(grid, &mut ways.straight, &mut ways.turned) {
            (*straight, *turned) = if c == b'#' { (0, 0) } else { unknown };
        }
        for cell in 0..grid.len() {
            routes += u64::from(ways.turned(cell, before, after));
        }
    }
    routes
}

/// The grid, and a memo for each recurrence. A wall's 0 is known, which ends the recursion.
struct Ways<'a> {
    grid: &'a [u8],
    straight: Vec<u16>,
    turned: Vec<u32>,
}

impl Ways<'_> {
    /// The ways to arrive at `cell` going straight.
    fn straight(&mut self, cell: usize, heading: isize) -> u16 {
        if self.straight[cell] == u16::MAX {
            let behind = cell.wrapping_add_signed(-heading);
            let starts_there = u16::from(self.grid[behind] == b'.');
            self.straight[cell] = self.straight(behind, heading) + starts_there;
        }
        self.straight[cell]
    }

    /// The ways to arrive at `cell` having turned from the heading `before` to `after`.
    fn turned(&mut self, cell: usize, before: isize, after: isize) -> u32 {
        if self.turned[cell] == u32::MAX {
            let behind = cell.wrapping_add_signed(-after);
            let turns_there = u32::from(self.straight(behind, before));
            self.turned[cell] = self.turned(behind, before, after) + turns_there;
        }
        self.turned[cell]
    }
}

fn is_cell(c: &u8) -> bool {
    matches!(c, b'.' | b'#')
}

/// A Windows shell may put one in front of the input.
fn skip_byte_order_mark() {
    let mut stdin = stdin().lock();
    if stdin.fill_buf().unwrap().starts_with(b"\xEF\xBB\xBF") {
        stdin.consume(3);
    }
}
