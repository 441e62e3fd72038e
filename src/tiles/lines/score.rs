//! What guides the beam through a stage.
//!
//! A tile counts its straight-line distance from home to the power 1.75, so that the furthest tiles
//! travel first and carry the others along. Two wanted tiles that stand in their home line in the
//! wrong order count extra. The constants were tuned on random boards of 5×5 to 16×16.

use super::stage::{Cell, Places, Region, Stage, cell, column, row};
use crate::heuristic::Heuristic;
use crate::puzzle::Cost;
use crate::tiles::moves::Direction;
use crate::tiles::size::Size;

/// What a tile one step from home counts. Finer scores would only take longer to sort.
const UNIT: u32 = 4;

/// The weights in which the beams of different threads differ.
#[derive(Clone, Copy)]
pub(super) struct Weights {
    /// What a wanted tile counts, and what any other does.
    wanted: u32,
    other: u32,
    /// What each step counts between the blank and the furthest wanted tile that is not at home.
    blank: u32,
    /// What a pair in the wrong order counts, times `wanted`. A tile two steps from home counts 13.
    conflict: u32,
}

impl Weights {
    /// The longer a line, the more other tiles its own must outweigh. Each `variant` is a little
    /// different, and about as good.
    pub(super) fn for_line(length: usize, variant: usize) -> Self {
        Self {
            wanted: u32::try_from((1 + length * 5 / 8).max(4) + variant % 2).unwrap_or(u32::MAX),
            other: 2,
            blank: 3,
            conflict: [6, 8, 5, 7][variant / 2 % 4],
        }
    }

    pub(super) fn for_whole(variant: usize) -> Self {
        Self {
            wanted: 1,
            other: 1,
            blank: 0,
            conflict: [13, 15, 11, 17, 14, 12, 16, 10][variant % 8],
        }
    }
}

/// For regions of at most `SIDE` rows and columns.
///
/// A [`Stage`] does not know the tiles that are not wanted, so the memo carries them. Of two boards
/// that differ only in those, the beam thus keeps the better one, and stays varied where it matters.
pub(super) struct Score<const SIDE: usize> {
    start: Tiles<SIDE>,
    region: Region,
    weights: Weights,
    is_wanted: [bool; Size::MAX_CELLS],
    /// What a tile counts that is so many rows and columns from home, as a [`Cell`].
    by_offset: [u32; Size::MAX_CELLS],
}

/// The tile in each cell, and what they all count.
#[derive(Clone, Copy)]
pub(super) struct Tiles<const SIDE: usize> {
    grid: [[Cell; SIDE]; SIDE],
    sum: u32,
}

impl<const SIDE: usize> Tiles<SIDE> {
    #[inline]
    fn at(&mut self, cell: Cell) -> &mut Cell {
        &mut self.grid[usize::from(row(cell)) % SIDE][usize::from(column(cell)) % SIDE]
    }
}

impl<const SIDE: usize> Score<SIDE> {
    pub(super) fn new(region: &Region, wanted: &[Cell], weights: Weights) -> Self {
        let mut score = Self {
            start: Tiles {
                grid: [[region.blank_home; SIDE]; SIDE],
                sum: 0,
            },
            region: region.clone(),
            weights,
            is_wanted: [false; Size::MAX_CELLS],
            by_offset: [0; Size::MAX_CELLS],
        };
        for offset in 0..=Cell::MAX {
            score.by_offset[usize::from(offset)] = count_of(offset);
        }
        for &tile in wanted {
            score.is_wanted[usize::from(tile)] = true;
        }
        // Each tile is counted against those before it.
        let mut tiles = score.start;
        for cell in region.cells().filter(|&cell| cell != region.blank) {
            let tile = region.tile(cell);
            tiles.sum += score.distance(tile, cell)
                + score.conflicts(&mut tiles, tile, cell, true)
                + score.conflicts(&mut tiles, tile, cell, false);
            *tiles.at(cell) = tile;
        }
        score.start = tiles;
        score
    }

    #[inline]
    fn distance(&self, tile: Cell, at: Cell) -> u32 {
        let offset = cell(
            row(tile).abs_diff(row(at)),
            column(tile).abs_diff(column(at)),
        );
        let Weights { wanted, other, .. } = self.weights;
        let weight = [other, wanted][usize::from(self.is_wanted[usize::from(tile)])];
        weight * self.by_offset[usize::from(offset)]
    }

    /// What the pairs count that `tile` is part of in the row of `at`, or else in its column.
    #[inline]
    fn conflicts(&self, tiles: &mut Tiles<SIDE>, tile: Cell, at: Cell, in_row: bool) -> u32 {
        let (line, places, stride) = if in_row {
            (cell(15, 0), self.region.columns.clone(), cell(0, 1))
        } else {
            (cell(0, 15), self.region.rows.clone(), cell(1, 0))
        };
        // These tests give 0 or 1, because a branch on them could not be predicted.
        let belongs = |tile: Cell| {
            u32::from(self.is_wanted[usize::from(tile)]) & u32::from(tile & line == at & line)
        };
        if belongs(tile) == 0 {
            return 0;
        }
        let pairs = places.map(|place| {
            let cell = at & line | (place * stride);
            let other = *tiles.at(cell);
            belongs(other) & u32::from((other < tile) != (cell < at))
        });
        self.weights.wanted * self.weights.conflict * pairs.sum::<u32>()
    }
}

/// Square roots, unlike `powf`, give the same bits on every platform.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    reason = "it is between 0 and 1,000"
)]
fn count_of(offset: Cell) -> u32 {
    let (rows, columns) = (f64::from(row(offset)), f64::from(column(offset)));
    let distance = (rows * rows + columns * columns).sqrt();
    let power = distance * distance.sqrt() * distance.sqrt().sqrt();
    (f64::from(UNIT) * power).round() as u32
}

impl<const SIDE: usize> Heuristic<Stage> for Score<SIDE> {
    type Memo = Tiles<SIDE>;

    /// The beam asks only about the start.
    fn memo(&self, stage: &Stage, places: &Places) -> Tiles<SIDE> {
        debug_assert!(*places == stage.start);
        self.start
    }

    // A call adds 7% to the instructions of a beam.
    #[inline(always)]
    fn update(
        &self,
        stage: &Stage,
        tiles: &mut Tiles<SIDE>,
        parent: &Places,
        direction: Direction,
        child: &Places,
    ) {
        let (from, to) = (stage.blank(child), stage.blank(parent));
        let tile = std::mem::replace(tiles.at(from), self.region.blank_home);
        // A tile keeps its order in the line that it moves along.
        let mut count =
            |at| self.distance(tile, at) + self.conflicts(tiles, tile, at, direction.is_vertical());
        let (gain, loss) = (count(to), count(from));
        tiles.sum = tiles.sum + gain - loss;
        *tiles.at(to) = tile;
    }

    #[inline]
    fn estimate(&self, stage: &Stage, places: &Places, tiles: &Tiles<SIDE>) -> Cost {
        if self.weights.blank == 0 {
            return tiles.sum.into();
        }
        let steps = u32::from(stage.steps_from_blank(places));
        (tiles.sum + self.weights.blank * UNIT * steps).into()
    }
}
