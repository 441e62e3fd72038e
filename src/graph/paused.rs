//! [`PausedAstar`]: A* that is lent its closures a step at a time.

use std::{fmt, hash::Hash, marker::PhantomData, mem, slice, task::Poll};

use super::adapter::{found_by_cost, heuristic, owned, priced, unlimited};
use super::cost::EdgeCost;
use super::guided::path_and_cost;
use super::models::Tolerant;
use crate::budget::{Budget, Stop};
use crate::collections::Id;
use crate::engine::guide::Guide;
use crate::puzzle::{Cost, Puzzle};
use crate::search::astar::BestFirst;

/// [`astar`](super::astar) a little at a time, such as between the frames of a game. It holds no
/// closure and borrows nothing, so it can be kept beside the map that it searches.
///
/// ```
/// use std::task::Poll;
///
/// use fewest::graph::PausedAstar;
///
/// struct Unit {
///     route: PausedAstar<(i32, i32), u32>,
/// }
///
/// let walls = vec![(3, 0), (3, 1), (3, -1)];
/// let mut unit = Unit { route: PausedAstar::new((0, 0)) };
///
/// let (path, cost) = loop {
///     // One frame, in which the search borrows the walls.
///     let steps = |&(x, y): &(i32, i32)| {
///         let all = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
///         all.into_iter().filter(|to| !walls.contains(to)).map(|to| (to, 1))
///     };
///     match unit.route.step(5, steps, |&(x, y)| x.abs_diff(6) + y.abs_diff(0), |&at| at == (6, 0)) {
///         Poll::Ready(found) => break found.unwrap(),
///         // The unit can set out already.
///         Poll::Pending => assert_eq!(unit.route.nearest()[0], (0, 0)),
///     }
/// };
/// assert_eq!((path.len(), cost), (11, 10));
/// ```
#[must_use = "the search does nothing until it is told to step"]
pub struct PausedAstar<N, C> {
    start: N,
    /// `None` before the first step.
    search: Option<BestFirst<N, ()>>,
    /// Whether the start is in that search.
    has_begun: bool,
    budget: Budget<'static>,
    goal: Option<Id>,
    has_no_path: bool,
    /// Whether a step is under way. At the next one, that means that it has panicked.
    is_busy: bool,
    cost: PhantomData<C>,
}

impl<N: Clone + Eq + Hash, C: EdgeCost> PausedAstar<N, C> {
    /// A search from `start` that has not begun.
    pub fn new(start: N) -> Self {
        Self {
            start,
            search: None,
            has_begun: false,
            budget: watched(),
            goal: None,
            has_no_path: false,
            is_busy: false,
            cost: PhantomData,
        }
    }

    /// Begins again from `start`, and keeps its memory. For many short trips that is faster than a new
    /// search. The map and the goal may have changed.
    ///
    /// ```
    /// use std::task::Poll;
    ///
    /// let mut search = fewest::graph::PausedAstar::new(0);
    /// for (from, to) in [(0, 5), (7, 3)] {
    ///     search.restart(from);
    ///     let steps = |&n: &i32| [(n - 1, 1), (n + 1, 1)];
    ///     let found = search.step(u64::MAX, steps, |n| n.abs_diff(to), |&n| n == to);
    ///     assert!(matches!(found, Poll::Ready(Some((_, cost))) if cost == from.abs_diff(to)));
    /// }
    /// ```
    pub fn restart(&mut self, start: N) {
        self.start = start;
        self.budget = watched();
        if let Some(search) = &mut self.search {
            search.tree.reuse(&mut self.budget);
            search.open.reuse();
            search.lower_bound = 0;
        }
        self.has_begun = false;
        self.goal = None;
        self.has_no_path = false;
        self.is_busy = false;
    }

    /// Searches on for at most so many `expansions`, with the closures of [`astar`](super::astar). Work
    /// that grows a table takes the place of expansions, so that steps take about equally long. Once it
    /// is ready, it gives the same result at every call: `None` if no goal can be reached.
    ///
    /// The closures should describe the same graph each time. The search does not look again at the
    /// moves that it has listed, so after the map or the goal has changed, [`restart`](Self::restart) it.
    ///
    /// # Panics
    /// On a [bad cost or estimate](super#panics), and after a step that panicked.
    pub fn step<I: IntoIterator<Item = (N, C)>>(
        &mut self,
        expansions: u64,
        successors: impl FnMut(&N) -> I,
        estimate: impl FnMut(&N) -> C,
        is_goal: impl FnMut(&N) -> bool,
    ) -> Poll<Option<(Vec<N>, C)>> {
        if self.has_no_path {
            return Poll::Ready(None);
        }
        assert!(
            !mem::replace(&mut self.is_busy, true),
            "an earlier step of this search panicked"
        );
        let puzzle = &priced(successors, is_goal);
        let step = match self.find_path(expansions, puzzle, &heuristic(estimate)) {
            Err(Stop::Paused) => Poll::Pending,
            outcome => Poll::Ready(found_by_cost::<C, _, _>(
                outcome,
                puzzle,
                slice::from_ref(&self.start),
                &self.budget,
            )),
        };
        self.is_busy = false;
        self.has_no_path = matches!(step, Poll::Ready(None));
        step
    }

    /// The path from the start to the most promising state so far: the goal once that is found, and
    /// else the cheapest of the states with the lowest estimate. Where no goal can be reached, that is
    /// as near as one can get.
    #[must_use]
    pub fn nearest(&self) -> Vec<N> {
        let path = self.search.as_ref().and_then(|search| {
            let to_goal = self.goal.map(|goal| search.tree.path_to(goal));
            to_goal.or_else(|| search.tree.path_to_nearest()).map(owned)
        });
        path.unwrap_or_else(|| vec![self.start.clone()])
    }

    fn find_path(
        &mut self,
        expansions: u64,
        puzzle: &impl Puzzle<State = N>,
        estimate: &impl Fn(&N) -> Cost,
    ) -> Result<(Vec<N>, C), Stop> {
        let guide = Guide::new(puzzle, estimate).with(Tolerant::<C>::MODEL);
        let budget = &mut self.budget;
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(BestFirst::new(guide, &[], budget)?),
        };
        if !mem::replace(&mut self.has_begun, true) {
            search.open_starts(guide, slice::from_ref(&self.start), budget)?;
        }
        budget.pause_after(expansions);
        let goal = match self.goal {
            Some(goal) => goal,
            None => *self.goal.insert(search.find_goal(guide, budget)?),
        };
        path_and_cost(search, guide, goal, budget)
    }
}

/// A budget for a search whose nearest state may be asked for.
fn watched() -> Budget<'static> {
    let mut budget = unlimited();
    budget.wants_nearest = true;
    budget
}

impl<N, C> fmt::Debug for PausedAstar<N, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PausedAstar")
            .field("stats", &self.budget.stats())
            .finish_non_exhaustive()
    }
}
