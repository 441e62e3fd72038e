//! The priority queue of A* and of distance tables.
//!
//! The lowest priority comes first; among equals, the lowest estimate, which is nearest to a goal;
//! and among those, the newest. Puzzle costs are mostly small, so each small pair of priority and
//! estimate has a bucket, and a push or pop takes constant time. The rest go to a binary heap.

use std::collections::{BinaryHeap, binary_heap::PeekMut};
use std::{cmp::Reverse, mem};

use super::{Id, Meter, NO_ID};
use crate::{Cost, Limit};

/// Priorities below this have buckets.
const SMALL: Cost = 256;

/// An item in a bucket's list, or in the list of free ones.
#[derive(Clone, Copy)]
struct Item {
    id: Id,
    next: u32,
}

/// Priority and estimate, order of arrival, and state.
type Large = (Reverse<(Cost, Cost)>, u64, Id);

/// A priority with an estimate.
#[derive(Clone, Copy)]
pub(crate) enum Rank {
    Bucket(usize),
    Heap((Cost, Cost)),
}

impl Rank {
    pub(crate) fn priority(self) -> Cost {
        match self {
            Self::Bucket(bucket) => (((8 * bucket + 1).isqrt() - 1) / 2) as Cost,
            Self::Heap((priority, _)) => priority,
        }
    }
}

pub(crate) struct Queue {
    /// The first item of each bucket, in the order of the queue.
    heads: Vec<u32>,
    items: Vec<Item>,
    free: u32,
    /// The buckets before this one are empty.
    first: usize,
    heap: BinaryHeap<Large>,
    arrivals: u64,
}

impl Queue {
    pub(crate) fn new() -> Self {
        Self {
            heads: Vec::new(),
            items: Vec::new(),
            free: NO_ID,
            first: usize::MAX,
            heap: BinaryHeap::new(),
            arrivals: 0,
        }
    }

    /// The estimate is at most the priority.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        priority: Cost,
        estimate: Cost,
        id: Id,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        if priority >= SMALL {
            return self.push_large(priority, estimate, id, meter);
        }
        #[expect(clippy::cast_possible_truncation, reason = "both are small")]
        let bucket = (priority * (priority + 1) / 2 + estimate) as usize;
        if bucket >= self.heads.len() || self.free == NO_ID {
            self.make_room(bucket, meter)?;
        }
        let next = mem::replace(&mut self.heads[bucket], self.free);
        self.free = mem::replace(&mut self.items[self.free as usize], Item { id, next }).next;
        self.first = self.first.min(bucket);
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, bucket: usize, meter: &mut Meter) -> Result<(), Limit> {
        while self.heads.len() <= bucket {
            meter.grow(&mut self.heads)?;
            self.heads.resize(self.heads.capacity(), NO_ID);
        }
        if self.free == NO_ID {
            if self.items.len() == self.items.capacity() {
                meter.grow(&mut self.items)?;
            }
            // A few at a time, so that memory is not touched before it is needed.
            let end = self.items.capacity().min(self.items.len() + 256);
            let [first, end] = [self.items.len(), end].map(u32::try_from);
            let (first, end) = first.ok().zip(end.ok()).ok_or(Limit::Memory)?;
            let links = (first + 1..end).chain([NO_ID]);
            self.items
                .extend(links.map(|next| Item { id: NO_ID, next }));
            self.free = first;
        }
        Ok(())
    }

    #[inline(never)]
    fn push_large(
        &mut self,
        priority: Cost,
        estimate: Cost,
        id: Id,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        if self.heap.len() == self.heap.capacity() {
            let mut entries = mem::take(&mut self.heap).into_vec();
            meter.grow(&mut entries)?;
            self.heap = entries.into();
        }
        self.arrivals += 1;
        self.heap
            .push((Reverse((priority, estimate)), self.arrivals, id));
        Ok(())
    }

    /// The rank of the first state.
    #[inline]
    pub(crate) fn lowest(&mut self) -> Option<Rank> {
        while let Some(&head) = self.heads.get(self.first) {
            if head != NO_ID {
                return Some(Rank::Bucket(self.first));
            }
            self.first += 1;
        }
        self.heap.peek().map(|&(Reverse(key), ..)| Rank::Heap(key))
    }

    /// Removes a state of the [`lowest`](Self::lowest) rank, if one is left.
    #[inline]
    pub(crate) fn pop_at(&mut self, lowest: Rank) -> Option<Id> {
        match lowest {
            Rank::Bucket(bucket) => {
                let head = &mut self.heads[bucket];
                let item = self.items.get_mut(*head as usize)?;
                let next = mem::replace(&mut item.next, self.free);
                self.free = mem::replace(head, next);
                Some(item.id)
            }
            Rank::Heap(key) => {
                let first = self
                    .heap
                    .peek_mut()
                    .filter(|first| first.0 == Reverse(key))?;
                Some(PeekMut::pop(first).2)
            }
        }
    }

    /// A state that is likely to come soon.
    #[inline]
    pub(crate) fn upcoming(&self) -> Option<Id> {
        let item = self.items.get(*self.heads.get(self.first)? as usize)?;
        crate::collections::prefetch(&self.items, item.next as usize);
        Some(item.id)
    }
}
