//! A lazy walk outwards from some starts: Dijkstra's algorithm with no goal.

mod ways;

use std::task::{Poll, ready};
use std::{fmt, hash::Hash, iter::FusedIterator};

use super::astar::BestFirst;
use crate::budget::Budget;
use crate::collections::Id;
use crate::engine::edges::{Forward, stored_form};
use crate::engine::guide::{Guide, Zero};
use crate::engine::measure::Measure;
use crate::engine::{Driver, Engine, Step, Stop, Task};
use crate::{Cost, Guarantee, Metric, Puzzle, Search, SearchError, Solution, Stats};
use ways::Ways;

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
            ways: Ways::new(),
            is_done: false,
        }
    }
}

/// The algorithm of [`Search::distances`].
struct Outwards(Metric);

impl<P: Puzzle> Engine<P> for Outwards {
    type Run = Wave<P::State, P::Move>;

    const SEEKS_GOAL: bool = false;

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        Wave::new(task, self.0, budget)
    }
}

/// Dijkstra's algorithm, a state at a time.
pub(crate) struct Wave<S, Mv> {
    pub search: BestFirst<S, Mv, ()>,
    /// The state that was given last, which has yet to be expanded.
    last: Option<Id>,
}

impl<S: Clone + Eq + Hash, Mv: Copy> Wave<S, Mv> {
    pub(crate) fn new<P: Puzzle<State = S>>(
        task: Task<P>,
        measure: impl Measure,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let search = BestFirst::new(Guide::new(task.puzzle, &Zero, measure), task.starts, budget)?;
        Ok(Self { search, last: None })
    }

    /// The nearest state that has not been given yet.
    #[inline]
    pub(crate) fn next<P: Puzzle<State = S, Move = Mv>>(
        &mut self,
        puzzle: &P,
        measure: impl Measure,
        budget: &mut Budget,
    ) -> Step<Option<Id>> {
        let guide = Guide::new(puzzle, &Zero, measure);
        if let Some(id) = self.last.take() {
            self.search.expand(guide, id, budget)?;
        }
        self.last = ready!(self.search.close_next(guide, budget))?;
        Poll::Ready(Ok(self.last))
    }
}

/// The iterator of [`Search::distances`].
#[must_use = "the walk goes on only as states are taken"]
pub struct Distances<'a, P: Puzzle> {
    puzzle: &'a P,
    metric: Metric,
    driver: Driver<'a, P, Outwards>,
    ways: Ways<P::Move>,
    is_done: bool,
}

impl<P: Puzzle> Distances<'_, P> {
    /// The way to a state that has been seen, with the start that it is from. It is a shortest one if
    /// the walk has given the state, and [unproved](Guarantee::Unproved) if that is still to come.
    /// With a [canonical form](Puzzle::canonical), it may end at a symmetric state.
    ///
    /// This [`Solution`] ends at `state`, which need not be a goal.
    pub fn way_to(&self, state: &P::State) -> Option<(P::State, Solution<P::Move>)> {
        let task = Task::new(self.puzzle, self.driver.starts());
        let tree = &self.driver.run()?.search.tree;
        let id = tree
            .store()
            .find(self.puzzle, &stored_form(self.puzzle, state))?;
        let spare = self.driver.budget.memory.left();
        let route = self.ways.route_to(task, tree, id, self.metric, spare)?;
        let guarantee = if tree.store().label(id).is_open() {
            Guarantee::Unproved
        } else {
            self.metric.guarantee()
        };
        Some((
            task.starts[route.start].clone(),
            route.into_way(guarantee, self.stats())?,
        ))
    }

    /// The work so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.driver.budget.stats()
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
        if self.driver.budget.memory.limit() < usize::MAX {
            self.ways = Ways::new();
        }
        let metric = self.metric;
        let next = self.driver.work(self.puzzle, |wave, task, budget| {
            let next = ready!(wave.next(task.puzzle, metric, budget))?;
            let seen = &wave.search.tree.seen;
            // A state that was dropped may have come by a shorter way since.
            if next.is_none() && budget.ceiling.has_dropped() {
                let has_open = (0..seen.store.len()).any(|id| seen.store.label(id).is_open());
                if has_open || seen.has_missed_any(task.puzzle, Forward(metric), budget)? {
                    return Poll::Ready(Err(Stop::Exhausted));
                }
            }
            let item = next.map(|id| seen.store.node(id));
            Poll::Ready(Ok(item.map(|(state, label)| (state.clone(), label.g))))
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
