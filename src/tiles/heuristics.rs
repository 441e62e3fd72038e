//! The heuristics that need no tables.

use std::hint::select_unpredictable;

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
    usize::from(!direction.is_vertical())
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
        let detours = lines.map(|(axis, line)| detours(cards(puzzle, state, axis, line)));
        Moves(Manhattan.memo(puzzle, state).0 + detours.sum::<u16>())
    }

    #[inline(always)]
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
        let (axis, home) = (axis(direction), puzzle.home_place(tile));
        let (line, card) = (home[axis], 1 << home[1 - axis]);
        let enters = line == puzzle.place(to)[axis];
        if u8::from(enters) | u8::from(line == puzzle.place(from)[axis]) == 0 {
            return;
        }
        let (mut with, mut without) = (Piles::default(), Piles::default());
        for other in cards(
            puzzle,
            select_unpredictable(enters, child, parent),
            axis,
            line,
        ) {
            with.deal(other);
            without.deal(other & !card);
        }
        let more = with.detours.wrapping_sub(without.detours);
        memo.0 = memo
            .0
            .wrapping_add(select_unpredictable(enters, more, more.wrapping_neg()));
    }

    #[inline]
    fn estimate(&self, _: &SlidingPuzzle<S>, _: &S, memo: &Moves) -> Cost {
        memo.0.into()
    }
}

/// For each tile of a row or column that is at home in it, a bit for its home along that line; 0
/// for the others.
#[inline]
fn cards<S: Packing>(
    puzzle: &SlidingPuzzle<S>,
    state: &S,
    axis: usize,
    line: u8,
) -> impl Iterator<Item = u32> {
    let (size, steps) = (puzzle.size(), [puzzle.step(Direction::Down), 1]);
    let (mut cell, step) = (line * steps[axis], steps[1 - axis]);
    (0..[size.width(), size.height()][axis]).map(move |_| {
        let tile = puzzle.tile(state, cell);
        let home = puzzle.home_place(tile);
        cell = cell.wrapping_add(step);
        (u32::from(tile != 0) & u32::from(home[axis] == line)) << home[1 - axis]
    })
}

/// Patience sorting. The tiles of a line need two moves to get past each other for each one outside
/// a longest increasing subsequence, which is each card that starts no pile.
#[derive(Default)]
struct Piles {
    tops: u32,
    detours: u16,
}

impl Piles {
    #[inline]
    fn deal(&mut self, card: u32) {
        let higher = self.tops & card.wrapping_neg();
        self.tops ^= card | higher & higher.wrapping_neg();
        self.detours += 2 * u16::from(higher != 0);
    }
}

fn detours(cards: impl Iterator<Item = u32>) -> u16 {
    let mut piles = Piles::default();
    cards.for_each(|card| piles.deal(card));
    piles.detours
}
