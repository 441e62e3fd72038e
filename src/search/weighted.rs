//! Weighted A*, and the anytime search that goes on where it stops.
//!
//! Expansions take turns between two orders. The *greedy* one, cost plus weighted estimate, finds a
//! solution soon; it puts off reopening, as ARA* does (Likhachev, Gordon and Thrun, 2003). The
//! *proving* one is A*'s, and raises a lower bound that the solution is held against (Thayer and
//! Ruml, 2008). That proves the factor for any admissible heuristic. And as every second expansion is
//! one of A*'s, the search takes at most about twice as many, however badly greed misleads it.

use std::ops::Deref;

use super::Search;
use crate::budget::{Budget, Stop};
use crate::collections::{Id, Queue};
use crate::engine::driver::{Begin, Run, validate_heuristic};
use crate::engine::guide::{Guide, MemoOf};
use crate::engine::moves::Forward;
use crate::engine::route::Route;
use crate::engine::tree::{Opened, Tree};
use crate::error::{Limit, SearchError};
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};
use crate::weight::Weight;

impl<P: Puzzle> Search<'_, P> {
    /// Weighted A\*: a solution that costs at most `weight` times the least, provided that
    /// `heuristic` never overestimates. It usually takes far less work than A\*, and with a
    /// consistent heuristic at most about twice as much.
    ///
    /// ```
    /// # #[cfg(feature = "tiles")] {
    /// use fewest::tiles::{Manhattan, SlidingPuzzle};
    /// use fewest::{Search, Weight};
    ///
    /// let puzzle = SlidingPuzzle::new(&"123804765".parse()?)?;
    /// let start = puzzle.state(&"270683451".parse()?)?;
    /// let found = Search::new(&puzzle).weighted_astar(&start, &Manhattan, Weight::new(1.5)?)?;
    /// assert!((22..=33).contains(&found.cost()));
    /// # }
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
    tree: Tree<P::State, MemoOf<P, H>>,
    open: TwoOrders,
    /// The best solution so far. The tree would not keep it: a new parent can make a way dearer.
    best: Option<Route<P::Move>>,
    is_greedy_turn: bool,
    /// The highest `f` that has been popped in the proving order.
    proved: Cost,
    /// Whether the heuristic has been seen to overestimate, so that nothing is proved after all.
    has_overestimated: bool,
}

