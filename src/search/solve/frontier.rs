//! IDA* from the frontier of an A* that has run out of memory.
//!
//! Each open state is the root of a depth-first walk, lowest cost plus estimate first. A walk that
//! finds no goal raises that priority to the least total cost that it left out. It also leaves out
//! each path that meets a stored state at no lower cost, since the way through that state is tried
//! from the frontier.

use std::ops::Deref;

use crate::budget::{Budget, Stop};
use crate::collections::{Id, Store};
use crate::engine::bounds::{Bounds, Iteration};
use crate::engine::driver::least_cost_unless;
use crate::engine::guide::{Guide, MemoOf};
use crate::engine::moves::{cost_of, stored_form};
use crate::engine::node::Path;
use crate::engine::pruning::Pruning;
use crate::engine::route::Route;
use crate::engine::tree::Label;
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::search::astar::AStarRun;
use crate::search::idastar::{Ending, Walk, deepen};
use crate::solution::Guarantee;

/// A goal, as the number of a stored state and the path from there.
type Goal<S> = (Id, Path<S>);

pub(super) struct Frontier<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    pub astar: AStarRun<P, H>,
    /// The open states among the first so many have been queued anew.
    queued: Id,
    walk: Walk<P, (MemoOf<P, H>, Cost)>,
    /// The root of the walk that is under way, with its priority.
    root: Option<(Cost, Id)>,
    /// The cheapest goal so far.
    best: Option<Goal<P::State>>,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Frontier<P, H> {
    /// Takes over from an A* that ran out of memory in the midst of some expansions.
    pub(super) fn new(mut astar: AStarRun<P, H>, budget: &mut Budget) -> Self {
        astar.search.tree.abandon_batch(&mut budget.memory);
        astar.search.open.clear(&mut budget.memory);
        Self {
            astar,
            queued: 0,
            walk: Walk::new(Pruning::ByPuzzle),
            root: None,
            best: None,
        }
    }

    pub(super) fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        bounds: &mut Bounds,
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let AStarRun { heuristic, search } = &mut self.astar;
        while self.queued < search.tree.store.len() {
            budget.pause()?;
            budget.upkeep()?;
            let &(ref state, label @ Label { g, memo, .. }) = search.tree.store.node(self.queued);
            if label.is_open() {
                let h = heuristic.estimate(puzzle, state, &memo);
                if let Some(f) = budget.ceiling.add_estimate(g, h) {
                    search.open.push(f, h, self.queued, &mut budget.memory)?;
                }
            }
            self.queued += 1;
        }
        let (root, walked) = deepen(bounds, budget, |iteration, budget| {
            self.iterate(puzzle, iteration, budget)
        })?;

        // The walk began at a stored state, which may be only symmetric to the real one.
        let walked = walked.stages[1..]
            .iter()
            .map(|stage| stored_form(puzzle, &stage.state));
        let walked: Vec<_> = walked.collect();
        let mut path = self.astar.search.tree.path_to(root);
        path.extend(walked.iter().map(|state| &**state));
        let route = Route::through(puzzle, starts, &path, Metric::Cost)?;
        let guide = Guide::new(puzzle, &*self.astar.heuristic);
        let has_overestimated =
            bounds.proved() > route.cost || guide.overestimates_stored(starts, &route);
        Ok((route, least_cost_unless(has_overestimated)))
    }

    /// Walks from each root whose priority is within the bound.
    fn iterate(
        &mut self,
        puzzle: &P,
        mut iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<Ending<Goal<P::State>>, Stop> {
        let heuristic = &*self.astar.heuristic;
        let store = &self.astar.search.tree.store;
        let open = &mut self.astar.search.open;
        loop {
            if let Some((_, best)) = &self.best {
                iteration.bound = iteration.bound.min(best.cost().saturating_sub(1));
            }
            let is_new = self.root.is_none();
            if is_new && !open.is_empty() {
                self.root = Some(open.pop(budget)?);
            }
            let lowest = self
                .root
                .map(|(priority, _)| priority.max(iteration.proved));
            let is_optimal =
                |best: &mut Goal<_>| lowest.is_none_or(|lowest| best.1.cost() <= lowest);
            if let Some(best) = self.best.take_if(is_optimal) {
                return Ok(Ending::Reached(best));
            }
            let Some((priority, id)) = self.root else {
                return Ok(Ending::Beyond(None));
            };

            let &(ref state, Label { g, memo, .. }) = store.node(id);
            let mut requeue = |priority, budget: &mut Budget| {
                let estimate = heuristic.estimate(puzzle, state, &memo);
                open.push(priority, estimate, id, &mut budget.memory)
            };
            if priority > iteration.bound {
                self.root = None;
                requeue(priority, budget)?;
                return Ok(Ending::Beyond(Some(priority)));
            }
            if is_new {
                self.walk
                    .stack
                    .set_root(puzzle, 0, (state, (memo, g), g), &mut budget.memory)?;
            }
            let outside = Outside {
                heuristic,
                store,
                root_g: g,
                bound: iteration.bound,
            };
            let ending = self
                .walk
                .iterate(Guide::new(puzzle, &outside), iteration, budget)?;
            self.root = None;
            match ending {
                Ending::Reached(goal) => self.best = Some((id, goal)),
                Ending::Beyond(Some(beyond)) => requeue(beyond, budget)?,
                Ending::Beyond(None) => {}
                Ending::Abandoned => {
                    requeue(priority, budget)?;
                    return Ok(Ending::Abandoned);
                }
            }
        }
    }
}

/// The user's heuristic, but a node that meets a stored state at no lower cost is a dead end. For that, the
/// memo carries the node's `g`.
struct Outside<'s, P: Puzzle, H: Heuristic<P> + ?Sized> {
    heuristic: &'s H,
    store: &'s Store<P::State, Label<H::Memo>>,
    root_g: Cost,
    /// Nodes beyond this are cut off anyway, and are not looked up.
    bound: Cost,
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> Heuristic<P> for Outside<'_, P, H> {
    type Memo = (H::Memo, Cost);

    fn memo(&self, puzzle: &P, root: &P::State) -> Self::Memo {
        (self.heuristic.memo(puzzle, root), self.root_g)
    }

    #[inline]
    fn update(
        &self,
        puzzle: &P,
        (memo, g): &mut Self::Memo,
        parent: &P::State,
        mv: P::Move,
        child: &P::State,
    ) {
        *g += cost_of(puzzle, parent, &mv);
        self.heuristic.update(puzzle, memo, parent, mv, child);
    }

    #[inline]
    fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut Self::Memo, Cost)>) {
        let mut memos = memos.map(|((memo, _), cutoff)| (memo, cutoff));
        self.heuristic.prepare(puzzle, &mut memos);
    }

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State, &(ref memo, g): &Self::Memo) -> Cost {
        let h = self.heuristic.estimate(puzzle, state, memo);
        let is_covered = |id| {
            let known = self.store.label(id).g;
            // Two roots that free moves join must not each leave the way on to the other.
            known < g || known == g && g > self.root_g
        };
        let is_within = g.saturating_add(h) <= self.bound;
        if is_within
            && self
                .store
                .find(puzzle, &stored_form(puzzle, state))
                .is_some_and(is_covered)
        {
            return Cost::MAX;
        }
        h
    }
}
