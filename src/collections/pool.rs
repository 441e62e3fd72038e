//! The items of a queue's linked lists.

use std::mem;

use super::arena::Arena;
use super::table::Id;
use crate::budget::Memory;
use crate::error::Limit;

/// The item after the last of a list.
pub(super) const END: u32 = u32::MAX;
/// Free items are added so many at a time, so that the branch to there is rare enough to be predicted.
const FRESH_ITEMS: u32 = 16;

/// An item in a list. Above the queue's window it has a `rank`: its priority, then its tie.
#[derive(Clone, Copy)]
pub(super) struct Item<Rank> {
    pub id: Id,
    pub next: u32,
    pub rank: Rank,
}

/// Items, with a list of those that are free.
#[derive(Clone)]
pub(super) struct Pool<Rank> {
    pub items: Arena<Item<Rank>>,
    free: u32,
}

impl<Rank: Copy + Default> Pool<Rank> {
    pub(super) const EMPTY: Self = Self {
        items: Arena::new(),
        free: END,
    };

    /// Sees to it that a place is free.
    #[inline]
    pub(super) fn make_room(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        if self.free == END {
            self.add_free(memory)?;
        }
        Ok(())
    }

    /// Puts an item in a free place, and gives that.
    #[inline]
    pub(super) fn put(&mut self, item: Item<Rank>) -> u32 {
        let place = self.free;
        self.free = mem::replace(&mut self.items[place as usize], item).next;
        place
    }

    #[cold]
    #[inline(never)]
    fn add_free(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        let first = u32::try_from(self.items.len()).ok();
        let first = first.filter(|&first| first < END - FRESH_ITEMS);
        let first = first.ok_or(Limit::Memory)?;
        for place in first..first + FRESH_ITEMS {
            let item = Item {
                id: 0,
                next: self.free,
                rank: Rank::default(),
            };
            self.items.push(item, memory)?;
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

    /// Drops the items, and keeps memory for the next ones.
    pub(super) fn reuse(&mut self) {
        self.items.reuse();
        self.free = END;
    }

    /// Drops the items and gives their memory back.
    pub(super) fn clear(&mut self, memory: &mut Memory) {
        self.items.clear(memory);
        self.free = END;
    }
}
