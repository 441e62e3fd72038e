//! How the entries of a table are numbered. The saved format depends on every order here.
//!
//! An entry is a *class* and an *order*. The class is the set of cells that the group's tiles
//! occupy, with the region of free cells that holds the blank. The order is the lexicographic rank
//! of the group's tiles, read row by row. A horizontal move keeps the order, and a vertical one
//! takes one tile from one place in it to another.

use std::iter;
use std::sync::Arc;

use super::order::{Shifts, factorial};
use crate::budget::Budget;
use crate::error::Limit;
use crate::tiles::moves::Direction;
use crate::tiles::size::Size;

/// A set of cells: bit `c` stands for cell `c`.
pub(super) type Cells = u32;

pub(super) const MAX_CELLS: usize = 25;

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

/// No group is this far from home, so a longer walk downhill is going in circles.
const MAX_DISTANCE: u16 = 1000;

/// A group's part of the bits of a database: its distances, at one bit an entry.
///
/// A move of one of the group's tiles changes its distance by exactly 1. The two possible results,
/// `d − 1` and `d + 1`, differ in bit 1. A search knows `d`, so that bit is all that is stored.
#[derive(Clone)]
pub(super) struct GroupTable {
    /// The cells where the group's tiles belong.
    pub homes: Cells,
    pub layout: Arc<Layout>,
    pub first_word: usize,
}

/// Where an entry's bit is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct EntryBit {
    pub word: u32,
    pub bit: u8,
}

impl EntryBit {
    #[inline]
    pub(super) fn read(self, bits: &[u64]) -> bool {
        bits[self.word as usize] >> (self.bit % 64) & 1 == 1
    }
}

/// The bit of an entry that is one farther from home than `distance`.
#[inline]
pub(super) fn bit_if_farther(distance: u8) -> bool {
    distance.wrapping_add(1) & 2 != 0
}

impl GroupTable {
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "`plan` refuses more words")]
    pub(super) fn entry(&self, cells: Cells, order: u16, blank: u8) -> EntryBit {
        let class = self.first_word + self.layout.class(cells, blank) * self.layout.words;
        EntryBit {
            word: (class + usize::from(order / 64)) as u32,
            bit: (order % 64) as u8,
        }
    }

    /// The distance of an entry, counted by walking downhill to the goal. `None` if there is no
    /// way, which happens on unsolvable boards when the group leaves out fewer than two tiles.
    pub(super) fn distance(
        &self,
        bits: &[u64],
        (mut cells, mut order, mut blank): (Cells, u16, u8),
        blank_home: u8,
    ) -> Option<u16> {
        let (layout, masks) = (&self.layout, self.layout.masks);
        let goal = self.entry(self.homes, 0, blank_home);
        for distance in 0..MAX_DISTANCE {
            let here = self.entry(cells, order, blank);
            if here == goal {
                return Some(distance);
            }
            let is_odd = masks.colour(cells) != masks.colour(self.homes);
            let farther = bit_if_farther(2 * u8::from(here.read(bits)) + u8::from(is_odd));
            let region = masks
                .regions(cells)
                .find(|region| region >> blank & 1 == 1)?;
            let neighbour = move |(from, to): (u8, u8)| {
                let after = cells ^ (1 << from) ^ (1 << to);
                (after, layout.reorder(order, cells, from, to), from)
            };
            let is_nearer = |&(c, o, b): &_| self.entry(c, o, b).read(bits) != farther;
            (cells, order, blank) = layout.moves(cells, region).map(neighbour).find(is_nearer)?;
        }
        None
    }
}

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
    /// The number of classes of each [colour](Masks::colour). Those of colour 0 come first.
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
