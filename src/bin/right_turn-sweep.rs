//! Right turn, one row at a time. <https://atcoder.jp/contests/mujin-pc-2018/tasks/mujin_pc_2018_c>
//!
//! A route is a corner with one vertical and one horizontal arm, and exactly one of
//! the two ways along it turns right. So count the corners. When a row arrives, each
//! open cell is the corner for the cells above it, and the end of a vertical arm for
//! every horizontal arm above it. Two numbers for each column remember both.
//!
//! The trick: eight cells at a time, with no branch. A table knows the runs of open cells
//! inside each of the 256 blocks of eight, and `&` with all ones or zero stands for `if`.
//!
//! O(NM) time, O(M) memory.

use itertools::izip;
use proconio::{input, marker::Bytes};
use std::array::from_fn;
use std::io::{BufRead, stdin};

/// A number for each cell of a block.
type Lanes = [i16; 8];

fn main() {
    skip_byte_order_mark();
    input! { n: usize, m: usize }
    // The bound keeps a run within an i16, and the routes of a block within an i32.
    assert!(n.min(m) >= 1 && n.max(m) <= 10_000, "sides are 1 to 10000");
    let rows = (1..=n).map(|y| {
        input! { mut row: Bytes }
        assert!(row.len() == m, "row {y} does not have {m} cells");
        assert!(is_cells(&row), "row {y} is not all . and #");
        row.resize(m.next_multiple_of(8), b'#');
        row
    });
    println!("{}", count_routes(rows, m.div_ceil(8)));
}

fn count_routes(rows: impl Iterator<Item = Vec<u8>>, blocks: usize) -> u64 {
    let table = from_fn(Block::new);
    // For each column, back to its last wall: the open cells, and their horizontal arms.
    let (mut cells, mut arms) = (vec![[0i16; 8]; blocks], vec![[0i32; 8]; blocks]);
    let mut routes = 0;
    for row in rows {
        for (run, cells, arms) in izip!(run_lengths(&row, &table), &mut cells, &mut arms) {
            let open: Lanes = from_fn(|x| -i16::from(run[x] > 0));
            let arms_here: [i32; 8] = from_fn(|x| i32::from(run[x] + open[x]));
            *arms = from_fn(|x| arms[x] & i32::from(open[x]));
            let ending_here = (0..8).map(|x| i32::from(cells[x]) * arms_here[x] + arms[x]);
            routes += ending_here.sum::<i32>() as u64;
            *arms = from_fn(|x| arms[x] + arms_here[x]);
            *cells = from_fn(|x| (cells[x] + 1) & open[x]);
        }
    }
    routes
}

/// The length of the horizontal run of open cells that each cell is in.
fn run_lengths(row: &[u8], table: &[Block; 256]) -> Vec<Lanes> {
    let blocks = row.chunks_exact(8).map(|cells| &table[walls(cells)]);
    let mut runs = vec![[0; 8]; blocks.len()];
    let (mut left, mut right) = (0, 0);
    for (block, run) in izip!(blocks.clone(), &mut runs) {
        *run = from_fn(|x| block.run[x] + (block.sees_left[x] & left));
        left = block.run[7] + (block.sees_left[7] & left);
    }
    for (block, run) in izip!(blocks, &mut runs).rev() {
        *run = from_fn(|x| run[x] + (block.sees_right[x] & right));
        right = block.run[0] + (block.sees_right[0] & right);
    }
    runs
}

/// For each of eight cells: its run within them, and all ones if that reaches either end.
struct Block {
    run: Lanes,
    sees_left: Lanes,
    sees_right: Lanes,
}

impl Block {
    fn new(walls: usize) -> Self {
        let is_open = |x: &usize| walls >> x & 1 == 0;
        let left = |x| (0..=x).rev().take_while(is_open).count();
        let right = |x| (x..8).take_while(is_open).count();
        Self {
            run: from_fn(|x| (left(x) + right(x)).saturating_sub(1) as i16),
            sees_left: from_fn(|x| -i16::from(left(x) == x + 1)),
            sees_right: from_fn(|x| -i16::from(right(x) == 8 - x)),
        }
    }
}

/// A bit for each of eight cells. Only `#` is odd, and the product gathers the low bits.
fn walls(cells: &[u8]) -> usize {
    let odd = u64::from_le_bytes(from_fn(|x| cells[x])) & 0x0101_0101_0101_0101;
    (odd.wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize
}

/// With no early exit, this checks many bytes at a time.
fn is_cells(row: &[u8]) -> bool {
    let is_cell = |c| c == b'.' || c == b'#';
    row.iter().fold(true, |valid, &c| valid & is_cell(c))
}

/// A Windows shell may put one in front of the input.
fn skip_byte_order_mark() {
    let mut stdin = stdin().lock();
    if stdin.fill_buf().unwrap().starts_with(b"\xEF\xBB\xBF") {
        stdin.consume(3);
    }
}
