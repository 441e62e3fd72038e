//! The heuristics that need no tables.

use std::fmt;
use std::hint::select_unpredictable;

use super::board::Board;
use super::moves::Direction;
use super::packing::Packing;
use super::places::Homes;
use super::puzzle::{Slide, SlidingPuzzle};
use crate::heuristic::Heuristic;
use crate::puzzle::Cost;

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

/// [`Manhattan`] or [`LinearConflict`], measured to another board than the puzzle's goal. A search
/// from both ends needs one that aims at its start. A puzzle of another size is refused.
///
/// ```
/// use fewest::Heuristic;
/// use fewest::tiles::{Manhattan, SlidingPuzzle};
///
/// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
/// let to_start = Manhattan::towards(&"283104765".parse()?);
///
/// let goal = puzzle.state(puzzle.goal())?;
/// assert_eq!(to_start.estimate(&puzzle, &goal, &to_start.memo(&puzzle, &goal)), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Towards<H> {
    heuristic: H,
    board: Board,
    homes: Homes,
}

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
pub(super) fn distance<S: Packing>(
    puzzle: &SlidingPuzzle<S>,
    homes: &Homes,
    tile: u8,
    cell: u8,
) -> u16 {
    let (at, home) = (puzzle.place(cell), homes.place(tile));
    u16::from(at[ROW].abs_diff(home[ROW]) + at[COLUMN].abs_diff(home[COLUMN]))
}

impl Manhattan {
    /// The Manhattan distance to `board` instead of the puzzle's goal.
    #[must_use]
    pub fn towards(board: &Board) -> Towards<Self> {
        Towards::new(Self, board)
    }

    fn measure<S: Packing>(puzzle: &SlidingPuzzle<S>, homes: &Homes, state: &S) -> u16 {
        let tiles = puzzle.tiles(state).zip(0..=u8::MAX);
        let tiles = tiles.filter(|&(tile, _)| tile != 0);
        tiles
            .map(|(tile, cell)| distance(puzzle, homes, tile, cell))
            .sum()
    }

    #[inline]
    fn change<S: Packing>(
        puzzle: &SlidingPuzzle<S>,
        homes: &Homes,
        parent: &S,
        direction: Direction,
        _: &S,
    ) -> i16 {
        puzzle.change_in_distance(homes, puzzle.slide(parent, direction), direction)
    }
}

impl LinearConflict {
    /// The Manhattan distance and the linear conflicts on the way to `board` instead of the
    /// puzzle's goal.
    #[must_use]
    pub fn towards(board: &Board) -> Towards<Self> {
        Towards::new(Self, board)
    }

    fn measure<S: Packing>(puzzle: &SlidingPuzzle<S>, homes: &Homes, state: &S) -> u16 {
        let size = puzzle.size();
        let rows = (0..).take(size.height()).map(|row| (ROW, row));
        let columns = (0..).take(size.width()).map(|column| (COLUMN, column));
        let lines = rows.chain(columns);
        let detours = lines.map(|(axis, line)| detours(cards(puzzle, homes, state, axis, line)));
        Manhattan::measure(puzzle, homes, state) + detours.sum::<u16>()
    }

    // It is the body of `update`, below.
    #[inline(always)]
    fn change<S: Packing>(
        puzzle: &SlidingPuzzle<S>,
        homes: &Homes,
        parent: &S,
        direction: Direction,
        child: &S,
    ) -> i16 {
        let step = Manhattan::change(puzzle, homes, parent, direction, child);
        // The line that the tile moves along keeps its order. Of the two lines that it moves between,
        // only its home line can gain or lose a conflict.
        let Slide { tile, from, to } = puzzle.slide(parent, direction);
        let (axis, home) = (axis(direction), homes.place(tile));
        let (line, card) = (home[axis], 1 << home[1 - axis]);
        let enters = line == puzzle.place(to)[axis];
        if u8::from(enters) | u8::from(line == puzzle.place(from)[axis]) == 0 {
            return step;
        }
        let (mut with, mut without) = (Piles::default(), Piles::default());
        let in_line = select_unpredictable(enters, child, parent);
        for other in cards(puzzle, homes, in_line, axis, line) {
            with.deal(other);
            without.deal(other & !card);
        }
        let more = with.detours.cast_signed() - without.detours.cast_signed();
        step + select_unpredictable(enters, more, -more)
    }
}

