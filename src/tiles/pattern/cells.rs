//! Sets of cells as bit masks, for boards of up to 25 cells.

use std::iter;

use crate::tiles::{Direction, Size};

/// A set of cells: bit `c` stands for cell `c`.
pub(super) type Cells = u32;

pub(crate) const MAX_CELLS: usize = 25;

/// The members of a set, lowest first.
pub(super) fn members(mut cells: Cells) -> impl Iterator<Item = u8> {
    iter::from_fn(move || {
        #[expect(clippy::cast_possible_truncation, reason = "it is below 32")]
        let lowest = (cells != 0).then(|| cells.trailing_zeros() as u8)?;
        cells &= cells - 1;
        Some(lowest)
    })
}

/// Every set of `count` cells of a board, in numerical order.
pub(super) fn subsets(size: Size, count: usize) -> impl Iterator<Item = Cells> {
    let next = |&cells: &Cells| {
        let carried = cells + (1 << cells.trailing_zeros());
        Some(carried | (cells ^ carried) >> cells.trailing_zeros() >> 2)
    };
    iter::successors(Some((1 << count) - 1), next)
        .take_while(move |cells| cells >> size.cells() == 0)
}

/// The masks that move sets of cells about a board.
#[derive(Clone, Copy)]
pub(super) struct Masks {
    width: usize,
    all: Cells,
    has_left: Cells,
    /// The cells whose row and column add up to an odd number.
    odd: Cells,
}

impl Masks {
    pub(super) fn new(size: Size) -> Self {
        let those = |test: &dyn Fn(usize) -> bool| {
            let cells = (0..size.cells()).filter(|&cell| test(cell));
            cells.map(|cell| 1 << cell).sum()
        };
        Self {
            width: size.width(),
            all: those(&|_| true),
            has_left: those(&|cell| size.neighbour(cell, Direction::Left).is_some()),
            odd: those(&|cell| size.distance(0, cell) % 2 == 1),
        }
    }

    /// The cells next to any of `cells`.
    pub(super) fn around(self, cells: Cells) -> Cells {
        let sideways = (cells & self.has_left) >> 1 | cells << 1 & self.has_left;
        (sideways | cells >> self.width | cells << self.width) & self.all
    }

    /// The connected regions of the cells that are not `occupied`, ordered by their lowest cells.
    pub(super) fn regions(self, occupied: Cells) -> impl Iterator<Item = Cells> {
        let mut free = self.all & !occupied;
        iter::from_fn(move || {
            let mut region = free & free.wrapping_neg();
            let mut edge = region;
            while edge != 0 {
                free &= !edge;
                edge = self.around(edge) & free;
                region |= edge;
            }
            (region != 0).then_some(region)
        })
    }

    /// 0 or 1, and the other one once any tile in `occupied` has moved.
    pub(super) fn colour(self, occupied: Cells) -> usize {
        (occupied & self.odd).count_ones() as usize % 2
    }
}
