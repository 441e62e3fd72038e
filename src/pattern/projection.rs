//! A table as a heuristic for a larger puzzle.

use std::fmt;

use super::PatternTable;
use crate::rank::Ranking;
use crate::{Cost, Heuristic, Puzzle};

/// A [`PatternTable`] that is read through a projection; [`PatternTable::project`] makes one.
///
/// Its memo is the number of an entry. It prefetches the entry when the memo is made, and reads it
/// when the estimate is asked for, so that the look-ups of a batch of nodes overlap.
pub struct Projected<R, F> {
    pub(super) table: PatternTable<R>,
    pub(super) projection: F,
}

impl<P: Puzzle, R: Ranking, F: Fn(&P::State) -> R::Item> Heuristic<P> for Projected<R, F> {
    type Memo = usize;

    #[inline(always)]
    fn memo(&self, _: &P, state: &P::State) -> usize {
        let table = &*self.table.0;
        let index = table.ranking.rank(&(self.projection)(state));
        table.entries.view().prefetch(index);
        index
    }

    #[inline(always)]
    fn update(&self, puzzle: &P, memo: &mut usize, _: &P::State, _: P::Move, child: &P::State) {
        *memo = self.memo(puzzle, child);
    }

    #[inline(always)]
    fn estimate(&self, _: &P, _: &P::State, &index: &usize) -> Cost {
        self.table.0.entries.view().get(index)
    }
}

impl<R, F: Clone> Clone for Projected<R, F> {
    fn clone(&self) -> Self {
        Self {
            table: self.table.clone(),
            projection: self.projection.clone(),
        }
    }
}

impl<R, F> fmt::Debug for Projected<R, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Projected")
            .field("table", &self.table)
            .finish_non_exhaustive()
    }
}
