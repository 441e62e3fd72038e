//! A* while memory lasts, and then IDA* from A*'s frontier (Bu and Korf, 2019).

mod frontier;

use std::{mem, ops::Deref};

use frontier::Frontier;

use super::astar::{AStarRun, BestFirst};
use super::idastar::IdaStarRun;
use crate::budget::{Budget, Stop};
use crate::engine::bounds::Bounds;
use crate::engine::driver::{Begin, Run, validate_heuristic};
use crate::engine::guide::Guide;
use crate::engine::pruning::Pruning;
use crate::engine::route::Route;
use crate::error::{Limit, SearchError};
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};
use crate::search::Search;
use crate::solution::{Guarantee, Solution};

/// A* leaves one part in so many of the memory for the walks.
const RESERVE_PARTS: usize = 16;

impl<P: Puzzle> Search<'_, P> {
    /// A solution of least cost, provided that `heuristic` never overestimates: the call for those
    /// who do not want to choose.
    ///
    /// It is [A\*](Self::astar) while memory lasts, and then goes on depth-first with what it has
    /// stored. It keeps to [`max_memory`](Self::max_memory), or else to 2 GiB, and stops at that
    /// limit only if a few kB and one path, with the siblings along it, do not fit. Where many paths
    /// meet, depth-first search can be slower by orders of magnitude. An error from then on says that memory
    /// had filled.
    ///
    /// With [learned pruning](Self::learn_pruning) it goes on as plain [IDA\*](Self::idastar), since
    /// that pruning works best along whole paths from the start.
    ///
    /// ```
    /// # #[cfg(feature = "tiles")] {
    /// use fewest::Search;
    /// use fewest::tiles::{Goal, Manhattan, Size, SlidingPuzzle};
    ///
    /// let puzzle = SlidingPuzzle::new(&Goal::BlankFirst.board(Size::new(4, 4)?))?;
    /// let start = puzzle.state(&"0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse()?)?;
    /// let search = Search::new(&puzzle).max_memory(200_000);
    ///
    /// assert!(search.astar(&start, &Manhattan).is_err());
    /// assert_eq!(search.solve(&start, &Manhattan)?.cost(), 42);
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn solve<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(Solve::new(heuristic), start)
    }
}

/// The algorithm of [`Search::solve`]. `H` [points to](crate::algorithms) the heuristic.
#[derive(Clone, Copy, Debug)]
pub struct Solve<H>(H);

impl<H> Solve<H> {
    /// A\* and then IDA\*, with the heuristic that `heuristic` points to.
    pub fn new(heuristic: H) -> Self {
        Self(heuristic)
    }
}

pub(crate) struct SolveRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    phase: Phase<P, H>,
    pruning: Pruning,
    memory_limit: usize,
    /// What the phases before this one have proved.
    proved: Cost,
}

#[expect(
    clippy::large_enum_variant,
    reason = "there is only one, and A* is the usual phase"
)]
enum Phase<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    AStar(AStarRun<P, H>),
    Frontier(Box<Frontier<P, H>>, Bounds),
    /// Even the walks did not fit beside the store, which was dropped.
    IdaStar(IdaStarRun<P, H>),
    Failed,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for SolveRun<P, H> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        loop {
            let outcome = match &mut self.phase {
                Phase::AStar(astar) => astar.step(puzzle, starts, budget),
                Phase::Frontier(frontier, bounds) => frontier.step(puzzle, starts, bounds, budget),
                Phase::IdaStar(idastar) => return idastar.step(puzzle, starts, budget),
                Phase::Failed => return Err(Limit::Memory.into()),
            };
            if !matches!(outcome, Err(Stop::Limit(Limit::Memory))) {
                return outcome;
            }
            self.proved = self.lower_bound();
            self.phase = self.next_phase(budget);
        }
    }

    fn lower_bound(&self) -> Cost {
        self.proved.max(match &self.phase {
            Phase::AStar(astar) => astar.lower_bound(),
            Phase::Frontier(_, bounds) => bounds.proved(),
            Phase::IdaStar(idastar) => idastar.lower_bound(),
            Phase::Failed => 0,
        })
    }

    fn nearest(&self, puzzle: &P, starts: &[P::State]) -> Option<Route<P::Move>> {
        match &self.phase {
            Phase::AStar(astar) => astar.nearest(puzzle, starts),
            Phase::Frontier(frontier, _) => frontier.astar.nearest(puzzle, starts),
            Phase::IdaStar(idastar) => idastar.nearest(puzzle, starts),
            Phase::Failed => None,
        }
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> SolveRun<P, H> {
    fn next_phase(&mut self, budget: &mut Budget) -> Phase<P, H> {
        match mem::replace(&mut self.phase, Phase::Failed) {
            Phase::AStar(astar)
                if astar.search.tree.store.is_growing() || self.pruning.learned().is_some() =>
            {
                self.without_store(astar.heuristic, budget)
            }
            Phase::AStar(astar) => {
                let bounds = self.go_depth_first(budget);
                Phase::Frontier(Box::new(Frontier::new(astar, budget)), bounds)
            }
            Phase::Frontier(frontier, _) => self.without_store(frontier.astar.heuristic, budget),
            Phase::IdaStar(_) | Phase::Failed => Phase::Failed,
        }
    }

    /// Frees the memory that was kept for the walks, and gives the bounds that they go on from.
    fn go_depth_first(&self, budget: &mut Budget) -> Bounds {
        budget.memory.set_limit(self.memory_limit);
        budget.has_filled_memory = true;
        let mut bounds = Bounds::default();
        bounds.restart(self.proved);
        bounds
    }

    /// It allocates nothing before its first step, by when the store has been dropped.
    fn without_store(&self, heuristic: H, budget: &mut Budget) -> Phase<P, H> {
        let bounds = self.go_depth_first(budget);
        budget.memory.refund(usize::MAX);
        let iterations = budget.counts.iterations;
        let mut idastar = IdaStarRun::new(heuristic, bounds, budget);
        idastar.walk.stack.pruning = self.pruning.clone();
        budget.counts.iterations = iterations;
        Phase::IdaStar(idastar)
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Begin<P> for Solve<H> {
    type Run = SolveRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        let memory_limit = budget.memory.limit_or_default();
        budget
            .memory
            .set_limit(memory_limit - memory_limit / RESERVE_PARTS);
        let mut run = SolveRun {
            phase: Phase::Failed,
            pruning: Pruning::ByPuzzle,
            memory_limit,
            proved: 0,
        };
        let heuristic = self.0;
        run.phase = match BestFirst::new(Guide::new(puzzle, &*heuristic), starts, budget) {
            Ok(search) => Phase::AStar(AStarRun { heuristic, search }),
            Err(Limit::Memory) => run.without_store(heuristic, budget),
            Err(limit) => return Err(limit.into()),
        };
        Ok(run)
    }

    fn set_pruning(run: &mut Self::Run, pruning: &Pruning) {
        run.pruning = pruning.clone();
        if let Phase::IdaStar(idastar) = &mut run.phase {
            idastar.walk.stack.pruning = pruning.clone();
        }
    }
}
