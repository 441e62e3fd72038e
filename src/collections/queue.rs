//! The priority queue: lowest priority first; among equals, about the lowest estimate, which is
//! nearest to a goal; and among those, the newest.
//!
//! It is a radix queue, so a push or a pop takes about constant time for priorities of any size.
//! Each of a *window* of 32 priorities has a list for each 32nd of its range of estimates. A higher
//! priority waits in a list chosen by its highest digit that differs from the window's, and moves
//! down when the window gets there. The rare rest go to a binary heap: priorities below the window,
//! which need a weight or an inconsistent heuristic, and those over 2⁵⁹ from it.

use std::hint::select_unpredictable;
use std::mem;
use std::task::{Poll, ready};

use super::Id;
use super::heap::Heap;
use super::pool::{END, Item, Pool};
use crate::budget::{Budget, Memory};
use crate::{Cost, Limit};

/// The bits of a digit. A `u32` has a bit for each of its values.
const DIGIT: u32 = 5;
const WIDTH: usize = 1 << DIGIT;
const LOW: Cost = WIDTH as Cost - 1;
/// The low bits of a priority that an item above the window holds, beside the digit of its estimate.
const REACH: u32 = Cost::BITS - DIGIT;
/// The window has a row of lists for each priority, and each higher digit has one row.
const ROWS: usize = WIDTH + (REACH.div_ceil(DIGIT) - 1) as usize;
/// One unit of upkeep moves so many items down.
const ITEMS_PER_UNIT: usize = 8;

/// The first item of each list.
type Heads = [u32; WIDTH * ROWS];

static NO_HEADS: Heads = [END; WIDTH * ROWS];

pub(crate) struct Queue {
    /// The lowest priority of the window.
    base: Cost,
    /// What makes one digit of an estimate that is at most a priority of the window.
    tie_shift: u32,
    heads: Box<Heads>,
    /// A bit for each row that has items, and in each row for each list that has.
    rows: u64,
    in_row: [u32; ROWS],
    window: Pool<()>,
    above: Pool<Cost>,
    /// An item is a priority, then the digit of its estimate, then its number with all bits flipped.
    heap: Heap<u128>,
    /// The items that have yet to move down.
    moving: u32,
    /// The item after the last one popped, in the same list.
    tied: u32,
    len: usize,
    is_for_table: bool,
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "each cast is of one digit or one field"
)]
impl Queue {
    pub(crate) fn new(memory: &mut Memory) -> Result<Self, Limit> {
        memory.charge(size_of::<Heads>())?;
        Ok(Self {
            base: 0,
            tie_shift: 0,
            heads: NO_HEADS.to_vec().try_into().map_err(|_| Limit::Memory)?,
            rows: 0,
            in_row: [0; ROWS],
            window: Pool::EMPTY,
            above: Pool::EMPTY,
            heap: Heap::EMPTY,
            moving: END,
            tied: END,
            len: 0,
            is_for_table: false,
        })
    }

