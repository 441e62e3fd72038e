//! How the entries of a table are numbered. The saved format depends on every order here.
//!
//! An entry is a *class* and an *order*. The class is the set of cells that the group's tiles
//! occupy, with the region of free cells that holds the blank. The order is the lexicographic rank
//! of the group's tiles, read row by row. A horizontal move keeps the order, and a vertical one
//! takes one tile from one place in it to another.

use super::cells::{Cells, MAX_CELLS, Masks, members, subsets};
use super::order::{Shifts, factorial};
use crate::budget::Budget;
use crate::{Limit, tiles::Size};

/// A set of cells is looked up in two halves, of this many cells at most.
const HALF_BITS: usize = MAX_CELLS.div_ceil(2);
const RANK_BYTES: usize = (size_of::<u16>() + size_of::<u32>()) << HALF_BITS;
/// A placement holds the number of its first class in this many bits. The regions lie above them.
const CLASS_BITS: usize = 25;
/// No group cuts a board into more than 8 regions.
const REGION_BITS: usize = 3;

/// The numbering for all groups of one number of tiles on one size of board.
pub(super) struct Layout {
    pub size: Size,
    pub masks: Masks,
    pub tiles: usize,
    /// The number of classes of each [colour](Grid::colour). Those of colour 0 come first.
    pub classes: [usize; 2],
    /// The length of one class's bit set.
    pub words: usize,
    /// The lower half of the board, as a number of cells and as a set. Even halves keep the part of
    /// the ranks that is used small.
    low_count: usize,
    low_cells: Cells,
    /// A set's place among all sets of its size is the sum of an item from each of these.
    low_ranks: [u16; 1 << HALF_BITS],
    high_ranks: [u32; 1 << HALF_BITS],
    /// For each set of cells, its first class and which of its regions each free cell is in.
    placements: Vec<u64>,
    /// Where a placement holds the region of each cell.
    region_shifts: [u8; 32],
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
    let (masks, mut classes) = (Masks::new(size), [0; 2]);
    for cells in subsets(size, tiles) {
        classes[masks.colour(cells)] += masks.regions(cells).count();
    }
    classes
}

/// The memory that a layout takes.
pub(super) fn bytes(size: Size, tiles: usize) -> u64 {
    let shifts = Shifts::len(size, tiles) * size_of::<u16>();
    (RANK_BYTES + placements(size, tiles) * size_of::<u64>() + shifts) as u64
}

/// How many of `cells`, which are 7 or fewer each time, lie in each of two `sets`.
#[inline]
pub(super) fn places(cells: Cells, sets: [Cells; 2]) -> [usize; 2] {
    // Portable x86-64 has no instruction for this, so both are counted at once, in the halves of a
    // word: by pairs of bits, by fours, and then by a product that adds up each half's fours.
    let both = u64::from(cells & sets[0]) | u64::from(cells & sets[1]) << 32;
    let pairs = both - (both >> 1 & 0x5555_5555_5555_5555);
    let fours = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    let sums = fours.wrapping_mul(0x1111_1111);
    [(sums >> 28 & 7) as usize, (sums >> 60 & 7) as usize]
}

/// The place in the order that a tile of `cells` leaves and the one that it takes, when it moves
/// `from` a cell `to` another.
#[inline]
pub(super) fn places_of_move(cells: Cells, from: u8, to: u8) -> [usize; 2] {
    places(cells & !(1 << from), [(1 << from) - 1, (1 << to) - 1])
}

/// Where a placement holds the region of a `cell`. Two neighbours that are both free lie in one
/// region, so they share its number. The pairs follow a path that snakes through the rows.
#[expect(clippy::cast_possible_truncation, reason = "the shifts are below 64")]
pub(super) fn region_shift(size: Size, cell: u8) -> u8 {
    let (row, column) = size.place(usize::from(cell) % size.cells());
    let along = if row % 2 == 0 {
        column
    } else {
        size.width() - 1 - column
    };
    let on_path = row * size.width() + along;
    (CLASS_BITS + on_path / 2 * REGION_BITS) as u8
}

