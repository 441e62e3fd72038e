//! The priority queue of A* and of distance tables.
//!
//! Puzzle costs are mostly small, so each small priority has a bucket, and a push or pop takes
//! constant time. Larger priorities go to a binary heap. Among equals the newest comes first,
//! which takes A* straight to the goal once its estimates are exact.

use std::{cmp::Reverse, collections::BinaryHeap, mem};

use super::{Id, Meter};
use crate::{Cost, Limit};

const BUCKETS: usize = 1 << 10;

#[derive(Default)]
pub(crate) struct Queue {
    buckets: Vec<Vec<Id>>,
    /// The buckets before this one are empty.
    lowest: usize,
    /// Priority, order of arrival and state.
    heap: BinaryHeap<(Reverse<Cost>, u64, Id)>,
    arrivals: u64,
}

impl Queue {
    #[inline]
    pub(crate) fn push(&mut self, priority: Cost, id: Id, meter: &mut Meter) -> Result<(), Limit> {
        let Ok(bucket @ ..BUCKETS) = usize::try_from(priority) else {
            return self.push_large(priority, id, meter);
        };
        while self.buckets.len() <= bucket {
            meter.push(&mut self.buckets, Vec::new())?;
        }
        self.lowest = self.lowest.min(bucket);
        meter.push(&mut self.buckets[bucket], id)
    }

    fn push_large(&mut self, priority: Cost, id: Id, meter: &mut Meter) -> Result<(), Limit> {
        if self.heap.len() == self.heap.capacity() {
            let mut entries = mem::take(&mut self.heap).into_vec();
            meter.grow(&mut entries)?;
            self.heap = entries.into();
        }
        self.arrivals += 1;
        self.heap.push((Reverse(priority), self.arrivals, id));
        Ok(())
    }

    /// Removes a state of the lowest priority.
    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(Cost, Id)> {
        while let Some(bucket) = self.buckets.get_mut(self.lowest) {
            if let Some(id) = bucket.pop() {
                return Some((self.lowest as Cost, id));
            }
            self.lowest += 1;
        }
        let (Reverse(priority), _, id) = self.heap.pop()?;
        Some((priority, id))
    }
}
