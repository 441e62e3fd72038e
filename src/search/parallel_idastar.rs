//! IDA* on several threads.
//!
//! The top of an iteration's tree is cut into many subtrees, which the threads take in move order. An
//! optimal solution ends the work on later subtrees and waits for the earlier ones, so the answer is
//! the one that a single thread gives.

use std::{ops::Deref, sync::Mutex};

use super::idastar::{Ending, IdaStarRun, Walk, deepen};
use crate::budget::{Budget, Stop};
use crate::engine::bounds::{Bounds, Iteration, least};
use crate::engine::driver::{Begin, Run, validate_heuristic};
use crate::engine::guide::Guide;
use crate::engine::node::Path;
#[cfg(feature = "parallel")]
use crate::engine::pruning::Pruning;
use crate::engine::route::Route;
use crate::error::{Limit, SearchError};
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::Guarantee;
use crate::threads::{Threads, lock};

/// After an iteration of fewer expansions, threads would cost more than they save.
const MIN_WORK: u64 = 1 << 11;
/// Subtrees differ widely in size, so each thread needs many for all to finish together.
const SUBTREES_PER_THREAD: [usize; 2] = [32, 1024];
/// Within those bounds, a subtree has this much of the last iteration, so that its batches fill.
const WORK_PER_SUBTREE: u64 = 1 << 11;
/// There is at most one subtree for so many bytes of the memory limit.
const BYTES_PER_SUBTREE: usize = 1 << 12;
/// The cut goes no deeper, which bounds the cost of reaching a subtree.
const MAX_CUT_DEPTH: usize = 64;
/// After so many expansions, a thread looks whether its subtree still matters.
const STRIDE: u64 = 1 << 11;

#[cfg(feature = "parallel")]
impl<P: Puzzle> super::Search<'_, P> {
    /// [`idastar`](Self::idastar) on several threads, with the same solution. Its statistics vary
    /// from run to run.
    ///
    /// It uses the search's [`threads`](Self::threads). Short searches stay on the calling thread.
    ///
    /// ```
    /// # #[cfg(feature = "tiles")] {
    /// use fewest::Search;
    /// use fewest::tiles::{Goal, LinearConflict, Size, SlidingPuzzle};
    ///
    /// let puzzle = SlidingPuzzle::new(&Goal::BlankFirst.board(Size::new(4, 4)?))?;
    /// let start = puzzle.state(&"0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse()?)?;
    /// assert_eq!(Search::new(&puzzle).parallel_idastar(&start, &LinearConflict)?.cost(), 42);
    /// # }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    pub fn parallel_idastar<H: Heuristic<P> + Sync + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<crate::solution::Solution<P::Move>, SearchError>
    where
        P: Sync,
        P::State: Sync,
        P::Move: Send + Sync,
    {
        self.run_from(ParallelIdaStar::new(heuristic), start)
    }
}

/// The algorithm of `Search::parallel_idastar`. `H` [points to](crate::algorithms) the heuristic.
///
/// Threads cannot pause, so a [`Stepper`](crate::Stepper) finishes it in one step.
#[derive(Clone, Copy, Debug)]
#[cfg(feature = "parallel")]
pub struct ParallelIdaStar<H>(H);

#[cfg(feature = "parallel")]
impl<H> ParallelIdaStar<H> {
    /// Parallel IDA\* with the heuristic that `heuristic` points to.
    pub fn new(heuristic: H) -> Self {
        Self(heuristic)
    }
}

#[cfg(feature = "parallel")]
impl<P, H> Begin<P> for ParallelIdaStar<H>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Deref<Target: Heuristic<P> + Sync>,
{
    type Run = ParallelRun<'static, P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(self, _: &P, _: &[P::State], budget: &mut Budget) -> Result<Self::Run, Stop> {
        Ok(ParallelRun {
            serial: IdaStarRun::new(self.0, Bounds::default(), budget),
            saved_bounds: None,
        })
    }

    fn set_pruning(run: &mut Self::Run, pruning: &Pruning) {
        run.serial.walk.stack.pruning = pruning.clone();
    }
}

/// IDA* on some threads. It goes on from the `bounds` of an earlier search from the same start,
/// which a limit stopped, and leaves its own there. The heuristic may differ.
pub(crate) struct ResumedIdaStar<'b, H> {
    pub heuristic: H,
    pub threads: Threads,
    pub bounds: &'b mut Bounds,
}

