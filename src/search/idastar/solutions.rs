//! Every optimal solution: an iteration of IDA* at the least cost, walked to its end.

use std::task::{Poll, ready};
use std::{fmt, iter::FusedIterator, mem, ops::Deref};

use super::children::{Rules, Unpruned};
use super::stack::Find;
use super::walk::Ending;
use super::{Bounds, IdaStarRun, Iteration};
use crate::budget::Budget;
use crate::engine::route::Route;
use crate::engine::{self, Engine, Run, Step, Stop, Task, finish, validate_heuristic};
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
            phase: Phase::NotBegun(AllOptimal(heuristic)),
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
    NotBegun(AllOptimal<&'a H>),
    Listing(Box<(AllOptimalRun<P, &'a H>, Budget<'a>)>),
    Done,
}

/// IDA* that can be stepped on after a solution, and then gives the next. After the last it is
/// [exhausted](Stop::Exhausted). It takes no pruning, which would drop solutions of equal cost.
struct AllOptimal<H>(H);

struct AllOptimalRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    idastar: IdaStarRun<P, H>,
    /// The cost of the solutions, once one is found.
    cost: Option<Cost>,
    /// Whether the last iteration has yet to be done again, up to its first solution.
    must_repeat: bool,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Engine<P> for AllOptimal<H> {
    type Run = AllOptimalRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(self, _: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        Ok(AllOptimalRun {
            idastar: IdaStarRun::new(self.0, Bounds::default(), budget),
            cost: None,
            must_repeat: false,
        })
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> AllOptimalRun<P, H> {
    fn next_goal(&mut self, task: Task<P>, budget: &mut Budget) -> Step<Find<P::Move>> {
        let Some(cost) = self.cost else {
            let first = ready!(self.idastar.search(task, &Unpruned, budget))?;
            self.cost = Some(first.cost);
            // An iteration whose bound led the proved one has gone past the first solution.
            let last = self.idastar.walk.iteration;
            self.must_repeat = last.bound != last.proved;
            return Poll::Ready(Ok(first));
        };
        let walk = &mut self.idastar.walk;
        let rules = Rules::new(task.puzzle, &*self.idastar.heuristic, &Unpruned);
        if self.must_repeat {
            let exact = Iteration {
                bound: cost,
                proved: cost,
                ..walk.iteration.to_the_end()
            };
            ready!(walk.iterate(rules, exact, budget))?;
            self.must_repeat = false;
        }
        Poll::Ready(match ready!(walk.cheapest_goal(rules, budget))? {
            Ending::Solved(goal) => Ok(goal),
            Ending::Beyond(_) | Ending::GivenUp => Err(Stop::Exhausted),
        })
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for AllOptimalRun<P, H> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let goal = ready!(self.next_goal(task, budget))?;
        Poll::Ready(Ok((goal.route(task)?, Guarantee::LeastCost)))
    }

    fn lower_bound(&self) -> Cost {
        self.idastar.lower_bound()
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> Iterator for OptimalSolutions<'_, P, H> {
    type Item = Result<Solution<P::Move>, SearchError>;

    fn next(&mut self) -> Option<Self::Item> {
        let puzzle = self.search.puzzle;
        let starts = &mut self.starts;
        let mut listing = match mem::replace(&mut self.phase, Phase::Done) {
            Phase::NotBegun(algorithm) => {
                let mut budget = Budget::new(&self.search.limits);
                match engine::begin(algorithm, puzzle, starts, &mut budget) {
                    Ok(run) => Box::new((run, budget)),
                    Err(stop) => return Some(Err(stop.into_error(&budget))),
                }
            }
            Phase::Listing(listing) => listing,
            Phase::Done => return None,
        };
        let (run, budget) = &mut *listing;
        let outcome = finish(|| run.step(Task { puzzle, starts }, budget));
        if matches!(outcome, Err(Stop::Exhausted)) && run.cost.is_some() {
            return None;
        }
        let result = engine::conclude(outcome, budget).map(|(_, solution)| solution);
        if result.is_ok() {
            self.phase = Phase::Listing(listing);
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
