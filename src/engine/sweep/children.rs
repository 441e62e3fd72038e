//! Children on the way from their parents to their shards.

use std::hash::Hash;
use std::mem::{self, needs_drop};
use std::sync::Mutex;
use std::vec::Drain;

use super::shards::{Link, Place, Shard, node, shard_of};
use crate::budget::{Budget, Memory, Stop};
use crate::collections::{Key, local_hash, prefetch};
use crate::engine::batch::MAX_PARENTS;
use crate::engine::moves::{Direction, Forward};
use crate::error::Limit;
use crate::metric::Metric;
use crate::puzzle::Puzzle;
use crate::threads::lock;

/// How many children ahead a bucket is fetched. The state that it leads to is fetched half as far ahead.
const AHEAD: usize = 32;
/// With so few children, waiting for their buckets in order to fetch their states gains nothing.
const FEW: usize = 3;

/// A state in the form in which it is stored.
pub(super) struct Child<S, L> {
    pub state: S,
    parent: L,
    pub key: Key,
}

impl<S: Eq + Hash, L: Link> Child<S, L> {
    /// It has yet to be [hashed](Self::hash).
    #[inline(always)]
    pub(super) fn new(puzzle: &impl Puzzle<State = S>, state: S, parent: Place) -> Self {
        Self {
            state: puzzle.canonical(&state).unwrap_or(state),
            parent: parent.into(),
            key: 0,
        }
    }

    #[inline(always)]
    pub(super) fn hash(&mut self) {
        self.key = local_hash(&self.state);
    }

    #[inline]
    pub(super) fn shard(&self) -> usize {
        shard_of(self.key)
    }

    /// Stores it in its `shard` and shows it to the `goal`, unless it has been seen. Says whether it is new.
    #[inline(always)]
    pub(super) fn enter(
        self,
        puzzle: &impl Puzzle<State = S>,
        shard: &mut Shard<S, L>,
        goal: &Goal<L, impl Fn(&S) -> bool>,
        budget: &mut Budget,
    ) -> Result<bool, Limit> {
        let place = shard.see(puzzle, self.key, (self.state, self.parent), budget)?;
        if let Some(place) = place
            && (goal.test)(&shard.node(place).0)
        {
            goal.note(self.parent, place);
        }
        Ok(place.is_some())
    }
}

/// What new states are tested for, and the first that has passed.
pub(super) struct Goal<L, F> {
    test: F,
    /// The link and the place. The child of the earliest parent is first, whichever thread came first.
    first: Mutex<Option<(L, Place)>>,
}

impl<L: Link, F> Goal<L, F> {
    #[inline]
    pub(super) fn new(test: F) -> Self {
        let first = Mutex::new(None);
        Self { test, first }
    }

    #[cold]
    fn note(&self, parent: L, place: Place) {
        let mut first = lock(&self.first);
        *first = first.iter().copied().chain([(parent, place)]).min();
    }

    #[inline]
    pub(super) fn found(&mut self) -> Option<Place> {
        Some((*self.first.get_mut().ok()?)?.1)
    }
}

/// A list of children, whose memory is counted.
pub(super) struct Children<S, L> {
    list: Vec<Child<S, L>>,
    /// The bytes that their states own.
    owned: usize,
}

impl<S: Eq + Hash, L: Link> Children<S, L> {
    pub(super) const fn new() -> Self {
        Self {
            list: Vec::new(),
            owned: 0,
        }
    }

    #[inline(always)]
    pub(super) fn push(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        child: Child<S, L>,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let bytes = memory.passing_bytes(puzzle, &child.state);
        memory.charge(bytes)?;
        self.owned += bytes;
        memory.push(&mut self.list, child)
    }

    /// Starts to fetch the memory that later pushes will write. No processor foresees that for 64 lists at once.
    #[inline(always)]
    pub(super) fn prefetch_end(&self) {
        prefetch(&self.list, self.list.len() + AHEAD / 4);
    }

    #[inline]
    pub(super) fn drain(&mut self, memory: &mut Memory) -> Drain<'_, Child<S, L>> {
        memory.refund(mem::take(&mut self.owned));
        self.list.drain(..)
    }

    /// Fills an empty list with the children of the next few `parents`, of `most` at most, and says of how many.
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        shards: &[Shard<S, L>],
        parents: &mut impl Iterator<Item = Place>,
        most: usize,
        budget: &mut Budget,
    ) -> Result<usize, Stop> {
        // Many children that own memory would run the allocator's caches dry.
        let few = if needs_drop::<S>() { 1 } else { MAX_PARENTS };
        let count = budget.expand_up_to(few.min(most))?;
        for parent in parents.take(count) {
            Forward.each(
                puzzle,
                &node(shards, parent).0,
                Metric::Moves,
                false,
                #[inline(always)]
                |state, _, _| {
                    let child = Child::new(puzzle, state, parent);
                    Ok::<_, Stop>(self.push(puzzle, child, &mut budget.memory)?)
                },
            )?;
        }
        budget.counts.generated += self.list.len() as u64;
        // A state is written in parts, and hashing it at once would wait for those.
        self.list.iter_mut().for_each(Child::hash);
        Ok(count)
    }

    /// Starts to fetch what looking up a few children will read.
    #[inline]
    pub(super) fn prefetch(&self, shards: &[Shard<S, L>]) {
        for child in &self.list {
            shards[child.shard()].prefetch_bucket(child.key);
        }
        for child in &self.list {
            let shard = &shards[child.shard()];
            if self.list.len() > FEW {
                shard.prefetch_match(child.key);
            } else {
                shard.prefetch_second_bucket(child.key);
            }
        }
    }

    /// [Enters](Child::enter) many children, which all belong in one `shard`.
    pub(super) fn enter(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        shard: &mut Shard<S, L>,
        goal: &Goal<L, impl Fn(&S) -> bool>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        // Neighbours share a shard, so one list of each job is long, and each time another. All would stay so.
        let is_roomy = self.list.len() < self.list.capacity() / 4;
        for child in self.list.iter().take(AHEAD) {
            shard.prefetch_bucket(child.key);
        }
        let mut children = self.drain(&mut budget.memory);
        while let Some(child) = children.next() {
            if let Some(later) = children.as_slice().get(AHEAD) {
                shard.prefetch_bucket(later.key);
            }
            if let Some(later) = children.as_slice().get(AHEAD / 2) {
                shard.prefetch_match(later.key);
            }
            if child.enter(puzzle, shard, goal, budget)? {
                budget.upkeep()?;
            }
        }
        drop(children);
        if is_roomy {
            budget.memory.free(mem::take(&mut self.list));
        }
        Ok(())
    }
}
