//! IDA* on several threads.
//!
//! The top of an iteration's tree is cut into many subtrees, which the threads take in move order. An
//! optimal solution ends the work on later subtrees and waits for the earlier ones, so the answer is
//! the one that a single thread gives. Each thread counts on a budget of its own, and now and then
//! settles with the search's budget, which alone knows the limits.

use std::ops::Deref;
use std::sync::Arc;
use std::task::Poll;

use super::level::{Pruned, Rules};
use super::stack::Find;
use super::team::Team;
use super::walk::{Ending, Reached, Walk};
use super::{Bounds, IdaStarRun, Iteration, Learned, deepen};
use crate::budget::{Budget, Limits};
use crate::engine::route::Route;
use crate::engine::{self, Run, Step, Stop, Task, finish, validate_heuristic};
use crate::threads::Threads;
use crate::{Cost, Guarantee, Heuristic, Limit, Puzzle, Search, SearchError, Solution};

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

impl<P: Puzzle> Search<'_, P> {
    /// [`idastar`](Self::idastar) on several threads, with the same solution. Its statistics vary
    /// from run to run.
    ///
    /// It uses the current `rayon` pool, which by default has a thread for each core. Short
    /// searches stay on the calling thread.
    ///
    /// ```
    /// use fewest::Search;
    /// use fewest::tiles::{Goal, LinearConflict, Size, SlidingPuzzle};
    ///
    /// let puzzle = SlidingPuzzle::new(&Goal::BlankFirst.board(Size::new(4, 4)?))?;
    /// let start = puzzle.state(&"0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse()?)?;
    /// assert_eq!(Search::new(&puzzle).parallel_idastar(&start, &LinearConflict)?.cost(), 42);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A [`SearchError`] says whether there is no solution or the search gave up.
    #[cfg(feature = "parallel")]
    pub fn parallel_idastar<H: Heuristic<P> + Sync + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
    ) -> Result<Solution<P::Move>, SearchError>
    where
        P: Sync,
        P::State: Sync,
        P::Move: Send + Sync,
    {
        self.run_from(ParallelIdaStar::new(heuristic), start)
    }

    /// IDA* on these `threads`. It goes on from the `bounds` of an earlier call with the same start,
    /// which a limit stopped, and leaves its own there. The heuristic may differ.
    pub(crate) fn resume_idastar<H: Heuristic<P> + Sync + ?Sized>(
        &self,
        start: &P::State,
        heuristic: &H,
        threads: Threads,
        bounds: &mut Bounds,
    ) -> Result<Solution<P::Move>, SearchError>
    where
        P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    {
        let (puzzle, starts) = (self.puzzle, &mut vec![start.clone()]);
        validate_heuristic(puzzle, heuristic)?;
        engine::screen(puzzle, starts)?;
        let (task, budget) = (Task { puzzle, starts }, &mut Budget::new(&self.limits));
        let outcome = IdaStarRun::new(task, heuristic, bounds.clone(), budget).and_then(|run| {
            let mut parallel = ParallelRun(run, threads);
            let outcome = finish(|| parallel.step(task, budget));
            *bounds = parallel.0.bounds;
            outcome
        });
        engine::conclude(outcome, budget).map(|(_, solution)| solution)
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
impl<P, H> engine::Engine<P> for ParallelIdaStar<H>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Deref<Target: Heuristic<P> + Sync>,
{
    type Run = ParallelRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(self, task: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        let run = IdaStarRun::new(task, self.0, Bounds::default(), budget)?;
        Ok(ParallelRun(run, Threads::ALL))
    }
}

pub(crate) struct ParallelRun<P: Puzzle, H: Deref<Target: Heuristic<P>>>(IdaStarRun<P, H>, Threads);

impl<P, H> Run<P> for ParallelRun<P, H>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Deref<Target: Heuristic<P> + Sync>,
{
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let Self(
            IdaStarRun {
                heuristic,
                walk,
                bounds,
                learned,
            },
            threads,
        ) = self;
        let branching = Pruned(learned.as_deref());
        let rules = Rules::new(task.puzzle, &**heuristic, &branching);
        budget.pause_after(u64::MAX);
        let found = deepen(bounds, budget, |iteration, budget| {
            if iteration.last_work >= MIN_WORK && threads.count() > 1 {
                match iterate(walk, rules, task.starts, iteration, *threads, budget) {
                    // What is too little for a team may do for one.
                    Err(Stop::Limit(Limit::Memory)) => {}
                    ending => return Poll::Ready(ending),
                }
            }
            walk.iterate(rules, iteration, budget)
        });
        found.map(|find| Ok((find?.route(task)?, Guarantee::LeastCost)))
    }

    fn prune_by(&mut self, learned: &Arc<Learned>) {
        self.0.prune_by(learned);
    }

    fn lower_bound(&self) -> Cost {
        self.0.lower_bound()
    }
}

/// One iteration. `walk` only cuts the tree.
fn iterate<P, H>(
    walk: &mut Walk<P, H::Memo>,
    rules: Rules<P, H, Pruned>,
    starts: &[P::State],
    iteration: Iteration,
    threads: Threads,
    budget: &mut Budget,
) -> Result<Ending<Find<P::Move>>, Stop>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Heuristic<P> + Sync + ?Sized,
{
    let wanted = usize::try_from(iteration.last_work / WORK_PER_SUBTREE).unwrap_or(usize::MAX);
    let [fewest, most] = SUBTREES_PER_THREAD.map(|n| n * threads.count());
    let wanted = (wanted.clamp(fewest, most)).min(budget.memory.left() / BYTES_PER_SUBTREE);
    let (subtrees, bytes) = cut(walk, rules, iteration, wanted, budget)?;
    budget.memory.charge(bytes)?;

    let limits = Limits {
        cost: budget.ceiling.limit(),
        memory: budget.memory.left() / threads.count(),
        ..Limits::NONE
    };
    let team = Team::new(&subtrees, iteration, walk.stack.beyond, budget);
    threads.run(|has_panicked| team.work(rules, starts, Budget::new(&limits), has_panicked));
    let ending = team.outcome();
    drop(team);
    budget.memory.refund(bytes);
    ending
}

type Ways<P> = Vec<Find<<P as Puzzle>::Move>>;

/// The ways to the nodes at the first depth that has `wanted` of them, and to the goals above it,
/// with the bytes that they take.
fn cut<P: Puzzle, H: Heuristic<P> + ?Sized>(
    walk: &mut Walk<P, H::Memo>,
    rules: Rules<P, H, Pruned>,
    iteration: Iteration,
    wanted: usize,
    budget: &mut Budget,
) -> Result<(Ways<P>, usize), Stop> {
    let (mut subtrees, mut bytes) = (Vec::new(), 0);
    for cut in 0..=MAX_CUT_DEPTH {
        (subtrees, bytes) = (Vec::new(), 0);
        walk.begin(rules, iteration.to_the_end(), budget)?;
        let is_end = |state: &P::State, depth| depth == cut || rules.puzzle.is_goal(state);
        while let Reached::Node(way) = finish(|| walk.advance(rules, is_end, budget))? {
            // A vector that doubles holds three places an item while it is copied.
            bytes += 3 * size_of_val(&way) + way.moves.capacity() * size_of::<P::Move>();
            if bytes > budget.memory.left() / 2 {
                return Err(Limit::Memory.into());
            }
            subtrees.push(way);
        }
        if subtrees.len() >= wanted || subtrees.iter().all(|way| way.moves.len() < cut) {
            break;
        }
    }
    Ok((subtrees, bytes))
}
