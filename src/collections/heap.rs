//! A binary heap in an [`Arena`], so that no push copies it whole.

use std::ops::IndexMut;

use super::arena::Arena;
use crate::budget::Memory;
use crate::error::Limit;

/// The least item comes first.
#[derive(Clone)]
pub(super) struct Heap<T> {
    /// The first `len` are the heap. The others are spare.
    items: Arena<T>,
    len: usize,
}

impl<T: Copy + Ord> Heap<T> {
    pub(super) const EMPTY: Self = Self {
        items: Arena::new(),
        len: 0,
    };

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Drops the items and gives their memory back.
    pub(super) fn clear(&mut self, memory: &mut Memory) {
        self.items.clear(memory);
        self.len = 0;
    }

    /// Drops the items, and keeps memory for the next ones.
    pub(super) fn reuse(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub(super) fn peek(&self) -> Option<T> {
        (self.len > 0).then(|| self.items[0])
    }

    #[inline]
    pub(super) fn push(&mut self, item: T, memory: &mut Memory) -> Result<(), Limit> {
        if self.len == self.items.len() {
            self.items.push(item, memory)?;
        }
        match self.items.as_slice() {
            Some(items) => sift_up(items, self.len, item),
            None => sift_up(&mut self.items, self.len, item),
        }
        self.len += 1;
        Ok(())
    }

    /// Removes the first item. There must be one.
    #[inline]
    pub(super) fn pop(&mut self) {
        self.len -= 1;
        match self.items.as_slice() {
            Some(items) => close_gap(&mut items[..=self.len], self.len),
            None => close_gap(&mut self.items, self.len),
        }
    }
}

/// The gap at the top sinks to the bottom, and the `last` item rises from there. That takes one comparison a level
/// and no branch, where sinking the last item takes two.
#[inline]
fn close_gap<T: Copy + Ord>(items: &mut (impl IndexMut<usize, Output = T> + ?Sized), last: usize) {
    let mut gap = 0;
    let mut left = 1;
    while left < last {
        let child = left + usize::from(items[left + 1] < items[left]);
        items[gap] = items[child];
        gap = child;
        left = 2 * gap + 1;
    }
    if gap < last {
        sift_up(items, gap, items[last]);
    }
}

#[inline]
fn sift_up<T: Copy + Ord>(
    items: &mut (impl IndexMut<usize, Output = T> + ?Sized),
    mut gap: usize,
    item: T,
) {
    while gap > 0 && item < items[(gap - 1) / 2] {
        items[gap] = items[(gap - 1) / 2];
        gap = (gap - 1) / 2;
    }
    items[gap] = item;
}
