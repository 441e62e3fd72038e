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
/// The most that a chunk takes: enough to lie mostly in huge pages, and little enough that copying
/// half of it does not stall a step.
const CHUNK_BYTES: usize = 8 << 20;
/// The memory limit holds at least this many chunks, so that little of it lies idle.
const CHUNKS_PER_LIMIT: usize = 32;

#[derive(Clone)]
pub(crate) struct Arena<T> {
    /// The chunk that is being filled. It is the only one of a small arena.
    last: Vec<T>,
    /// The earlier chunks, each of `1 << shift` items, and how many items those are in all.
    full: Vec<Vec<T>>,
    shift: u32,
    /// The bits of an index that are its place in its chunk.
    mask: usize,
    earlier: usize,
}

impl<T> Arena<T> {
    pub(crate) const fn new() -> Self {
        Self {
            last: Vec::new(),
            full: Vec::new(),
            shift: 0,
            mask: usize::MAX,
            earlier: 0,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.earlier + self.last.len()
    }

    /// The chunk of an index, chosen without a branch.
    #[inline(always)]
    fn chunk(&self, index: usize) -> &[T] {
        self.full.get(index >> self.shift).unwrap_or(&self.last)
    }

    /// Up to `most` items from `index` on, as far as they are in one chunk.
    #[inline]
    pub(crate) fn run(&self, index: usize, most: usize) -> &[T] {
        let rest = &self.chunk(index)[index & self.mask..];
        &rest[..most.min(rest.len())]
    }

    /// [`get`](Self::get), but only from the last chunk.
    #[inline(always)]
    pub(crate) fn recent(&self, index: usize) -> Option<&T> {
        self.last.get(index.wrapping_sub(self.earlier))
    }

    #[inline(always)]
    pub(crate) fn recent_mut(&mut self, index: usize) -> Option<&mut T> {
        self.last.get_mut(index.wrapping_sub(self.earlier))
    }

    #[inline(always)]
    pub(crate) fn is_one_chunk(&self) -> bool {
        self.earlier == 0
    }

    /// [`get`](Self::get) for an index below the length, equally fast in every chunk.
    #[inline(always)]
    pub(crate) fn get_evenly(&self, index: usize) -> Option<&T> {
        self.chunk(index).get(index & self.mask)
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        match self.recent(index) {
            None if index < self.earlier => Some(Self::older(&self.full, self.shift, index)),
            item => item,
        }
    }

    // These two are out of line, so that a small arena is as fast as a vector.
    #[cold]
    #[inline(never)]
    fn older(full: &[Vec<T>], shift: u32, index: usize) -> &T {
        &full[index >> shift][index & ((1 << shift) - 1)]
    }

    #[cold]
    #[inline(never)]
    fn older_mut(full: &mut [Vec<T>], shift: u32, index: usize) -> &mut T {
        &mut full[index >> shift][index & ((1 << shift) - 1)]
    }

    #[inline]
    pub(crate) fn prefetch(&self, index: usize) {
        prefetch(self.chunk(index), index & self.mask);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.full.iter().flatten().chain(&self.last)
    }

    #[inline(always)]
    pub(crate) fn has_room(&self) -> bool {
        self.last.len() != self.last.capacity()
    }

    /// Sees to it that the next push cannot fail.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        if !self.has_room() {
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

    /// Pushes as many of some `items` as fit the last chunk, which is at least one, and gives the
    /// last of those.
    pub(crate) fn push_some(
        &mut self,
        items: impl Iterator<Item = T>,
        memory: &mut Memory,
    ) -> Result<&mut T, Limit> {
        self.reserve(memory)?;
        self.last
            .extend(items.take(self.last.capacity() - self.last.len()));
        self.last.last_mut().ok_or(Limit::Memory)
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
        (self.shift, self.mask, self.earlier) = (len.ilog2(), len - 1, self.earlier + len);
        Ok(())
    }

    /// Drops the items and gives their memory back.
    pub(crate) fn clear(&mut self, memory: &mut Memory) {
        let Self { last, mut full, .. } = mem::take(self);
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
        (self.recent(index)).unwrap_or_else(|| Self::older(&self.full, self.shift, index))
    }
}

impl<T> ops::IndexMut<usize> for Arena<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        match self.last.get_mut(index.wrapping_sub(self.earlier)) {
            Some(item) => item,
            None => Self::older_mut(&mut self.full, self.shift, index),
        }
    }
}
