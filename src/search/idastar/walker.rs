//! A walk as the threads see it, without the types of its puzzle and its heuristic. Their code is
//! thus compiled once for each type of move, and a call through `dyn` is made only now and then.

use super::walk::Reached;
use super::{Ending, Find, Iteration, Pruned, Rules, Walk};
use crate::budget::Budget;
use crate::engine::{Step, Stop, finish};
use crate::{Cost, Heuristic, Puzzle};

pub(super) trait Walker<M> {
    /// Sets out from the roots.
    fn begin(&mut self, iteration: Iteration, budget: &Budget);

    /// Sets out on the subtree at the end of `way`.
    fn begin_at(
        &mut self,
        way: &Find<M>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<(), Stop>;

    /// See [`Walk::depth_first`].
    fn depth_first(&mut self, max_depth: usize, budget: &mut Budget) -> Step<Reached<M>>;

    /// See [`Walk::cheapest_goal`].
    fn cheapest_goal(&mut self, budget: &mut Budget) -> Step<Ending<Find<M>>>;

    /// The least `f` that has been cut off.
    fn next_bound(&self) -> Option<Cost>;
}

pub(super) struct WalkWithRules<'w, P: Puzzle, H: Heuristic<P> + ?Sized> {
    walk: &'w mut Walk<P, H::Memo>,
    rules: Rules<'w, P, H, Pruned<'w>>,
    starts: &'w [P::State],
    /// The start that `begin_at` has made the walk's only root.
    root: Option<usize>,
}

impl<'w, P: Puzzle, H: Heuristic<P> + ?Sized> WalkWithRules<'w, P, H> {
    pub(super) fn new(
        walk: &'w mut Walk<P, H::Memo>,
        rules: Rules<'w, P, H, Pruned<'w>>,
        starts: &'w [P::State],
    ) -> Self {
        Self {
            walk,
            rules,
            starts,
            root: None,
        }
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> Walker<P::Move> for WalkWithRules<'_, P, H> {
    fn begin(&mut self, iteration: Iteration, budget: &Budget) {
        let rules = self.rules;
        self.walk
            .begin(rules.puzzle, rules.branching, iteration, budget);
    }

    fn begin_at(
        &mut self,
        way: &Find<P::Move>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let rules = self.rules;
        if self.root.replace(way.root) != Some(way.root) {
            let start = &self.starts[way.root];
            let root = (start, rules.heuristic.memo(rules.puzzle, start), 0);
            let stack = &mut self.walk.stack;
            stack.set_root(rules.puzzle, 0, root, &mut budget.memory)?;
        }
        budget.upkeep()?;
        self.begin(iteration, budget);
        finish(|| self.walk.descend(rules, way, budget))
    }

    fn depth_first(&mut self, max_depth: usize, budget: &mut Budget) -> Step<Reached<P::Move>> {
        self.walk.depth_first(self.rules, max_depth, budget)
    }

    fn cheapest_goal(&mut self, budget: &mut Budget) -> Step<Ending<Find<P::Move>>> {
        self.walk.cheapest_goal(self.rules, budget)
    }

    fn next_bound(&self) -> Option<Cost> {
        self.walk.next_bound
    }
}
