//! How the entries of a table are numbered. The saved format depends on every order here.
//!
//! An entry is a *class* and an *order*. The class is the set of cells that the group's tiles
//! occupy, with the region of free cells that holds the blank. The order is the lexicographic rank
//! of the group's tiles, read row by row. A horizontal move keeps the order, and a vertical one
//! takes one tile from one place in it to another.

use super::cells::{Cells, Grid, members, subsets};
use super::order::{Shifts, factorial};
use crate::budget::Budget;
use crate::{Limit, tiles::Size};

/// A set of cells is looked up in two halves.
const LOW_BITS: usize = 13;
const RANK_BYTES: usize = (size_of::<u16>() + size_of::<u32>()) << LOW_BITS;
/// In a placement, the number of its first class lies above the cells' four bits each.
const FIRST_CLASS_SHIFT: u32 = 100;

/// The numbering for all groups of one number of tiles on one size of board.
pub(super) struct Layout {
    pub size: Size,
    pub grid: Grid,
    pub tiles: usize,
    /// The number of classes of each [colour](Grid::colour). Those of colour 0 come first.
    pub classes: [usize; 2],
    /// The length of one class's bit set.
    pub words: usize,
    /// A set's place among all sets of its size is the sum of an item from each of these.
    low_ranks: [u16; 1 << LOW_BITS],
    high_ranks: [u32; 1 << LOW_BITS],
    /// For each set of cells, its first class and which of its regions each free cell is in.
    placements: Vec<u128>,
    pub shifts: Shifts,
}

/// The number of sets of `tiles` cells.
pub(super) fn placements(size: Size, tiles: usize) -> usize {
    choose(size.cells(), tiles)
}

pub(super) fn choose(n: usize, k: usize) -> usize {
    (0..k).fold(1, |sets, i| sets * (n - i) / (i + 1))
}

pub(super) fn words_per_class(tiles: usize) -> usize {
    factorial(tiles).div_ceil(64)
}

/// The number of classes of each colour.
pub(super) fn count_classes(size: Size, tiles: usize) -> [usize; 2] {
    let (grid, mut classes) = (Grid::new(size), [0; 2]);
    for cells in subsets(size, tiles) {
        classes[grid.colour(cells)] += grid.regions(cells).count();
    }
    classes
}

/// The memory that a layout takes.
pub(super) fn bytes(size: Size, tiles: usize) -> u64 {
    let shifts = Shifts::len(size, tiles) * size_of::<u16>();
    (RANK_BYTES + placements(size, tiles) * size_of::<u128>() + shifts) as u64
}

/// How many of `cells` come before `cell`.
#[inline]
pub(super) fn place(cells: Cells, cell: u8) -> usize {
    // Portable x86-64 has no instruction for this, and the table is faster than the arithmetic.
    static COUNTS: [u8; 1 << LOW_BITS] = {
        let (mut counts, mut bits) = ([0; _], 1);
        while bits < counts.len() {
            counts[bits] = counts[bits & (bits - 1)] + 1;
            bits += 1;
        }
        counts
    };
    let (high, low) = halves(cells & ((1 << cell) - 1));
    usize::from(COUNTS[high] + COUNTS[low])
}

impl Layout {
    #[expect(clippy::cast_possible_truncation, reason = "ranks are below C(25, 8)")]
    #[expect(
        clippy::large_stack_arrays,
        reason = "a box would add a step to each look-up"
    )]
    pub(super) fn new(size: Size, tiles: usize, budget: &mut Budget) -> Result<Self, Limit> {
        budget.memory.charge(RANK_BYTES)?;
        let (grid, classes) = (Grid::new(size), count_classes(size, tiles));
        let mut layout = Self {
            size,
            grid,
            tiles,
            classes,
            words: words_per_class(tiles),
            low_ranks: [0; _],
            high_ranks: [u32::MAX; _],
            placements: budget.memory.table(placements(size, tiles))?,
            shifts: Shifts::new(size, tiles, budget)?,
        };
        let mut next_class = [0, classes[0] as u128];
        for (cells, rank) in subsets(size, tiles).zip(0..) {
            let (high, low) = halves(cells);
            layout.high_ranks[high] = layout.high_ranks[high].min(rank);
            layout.low_ranks[low] = (rank - layout.high_ranks[high]) as u16;

            let class = &mut next_class[grid.colour(cells)];
            let mut placement = *class << FIRST_CLASS_SHIFT;
            for (region, number) in grid.regions(cells).zip(0_u128..) {
                placement |= members(region)
                    .map(|cell| number << (4 * cell))
                    .sum::<u128>();
                *class += 1;
            }
            layout.placements.push(placement);
        }

        Ok(layout)
    }

    /// The length of a table.
    pub(super) fn table_words(&self) -> usize {
        // Past the address space, the allocation fails.
        (self.classes[0] + self.classes[1]).saturating_mul(self.words)
    }

    /// The class in which the group occupies `cells` and the blank is in `blank`.
    #[inline]
    pub(super) fn class(&self, cells: Cells, blank: u8) -> usize {
        let (high, low) = halves(cells);
        let rank = self.high_ranks[high] as usize + usize::from(self.low_ranks[low]);
        let placement = self.placements[rank];
        (placement >> FIRST_CLASS_SHIFT) as usize + (placement >> (4 * blank) & 15) as usize
    }

    /// The order after the tile in cell `from`, one of `cells`, has moved to cell `to`.
    #[inline]
    pub(super) fn reorder(&self, order: u16, cells: Cells, from: u8, to: u8) -> u16 {
        let (from, to) = (place(cells, from), place(cells ^ (1 << from), to));
        self.shifts.shift(from, to)(order)
    }

    /// Each move `(from, to)` of a tile in `cells` into the blank's `region`.
    pub(super) fn moves(&self, cells: Cells, region: Cells) -> impl Iterator<Item = (u8, u8)> {
        members(cells & self.grid.around(region)).flat_map(move |from| {
            members(self.grid.around(1 << from) & region).map(move |to| (from, to))
        })
    }
}

#[inline]
fn halves(cells: Cells) -> (usize, usize) {
    let cells = cells as usize;
    (
        (cells >> LOW_BITS) % (1 << LOW_BITS),
        cells % (1 << LOW_BITS),
    )
}
