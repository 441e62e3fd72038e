//! Turning what a search found into moves that are known to be legal from the real start.
//!
//! A stored state holds no move, since that may be as large as the state. The moves are listed again
//! along the way, which also takes a way through symmetric states back to the real ones.

use super::Task;
use super::edges::{each_child, play_again, stored_form};
use crate::collections::fingerprint;
use crate::{Cost, Guarantee, Metric, Puzzle, SearchError, Solution, Stats};

/// Legal moves from one of the starts.
pub(crate) struct Route<P: Puzzle> {
    /// The place of the start.
    pub start: usize,
    pub moves: Vec<P::Move>,
    /// The fingerprint of each state, from the start on.
    trail: Vec<u64>,
    /// `None` if it overflows.
    pub cost: Option<Cost>,
    is_solved: bool,
}

impl<P: Puzzle> Clone for Route<P> {
    fn clone(&self) -> Self {
        Self {
            moves: self.moves.clone(),
            trail: self.trail.clone(),
            ..*self
        }
    }
}

/// The move from `here` to a state that is stored as `next`, with that state and the move's cost. Of
/// several, it is the first of the shortest.
pub(crate) fn move_towards<P: Puzzle>(
    puzzle: &P,
    here: &P::State,
    next: &P::State,
    metric: Metric,
) -> Option<(P::Move, P::State, Cost)> {
    let mut best: Option<(P::Move, P::State, Cost)> = None;
    let _ = each_child(puzzle, here, Metric::Cost, |mv, child, cost| {
        let leads_on = puzzle.canonical(&child).as_ref().unwrap_or(&child) == next;
        if leads_on && !matches!(best, Some((.., least)) if least <= cost) {
            best = Some((mv, child, cost));
        }
        if leads_on && metric == Metric::Moves {
            Err(())
        } else {
            Ok(())
        }
    });
    best
}

impl<P: Puzzle> Route<P> {
    /// The way through some stored `states`, the first of which stands for a start.
    pub(crate) fn through(
        task: Task<P>,
        states: &[&P::State],
        metric: Metric,
    ) -> Result<Self, SearchError> {
        let Task { puzzle, starts, .. } = task;
        let (&root, rest) = states.split_first().ok_or_else(Self::lost)?;
        let start = starts
            .iter()
            .position(|start| *stored_form(puzzle, start) == *root);
        let start = start.ok_or_else(Self::lost)?;
        let mut here = starts[start].clone();
        let mut route = Self::at(start, &here, rest.len());
        for next in rest {
            let (mv, child, cost) =
                move_towards(puzzle, &here, next, metric).ok_or_else(Self::lost)?;
            route.push(mv, &child, cost);
            here = child;
        }
        route.is_solved = puzzle.is_goal(&here);
        Ok(route)
    }

    /// The way by these `moves` from the start in that place. `fits` knows the child and the cost of
    /// the move in each place.
    pub(crate) fn by_moves(
        Task { puzzle, starts, .. }: Task<P>,
        start: usize,
        moves: &[P::Move],
        fits: impl Fn(usize, &P::State, Cost) -> bool,
    ) -> Result<Self, SearchError> {
        let mut here = starts[start].clone();
        let mut route = Self::at(start, &here, moves.len());
        for (place, &mv) in moves.iter().enumerate() {
            let played = play_again(puzzle, &here, mv, |child, cost| fits(place, child, cost));
            let (mv, child, cost) = played.ok_or_else(|| {
                SearchError::broken_rule(
                    "a move that the search took is not legal. `pruned_moves` must keep to `moves`, \
                     and equal states must have the same moves",
                )
            })?;
            route.push(mv, &child, cost);
            here = child;
        }
        route.is_solved = puzzle.is_goal(&here);
        Ok(route)
    }

    /// The error for a stored way that cannot be followed.
    pub(crate) fn lost() -> SearchError {
        SearchError::broken_rule(
            "a move that the search took cannot be played again. Equal or symmetric states must \
             have the same moves, and `predecessors` must agree with `moves`",
        )
    }

    /// With what follows for it if no solution costs less than `bound`.
    pub(crate) fn bounded_by(self, bound: Cost) -> (Self, Guarantee) {
        match self.cost {
            Some(cost) if cost <= bound => (self, Guarantee::LeastCost),
            _ => (self, Guarantee::LowerBound(bound)),
        }
    }

    /// No move yet from `state`, the start in that place, with room for `length` of them.
    pub(crate) fn at(start: usize, state: &P::State, length: usize) -> Self {
        let mut trail = Vec::with_capacity(length + 1);
        trail.push(fingerprint(state));
        Self {
            start,
            moves: Vec::with_capacity(length),
            trail,
            cost: Some(0),
            is_solved: false,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, mv: P::Move, child: &P::State, cost: Cost) {
        self.moves.push(mv);
        self.trail.push(fingerprint(child));
        self.cost = self.cost.and_then(|sum| sum.checked_add(cost));
    }

    /// The moves as a solution, though they may end at no goal. `None` if their cost overflows.
    pub(crate) fn into_way(self, guarantee: Guarantee, stats: Stats) -> Option<Solution<P::Move>> {
        Some(Solution::new(self.moves, self.cost?, guarantee, stats).along(self.trail))
    }

    /// The moves as a solution, if they end at a goal.
    pub(crate) fn into_solution(
        self,
        guarantee: Guarantee,
        stats: Stats,
    ) -> Result<Solution<P::Move>, SearchError> {
        if !self.is_solved {
            return Err(SearchError::broken_rule(
                "the moves that were found end at no goal. Equal or symmetric states must be goals \
                 alike, and `goals` must agree with `is_goal`",
            ));
        }
        self.into_way(guarantee, stats)
            .ok_or(SearchError::CostOverflow { stats })
    }
}
