//! Which tiles share a table: the user's choice, or a preset. Groups are sets of *home cells*, so that
//! they, and the tables, depend only on the size and the blank's home, not on how a goal numbers its tiles.

use std::collections::BinaryHeap;

use super::error::PatternDbError;
use super::fill;
use super::layout::{self, Cells, MAX_CELLS, members};
use super::order::{MAX_TILES, factorial};
use crate::tiles::board::Board;
use crate::tiles::goal::Goal;
use crate::tiles::size::Size;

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

/// Groups of fewer tiles gain next to nothing on the Manhattan distance.
const MIN_TILES: usize = 3;
/// On a roomy board, groups of up to this many tiles take about a second to build.
const QUICK_TILES: usize = 6;
/// The search for compact groups can get stuck, so it also begins from this many shuffles.
const SHUFFLES: u64 = 16;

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

impl Groups {
    /// The presets for a goal, weakest first. They end with the best known split if there is one.
    ///
    /// Release 0.1 cut every board without a known split into bands. If tables for those
    /// groups are saved, and none for the preset, they are used in its place.
    pub(crate) fn presets(
        goal: &Board,
        is_saved: impl Fn(&Self) -> bool,
    ) -> Result<Vec<Self>, PatternDbError> {
        let (size, blank_home) = (goal.size(), blank_home(goal)?);
        let groups = |homes| Self::new(size, blank_home, homes);
        let preset = |largest| {
            if let Some(homes) = known(size, blank_home, largest) {
                return Some(groups(homes));
            }
            let bands = groups(in_bands(size, blank_home, largest));
            if !is_roomy(size) {
                return Some(bands);
            }
            let own = pays(size, largest).then(|| groups(compact(size, blank_home, largest)));
            if is_saved(&bands) && !own.as_ref().is_some_and(&is_saved) {
                return Some(bands);
            }
            own
        };
        let most = MAX_TILES.min(size.cells() - 1);
        let best_known =
            (MIN_TILES..=most).rfind(|&largest| known(size, blank_home, largest).is_some());
        Ok((MIN_TILES..=best_known.unwrap_or(most))
            .filter_map(preset)
            .collect())
    }
}

/// Whether bands leave long, thin groups: on 5×4, 6×4 and 5×5.
fn is_roomy(size: Size) -> bool {
    size.width().min(size.height()) >= 4 && size.cells() > 16
}

