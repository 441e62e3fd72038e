//! Perimeter search (Dillenburg and Nelson, 1994): IDA* towards the states near the goals.
//!
//! ```text
//! for bound = 0, 1, 2, …:
//!     if it saves work: sweep the states within one more move of a goal into a filter
//!     walk every path of `bound` moves from the start, and leave a node
//!         that is not in the filter for the moves that it has left
//! ```
//!
//! It meets in the middle as bidirectional BFS does. But one side is not stored, and the other takes
//! two bytes a state, because a Bloom filter may err: a false hit only keeps a node a move longer.
//!
//! Both sides are depth-first, and so pay for every path to a state. This file therefore runs
//! bidirectional BFS on small puzzles, and goes back to it where many paths are seen to meet.

mod crew;
mod filter;
mod meeting;
mod shells;
mod sweep;

pub(crate) use crew::SharedPerimeter;
use crew::{Alone, Crew};
use meeting::Meeting;
pub(crate) use shells::Shells;

use super::bidirectional_bfs::BothEnds;
use super::undirected::Doubting;
use crate::budget::{Budget, Stop};
use crate::engine::driver::{Begin, Run};
use crate::engine::pruning::Pruning;
use crate::engine::route::Route;
use crate::error::{Limit, SearchError};
use crate::puzzle::{Cost, Puzzle, Reversible};
use crate::search::Search;
use crate::solution::{Guarantee, Solution};
use crate::threads::lock;

/// Bidirectional BFS first gets so much memory, which it fills in under a millisecond.
const TRIAL_BYTES: usize = 1 << 19;
/// A walk holds at least so much for each move of its path, beside the state.
const PATH_BYTES: usize = 48;

impl<P: Puzzle> Search<'_, P> {
    /// Perimeter search: a solution with the fewest moves, with no heuristic, for puzzles on which
    /// [`bidirectional_bfs`](Self::bidirectional_bfs) runs out of memory.
    ///
    /// It notes the states near the goals at two bytes each, and searches for them depth-first. It
    /// keeps to [`max_memory`](Self::max_memory), or else to 2 GiB, and is only slower with less: it
    /// stops at that limit if one path, with the siblings along it, does not fit.
    /// [Learned pruning](Self::learn_pruning) speeds it up if all moves cost the same.
    ///
    /// Where the puzzle is small or many paths meet, it is bidirectional BFS for as long as that fits.
    /// Beyond that it is slow on such a puzzle, and may never prove one unsolvable.
    ///
    /// ```
    /// // Sort nine pancakes, by flipping some of them from the top.
    /// let flips = |&stack: &[u8; 9]| (2..=9).map(move |count| {
    ///     let mut flipped = stack;
    ///     flipped[..count].reverse();
    ///     flipped
    /// });
    /// let sorted = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    /// let puzzle = fewest::from_unit_fn(flips, |stack| *stack == sorted).undirected([sorted]);
    /// let search = fewest::Search::new(&puzzle).max_memory(100_000);
    ///
    /// let start = [2, 4, 6, 8, 1, 3, 5, 9, 7];
    /// assert!(search.bidirectional_bfs(&start).is_err());
    /// assert_eq!(search.perimeter(&start)?.cost(), 9);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn perimeter(&self, start: &P::State) -> Result<Solution<P::Move>, SearchError>
    where
        P: Reversible,
    {
        self.run_from(Perimeter, start)
    }
}

/// The algorithm of [`Search::perimeter`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Perimeter;

impl<P: Reversible> Begin<P> for Perimeter {
    type Run = Doubting<PerimeterRun<P, Alone>, P::State>;

    fn begin(self, _: &P, _: &[P::State], budget: &mut Budget) -> Result<Self::Run, Stop> {
        PerimeterRun::new(Alone::new(&Pruning::Off), Shells::default(), budget).map(Doubting::new)
    }

    fn set_pruning(doubting: &mut Self::Run, pruning: &Pruning) {
        doubting.run.crew = Alone::new(pruning);
    }
}

