//! What a distance counts.

use crate::puzzle::Cost;
use crate::solution::Guarantee;

/// What distances count, in a [`DistanceTable`](crate::DistanceTable) or
/// [from a start](crate::Search::distances).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Moves, whatever they cost.
    Moves,
    /// The sum of the moves' [costs](crate::Puzzle::cost).
    Cost,
}

impl Metric {
    /// The length of a move that has this `cost`.
    #[inline]
    pub(crate) fn length(self, cost: impl FnOnce() -> Cost) -> Cost {
        match self {
            Self::Moves => 1,
            Self::Cost => cost(),
        }
    }

    /// What is known of a shortest way.
    pub(crate) fn guarantee(self) -> Guarantee {
        match self {
            Self::Moves => Guarantee::FewestMoves,
            Self::Cost => Guarantee::LeastCost,
        }
    }
}
