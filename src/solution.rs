//! What a successful search returns.

use std::{fmt, iter};

use crate::puzzle::{Cost, Puzzle};
use crate::stats::Stats;
use crate::weight::Weight;

/// The moves from a start to a goal, and what is known about them.
///
/// ```
/// # #[cfg(feature = "tiles")] {
/// use fewest::tiles::{Direction::*, SlidingPuzzle};
/// use fewest::{Guarantee, Search};
///
/// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
/// let start = puzzle.state(&"283104765".parse()?)?;
/// let solution = Search::new(&puzzle).bfs(&start)?;
///
/// assert_eq!(solution.moves(), [Up, Left, Down, Right]);
/// assert_eq!(solution.guarantee(), Guarantee::FewestMoves);
/// assert_eq!(solution.states(&puzzle, &start).count(), 5);
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Solution<M> {
    moves: Vec<M>,
    cost: Cost,
    guarantee: Guarantee,
    pub(crate) stats: Stats,
}

/// In what sense a [`Solution`] is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Guarantee {
    /// No solution has fewer moves. If moves differ in cost, a longer one may be cheaper.
    FewestMoves,
    /// No solution costs less, provided that the heuristic never overestimates.
    LeastCost,
    /// The cost is at most this factor times the least, provided that the heuristic never
    /// overestimates.
    WithinFactor(Weight),
    /// No solution costs less than this, provided that the heuristic never overestimates. The
    /// solution itself costs more, and may or may not be optimal.
    LowerBound(Cost),
    /// Nothing is known but that the moves solve the puzzle. Any solver says this if it has seen its
    /// heuristic overestimate.
    Unproved,
}

impl<M> Solution<M> {
    pub(crate) fn new(moves: Vec<M>, cost: Cost, guarantee: Guarantee, stats: Stats) -> Self {
        Self {
            moves,
            cost,
            guarantee,
            stats,
        }
    }

    /// The moves in the order of play; none if the start is a goal.
    #[must_use]
    pub fn moves(&self) -> &[M] {
        &self.moves
    }

    /// The moves, to keep.
    #[must_use]
    pub fn into_moves(self) -> Vec<M> {
        self.moves
    }

    /// The sum of the moves' [costs](Puzzle::cost).
    #[must_use]
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// In what sense this is the best solution.
    #[must_use]
    pub fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    /// A cost that no solution is below, by the [`guarantee`](Self::guarantee): the solution's own
    /// if that is the least, and 0 if the guarantee says nothing of costs.
    #[must_use]
    pub fn lower_bound(&self) -> Cost {
        match self.guarantee {
            Guarantee::LeastCost => self.cost,
            Guarantee::WithinFactor(weight) => weight.unscale(self.cost),
            Guarantee::LowerBound(cost) => cost,
            Guarantee::FewestMoves | Guarantee::Unproved => 0,
        }
    }

    /// The work that it took to find.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// The states along the way, from `start` to the goal, both included. Pass the puzzle and the
    /// start that were solved; [`replay`](crate::replay) is for moves that may not fit.
    ///
    /// If [closures](crate::from_fn) no longer list a step of the path, the states end before it.
    pub fn states<'a, P>(
        &'a self,
        puzzle: &'a P,
        start: &P::State,
    ) -> impl Iterator<Item = P::State> + use<'a, P, M>
    where
        P: Puzzle<Move = M>,
        M: Clone,
    {
        let mut moves = self.moves.iter().cloned();
        iter::successors(Some(start.clone()), move |state| {
            let mv = moves.next()?;
            if let Some((next, _)) = P::as_successor(&mv) {
                let leads_there =
                    |listed: &M| P::as_successor(listed).is_some_and(|to| to.0 == next);
                puzzle.moves(state).into_iter().find(leads_there)?;
            }
            Some(puzzle.apply(state, mv))
        })
    }
}

impl fmt::Display for Guarantee {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FewestMoves => f.write_str("fewest moves"),
            Self::LeastCost => f.write_str("least cost"),
            Self::WithinFactor(weight) => write!(f, "within a factor of {weight} of optimal"),
            Self::LowerBound(cost) => write!(f, "no solution costs less than {cost}"),
            Self::Unproved => f.write_str("not proved to be the best"),
        }
    }
}
