//! Anytime search: weighted A* that goes on after its first solution, until the best is proved
//! optimal (Hansen and Zhou, 2007).

use std::{fmt, iter::FusedIterator, ops::Deref};

use super::Search;
use super::weighted::{WeightedAStar, WeightedRun};
use crate::budget::{Budget, Stop};
use crate::engine::driver::{Begin, Driver, Run};
use crate::engine::route::Route;
use crate::error::SearchError;
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};
use crate::weight::Weight;

impl<'a, P: Puzzle> Search<'a, P> {
    /// Ever better solutions, each with a [lower bound](Solution::lower_bound) that holds if
    /// `heuristic` never overestimates. The higher the `weight`, the sooner the first one comes.
    ///
    /// The list ends with a solution of [`LeastCost`](Guarantee::LeastCost), which may be the last one
    /// again, or with an error. If the heuristic is seen to overestimate, the solutions from then on are
    /// [`Unproved`](Guarantee::Unproved). Before the error of a limit, the best solution comes once more if its
    /// bound has risen. So `flatten().last()` is the best that the limits allow. They cover the whole
    /// list.
    ///
    /// ```
    /// # #[cfg(feature = "tiles")] {
    /// use fewest::tiles::{Goal, LinearConflict, Size, SlidingPuzzle};
    /// use fewest::{Search, Weight};
    ///
    /// let puzzle = SlidingPuzzle::new(&Goal::BlankFirst.board(Size::new(4, 4)?))?;
    /// let start = puzzle.state(&"14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3".parse()?)?;
    ///
    /// let search = Search::new(&puzzle).max_expanded(100_000);
    /// let best = search.anytime(&start, &LinearConflict, Weight::new(2.0)?).flatten().last().unwrap();
    /// assert!(best.lower_bound() <= 57 && 57 <= best.cost());
    /// # }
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
            budget: self.budget(),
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
    /// Searches until there is a solution whose cost `is_enough`, or the search is over.
    fn improve(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        is_enough: impl Fn(Cost) -> bool,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        while !(self.0.is_over() || self.0.best_cost().is_some_and(&is_enough)) {
            self.0.take_turn(puzzle, starts, budget)?;
        }
        Ok(())
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for AnytimeRun<P, H> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        match self.improve(puzzle, starts, |_| false, budget) {
            Ok(()) => self.best(puzzle, starts).ok_or(Stop::Exhausted),
            Err(stop @ Stop::Limit(_)) => self.best(puzzle, starts).ok_or(stop),
            Err(stop) => Err(stop),
        }
    }

    fn lower_bound(&self) -> Cost {
        self.0.lower_bound()
    }

    fn nearest(&self, puzzle: &P, starts: &[P::State]) -> Option<Route<P::Move>> {
        self.0.nearest(puzzle, starts)
    }

    fn best(&self, puzzle: &P, starts: &[P::State]) -> Option<(Route<P::Move>, Guarantee)> {
        self.0.best(puzzle, starts)
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Begin<P> for Anytime<H> {
    type Run = AnytimeRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        self.0.validate(puzzle)
    }

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        self.0.begin(puzzle, starts, budget).map(AnytimeRun)
    }
}

/// The iterator of [`Search::anytime`].
#[must_use = "the search runs only as solutions are taken"]
pub struct Improvements<'a, P: Puzzle, H: Heuristic<P> + ?Sized> {
    puzzle: &'a P,
    /// `None` once the search has ended.
    driver: Option<Box<Driver<P, Anytime<&'a H>>>>,
    budget: Budget<'a>,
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
        let puzzle = self.puzzle;
        let is_better = |cost| self.reported.is_none_or(|(last, _)| cost < last);
        let improved = driver.search(puzzle, &mut self.budget, |run, starts, budget| {
            run.improve(puzzle, starts, is_better, budget)
        });
        let run = driver.run.as_ref();
        let best = run.and_then(|run| run.best(puzzle, &driver.starts));
        let is_over = run.is_some_and(|run| run.0.is_over());
        self.error = improved.err().filter(|_| !is_over);
        if is_over || self.error.is_some() {
            self.driver = None;
        }

        let Some((route, guarantee)) = best else {
            return self.error.take().map(Err);
        };
        let best = match route.into_solution(guarantee, self.budget.stats()) {
            Ok(best) => best,
            Err(stop) => {
                self.driver = None;
                self.error = None;
                return Some(Err(self.budget.error(stop)));
            }
        };
        let news = Some((best.cost(), best.lower_bound()));
        if std::mem::replace(&mut self.reported, news) == news {
            return self.error.take().map(Err);
        }
        Some(Ok(best))
    }
}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> FusedIterator for Improvements<'_, P, H> {}

impl<P: Puzzle, H: Heuristic<P> + ?Sized> fmt::Debug for Improvements<'_, P, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Improvements").finish_non_exhaustive()
    }
}
