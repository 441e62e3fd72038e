//! What a successful search returns.

use std::{fmt, iter};

use crate::collections::fingerprint;
use crate::engine::edges::recognise;
use crate::{Cost, Puzzle, Stats, Weight};

/// The moves from a start to a goal, and what is known about them.
///
/// ```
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
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Solution<M> {
    moves: Vec<M>,
    cost: Cost,
    guarantee: Guarantee,
    pub(crate) stats: Stats,
    #[cfg_attr(feature = "serde", serde(skip))]
    trail: Trail,
}

/// The fingerprint of each state of a solution, if they are known. It is no part of its value.
#[derive(Clone, Default, Eq)]
struct Trail(Vec<u64>);

impl PartialEq for Trail {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// In what sense a [`Solution`] is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Guarantee {
    /// No solution has fewer moves. If moves differ in cost, a longer one may be cheaper.
    FewestMoves,
    /// No solution costs less, provided that the heuristic never overestimates. From
    /// [bidirectional A\*](crate::Search::bidirectional_astar), both heuristics must be consistent.
    LeastCost,
    /// The cost is at most this factor times the least, provided that the heuristic never
    /// overestimates.
    WithinFactor(Weight),
    /// No solution costs less than this, provided that the heuristic never overestimates. The
    /// solution itself costs more, and may or may not be optimal.
    LowerBound(Cost),
    /// Nothing is known but that the moves solve the puzzle.
    Unproved,
}

impl<M> Solution<M> {
    pub(crate) fn new(moves: Vec<M>, cost: Cost, guarantee: Guarantee, stats: Stats) -> Self {
        Self {
            moves,
            cost,
            guarantee,
            stats,
            trail: Trail::default(),
        }
    }

    /// The same, with the fingerprints of its states.
    pub(crate) fn along(self, trail: Vec<u64>) -> Self {
        let trail = Trail(trail);
        Self { trail, ..self }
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
    /// With [closures](crate::from_fn), a move is only a place among the successors, so each state is
    /// recognised by its hash. The path is thus the one that was found even if the successors now come
    /// in another order, or others have come or gone. If a step of the path itself has gone, the states
    /// end before it. This takes a `Hash` that tells a state's successors apart, as a derived one
    /// does. A solution that has been through `serde` has only the places.
    pub fn states<'a, P>(
        &'a self,
        puzzle: &'a P,
        start: &P::State,
    ) -> impl Iterator<Item = P::State> + use<'a, P, M>
    where
        P: Puzzle<Move = M>,
        M: Copy,
    {
        let trail = self.trail.0.split_first();
        let trail = trail.filter(|&(&first, _)| first == fingerprint(start));
        let mut trail = trail.map_or(&[][..], |(_, rest)| rest).iter();
        let mut moves = self.moves.iter();
        iter::successors(Some(start.clone()), move |state| {
            let mv = *moves.next()?;
            match trail.next() {
                Some(&next) => recognise_state(puzzle, state, mv, next),
                None => Some(puzzle.apply(state, mv)),
            }
        })
    }
}

/// The state that `mv` led to, which had this `print`.
fn recognise_state<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    mv: P::Move,
    print: u64,
) -> Option<P::State> {
    match puzzle.list_children(state) {
        Some(children) => Some(recognise(children, &mv, |child, _| fingerprint(child) == print)?.1),
        None => Some(puzzle.apply(state, mv)),
    }
}

#[expect(
    clippy::missing_fields_in_debug,
    reason = "the trail is no part of its value"
)]
impl<M: fmt::Debug> fmt::Debug for Solution<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("moves", &self.moves)
            .field("cost", &self.cost)
            .field("guarantee", &self.guarantee)
            .field("stats", &self.stats)
            .finish()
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
