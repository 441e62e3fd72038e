//! The distance of every board of a small size, at a byte for each dense index.
//!
//! That is a twentieth of the [`DistanceTable`] that it is taken from. On 3×3 it stays in the cache,
//! where a solution is read without a miss.

use crate::budget::{Budget, Limits};
use crate::tiles::{Direction, Packed16, SlidingPuzzle};
use crate::{DistanceTable, Metric, Puzzle, Search, SearchError};

/// No board of up to 10 cells needs more than 55 moves.
const UNSOLVABLE: u8 = u8::MAX;

pub(super) struct AllDistances(Vec<u8>);

impl AllDistances {
    pub(super) fn build(puzzle: &SlidingPuzzle, limits: Limits) -> Result<Self, SearchError> {
        let (mut budget, count) = (Budget::new(&limits), puzzle.index_count().unwrap_or(0));
        let filled = budget.memory.filled(UNSOLVABLE, count);
        let mut distances = filled.map_err(|limit| budget.stopped(limit))?;
        let search = Search::with_limits(puzzle, limits).max_memory(budget.memory.left());
        let table = DistanceTable::from_goals(&search, Metric::Moves)?;
        for distance in 0..UNSOLVABLE {
            for state in table.states_at(distance.into()) {
                distances[puzzle.index(state)] = distance;
            }
        }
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
