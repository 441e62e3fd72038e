//! What a solver keeps for each size: the puzzle, the tables, and the schedule of stronger ones.

use std::sync::{Arc, Mutex, MutexGuard};

use super::schedule::Schedule;
use crate::budget::Budget;
use crate::error::{Limit, SearchError};
use crate::puzzle::{Puzzle, Reversible};
use crate::threads::lock;
use crate::tiles::board::Board;
use crate::tiles::moves::Direction;
use crate::tiles::packing::{Packed16, Packed25, Packed256};
use crate::tiles::pattern::db::PatternDb;
use crate::tiles::puzzle::{PuzzleError, SlidingPuzzle};

pub(super) struct Cache {
    pub goal: Board,
    pub puzzle: AnyPuzzle,
    contents: Mutex<Contents>,
    /// Held while a table is being made.
    pub building: Mutex<()>,
}

/// The puzzle with the smallest packing that holds it.
pub(super) enum AnyPuzzle {
    Packed16(SlidingPuzzle),
    Packed25(SlidingPuzzle<Packed25>),
    Packed256(SlidingPuzzle<Packed256>),
}

#[derive(Default)]
pub(super) struct Contents {
    pub tables: Tables,
    pub schedule: Schedule,
}

#[derive(Clone, Default)]
pub(super) struct Tables {
    pub patterns: Option<Arc<PatternDb>>,
    /// Whether those are the strongest preset that fits.
    pub are_strongest: bool,
    pub distances: Option<Arc<AllDistances>>,
}

impl Cache {
    pub(super) fn new(goal: Board) -> Result<Self, PuzzleError> {
        let puzzle = SlidingPuzzle::new(&goal)
            .map(AnyPuzzle::Packed16)
            .or_else(|_| SlidingPuzzle::with_packing(&goal).map(AnyPuzzle::Packed25))
            .or_else(|_| SlidingPuzzle::with_packing(&goal).map(AnyPuzzle::Packed256))?;
        Ok(Self {
            goal,
            puzzle,
            contents: Mutex::default(),
            building: Mutex::default(),
        })
    }

    pub(super) fn contents(&self) -> MutexGuard<'_, Contents> {
        lock(&self.contents)
    }

    /// The tables at hand, which stay alive for as long as a search holds them.
    pub(super) fn tables(&self) -> Tables {
        self.contents().tables.clone()
    }
}

impl Tables {
    pub(super) fn bytes(&self) -> u64 {
        let patterns = self.patterns.as_ref().map(|db| db.bytes());
        let distances = self.distances.as_ref().map(|t| t.bytes());
        patterns.unwrap_or(0) + distances.unwrap_or(0)
    }
}

pub(super) fn invalid(error: &PuzzleError) -> SearchError {
    let reason = error.to_string();
    SearchError::InvalidStart { reason }
}

/// No board of up to 10 cells needs more than 55 moves.
const UNSOLVABLE: u8 = u8::MAX;
/// The limits are looked at after this many states, which take under a millisecond.
const STATES_PER_LOOK: usize = 1 << 12;

/// The distance of every board of a small size, at a byte for each dense index.
///
/// That is a twentieth of a [`DistanceTable`](crate::DistanceTable). On 3×3 it stays in the cache,
/// where a solution is read without a miss.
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
