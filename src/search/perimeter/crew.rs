//! Who sweeps and walks, and by which moves: one thread for any puzzle, or several for a group.

use std::sync::{Arc, Mutex};
use std::task::Poll;

use super::filter::Filter;
use super::lookout::{Lookout, Sighting};
use super::sweep::Sweeper;
use super::{PerimeterRun, Shells};
use crate::budget::Budget;
use crate::engine::edges::{Backward, Edges};
use crate::engine::measure::ByMoves;
use crate::engine::{Engine, Learned, Step, Stop, Task};
use crate::search::idastar::{Branching, Ending, Find, Iteration, Pruned, Rules, Walk};
use crate::threads::{Threads, lock};
use crate::{Limit, Puzzle, Reversible};

/// A sweep of fewer nodes is done before threads would have started.
const MIN_SHARED_NODES: f64 = 100_000.0;

/// The way from the goals outwards.
pub(crate) trait Outward<P: Puzzle> {
    /// Calls `visit` with the predecessors of `state` that are not pruned, and their histories.
    fn each(
        &self,
        puzzle: &P,
        state: &P::State,
        history: u32,
        visit: impl FnMut(P::State, u32) -> Result<(), Limit>,
    ) -> Result<(), Limit>;
}

pub(crate) trait Crew<P: Puzzle> {
    /// Gets ready to search depth-first, and says how many bytes it holds for that.
    fn prepare(&self, _: &mut Budget) -> Result<usize, Limit> {
        Ok(0)
    }

    /// Goes on with a sweep of about so many `nodes`.
    fn sweep(
        &self,
        sweeper: &mut Sweeper<P>,
        puzzle: &P,
        filter: &Filter,
        nodes: f64,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>>;

    /// Goes on with an iteration of IDA*.
    fn walk(
        &self,
        walk: &mut Walk<P, Sighting>,
        task: Task<P>,
        lookout: &Lookout,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Step<Ending<Find<P::Move>>>;

    /// Is shown the shells whenever they may have changed.
    fn keep(&self, _: &Shells) {}
}

/// The calling thread, which can pause.
pub(crate) struct Alone(Option<Arc<Learned>>);

impl Alone {
    /// Pruning that knows a long sequence for a cheap one would lose solutions with fewer moves.
    pub(super) fn new(learned: Option<&Arc<Learned>>) -> Self {
        Self(learned.filter(|learned| learned.has_one_cost).cloned())
    }
}

impl<P: Reversible> Outward<P> for Alone {
    #[inline]
    fn each(
        &self,
        puzzle: &P,
        state: &P::State,
        history: u32,
        mut visit: impl FnMut(P::State, u32) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        // Pruning reads moves forwards, so it serves only where the predecessors are the children.
        let Some(learned) = self.0.as_deref().filter(|learned| learned.is_undirected) else {
            return Backward(ByMoves).each(puzzle, state, |previous, _, _| visit(previous, 0));
        };
        if let Some(children) = puzzle.list_children(state) {
            for ((_, child, _), history) in learned.keep(history, children) {
                visit(child, history)?;
            }
        } else {
            for (mv, history) in learned.keep(history, puzzle.moves(state)) {
                visit(puzzle.apply(state, mv), history)?;
            }
        }
        Ok(())
    }
}

impl<P: Puzzle> Branching<P> for Alone {
    const COUNTS_MOVES: bool = true;

    fn learned(&self) -> Option<&Learned> {
        self.0.as_deref()
    }
}

impl<P: Reversible> Crew<P> for Alone {
    fn sweep(
        &self,
        sweeper: &mut Sweeper<P>,
        puzzle: &P,
        filter: &Filter,
        _: f64,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>> {
        sweeper.sweep(puzzle, self, filter, u32::MAX, budget)
    }

    fn walk(
        &self,
        walk: &mut Walk<P, Sighting>,
        task: Task<P>,
        lookout: &Lookout,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Step<Ending<Find<P::Move>>> {
        walk.iterate(Rules::new(task.puzzle, lookout, self), iteration, budget)
    }
}

/// Perimeter search on some `threads`, which goes on from the `shells` of earlier searches and leaves
/// its own there. Each move of the puzzle must cost 1 and have an inverse, and its
/// [`pruned_moves`](Puzzle::pruned_moves) must keep a shortest way from history 0 to every state.
#[derive(Clone, Copy)]
pub(crate) struct SharedPerimeter<'s> {
    pub threads: Threads,
    pub shells: &'s Mutex<Shells>,
    /// Makes the pruning ready, which a short search does without, and gives its bytes.
    pub prepare: &'s (dyn Fn(&mut Budget) -> Result<usize, Limit> + Sync),
}

impl<P: Puzzle> Outward<P> for SharedPerimeter<'_> {
    #[inline]
    fn each(
        &self,
        puzzle: &P,
        state: &P::State,
        history: u32,
        mut visit: impl FnMut(P::State, u32) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        for (mv, history) in puzzle.pruned_moves(state, history) {
            visit(puzzle.apply(state, mv), history)?;
        }
        Ok(())
    }
}

impl<P> Crew<P> for SharedPerimeter<'_>
where
    P: Puzzle<State: Send + Sync, Move: Send + Sync> + Sync,
{
    fn prepare(&self, budget: &mut Budget) -> Result<usize, Limit> {
        (self.prepare)(budget)
    }

    fn sweep(
        &self,
        sweeper: &mut Sweeper<P>,
        puzzle: &P,
        filter: &Filter,
        nodes: f64,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>> {
        if nodes < MIN_SHARED_NODES || self.threads.count() == 1 {
            return sweeper.sweep(puzzle, self, filter, u32::MAX, budget);
        }
        Poll::Ready(sweeper.sweep_on(self.threads, puzzle, self, filter, budget))
    }

    fn walk(
        &self,
        walk: &mut Walk<P, Sighting>,
        task: Task<P>,
        lookout: &Lookout,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Step<Ending<Find<P::Move>>> {
        let rules = Rules::new(task.puzzle, lookout, &Pruned(None));
        walk.iterate_on(self.threads, rules, task.starts, iteration, budget)
    }

    fn keep(&self, shells: &Shells) {
        lock(self.shells).offer(shells);
    }
}

impl<P> Engine<P> for SharedPerimeter<'_>
where
    P: Reversible<State: Send + Sync, Move: Send + Sync> + Sync,
{
    type Run = PerimeterRun<P, Self>;

    fn begin(self, _: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        let shells = lock(self.shells).clone();
        PerimeterRun::new(self, shells, budget)
    }
}