impl<H> Towards<H> {
    fn new(heuristic: H, board: &Board) -> Self {
        Self {
            heuristic,
            board: board.clone(),
            homes: Homes::new(board),
        }
    }

    fn check_size<S: Packing>(&self, puzzle: &SlidingPuzzle<S>) -> Result<(), String> {
        let (own, given) = (self.board.size(), puzzle.size());
        if own == given {
            return Ok(());
        }
        Err(format!(
            "the heuristic aims at a {own} board, but the puzzle is {given}"
        ))
    }
}

impl<H: fmt::Debug> fmt::Debug for Towards<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Towards")
            .field("heuristic", &self.heuristic)
            .field("board", &self.board)
            .finish_non_exhaustive()
    }
}

/// Makes heuristics of a type's `measure` and `change`: one to the goal, and one [`Towards`] a board.
macro_rules! heuristics {
    ($kind:ident) => {
        heuristics!($kind as $kind, |self, puzzle| puzzle.homes(), Ok(()));
        heuristics!($kind as Towards<$kind>, |self, puzzle| &self.homes, self.check_size(puzzle));
    };
    ($kind:ident as $name:ty, |$this:ident, $puzzle:ident| $homes:expr, $validity:expr) => {
        impl<S: Packing> Heuristic<SlidingPuzzle<S>> for $name {
            type Memo = Moves;

            fn memo(&$this, $puzzle: &SlidingPuzzle<S>, state: &S) -> Moves {
                Moves($kind::measure($puzzle, $homes, state))
            }

            // A call adds 7% to the instructions of IDA* with linear conflicts.
            #[inline(always)]
            fn update(
                &$this,
                $puzzle: &SlidingPuzzle<S>,
                memo: &mut Moves,
                parent: &S,
                direction: Direction,
                child: &S,
            ) {
                let change = $kind::change($puzzle, $homes, parent, direction, child);
                memo.0 = memo.0.wrapping_add_signed(change);
            }

            #[inline]
            fn estimate(&self, _: &SlidingPuzzle<S>, _: &S, memo: &Moves) -> Cost {
                memo.0.into()
            }

            fn is_consistent(&self) -> bool {
                true
            }

            fn validate(&$this, $puzzle: &SlidingPuzzle<S>) -> Result<(), String> {
                let _ = $puzzle;
                $validity
            }
        }
    };
}

heuristics!(Manhattan);
heuristics!(LinearConflict);

/// For each tile of a row or column that is at home in it, a bit for its home along that line; 0
/// for the others.
#[inline]
fn cards<S: Packing>(
    puzzle: &SlidingPuzzle<S>,
    homes: &Homes,
    state: &S,
    axis: usize,
    line: u8,
) -> impl Iterator<Item = u32> {
    let (size, steps) = (puzzle.size(), [puzzle.step(Direction::Down), 1]);
    let (mut cell, step) = (line * steps[axis], steps[1 - axis]);
    (0..[size.width(), size.height()][axis]).map(move |_| {
        let tile = puzzle.tile_in(state, cell);
        let home = homes.place(tile);
        cell = cell.wrapping_add(step);
        (u32::from(tile != 0) & u32::from(home[axis] == line)) << home[1 - axis]
    })
}

/// Counts the extra moves of a line: two for each tile outside a longest increasing subsequence of
/// their homes. Patience sorting finds those: each tile is a card, and they start no new pile.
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
