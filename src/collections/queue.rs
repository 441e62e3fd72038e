//! The priority queue: lowest priority first; among equals, about the lowest estimate, which is
//! nearest to a goal; and among those, the newest.
//!
//! It is a radix queue, so a push or a pop takes about constant time for priorities of any size.
//! Each of a *window* of 32 priorities has a list for each 32nd of its range of estimates. A higher
//! priority waits in a list chosen by its highest digit that differs from the window's, and moves
//! down when the window gets there. The rare rest go to a binary heap: priorities below the window,
//! which need a weight or an inconsistent heuristic, and those over 2²⁷ from it.

use std::task::{Poll, ready};
use std::{cmp::Reverse, collections::BinaryHeap, iter, mem};

use super::{Arena, Id, NO_ID, cold_path};
use crate::budget::{Budget, Memory};
use crate::{Cost, Limit};

/// The bits of a digit. A `u32` has a bit for each of its values.
const DIGIT: u32 = 5;
const WIDTH: usize = 1 << DIGIT;
/// The low bits of a priority that an item holds, beside the digit of its estimate.
const KEPT: u32 = u32::BITS - DIGIT;
/// The window has a row of lists for each priority, and each higher digit has one row.
const ROWS: usize = WIDTH + (KEPT.div_ceil(DIGIT) - 1) as usize;
/// The list of free items is filled up with so many at a time.
const FRESH_ITEMS: u32 = 32;
/// One unit of upkeep moves so many items down.
const ITEMS_PER_UNIT: usize = 8;

/// An item in a list, or in the list of free ones.
#[derive(Clone, Copy)]
struct Item {
    id: Id,
    next: u32,
}

/// Where the lists begin.
struct Lists {
    /// The first item of each list. They are counted as memory from the first push on.
    heads: Box<[[u32; WIDTH]; ROWS]>,
    /// A bit for each row that has items, and in each row for each list that has.
    rows: u64,
    in_row: [u32; ROWS],
}

impl Lists {
    /// The first list that has items, if one in the first `N` rows has.
    #[inline(always)]
    fn first<const N: usize>(&self) -> (usize, usize) {
        let row = self.rows.trailing_zeros() as usize % N;
        (row, self.in_row[row].trailing_zeros() as usize % WIDTH)
    }

    /// Whether the window has items.
    #[inline(always)]
    fn has_window(&self) -> bool {
        self.rows << (u64::BITS as usize - WIDTH) != 0
    }

    /// Makes `item` the head of a list, and returns the item that follows it.
    #[inline(always)]
    fn link(&mut self, item: u32, (row, list): (usize, usize)) -> u32 {
        self.rows |= 1 << row;
        self.in_row[row] |= 1 << list;
        mem::replace(&mut self.heads[row][list], item)
    }

    /// Cuts the items before `next` from the [first](Self::first) list.
    #[inline(always)]
    fn cut(&mut self, (row, list): (usize, usize), next: u32) {
        self.heads[row][list] = next;
        // It is the first list, so its bits are the lowest.
        let lists = self.in_row[row] & (self.in_row[row] - u32::from(next == NO_ID));
        self.in_row[row] = lists;
        self.rows &= self.rows - u64::from(lists == 0);
    }
}

pub(crate) struct Queue {
    /// The lowest priority of the window.
    base: Cost,
    /// What makes one digit of an estimate that is at most a priority of the window.
    tie_shift: u32,
    lists: Lists,
    items: Arena<Item>,
    /// For an item above the window: the low bits of its priority, and then the digit of its estimate.
    /// It grows only when an item goes there, so a search with small costs keeps it short.
    ranks: Arena<u32>,
    free: u32,
    /// The items that have yet to move down.
    moving: u32,
    /// The item after the last one popped, in the same list.
    tied: u32,
    heap: BinaryHeap<(Reverse<(Cost, u32)>, Id)>,
    len: usize,
}

