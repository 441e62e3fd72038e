//! The distance of every board of a small size, at a byte for each dense index.
//!
//! That is a twentieth of a [`DistanceTable`](crate::DistanceTable). On 3×3 it stays in the cache,
//! where a solution is read without a miss.

use crate::budget::Budget;
use crate::tiles::{Direction, Packed16, SlidingPuzzle};
use crate::{Limit, Puzzle, Reversible};

/// No board of up to 10 cells needs more than 55 moves.
const UNSOLVABLE: u8 = u8::MAX;
/// The limits are looked at after this many states, which take under a millisecond.
const STATES_PER_LOOK: usize = 1 << 12;

pub(super) struct AllDistances(Vec<u8>);

impl AllDistances {
    /// Fills the bytes breadth-first from the goal. They also tell which states have been seen.
    pub(super) fn build(puzzle: &SlidingPuzzle, budget: &mut Budget) -> Result<Self, Limit> {
        let count = puzzle.index_count().unwrap_or(0);
        let solvable = count / 2;
        let mut distances = budget.memory.filled(UNSOLVABLE, count)?;
        let mut queue = budget.memory.table(solvable)?;
        queue.extend(puzzle.goals());
        distances[puzzle.index(&queue[0])] = 0;
        for done in 0..solvable {
            if done.is_multiple_of(STATES_PER_LOOK) {
                #[expect(clippy::cast_precision_loss, reason = "it is only shown")]
                budget.watch.report_built(done as f64 / solvable as f64)?;
            }
            let state = queue[done];
            let distance = distances[puzzle.index(&state)];
            for (parent, _) in puzzle.predecessors(&state) {
                let known = &mut distances[puzzle.index(&parent)];
                if *known == UNSOLVABLE {
                    *known = distance + 1;
                    queue.push(parent);
                }
            }
        }
        budget.watch.report_built(1.0)?;
        Ok(Self(distances))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.len() as u64
    }

    /// The first optimal solution in move order, if there is one.
    pub(super) fn moves(
        &self,
        puzzle: &SlidingPuzzle,
        mut state: Packed16,
    ) -> Option<Vec<Direction>> {
        let length = Some(self.0[puzzle.index(&state)]).filter(|&d| d != UNSOLVABLE)?;
        let mut moves: Vec<Direction> = Vec::with_capacity(length.into());
        for left in (0..length).rev() {
            let undo = moves.last().map(|mv| mv.opposite());
            let onward = puzzle
                .moves(&state)
                .into_iter()
                .filter(|&mv| Some(mv) != undo);
            let (mv, next) = onward
                .map(|mv| (mv, puzzle.apply(&state, mv)))
                .find(|(_, next)| self.0[puzzle.index(next)] == left)?;
            moves.push(mv);
            state = next;
        }
        Some(moves)
    }
}
