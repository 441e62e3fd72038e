//! The maps that the searches on grids cross.

use fewest::Cost;

use crate::random::Random;

/// A square of cells, each with the cost of entering it. 0 is a wall.
pub(crate) struct Map {
    pub side: i32,
    cells: Vec<u8>,
}

pub(crate) type Cell = (i32, i32);

impl Map {
    pub(crate) fn new(side: i32, mut cell: impl FnMut(Cell) -> u8) -> Self {
        let cells = (0..side * side)
            .map(|i| cell((i % side, i / side)))
            .collect();
        Self { side, cells }
    }

    /// About one cell in `rarity` is a wall, except near the first and the last corner.
    pub(crate) fn rocks(side: i32, rarity: usize, random: &mut Random) -> Self {
        Self::new(side, |(x, y)| {
            u8::from(random.below(rarity) > 0 || x + y < 12 || x + y > 2 * side - 14)
        })
    }

    #[inline]
    pub(crate) fn at(&self, (x, y): Cell) -> u8 {
        let is_inside = (0..self.side).contains(&x) && (0..self.side).contains(&y);
        if is_inside {
            self.cells[(y * self.side + x) as usize]
        } else {
            0
        }
    }

    pub(crate) fn last(&self) -> Cell {
        (self.side - 1, self.side - 1)
    }
}

pub(crate) const STEPS: [Cell; 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

#[inline]
pub(crate) fn manhattan(a: Cell, b: Cell) -> Cost {
    (a.0.abs_diff(b.0) + a.1.abs_diff(b.1)).into()
}
