//! A lazy walk outwards from some starts: Dijkstra's algorithm with no goal.

use std::{fmt, iter::FusedIterator};

use super::astar::AStarRun;
use crate::budget::Budget;
use crate::collections::Id;
use crate::engine::edges::{Forward, stored_form};
use crate::engine::tree::Zero;
use crate::engine::{Stop, Task, finish, validate_start};
use crate::{Cost, Guarantee, Metric, Puzzle, Search, SearchError, Solution, Stats};

impl<'a, P: Puzzle> Search<'a, P> {
    /// Each state that the `starts` can reach, with its distance from the nearest of them, nearest
    /// first. Goals play no part. A state is expanded only when the next one is asked for, so the
    /// puzzle may be endless.
    ///
    /// The list ends with an error if a limit cuts it short, which `flatten` would hide.
    /// Under [`max_cost`](Self::max_cost), all
    /// the states within that distance come first. With a [canonical form](Puzzle::canonical), each
    /// class comes once, with the distance of its nearest state.
    ///
    /// ```
    /// use fewest::{Metric, Search, from_unit_fn};
    ///
    /// let puzzle = from_unit_fn(|&n: &u32| [n + 1, n * 2], |_| false);
    /// let mut walk = Search::new(&puzzle).max_cost(4).distances([1], Metric::Moves);
    /// assert_eq!(walk.by_ref().flatten().filter(|&(_, moves)| moves == 4).count(), 5);
    ///
    /// let (start, way) = walk.way_to(&12).unwrap();
    /// assert!(way.states(&puzzle, &start).eq([1, 2, 3, 6, 12]));
    /// ```
    pub fn distances(
        &self,
        starts: impl IntoIterator<Item = P::State>,
        metric: Metric,
    ) -> Distances<'a, P> {
        let mut budget = Budget::new(&self.limits);
        budget.counts.iterations = 1;
        Distances {
            puzzle: self.puzzle,
            starts: starts.into_iter().collect(),
            dijkstra: AStarRun::new(self.puzzle, &Zero, metric),
            budget,
            phase: Phase::NotBegun,
        }
    }
}

/// The iterator of [`Search::distances`].
#[must_use = "the walk goes on only as states are taken"]
pub struct Distances<'a, P: Puzzle> {
    puzzle: &'a P,
    starts: Vec<P::State>,
    dijkstra: AStarRun<P, &'static Zero, Metric>,
    budget: Budget<'a>,
    phase: Phase,
}

enum Phase {
    NotBegun,
    /// This state was the last, and has yet to be expanded.
    At(Id),
    Done,
}

impl<P: Puzzle> Distances<'_, P> {
    /// The way to a state that has been seen, with the start that it is from. It is a shortest one if
    /// the walk has given the state, and [unproved](Guarantee::Unproved) if that is still to come.
    /// With a [canonical form](Puzzle::canonical), it may end at a symmetric state.
    ///
    /// This [`Solution`] ends at `state`, which need not be a goal.
    pub fn way_to(&self, state: &P::State) -> Option<(P::State, Solution<P::Move>)> {
        let (puzzle, starts, store) = (self.puzzle, &self.starts, &self.dijkstra.tree.store);
        let id = store.find(puzzle, &stored_form(puzzle, state))?;
        let route = self.dijkstra.route_to(Task { puzzle, starts }, id).ok()?;
        let guarantee = if store.label(id).is_open() {
            Guarantee::Unproved
        } else {
            self.dijkstra.measure.guarantee()
        };
        let way = Solution::new(route.moves, route.cost?, guarantee, self.stats());
        Some((starts[route.start].clone(), way))
    }

    /// The work so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.budget.stats()
    }

    fn advance(&mut self) -> Result<Option<Id>, Stop> {
        let (puzzle, dijkstra, budget) = (self.puzzle, &mut self.dijkstra, &mut self.budget);
        match std::mem::replace(&mut self.phase, Phase::Done) {
            Phase::NotBegun => {
                (self.starts.iter()).try_for_each(|start| validate_start(puzzle, start))?;
                dijkstra.plant(puzzle, &self.starts, budget)?;
            }
            Phase::At(id) => dijkstra.expand(puzzle, id, budget)?,
            Phase::Done => return Ok(None),
        }
        let next = finish(|| dijkstra.close_next(puzzle, budget))?;
        self.phase = next.map_or(Phase::Done, Phase::At);
        // A state that was dropped may have come by a shorter way since.
        if next.is_none() && budget.ceiling.has_dropped() {
            let (tree, edges) = (&dijkstra.tree, Forward(dijkstra.measure));
            let has_open = (0..tree.store.len()).any(|id| tree.store.label(id).is_open());
            if has_open || tree.has_missed_any(puzzle, edges, budget)? {
                return Err(Stop::Exhausted);
            }
        }
        Ok(next)
    }
}

impl<P: Puzzle> Iterator for Distances<'_, P> {
    type Item = Result<(P::State, Cost), SearchError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let next = self.advance().transpose()?;
        let store = &self.dijkstra.tree.store;
        let next = next.map(|id| (store.state(id).clone(), store.label(id).cost));
        Some(next.map_err(|stop| stop.into_error(&self.budget)))
    }
}

impl<P: Puzzle> FusedIterator for Distances<'_, P> {}

impl<P: Puzzle> fmt::Debug for Distances<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distances")
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
