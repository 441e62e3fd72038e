//! A vector that grows by chunks once it is large.
//!
//! Growing thus never copies much. A step of a search stays short, and the memory limit holds
//! whether or not the allocator can move a block without copying it.

use std::{mem, ops};

use super::prefetch::{prefetch, prefetch_before};
use crate::budget::{Block, Memory};
use crate::error::Limit;

/// The first block holds a short search, unless its items are large.
const FIRST_ITEMS: usize = 1 << 7;
const FIRST_BYTES: usize = 1 << 12;
/// The most that a chunk takes: enough to lie mostly in huge pages, and little enough that copying
/// half of it does not stall a step.
const CHUNK_BYTES: usize = 8 << 20;
/// The memory limit holds at least this many chunks, so that little of it lies idle.
const CHUNKS_PER_LIMIT: usize = 32;

#[derive(Clone)]
pub(crate) struct Arena<T> {
    /// The chunk that is being filled. It is the only one of a small arena.
    last: Block<T>,
    /// The earlier chunks, each of `1 << shift` items, and how many items those are in all.
    full: Vec<Block<T>>,
    shift: u32,
    earlier: usize,
    /// How many arenas grow side by side. They divide the first block and the memory limit between them.
    peers: u8,
}

impl<T> Arena<T> {
    pub(crate) const fn new() -> Self {
        Self::one_of(1)
    }

    /// One of so many `peers` that grow side by side.
    pub(crate) const fn one_of(peers: u8) -> Self {
        Self {
            last: Block::EMPTY,
            full: Vec::new(),
            shift: 0,
            earlier: 0,
            peers,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.earlier + self.last.len()
    }

    #[inline]
    fn is_one_chunk(&self) -> bool {
        self.earlier == 0
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        let recent = index.wrapping_sub(self.earlier);
        if recent < self.last.len() {
            Some(&self.last[recent])
        } else if index < self.earlier {
            Some(self.older(index))
        } else {
            None
        }
    }

    // These two are out of line, so that a small arena is as fast as a vector.
    #[cold]
    #[inline(never)]
    fn older(&self, index: usize) -> &T {
        &self.full[index >> self.shift][index & ((1 << self.shift) - 1)]
    }

    #[cold]
    #[inline(never)]
    fn older_mut(&mut self, index: usize) -> &mut T {
        &mut self.full[index >> self.shift][index & ((1 << self.shift) - 1)]
    }

    /// The chunk that an index falls in, and its place there. This takes no branch on which one it is.
    #[inline]
    fn locate(&self, index: usize) -> (&[T], usize) {
        if self.is_one_chunk() {
            return (&self.last, index);
        }
        let chunk = self.full.get(index >> self.shift).unwrap_or(&self.last);
        (
            chunk,
            index - self.earlier.min(index >> self.shift << self.shift),
        )
    }

    /// All items, if they lie in one chunk.
    #[inline]
    pub(crate) fn as_slice(&mut self) -> Option<&mut [T]> {
        self.is_one_chunk().then_some(&mut self.last)
    }

    /// The items from `index` to the end of its chunk.
    #[inline]
    pub(crate) fn rest_of_chunk(&self, index: usize) -> &[T] {
        let (chunk, place) = self.locate(index);
        &chunk[place..]
    }

    #[inline]
    pub(crate) fn prefetch(&self, index: usize) {
        let (chunk, place) = self.locate(index);
        prefetch(chunk, place);
    }

    /// [`prefetch`](Self::prefetch), which also fetches the end of an item that lies across cache lines.
    #[inline]
    pub(crate) fn prefetch_whole(&self, index: usize) {
        let (chunk, place) = self.locate(index);
        prefetch(chunk, place);
        prefetch_before(chunk, place + 1);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.full
            .iter()
            .chain([&self.last])
            .flat_map(|chunk| chunk.iter())
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T, memory: &mut Memory) -> Result<(), Limit> {
        if self.last.is_full() {
            self.grow(memory)?;
        }
        self.last.push(item);
        Ok(())
    }

    /// Pushes if `keep`, without a branch on that.
    #[inline]
    pub(crate) fn push_if(
        &mut self,
        keep: bool,
        item: T,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        self.push(item, memory)?;
        self.last.truncate(self.last.len() - usize::from(!keep));
        Ok(())
    }

    #[cold]
    fn grow(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        let len = self.last.len();
        if self.full.is_empty()
            && let Some(capacity) = larger_chunk(len, size_of::<T>(), self.peers.into(), memory)
        {
            return memory.enlarge(&mut self.last, capacity);
        }
        debug_assert!(len.is_power_of_two(), "all chunks are as long as the first");
        if self.full.len() == self.full.capacity() {
            memory.grow(&mut self.full)?;
        }
        let mut next = Block::EMPTY;
        memory.enlarge(&mut next, len)?;
        next.give_back_when_dropped();
        self.last.give_back_when_dropped();
        self.full.push(mem::replace(&mut self.last, next));
        self.shift = len.ilog2();
        self.earlier += len;
        Ok(())
    }

    /// Drops the items, and keeps one chunk for the next ones. For a search without a memory limit.
    pub(crate) fn reuse(&mut self) {
        self.full.clear();
        self.last.truncate(0);
        self.earlier = 0;
    }

    /// Drops the items and gives their memory back.
    pub(crate) fn clear(&mut self, memory: &mut Memory) {
        let mut old = mem::take(self);
        for chunk in old.full.iter_mut().chain([&mut old.last]) {
            memory.release(chunk);
        }
        memory.free(old.full);
    }
}

/// The next capacity of an arena's only chunk, unless that is as long as a chunk may be.
fn larger_chunk(len: usize, item_bytes: usize, peers: usize, memory: &Memory) -> Option<usize> {
    let item_bytes = item_bytes.max(1);
    let most = CHUNK_BYTES.min(memory.limit() / CHUNKS_PER_LIMIT / peers) / item_bytes;
    let first = (FIRST_BYTES / peers / item_bytes).min(FIRST_ITEMS);
    let first: usize = 1 << first.min(most).max(1).ilog2();
    (len == 0 || 2 * len <= most).then_some(first.max(2 * len))
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> ops::Index<usize> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        let recent = index.wrapping_sub(self.earlier);
        if recent < self.last.len() {
            &self.last[recent]
        } else {
            self.older(index)
        }
    }
}

impl<T> ops::IndexMut<usize> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        let recent = index.wrapping_sub(self.earlier);
        if recent < self.last.len() {
            &mut self.last[recent]
        } else {
            self.older_mut(index)
        }
    }
}
