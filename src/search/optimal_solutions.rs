//! Every optimal solution: an iteration of IDA* at the least cost, walked to its end.

use std::{fmt, iter::FusedIterator};

use super::Search;
use super::idastar::{Ending, IdaStar, IdaStarRun};
use crate::budget::{Budget, Stop};
use crate::engine::bounds::Iteration;
use crate::engine::driver::Driver;
use crate::engine::guide::Guide;
use crate::engine::node::Path;
use crate::engine::pruning::Pruning;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::Puzzle;
use crate::solution::{Guarantee, Solution};

impl<'a, P: Puzzle> Search<'a, P> {
    /// Every solution of least cost, lazily and in move order, provided that `heuristic` never
    /// overestimates. Solutions that visit a state twice are left out, so cycles that cost nothing
    /// do not make the list endless.
    ///
    /// It runs on IDA\*, and so suits spaces too large to store. Where many paths meet, as in a maze,
    /// use [`best_paths`](Self::best_paths).
    ///
    /// The limits and statistics cover the whole listing. An error, which is the only item if there is
    /// no solution, ends the list. [Learned pruning](Self::learn_pruning) speeds up only the first
    /// solution, since it would drop others.
    ///
    /// ```
    /// # #[cfg(feature = "tiles")] {
    /// use fewest::Search;
    /// use fewest::tiles::{Manhattan, Notation, SlidingPuzzle};
    ///
    /// let puzzle = SlidingPuzzle::new(&"1 2/3 0".parse()?)?;
    /// let start = puzzle.state(&"0 3/2 1".parse()?)?;
    ///
    /// let mut all = Vec::new();
    /// for solution in Search::new(&puzzle).optimal_solutions(&start, &Manhattan) {
    ///     all.push(Notation::Blank.format(solution?.moves()));
    /// }
    /// assert_eq!(all, ["DRULDR", "RDLURD"]);
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimal_solutions<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &'a H,
    ) -> OptimalSolutions<'a, P, H> {
        // Learned pruning is worth doing the last iteration twice for. A puzzle's own is not.
        let pruning = match &self.pruning {
            Pruning::ByPuzzle => Pruning::Off,
            other => other.clone(),
        };
        let driver = Driver::new(IdaStar::new(heuristic), vec![start.clone()], pruning);
        OptimalSolutions {
            puzzle: self.puzzle,
            driver: Some(Box::new(driver)),
            budget: self.budget(),
            first: None,
        }
    }
}

/// The iterator of [`Search::optimal_solutions`].
#[must_use = "the search runs only as solutions are taken"]
pub struct OptimalSolutions<'a, P: Puzzle, H: Heuristic<P> + ?Sized> {
    puzzle: &'a P,
    /// `None` once the list has ended.
    driver: Option<Box<Driver<P, IdaStar<&'a H>>>>,
    budget: Budget<'a>,
    /// The first solution, and what is proved of all so far.
    first: Option<(Path<P::State>, Guarantee)>,
}

/// The goal after the last one of a `run`, other than its `first`.
fn next_goal<P: Puzzle, H: Heuristic<P> + ?Sized>(
    run: &mut IdaStarRun<P, &H>,
    puzzle: &P,
    first: &Path<P::State>,
    budget: &mut Budget,
) -> Result<Option<Path<P::State>>, Stop> {
    let walk = &mut run.walk;
    let guide = Guide::new(puzzle, run.heuristic);
    // An iteration whose bound was higher has gone past the first solution, and one that was pruned has
    // left others out. Either is done again.
    if walk.iteration.bound != walk.iteration.proved || walk.stack.pruning.learned().is_some() {
        let exact = Iteration {
            bound: first.cost(),
            proved: first.cost(),
            ..walk.iteration.to_the_end()
        };
        walk.stack.pruning = Pruning::Off;
        walk.restart(puzzle, exact, budget);
    }
    loop {
        match walk.cheapest_goal(guide, budget)? {
            Ending::Reached(goal) if goal.has_moves_of(first) => {}
            Ending::Reached(goal) => return Ok(Some(goal)),
            Ending::Beyond(_) | Ending::Abandoned => return Ok(None),
        }
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> Iterator for OptimalSolutions<'_, P, H> {
    type Item = Result<Solution<P::Move>, SearchError>;

    fn next(&mut self) -> Option<Self::Item> {
        let puzzle = self.puzzle;
        let next = self
            .driver
            .as_mut()?
            .search(puzzle, &mut self.budget, |run, starts, budget| {
                let path = match &self.first {
                    None => run.find_goal(puzzle, starts, budget)?,
                    Some((first, _)) => match next_goal(run, puzzle, first, budget)? {
                        Some(path) => path,
                        None => return Ok(None),
                    },
                };
                let (route, own) = run.judge(puzzle, starts, path.route(puzzle, Metric::Cost)?);
                let (_, guarantee) = self.first.get_or_insert((path, own));
                if own == Guarantee::Unproved {
                    *guarantee = own;
                }
                route.into_solution(*guarantee, budget.stats()).map(Some)
            });
        if !matches!(next, Ok(Some(_))) {
            self.driver = None;
        }
        next.transpose()
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> FusedIterator for OptimalSolutions<'_, P, H> {}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> fmt::Debug for OptimalSolutions<'_, P, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OptimalSolutions").finish_non_exhaustive()
    }
}