/// The class of a [placement](Layout::placement), given the [`region_shift`] of the blank's cell.
#[inline]
pub(super) fn class_in(placement: u64, region_shift: u8) -> u32 {
    let region = placement.wrapping_shr(region_shift.into()) % (1 << REGION_BITS);
    (placement % (1 << CLASS_BITS)) as u32 + region as u32
}

impl Layout {
    #[expect(clippy::cast_possible_truncation, reason = "ranks are below C(25, 8)")]
    #[expect(
        clippy::large_stack_arrays,
        reason = "a box would add a step to each look-up"
    )]
    pub(super) fn new(size: Size, tiles: usize, budget: &mut Budget) -> Result<Self, Limit> {
        budget.memory.charge(RANK_BYTES)?;
        let (masks, classes) = (Masks::new(size), count_classes(size, tiles));
        let low_count = size.cells().div_ceil(2);
        let mut layout = Self {
            size,
            masks,
            tiles,
            classes,
            words: words_per_class(tiles),
            low_count,
            low_cells: (1 << low_count) - 1,
            low_ranks: [0; _],
            high_ranks: [u32::MAX; _],
            placements: budget.memory.table(placements(size, tiles))?,
            region_shifts: std::array::from_fn(|cell| region_shift(size, cell as u8)),
            shifts: Shifts::new(size, tiles, budget)?,
        };
        let mut next_class = [0, classes[0] as u64];
        for (cells, rank) in subsets(size, tiles).zip(0..) {
            let (high, low) = layout.halves(cells);
            layout.high_ranks[high] = layout.high_ranks[high].min(rank);
            layout.low_ranks[low] = (rank - layout.high_ranks[high]) as u16;

            let class = &mut next_class[masks.colour(cells)];
            let mut placement = *class;
            for (region, number) in masks.regions(cells).zip(0_u64..) {
                for cell in members(region).take_while(|_| number > 0) {
                    placement |= number << layout.region_shifts[usize::from(cell)];
                }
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
        class_in(
            *self.placement(cells),
            self.region_shifts[usize::from(blank % 32)],
        ) as usize
    }

    /// The first class of a set of `cells`, and which of its regions each free cell is in.
    #[inline]
    pub(super) fn placement(&self, cells: Cells) -> &u64 {
        let (high, low) = self.halves(cells);
        &self.placements[self.high_ranks[high] as usize + usize::from(self.low_ranks[low])]
    }

    /// Bits above the board's cells are ignored.
    #[inline]
    fn halves(&self, cells: Cells) -> (usize, usize) {
        let (high, low) = (cells >> self.low_count, cells & self.low_cells);
        (
            high as usize % (1 << HALF_BITS),
            low as usize % (1 << HALF_BITS),
        )
    }

    /// The order after the tile in cell `from`, one of `cells`, has moved to cell `to`.
    #[inline]
    pub(super) fn reorder(&self, order: u16, cells: Cells, from: u8, to: u8) -> u16 {
        let [from, to] = places_of_move(cells, from, to);
        self.shifts.shift(from, to)(order)
    }

    /// Each move `(from, to)` of a tile in `cells` into the blank's `region`.
    pub(super) fn moves(&self, cells: Cells, region: Cells) -> impl Iterator<Item = (u8, u8)> {
        members(cells & self.masks.around(region)).flat_map(move |from| {
            members(self.masks.around(1 << from) & region).map(move |to| (from, to))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiles::pattern::order::MAX_TILES;

    /// Smaller groups need no test: they cut a path through all cells into 8 pieces at most.
    #[test]
    fn every_class_and_region_of_the_largest_groups_fits_a_placement() {
        const { assert!(MAX_TILES <= 1 << REGION_BITS) };
        for size in (MAX_TILES + 1..=MAX_CELLS).flat_map(Size::with_cells) {
            let (masks, mut classes) = (Masks::new(size), 0);
            for cells in subsets(size, MAX_TILES) {
                let regions = masks.regions(cells).count();
                assert!(regions <= 1 << REGION_BITS, "{size}: {cells:b}");
                classes += regions;
            }
            assert!(classes < 1 << CLASS_BITS);
            assert!((0..25).all(|cell| usize::from(region_shift(size, cell)) + REGION_BITS <= 64));
        }
    }
}
