//! Breadth-first search on several threads: sweep one layer after another, until a new state is a goal.

use super::Search;
use crate::budget::{Budget, Stop};
use crate::engine::driver::{Begin, Run};
use crate::engine::route::Route;
use crate::engine::sweep::{Place, Sweep};
use crate::error::SearchError;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};

impl<P: Puzzle<State: Send + Sync> + Sync> Search<'_, P> {
    /// Breadth-first search on several [`threads`](Self::threads): a solution with the fewest moves.
    ///
    /// It is the same one for any number of threads, but need not be the one that [`bfs`](Self::bfs) gives.
    /// Threads start only for layers of some thousands of states, and a [dense index](Puzzle::index) is not used.
    ///
    /// ```
    /// let puzzle = fewest::from_unit_fn(|&n: &u32| [n + 1, n * 2], |&n| n == 100_000);
    /// assert_eq!(fewest::Search::new(&puzzle).parallel_bfs(&1)?.cost(), 21);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn parallel_bfs(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(ParallelBfs, start)
    }
}

struct ParallelBfs;

struct ParallelBfsRun<S> {
    sweep: Sweep<S, Place>,
    /// The number of moves to the children of the sweep's layer.
    depth: Cost,
}

impl<P: Puzzle> Begin<P> for ParallelBfs {
    type Run = ParallelBfsRun<P::State>;

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        let sweep = Sweep::new(puzzle, starts, budget)?;
        Ok(ParallelBfsRun { sweep, depth: 0 })
    }
}

impl<P: Puzzle<State: Send + Sync> + Sync> Run<P> for ParallelBfsRun<P::State> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let Self { sweep, depth } = self;
        let is_goal = |state: &P::State| puzzle.is_goal(state);
        let mut goal = sweep.places().find(|&place| is_goal(sweep.state(place)));
        let goal = loop {
            if let Some(goal) = goal {
                break goal;
            } else if sweep.width() == 0 {
                return Err(Stop::Exhausted);
            }
            *depth = budget.next_depth(*depth)?;
            goal = sweep.advance(puzzle, is_goal, budget)?;
        };
        let route = Route::through(puzzle, starts, &sweep.path_to(goal), Metric::Moves)?;
        Ok((route, Guarantee::FewestMoves))
    }

    fn lower_bound(&self) -> Cost {
        self.depth
    }
}
