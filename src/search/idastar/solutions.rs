//! Every optimal solution: an iteration of IDA* at the least cost, walked to its end.

use std::task::{Poll, ready};
use std::{fmt, iter::FusedIterator, ops::Deref};

use super::children::{Pruned, Rules, Unpruned};
use super::stack::Find;
use super::walk::Ending;
use super::{Bounds, IdaStarRun, Iteration};
use crate::budget::Budget;
use crate::engine::route::Route;
use crate::engine::{Driver, Engine, Run, Step, Stop, Task, validate_heuristic};
use crate::{Cost, Guarantee, Heuristic, Puzzle, Search, SearchError, Solution};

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
            puzzle: self.puzzle,
            driver: Some(Box::new(
                self.driver(AllOptimal(heuristic), vec![start.clone()]),
            )),
        }
    }
}

/// The iterator of [`Search::optimal_solutions`].
#[must_use = "the search runs only as solutions are taken"]
pub struct OptimalSolutions<'a, P: Puzzle, H: Heuristic<P> + ?Sized> {
    puzzle: &'a P,
    /// `None` once the list has ended.
    driver: Option<Box<Driver<'a, P, AllOptimal<&'a H>>>>,
}

/// IDA* that can be stepped on after a solution, and then gives the next. After the last it is
/// [exhausted](Stop::Exhausted).
struct AllOptimal<H>(H);

struct AllOptimalRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    idastar: IdaStarRun<P, H>,
    /// The cost of the solutions, once one is found.
    cost: Option<Cost>,
    /// Whether the last iteration has yet to be done again, with no pruning and with that cost as its
    /// bound, up to its first solution.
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
            let first = ready!(match task.learned {
                Some(_) => self.idastar.search(task, &Pruned::by(task), budget),
                None => self.idastar.search(task, &Unpruned, budget),
            })?;
            self.cost = Some(first.cost);
            // An iteration whose bound led the proved one has gone past the first solution.
            let last = self.idastar.walk.iteration;
            self.must_repeat = last.bound != last.proved || task.learned.is_some();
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
        let next = self
            .driver
            .as_mut()?
            .work(self.puzzle, |run, task, budget| {
                Poll::Ready(match ready!(run.solve(task, budget)) {
                    Err(Stop::Exhausted) if run.cost.is_some() => Ok(None),
                    found => found.map(|(_, solution)| Some(solution)),
                })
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
