//! IDA* (Korf, 1985): depth-first walks under a rising bound on `f = g + h`, where `g` is the cost
//! of the way to a node and `h` the estimate of the rest.
//!
//! ```text
//! bound = h(start)
//! repeat:                                                       deepen
//!     next_bound = ∞, stack = [start]
//!     while the stack has a node:                               depth_first
//!         if it is a goal, return the way to it
//!         for each child:
//!             if g + h > bound: next_bound = min(next_bound, g + h)
//!             else: push the child
//!     bound = next_bound
//! ```
//!
//! It departs from the textbook in two ways:
//!
//! - A *batch* of nodes is expanded at once: the next few at one depth, in move order, up to the first that is a
//!   goal. Their children are visited before the rest of that depth, so goals are still reached in move order.
//! - Where costs take many values, the bound may rise by more than the least step. The first goal within it
//!   need not be the cheapest then, so the walk goes on under a lower bound. If such a bound makes far too
//!   much work, its iteration is abandoned.

use std::ops::Deref;

use super::Search;
use crate::budget::{Budget, Stop};
use crate::engine::bounds::{Bounds, Iteration};
use crate::engine::driver::{Begin, Run, least_cost_unless, validate_heuristic};
use crate::engine::guide::{CostModel, Guide, MemoOf};
use crate::engine::node::Path;
use crate::engine::pruning::Pruning;
use crate::engine::route::Route;
use crate::engine::stack::Stack;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};

impl<P: Puzzle> Search<'_, P> {
    /// IDA\*: of the solutions of least cost that repeat no state, the first in move order,
    /// provided that `heuristic` never overestimates.
    ///
    /// It remembers only its path. So it is slow where many paths lead to one state, and *very* slow
    /// to prove a puzzle unsolvable, which means trying every path.
    ///
    /// ```
    /// # #[cfg(feature = "tiles")] {
    /// use fewest::Search;
    /// use fewest::tiles::{LinearConflict, SlidingPuzzle};
    ///
    /// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
    /// let start = puzzle.state(&"270683451".parse()?)?;
    /// assert_eq!(Search::new(&puzzle).idastar(&start, &LinearConflict)?.cost(), 22);
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn idastar<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(IdaStar::new(heuristic), start)
    }
}

/// The algorithm of [`Search::idastar`]. `H` [points to](crate::algorithms) the heuristic.
#[derive(Clone, Copy, Debug)]
pub struct IdaStar<H>(H);

impl<H> IdaStar<H> {
    /// IDA\* with the heuristic that `heuristic` points to.
    pub fn new(heuristic: H) -> Self {
        Self(heuristic)
    }
}

/// How an iteration ends.
pub(crate) enum Ending<T> {
    /// At a goal, with the way there.
    Reached(T),
    /// There is no goal within the bound, and this is the least `f` beyond it. `None` if no node was cut off.
    Beyond(Option<Cost>),
    /// The bound had risen by more than the least step, and made too much work.
    Abandoned,
}

/// The outer loop: raises the bound until `iterate` reaches a goal, or nothing lies beyond.
pub(super) fn deepen<T>(
    bounds: &mut Bounds,
    budget: &mut Budget,
    mut iterate: impl FnMut(Iteration, &mut Budget) -> Result<Ending<T>, Stop>,
) -> Result<T, Stop> {
    loop {
        let iteration = bounds.iteration(budget).ok_or(Stop::Exhausted)?;
        match iterate(iteration, budget)? {
            Ending::Reached(goal) => return Ok(goal),
            Ending::Beyond(Some(next_bound)) => bounds.raise(next_bound, budget),
            Ending::Beyond(None) => return Err(Stop::Exhausted),
            Ending::Abandoned => bounds.retreat(iteration.bound),
        }
    }
}

/// One iteration under way.
pub(crate) struct Walk<P: Puzzle, Memo> {
    pub stack: Stack<P, Memo>,
    pub iteration: Iteration,
    /// The cheapest goal so far, while a cheaper one may follow.
    best: Option<Path<P::State>>,
    is_paused: bool,
}

impl<P: Puzzle, Memo: Copy> Walk<P, Memo> {
    pub(crate) fn new(pruning: Pruning) -> Self {
        Self {
            stack: Stack::new(pruning),
            iteration: Iteration::default(),
            best: None,
            is_paused: false,
        }
    }

    /// The inner loop: walks on to the next node within the bound that is a goal. Parallel IDA* also has it
    /// stop at each node at `max_depth`, to cut the tree there.
    pub(super) fn depth_first(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        max_depth: usize,
        budget: &mut Budget,
    ) -> Result<Ending<Path<P::State>>, Stop> {
        let stack = &mut self.stack;
        // This is where it pauses.
        while let Some(depth) = stack.go_to_next(guide, budget)? {
            if budget.counts.expanded >= self.iteration.give_up_at {
                return Ok(Ending::Abandoned);
            }
            let before_goal = stack
                .next_batch()
                .take_while(|state| !guide.puzzle.is_goal(state))
                .count();
            let next_is_goal = before_goal == 0;
            if next_is_goal || depth == max_depth {
                return Ok(Ending::Reached(stack.pop_path()));
            }
            let count = budget.expand_up_to(before_goal)?;
            let children = stack.expand(guide, count, budget)?;
            stack.push_within_bound(guide, children, budget)?;
        }
        Ok(Ending::Beyond(stack.next_bound))
    }