impl<'b, P, H> Begin<P> for ResumedIdaStar<'b, H>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Deref<Target: Heuristic<P> + Sync>,
{
    type Run = ParallelRun<'b, P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.heuristic)
    }

    fn begin(self, _: &P, _: &[P::State], budget: &mut Budget) -> Result<Self::Run, Stop> {
        budget.threads = self.threads;
        Ok(ParallelRun {
            serial: IdaStarRun::new(self.heuristic, self.bounds.clone(), budget),
            saved_bounds: Some(self.bounds),
        })
    }
}

pub(crate) struct ParallelRun<'b, P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    /// It runs the short iterations, and cuts the tree of the others.
    serial: IdaStarRun<P, H>,
    saved_bounds: Option<&'b mut Bounds>,
}

impl<P, H> Run<P> for ParallelRun<'_, P, H>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Deref<Target: Heuristic<P> + Sync>,
{
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        let run = &mut self.serial;
        budget.pause_after(u64::MAX);
        run.add_roots(puzzle, starts, budget)?;
        let guide = Guide::new(puzzle, &*run.heuristic);
        let found = deepen(&mut run.bounds, budget, |iteration, budget| {
            run.walk.iterate_on_threads(guide, iteration, budget)
        });
        if let Some(saved) = &mut self.saved_bounds {
            saved.clone_from(&run.bounds);
        }
        Ok(run.judge(puzzle, starts, found?))
    }

    fn lower_bound(&self) -> Cost {
        self.serial.lower_bound()
    }
}

/// The path to the top of each subtree.
type Subtrees<P> = Vec<Path<<P as Puzzle>::State>>;

impl<S: Clone + Eq> Ending<Path<S>> {
    /// The same with the moves to the goal, which another thread can be given.
    pub(super) fn into_route<P: Puzzle<State = S>>(
        self,
        puzzle: &P,
        metric: Metric,
    ) -> Result<Ending<Route<P::Move>>, Stop> {
        Ok(match self {
            Self::Reached(path) => Ending::Reached(path.route(puzzle, metric)?),
            Self::Beyond(next_bound) => Ending::Beyond(next_bound),
            Self::Abandoned => Ending::Abandoned,
        })
    }
}

