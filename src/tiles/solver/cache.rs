//! What a solver keeps for each size: the puzzle, the tables, and the schedule of stronger ones.

use std::sync::{Arc, Mutex, MutexGuard};

use super::distances::AllDistances;
use super::schedule::Schedule;
use super::{Solver, invalid};
use crate::SearchError;
use crate::threads::lock;
use crate::tiles::{Board, Packed25, Packed256, PatternDb, PuzzleError, Size, SlidingPuzzle};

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
    fn new(goal: Board) -> Result<Self, PuzzleError> {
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
    fn bytes(&self) -> u64 {
        let patterns = self.patterns.as_ref().map(|db| db.bytes());
        let distances = self.distances.as_ref().map(|t| t.bytes());
        patterns.unwrap_or(0) + distances.unwrap_or(0)
    }
}

impl Solver {
    /// The cache for boards of this size, unless the goal has another.
    pub(super) fn cache(&self, size: Size) -> Result<Arc<Cache>, SearchError> {
        let mut caches = lock(&self.caches);
        if let Some(cache) = caches.iter().find(|cache| cache.goal.size() == size) {
            return Ok(Arc::clone(cache));
        }
        let goal = self.goal.board(size);
        if goal.size() != size {
            let (board, goal) = (size, goal.size());
            return Err(invalid(&PuzzleError::WrongSize { board, goal }));
        }
        let cache = Arc::new(Cache::new(goal).map_err(|error| invalid(&error))?);
        caches.push(Arc::clone(&cache));
        Ok(cache)
    }

    /// The memory that the tables of all sizes leave.
    pub(super) fn free_memory(&self) -> usize {
        let caches = lock(&self.caches);
        let held: u64 = caches.iter().map(|c| c.contents().tables.bytes()).sum();
        self.limits
            .memory_or_default()
            .saturating_sub(held.try_into().unwrap_or(usize::MAX))
    }
}
