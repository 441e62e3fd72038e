//! A round expands a stretch of a layer on several threads, in two halves. First each thread expands some
//! parents, and sorts their children by shard. Then each thread fills some shards.
//!
//! In the first half all shards are only read, and in the second each has one owner, so no look-up takes a lock.

use std::hash::Hash;
use std::mem::needs_drop;

use super::children::{Children, Goal};
use super::shards::{Link, Place, SHARDS, Shard};
use crate::budget::{Budget, Stop};
use crate::puzzle::Puzzle;

/// The bytes of children for each thread. Fewer do not repay starting it, and more only take memory.
const LEAST_BYTES: usize = 128 << 10;
const MOST_BYTES: usize = 2 << 20;
/// The children of a round take at most one part in so many of the memory that is left.
const MEMORY_PARTS: usize = 16;
/// The first half has so many jobs for each thread, so that a slow one holds the others up less.
const JOBS_PER_THREAD: usize = 4;
/// Copying a wider state to another thread costs more than looking it up twice.
const NARROW_BYTES: usize = 32;

/// The children that one job has made, in a list for each shard.
pub(super) struct Outbox<S, L> {
    unsorted: Children<S, L>,
    lists: [Children<S, L>; SHARDS as usize],
}

pub(super) struct Round {
    /// How many parents it expands.
    pub parents: usize,
    threads: usize,
}

impl Round {
    /// A round for some of so many `parents`, whose children take about `bytes_each`. `None` if they are too
    /// few, or a limit leaves room for too few.
    #[inline]
    pub(super) fn plan(parents: usize, bytes_each: usize, budget: &Budget) -> Option<Self> {
        let threads = budget.threads.count();
        let room = (threads * MOST_BYTES).min(budget.memory.left() / MEMORY_PARTS);
        // Rounds of equal size leave no rest that is too small to share.
        let rounds = parents.saturating_mul(bytes_each).div_ceil(room.max(1));
        let parents = parents.div_ceil(rounds.max(1));
        let parents = parents.min(budget.expansions_for(threads));
        let worthwhile = parents.saturating_mul(bytes_each).min(room) / LEAST_BYTES;
        let threads = threads.min(worthwhile);
        (worthwhile > 1).then_some(Self { parents, threads })
    }

    /// Expands the first of the `parents`, and enters their children in that order.
    pub(super) fn run<P: Puzzle<State: Send + Sync> + Sync, L: Link>(
        &self,
        puzzle: &P,
        parents: impl Iterator<Item = Place> + Clone + Send,
        shards: &mut [Shard<P::State, L>],
        outboxes: &mut Vec<Outbox<P::State, L>>,
        goal: &Goal<L, impl Fn(&P::State) -> bool + Sync>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let each = self.parents.div_ceil(self.threads * JOBS_PER_THREAD);
        let count = self.parents.div_ceil(each);
        while outboxes.len() < count {
            budget.memory.push(outboxes, Outbox::new())?;
        }
        let outboxes = &mut outboxes[..count];

        let jobs = (0..self.parents).step_by(each).zip(&mut *outboxes);
        let jobs = jobs.map(move |(first, outbox)| {
            let count = each.min(self.parents - first);
            (parents.clone().skip(first), count, outbox)
        });
        budget.share_out(self.threads, jobs, |(parents, count, outbox), budget| {
            outbox.fill(puzzle, shards, parents, count, budget)
        })?;

        let mut rows: Vec<_> = outboxes.iter_mut().map(|o| o.lists.iter_mut()).collect();
        let jobs = shards.iter_mut().map(|shard| {
            let lists: Vec<_> = rows.iter_mut().filter_map(Iterator::next).collect();
            (shard, lists)
        });
        budget.share_out(self.threads, jobs, |(shard, lists), budget| {
            let mut lists = lists.into_iter();
            lists.try_for_each(|list| list.enter(puzzle, shard, goal, budget))
        })
    }
}

impl<S: Eq + Hash, L: Link> Outbox<S, L> {
    /// Whether children that earlier rounds have stored are dropped at once. Freeing memory is several times
    /// as fast on the thread that has just allocated it.
    const DROPS_KNOWN: bool = needs_drop::<S>() || size_of::<S>() > NARROW_BYTES;

    fn new() -> Self {
        Self {
            unsorted: Children::new(),
            lists: [const { Children::new() }; _],
        }
    }

    /// Takes the children of the first `count` of the `parents`.
    fn fill(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        shards: &[Shard<S, L>],
        mut parents: impl Iterator<Item = Place>,
        mut count: usize,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let Self { unsorted, lists } = self;
        while count > 0 {
            count -= unsorted.list(puzzle, shards, &mut parents, count, budget)?;
            if Self::DROPS_KNOWN {
                unsorted.prefetch(shards);
            }
            for child in unsorted.drain(&mut budget.memory) {
                let shard = child.shard();
                if !(Self::DROPS_KNOWN && shards[shard].has(child.key, &child.state)) {
                    lists[shard].prefetch_end();
                    lists[shard].push(puzzle, child, &mut budget.memory)?;
                }
            }
        }
        Ok(())
    }
}
