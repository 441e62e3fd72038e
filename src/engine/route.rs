//! Turning the states that a search went through into moves that are legal from the real start.
//!
//! No node holds a move, since that may be as large as a state. The moves are listed again along the way,
//! which also takes a way through symmetric states back to the real ones.

use super::moves::{child_of, cost_of, stored_form, try_each};
use crate::budget::Stop;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};
use crate::stats::Stats;

/// Legal moves from one of the starts.
#[derive(Clone)]
pub(crate) struct Route<M> {
    /// The place of the start.
    pub start: usize,
    pub moves: Vec<M>,
    pub cost: Cost,
    /// Whether they end at a goal.
    pub is_solved: bool,
}

/// The move from `here` to a state that is stored as `next`, with its cost. Of several, it is the first of
/// the shortest.
pub(crate) fn move_towards<P: Puzzle>(
    puzzle: &P,
    here: &P::State,
    next: &P::State,
    metric: Metric,
) -> Result<(P::Move, Cost), Stop> {
    let mut best: Option<(P::Move, Cost)> = None;
    let _ = try_each(puzzle.moves(here), |mv| {
        if *stored_form(puzzle, &child_of(puzzle, here, &mv)) != *next {
            return Ok(());
        }
        let cost = cost_of(puzzle, here, &mv);
        if best.as_ref().is_none_or(|best| cost < best.1) {
            best = Some((mv, cost));
        }
        if metric == Metric::Moves {
            Err(())
        } else {
            Ok(())
        }
    });
    best.ok_or(Stop::LostMove)
}

impl<M: Clone> Route<M> {
    /// The way through some stored `states`, the first of which stands for one of the `starts`.
    pub(crate) fn through<P: Puzzle<Move = M>>(
        puzzle: &P,
        starts: &[P::State],
        states: &[&P::State],
        metric: Metric,
    ) -> Result<Self, Stop> {
        let (&root, rest) = states.split_first().ok_or(Stop::LostMove)?;
        let is_root = |start| *stored_form(puzzle, start) == *root;
        let start = starts.iter().position(is_root).ok_or(Stop::LostMove)?;
        let mut here = starts[start].clone();
        let mut route = Self::at(start, rest.len());
        for next in rest {
            let (mv, cost) = move_towards(puzzle, &here, next, metric)?;
            here = puzzle.apply(&here, mv.clone());
            route.push(mv, cost)?;
        }
        route.is_solved = puzzle.is_goal(&here);
        Ok(route)
    }

    /// No move yet from the start in that place, with room for `length` of them.
    pub(crate) fn at(start: usize, length: usize) -> Self {
        Self {
            start,
            moves: Vec::with_capacity(length),
            cost: 0,
            is_solved: false,
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, mv: M, cost: Cost) -> Result<(), Stop> {
        self.moves.push(mv);
        self.cost = self.cost.checked_add(cost).ok_or(Stop::Overflow)?;
        Ok(())
    }

    /// What follows for it if no solution costs less than `bound`.
    pub(crate) fn guarantee_by(&self, bound: Cost) -> Guarantee {
        if self.cost <= bound {
            Guarantee::LeastCost
        } else {
            Guarantee::LowerBound(bound)
        }
    }

    /// The moves as a solution, if they end at a goal.
    pub(crate) fn into_solution(
        self,
        guarantee: Guarantee,
        stats: Stats,
    ) -> Result<Solution<M>, Stop> {
        if !self.is_solved {
            return Err(Stop::NoGoal);
        }
        Ok(Solution::new(self.moves, self.cost, guarantee, stats))
    }
}
