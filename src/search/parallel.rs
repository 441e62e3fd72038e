//! An iteration of IDA* on several threads.
//!
//! The top of the tree is cut into many subtrees, which the threads take in move order. A solution
//! ends the work on later subtrees and waits for the earlier ones, so the answer is the one that a
//! single thread gives. Each thread counts on a meter of its own, and now and then settles with the
//! search's meter, which alone knows the limits.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::idastar::{Ending, Iteration, iterate, next_goal};
use super::level::Pruned;
use super::walk::least;
use super::{Limits, Meter, Walk};
use crate::{Cost, Heuristic, Limit, Puzzle};

/// After an iteration of fewer expansions, threads would cost more than they save.
const MIN_WORK: u64 = 1 << 11;
/// Subtrees differ widely in size, so each thread needs many for all to finish together.
const SUBTREES_PER_THREAD: [usize; 2] = [32, 1024];
/// Within those bounds, a subtree has this much of the last iteration, so that its batches fill.
const WORK_PER_SUBTREE: u64 = 1 << 11;
/// The cut goes no deeper, which bounds the cost of reaching a subtree.
const MAX_CUT_DEPTH: usize = 64;

/// What the threads share.
struct Team<'m, 'a, M> {
    meter: &'m mut Meter<'a>,
    /// Expansions that have been granted to threads and not yet settled.
    granted: u64,
    next_subtree: usize,
    /// Subtrees from this one on no longer matter.
    end: usize,
    /// The solution or the limit that the subtree at `end` came to.
    result: Option<Result<Vec<M>, Limit>>,
    next_bound: Option<Cost>,
}

pub(super) fn iterate_in_parallel<P, H>(
    walk: &mut Walk<P, H>,
    start: &P::State,
    iteration: Iteration,
    meter: &mut Meter,
) -> Result<Ending<P::Move>, Limit>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Heuristic<P> + Sync + ?Sized,
{
    if iteration.last_work < MIN_WORK || rayon::current_num_threads() == 1 {
        return iterate(walk, iteration, meter);
    }
    let wanted = usize::try_from(iteration.last_work / WORK_PER_SUBTREE).unwrap_or(usize::MAX);
    let [fewest, most] = SUBTREES_PER_THREAD.map(|n| n * rayon::current_num_threads());
    let wanted = wanted.clamp(fewest, most);
    let mut subtrees = Vec::new();
    let ending = cut(
        walk,
        iteration,
        wanted.min(meter.bytes_left() >> 12),
        &mut subtrees,
        meter,
    )
    .and_then(|()| share_out(walk, start, iteration, &subtrees, meter));
    free(subtrees, meter);
    match ending {
        // What is too little for a team may do for one.
        Err(Limit::Memory) => iterate(walk, iteration, meter),
        ending => ending,
    }
}

fn share_out<P, H>(
    walk: &Walk<P, H>,
    start: &P::State,
    iteration: Iteration,
    subtrees: &[Vec<P::Move>],
    meter: &mut Meter,
) -> Result<Ending<P::Move>, Limit>
where
    P: Puzzle<State: Sync, Move: Send + Sync> + Sync,
    H: Heuristic<P> + Sync + ?Sized,
{
    let threads = rayon::current_num_threads();
    let limits = Limits {
        cost: meter.limits.cost,
        memory: meter.bytes_left() / threads,
        expanded: 0,
        ..Limits::NONE
    };
    let team = Mutex::new(Team {
        meter,
        granted: 0,
        next_subtree: 0,
        end: subtrees.len(),
        result: None,
        next_bound: walk.next_bound(),
    });
    let (puzzle, heuristic) = (walk.puzzle, walk.heuristic);
    let work = |_| {
        let mut own = Meter::new(limits.clone());
        let mut walk = Walk::new(puzzle, heuristic);
        work(&mut walk, start, iteration, subtrees, &team, &mut own);
        lock(&team).settle(&mut own);
        own.stats
    };
    let peaks: Vec<_> = (0..threads).into_par_iter().map(work).collect();

    let team = team.into_inner().unwrap_or_else(PoisonError::into_inner);
    team.meter.note_peaks(&peaks);

    match team.result {
        Some(result) => result.map(Ending::Solved),
        None => Ok(Ending::Beyond(team.next_bound)),
    }
}

