//! Anytime search: weighted A* that goes on after its first solution, until the best is proved
//! optimal (Hansen and Zhou, 2007).

use std::task::{Poll, ready};
use std::{fmt, iter::FusedIterator, ops::Deref};

use super::weighted::{WeightedAStar, WeightedRun};
use crate::budget::Budget;
use crate::engine::route::Route;
use crate::engine::{Driver, Engine, Run, Step, Stop, Task};
use crate::{Cost, Guarantee, Heuristic, Puzzle, Search, SearchError, Solution, Weight};

impl<'a, P: Puzzle> Search<'a, P> {
    /// Ever better solutions, each with a [lower bound](Solution::lower_bound) that holds if
    /// `heuristic` never overestimates. The higher the `weight`, the sooner the first one comes.
    ///
    /// The list ends with a solution of [`LeastCost`](Guarantee::LeastCost), which may be the last one
    /// again, or with an error. Before the error of a limit, the best solution comes once more if its
    /// bound has risen. So `flatten().last()` is the best that the limits allow. They cover the whole
    /// list.
    ///
    /// ```
    /// use fewest::tiles::{Goal, LinearConflict, Size, SlidingPuzzle};
    /// use fewest::{Search, Weight};
    ///
    /// let puzzle = SlidingPuzzle::new(&Goal::BlankFirst.board(Size::new(4, 4)?))?;
    /// let start = puzzle.state(&"14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3".parse()?)?;
    ///
    /// let search = Search::new(&puzzle).max_expanded(100_000);
    /// let best = search.anytime(&start, &LinearConflict, Weight::new(2.0)?).flatten().last().unwrap();
    /// assert!(best.lower_bound() <= 57 && 57 <= best.cost());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn anytime<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &'a H,
        weight: Weight,
    ) -> Improvements<'a, P, H> {
        Improvements {
            puzzle: self.puzzle,
            driver: Some(Box::new(
                self.driver(Anytime::new(heuristic, weight), vec![start.clone()]),
            )),
            reported: None,
            error: None,
        }
    }
}

/// The algorithm of [`Search::anytime`]. `H` [points to](crate::algorithms) the heuristic.
///
/// It runs until its solution is proved optimal. At a limit it gives the best so far, if there is
/// one, and a [`Stepper`](crate::Stepper) shows that in between.
#[derive(Clone, Copy, Debug)]
pub struct Anytime<H>(WeightedAStar<H>);

impl<H> Anytime<H> {
    /// Anytime search with the heuristic that `heuristic` points to.
    pub fn new(heuristic: H, weight: Weight) -> Self {
        Self(WeightedAStar::new(heuristic, weight))
    }
}

pub(crate) struct AnytimeRun<P: Puzzle, H: Deref<Target: Heuristic<P>>>(WeightedRun<P, H>);

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> AnytimeRun<P, H> {
    /// Searches until there is a solution whose cost `is_enough`, or the best is proved optimal.
    fn improve(
        &mut self,
        task: Task<P>,
        is_enough: impl Fn(Cost) -> bool,
        budget: &mut Budget,
    ) -> Step<()> {
        let run = &mut self.0;
        while !run
            .best_cost()
            .is_some_and(|cost| is_enough(cost) || cost <= run.lower_bound())
        {
            ready!(run.take_turn(task, budget))?;
        }
        Poll::Ready(Ok(()))
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for AnytimeRun<P, H> {
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let ending = ready!(self.improve(task, |_| false, budget));
        Poll::Ready(match ending {
            Err(Stop::Limit(_)) if self.0.best_cost().is_some() => self.0.best_so_far(),
            ending => ending.and_then(|()| self.0.best_so_far()),
        })
    }

    fn lower_bound(&self) -> Cost {
        self.0.lower_bound()
    }

    fn nearest(&self, task: Task<P>) -> Option<Route<P>> {
        self.0.nearest(task)
    }

    fn best(&self, task: Task<P>) -> Option<(Route<P>, Guarantee)> {
        self.0.best(task)
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Engine<P> for Anytime<H> {
    type Run = AnytimeRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        self.0.validate(puzzle)
    }

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        self.0.begin(task, budget).map(AnytimeRun)
    }
}

/// The iterator of [`Search::anytime`].
#[must_use = "the search runs only as solutions are taken"]
pub struct Improvements<'a, P: Puzzle, H: Heuristic<P> + ?Sized> {
    puzzle: &'a P,
    /// `None` once the search has ended.
    driver: Option<Box<Driver<'a, P, Anytime<&'a H>>>>,
    /// The cost and the lower bound of the last solution.
    reported: Option<(Cost, Cost)>,
    /// The error that is still to come.
    error: Option<SearchError>,
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> Iterator for Improvements<'_, P, H> {
    type Item = Result<Solution<P::Move>, SearchError>;

    fn next(&mut self) -> Option<Self::Item> {
        let Some(driver) = &mut self.driver else {
            return self.error.take().map(Err);
        };
        let is_better = |cost| self.reported.is_none_or(|(last, _)| cost < last);
        let improved = driver.work(self.puzzle, |run, task, budget| {
            run.improve(task, is_better, budget)
        });
        self.error = improved.err();
        let best = driver.run().and_then(|run| run.0.best_so_far().ok());
        let best =
            best.map(|(route, guarantee)| route.into_solution(guarantee, driver.budget.stats()));

        let found = best.as_ref().and_then(|best| best.as_ref().ok());
        let news = found.map(|best| (best.cost(), best.lower_bound()));
        let is_last = news.is_none_or(|(cost, bound)| cost <= bound);
        if is_last || self.error.is_some() {
            self.driver = None;
        }
        if self.error.is_some() && (news.is_none() || news == self.reported) {
            return self.error.take().map(Err);
        } else if is_last {
            self.error = None;
        }
        self.reported = news;
        best
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> FusedIterator for Improvements<'_, P, H> {}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> fmt::Debug for Improvements<'_, P, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Improvements").finish_non_exhaustive()
    }
}
