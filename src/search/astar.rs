//! A*, of which Dijkstra's algorithm is a special case. It expands the open state with the lowest
//! `f = g + h`, until that is a goal. `g` is the cost of the way to a state, and `h` the estimate of the rest.
//!
//! ```text
//! open = [start]
//! repeat:                                                  find_goal
//!     pop the state with the lowest f, and close it        close_best
//!     if it is a goal, return the way to it
//!     for each child:                                      expand
//!         if it is new, or its g is lower by this way:     Tree::expand
//!             note g and the parent, and push it           enqueue
//! ```
//!
//! A state that is reached more cheaply is opened again, so the heuristic need not be consistent.

use std::{hash::Hash, ops::Deref};

use super::Search;
use crate::budget::{Budget, Stop};
use crate::collections::{Id, Queue};
use crate::engine::driver::{Begin, Run, least_cost_unless, validate_heuristic};
use crate::engine::guide::{CostModel, Guide, MemoOf, Zero};
use crate::engine::moves::Forward;
use crate::engine::route::Route;
use crate::engine::tree::{Opened, Tree};
use crate::error::{Limit, SearchError};
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};

impl<P: Puzzle> Search<'_, P> {
    /// Dijkstra's algorithm, which is A\* with no heuristic: a solution of least cost.
    ///
    /// ```
    /// let puzzle = fewest::from_fn(|&n: &u32| [(n + 1, 2), (n * 2, 7)], |&n| n == 100);
    /// assert_eq!(fewest::Search::new(&puzzle).dijkstra(&1)?.cost(), 40);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn dijkstra(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(Dijkstra, start)
    }

    /// A\*: a solution of least cost, provided that `heuristic` never overestimates.
    ///
    /// ```
    /// let puzzle = fewest::from_unit_fn(|&n: &i32| [n + 7, n - 3], |&n| n == 100);
    /// let steps_left = |&n: &i32| u64::from(n.abs_diff(100) / 7);
    /// assert_eq!(fewest::Search::new(&puzzle).astar(&0, &steps_left)?.cost(), 20);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn astar<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(AStar::new(heuristic), start)
    }
}

/// The algorithm of [`Search::dijkstra`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Dijkstra;

/// The algorithm of [`Search::astar`]. `H` [points to](crate::algorithms) the heuristic.
#[derive(Clone, Copy, Debug)]
pub struct AStar<H>(H);

impl<H> AStar<H> {
    /// A\* with the heuristic that `heuristic` points to.
    pub fn new(heuristic: H) -> Self {
        Self(heuristic)
    }
}

/// The states of an A* under way.
#[derive(Clone)]
pub(crate) struct BestFirst<S, Memo: Copy> {
    pub tree: Tree<S, Memo>,
    /// The open states, by `f`.
    pub open: Queue,
    /// The highest `f` that has been popped. No solution is below it.
    pub lower_bound: Cost,
}

impl<S: Clone + Eq + Hash, Memo: Copy> BestFirst<S, Memo> {
    /// A search in which the `starts` are open.
    #[inline]
    pub(crate) fn new<P: Puzzle<State = S>>(
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        starts: &[S],
        budget: &mut Budget,
    ) -> Result<Self, Limit> {
        let mut search = Self {
            tree: Tree::new(guide.puzzle, budget),
            open: Queue::new(&mut budget.memory)?,
            lower_bound: 0,
        };
        search.open_starts(guide, starts, budget)?;
        Ok(search)
    }