impl Queue {
    pub(crate) fn new() -> Self {
        Self {
            base: 0,
            tie_shift: 0,
            lists: Lists {
                heads: Box::new([[NO_ID; WIDTH]; ROWS]),
                rows: 0,
                in_row: [0; ROWS],
            },
            items: Arena::new(),
            ranks: Arena::new(),
            free: NO_ID,
            moving: NO_ID,
            tied: NO_ID,
            heap: BinaryHeap::new(),
            len: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The estimate is at most the priority.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        priority: Cost,
        estimate: Cost,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        debug_assert!(estimate <= priority && id < NO_ID);
        self.len += 1;
        #[expect(clippy::cast_possible_truncation, reason = "it is one digit")]
        let tie = (estimate >> self.tie_shift).min(WIDTH as Cost - 1) as u32;
        let row = priority.wrapping_sub(self.base);
        if row < WIDTH as Cost
            && let Some(item) = self.items.recent_mut(self.free as usize)
        {
            #[expect(clippy::cast_possible_truncation, reason = "it is one digit")]
            let next = self.lists.link(self.free, (row as usize, tie as usize));
            (self.free, item.id) = (mem::replace(&mut item.next, next), id);
            return Ok(());
        }
        cold_path();
        self.push_elsewhere(priority, tie, id, memory)
    }

    /// The row and the list for an item of this `rank`.
    #[inline(always)]
    fn list_for(&self, rank: u32) -> (usize, usize) {
        #[expect(
            clippy::cast_possible_truncation,
            reason = "the high bits are the same"
        )]
        let differing = (rank ^ (self.base as u32) << DIGIT) >> DIGIT;
        if (differing as usize) < WIDTH {
            return (differing as usize, rank as usize % WIDTH);
        }
        let digit = differing.ilog2() / DIGIT;
        let value = rank >> DIGIT >> (digit * DIGIT);
        (WIDTH + digit as usize - 1, value as usize % WIDTH)
    }

    /// A push outside the window, or with no free item.
    #[inline(never)]
    fn push_elsewhere(
        &mut self,
        priority: Cost,
        tie: u32,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        if priority < self.base || (priority ^ self.base) >> KEPT != 0 {
            return self.push_to_heap(priority, tie, id, memory);
        }
        if self.free == NO_ID {
            self.add_free_items(memory)?;
        }
        #[expect(clippy::cast_possible_truncation, reason = "the base has the rest")]
        let rank = (priority as u32) << DIGIT | tie;
        let (item, list) = (self.free as usize, self.list_for(rank));
        if list.0 >= WIDTH {
            while self.ranks.len() <= item {
                let missing = self.items.len() - self.ranks.len();
                self.ranks.push_some(iter::repeat_n(0, missing), memory)?;
            }
            self.ranks[item] = rank;
        }
        let next = self.lists.link(self.free, list);
        self.free = mem::replace(&mut self.items[item], Item { id, next }).next;
        Ok(())
    }

    #[cold]
    fn add_free_items(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        if self.items.len() == 0 {
            memory.charge(size_of_val(&*self.lists.heads))?;
        }
        let first = u32::try_from(self.items.len())
            .ok()
            .filter(|&n| n < NO_ID - FRESH_ITEMS);
        self.free = first.ok_or(Limit::Memory)?;
        let fresh =
            (self.free + 1..self.free + 1 + FRESH_ITEMS).map(|next| Item { id: NO_ID, next });
        self.items
            .push_some(fresh, memory)
            .inspect_err(|_| self.free = NO_ID)?
            .next = NO_ID;
        Ok(())
    }

    #[inline(never)]
    fn push_to_heap(
        &mut self,
        priority: Cost,
        tie: u32,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        if self.heap.len() == self.heap.capacity() {
            let mut entries = mem::take(&mut self.heap).into_vec();
            let grown = memory.grow(&mut entries);
            self.heap = entries.into();
            grown?;
        }
        self.heap.push((Reverse((priority, tie)), id));
        Ok(())
    }

    /// Removes the first state, and gives it with its priority.
    #[inline(always)]
    pub(crate) fn pop(&mut self, budget: &mut Budget) -> Poll<Result<Option<(Cost, Id)>, Limit>> {
        if !self.lists.has_window() || self.moving != NO_ID || !self.heap.is_empty() {
            cold_path();
            ready!(self.advance(budget))?;
            if !self.lists.has_window() || self.is_heap_first() {
                return Poll::Ready(Ok(self.pop_from_heap()));
            }
        }
        let (row, list) = self.lists.first::<WIDTH>();
        let (priority, first) = (self.base + row as Cost, self.lists.heads[row][list]);
        let item = &mut self.items[first as usize];
        debug_assert!(item.id != NO_ID, "a list that is marked has items");
        let (id, next) = (item.id, mem::replace(&mut item.next, self.free));
        (self.free, self.tied) = (first, next);
        self.lists.cut((row, list), next);
        self.len -= 1;
        Poll::Ready(Ok(Some((priority, id))))
    }

    #[inline]
    fn is_heap_first(&self) -> bool {
        let lowest = self.base + self.lists.first::<WIDTH>().0 as Cost;
        (self.heap.peek()).is_some_and(|&(Reverse((priority, _)), _)| priority < lowest)
    }

    #[inline(never)]
    fn pop_from_heap(&mut self) -> Option<(Cost, Id)> {
        self.tied = NO_ID;
        let (Reverse((priority, _)), id) = self.heap.pop()?;
        if self.lists.rows == 0 {
            self.set_base(priority & !(WIDTH as Cost - 1));
        }
        self.len -= 1;
        Some((priority, id))
    }

    fn set_base(&mut self, base: Cost) {
        self.base = base;
        self.tie_shift = (base | (WIDTH as Cost - 1)).ilog2() + 1 - DIGIT;
    }

    /// Moves the window up to the lowest priority in the lists, if they have any.
    #[inline(never)]
    fn advance(&mut self, budget: &mut Budget) -> Poll<Result<(), Limit>> {
        loop {
            for _ in 0..ITEMS_PER_UNIT {
                let Some(&Item { next, .. }) = self.items.get(self.moving as usize) else {
                    break;
                };
                let item = mem::replace(&mut self.moving, next);
                self.items[item as usize].next = self
                    .lists
                    .link(item, self.list_for(self.ranks[item as usize]));
            }
            if self.moving != NO_ID {
                budget.upkeep()?;
                ready!(budget.pause());
                continue;
            }
            if self.lists.has_window() || self.lists.rows == 0 {
                return Poll::Ready(Ok(()));
            }
            let (row, list) = self.lists.first::<ROWS>();
            let shift = DIGIT as usize * (row + 1 - WIDTH);
            let digits = ((WIDTH as Cost) << shift).min(1 << KEPT) - 1;
            self.set_base(self.base & !digits | (list as Cost) << shift);
            self.moving = self.lists.heads[row][list];
            self.lists.cut((row, list), NO_ID);
        }
    }

    /// A state of the same priority and about the same estimate as the last one popped, if there is
    /// one. It comes next. This holds only until the next push.
    #[inline(always)]
    pub(crate) fn tied(&self) -> Option<Id> {
        let item = self.items.get(self.tied as usize)?;
        self.items.prefetch(item.next as usize);
        Some(item.id)
    }

    /// Drops the items and gives their memory back. The window stays where it is.
    pub(crate) fn clear(&mut self, memory: &mut Memory) {
        let mut old = mem::replace(self, Self::new());
        self.set_base(old.base);
        memory.refund(usize::from(old.items.len() > 0) * size_of_val(&*old.lists.heads));
        old.items.clear(memory);
        old.ranks.clear(memory);
        memory.free(old.heap.into_vec());
    }
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg64;
    use rand_pcg::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::budget::Limits;

    #[test]
    fn it_pops_as_a_binary_heap_does_at_every_scale_and_step_size() {
        let mut random = Pcg64::seed_from_u64(8);
        for bits in 1..=64 {
            let (mut queue, mut plain) = (Queue::new(), BinaryHeap::new());
            let (mut budget, mut last, mut priorities) = (Budget::new(&Limits::NONE), 0, vec![]);
            for round in 0..6000 {
                if round < 3000 && random.next_u32() % 3 > 0 {
                    let change = random.next_u64() >> (64 - bits);
                    let priority = match random.next_u32() % 16 {
                        0 => Cost::saturating_sub(last, change),
                        _ => Cost::saturating_add(last, change),
                    };
                    let id = priorities.len().try_into().unwrap();
                    (queue.push(priority, priority / 3, id, &mut budget.memory)).unwrap();
                    priorities.push(Some(priority));
                    plain.push(Reverse(priority));
                    continue;
                }
                let popped = loop {
                    budget.pause_after(1);
                    if let Poll::Ready(popped) = queue.pop(&mut budget) {
                        break popped.unwrap();
                    }
                };
                assert_eq!(popped.map(|p| Reverse(p.0)), plain.pop(), "{bits} bits");
                if let Some((priority, id)) = popped {
                    assert_eq!(priorities[id as usize].take(), Some(priority));
                    last = priority;
                }
                assert_eq!(queue.len(), plain.len());
            }
        }
    }
}