    /// A queue whose order of ties is that of a `DistanceTable`'s states, which must never change: its
    /// window moves one digit at a time, and its lists reach 2²⁷.
    pub(crate) fn for_table(memory: &mut Memory) -> Result<Self, Limit> {
        Ok(Self {
            is_for_table: true,
            ..Self::new(memory)?
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The estimate breaks ties, by its share of the priority.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        priority: Cost,
        estimate: Cost,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        self.len += 1;
        let tie = estimate >> self.tie_shift;
        let tie = if tie < LOW { tie } else { LOW };
        if priority ^ self.base <= LOW {
            self.push_to_window(priority, tie, id, memory)
        } else {
            self.push_elsewhere(priority, tie, id, memory)
        }
    }

    #[inline(always)]
    fn push_to_window(
        &mut self,
        priority: Cost,
        tie: Cost,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        if self.window.is_full() {
            self.enlarge_window(memory)?;
        }
        let row = (priority & LOW) as usize;
        let list = (tie & LOW) as usize;
        let next = self.heads[row * WIDTH + list];
        let item = self.window.put(Item { id, next, rank: () });
        self.set_head(row, list, item);
        Ok(())
    }

    /// A function of its own, so that it is compiled here and not in each user's crate.
    #[cold]
    fn enlarge_window(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        self.window.add_free(memory)
    }

    fn push_elsewhere(
        &mut self,
        priority: Cost,
        tie: Cost,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let reach = if self.is_for_table { 27 } else { REACH };
        if priority < self.base || (priority ^ self.base) >> reach != 0 {
            let rest = tie << Id::BITS | Cost::from(!id);
            return self.heap.push(
                u128::from(priority) << Cost::BITS | u128::from(rest),
                memory,
            );
        }
        if self.above.is_full() {
            self.above.add_free(memory)?;
        }
        let (row, list) = self.list_above(priority);
        let next = self.heads[row * WIDTH + list];
        let rank = priority << DIGIT | tie;
        let item = self.above.put(Item { id, next, rank });
        self.set_head(row, list, item);
        Ok(())
    }

    /// The row and the list for a priority above the window.
    #[inline]
    fn list_above(&self, priority: Cost) -> (usize, usize) {
        let digit = (priority ^ self.base | 1).ilog2() / DIGIT;
        let value = priority >> (digit * DIGIT) & LOW;
        (WIDTH + digit as usize - 1, value as usize)
    }

    /// The priority of an item above the window.
    #[inline]
    fn priority_of(&self, rank: Cost) -> Cost {
        self.base >> REACH << REACH | rank >> DIGIT
    }

    #[inline]
    fn set_head(&mut self, row: usize, list: usize, item: u32) {
        self.heads[row * WIDTH + list] = item;
        self.in_row[row] |= 1 << list;
        self.rows |= 1 << row;
    }

    /// Cuts the items before `next` from the first list that has any, whose bits are the lowest.
    #[inline]
    fn cut_first(&mut self, row: usize, list: usize, next: u32) {
        self.heads[row * WIDTH + list] = next;
        self.in_row[row] &= self.in_row[row] - u32::from(next == END);
        self.rows &= self.rows - u64::from(self.in_row[row] == 0);
    }

    /// The first row of the window that has items, or else `WIDTH`.
    #[inline]
    fn first_row(&self) -> usize {
        (self.rows as u32).trailing_zeros() as usize
    }

    /// Removes the first state, and gives it with its priority.
    #[inline(always)]
    pub(crate) fn pop(&mut self, budget: &mut Budget) -> Poll<Result<Option<(Cost, Id)>, Limit>> {
        if self.first_row() == WIDTH || self.moving != END || !self.heap.is_empty() {
            let mut first = None;
            ready!(self.advance(&mut first, budget))?;
            if first.is_some() || self.rows == 0 {
                return Poll::Ready(Ok(first));
            }
        }
        let row = self.first_row() % WIDTH;
        let list = self.in_row[row].trailing_zeros() as usize % WIDTH;
        let Item { id, next, .. } = self.window.take(self.heads[row * WIDTH + list]);
        self.cut_first(row, list, next);
        self.tied = next;
        self.len -= 1;
        Poll::Ready(Ok(Some((self.base + row as Cost, id))))
    }

    /// Moves the window up to the lowest priority in the lists, and pops the heap if that has a lower. What
    /// it pops is put in `first`: inside a `Result`, its priority would be copied in pieces.
    fn advance(
        &mut self,
        first: &mut Option<(Cost, Id)>,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>> {
        while self.moving != END || self.first_row() == WIDTH && self.rows != 0 {
            if self.moving == END {
                *first = self.move_window();
            }
            self.move_some_down(&mut budget.memory)?;
            if first.is_some() {
                return Poll::Ready(Ok(()));
            }
            if self.moving != END {
                budget.upkeep()?;
                ready!(budget.pause());
            }
        }
        *first = self.pop_heap_if_first();
        Poll::Ready(Ok(()))
    }

    fn pop_heap_if_first(&mut self) -> Option<(Cost, Id)> {
        let first = self.heap.peek()?;
        let priority = (first >> Cost::BITS) as Cost;
        if self.rows == 0 {
            self.set_base(priority);
        } else if priority >= self.base + self.first_row() as Cost {
            return None;
        }
        self.heap.pop();
        self.tied = END;
        self.len -= 1;
        Some((priority, !first as Id))
    }

    /// Moves the window to the first list above it, whose items then have to move down.
    ///
    /// Where priorities lie far apart, lists are short. The window then goes straight to the lowest, and
    /// that item is popped, unless the heap may have a lower.
    #[inline]
    fn move_window(&mut self) -> Option<(Cost, Id)> {
        let row = self.rows.trailing_zeros() as usize;
        let list = self.in_row[row].trailing_zeros() as usize % WIDTH;
        let mut place = self.heads[row * WIDTH + list];
        self.moving = place;
        self.cut_first(row, list, END);

        // The first item with the lowest rank, and the one before it.
        let mut lowest = (Cost::MAX, place, END);
        let mut before = END;
        for _ in 0..ITEMS_PER_UNIT {
            let Item { next, rank, .. } = self.above.items[place as usize];
            lowest = select_unpredictable(rank < lowest.0, (rank, place, before), lowest);
            before = mem::replace(&mut place, next);
            if place == END {
                break;
            }
        }
        let (rank, first, before) = lowest;
        let priority = self.priority_of(rank);
        if place != END || self.is_for_table || !self.heap.is_empty() {
            let shift = DIGIT as usize * (row + 1 - WIDTH);
            self.set_base(priority >> shift << shift);
            return None;
        }
        let Item { id, next, .. } = self.above.take(first);
        match before {
            END => self.moving = next,
            _ => self.above.items[before as usize].next = next,
        }
        self.set_base(priority);
        self.tied = END;
        self.len -= 1;
        Some((priority, id))
    }

    #[inline]
    fn move_some_down(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        for _ in 0..ITEMS_PER_UNIT {
            let place = self.moving;
            if place == END {
                break;
            }
            let item = self.above.items[place as usize];
            let priority = self.priority_of(item.rank);
            if priority ^ self.base <= LOW {
                self.push_to_window(priority, item.rank, item.id, memory)?;
                self.above.take(place);
            } else {
                let (row, list) = self.list_above(priority);
                self.above.items[place as usize].next = self.heads[row * WIDTH + list];
                self.set_head(row, list, place);
            }
            self.moving = item.next;
        }
        Ok(())
    }

    /// Moves the window to where it holds `priority`.
    fn set_base(&mut self, priority: Cost) {
        self.base = priority & !LOW;
        self.tie_shift = (priority | LOW).ilog2() + 1 - DIGIT;
    }

    /// A state of the same priority and about the same estimate as the last one popped, if there is
    /// one. It comes next. This holds only until the next push.
    #[inline]
    pub(crate) fn tied(&self) -> Option<Id> {
        let item = self.window.items.get(self.tied as usize)?;
        self.window.items.prefetch(item.next as usize);
        Some(item.id)
    }

    /// Drops the items and gives their memory back. The window stays where it is.
    pub(crate) fn clear(&mut self, memory: &mut Memory) {
        mem::replace(&mut self.window, Pool::EMPTY)
            .items
            .clear(memory);
        mem::replace(&mut self.above, Pool::EMPTY)
            .items
            .clear(memory);
        mem::replace(&mut self.heap, Heap::EMPTY)
            .items
            .clear(memory);
        self.heads.fill(END);
        self.in_row.fill(0);
        self.rows = 0;
        self.moving = END;
        self.tied = END;
        self.len = 0;
    }
}

#[cfg(test)]
mod tests {
    use std::{cmp::Reverse, collections::BinaryHeap};

    use rand_pcg::Pcg64;
    use rand_pcg::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::budget::Limits;

    #[test]
    fn it_pops_as_a_binary_heap_does_at_every_scale_and_step_size() {
        let mut random = Pcg64::seed_from_u64(8);
        for (bits, new) in
            (1..=64).flat_map(|bits| [Queue::new, Queue::for_table].map(|new| (bits, new)))
        {
            let mut budget = Budget::new(&Limits::NONE);
            let mut queue = new(&mut budget.memory).unwrap();
            let mut plain = BinaryHeap::new();
            let mut last = 0;
            let mut priorities = vec![];
            for round in 0..6000 {
                if round < 3000 && random.next_u32() % 3 > 0 {
                    let change = random.next_u64() >> (64 - bits);
                    let priority = match random.next_u32() % 16 {
                        0 => Cost::saturating_sub(last, change),
                        _ => Cost::saturating_add(last, change),
                    };
                    let id = priorities.len().try_into().unwrap();
                    queue
                        .push(priority, priority / 3, id, &mut budget.memory)
                        .unwrap();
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

    /// A step of one unit may not move a long list down whole, nor leave it to the heap.
    #[test]
    fn a_long_list_of_high_priorities_moves_down_over_many_steps() {
        const ITEMS: Id = 10_000;
        let mut random = Pcg64::seed_from_u64(9);
        let mut budget = Budget::new(&Limits::NONE);
        let mut queue = Queue::new(&mut budget.memory).unwrap();
        for id in 0..ITEMS {
            let priority = 1 << 40 | Cost::from(random.next_u32());
            queue.push(priority, 0, id, &mut budget.memory).unwrap();
        }
        let mut steps = 1;
        budget.pause_after(1);
        while queue.pop(&mut budget).is_pending() {
            budget.pause_after(1);
            steps += 1;
        }
        assert!(steps * ITEMS_PER_UNIT >= ITEMS as usize, "{steps} steps");
        assert_eq!(queue.len(), ITEMS as usize - 1);
    }
}
