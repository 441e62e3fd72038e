//! Weighted A*, and the anytime search that goes on where it stops.
//!
//! Expansions take turns between two orders. The *greedy* one, cost plus weighted estimate, finds a
//! solution soon; it puts off reopening, as ARA* does (Likhachev, Gordon and Thrun, 2003). The
//! *proving* one is A*'s, and raises a lower bound that the solution is held against (Thayer and
//! Ruml, 2008). That proves the factor for any admissible heuristic. And as every second expansion is
//! one of A*'s, the search takes at most about twice as many, however badly greed misleads it.

use std::ops::Deref;
use std::task::{Poll, ready};

use super::astar::MemoOf;
use crate::budget::Budget;
use crate::collections::{Id, Queue};
use crate::engine::edges::Forward;
use crate::engine::guide::{Guide, Nearest};
use crate::engine::measure::ByCost;
use crate::engine::route::Route;
use crate::engine::tree::{Labelled, Relaxed, Tree};
use crate::engine::{Engine, Run, Step, Stop, Task, validate_heuristic};
use crate::{
    Cost, Guarantee, Heuristic, Limit, Metric, Puzzle, Search, SearchError, Solution, Weight,
};

impl<P: Puzzle> Search<'_, P> {
    /// Weighted A\*: a solution that costs at most `weight` times the least, provided that
    /// `heuristic` never overestimates. It usually takes far less work than A\*, and with a
    /// consistent heuristic at most about twice as much.
    ///
    /// ```
    /// use fewest::tiles::{Manhattan, SlidingPuzzle};
    /// use fewest::{Search, Weight};
    ///
    /// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
    /// let start = puzzle.state(&"270683451".parse()?)?;
    /// let found = Search::new(&puzzle).weighted_astar(&start, &Manhattan, Weight::new(1.5)?)?;
    /// assert!((22..=33).contains(&found.cost()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn weighted_astar<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
        weight: Weight,
    ) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(WeightedAStar::new(heuristic, weight), start)
    }
}

/// The algorithm of [`Search::weighted_astar`]. `H` [points to](crate::algorithms) the heuristic.
#[derive(Clone, Copy, Debug)]
pub struct WeightedAStar<H>(H, Weight);

impl<H> WeightedAStar<H> {
    /// Weighted A\* with the heuristic that `heuristic` points to.
    pub fn new(heuristic: H, weight: Weight) -> Self {
        Self(heuristic, weight)
    }
}

pub(crate) struct WeightedRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    heuristic: H,
    tree: Tree<P::State, P::Move, MemoOf<P, H>>,
    open: TwoOrders,
    /// The best solution so far. The tree would not keep it: a new parent can make a way dearer.
    best: Option<Route<P>>,
    is_greedy_turn: bool,
    lower_bound: Cost,
}

