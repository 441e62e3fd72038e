//! IDA* from the frontier of an A* that has run out of memory.
//!
//! Each open state is the root of a depth-first walk, lowest cost plus estimate first. A walk that
//! finds no goal raises that priority to the least total cost that it left out. It also leaves out
//! each path that meets a stored state at no lower cost, since the way through that state is tried
//! from the frontier.

use std::ops::Deref;
use std::task::{Poll, ready};

use crate::budget::Budget;
use crate::collections::{Id, Store};
use crate::engine::edges::{play_again, stored_form};
use crate::engine::measure::ByCost;
use crate::engine::route::Route;
use crate::engine::tree::{Label, Relaxed};
use crate::engine::{Step, Task};
use crate::search::astar::{AStarRun, MemoOf};
use crate::search::idastar::{Bounds, Branching, Ending, Find, Iteration, Rules, Walk, deepen};
use crate::{Cost, Guarantee, Heuristic, Metric, Puzzle};

pub(super) struct Frontier<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    pub astar: AStarRun<P, H>,
    /// The open states among the first so many have been queued anew.
    queued: Id,
    walk: Walk<P, MemoOf<P, H>>,
    /// The root of the walk that is under way, with its priority.
    root: Option<(Cost, Id)>,
    /// The cheapest goal so far, and its root.
    best: Option<(Id, Find<P::Move>)>,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Frontier<P, H> {
    /// Takes over from an A* that ran out of memory in the midst of some expansions.
    pub(super) fn new(mut astar: AStarRun<P, H>, budget: &mut Budget) -> Self {
        astar.search.tree.abandon_batch(&mut budget.memory);
        astar.search.open.queue.clear(&mut budget.memory);
        Self {
            astar,
            queued: 0,
            walk: Walk::new(),
            root: None,
            best: None,
        }
    }

    pub(super) fn step(
        &mut self,
        task: Task<P>,
        bounds: &mut Bounds,
        budget: &mut Budget,
    ) -> Step<(Route<P>, Guarantee)> {
        let puzzle = task.puzzle;
        let AStarRun { heuristic, search } = &mut self.astar;
        while self.queued < search.tree.store().len() {
            ready!(budget.pause());
            budget.upkeep()?;
            let &(ref state, label @ Label { g, memo, .. }) = search.tree.store().node(self.queued);
            if label.is_open() {
                let h = heuristic.estimate(puzzle, state, &memo);
                search
                    .open
                    .push(ByCost, Relaxed::open(self.queued, g, h), budget)?;
            }
            self.queued += 1;
        }
        let (root, goal) = ready!(deepen(bounds, budget, |iteration, budget| {
            self.iterate(puzzle, iteration, budget)
        }))?;

        // The walk began at a stored state, which may be only symmetric to the real one.
        let tree = &self.astar.search.tree;
        let mut here = tree.store().state(root).clone();
        let mut walked = Vec::new();
        for (step, &mv) in goal.moves.iter().enumerate() {
            let played = play_again(puzzle, &here, mv, |child, cost| {
                goal.fits(step, child, cost)
            });
            here = played.ok_or_else(Route::<P>::lost)?.1;
            walked.push(stored_form(puzzle, &here).into_owned());
        }
        let mut path = tree.path_to(root);
        path.extend(&walked);
        let route = Route::through(task, &path, Metric::Cost)?;
        Poll::Ready(Ok((route, Guarantee::LeastCost)))
    }

    /// Walks from each root whose priority is within the bound.
    fn iterate(
        &mut self,
        puzzle: &P,
        mut iteration: Iteration,
        budget: &mut Budget,
    ) -> Step<Ending<(Id, Find<P::Move>)>> {
        let heuristic = &*self.astar.heuristic;
        let store = self.astar.search.tree.store();
        let open = &mut self.astar.search.open;
        loop {
            if let Some((_, best)) = &self.best {
                iteration.bound = iteration.bound.min(best.cost.saturating_sub(1));
            }
            let is_new = self.root.is_none();
            if is_new {
                self.root = ready!(open.queue.pop(budget))?;
            }
            let lowest = self
                .root
                .map(|(priority, _)| priority.max(iteration.proved));
            let is_optimal =
                |best: &mut (Id, Find<_>)| lowest.is_none_or(|lowest| best.1.cost <= lowest);
            if let Some(best) = self.best.take_if(is_optimal) {
                return Poll::Ready(Ok(Ending::Solved(best)));
            }
            let Some((priority, id)) = self.root else {
                return Poll::Ready(Ok(Ending::Beyond(None)));
            };

            let &(ref state, Label { g: cost, memo, .. }) = store.node(id);
            let mut requeue = |priority, budget: &mut Budget| {
                let estimate = heuristic.estimate(puzzle, state, &memo);
                open.queue.push(priority, estimate, id, &mut budget.memory)
            };
            if priority > iteration.bound {
                self.root = None;
                requeue(priority, budget)?;
                return Poll::Ready(Ok(Ending::Beyond(Some(priority))));
            }
            if is_new {
                self.walk
                    .stack
                    .set_root(puzzle, 0, (state, memo, cost), &mut budget.memory)?;
            }
            let stored = Stored {
                store,
                root_cost: cost,
            };
            let rules = Rules::new(puzzle, heuristic, &stored);
            let ending = ready!(self.walk.iterate(rules, iteration, budget))?;
            self.root = None;
            match ending {
                Ending::Solved(goal) => self.best = Some((id, goal)),
                Ending::Beyond(Some(beyond)) => requeue(beyond, budget)?,
                Ending::Beyond(None) => {}
                Ending::GivenUp => {
                    requeue(priority, budget)?;
                    return Poll::Ready(Ok(Ending::GivenUp));
                }
            }
        }
    }
}

/// Cuts the paths that meet a stored state at no lower cost.
struct Stored<'s, S, Memo> {
    store: &'s Store<S, Label<Memo>>,
    root_cost: Cost,
}

impl<P: Puzzle, Memo: Copy> Branching<P> for Stored<'_, P::State, Memo> {
    const CUTS: bool = true;

    /// Two roots that free moves join must not each leave the way on to the other.
    #[inline]
    fn is_cut(&self, puzzle: &P, state: &P::State, cost: Cost) -> bool {
        let stored = self.store.find(puzzle, &stored_form(puzzle, state));
        stored.is_some_and(|id| {
            let known = self.store.label(id).g;
            known < cost || known == cost && cost > self.root_cost
        })
    }
}