impl<P> Begin<P> for SharedPerimeter<'_>
where
    P: Reversible<State: Send + Sync, Move: Send + Sync> + Sync,
{
    type Run = PerimeterRun<P, Self>;

    fn begin(self, _: &P, _: &[P::State], budget: &mut Budget) -> Result<Self::Run, Stop> {
        budget.threads = self.threads;
        let shells = lock(self.shells).clone();
        PerimeterRun::new(self, shells, budget)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Bidirectional BFS in little memory.
    BfsTrial,
    /// Depth-first, unless many paths meet.
    DepthFirstTrial,
    Bfs,
    /// Depth-first, since BFS does not fit.
    DepthFirst,
}

pub(crate) struct PerimeterRun<P: Puzzle, C> {
    method: Method,
    bfs: Option<BothEnds<P::State>>,
    meeting: Meeting<P>,
    crew: C,
    memory_limit: usize,
    /// What the searches by BFS have proved.
    proved: Cost,
}

impl<P: Reversible, C: Crew<P>> PerimeterRun<P, C> {
    /// A search that goes on with the `shells` of earlier ones.
    fn new(crew: C, shells: Shells, budget: &mut Budget) -> Result<Self, Stop> {
        let memory_limit = budget.memory.limit_or_default();
        let trial_limit = memory_limit.min(shells.bytes() + TRIAL_BYTES);
        budget.memory.set_limit(trial_limit);
        budget.memory.charge(shells.bytes())?;
        Ok(Self {
            method: Method::BfsTrial,
            bfs: None,
            meeting: Meeting::new(shells),
            crew,
            memory_limit,
            proved: 0,
        })
    }

    /// `None` if it runs out of memory.
    fn breadth_first(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Option<Route<P::Move>>, Stop> {
        let bfs = match &mut self.bfs {
            Some(bfs) => Ok(bfs),
            none => BothEnds::new(puzzle, starts, budget).map(|bfs| none.insert(bfs)),
        };
        match bfs.and_then(|bfs| bfs.step(puzzle, starts, budget)) {
            Err(Stop::Limit(Limit::Memory)) => Ok(None),
            outcome => outcome.map(|(route, _)| Some(route)),
        }
    }

    /// `None` if it is on trial, and many paths meet or not even one fits.
    fn depth_first(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Option<Route<P::Move>>, Stop> {
        let is_trial = self.method == Method::DepthFirstTrial;
        loop {
            budget.bound = self.lower_bound();
            let allowed = budget.ceiling.add(budget.bound, 0);
            allowed.ok_or(Stop::Exhausted)?;
            // On a long thin puzzle, the walks would take quadratic time to find that out.
            let per_move = (size_of::<P::State>() + PATH_BYTES) as u64;
            if !is_trial && budget.bound > budget.memory.limit() as u64 / per_move {
                return Err(Limit::Memory.into());
            }
            if is_trial && self.meeting.is_wasteful() {
                return Ok(None);
            }
            match self.meeting.advance(puzzle, starts, &self.crew, budget) {
                Ok(None) => {}
                Err(Stop::Limit(Limit::Memory)) if is_trial => return Ok(None),
                outcome => return outcome,
            }
        }
    }
}

impl<P: Reversible, C: Crew<P>> Run<P> for PerimeterRun<P, C> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        loop {
            let (found, next) = match self.method {
                Method::BfsTrial => (
                    self.breadth_first(puzzle, starts, budget),
                    Method::DepthFirstTrial,
                ),
                Method::DepthFirstTrial => (self.depth_first(puzzle, starts, budget), Method::Bfs),
                Method::Bfs => (
                    self.breadth_first(puzzle, starts, budget),
                    Method::DepthFirst,
                ),
                Method::DepthFirst => {
                    (self.depth_first(puzzle, starts, budget), Method::DepthFirst)
                }
            };
            if let Some(route) = found? {
                return Ok((route, Guarantee::FewestMoves));
            }
            self.proved = self.lower_bound();
            self.method = next;
            budget.has_filled_memory = next == Method::DepthFirst;
            self.bfs = None;
            self.meeting.release(&mut budget.memory);
            budget.memory.set_limit(self.memory_limit);
            let held = self.crew.prepare(budget)?;
            budget
                .memory
                .set_limit(self.memory_limit.saturating_sub(held));
        }
    }

    fn lower_bound(&self) -> Cost {
        let by_bfs = self.bfs.as_ref().map_or(0, Run::<P>::lower_bound);
        self.proved.max(by_bfs).max(self.meeting.bound.into())
    }
}