    /// The main loop: expands states until a goal is popped.
    pub(crate) fn find_goal<P: Puzzle<State = S>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        budget: &mut Budget,
    ) -> Result<Id, Stop> {
        loop {
            let best = self.close_best(guide.puzzle, budget)?;
            if guide.puzzle.is_goal(self.tree.state(best)) {
                return Ok(best);
            }
            self.expand(guide, best, budget)?;
        }
    }

    /// Takes the open state with the lowest `f`, and closes it. With none left, the search is
    /// [exhausted](Stop::Exhausted). This is the only place where A* pauses, so no closed state is left unexpanded.
    #[inline(always)]
    pub(crate) fn close_best(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Result<Id, Stop> {
        loop {
            self.tree.pause_or_make_room(puzzle, budget)?;
            let (f, id) = self.open.pop(budget)?;
            if let Some(g) = self.tree.close(id) {
                self.lower_bound = self.lower_bound.max(f);
                // The progress callback is told the highest `g`.
                budget.bound = budget.bound.max(g);
                return Ok(id);
            }
            // The entry was outdated: its state has been expanded since, by a cheaper way.
            budget.upkeep()?;
        }
    }

    /// Opens each child of a state that is new, or cheaper by way of this state.
    #[inline(always)]
    pub(crate) fn expand<P: Puzzle<State = S>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        id: Id,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        // In a large search, the children of tied states are looked up together. That is only for speed.
        let plan = self.tree.plan(&self.open, budget);
        let open = &mut self.open;
        let lower_bound = self.lower_bound;
        self.tree.expand(
            guide,
            Forward,
            (id, plan),
            budget,
            #[inline(always)]
            move |_, child, budget| enqueue(open, guide.costs, child, lower_bound, budget),
        )
    }

    /// Opens the `starts`. The first one's estimate tells the queue what priorities to expect.
    pub(crate) fn open_starts<P: Puzzle<State = S>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        starts: &[S],
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        for start in starts {
            if let Some(root) = self.tree.add_root(guide, start, budget)? {
                self.open.fit_to(root.h);
                enqueue(&mut self.open, guide.costs, root, 0, budget)?;
            }
        }
        Ok(())
    }
}

/// Queues a state by its `f`, unless it is a dead end or past the cost limit. The lower `h` wins a tie. A float
/// that is within rounding of the `lower_bound` ties with it.
#[inline(always)]
pub(crate) fn enqueue(
    open: &mut Queue,
    costs: impl CostModel,
    Opened { id, g, h, .. }: Opened,
    lower_bound: Cost,
    budget: &mut Budget,
) -> Result<(), Limit> {
    let Some(f) = costs.f(g, h, &mut budget.ceiling) else {
        return Ok(());
    };
    let (priority, tie) = costs.rank(f, h, lower_bound);
    open.push(priority, tie, id, &mut budget.memory)
}

/// A* under way, with its heuristic.
pub(crate) struct AStarRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    pub heuristic: H,
    pub search: BestFirst<P::State, MemoOf<P, H>>,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Begin<P> for AStar<H> {
    type Run = AStarRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        Ok(AStarRun {
            search: BestFirst::new(Guide::new(puzzle, &*self.0), starts, budget)?,
            heuristic: self.0,
        })
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for AStarRun<P, H> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let search = &mut self.search;
        let goal = search.find_goal(Guide::new(puzzle, &*self.heuristic), budget)?;
        let route = Route::through(puzzle, starts, &search.tree.path_to(goal), Metric::Cost)?;
        // Each state of the route has been popped, so an overestimate on it shows in the highest `f`.
        let guarantee = least_cost_unless(search.lower_bound > route.cost);
        Ok((route, guarantee))
    }

    fn lower_bound(&self) -> Cost {
        self.search.lower_bound
    }

    fn nearest(&self, puzzle: &P, starts: &[P::State]) -> Option<Route<P::Move>> {
        Route::through(
            puzzle,
            starts,
            &self.search.tree.path_to_nearest()?,
            Metric::Cost,
        )
        .ok()
    }
}

impl<P: Puzzle> Begin<P> for Dijkstra {
    type Run = AStarRun<P, &'static Zero>;

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        // Without estimates, no state is nearer to a goal than another.
        budget.wants_nearest = false;
        AStar(&Zero).begin(puzzle, starts, budget)
    }
}
