//! A binary heap in an [`Arena`], so that no push copies it whole.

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

    pub(super) fn peek(&self) -> Option<T> {
        (self.len > 0).then(|| self.items[0])
    }

    pub(super) fn push(&mut self, item: T, memory: &mut Memory) -> Result<(), Limit> {
        if self.len == self.items.len() {
            self.items.push(item, memory)?;
        }
        self.len += 1;
        self.sift_up(self.len - 1, item);
        Ok(())
    }

    /// The gap sinks to the bottom, and the last item rises from there. That takes one comparison a
    /// level, where sinking the last item takes two.
    pub(super) fn pop(&mut self) -> Option<T> {
        let first = self.peek()?;
        self.len -= 1;
        let mut gap = 0;
        while 2 * gap + 1 < self.len {
            let left = 2 * gap + 1;
            let child = left + usize::from(self.items[left + 1] < self.items[left]);
            if child == self.len {
                break;
            }
            self.items[gap] = self.items[child];
            gap = child;
        }
        self.sift_up(gap, self.items[self.len]);
        Some(first)
    }

    fn sift_up(&mut self, mut gap: usize, item: T) {
        while gap > 0 && item < self.items[(gap - 1) / 2] {
            self.items[gap] = self.items[(gap - 1) / 2];
            gap = (gap - 1) / 2;
        }
        self.items[gap] = item;
    }
}
