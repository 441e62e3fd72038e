//! The items of a queue's linked lists.

use std::mem;

use super::{Arena, Id};
use crate::Limit;
use crate::budget::Memory;

/// The item after the last of a list.
pub(super) const END: u32 = u32::MAX;
/// Free items are added so many at a time.
const FRESH_ITEMS: usize = 16;

/// An item in a list. Above the queue's window it has a `rank`: its priority, then the digit of its estimate.
#[derive(Clone, Copy)]
pub(super) struct Item<Rank> {
    pub id: Id,
    pub next: u32,
    pub rank: Rank,
}

/// Items, with a list of those that are free.
pub(super) struct Pool<Rank> {
    pub items: Arena<Item<Rank>>,
    free: u32,
}

impl<Rank: Copy + Default> Pool<Rank> {
    pub(super) const EMPTY: Self = Self {
        items: Arena::new(),
        free: END,
    };

    /// Whether no item is free.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.free == END
    }

    /// Puts an item in a free place, and gives that.
    #[inline(always)]
    pub(super) fn put(&mut self, item: Item<Rank>) -> u32 {
        let place = self.free;
        self.free = mem::replace(&mut self.items[place as usize], item).next;
        place
    }

    /// Adds many free items at once, so that the branch to here is rare enough to be predicted.
    #[cold]
    pub(super) fn add_free(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        for _ in 0..FRESH_ITEMS {
            let place = u32::try_from(self.items.len())
                .ok()
                .filter(|&place| place < END);
            let place = place.ok_or(Limit::Memory)?;
            self.items.push(
                Item {
                    id: 0,
                    next: self.free,
                    rank: Rank::default(),
                },
                memory,
            )?;
            self.free = place;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn take(&mut self, place: u32) -> Item<Rank> {
        let stored = &mut self.items[place as usize];
        let item = *stored;
        stored.next = mem::replace(&mut self.free, place);
        item
    }
}
