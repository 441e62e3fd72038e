//! Turning what a search found into moves that are known to be legal from the real start.
//!
//! A stored state holds no move, since that may be as large as the state. The moves are listed again
//! along the way, which also takes a way through symmetric states back to the real ones.

use super::Task;
use crate::engine::edges::{each_child, play, stored_form};
use crate::{Cost, Guarantee, Metric, Puzzle, SearchError, Solution, Stats};

/// Legal moves from one of the starts.
pub(crate) struct Route<P: Puzzle> {
    /// The place of the start.
    pub start: usize,
    pub moves: Vec<P::Move>,
    /// `None` if it overflows.
    pub cost: Option<Cost>,
    is_solved: bool,
}

impl<P: Puzzle> Clone for Route<P> {
    fn clone(&self) -> Self {
        let moves = self.moves.clone();
        Self { moves, ..*self }
    }
}

impl<P: Puzzle> Route<P> {
    /// The way through some stored `states`, the first of which stands for a start. Where several
    /// moves lead on, it takes the first of the shortest.
    pub(crate) fn through<'s>(
        Task { puzzle, starts }: Task<P>,
        mut states: impl Iterator<Item = &'s P::State>,
        metric: Metric,
    ) -> Result<Self, SearchError>
    where
        P::State: 's,
    {
        let root = states.next();
        let start = (starts.iter()).position(|start| Some(&*stored_form(puzzle, start)) == root);
        let mut route = Self::at(start.ok_or_else(Self::lost)?, states.size_hint().0);
        let mut here = starts[route.start].clone();
        for next in states {
            let mut best: Option<(P::Move, P::State, Cost)> = None;
            let _ = each_child(puzzle, &here, Metric::Cost, |mv, child, cost| {
                if best.as_ref().is_none_or(|best| cost < best.2)
                    && *stored_form(puzzle, &child) == *next
                {
                    best = Some((mv, child, cost));
                    if metric == Metric::Moves {
                        return Err(());
                    }
                }
                Ok(())
            });
            let (mv, child, cost) = best.ok_or_else(Self::lost)?;
            route.push(mv, cost);
            here = child;
        }
        route.is_solved = puzzle.is_goal(&here);
        Ok(route)
    }

    /// The way by these `moves` from the start in that place.
    pub(crate) fn by_moves(
        Task { puzzle, starts }: Task<P>,
        start: usize,
        moves: &[P::Move],
    ) -> Result<Self, SearchError> {
        let (mut route, mut here) = (Self::at(start, moves.len()), starts[start].clone());
        for &mv in moves {
            let (child, cost) = play(puzzle, &here, mv).ok_or_else(|| {
                SearchError::broken_rule(
                    "a move that the search took is not legal. `pruned_moves` must keep to `moves`, \
                     and equal states must have the same moves",
                )
            })?;
            route.push(mv, cost);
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

    fn at(start: usize, length: usize) -> Self {
        Self {
            start,
            moves: Vec::with_capacity(length),
            cost: Some(0),
            is_solved: false,
        }
    }

    fn push(&mut self, mv: P::Move, cost: Cost) {
        self.moves.push(mv);
        self.cost = self.cost.and_then(|sum| sum.checked_add(cost));
    }

    /// The one place where a solution is made, so that none fails to solve.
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
        let cost = self.cost.ok_or(SearchError::CostOverflow { stats })?;
        Ok(Solution::new(self.moves, cost, guarantee, stats))
    }
}
