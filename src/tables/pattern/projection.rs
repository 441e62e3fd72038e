//! A table as a heuristic for a larger puzzle.

use std::fmt;

use super::PatternTable;
use super::entries::EntryPlace;
use crate::rank::Ranking;
use crate::{Cost, Heuristic, Puzzle};

/// A [`PatternTable`] that is read through a projection; [`PatternTable::project`] makes one.
///
/// It finds and prefetches a state's entry when the state is made, and reads it only when the estimate
/// is asked for, so that the look-ups of a batch of nodes overlap.
pub struct Projected<R, F> {
    pub(super) table: PatternTable<R>,
    pub(super) projection: F,
}

impl<P: Puzzle, R: Ranking, F: Fn(&P::State) -> R::Item> Heuristic<P> for Projected<R, F> {
    type Memo = EntryPlace;

    #[inline]
    fn memo(&self, _: &P, state: &P::State) -> EntryPlace {
        let table = &*self.table.0;
        let index = table.ranking.rank(&(self.projection)(state));
        table.entries.view().prefetch(index)
    }

    #[inline]
    fn update(
        &self,
        puzzle: &P,
        memo: &mut EntryPlace,
        _: &P::State,
        _: P::Move,
        child: &P::State,
    ) {
        *memo = self.memo(puzzle, child);
    }

    #[inline]
    fn estimate(&self, _: &P, _: &P::State, &place: &EntryPlace) -> Cost {
        self.table.0.entries.view().read(place)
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