/// Lists the moves to each node at the first depth that has `wanted` nodes, and to each goal above it.
fn cut<P: Puzzle, H: Heuristic<P> + ?Sized>(
    walk: &mut Walk<P, H>,
    iteration: Iteration,
    wanted: usize,
    subtrees: &mut Vec<Vec<P::Move>>,
    meter: &mut Meter,
) -> Result<(), Limit> {
    let puzzle = walk.puzzle;

    for cut in 0..=MAX_CUT_DEPTH {
        free(std::mem::take(subtrees), meter);
        walk.begin(iteration, meter)?;
        let is_end = |state: &P::State, depth| depth == cut || puzzle.is_goal(state);
        while let Some(prefix) = walk.advance(is_end, &Pruned, meter)? {
            meter.charge(prefix.capacity() * size_of::<P::Move>())?;
            meter.push(subtrees, prefix)?;
        }
        let reached_cut = subtrees.iter().any(|prefix| prefix.len() == cut);
        if subtrees.len() >= wanted || !reached_cut {
            break;
        }
    }
    Ok(())
}

fn free<M>(mut subtrees: Vec<Vec<M>>, meter: &mut Meter) {
    for prefix in subtrees.drain(..) {
        meter.free(prefix);
    }
    meter.free(subtrees);
}

/// One thread's share: it walks subtrees until none is left that matters.
fn work<P: Puzzle, H: Heuristic<P> + ?Sized>(
    walk: &mut Walk<P, H>,
    start: &P::State,
    iteration: Iteration,
    subtrees: &[Vec<P::Move>],
    team: &Mutex<Team<P::Move>>,
    own: &mut Meter,
) {
    if let Err(limit) = walk.plant(start, own) {
        return lock(team).finish(0, Err(limit));
    }
    loop {
        let Some(subtree) = lock(team).take_subtree() else {
            return;
        };
        let mut ending = walk
            .begin(iteration, own)
            .and_then(|()| walk.follow(&subtrees[subtree], own))
            .and_then(|()| next_goal(walk, &Pruned, own));
        while matches!(ending, Err(Limit::Expanded)) {
            if !lock(team).grant(subtree, own) {
                return;
            }
            ending = next_goal(walk, &Pruned, own);
        }
        let mut team = lock(team);
        match ending {
            Ok(Ending::Beyond(bound)) => {
                team.next_bound = least(team.next_bound, bound);
            }
            Ok(Ending::Solved(moves)) => team.finish(subtree, Ok(moves)),
            Err(limit) => team.finish(subtree, Err(limit)),
        }
    }
}

impl<M> Team<'_, '_, M> {
    fn take_subtree(&mut self) -> Option<usize> {
        self.next_subtree += 1;
        Some(self.next_subtree - 1).filter(|&subtree| subtree < self.end)
    }

    fn finish(&mut self, subtree: usize, result: Result<Vec<M>, Limit>) {
        if subtree < self.end {
            (self.end, self.result) = (subtree, Some(result));
        }
    }

    /// Moves a thread's counts to the search's meter.
    fn settle(&mut self, own: &mut Meter) {
        self.granted -= own.limits.expanded;
        self.meter.absorb(own);
    }

    /// Lets a thread go on with `subtree` for a while, if that still matters and the limits allow.
    fn grant(&mut self, subtree: usize, own: &mut Meter) -> bool {
        self.settle(own);
        if subtree >= self.end {
            return false;
        }
        let left = self.meter.limits.expanded - self.meter.stats.expanded - self.granted;
        match self.meter.allowance() {
            Ok(allowance) if left > 0 => {
                own.limits.expanded = allowance.min(left.div_ceil(2));
                self.granted += own.limits.expanded;
                return true;
            }
            Ok(_) | Err(Limit::Expanded) => self.finish(subtree, Err(Limit::Expanded)),
            // A timeout or a cancellation stops the earlier subtrees too.
            Err(limit) => self.finish(0, Err(limit)),
        }
        false
    }
}

/// A panic in another thread reaches the caller through rayon, so poison adds nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
