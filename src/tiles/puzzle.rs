//! The rules of sliding tiles, over any packing, with every hook for speed.

use std::fmt;

use super::board::{Board, parity};
use super::moves::Direction;
use super::packing::{Packed16, Packing, Stamp};
use super::places::{Cell, Homes};
use super::pruning;
use super::size::Size;
use crate::puzzle::{Puzzle, Reversible};

/// Boards of more cells have too many states for a dense index to be of use.
const MAX_INDEXED_CELLS: u8 = 12;

/// For each tile, a 1 in the four bits of every larger one.
const LARGER: [u64; 16] = {
    let (mut larger, mut tile) = ([0; _], 0);
    while tile < 16 {
        larger[tile] = 0x1111_1111_1111_1110 << (4 * tile);
        tile += 1;
    }
    larger
};

/// Sliding tiles with a given goal, as a [`Puzzle`] for [`Search`](crate::Search).
///
/// [`Solver`](super::Solver) is simpler to use if you only want answers.
///
/// ```
/// use fewest::Search;
/// use fewest::tiles::{Board, Manhattan, SlidingPuzzle};
///
/// let goal: Board = "123804765".parse()?;
/// let puzzle = SlidingPuzzle::new(&goal)?;
/// let start = puzzle.state(&"283104765".parse()?)?;
///
/// assert_eq!(Search::new(&puzzle).astar(&start, &Manhattan)?.cost(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SlidingPuzzle<S: Packing = Packed16> {
    goal: Board,
    goal_state: S,
    goal_parity: bool,
    stamp: Stamp,
    homes: Homes,
    /// It spans every `u8`, so that reading it needs no bounds check.
    cells: [Cell; 256],
    /// What a move in each direction adds to the blank's cell, modulo 256.
    steps: [u8; 4],
    /// What each cell's digit is worth in the dense index.
    digit_values: [usize; MAX_INDEXED_CELLS as usize],
}

/// What a move does: `tile` slides `from` a cell `to` the one that the blank leaves.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub tile: u8,
    pub from: u8,
    pub to: u8,
}

impl SlidingPuzzle {
    /// The puzzle of reaching `goal`, for boards of up to 16 cells.
    ///
    /// # Errors
    /// If the goal has more cells; [`with_packing`](Self::with_packing) takes those.
    pub fn new(goal: &Board) -> Result<Self, PuzzleError> {
        Self::with_packing(goal)
    }
}

impl<S: Packing> SlidingPuzzle<S> {
    /// The puzzle of reaching `goal`, with states of the type `S`.
    ///
    /// ```
    /// use fewest::tiles::{Goal, Packed25, Size, SlidingPuzzle};
    ///
    /// let goal = Goal::BlankLast.board(Size::new(5, 5)?);
    /// let puzzle = SlidingPuzzle::<Packed25>::with_packing(&goal)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the goal has more cells than `S` holds.
    #[expect(clippy::cast_possible_truncation, reason = "a side is at most 16")]
    pub fn with_packing(goal: &Board) -> Result<Self, PuzzleError> {
        let size = goal.size();
        let width = size.width() as u8;
        let stamp = Stamp(width - 1);
        let max_cells = S::capacity(stamp);
        if size.cells() > max_cells {
            return Err(PuzzleError::TooLarge { size, max_cells });
        }
        let mut cells = [Cell::default(); _];
        for (number, cell) in cells.iter_mut().enumerate().take(size.cells()) {
            *cell = Cell::new(size, number);
        }
        Ok(Self {
            goal: goal.clone(),
            goal_state: S::pack(goal.tiles(), stamp),
            goal_parity: parity(size, goal.tiles()),
            stamp,
            homes: Homes::new(goal),
            cells,
            digit_values: std::array::from_fn(|cell| match size.cells().saturating_sub(cell + 1) {
                later @ 1..12 => (1..=later).product(),
                _ => 0,
            }),
            steps: [width.wrapping_neg(), u8::MAX, width, 1],
        })
    }

    /// The solved board.
    #[must_use]
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// Packs a board for searching. The state means the same in every puzzle of this size, and is
    /// refused as a start by those of other sizes.
    ///
    /// # Errors
    /// If the board and the goal differ in size.
    pub fn state(&self, board: &Board) -> Result<S, PuzzleError> {
        let (goal, size) = (self.size(), board.size());
        if size != goal {
            return Err(PuzzleError::WrongSize { board: size, goal });
        }
        Ok(S::pack(board.tiles(), self.stamp))
    }

