//! The states of a sweep, divided into shards by their hashes, so that threads can fill one each.

use std::hash::Hash;
use std::ops::Range;

use crate::budget::Budget;
use crate::collections::{Arena, Buckets, Id, Key, local_hash};
use crate::error::Limit;
use crate::puzzle::Puzzle;

/// Enough to keep 16 threads evenly busy, and few enough that a `u64` has a bit for each.
pub(super) const SHARDS: u8 = 64;
/// The bits of a [`Place`] that are left for a state's number in its shard.
const ID_BITS: u32 = Place::BITS - SHARDS.ilog2();
/// No state has this number, so that a range of places never ends in the next shard.
const LAST_ID: Id = (1 << ID_BITS) - 1;

/// Where a state is: the number of its shard, and below that its number there.
pub(crate) type Place = u32;

/// The parent of a start.
pub(super) const NOWHERE: Place = Place::MAX;

/// What a state remembers of its parent: the [`Place`], or nothing.
pub(crate) trait Link: From<Place> + Copy + Ord + Send + Sync {}

impl Link for Place {}

/// The link of a sweep that is never asked for a way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unlinked;

impl Link for Unlinked {}

impl From<Place> for Unlinked {
    #[inline]
    fn from(_: Place) -> Self {
        Self
    }
}

/// It is aligned so that two threads never write to one cache line, nor to a pair that is fetched together.
#[repr(align(128))]
pub(super) struct Shard<S, L> {
    nodes: Arena<(S, L)>,
    table: Buckets,
    /// The places of its states, and where those of finished layers end.
    places: Range<Place>,
    finished: Place,
}

impl<S: Eq + Hash, L> Shard<S, L> {
    pub(super) fn new(number: u8) -> Self {
        let first = Place::from(number) << ID_BITS;
        Self {
            nodes: Arena::one_of(SHARDS),
            table: Buckets::NONE,
            places: first..first,
            finished: first,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// The state in one of its places, and its link.
    #[inline]
    pub(super) fn node(&self, place: Place) -> &(S, L) {
        &self.nodes[(place & LAST_ID) as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch_bucket(&self, key: Key) {
        self.table.prefetch(key);
    }

    #[inline(always)]
    pub(super) fn prefetch_second_bucket(&self, key: Key) {
        self.table.prefetch_second(key);
    }

    /// Once a key's bucket has come, this starts to fetch the state to compare with.
    #[inline(always)]
    pub(super) fn prefetch_match(&self, key: Key) {
        self.nodes.prefetch_whole(self.table.guess(key) as usize);
    }

    #[inline(always)]
    pub(super) fn has(&self, key: Key, state: &S) -> bool {
        self.table
            .gap(key, |id| self.node(id).0 == *state)
            .is_none()
    }

    /// Adds a state with its link and gives its place, unless it has been seen.
    #[inline(always)]
    pub(super) fn see(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        key: Key,
        (state, link): (S, L),
        budget: &mut Budget,
    ) -> Result<Option<Place>, Limit> {
        let Some(gap) = self.table.gap(key, |id| self.node(id).0 == state) else {
            return Ok(None);
        };
        let place = self.places.end;
        let id = place & LAST_ID;
        if id == LAST_ID {
            return Err(Limit::Memory);
        }
        let state = budget.memory.keep(puzzle, state)?;
        self.nodes.push((state, link), &mut budget.memory)?;
        self.places.end += 1;
        if (id as usize) < self.table.room() {
            self.table.fill(gap, key, id);
        } else {
            self.grow_table(budget)?;
        }
        Ok(Some(place))
    }

    #[cold]
    #[inline(never)]
    fn grow_table(&mut self, budget: &mut Budget) -> Result<(), Limit> {
        let write_keys = |first: Id, keys: &mut [Key]| {
            let nodes = self.nodes.rest_of_chunk(first as usize);
            for (key, (state, _)) in keys.iter_mut().zip(nodes) {
                *key = local_hash(state);
            }
            keys.len().min(nodes.len())
        };
        self.table
            .grow(self.places.end & LAST_ID, write_keys, budget)
    }

    /// The places of the states that have come since the last call.
    #[inline]
    pub(super) fn finish_layer(&mut self) -> Range<Place> {
        let new = self.finished..self.places.end;
        self.finished = new.end;
        new
    }
}

/// The number of the shard in which a state with this `key` belongs.
#[inline]
pub(super) fn shard_of(key: Key) -> usize {
    (key >> ID_BITS) as usize
}

/// The state in a `place` of the `shards`, and its link.
#[inline]
pub(super) fn node<S: Eq + Hash, L>(shards: &[Shard<S, L>], place: Place) -> &(S, L) {
    shards[(place >> ID_BITS) as usize].node(place)
}
