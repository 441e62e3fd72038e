//! Which tiles share a table. Groups are sets of *home cells*, so that they, and the tables, depend
//! only on the size and the blank's home, not on how a goal numbers its tiles.

use std::cmp::Reverse;

use super::cells::{Cells, MAX_CELLS, members};
use super::layout;
use super::order::{MAX_TILES, factorial};
use super::{PatternDbError, fill};
use crate::tiles::{Board, Size};

/// The most tables in one database. Each node of a search remembers a little for every one.
pub(super) const MAX_GROUPS: usize = 8;

/// Splits that are known to do well: the side of a square board with the blank first, and the
/// groups, a largest one first.
const KNOWN: [(usize, &[&[u8]]); 4] = [
    (
        4,
        &[&[4, 5, 8, 9, 12, 13], &[6, 7, 10, 11, 14, 15], &[1, 2, 3]],
    ),
    (4, &[&[1, 2, 3, 4, 5, 6, 7], &[9, 10, 11, 12, 13, 14, 15]]),
    (
        4,
        &[&[8, 9, 10, 11, 12, 13, 14, 15], &[1, 2, 3, 4, 5, 6, 7]],
    ),
    (
        5,
        &[
            &[1, 5, 6, 10, 11, 12],
            &[2, 3, 4, 7, 8, 9],
            &[13, 14, 18, 19, 23, 24],
            &[15, 16, 17, 20, 21, 22],
        ],
    ),
];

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

fn blank_home(goal: &Board) -> Result<u8, PatternDbError> {
    let size = goal.size();
    u8::try_from(goal.blank())
        .ok()
        .filter(|_| size.cells() <= MAX_CELLS)
        .ok_or(PatternDbError::TooManyCells { size })
}

impl Groups {
    /// A table for a lone tile would only repeat its Manhattan distance, so it gets none.
    fn new(size: Size, blank_home: u8, mut homes: Vec<Cells>) -> Self {
        homes.retain(|cells| cells.count_ones() > 1);
        homes.sort_by_key(|&cells| (Reverse(cells.count_ones()), cells));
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

    /// The presets for a goal, weakest first. They end with the best known split if there is one:
    /// on 5×5, its groups of 6 give higher estimates than bands of 7.
    pub(crate) fn presets(goal: &Board) -> Result<Vec<Self>, PatternDbError> {
        let (size, blank_home) = (goal.size(), blank_home(goal)?);
        let preset = |largest| {
            let homes = known(size, blank_home, largest);
            let homes = homes.unwrap_or_else(|| in_bands(size, blank_home, largest));
            Self::new(size, blank_home, homes)
        };
        let most = MAX_TILES.min(size.cells() - 1);
        let best_known = (3..=most).rfind(|&largest| known(size, blank_home, largest).is_some());
        Ok((3..=best_known.unwrap_or(most)).map(preset).collect())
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

fn map(cells: Cells, image: &[u8; 32]) -> Cells {
    members(cells)
        .map(|cell| 1 << image[usize::from(cell)])
        .sum()
}

/// A known split, turned so that the blank's corner is the right one.
fn known(size: Size, blank_home: u8, largest: usize) -> Option<Vec<Cells>> {
    let fits =
        |side, groups: &[&[u8]]| Size::new(side, side) == Ok(size) && groups[0].len() == largest;
    let (_, groups) = KNOWN.iter().find(|(side, groups)| fits(*side, groups))?;
    let (row, column) = size.place(blank_home.into());
    let image = symmetry(size, false, row > 0, column > 0);
    let cells = |group: &&[u8]| map(group.iter().map(|cell| 1 << cell).sum(), &image);
    (image[0] == blank_home).then(|| groups.iter().map(cells).collect())
}

/// Compact groups for any board: a path snakes through bands of two rows (or columns, on a wide
/// board) from the corner farthest from the blank, and is cut into lengths of `largest`.
fn in_bands(size: Size, blank_home: u8, largest: usize) -> Vec<Cells> {
    let (width, height) = (size.width(), size.height());
    let (row, column) = size.place(blank_home.into());
    let from_corner = symmetry(size, false, 2 * row < height, 2 * column < width);
    let mut cells: Vec<_> = (0..size.cells())
        .filter(|&c| c != blank_home.into())
        .collect();
    cells.sort_by_key(|&cell| {
        let (row, column) = size.place(from_corner[cell].into());
        let (long, short) = if width > height {
            (column, row)
        } else {
            (row, column)
        };
        // Bands would stretch the groups of a narrow board out along it.
        let band = if width.min(height) < 4 {
            long
        } else {
            long / 2
        };
        let along = if band % 2 == 0 {
            short
        } else {
            MAX_CELLS - short
        };
        (band, along, long)
    });
    let group = |cells: &[usize]| cells.iter().map(|cell| 1 << cell).sum();
    cells.chunks(largest).map(group).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiles::pattern::strongest_within;
    use crate::tiles::{DEFAULT_MEMORY, Goal};

    #[test]
    fn the_default_budget_picks_the_best_known_splits() {
        for goal in [Goal::BlankFirst, Goal::BlankLast] {
            for (side, split) in [(4, &[8, 7][..]), (5, &[6; 4])] {
                let presets = Groups::presets(&goal.board(Size::new(side, side).unwrap()));
                let groups = strongest_within(presets.unwrap(), DEFAULT_MEMORY).unwrap();
                assert_eq!(groups.tile_counts().collect::<Vec<_>>(), split);
            }
        }
    }
}