/// Whether larger groups are worth building, which they are only if it makes fewer groups.
fn pays(size: Size, largest: usize) -> bool {
    let count = |largest| (size.cells() - 1).div_ceil(largest);
    largest <= QUICK_TILES || count(largest) < count(largest - 1)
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

/// Groups for any board: a path snakes through bands of two rows (or columns, on a wide
/// board) from the corner farthest from the blank, and is cut into lengths of `largest`.
fn in_bands(size: Size, blank_home: u8, largest: usize) -> Vec<Cells> {
    let (width, height) = (size.width(), size.height());
    let (row, column) = size.place(blank_home.into());
    let from_corner = symmetry(size, false, 2 * row < height, 2 * column < width);
    let place_on_path = |cell: usize| {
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
        (band, along, long, cell)
    };
    // A heap sorts in a tenth of the code that a slice's sort compiles to.
    let cells = (0..size.cells()).filter(|&cell| cell != blank_home.into());
    let path: BinaryHeap<_> = cells.map(place_on_path).collect();
    let cells: Vec<_> = path.into_sorted_vec().iter().map(|place| place.3).collect();
    let group = |cells: &[usize]| cells.iter().map(|cell| 1 << cell).sum();
    cells.chunks(largest).map(group).collect()
}

/// Groups of `largest` tiles that lie close together, since a table gains only where its own tiles
/// get in each other's way.
fn compact(size: Size, blank_home: u8, largest: usize) -> Vec<Cells> {
    let shuffled = |seed| {
        let board = Board::random(&Goal::BlankFirst.board(size), seed);
        let cells = board.tiles().iter().filter(|&&cell| cell != blank_home);
        let cells: Vec<Cells> = cells.map(|cell| 1 << cell).collect();
        cells
            .chunks(largest)
            .map(|cells| cells.iter().sum())
            .collect()
    };
    let places: Vec<_> = (0..size.cells()).map(|cell| size.place(cell)).collect();
    let spread = |group| spread(&places, group);
    let mut best = tightened(in_bands(size, blank_home, largest), spread);
    let total = |groups: &[Cells]| groups.iter().copied().map(spread).sum::<usize>();
    for groups in (0..SHUFFLES).map(|seed| tightened(shuffled(seed), spread)) {
        if total(&groups) < total(&best) {
            best = groups;
        }
    }
    best
}

/// The sum of the squared distances between a group's cells, given each cell's row and column.
fn spread(places: &[(usize, usize)], group: Cells) -> usize {
    let (mut count, mut rows, mut columns, mut squares) = (0, 0, 0, 0);
    for (row, column) in members(group).map(|cell| places[usize::from(cell)]) {
        (count, rows, columns) = (count + 1, rows + row, columns + column);
        squares += row * row + column * column;
    }
    count * squares - rows * rows - columns * columns
}

/// Trades cells between groups for as long as that lowers their `spread`.
fn tightened(mut groups: Vec<Cells>, spread: impl Fn(Cells) -> usize) -> Vec<Cells> {
    let mut is_tight = false;
    while !std::mem::replace(&mut is_tight, true) {
        for (i, j) in (0..groups.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (a, b) = (groups[i], groups[j]);
            let mut trades = members(a).flat_map(|x| members(b).map(move |y| 1 << x | 1 << y));
            let before = spread(a) + spread(b);
            if let Some(trade) = trades.find(|trade| spread(a ^ trade) + spread(b ^ trade) < before)
            {
                (groups[i], groups[j], is_tight) = (a ^ trade, b ^ trade, false);
            }
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::DEFAULT_MEMORY;
    use crate::tiles::pattern::builder::strongest_within;

    fn default_file(size: &str, goal: &Goal, saved: &[&str]) -> String {
        let is_saved = |groups: &Groups| saved.contains(&groups.file_name().as_str());
        let presets = Groups::presets(&goal.board(size.parse().unwrap()), is_saved);
        strongest_within(presets.unwrap(), DEFAULT_MEMORY)
            .unwrap()
            .file_name()
    }

    /// Saved tables are found by these names, so they must not change.
    #[test]
    fn the_default_budget_picks_the_same_splits_in_every_release() {
        for (goal, file) in [
            (Goal::BlankFirst, "4x4-blank0-ff00-fe.v1.tables"),
            (Goal::BlankLast, "4x4-blank15-ff-7f00.v1.tables"),
            (
                Goal::BlankFirst,
                "5x5-blank0-39c-1c62-738000-18c6000.v1.tables",
            ),
            (
                Goal::BlankFirst,
                "6x4-blank0-e38-1c7000-e38000-1c6.v1.tables",
            ),
            (Goal::BlankFirst, "5x4-blank0-39e-19c60-e6000.v1.tables"),
        ] {
            assert_eq!(default_file(&file[..3], &goal, &[]), file);
        }
    }

    #[test]
    fn the_bands_of_the_first_release_are_used_if_only_they_are_saved() {
        let old = "6x4-blank0-c31c-3c3080-c30c20-42.v1.tables";
        assert_eq!(default_file("6x4", &Goal::BlankFirst, &[old]), old);
    }

    #[test]
    fn every_preset_holds_each_tile_once_at_most_and_leaves_out_one_at_most() {
        for size in (4..=MAX_CELLS).flat_map(Size::with_cells) {
            for seed in 0..4 {
                let goal = Board::random(&Goal::BlankFirst.board(size), seed);
                for groups in Groups::presets(&goal, |_| false).unwrap() {
                    let all = groups
                        .homes
                        .iter()
                        .fold(1 << groups.blank_home, |all, g| all | g);
                    let tiles: usize = groups.tile_counts().sum();
                    assert_eq!(members(all).count(), tiles + 1, "{goal}");
                    assert!(tiles + 2 >= size.cells(), "{goal}");
                }
            }
        }
    }
}
