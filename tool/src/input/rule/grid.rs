//! Rules on a whole grid or table. The cells are drawn freely, and then repaired.

use super::kind::{Finished, Memory, RuleKind};
use crate::input::shape::{FieldId, Int, Point, Scope, Shape, cells};
use std::mem::{replace, take};

pub const WALL: Int = b'#' as Int;

/// The rule that a table is square, and that the cell (i, j) equals the cell (j, i).
#[derive(Clone, Debug, PartialEq)]
pub struct Symmetric(pub FieldId);

/// The rule that a path which avoids `#` joins the cells that hold two marks, such as `S` and `G`.
#[derive(Clone, Debug, PartialEq)]
pub struct Reachable {
    pub cell: FieldId,
    pub marks: [Int; 2],
}

/// The two checkpoints of a rule on a grid: the end of each line, and the end of the whole grid.
fn line_and_grid_ends(shape: &Shape, cell: FieldId) -> Vec<Point> {
    vec![
        shape.end_of_array(cell),
        shape.end_of(shape.array_of(cell).within),
    ]
}

/// Stores a line at the first of a grid's two checkpoints, and applies `test` to all the lines at
/// the second. A scope itself keeps only the current line.
fn check(
    cell: FieldId,
    checkpoint: usize,
    scope: &Scope,
    memory: &mut Memory,
    test: impl Fn(&[Vec<Int>]) -> bool,
) -> bool {
    if checkpoint == 0 {
        memory.grid.push(scope.columns[cell].clone());
        return true;
    }
    test(&take(&mut memory.grid))
}

/// Whether the repeat that has just been finished is the whole grid of `cell`.
fn is_its_grid(finished: &Finished, cell: FieldId) -> bool {
    finished.scope.shape.array_of(cell).within == finished.repeat
}

impl RuleKind for Symmetric {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        line_and_grid_ends(shape, self.0)
    }

    fn holds(&self, checkpoint: usize, scope: &Scope, memory: &mut Memory) -> bool {
        check(self.0, checkpoint, scope, memory, |grid| {
            let mut lines = grid.iter().enumerate();
            lines.all(|(y, line)| line.len() == grid.len() && (0..y).all(|x| line[x] == grid[x][y]))
        })
    }

    fn repair(&self, finished: &mut Finished) {
        if !is_its_grid(finished, self.0) {
            return;
        }
        let mut grid = cells(finished.scope.shape, finished.repeat, finished.rows, self.0);
        if grid.iter().all(|line| line.len() == grid.len()) {
            for (y, x) in (0..grid.len()).flat_map(|y| (0..y).map(move |x| (y, x))) {
                *grid[y][x] = *grid[x][y];
            }
        }
    }
}

impl Reachable {
    /// The line and column of each mark's first occurrence.
    fn places(&self, grid: &[Vec<Int>]) -> Option<[(usize, usize); 2]> {
        let find = |mark: Int| {
            grid.iter()
                .enumerate()
                .find_map(|(y, line)| Some((y, line.iter().position(|&cell| cell == mark)?)))
        };
        Some([find(self.marks[0])?, find(self.marks[1])?])
    }

    /// Whether a flood fill from the first mark reaches the second. The fill turns each cell that
    /// it visits into a wall.
    fn is_open(&self, grid: &[Vec<Int>]) -> bool {
        let Some([start, goal]) = self.places(grid) else {
            return false;
        };
        let mut unvisited = grid.to_vec();
        let mut stack = vec![start];
        while let Some((y, x)) = stack.pop() {
            let cell = unvisited.get_mut(y).and_then(|line| line.get_mut(x));
            if cell.is_some_and(|cell| replace(cell, WALL) != WALL) {
                stack.extend([
                    (y.saturating_sub(1), x),
                    (y, x.saturating_sub(1)),
                    (y + 1, x),
                    (y, x + 1),
                ]);
            }
        }
        unvisited[goal.0][goal.1] == WALL
    }
}

impl RuleKind for Reachable {
    fn checkpoints(&self, shape: &Shape) -> Vec<Point> {
        line_and_grid_ends(shape, self.cell)
    }

    fn holds(&self, checkpoint: usize, scope: &Scope, memory: &mut Memory) -> bool {
        check(self.cell, checkpoint, scope, memory, |grid| {
            self.is_open(grid)
        })
    }

    /// If the marks are cut off from each other, removes the walls along a random shortest path.
    fn repair(&self, finished: &mut Finished) {
        if !is_its_grid(finished, self.cell) {
            return;
        }
        let floor = finished.plain_values(self.cell, WALL).first().copied();
        let mut grid = cells(
            finished.scope.shape,
            finished.repeat,
            finished.rows,
            self.cell,
        );
        let copy = Vec::from_iter(
            grid.iter()
                .map(|line| line.iter().map(|cell| **cell).collect()),
        );
        let (Some([(mut y, mut x), goal]), Some(floor)) = (self.places(&copy), floor) else {
            return;
        };
        if self.is_open(&copy) {
            return;
        }
        let towards = |at: usize, to: usize| if at < to { at + 1 } else { at - 1 };
        while (y, x) != goal {
            if x == goal.1 || (y != goal.0 && finished.rng.bool()) {
                y = towards(y, goal.0);
            } else {
                x = towards(x, goal.1);
            }
            if let Some(cell) = grid[y].get_mut(x)
                && **cell == WALL
            {
                **cell = floor;
            }
        }
    }
}
