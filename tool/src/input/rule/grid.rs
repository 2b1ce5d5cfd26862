//! Rules on a whole grid or table.

use super::kind::{Finished, Memory, RuleKind};
use crate::input::shape::{FieldId, Int, Point, Scope, Shape, cells};

pub const WALL: Int = b'#' as Int;

/// The cell (i, j) equals the cell (j, i).
#[derive(Clone, Debug, PartialEq)]
pub struct Symmetric(pub FieldId);

/// A path that avoids `#` joins the cells that hold these two letters.
#[derive(Clone, Debug, PartialEq)]
pub struct Reachable {
    pub cell: FieldId,
    pub marks: [Int; 2],
}

/// The end of each line, and then that of the grid.
fn line_and_grid_ends(shape: &Shape, cell: FieldId) -> Vec<Point> {
    vec![
        shape.end_of(shape[cell].within),
        shape.end_of(shape.array_of(cell).within),
    ]
}

/// Gathers the lines, and holds the whole grid to `test`.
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
    test(&std::mem::take(&mut memory.grid))
}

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

    fn is_open(&self, grid: &[Vec<Int>]) -> bool {
        let Some([start, goal]) = self.places(grid) else {
            return false;
        };
        let mut unvisited = grid.to_vec();
        let mut stack = vec![start];
        while let Some((y, x)) = stack.pop() {
            let cell = unvisited.get_mut(y).and_then(|line| line.get_mut(x));
            if cell.is_some_and(|cell| std::mem::replace(cell, WALL) != WALL) {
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

    /// Takes away the walls along some shortest way.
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
        let (Some([(mut y, mut x), goal]), Some(floor), false) =
            (self.places(&copy), floor, self.is_open(&copy))
        else {
            return;
        };
        let towards = |at: usize, to: usize| if at < to { at + 1 } else { at - 1 };
        while (y, x) != goal {
            if x == goal.1 || (y != goal.0 && finished.rng.bool()) {
                y = towards(y, goal.0);
            } else {
                x = towards(x, goal.1);
            }
            if let Some(cell) = grid[y].get_mut(x).filter(|cell| ***cell == WALL) {
                **cell = floor;
            }
        }
    }
}