    /// Unpacks a state.
    ///
    /// # Errors
    /// If the state comes from a puzzle of another size.
    pub fn board(&self, state: &S) -> Result<Board, PuzzleError> {
        let goal = self.size();
        let tiles: Vec<_> = self.tiles(state).collect();
        Board::new(goal, &tiles)
            .ok()
            .filter(|_| S::pack(&tiles, self.stamp) == *state)
            .ok_or(PuzzleError::ForeignState { goal })
    }

    #[inline]
    pub(super) fn size(&self) -> Size {
        self.goal.size()
    }

    /// The tiles of a state, row by row, with 0 for the blank. Unlike [`board`](Self::board), it
    /// neither allocates nor checks that the state is of this size.
    #[inline]
    pub fn tiles(&self, state: &S) -> impl Iterator<Item = u8> {
        #[expect(clippy::cast_possible_truncation, reason = "there are 256 at most")]
        (0..self.size().cells()).map(move |cell| self.tile_in(state, cell as u8))
    }

    /// The tile in a cell of a state, or `None` past the end of the board. Cells are numbered row
    /// by row from 0.
    ///
    /// With [`blank`](Self::blank), it tells an incremental heuristic what a move has changed:
    ///
    /// ```
    /// use fewest::tiles::{Direction, Packed16, SlidingPuzzle};
    /// use fewest::{Cost, Heuristic, Search};
    ///
    /// /// The number of tiles that are not at home.
    /// struct Misplaced;
    ///
    /// impl Heuristic<SlidingPuzzle> for Misplaced {
    ///     type Memo = u8;
    ///
    ///     fn memo(&self, puzzle: &SlidingPuzzle, state: &Packed16) -> u8 {
    ///         let pairs = puzzle.tiles(state).zip(puzzle.goal().tiles());
    ///         pairs.map(|(tile, &wanted)| u8::from(tile != 0 && tile != wanted)).sum()
    ///     }
    ///     fn update(
    ///         &self, puzzle: &SlidingPuzzle, count: &mut u8,
    ///         parent: &Packed16, _: Direction, child: &Packed16,
    ///     ) {
    ///         let (from, to) = (puzzle.blank(child), puzzle.blank(parent));
    ///         let is_home = |cell| puzzle.tile(child, to) == Some(puzzle.goal().tiles()[cell]);
    ///         *count = *count + u8::from(is_home(from)) - u8::from(is_home(to));
    ///     }
    ///     fn estimate(&self, _: &SlidingPuzzle, _: &Packed16, count: &u8) -> Cost {
    ///         Cost::from(*count)
    ///     }
    /// }
    ///
    /// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
    /// let start = puzzle.state(&"270683451".parse()?)?;
    /// assert_eq!(Search::new(&puzzle).idastar(&start, &Misplaced)?.cost(), 22);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn tile(&self, state: &S, cell: usize) -> Option<u8> {
        let on_board = u8::try_from(cell)
            .ok()
            .filter(|_| cell < self.size().cells());
        on_board.map(|cell| self.tile_in(state, cell))
    }

    /// The cell of a state's blank.
    #[inline]
    pub fn blank(&self, state: &S) -> usize {
        state.blank(self.stamp).into()
    }

    #[inline]
    pub(super) fn tile_in(&self, state: &S, cell: u8) -> u8 {
        state.tile(cell, self.stamp)
    }

    #[inline]
    fn walls(&self, state: &S) -> u32 {
        self.cells[self.blank(state)].walls.into()
    }

    /// The row and the column of a cell.
    #[inline]
    pub(super) fn place(&self, cell: u8) -> [u8; 2] {
        self.cells[usize::from(cell)].place
    }

    #[inline]
    pub(super) fn homes(&self) -> &Homes {
        &self.homes
    }

    /// What a move in `direction` adds to a cell's number, modulo 256.
    #[inline]
    pub(super) fn step(&self, direction: Direction) -> u8 {
        self.steps[direction as usize]
    }

    #[inline]
    pub(super) fn slide(&self, state: &S, direction: Direction) -> Slide {
        let to = state.blank(self.stamp);
        let from = self.cells[usize::from(to)].next[direction as usize];
        let tile = self.tile_in(state, from);
        Slide { tile, from, to }
    }

    /// 1 if a move takes its tile away from home, and -1 if towards it.
    #[inline]
    pub(super) fn change_in_distance(
        &self,
        homes: &Homes,
        slide: Slide,
        direction: Direction,
    ) -> i16 {
        let to = self.cells[usize::from(slide.to)].ranks[direction as usize];
        2 * i16::from(homes.rank(slide.tile, direction) > to) - 1
    }
}

impl<S: Packing> Puzzle for SlidingPuzzle<S> {
    type State = S;
    type Move = Direction;

