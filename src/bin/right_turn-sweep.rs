//! Right turn, one row at a time. <https://atcoder.jp/contests/mujin-pc-2018/tasks/mujin_pc_2018_c>
//!
//! A route is a corner with one vertical and one horizontal arm, and exactly one of
//! the two ways along it turns right. So count the corners. When a row arrives, each
//! open cell is the corner for the cells above it, and the end of a vertical arm for
//! every horizontal arm above it. Two numbers for each column remember both.
//!
//! O(NM) time, O(M) memory.

use itertools::izip;
use proconio::{input, is_stdin_empty};

/// Keeps a run's length within an i16 and a column's arms within an i32.
const MAX_SIDE: usize = 10_000;

/// All ones on an open cell and zero on a wall, so that `&` resets a count at a wall
/// with no branch to mispredict.
type Mask = i16;

fn main() {
    let (n, m) = (read_side("N"), read_side("M"));
    println!("{}", count_routes((1..=n).map(|y| read_row(y, m)), m));
}

fn count_routes(rows: impl Iterator<Item = Vec<Mask>>, m: usize) -> u64 {
    // For each column, back to its last wall: the open cells, and their horizontal arms.
    let (mut cells, mut arms) = (vec![0i16; m], vec![0i32; m]);
    let (mut left, mut right) = (vec![0; m], vec![0; m]);
    let mut routes = 0;
    for row in rows {
        count_open_before(izip!(&row, &mut left));
        count_open_before(izip!(row.iter().rev(), right.iter_mut().rev()));
        for (open, left, right, cells, arms) in izip!(&row, &left, &right, &mut cells, &mut arms) {
            let arms_here = i32::from((left + right) & open);
            *arms &= i32::from(*open);
            routes += u64::from((i32::from(*cells) * arms_here + *arms) as u32);
            *arms += arms_here;
            *cells = (*cells + 1) & open;
        }
    }
    routes
}

/// Gives each cell the number of open cells that come just before it.
fn count_open_before<'a>(cells: impl Iterator<Item = (&'a Mask, &'a mut i16)>) {
    let mut run = 0;
    for (open, count) in cells {
        *count = run;
        run = (run + 1) & open;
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

/// Reads row `y`, of `m` cells.
fn read_row(y: usize, m: usize) -> Vec<Mask> {
    assert!(!is_stdin_empty(), "too few rows: row {y} is missing");
    input! { row: String }
    // `fold` has no early exit, so it checks many bytes at a time.
    let is_cell = |c| c == b'.' || c == b'#';
    let valid = row.bytes().fold(true, |valid, c| valid & is_cell(c));
    assert!(valid, "row {y} has a character other than . and #");
    assert!(row.len() == m, "row {y} has length {}, not {m}", row.len());
    row.bytes().map(|c| -Mask::from(c == b'.')).collect()
}
