//! What a [`DistanceTable`](super::DistanceTable) holds.

use super::{Distance, GoalDistances, Origin};
use crate::collections::{Id, Store};
use crate::engine::edges::stored_form;
use crate::{Metric, Puzzle, Stats};

#[cfg_attr(
    not(feature = "serde"),
    expect(unreachable_pub, reason = "only saving exposes it")
)]
#[cfg_attr(
    feature = "serde",
    expect(missing_debug_implementations, reason = "no user can name it")
)]
pub struct TableContents<'a, P: Puzzle> {
    pub(super) puzzle: Held<'a, P>,
    pub(super) metric: Metric,
    pub(super) states: Store<P::State, ()>,
    pub(super) distances: GoalDistances,
    /// What holds for the states that it does not have.
    pub(super) outside: Distance,
    pub(super) origin: Origin<P>,
    /// Whether a move that was listed while it was built or loaded costs nothing.
    pub(super) has_free_move: bool,
    pub(super) stats: Stats,
}

pub(super) enum Held<'a, P> {
    Borrowed(&'a P),
    /// With the way to clone it, so that a table can be cloned whether or not its puzzle can.
    Owned(P, fn(&P) -> P),
}

impl<P: Puzzle> TableContents<'_, P> {
    #[inline]
    pub(super) fn puzzle(&self) -> &P {
        match &self.puzzle {
            Held::Borrowed(puzzle) => puzzle,
            Held::Owned(puzzle, _) => puzzle,
        }
    }

    /// The number of `state`, or of the state that stands for it.
    #[inline]
    pub(super) fn find(&self, state: &P::State) -> Option<Id> {
        let puzzle = self.puzzle();
        self.states.find(puzzle, &stored_form(puzzle, state))
    }

    pub(super) fn into_owned(self) -> TableContents<'static, P>
    where
        P: Clone + 'static,
    {
        TableContents {
            puzzle: Held::Owned(self.puzzle().clone(), P::clone),
            metric: self.metric,
            states: self.states,
            distances: self.distances,
            outside: self.outside,
            origin: self.origin,
            has_free_move: self.has_free_move,
            stats: self.stats,
        }
    }
}

impl<P: Puzzle> Clone for TableContents<'_, P> {
    fn clone(&self) -> Self {
        Self {
            puzzle: match &self.puzzle {
                Held::Borrowed(puzzle) => Held::Borrowed(puzzle),
                Held::Owned(puzzle, clone) => Held::Owned(clone(puzzle), *clone),
            },
            states: self.states.clone(),
            distances: self.distances.clone(),
            origin: self.origin.clone(),
            ..*self
        }
    }
}
