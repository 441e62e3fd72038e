//! IDA*: depth-first walks under a rising bound on cost plus estimate.

use super::level::{Branching, Pruned};
use super::{Meter, Outcome, Walk};
use crate::{Cost, Heuristic, Limit, Puzzle};

/// The most that the nodes of a batch take, so that they and their children stay in the cache.
const BATCH_BYTES: usize = 8 << 10;

/// What an iteration is told.
#[derive(Clone, Copy)]
pub(super) struct Iteration {
    pub bound: Cost,
    /// How many nodes the one before expanded.
    pub last_work: u64,
}

impl Iteration {
    /// How many nodes to expand together. Those that come after the first goal are wasted, so a
    /// batch stays small beside the work that is to be expected, and beside the memory allowed.
    pub(super) fn batch(self, node_bytes: usize, meter: &Meter) -> usize {
        let cached = (BATCH_BYTES / node_bytes).max(64);
        let affordable = (meter.limits.memory >> 16).max(1);
        let repaid = usize::try_from(self.last_work / 64).unwrap_or(usize::MAX);
        repaid.clamp(4, cached).min(affordable)
    }
}

/// How an iteration ends.
pub(super) enum Ending<M> {
    Solved(Vec<M>),
    /// There is no goal within the bound, and this is the least total cost beyond it.
    Beyond(Option<Cost>),
}

/// Raises the bound until `iterate` finds a goal or nothing lies beyond.
pub(super) fn idastar<'a, P: Puzzle, H: Heuristic<P> + ?Sized>(
    walk: &mut Walk<'a, P, H>,
    start: &P::State,
    meter: &mut Meter,
    iterate: impl Fn(&mut Walk<'a, P, H>, Iteration, &mut Meter) -> Result<Ending<P::Move>, Limit>,
) -> Outcome<P> {
    let mut next_bound = walk.plant(start, meter)?;
    let mut last_work = 0;
    meter.stats.iterations = 0;
    while let Some(bound) = next_bound {
        meter.stats.iterations += 1;
        meter.bound = bound;
        let before = meter.stats.expanded;
        match iterate(walk, Iteration { bound, last_work }, meter)? {
            Ending::Solved(moves) => return Ok(Some(moves)),
            Ending::Beyond(beyond) => next_bound = beyond.and_then(|cost| meter.allow(cost)),
        }
        last_work = meter.stats.expanded - before;
    }
    Ok(None)
}

/// An iteration on one thread.
pub(super) fn iterate<P: Puzzle, H: Heuristic<P> + ?Sized>(
    walk: &mut Walk<P, H>,
    iteration: Iteration,
    meter: &mut Meter,
) -> Result<Ending<P::Move>, Limit> {
    walk.begin(iteration, meter)?;
    next_goal(walk, &Pruned, meter)
}

/// Walks on to the next goal, or to the end.
pub(super) fn next_goal<P: Puzzle, H: Heuristic<P> + ?Sized>(
    walk: &mut Walk<P, H>,
    branching: &impl Branching<P>,
    meter: &mut Meter,
) -> Result<Ending<P::Move>, Limit> {
    let puzzle = walk.puzzle;
    let found = walk.advance(|state, _| puzzle.is_goal(state), branching, meter)?;
    Ok(found.map_or(Ending::Beyond(walk.next_bound()), Ending::Solved))
}
