//! Playing and checking a list of moves from any source.

use crate::engine::moves::play;
use crate::puzzle::{Cost, Puzzle};

/// Where a list of legal moves leads. [`replay`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay<S> {
    end: S,
    cost: Cost,
    is_solved: bool,
}

/// Why a list of moves cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError<M> {
    /// A move is not legal where it is played. The message counts moves from 1.
    #[error("move {} ({mv:?}) is not legal", index + 1)]
    #[non_exhaustive]
    IllegalMove {
        /// Its place in the list, from 0.
        index: usize,
        /// The move.
        mv: M,
    },
    /// The sum of the costs does not fit a [`Cost`].
    #[error("the cost overflows at move {}", index + 1)]
    #[non_exhaustive]
    CostOverflow {
        /// The place in the list, from 0, of the first move that does not fit.
        index: usize,
    },
    /// [`Puzzle::validate`] refused the start.
    #[error("invalid start: {reason}")]
    #[non_exhaustive]
    InvalidStart {
        /// What the puzzle said.
        reason: String,
    },
}

/// Plays `moves` from `start`, checking that each is legal.
///
/// ```
/// # #[cfg(feature = "tiles")] {
/// use fewest::tiles::{Direction::*, SlidingPuzzle};
///
/// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
/// let start = puzzle.state(&"283104765".parse()?)?;
///
/// assert!(fewest::replay(&puzzle, &start, &[Up, Left, Down, Right])?.is_solved());
/// let error = fewest::replay(&puzzle, &start, &[Up, Up]).unwrap_err();
/// assert_eq!(error.to_string(), "move 2 (Up) is not legal");
/// # }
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
    let mut end = start.clone();
    let mut cost = 0;
    for (index, mv) in moves.iter().enumerate() {
        let Some((next, step)) = play(puzzle, &end, mv) else {
            let mv = mv.clone();
            return Err(ReplayError::IllegalMove { index, mv });
        };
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