/// The open states, in both orders.
struct TwoOrders {
    weight: Weight,
    greedy: Queue,
    proving: Queue,
    nearest: Nearest,
    /// The cost of the cheapest goal so far, and that goal until the way to it has been saved.
    best_cost: Option<Cost>,
    new_goal: Option<Id>,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for WeightedRun<P, H> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let weight = self.open.weight;
        while self
            .best_cost()
            .is_none_or(|cost| cost > weight.scale(self.lower_bound))
        {
            ready!(self.take_turn(task, budget))?;
        }
        let guarantee = match weight {
            Weight::ONE => Guarantee::LeastCost,
            _ => Guarantee::WithinFactor(weight),
        };
        Poll::Ready(self.best_route().map(|route| (route, guarantee)))
    }

    fn lower_bound(&self) -> Cost {
        self.best_cost()
            .map_or(self.lower_bound, |cost| cost.min(self.lower_bound))
    }

    fn nearest(&self, task: Task<P>) -> Option<Route<P>> {
        self.route_to(task, self.open.nearest.get()?).ok()
    }

    fn best(&self, _: Task<P>) -> Option<(Route<P>, Guarantee)> {
        self.best_so_far().ok()
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> WeightedRun<P, H> {
    /// Expands the first open state in the order whose turn it is, unless the best goal is proved to
    /// be optimal.
    pub(super) fn take_turn(&mut self, task: Task<P>, budget: &mut Budget) -> Step<()> {
        let puzzle = task.puzzle;
        let id = loop {
            ready!(self.tree.ready(puzzle, budget))?;
            let id = if self.is_greedy_turn {
                let first = ready!(self.open.greedy.pop(budget))?;
                self.is_greedy_turn = first.is_some();
                first.map(|(_, id)| id)
            } else {
                // Outdated entries do no harm here: the open states come no sooner.
                let first = ready!(self.open.proving.pop(budget))?;
                let bound = first.map(|(priority, _)| priority).or(self.best_cost());
                self.lower_bound = self.lower_bound.max(bound.ok_or(Stop::Exhausted)?);
                if self
                    .best_cost()
                    .is_some_and(|cost| cost <= self.lower_bound)
                {
                    return Poll::Ready(Ok(()));
                }
                first.map(|(_, id)| id)
            };
            if let Some(id) = id
                && let Some(g) = self.tree.close(id)
            {
                budget.bound = budget.bound.max(g);
                break id;
            }
            budget.upkeep()?;
        };
        self.is_greedy_turn = !self.is_greedy_turn;
        let guide = Guide::new(puzzle, &*self.heuristic, ByCost);
        let mut open = {
            #[inline(always)]
            |store: &Labelled<_, _>, child: Relaxed, budget: &mut Budget| {
                self.open
                    .push(child, || puzzle.is_goal(store.state(child.id)), budget)
            }
        };
        let mut expanded = self.tree.expand(
            guide,
            Forward(ByCost),
            id,
            budget,
            #[inline(always)]
            |store, child, budget| open(store, child, budget),
        );
        if expanded.is_ok() && self.tree.seen.batch() > 0 {
            expanded = self.tree.flush(guide, Forward(ByCost), budget, open);
        }
        self.save_new_goal(task)?;
        Poll::Ready(Ok(expanded?))
    }

    #[inline]
    fn save_new_goal(&mut self, task: Task<P>) -> Result<(), SearchError> {
        if let Some(goal) = self.open.new_goal.take() {
            // The way may have become cheaper since its states were opened.
            let route = self.route_to(task, goal)?;
            self.open.best_cost = route.cost.or(self.open.best_cost);
            self.best = Some(route);
        }
        Ok(())
    }

    pub(super) fn best_cost(&self) -> Option<Cost> {
        self.open.best_cost
    }

    /// The best solution, with what is proved of it.
    pub(super) fn best_so_far(&self) -> Result<(Route<P>, Guarantee), Stop> {
        Ok(self.best_route()?.bounded_by(self.lower_bound()))
    }

    fn best_route(&self) -> Result<Route<P>, Stop> {
        self.best.clone().ok_or(Stop::Exhausted)
    }

    fn route_to(&self, task: Task<P>, id: Id) -> Result<Route<P>, SearchError> {
        Route::through(task, &self.tree.path_to(id), Metric::Cost)
    }
}

impl TwoOrders {
    /// Takes a state to which a better way was found: as the best goal, or to be expanded if it may
    /// lead to a better one.
    #[inline(always)]
    fn push(
        &mut self,
        state: Relaxed,
        is_goal: impl FnOnce() -> bool,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let Relaxed {
            id, g, h: Some(h), ..
        } = state
        else {
            return Ok(());
        };
        self.nearest.offer(id, g, h);
        let f = budget.ceiling.add_estimate(g, h);
        let Some(f) = f.filter(|&f| self.best_cost.is_none_or(|best| f < best)) else {
            return Ok(());
        };
        if is_goal() {
            self.best_cost = Some(g);
            self.new_goal = Some(id);
            return Ok(());
        }
        // Once there is a solution, reopening is how it gets better.
        if !state.was_closed || self.best_cost.is_some() {
            let priority = g.saturating_add(self.weight.scale(h));
            self.greedy.push(priority, h, id, &mut budget.memory)?;
        }
        self.proving.push(f, h, id, &mut budget.memory)
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Engine<P> for WeightedAStar<H> {
    type Run = WeightedRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        let puzzle = task.puzzle;
        let mut tree = Tree::new(puzzle);
        let mut open = TwoOrders {
            weight: self.1,
            greedy: Queue::new(&mut budget.memory)?,
            proving: Queue::new(&mut budget.memory)?,
            nearest: Nearest::NONE,
            best_cost: None,
            new_goal: None,
        };
        for start in task.starts {
            let root = tree.plant(Guide::new(puzzle, &*self.0, ByCost), start, budget)?;
            open.push(root, || puzzle.is_goal(tree.store().state(root.id)), budget)?;
        }
        let mut run = WeightedRun {
            heuristic: self.0,
            tree,
            open,
            best: None,
            is_greedy_turn: false,
            lower_bound: 0,
        };
        run.save_new_goal(task)?;
        Ok(run)
    }
}
