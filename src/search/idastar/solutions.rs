//! Every optimal solution: an iteration of IDA* at the least cost, walked to its end.

use std::{fmt, iter::FusedIterator, mem};

use super::level::{Rules, Unpruned};
use super::stack::Find;
use super::walk::Ending;
use super::{IdaStar, IdaStarRun, Iteration};
use crate::budget::Budget;
use crate::engine::{self, Stop, Task, finish};
use crate::{Cost, Guarantee, Heuristic, Puzzle, Search, SearchError, Solution};

impl<'a, P: Puzzle> Search<'a, P> {
    /// Every solution of least cost, lazily and in move order, provided that `heuristic` never
    /// overestimates. Solutions that visit a state twice are left out, so cycles that cost nothing
    /// do not make the list endless.
    ///
    /// It runs on IDA\*, and so suits spaces too large to store. Where many paths meet, as in a maze,
    /// use [`best_paths`](Self::best_paths).
    ///
    /// The limits and statistics cover the whole listing, from the first call of `next`. An error,
    /// which is the only item if there is no solution, ends the list.
    ///
    /// ```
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
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimal_solutions<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &'a H,
    ) -> OptimalSolutions<'a, P, H> {
        OptimalSolutions {
            search: self.clone(),
            starts: vec![start.clone()],
            phase: Phase::NotBegun(heuristic),
        }
    }
}

/// The iterator of [`Search::optimal_solutions`].
#[must_use = "the search runs only as solutions are taken"]
pub struct OptimalSolutions<'a, P: Puzzle, H: Heuristic<P> + ?Sized> {
    search: Search<'a, P>,
    starts: Vec<P::State>,
    phase: Phase<'a, P, H>,
}

enum Phase<'a, P: Puzzle, H: Heuristic<P> + ?Sized> {
    NotBegun(&'a H),
    /// With the cost of the solutions.
    Listing(Box<(IdaStarRun<P, &'a H>, Budget<'a>)>, Cost),
    Done,
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> IdaStarRun<P, &H> {
    /// The solution after the last one, which had this `cost`.
    fn next_solution(
        &mut self,
        puzzle: &P,
        cost: Cost,
        budget: &mut Budget,
    ) -> Result<Option<Find<P::Move>>, Stop> {
        let (walk, rules) = (
            &mut self.walk,
            Rules::new(puzzle, self.heuristic, &Unpruned),
        );
        // An iteration whose bound led has gone past the first solution, and is done again.
        if walk.iteration.bound != walk.iteration.proved {
            let exact = Iteration {
                bound: cost,
                proved: cost,
                ..walk.iteration.to_the_end()
            };
            finish(|| walk.iterate(rules, exact, budget))?;
        }
        Ok(match finish(|| walk.go_on(rules, budget))? {
            Ending::Solved(goal) => Some(goal),
            Ending::Beyond(_) | Ending::GivenUp => None,
        })
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> Iterator for OptimalSolutions<'_, P, H> {
    type Item = Result<Solution<P::Move>, SearchError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (puzzle, starts) = (self.search.puzzle, &mut self.starts);
        let (found, listing) = match mem::replace(&mut self.phase, Phase::Done) {
            Phase::NotBegun(heuristic) => {
                let mut budget = Budget::new(&self.search.limits);
                let mut run = match engine::begin(IdaStar(heuristic), puzzle, starts, &mut budget) {
                    Ok(run) => run,
                    Err(stop) => return Some(Err(stop.into_error(&budget))),
                };
                // A pruning automaton would drop solutions of equal cost.
                let first = finish(|| run.search(puzzle, &Unpruned, &mut budget));
                (first, Box::new((run, budget)))
            }
            Phase::Listing(mut listing, cost) => {
                let (run, budget) = &mut *listing;
                (
                    run.next_solution(puzzle, cost, budget).transpose()?,
                    listing,
                )
            }
            Phase::Done => return None,
        };
        let task = Task { puzzle, starts };
        let outcome = found.and_then(|goal| Ok((goal.route(task)?, Guarantee::LeastCost)));
        let result = engine::conclude(outcome, &listing.1).map(|(_, solution)| solution);
        if let Ok(solution) = &result {
            self.phase = Phase::Listing(listing, solution.cost());
        }
        Some(result)
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> FusedIterator for OptimalSolutions<'_, P, H> {}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> fmt::Debug for OptimalSolutions<'_, P, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OptimalSolutions").finish_non_exhaustive()
    }
}
