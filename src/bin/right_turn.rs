//! Right turn. <https://atcoder.jp/contests/mujin-pc-2018/tasks/mujin_pc_2018_c>
//!
//! Fix the robot's first heading. It reaches a cell from the one just behind, so
//! two memoized recurrences count its starting cells (both are 0 on a wall):
//!
//!   straight(c) = straight(b) + [b is open]    b: behind c before the turn
//!   turned(c)   = turned(b) + straight(b)      b: behind c after the turn
//!
//! The answer is the sum of `turned` over all cells and the four headings.
//!
//! O(NM) time, O(NM) memory.

use itertools::Itertools;
use proconio::{input, is_stdin_empty};

/// Keeps `straight` within a u16 and `turned` within a u32.
const MAX_SIDE: usize = 10_000;

fn main() {
    let (n, m) = (read_side("N"), read_side("M"));
    let width = m + 2; // One flat array, with a border of walls.
    let mut open = vec![false; (n + 2) * width];
    for y in 1..=n {
        open[y * width + 1..][..m].copy_from_slice(&read_row(y, m));
    }
    println!("{}", count_routes(&open, n, m));
}

fn count_routes(open: &[bool], n: usize, m: usize) -> u64 {
    let width = m + 2;
    let (up, right, down, left) = (-(width as isize), 1, width as isize, -1);
    let (mut straight, mut turned) = (vec![0; open.len()], vec![0; open.len()]);
    let mut routes = 0;
    for (before, after) in [up, right, down, left].into_iter().circular_tuple_windows() {
        // The border stays memoized as 0, which ends every recursion.
        for y in 1..=n {
            straight[y * width + 1..][..m].fill(u16::MAX);
            turned[y * width + 1..][..m].fill(u32::MAX);
        }
        let mut ways = Ways {
            open,
            before,
            after,
            straight: &mut straight,
            turned: &mut turned,
        };
        // Any order gives the same sum. Asking in the direction of travel finds the
        // cell behind memoized, which keeps the stack shallow and the cache warm.
        let upwards = before == up || after == up;
        let leftwards = before == left || after == left;
        for y in (0..n).map(|y| if upwards { n - y } else { y + 1 }) {
            for x in (0..m).map(|x| if leftwards { m - x } else { x + 1 }) {
                routes += u64::from(ways.turned(y * width + x));
            }
        }
    }
    routes
}

/// The two recurrences for one heading, which is an offset `before` and `after` the turn.
/// In a memo, MAX means "not computed yet". The look-ups are inlined, so a hit costs no call.
struct Ways<'a> {
    open: &'a [bool],
    before: isize,
    after: isize,
    straight: &'a mut [u16],
    turned: &'a mut [u32],
}

impl Ways<'_> {
    /// The ways to arrive at `cell` going straight.
    #[inline(always)]
    fn straight(&mut self, cell: usize) -> u16 {
        match self.straight[cell] {
            u16::MAX => self.compute_straight(cell),
            known => known,
        }
    }

    /// The ways to arrive at `cell` after the turn.
    #[inline(always)]
    fn turned(&mut self, cell: usize) -> u32 {
        match self.turned[cell] {
            u32::MAX => self.compute_turned(cell),
            known => known,
        }
    }

    // Multiplying by `open` zeroes a wall with no branch to mispredict.
    fn compute_straight(&mut self, cell: usize) -> u16 {
        let behind = cell.wrapping_add_signed(-self.before);
        let ways = self.straight(behind) + u16::from(self.open[behind]);
        self.straight[cell] = ways * u16::from(self.open[cell]);
        self.straight[cell]
    }

    fn compute_turned(&mut self, cell: usize) -> u32 {
        let behind = cell.wrapping_add_signed(-self.after);
        let ways = self.turned(behind) + u32::from(self.straight(behind));
        self.turned[cell] = ways * u32::from(self.open[cell]);
        self.turned[cell]
    }
}

/// Reads N or M, past the byte-order mark that a Windows shell may put first.
fn read_side(name: &str) -> usize {
    assert!(!is_stdin_empty(), "{name} is missing");
    input! { token: String }
    match token.trim_start_matches('\u{feff}').parse() {
        Ok(side @ 1..=MAX_SIDE) => side,
        _ if token == "\u{feff}" => read_side(name),
        _ => panic!("{name} must be from 1 to {MAX_SIDE}, not {token:?}"),
    }
}

/// Reads row `y`, of `m` cells: true where the cell is open.
fn read_row(y: usize, m: usize) -> Vec<bool> {
    assert!(!is_stdin_empty(), "too few rows: row {y} is missing");
    input! { row: String }
    // `fold` has no early exit, so it checks many bytes at a time.
    let is_cell = |c| c == b'.' || c == b'#';
    let valid = row.bytes().fold(true, |valid, c| valid & is_cell(c));
    assert!(valid, "row {y} has a character other than . and #");
    assert!(row.len() == m, "row {y} has length {}, not {m}", row.len());
    row.bytes().map(|c| c == b'.').collect()
}
