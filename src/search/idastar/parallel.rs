//! IDA* on several threads.
//!
//! The top of an iteration's tree is cut into many subtrees, which the threads take in move order. An
//! optimal solution ends the work on later subtrees and waits for the earlier ones, so the answer is
//! the one that a single thread gives. Each thread counts on a budget of its own, and now and then
//! settles with the search's budget, which alone knows the limits.

use std::ops::Deref;
use std::sync::atomic::AtomicBool;
use std::task::{Poll, ready};

use super::stack::Find;
use super::team::Team;
use super::walk::{Ending, Reached, Walk};
use super::walker::{WalkWithRules, Walker};
use super::{Bounds, IdaStarRun, Iteration, Pruned, Rules, deepen};
use crate::budget::{Budget, Limits};
use crate::engine::route::Route;
use crate::engine::{Engine, Run, Step, Stop, Task, finish, validate_heuristic};
use crate::threads::Threads;
use crate::{Cost, Guarantee, Heuristic, Limit, Puzzle, SearchError};
#[cfg(feature = "parallel")]
use crate::{Search, Solution};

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

#[cfg(feature = "parallel")]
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
impl<P, H> Engine<P> for ParallelIdaStar<H>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Deref<Target: Heuristic<P> + Sync>,
{
    type Run = ParallelRun<'static, P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.0)
    }

    fn begin(self, _: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        Ok(ParallelRun {
            serial: IdaStarRun::new(self.0, Bounds::default(), budget),
            threads: Threads::ALL,
            saved_bounds: None,
        })
    }
}

/// IDA* on some threads. It goes on from the `bounds` of an earlier search from the same start,
/// which a limit stopped, and leaves its own there. The heuristic may differ.
pub(crate) struct ResumedIdaStar<'b, H> {
    pub heuristic: H,
    pub threads: Threads,
    pub bounds: &'b mut Bounds,
}

impl<'b, P, H> Engine<P> for ResumedIdaStar<'b, H>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Deref<Target: Heuristic<P> + Sync>,
{
    type Run = ParallelRun<'b, P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.heuristic)
    }

    fn begin(self, _: Task<P>, budget: &mut Budget) -> Result<Self::Run, Stop> {
        Ok(ParallelRun {
            serial: IdaStarRun::new(self.heuristic, self.bounds.clone(), budget),
            threads: self.threads,
            saved_bounds: Some(self.bounds),
        })
    }
}

pub(crate) struct ParallelRun<'b, P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    /// It runs the short iterations, and cuts the tree of the others.
    serial: IdaStarRun<P, H>,
    threads: Threads,
    saved_bounds: Option<&'b mut Bounds>,
}

impl<P, H> Run<P> for ParallelRun<'_, P, H>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Deref<Target: Heuristic<P> + Sync>,
{
    fn step(&mut self, task: Task<P>, budget: &mut Budget) -> Step<(Route<P>, Guarantee)> {
        let run = &mut self.serial;
        budget.pause_after(u64::MAX);
        ready!(run.plant(task, budget))?;
        let walk = &mut run.walk;
        let branching = Pruned::by(task);
        let rules = Rules::new(task.puzzle, &*run.heuristic, &branching);
        let found = deepen(&mut run.bounds, budget, |iteration, budget| {
            walk.iterate_on(self.threads, rules, task.starts, iteration, budget)
        });
        if let Some(saved) = &mut self.saved_bounds {
            saved.clone_from(&run.bounds);
        }
        found.map(|find| Ok((find?.route(task)?, Guarantee::LeastCost)))
    }

    fn lower_bound(&self) -> Cost {
        self.serial.lower_bound()
    }
}

impl<P, Memo: Copy> Walk<P, Memo>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
{
    /// [`iterate`](Self::iterate), on these `threads` if the iteration is long enough.
    pub(crate) fn iterate_on<H: Heuristic<P, Memo = Memo> + Sync + ?Sized>(
        &mut self,
        threads: Threads,
        rules: Rules<P, H, Pruned>,
        starts: &[P::State],
        iteration: Iteration,
        budget: &mut Budget,
    ) -> Step<Ending<Find<P::Move>>> {
        if iteration.last_work >= MIN_WORK && threads.count() > 1 {
            let top = &mut WalkWithRules::new(self, rules, starts);
            let work: &Work<_> = &|team, own, has_panicked| {
                let walk = &mut Walk::new();
                team.work(
                    &mut WalkWithRules::new(walk, rules, starts),
                    own,
                    has_panicked,
                );
            };
            match iterate(top, work, iteration, threads, budget) {
                // What is too little for a team may do for one.
                Err(Stop::Limit(Limit::Memory)) => {}
                ending => return Poll::Ready(ending),
            }
        }
        self.iterate(rules, iteration, budget)
    }
}

/// Calls [`Team::work`] with a walk of the thread's own.
type Work<'w, M> = dyn Fn(&Team<M>, Budget, &AtomicBool) + Sync + 'w;

/// One iteration. `top` only cuts the tree.
fn iterate<M: Copy + Send + Sync>(
    top: &mut dyn Walker<M>,
    work: &Work<M>,
    iteration: Iteration,
    threads: Threads,
    budget: &mut Budget,
) -> Result<Ending<Find<M>>, Stop> {
    let wanted = usize::try_from(iteration.last_work / WORK_PER_SUBTREE).unwrap_or(usize::MAX);
    let [fewest, most] = SUBTREES_PER_THREAD.map(|n| n * threads.count());
    let wanted = (wanted.clamp(fewest, most)).min(budget.memory.left() / BYTES_PER_SUBTREE);
    let (subtrees, bytes) = cut(top, iteration, wanted, budget)?;
    budget.memory.charge(bytes)?;

    let limits = Limits {
        cost: budget.ceiling.limit(),
        memory: Some(budget.memory.left() / threads.count()),
        ..Limits::NONE
    };
    let team = Team::new(&subtrees, iteration, top.next_bound(), budget);
    threads.run(|has_panicked| work(&team, Budget::new(&limits), has_panicked));
    let ending = team.outcome();
    drop(team);
    budget.memory.refund(bytes);
    ending
}

/// The ways to the nodes at the first depth that has `wanted` of them, and to the goals above it,
/// with the bytes that they take.
fn cut<M: Copy>(
    top: &mut dyn Walker<M>,
    iteration: Iteration,
    wanted: usize,
    budget: &mut Budget,
) -> Result<(Vec<Find<M>>, usize), Stop> {
    let (mut subtrees, mut bytes) = (Vec::new(), 0);
    for cut in 0..=MAX_CUT_DEPTH {
        (subtrees, bytes) = (Vec::new(), 0);
        top.begin(iteration.to_the_end(), budget);
        while let Reached::Node(way) = finish(|| top.depth_first(cut, budget))? {
            // A vector that doubles holds three places an item while it is copied.
            bytes += 3 * size_of_val(&way) + way.heap_bytes();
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