/// The open states, in both orders.
struct TwoOrders {
    weight: Weight,
    greedy: Queue,
    proving: Queue,
    /// The cost of the cheapest goal so far, and that goal until the way to it has been saved.
    best_cost: Option<Cost>,
    new_goal: Option<Id>,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for WeightedRun<P, H> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let weight = self.open.weight;
        while self
            .best_cost()
            .is_none_or(|cost| cost > weight.scale(self.proved))
        {
            self.take_turn(puzzle, starts, budget)?;
        }
        let guarantee = match weight {
            _ if self.has_overestimated => Guarantee::Unproved,
            Weight::ONE => Guarantee::LeastCost,
            _ => Guarantee::WithinFactor(weight),
        };
        Ok((self.best.clone().ok_or(Stop::Exhausted)?, guarantee))
    }

    fn lower_bound(&self) -> Cost {
        if self.has_overestimated {
            return 0;
        }
        self.best_cost()
            .map_or(self.proved, |cost| cost.min(self.proved))
    }

    fn nearest(&self, puzzle: &P, starts: &[P::State]) -> Option<Route<P::Move>> {
        Route::through(puzzle, starts, &self.tree.path_to_nearest()?, Metric::Cost).ok()
    }

    fn best(&self, _: &P, _: &[P::State]) -> Option<(Route<P::Move>, Guarantee)> {
        let route = self.best.clone()?;
        let guarantee = if self.has_overestimated {
            Guarantee::Unproved
        } else {
            route.guarantee_by(self.proved)
        };
        Some((route, guarantee))
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> WeightedRun<P, H> {
    /// Expands the first open state in the order whose turn it is, unless the search [is over](Self::is_over).
    pub(super) fn take_turn(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let Some(id) = self.close_next(puzzle, budget)? else {
            return Ok(());
        };
        self.is_greedy_turn = !self.is_greedy_turn;
        let guide = Guide::new(puzzle, &*self.heuristic);
        // The next state comes from the other order, so no children wait for it.
        let plan = self.tree.plan_alone();
        let relaxed = self.tree.expand(
            guide,
            Forward,
            (id, plan),
            budget,
            #[inline(always)]
            |store, child, budget| {
                self.open
                    .push(child, || puzzle.is_goal(store.state(child.id)), budget)
            },
        );
        // A goal counts even if a later child found no room.
        self.save_new_goal(puzzle, starts)?;
        relaxed
    }

    #[inline]
    fn close_next(&mut self, puzzle: &P, budget: &mut Budget) -> Result<Option<Id>, Stop> {
        loop {
            self.tree.pause_or_make_room(puzzle, budget)?;
            self.is_greedy_turn &= !self.open.greedy.is_empty();
            let id = if self.is_greedy_turn {
                self.open.greedy.pop(budget)?.1
            } else if self.open.proving.is_empty() {
                self.proved = self.proved.max(self.best_cost().ok_or(Stop::Exhausted)?);
                return Ok(None);
            } else {
                // Outdated entries do no harm here: the open states come no sooner.
                let (f, id) = self.open.proving.pop(budget)?;
                self.proved = self.proved.max(f);
                if self.is_over() {
                    return Ok(None);
                }
                id
            };
            if let Some(g) = self.tree.close(id) {
                budget.bound = budget.bound.max(g);
                return Ok(Some(id));
            }
            budget.upkeep()?;
        }
    }

    #[inline]
    fn save_new_goal(&mut self, puzzle: &P, starts: &[P::State]) -> Result<(), Stop> {
        if let Some(goal) = self.open.new_goal.take() {
            // The way may have become cheaper since its states were opened.
            let route = Route::through(puzzle, starts, &self.tree.path_to(goal), Metric::Cost)?;
            let guide = Guide::new(puzzle, &*self.heuristic);
            self.has_overestimated |= guide.overestimates_stored(starts, &route);
            self.open.best_cost = Some(route.cost);
            self.best = Some(route);
        }
        Ok(())
    }

    pub(super) fn best_cost(&self) -> Option<Cost> {
        self.open.best_cost
    }

    /// Whether no open state promises a better solution than the best.
    pub(super) fn is_over(&self) -> bool {
        self.best_cost().is_some_and(|cost| cost <= self.proved)
    }
}

impl TwoOrders {
    /// Takes a state to which a better way was found: as the best goal, or to be expanded if it may
    /// lead to a better one.
    #[inline(always)]
    fn push(
        &mut self,
        Opened {
            id,
            g,
            h,
            was_closed,
        }: Opened,
        is_goal: impl FnOnce() -> bool,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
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
        if !was_closed || self.best_cost.is_some() {
            let priority = g.saturating_add(self.weight.scale(h));
            self.greedy.push(priority, h, id, &mut budget.memory)?;
        }
        self.proving.push(f, h, id, &mut budget.memory)
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Begin<P> for WeightedAStar<H> {
    type Run = WeightedRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        let mut tree = Tree::new(puzzle, budget);
        let mut open = TwoOrders {
            weight: self.1,
            greedy: Queue::new(&mut budget.memory)?,
            proving: Queue::new(&mut budget.memory)?,
            best_cost: None,
            new_goal: None,
        };
        for start in starts {
            if let Some(root) = tree.add_root(Guide::new(puzzle, &*self.0), start, budget)? {
                open.push(root, || puzzle.is_goal(tree.state(root.id)), budget)?;
            }
        }
        let mut run = WeightedRun {
            heuristic: self.0,
            tree,
            open,
            best: None,
            is_greedy_turn: false,
            proved: 0,
            has_overestimated: false,
        };
        run.save_new_goal(puzzle, starts)?;
        Ok(run)
    }
}
