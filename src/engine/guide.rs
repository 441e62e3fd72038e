//! What steers a best-first search, and the most promising state that it has seen.

use super::measure::Measure;
use crate::collections::{Id, NO_ID};
use crate::{Cost, Heuristic, Puzzle};

/// A puzzle, with the heuristic and the measure that a search of it goes by.
pub(crate) struct Guide<'g, P, H: ?Sized, M> {
    pub puzzle: &'g P,
    pub heuristic: &'g H,
    pub measure: M,
}

impl<'g, P, H: ?Sized, M: Measure> Guide<'g, P, H, M> {
    #[inline]
    pub(crate) fn new(puzzle: &'g P, heuristic: &'g H, measure: M) -> Self {
        Self {
            puzzle,
            heuristic,
            measure,
        }
    }
}

impl<P, H: ?Sized, M: Copy> Clone for Guide<'_, P, H, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, H: ?Sized, M: Copy> Copy for Guide<'_, P, H, M> {}

/// The heuristic that makes A* Dijkstra's algorithm.
#[derive(Clone, Copy)]
pub(crate) struct Zero;

impl<P: Puzzle> Heuristic<P> for Zero {
    type Memo = ();

    #[inline]
    fn memo(&self, _: &P, _: &P::State) {}

    #[inline]
    fn estimate(&self, _: &P, _: &P::State, (): &()) -> Cost {
        0
    }
}

/// The state with the lowest estimate so far, and among those the cheapest to reach.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    h: Cost,
    g: Cost,
    id: Id,
}

impl Nearest {
    pub(crate) const NONE: Self = Self {
        h: Cost::MAX,
        g: 0,
        id: NO_ID,
    };

    #[inline]
    pub(crate) fn offer(&mut self, id: Id, g: Cost, h: Cost) {
        if h <= self.h && (h < self.h || g < self.g) {
            *self = Self { h, g, id };
        }
    }

    pub(crate) fn get(self) -> Option<Id> {
        (self.id != NO_ID).then_some(self.id)
    }
}