impl<P, Memo: Copy> Walk<P, Memo>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
{
    /// [`iterate`](Self::iterate), on the budget's threads if the iteration is long enough.
    pub(crate) fn iterate_on_threads<H: Heuristic<P, Memo = Memo> + Sync + ?Sized>(
        &mut self,
        guide: Guide<P, H>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<Ending<Route<P::Move>>, Stop> {
        if iteration.last_work >= MIN_WORK && budget.threads.count() > 1 {
            match self.share_out(guide, iteration, budget) {
                // What is too little for a team may do for one.
                Err(Stop::Limit(Limit::Memory)) => {}
                ending => return ending,
            }
        }
        self.iterate(guide, iteration, budget)?
            .into_route(guide.puzzle, Metric::Cost)
    }

    fn share_out<H: Heuristic<P, Memo = Memo> + Sync + ?Sized>(
        &mut self,
        guide: Guide<P, H>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<Ending<Route<P::Move>>, Stop> {
        let (subtrees, bytes) = self.cut(guide, iteration, budget)?;
        budget.memory.charge(bytes)?;
        let team = Mutex::new(Team {
            iteration,
            next: 0,
            end: subtrees.len(),
            unfinished: Vec::new(),
            ending: None,
            best: None,
            next_bound: self.stack.next_bound,
        });
        let pruning = &self.stack.pruning;
        let stopped = budget.on_threads(&|budget| {
            let mut walk = Self::new(pruning.clone());
            let take = || lock(&team).take();
            while let Some((place, iteration)) = take() {
                let ending = walk.subtree(guide, &subtrees[place], iteration, budget, &|| {
                    place < lock(&team).end
                })?;
                let mut team = lock(&team);
                team.record(place, ending);
                if team.is_decided() {
                    // The others are on subtrees that no longer matter.
                    return Err(Stop::Exhausted);
                }
            }
            Ok(())
        });
        budget.memory.refund(bytes);
        let mut team = lock(&team);
        if !team.is_decided() {
            stopped?;
        }
        let best = team.best.take().map(|(_, best)| Ending::Reached(best));
        Ok(team
            .ending
            .take()
            .or(best)
            .unwrap_or(Ending::Beyond(team.next_bound)))
    }

    /// The paths to the nodes at the first depth that has enough of them for the threads, and to the goals
    /// above it, with the bytes that they take.
    fn cut<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        guide: Guide<P, H>,
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Result<(Subtrees<P>, usize), Stop> {
        let wanted = usize::try_from(iteration.last_work / WORK_PER_SUBTREE).unwrap_or(usize::MAX);
        let [fewest, most] = SUBTREES_PER_THREAD.map(|n| n * budget.threads.count());
        let wanted = wanted
            .clamp(fewest, most)
            .min(budget.memory.left() / BYTES_PER_SUBTREE);
        let mut subtrees = Vec::new();
        let mut bytes = 0;
        for depth in 0..=MAX_CUT_DEPTH {
            subtrees = Vec::new();
            bytes = 0;
            self.restart(guide.puzzle, iteration.to_the_end(), budget);
            while let Ending::Reached(path) = self.depth_first(guide, depth, budget)? {
                // A vector that doubles holds three places an item while it is copied.
                bytes += 3 * size_of_val(&path) + path.bytes(guide.puzzle);
                if bytes > budget.memory.left() / 2 {
                    return Err(Limit::Memory.into());
                }
                subtrees.push(path);
            }
            if subtrees.len() >= wanted || subtrees.iter().all(|path| path.stages.len() <= depth) {
                break;
            }
        }
        Ok((subtrees, bytes))
    }

    /// Walks the subtree at the end of `path`, for as long as it `matters`.
    fn subtree<H: Heuristic<P, Memo = Memo> + ?Sized>(
        &mut self,
        guide: Guide<P, H>,
        path: &Path<P::State>,
        iteration: Iteration,
        budget: &mut Budget,
        matters: &dyn Fn() -> bool,
    ) -> Result<Ending<Route<P::Move>>, Stop> {
        let puzzle = guide.puzzle;
        let start = &path.stages[0].state;
        let root = (start, guide.heuristic.memo(puzzle, start), 0);
        self.stack.set_root(puzzle, 0, root, &mut budget.memory)?;
        self.restart(puzzle, iteration.to_the_end(), budget);
        budget.pause_after(u64::MAX);
        budget.upkeep()?;
        self.stack.descend(guide, path, budget)?;
        while matters() && budget.expanded_by_all() < iteration.give_up_at {
            budget.pause_after(STRIDE);
            match self.cheapest_goal(guide, budget) {
                Err(Stop::Paused) => {}
                Ok(Ending::Reached(goal)) => {
                    let goal = Path {
                        start: path.start,
                        ..goal
                    };
                    return goal.route(puzzle, Metric::Cost).map(Ending::Reached);
                }
                ending => return ending?.into_route(puzzle, Metric::Cost),
            }
        }
        Ok(Ending::Abandoned)
    }
}

/// Which subtrees the threads have taken, and what those have come to.
struct Team<M> {
    iteration: Iteration,
    next: usize,
    /// Subtrees from this one on no longer matter, because it came to the `ending`.
    end: usize,
    ending: Option<Ending<Route<M>>>,
    /// The subtrees that are being walked.
    unfinished: Vec<usize>,
    /// The cheapest goal so far that is not known to be optimal, and its subtree.
    best: Option<(usize, Route<M>)>,
    next_bound: Option<Cost>,
}

impl<M> Team<M> {
    /// The next subtree that matters, and the terms on which it is walked.
    fn take(&mut self) -> Option<(usize, Iteration)> {
        let place = Some(self.next).filter(|&next| next < self.end)?;
        self.next += 1;
        self.unfinished.push(place);
        let bound = self
            .best
            .as_ref()
            .map_or(self.iteration.bound, |(_, best)| best.cost - 1);
        Some((
            place,
            Iteration {
                bound,
                ..self.iteration
            },
        ))
    }

    fn record(&mut self, place: usize, ending: Ending<Route<M>>) {
        self.unfinished.retain(|&other| other != place);
        if place >= self.end {
            return;
        }
        match ending {
            Ending::Beyond(next_bound) => self.next_bound = least(self.next_bound, next_bound),
            Ending::Reached(goal) if goal.cost > self.iteration.proved => {
                if self
                    .best
                    .as_ref()
                    .is_none_or(|(other, best)| (goal.cost, place) < (best.cost, *other))
                {
                    self.best = Some((place, goal));
                }
            }
            Ending::Reached(_) => {
                self.end = place;
                self.ending = Some(ending);
            }
            Ending::Abandoned => {
                self.end = 0;
                self.ending = Some(ending);
            }
        }
    }

    /// Whether there is an `ending` that no earlier subtree can overturn.
    fn is_decided(&self) -> bool {
        self.ending.is_some() && self.unfinished.iter().all(|&place| place >= self.end)
    }
}
