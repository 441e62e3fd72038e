//! Who sweeps and walks, and by which moves: one thread for any puzzle, or several for a group.

use std::sync::Mutex;

use super::filter::{Filter, Lookout, Sighting};
use super::shells::Shells;
use super::sweep::Sweeper;
use crate::budget::{Budget, Stop};
use crate::engine::bounds::Iteration;
use crate::engine::guide::Guide;
use crate::engine::pruning::Pruning;
use crate::engine::route::Route;
use crate::error::Limit;
use crate::metric::Metric;
use crate::puzzle::{Puzzle, Reversible};
use crate::search::idastar::{Ending, Walk};
use crate::threads::{Threads, lock};

/// A sweep of fewer nodes is done before threads would have started.
const MIN_SHARED_NODES: f64 = 100_000.0;

pub(crate) trait Crew<P: Puzzle> {
    /// Gets ready to search depth-first, and says how many bytes it holds for that.
    fn prepare(&self, _: &mut Budget) -> Result<usize, Limit> {
        Ok(0)
    }

    /// Which moves its walks try.
    fn pruning(&self) -> Pruning;

    /// Goes on with a sweep of about so many `nodes`.
    fn sweep(
        &self,
        sweeper: &mut Sweeper<P>,
        puzzle: &P,
        filter: &Filter,
        nodes: f64,
        budget: &mut Budget,
    ) -> Result<(), Stop>;

    /// Goes on with an iteration of IDA*.
    fn walk(
        &self,
        walk: &mut Walk<P, Sighting>,
        guide: Guide<P, Lookout>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<Ending<Route<P::Move>>, Stop>;

    /// Is shown the shells whenever they may have changed.
    fn keep(&self, _: &Shells) {}
}

/// The calling thread, which can pause.
pub(crate) struct Alone(Pruning);

impl Alone {
    /// Pruning that knows a long sequence for a cheap one would lose solutions with fewer moves, and a
    /// puzzle's own may be such.
    pub(super) fn new(pruning: &Pruning) -> Self {
        let is_sound = pruning
            .learned()
            .is_some_and(|learned| learned.has_one_cost);
        Self(if is_sound {
            pruning.clone()
        } else {
            Pruning::Off
        })
    }
}

impl<P: Reversible> Crew<P> for Alone {
    fn pruning(&self) -> Pruning {
        self.0.clone()
    }

    fn sweep(
        &self,
        sweeper: &mut Sweeper<P>,
        puzzle: &P,
        filter: &Filter,
        _: f64,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        sweeper.sweep(puzzle, &self.0, filter, u32::MAX, budget)
    }

    fn walk(
        &self,
        walk: &mut Walk<P, Sighting>,
        guide: Guide<P, Lookout>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<Ending<Route<P::Move>>, Stop> {
        let ending = walk.iterate(guide.with(Metric::Moves), iteration, budget)?;
        ending.into_route(guide.puzzle, Metric::Moves)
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

impl<P> Crew<P> for SharedPerimeter<'_>
where
    P: Reversible<State: Send + Sync, Move: Send + Sync> + Sync,
{
    fn prepare(&self, budget: &mut Budget) -> Result<usize, Limit> {
        (self.prepare)(budget)
    }

    fn pruning(&self) -> Pruning {
        Pruning::ByPuzzle
    }

    fn sweep(
        &self,
        sweeper: &mut Sweeper<P>,
        puzzle: &P,
        filter: &Filter,
        nodes: f64,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        if nodes < MIN_SHARED_NODES || self.threads.count() == 1 {
            return sweeper.sweep(puzzle, &Pruning::ByPuzzle, filter, u32::MAX, budget);
        }
        sweeper.sweep_on_threads(puzzle, &Pruning::ByPuzzle, filter, budget)
    }

    fn walk(
        &self,
        walk: &mut Walk<P, Sighting>,
        guide: Guide<P, Lookout>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<Ending<Route<P::Move>>, Stop> {
        walk.iterate_on_threads(guide, iteration, budget)
    }

    fn keep(&self, shells: &Shells) {
        lock(self.shells).offer(shells);
    }
}