    #[inline]
    fn moves(&self, state: &S) -> impl IntoIterator<Item = Direction> {
        Direction::all_but(self.walls(state))
    }

    #[inline]
    fn apply(&self, state: &S, direction: Direction) -> S {
        let Slide { from, to, .. } = self.slide(state, direction);
        state.slide(from, to, self.stamp)
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        *state == self.goal_state
    }

    fn validate(&self, state: &S) -> Result<(), String> {
        self.board(state).map(drop).map_err(|why| why.to_string())
    }

    fn is_unsolvable(&self, state: &S) -> bool {
        self.board(state)
            .is_ok_and(|board| parity(board.size(), board.tiles()) != self.goal_parity)
    }

    #[inline]
    fn undo(&self, _: &S, direction: Direction) -> Option<Direction> {
        Some(direction.opposite())
    }

    #[inline]
    fn pruned_moves(&self, state: &S, history: u32) -> impl IntoIterator<Item = (Direction, u32)> {
        // A history includes the directions that leave the board, so that the number of moves is known
        // early. If the caller passes one for another state, those directions are added here.
        let mut history = history;
        if self.walls(state) & !history != 0 {
            // Without `black_box`, the compiler would drop the test, and every node would wait for the
            // look-up of its walls.
            history |= std::hint::black_box(self.walls(state));
        }
        let next_walls = &self.cells[self.blank(state)].next_walls;
        pruning::moves(history).map(|(direction, history)| {
            (
                direction,
                history | u32::from(next_walls[direction as usize]),
            )
        })
    }

    fn start_pruning(&self, start: &S, expanded: u64) -> u32 {
        pruning::start(expanded) | self.walls(start)
    }

    #[inline]
    fn needs_cycle_check(&self) -> bool {
        false
    }

    fn index_count(&self) -> Option<usize> {
        let cells = self.size().cells();
        (cells <= MAX_INDEXED_CELLS.into()).then(|| (1..=cells).product())
    }

    /// The rank of the board among all permutations, solvable or not.
    // Out of line, it makes BFS on 3×3 boards a tenth slower.
    #[inline(always)]
    fn index(&self, state: &S) -> usize {
        // Four bits for each tile: how many smaller ones are still to come.
        let mut smaller = 0xFEDC_BA98_7654_3210_u64;
        let mut digit = |cell: u8| {
            let tile = self.tile_in(state, cell) % 16;
            let digit = (smaller >> (4 * tile) & 15) as usize;
            smaller = smaller.wrapping_sub(LARGER[usize::from(tile)]);
            digit * self.digit_values[usize::from(cell)]
        };
        // Loops of a fixed length unroll, and the digits past a board's end are worth nothing.
        let rank: usize = (0..8).map(&mut digit).sum();
        if self.digit_values[8] == 0 {
            return rank;
        }
        rank + (8..MAX_INDEXED_CELLS - 1).map(digit).sum::<usize>()
    }

    #[inline]
    fn heap_bytes(&self, state: &S) -> usize {
        state.heap_bytes(self.stamp)
    }
}

impl<S: Packing> Reversible for SlidingPuzzle<S> {
    fn goals(&self) -> impl IntoIterator<Item = S> {
        [self.goal_state.clone()]
    }

    #[inline]
    fn predecessors(&self, state: &S) -> impl IntoIterator<Item = (S, Direction)> {
        let moves = self.moves(state).into_iter();
        moves.map(move |direction| (self.apply(state, direction), direction.opposite()))
    }
}

impl<S: Packing> fmt::Debug for SlidingPuzzle<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SlidingPuzzle")
            .field("goal", &self.goal)
            .finish_non_exhaustive()
    }
}

/// A board or a state does not suit a [`SlidingPuzzle`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PuzzleError {
    /// The goal has more cells than the packing holds.
    #[error(
        "a {size} board has more than the {max_cells} cells that this packing holds; \
         use `Solver`, or `SlidingPuzzle::with_packing` with a larger one"
    )]
    #[non_exhaustive]
    TooLarge {
        /// The goal's size.
        size: Size,
        /// The most cells that the packing holds.
        max_cells: usize,
    },
    /// The board and the goal differ in size.
    #[error("the board is {board}, but the goal is {goal}")]
    #[non_exhaustive]
    WrongSize {
        /// The board's size.
        board: Size,
        /// The goal's size.
        goal: Size,
    },
    /// The state comes from a puzzle of another size.
    #[error("the state comes from a puzzle of another size than {goal}")]
    #[non_exhaustive]
    ForeignState {
        /// The goal's size.
        goal: Size,
    },
}
