//! A vector that grows by chunks once it is large.
//!
//! Growing thus never copies much. A step of a search stays short, and the memory limit holds
//! whether or not the allocator can move a block without copying it.

use std::{mem, ops};

use super::prefetch;
use crate::Limit;
use crate::budget::Memory;

/// The first block, which spares a tiny search the steps up to it.
const FIRST_BYTES: usize = 1 << 11;
/// The most that a chunk takes. Copying half of this is the longest that growing takes.
const CHUNK_BYTES: usize = 4 << 20;
/// The memory limit holds at least this many chunks, so that little of it lies idle.
const CHUNKS_PER_LIMIT: usize = 32;

#[derive(Clone)]
pub(crate) struct Arena<T> {
    /// The chunk that is being filled. It is the only one of a small arena.
    last: Vec<T>,
    /// The earlier chunks, each of `1 << shift` items, and how many items those are in all.
    full: Vec<Vec<T>>,
    shift: u32,
    earlier: usize,
}

impl<T> Arena<T> {
    pub(crate) const fn new() -> Self {
        Self {
            last: Vec::new(),
            full: Vec::new(),
            shift: 0,
            earlier: 0,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.earlier + self.last.len()
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        match index.checked_sub(self.earlier) {
            Some(index) => self.last.get(index),
            None => self.full[index >> self.shift].get(index & ((1 << self.shift) - 1)),
        }
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        match index.checked_sub(self.earlier) {
            Some(index) => self.last.get_mut(index),
            None => self.full[index >> self.shift].get_mut(index & ((1 << self.shift) - 1)),
        }
    }

    #[inline]
    pub(crate) fn prefetch(&self, index: usize) {
        let chunk = self.full.get(index >> self.shift).unwrap_or(&self.last);
        let within = index & ((1 << self.shift) - 1);
        prefetch(chunk, if self.earlier == 0 { index } else { within });
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.full.iter().flatten().chain(&self.last)
    }

    /// Sees to it that the next push cannot fail.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        if self.last.len() == self.last.capacity() {
            self.grow(memory)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T, memory: &mut Memory) -> Result<(), Limit> {
        self.reserve(memory)?;
        self.last.push(item);
        Ok(())
    }

    /// Pushes after [`reserve`](Self::reserve) if `keep`, without a branch on that.
    #[inline(always)]
    pub(crate) fn push_if(&mut self, keep: bool, item: T) {
        debug_assert!(self.last.len() < self.last.capacity());
        let len = self.last.len() + usize::from(keep);
        self.last.push(item);
        self.last.truncate(len);
    }

    #[cold]
    fn grow(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        let (item, len) = (size_of::<T>().max(1), self.last.len());
        let most = CHUNK_BYTES.min(memory.limit() / CHUNKS_PER_LIMIT) / item;
        if self.full.is_empty() && (len == 0 || 2 * len <= most) {
            let first = 1 << (FIRST_BYTES / item).min(most).max(1).ilog2();
            return memory.reserve(&mut self.last, first.max(2 * len));
        }
        debug_assert!(len.is_power_of_two(), "all chunks are as long as the first");
        if self.full.len() == self.full.capacity() {
            memory.grow(&mut self.full)?;
        }
        let next = memory.table(len)?;
        self.full.push(mem::replace(&mut self.last, next));
        (self.shift, self.earlier) = (len.ilog2(), self.earlier + len);
        Ok(())
    }

    /// Drops the items and gives their memory back.
    pub(crate) fn clear(&mut self, memory: &mut Memory) {
        let Self { last, mut full, .. } = mem::replace(self, Self::new());
        for chunk in full.drain(..).chain([last]) {
            memory.free(chunk);
        }
        memory.free(full);
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> ops::Index<usize> for Arena<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        self.get(index).expect("the index is below the length")
    }
}

impl<T> ops::IndexMut<usize> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.get_mut(index).expect("the index is below the length")
    }
}
