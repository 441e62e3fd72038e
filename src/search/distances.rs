//! A lazy walk outwards from some starts: Dijkstra's algorithm with no goal.

use std::{fmt, hash::Hash, iter::FusedIterator, mem::needs_drop, sync::Mutex};

use super::Search;
use super::astar::BestFirst;
use crate::budget::{Budget, Stop};
use crate::collections::{Id, NO_ID};
use crate::engine::batch::has_missed_any;
use crate::engine::driver::{Begin, Driver};
use crate::engine::guide::{CostModel, Guide, Zero};
use crate::engine::moves::{Forward, child_of, stored_form};
use crate::engine::route::{Route, move_towards};
use crate::engine::tree::Tree;
use crate::error::SearchError;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};
use crate::stats::Stats;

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
        Distances {
            puzzle: self.puzzle,
            metric,
            driver: self.driver(Outwards(metric), starts.into_iter().collect()),
            budget: self.budget(),
            last: None,
            steps: Mutex::new(Steps::new()),
            is_done: false,
        }
    }
}

/// The algorithm of [`Search::distances`].
struct Outwards(Metric);

impl<P: Puzzle> Begin<P> for Outwards {
    type Run = BestFirst<P::State, ()>;

    const SEEKS_GOAL: bool = false;

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        Ok(BestFirst::new(
            Guide::new(puzzle, &Zero).with(self.0),
            starts,
            budget,
        )?)
    }
}

impl<S: Clone + Eq + Hash> BestFirst<S, ()> {
    /// Expands the `last` state that was given, and gives the nearest of the rest. `None` if there is no other
    /// state, and [`Stop::Exhausted`] if there are only some whose cost is too high.
    #[inline]
    pub(crate) fn next_nearest(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        costs: impl CostModel,
        last: Option<Id>,
        budget: &mut Budget,
    ) -> Result<Option<Id>, Stop> {
        if let Some(id) = last {
            self.expand(Guide::new(puzzle, &Zero).with(costs), id, budget)?;
        }
        match self.close_best(puzzle, budget) {
            Err(Stop::Exhausted) if self.has_closed_all(puzzle, budget)? => Ok(None),
            next => next.map(Some),
        }
    }

    /// Whether a search with no open state left has come to every state. One that was dropped for its cost
    /// may have come by a shorter way since.
    #[cold]
    pub(crate) fn has_closed_all(
        &self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        let store = &self.tree.store;
        let has_open = || (0..store.len()).any(|id| store.label(id).is_open());
        Ok(!(budget.ceiling.has_dropped()
            && (has_open() || has_missed_any(puzzle, Forward, store, budget)?)))
    }
}

/// The iterator of [`Search::distances`].
#[must_use = "the walk goes on only as states are taken"]
pub struct Distances<'a, P: Puzzle> {
    puzzle: &'a P,
    metric: Metric,
    driver: Driver<P, Outwards>,
    budget: Budget<'a>,
    /// The state that was given last, which has yet to be expanded.
    last: Option<Id>,
    steps: Mutex<Steps<P::Move>>,
    is_done: bool,
}

impl<P: Puzzle> Distances<'_, P> {
    /// The way to a state that has been seen, with the start that it is from. It is a shortest one if
    /// the walk has given the state, and [unproved](Guarantee::Unproved) if that is still to come.
    /// With a [canonical form](Puzzle::canonical), it may end at a symmetric state.
    ///
    /// This [`Solution`] ends at `state`, which need not be a goal.
    pub fn way_to(&self, state: &P::State) -> Option<(P::State, Solution<P::Move>)> {
        let tree = &self.driver.run.as_ref()?.tree;
        let id = tree
            .store
            .find(self.puzzle, &stored_form(self.puzzle, state))?;
        let steps = self.steps.try_lock().ok();
        let remembered = steps.and_then(|mut steps| self.remembered_route(&mut steps, tree, id));
        let route = match remembered {
            Some(route) => route,
            None => Route::through(
                self.puzzle,
                &self.driver.starts,
                &tree.path_to(id),
                self.metric,
            )
            .ok()?,
        };
        let guarantee = if tree.store.label(id).is_open() {
            Guarantee::Unproved
        } else {
            self.metric.guarantee()
        };
        let start = self.driver.starts[route.start].clone();
        Some((
            start,
            Solution::new(route.moves, route.cost, guarantee, self.stats()),
        ))
    }

    /// The work so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.budget.stats()
    }

    /// The route to a closed state by the `steps` that are remembered. `None` while that does not pay or does
    /// not fit, or if the way leads through states that are only symmetric to the stored ones.
    fn remembered_route(
        &self,
        steps: &mut Steps<P::Move>,
        tree: &Tree<P::State, ()>,
        id: Id,
    ) -> Option<Route<P::Move>> {
        let store = &tree.store;
        let parent = |&id: &Id| Some(store.label(id).parent()).filter(|&parent| parent != NO_ID);
        steps.path.clear();
        steps.path.extend(std::iter::successors(Some(id), parent));
        steps.asked += steps.path.len();

        let states = store.len() as usize;
        let memory = &self.budget.memory;
        let fits = states <= memory.left() / 2 / size_of::<Option<(P::Move, Cost)>>()
            && !(needs_drop::<P::Move>() && memory.is_limited());
        // An open state may yet get another parent.
        if steps.asked <= states || !fits || store.label(id).is_open() {
            return None;
        }
        steps.known.resize(states, None);
        let mut here = store.state(steps.path.pop()?);
        let start = self.driver.starts.iter().position(|start| start == here)?;
        let mut route = Route::at(start, steps.path.len());
        for &id in steps.path.iter().rev() {
            let next = store.state(id);
            let known = &mut steps.known[id as usize];
            if known.is_none() {
                let step = move_towards(self.puzzle, here, next, self.metric).ok();
                *known = step.filter(|(mv, _)| *child_of(self.puzzle, here, mv) == *next);
            }
            let (mv, cost) = known.clone()?;
            route.push(mv, cost).ok()?;
            here = next;
        }
        Some(route)
    }
}

/// The ways to many states share most of their steps. So once more steps have been asked for than there are
/// states, each step's move is remembered.
struct Steps<M> {
    asked: usize,
    /// The move to each closed state from its parent, with its cost.
    known: Vec<Option<(M, Cost)>>,
    /// The states of one way, from its end.
    path: Vec<Id>,
}

impl<M> Steps<M> {
    const fn new() -> Self {
        Self {
            asked: 0,
            known: Vec::new(),
            path: Vec::new(),
        }
    }
}

impl<P: Puzzle> Iterator for Distances<'_, P> {
    type Item = Result<(P::State, Cost), SearchError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        // The remembered steps lie in spare memory, which the walk may now need.
        if self.budget.memory.is_limited() {
            self.steps = Mutex::new(Steps::new());
        }
        let next = self
            .driver
            .work(self.puzzle, &mut self.budget, |search, _, budget| {
                self.last = search.next_nearest(self.puzzle, self.metric, self.last, budget)?;
                let node = self.last.map(|id| search.tree.store.node(id));
                Ok(node.map(|(state, label)| (state.clone(), label.g)))
            });
        self.is_done = !matches!(next, Ok(Some(_)));
        next.transpose()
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
