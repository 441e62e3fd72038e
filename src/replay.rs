//! Playing and checking a list of moves from any source.

use std::{error::Error, fmt};

use crate::engine::edges::play;
use crate::{Cost, Puzzle};

/// Where a list of legal moves leads. [`replay`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay<S> {
    end: S,
    cost: Cost,
    is_solved: bool,
}

/// Why a list of moves cannot be played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReplayError<M> {
    /// A move is not legal where it is played. The message counts moves from 1.
    #[non_exhaustive]
    IllegalMove {
        /// Its place in the list, from 0.
        index: usize,
        /// The move.
        mv: M,
    },
    /// The sum of the costs does not fit a [`Cost`].
    #[non_exhaustive]
    CostOverflow {
        /// The place in the list, from 0, of the first move that does not fit.
        index: usize,
    },
    /// [`Puzzle::validate`] refused the start.
    #[non_exhaustive]
    InvalidStart {
        /// What the puzzle said.
        reason: String,
    },
}

impl<M: fmt::Debug> fmt::Display for ReplayError<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IllegalMove { index, mv } => {
                write!(f, "move {} ({mv:?}) is not legal", index + 1)
            }
            Self::CostOverflow { index } => write!(f, "the cost overflows at move {}", index + 1),
            Self::InvalidStart { reason } => write!(f, "invalid start: {reason}"),
        }
    }
}

impl<M: fmt::Debug> Error for ReplayError<M> {}

/// Plays `moves` from `start`, checking that each is legal.
///
/// ```
/// use fewest::tiles::{Direction::*, SlidingPuzzle};
///
/// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
/// let start = puzzle.state(&"283104765".parse()?)?;
///
/// assert!(fewest::replay(&puzzle, &start, &[Up, Left, Down, Right])?.is_solved());
/// let error = fewest::replay(&puzzle, &start, &[Up, Up]).unwrap_err();
/// assert_eq!(error.to_string(), "move 2 (Up) is not legal");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// At the first illegal move, if the cost overflows, or if the puzzle refuses the start.
pub fn replay<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    moves: &[P::Move],
) -> Result<Replay<P::State>, ReplayError<P::Move>> {
    puzzle
        .validate(start)
        .map_err(|reason| ReplayError::InvalidStart { reason })?;
    let (mut end, mut cost) = (start.clone(), 0);
    for (index, &mv) in moves.iter().enumerate() {
        let (next, step) = play(puzzle, &end, mv).ok_or(ReplayError::IllegalMove { index, mv })?;
        cost = Cost::checked_add(cost, step).ok_or(ReplayError::CostOverflow { index })?;
        end = next;
    }
    let is_solved = puzzle.is_goal(&end);
    Ok(Replay {
        end,
        cost,
        is_solved,
    })
}

impl<S> Replay<S> {
    /// The state after the last move.
    #[must_use]
    pub fn end(&self) -> &S {
        &self.end
    }

    /// The sum of the moves' costs.
    #[must_use]
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// Whether the last state is a goal.
    #[must_use]
    pub fn is_solved(&self) -> bool {
        self.is_solved
    }
}
