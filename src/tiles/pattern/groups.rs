//! Which tiles share a table. Groups are sets of *home cells*, so that they, and the tables, depend
//! only on the size and the blank's home, not on how a goal numbers its tiles.

use std::collections::BinaryHeap;

use super::cells::{Cells, MAX_CELLS, members};
use super::layout;
use super::order::{MAX_TILES, factorial};
use super::{PatternDbError, fill};
use crate::tiles::{Board, Size};

/// The most tables in one database. Each node of a search remembers a little for every one.
pub(super) const MAX_GROUPS: usize = 8;

/// Disjoint groups of two or more tiles, the largest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Groups {
    pub(super) size: Size,
    pub(super) blank_home: u8,
    pub(super) homes: Vec<Cells>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mirror {
    None,
    /// Along the middle row or column.
    Flipped,
    /// Along a diagonal.
    Transposed,
}

pub(super) fn blank_home(goal: &Board) -> Result<u8, PatternDbError> {
    let size = goal.size();
    u8::try_from(goal.blank())
        .ok()
        .filter(|_| size.cells() <= MAX_CELLS)
        .ok_or(PatternDbError::TooManyCells { size })
}

impl Groups {
    /// A table for a lone tile would only repeat its Manhattan distance, so it gets none.
    pub(super) fn new(size: Size, blank_home: u8, homes: Vec<Cells>) -> Self {
        let homes = homes.into_iter().filter(|cells| cells.count_ones() > 1);
        // A heap sorts in a tenth of the code that a slice's sort compiles to.
        let by_size: BinaryHeap<_> = homes.map(|cells| (cells.count_zeros(), cells)).collect();
        let homes = by_size
            .into_sorted_vec()
            .iter()
            .map(|&(_, cells)| cells)
            .collect();
        Self {
            size,
            blank_home,
            homes,
        }
    }

    /// Checks groups of tiles, numbered as in `goal`.
    pub(super) fn of_tiles(goal: &Board, groups: &[Vec<u8>]) -> Result<Self, PatternDbError> {
        let blank_home = blank_home(goal)?;
        let invalid = |reason| Err(PatternDbError::InvalidGroups { reason });
        let (mut homes, mut taken) = (Vec::new(), 0);
        for (group, number) in groups.iter().zip(1..) {
            if group.len() > MAX_TILES {
                let tiles = group.len();
                return invalid(format!(
                    "group {number} has {tiles} tiles; the limit is {MAX_TILES}"
                ));
            }
            let before = taken;
            for &tile in group {
                let home = goal.tiles().iter().position(|&t| t == tile && t != 0);
                let Some(home) = home else {
                    let last = goal.size().cells() - 1;
                    return invalid(format!(
                        "group {number} has {tile}; the tiles are 1 to {last}"
                    ));
                };
                if taken >> home & 1 == 1 {
                    return invalid(format!(
                        "groups overlap: tile {tile} is again in group {number}"
                    ));
                }
                taken |= 1 << home;
            }
            homes.push(taken ^ before);
        }
        let groups = Self::new(goal.size(), blank_home, homes);
        match groups.homes.len() {
            ..=MAX_GROUPS => Ok(groups),
            count => invalid(format!(
                "{count} groups have several tiles; the limit is {MAX_GROUPS}"
            )),
        }
    }

    pub(crate) fn largest(&self) -> usize {
        self.tile_counts().next().unwrap_or(0)
    }

    pub(super) fn tile_counts(&self) -> impl Iterator<Item = usize> {
        self.homes.iter().map(|cells| cells.count_ones() as usize)
    }

    /// The number of sets of cells that each group can occupy, summed.
    pub(crate) fn placements(&self) -> u64 {
        self.tile_counts()
            .map(|tiles| layout::placements(self.size, tiles) as u64)
            .sum()
    }

    /// The number of ways to place each group's tiles, summed. Tables have a few times as many
    /// entries.
    pub(crate) fn arrangements(&self) -> u64 {
        let ways = |tiles| layout::placements(self.size, tiles) as u64 * factorial(tiles) as u64;
        self.tile_counts().map(ways).sum()
    }

    /// The memory that building the tables takes, if that is within `budget`; otherwise a figure
    /// above the budget that it takes at least.
    pub(crate) fn peak_bytes(&self, budget: u64) -> u64 {
        // Counting the classes takes a while, and tables that are far too large need no count.
        if self.arrangements() / 8 > budget {
            return self.arrangements() / 8;
        }
        let (mut held, mut scratch) = (0, 0);
        let counts: Vec<_> = self.tile_counts().collect();
        for alike in counts.chunk_by(PartialEq::eq) {
            let tiles = alike[0];
            let classes = layout::count_classes(self.size, tiles)
                .iter()
                .sum::<usize>() as u64;
            let words = layout::words_per_class(tiles) as u64;
            held += layout::bytes(self.size, tiles) + alike.len() as u64 * classes * words * 8;
            scratch = scratch.max(fill::scratch_bytes(self.size, tiles, classes));
        }
        held + scratch
    }

    /// A reflection of the board that keeps the blank's home and does not merely swap the groups,
    /// with the image of each cell.
    pub(super) fn mirror(&self) -> (Mirror, [u8; 32]) {
        let (width, height) = (self.size.width(), self.size.height());
        let transposed = [(true, false, false), (true, true, true)].into_iter();
        let flipped = [(false, true, false), (false, false, true)];
        let symmetries = transposed.filter(|_| width == height).chain(flipped);
        let mirror = |(transpose, rows, columns)| {
            let kind = if transpose {
                Mirror::Transposed
            } else {
                Mirror::Flipped
            };
            (kind, symmetry(self.size, transpose, rows, columns))
        };
        let is_useful = |(_, image): &(_, [u8; 32])| {
            image[usize::from(self.blank_home)] == self.blank_home
                && self
                    .homes
                    .iter()
                    .any(|&g| !self.homes.contains(&map(g, image)))
        };
        symmetries
            .map(mirror)
            .find(is_useful)
            .unwrap_or((Mirror::None, [0; _]))
    }
}

/// Where each cell goes if the board is transposed, and its rows and its columns are reversed.
#[expect(clippy::cast_possible_truncation, reason = "cells are below 25")]
pub(super) fn symmetry(size: Size, transpose: bool, rows: bool, columns: bool) -> [u8; 32] {
    let mut image = [0; 32];
    for (cell, image) in image.iter_mut().enumerate().take(size.cells()) {
        let (row, column) = size.place(cell);
        let (row, column) = if transpose {
            (column, row)
        } else {
            (row, column)
        };
        let row = if rows { size.height() - 1 - row } else { row };
        let column = if columns {
            size.width() - 1 - column
        } else {
            column
        };
        *image = (row * size.width() + column) as u8;
    }
    image
}

pub(super) fn map(cells: Cells, image: &[u8; 32]) -> Cells {
    members(cells)
        .map(|cell| 1 << image[usize::from(cell)])
        .sum()
}
