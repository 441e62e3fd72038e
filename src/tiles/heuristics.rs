//! The heuristics that need no tables.

use super::puzzle::Slide;
use super::{Direction, Packing, SlidingPuzzle};
use crate::{Cost, Heuristic};

/// The sum of the tiles' distances from their homes, in rows and columns. The blank is not a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Manhattan;

/// [`Manhattan`], plus two moves for each tile that must leave its home row or column so that
/// others can pass it.
///
/// It counts the fewest tiles whose leaving puts a line in order, not the pairs out of order: with
/// the goal row `1 2 3`, the row `3 1 2` adds 2 and the row `3 2 1` adds 4.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LinearConflict;

/// The memo of both heuristics: the estimate itself.
#[derive(Clone, Copy, Debug)]
pub struct Moves(u16);

/// A place is `[row, column]`, and an axis is an index into it.
const ROW: usize = 0;
const COLUMN: usize = 1;

/// The coordinate that a move changes.
#[inline]
fn axis(direction: Direction) -> usize {
    if direction.is_vertical() { ROW } else { COLUMN }
}

/// How far `tile` is from its home when it stands in `cell`.
#[inline]
pub(super) fn distance<S: Packing>(puzzle: &SlidingPuzzle<S>, tile: u8, cell: u8) -> u16 {
    let (at, home) = (puzzle.place(cell), puzzle.home_place(tile));
    u16::from(at[ROW].abs_diff(home[ROW]) + at[COLUMN].abs_diff(home[COLUMN]))
}

impl<S: Packing> Heuristic<SlidingPuzzle<S>> for Manhattan {
    type Memo = Moves;

    fn memo(&self, puzzle: &SlidingPuzzle<S>, state: &S) -> Moves {
        let tiles = puzzle.tiles(state).zip(0..=u8::MAX);
        let tiles = tiles.filter(|&(tile, _)| tile != 0);
        Moves(tiles.map(|(tile, cell)| distance(puzzle, tile, cell)).sum())
    }

    #[inline]
    fn update(
        &self,
        puzzle: &SlidingPuzzle<S>,
        memo: &mut Moves,
        parent: &S,
        direction: Direction,
        _: &S,
    ) {
        memo.0 = memo.0.wrapping_add_signed(
            puzzle.change_in_distance(puzzle.slide(parent, direction), direction),
        );
    }

    #[inline]
    fn estimate(&self, _: &SlidingPuzzle<S>, _: &S, memo: &Moves) -> Cost {
        memo.0.into()
    }
}

impl<S: Packing> Heuristic<SlidingPuzzle<S>> for LinearConflict {
    type Memo = Moves;

    fn memo(&self, puzzle: &SlidingPuzzle<S>, state: &S) -> Moves {
        let size = puzzle.size();
        let rows = (0..).take(size.height()).map(|row| (ROW, row));
        let columns = (0..).take(size.width()).map(|column| (COLUMN, column));
        let lines = rows.chain(columns);
        let detours = lines.map(|(axis, line)| detours(puzzle, state, axis, line));
        Moves(Manhattan.memo(puzzle, state).0 + detours.sum::<u16>())
    }

    #[inline]
    fn update(
        &self,
        puzzle: &SlidingPuzzle<S>,
        memo: &mut Moves,
        parent: &S,
        direction: Direction,
        child: &S,
    ) {
        Manhattan.update(puzzle, memo, parent, direction, child);
        // The tile keeps its order along its way. Across it, only its home line can change.
        let Slide { tile, from, to } = puzzle.slide(parent, direction);
        let axis = axis(direction);
        let line = puzzle.home_place(tile)[axis];
        if line == puzzle.place(from)[axis] || line == puzzle.place(to)[axis] {
            memo.0 += detours(puzzle, child, axis, line);
            memo.0 -= detours(puzzle, parent, axis, line);
        }
    }

    #[inline]
    fn estimate(&self, _: &SlidingPuzzle<S>, _: &S, memo: &Moves) -> Cost {
        memo.0.into()
    }
}

/// The moves that the tiles at home in one row or column need to get past each other: two for each
/// one outside a longest increasing subsequence, which patience sorting finds.
#[inline]
fn detours<S: Packing>(puzzle: &SlidingPuzzle<S>, state: &S, axis: usize, line: u8) -> u16 {
    let (size, width) = (puzzle.size(), puzzle.step(Direction::Down));
    let (mut cell, step, length) = match axis {
        ROW => (line * width, 1, size.width()),
        _ => (line, width, size.height()),
    };
    let (mut pile_tops, mut moves) = (0_u32, 0);
    for _ in 0..length {
        let tile = puzzle.tile(state, cell);
        let home = puzzle.home_place(tile);
        let belongs = u32::from(tile != 0) & u32::from(home[axis] == line);
        let card = belongs << home[1 - axis];
        let higher = pile_tops & card.wrapping_neg();
        pile_tops ^= card | higher & higher.wrapping_neg();
        moves += 2 * u16::from(higher != 0);
        cell = cell.wrapping_add(step);
    }
    moves
}