    /// Walks on to the first of the cheapest goals within the bound.
    pub(super) fn cheapest_goal(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        budget: &mut Budget,
    ) -> Result<Ending<Path<P::State>>, Stop> {
        loop {
            match self.depth_first(guide, usize::MAX, budget)? {
                // Earlier iterations have proved that no solution costs less.
                Ending::Reached(goal) if goal.cost() <= self.iteration.proved => {
                    return Ok(Ending::Reached(goal));
                }
                // A cheaper one may follow, so the walk goes on below this one's cost.
                Ending::Reached(goal) if goal.cost() <= self.stack.bound => {
                    self.stack.bound = goal.cost() - 1;
                    self.best = Some(goal);
                }
                // It was pushed before the bound fell.
                Ending::Reached(_) => {}
                Ending::Abandoned => return Ok(Ending::Abandoned),
                beyond @ Ending::Beyond(_) => {
                    return Ok(self.best.take().map_or(beyond, Ending::Reached));
                }
            }
        }
    }

    /// Sets out from the roots.
    pub(super) fn restart(&mut self, puzzle: &P, iteration: Iteration, budget: &Budget) {
        self.stack.restart(puzzle, iteration, &budget.memory);
        self.iteration = iteration;
        self.best = None;
    }

    /// A whole iteration, or the rest of it after a pause.
    pub(crate) fn iterate(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<Ending<Path<P::State>>, Stop> {
        if !self.is_paused {
            self.restart(guide.puzzle, iteration, budget);
        }
        let ending = self.cheapest_goal(guide, budget);
        self.is_paused = matches!(ending, Err(Stop::Paused));
        ending
    }
}

/// IDA* under way.
pub(crate) struct IdaStarRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    pub heuristic: H,
    pub walk: Walk<P, MemoOf<P, H>>,
    pub bounds: Bounds,
    has_roots: bool,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> IdaStarRun<P, H> {
    /// A search that goes on from what `bounds` has proved.
    pub(crate) fn new(heuristic: H, bounds: Bounds, budget: &mut Budget) -> Self {
        let mut walk = Walk::new(Pruning::ByPuzzle);
        if budget.wants_nearest {
            walk.stack.track_nearest();
        }
        // The driver has counted one iteration, but here each bound counts its own.
        budget.counts.iterations = 0;
        Self {
            heuristic,
            walk,
            bounds,
            has_roots: false,
        }
    }

    /// Makes the starts the roots, unless they are already, and their lowest estimate the first bound.
    pub(super) fn add_roots(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        if !self.has_roots {
            let stack = &mut self.walk.stack;
            stack.add_roots(Guide::new(puzzle, &*self.heuristic), starts, budget)?;
            self.bounds
                .restart(stack.next_bound.ok_or(Stop::Exhausted)?);
            self.has_roots = true;
        }
        Ok(())
    }

    /// The whole search.
    pub(crate) fn find_goal(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Path<P::State>, Stop> {
        self.add_roots(puzzle, starts, budget)?;
        let guide = Guide::new(puzzle, &*self.heuristic);
        deepen(&mut self.bounds, budget, |iteration, budget| {
            self.walk.iterate(guide, iteration, budget)
        })
    }

    /// A `route` that it has found, with what is proved of that.
    pub(super) fn judge(
        &self,
        puzzle: &P,
        starts: &[P::State],
        route: Route<P::Move>,
    ) -> (Route<P::Move>, Guarantee) {
        let guide = Guide::new(puzzle, &*self.heuristic);
        // Only an overestimate can "prove" more than a solution costs.
        let has_proved_too_much = self.bounds.proved() > route.cost;
        // Each node of the route was within the bound, so one can hide there only if that is above the cost.
        let may_hide_one = self.walk.iteration.bound > route.cost;
        let has_overestimated =
            has_proved_too_much || may_hide_one && guide.overestimates(starts, &route);
        (route, least_cost_unless(has_overestimated))
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Begin<P> for IdaStar<H> {
    type Run = IdaStarRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(self, _: &P, _: &[P::State], budget: &mut Budget) -> Result<Self::Run, Stop> {
        Ok(IdaStarRun::new(self.0, Bounds::default(), budget))
    }

    fn set_pruning(run: &mut Self::Run, pruning: &Pruning) {
        run.walk.stack.pruning = pruning.clone();
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for IdaStarRun<P, H> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let path = self.find_goal(puzzle, starts, budget)?;
        Ok(self.judge(puzzle, starts, path.route(puzzle, Metric::Cost)?))
    }

    fn lower_bound(&self) -> Cost {
        self.bounds.proved()
    }

    fn nearest(&self, puzzle: &P, _: &[P::State]) -> Option<Route<P::Move>> {
        self.walk
            .stack
            .path_to_nearest()?
            .route(puzzle, Metric::Cost)
            .ok()
    }
}
