//! The priority queue: lowest priority first; among equals, about the lowest estimate, which is
//! nearest to a goal; and among those, about the newest.
//!
//! A search that makes headway pushes children that are as good as their parent. The best of those, and of
//! equals the first, is kept *in hand* for the next pop, and never enters a list.
//!
//! The rest is a radix queue, so a push or a pop takes about constant time for priorities of any size. A
//! *window* of 1,024 lists holds the lowest priorities: 32 of them, each with a list for each 32nd of its
//! range of estimates, or 1,024 if there are no estimates. A higher priority waits in a list chosen by
//! its highest digit that differs from the window's, and moves down when the window gets there. The rare
//! rest go to a binary heap: priorities below the window, which need a weight or an inconsistent
//! heuristic, and those over 2⁵⁹ from it.

use std::hint::select_unpredictable;
use std::mem;

use super::heap::Heap;
use super::pool::{END, Item, Pool};
use super::table::{Id, NO_ID};
use crate::budget::{Budget, Memory, Stop};
use crate::error::Limit;
use crate::puzzle::Cost;

/// The bits of a digit. A `u32` has a bit for each of its values.
const DIGIT: u32 = 5;
/// The lists come in rows of so many.
const WIDTH: usize = 1 << DIGIT;
const LOW: Cost = WIDTH as Cost - 1;
/// The low bits of a priority that an item above the window holds, beside its tie.
const REACH: u32 = Cost::BITS - DIGIT;
/// The window has `WIDTH` rows, and each higher digit has one.
const ROWS: usize = WIDTH + (REACH.div_ceil(DIGIT) - 1) as usize;
/// A list above the window of up to so many items is looked through, and not moved down.
const SHORT_LIST: usize = 4;
/// One unit of upkeep moves so many items down.
const ITEMS_PER_UNIT: usize = 8;

const EMPTY_HAND: (Cost, Cost, Id) = (0, 0, NO_ID);

/// The first item of each list.
type Heads = [u32; WIDTH * ROWS];

static NO_HEADS: Heads = [END; WIDTH * ROWS];

#[derive(Clone)]
pub(crate) struct Queue {
    /// The lowest priority of the window, and the bits in which its others may differ from that.
    base: Cost,
    span: Cost,
    /// An item's *tie* is its estimate shifted right by `tie_shift`, and has `tie_bits`: a digit, or none.
    tie_shift: u32,
    tie_bits: u32,
    heads: Box<Heads>,
    /// A bit for each row that has items, and in each row for each list that has.
    rows: u64,
    in_row: [u32; ROWS],
    window: Pool<()>,
    above: Pool<Cost>,
    /// An item is a priority, then its tie, then its number with all bits flipped.
    heap: Heap<u128>,
    /// The items that have yet to move down.
    moving: u32,
    /// The priority that was popped last. Only an item that is at most as high goes to the hand.
    front: Cost,
    /// The priority, the estimate and the number of the item in hand.
    hand: (Cost, Cost, Id),
    len: usize,
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "each cast is of one digit or one field"
)]
impl Queue {
    #[inline]
    pub(crate) fn new(memory: &mut Memory) -> Result<Self, Limit> {
        memory.charge(size_of::<Heads>())?;
        Ok(Self {
            base: 0,
            span: LOW,
            tie_shift: 0,
            tie_bits: DIGIT,
            heads: NO_HEADS.to_vec().try_into().map_err(|_| Limit::Memory)?,
            rows: 0,
            in_row: [0; ROWS],
            window: Pool::EMPTY,
            above: Pool::EMPTY,
            heap: Heap::EMPTY,
            moving: END,
            front: 0,
            hand: EMPTY_HAND,
            len: 0,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Fits an empty queue to the `estimate` of a start: the window goes there, and if that is 0, no list is spent
    /// on ties.
    #[inline]
    pub(crate) fn fit_to(&mut self, estimate: Cost) {
        if self.is_empty() {
            self.tie_bits = if estimate > 0 { DIGIT } else { 0 };
            self.span = (WIDTH * WIDTH - 1) as Cost >> self.tie_bits;
            self.front = estimate;
            self.set_base(estimate);
        }
    }

    /// The estimate breaks ties, by its share of the priority.
    #[inline(always)]
    pub(crate) fn push(
        &mut self,
        mut priority: Cost,
        mut estimate: Cost,
        mut id: Id,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        self.len += 1;
        if priority <= self.front {
            if self.hand.2 == NO_ID {
                self.hand = (priority, estimate, id);
                return Ok(());
            } else if (priority, estimate) < (self.hand.0, self.hand.1) {
                (priority, estimate, id) = mem::replace(&mut self.hand, (priority, estimate, id));
            }
        }
        let tie = (estimate >> self.tie_shift).min(LOW);
        if priority ^ self.base <= self.span {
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
        let rank = priority << DIGIT | tie;
        let list = (rank >> (DIGIT - self.tie_bits)) as usize % (WIDTH * WIDTH);
        self.window.make_room(memory)?;
        let next = self.heads[list];
        let item = self.window.put(Item { id, next, rank: () });
        self.set_head(list, item);
        Ok(())
    }

    #[inline]
    fn push_elsewhere(
        &mut self,
        priority: Cost,
        tie: Cost,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        if priority < self.base || (priority ^ self.base) >> REACH != 0 {
            return self.push_to_heap(priority, tie, id, memory);
        }
        let list = self.list_above(priority);
        let next = self.heads[list];
        let rank = priority << DIGIT | tie;
        self.above.make_room(memory)?;
        let item = self.above.put(Item { id, next, rank });
        self.set_head(list, item);
        Ok(())
    }

    #[inline(never)]
    fn push_to_heap(
        &mut self,
        priority: Cost,
        tie: Cost,
        id: Id,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let rest = tie << Id::BITS | Cost::from(!id);
        self.heap.push(
            u128::from(priority) << Cost::BITS | u128::from(rest),
            memory,
        )
    }

    /// The list for a priority above the window.
    #[inline]
    fn list_above(&self, priority: Cost) -> usize {
        let digit = (priority ^ self.base | 1).ilog2() / DIGIT;
        let value = priority >> (digit * DIGIT) & LOW;
        (WIDTH + digit as usize - 1) * WIDTH + value as usize
    }

    /// The priority of an item above the window.
    #[inline]
    fn priority_of(&self, rank: Cost) -> Cost {
        self.base >> REACH << REACH | rank >> DIGIT
    }

    #[inline]
    fn set_head(&mut self, list: usize, item: u32) {
        self.heads[list] = item;
        self.in_row[list / WIDTH] |= 1 << (list % WIDTH);
        self.rows |= 1 << (list / WIDTH);
    }

    #[inline]
    fn window_has_items(&self) -> bool {
        self.rows as u32 != 0
    }

    /// The first list of the window that has items.
    #[inline]
    fn first_in_window(&self) -> usize {
        self.first_in_row((self.rows as u32).trailing_zeros() as usize % WIDTH)
    }

    #[inline]
    fn first_in_row(&self, row: usize) -> usize {
        row * WIDTH + self.in_row[row].trailing_zeros() as usize % WIDTH
    }

    /// The priority of a list in the window.
    #[inline]
    fn priority_at(&self, list: usize) -> Cost {
        self.base + (list as Cost >> self.tie_bits)
    }

    /// Cuts the items before `next` from the first list that has any, whose bits are the lowest.
    #[inline]
    fn cut_first(&mut self, list: usize, next: u32) {
        let row = &mut self.in_row[list / WIDTH];
        self.heads[list] = next;
        *row &= *row - u32::from(next == END);
        self.rows &= self.rows - u64::from(*row == 0);
    }

    /// Removes the first state, and gives it with its priority. It is [exhausted](Stop::Exhausted) if there
    /// is none, and may pause while items move down.
    #[inline(always)]
    pub(crate) fn pop(&mut self, budget: &mut Budget) -> Result<(Cost, Id), Stop> {
        let (priority, id) = if self.hand.2 == NO_ID {
            self.pop_listed(budget)?
        } else {
            (self.hand.0, mem::replace(&mut self.hand.2, NO_ID))
        };
        self.front = priority;
        self.len -= 1;
        Ok((priority, id))
    }

    #[inline(always)]
    fn pop_listed(&mut self, budget: &mut Budget) -> Result<(Cost, Id), Stop> {
        if !self.is_window_first() {
            let mut first = None;
            self.advance(&mut first, budget)?;
            if let Some(first) = first {
                return Ok(first);
            }
        }
        let list = self.first_in_window();
        let Item { id, next, .. } = self.window.take(self.heads[list]);
        self.cut_first(list, next);
        Ok((self.priority_at(list), id))
    }

    /// Whether the first item is known to be in the window, unless it is in hand.
    #[inline]
    fn is_window_first(&self) -> bool {
        self.window_has_items() && self.moving == END && self.heap.is_empty()
    }

    /// Moves the window up to the lowest priority in the lists. If the first state is not in the window, this
    /// takes it, and puts it in `first`: inside a `Result`, its priority would be copied in pieces.
    fn advance(&mut self, first: &mut Option<(Cost, Id)>, budget: &mut Budget) -> Result<(), Stop> {
        if self.is_empty() {
            return Err(Stop::Exhausted);
        }
        while self.moving != END || !self.window_has_items() && self.rows != 0 {
            if self.moving == END {
                let list = self.first_in_row(self.rows.trailing_zeros() as usize);
                *first = self.take_if_short(list);
                if first.is_some() {
                    return Ok(());
                }
                self.move_window(list);
            }
            self.move_some_down(&mut budget.memory)?;
            if self.moving != END {
                budget.upkeep()?;
                budget.pause()?;
            }
        }
        *first = self.pop_heap_if_first();
        Ok(())
    }

    fn pop_heap_if_first(&mut self) -> Option<(Cost, Id)> {
        let first = self.heap.peek()?;
        let priority = (first >> Cost::BITS) as Cost;
        if self.rows == 0 {
            self.set_base(priority);
        } else if priority >= self.priority_at(self.first_in_window()) {
            return None;
        }
        self.heap.pop();
        Some((priority, !first as Id))
    }

    /// Takes the lowest item of the first `list` above the window, if that is short and wider than the window. Where
    /// priorities lie far apart, looking through a few items is quicker than moving them down.
    #[inline]
    fn take_if_short(&mut self, list: usize) -> Option<(Cost, Id)> {
        if 1 << digit_shift(list) == self.span + 1 || !self.heap.is_empty() {
            return None;
        }
        // The first item with the lowest rank, and the one before it.
        let mut place = self.heads[list];
        let mut lowest = (Cost::MAX, place, END);
        let mut before = END;
        for _ in 0..SHORT_LIST {
            let Item { next, rank, .. } = self.above.items[place as usize];
            lowest = select_unpredictable(rank < lowest.0, (rank, place, before), lowest);
            before = mem::replace(&mut place, next);
            if place == END {
                let (rank, first, before) = lowest;
                let Item { id, next, .. } = self.above.take(first);
                match before {
                    END => self.cut_first(list, next),
                    _ => self.above.items[before as usize].next = next,
                }
                return Some((self.priority_of(rank), id));
            }
        }
        None
    }

    /// Moves the window to the first `list` above it, whose items then have to move down.
    fn move_window(&mut self, list: usize) {
        self.moving = self.heads[list];
        self.cut_first(list, END);
        let priority = self.priority_of(self.above.items[self.moving as usize].rank);
        self.set_base(priority >> digit_shift(list) << digit_shift(list));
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
            if priority ^ self.base <= self.span {
                self.push_to_window(priority, item.rank & LOW, item.id, memory)?;
                self.above.take(place);
            } else {
                let list = self.list_above(priority);
                self.above.items[place as usize].next = self.heads[list];
                self.set_head(list, place);
            }
            self.moving = item.next;
        }
        Ok(())
    }

    /// Moves the window to where it holds `priority`.
    fn set_base(&mut self, priority: Cost) {
        self.base = priority & !self.span;
        self.tie_shift = (priority | LOW).ilog2() + 1 - DIGIT;
    }

    /// Right after a pop: some states of the same priority that come next, in their order.
    #[inline]
    pub(crate) fn tied(&self) -> impl Iterator<Item = Id> {
        let list = self.is_window_first().then(|| self.first_in_window());
        let list = list.filter(|&list| self.priority_at(list) == self.front);
        let mut next = list.map_or(END, |list| self.heads[list]);
        std::iter::from_fn(move || {
            let item = self.window.items.get(next as usize)?;
            next = item.next;
            self.window.items.prefetch(next as usize);
            Some(item.id)
        })
    }

    /// Drops the items, and keeps memory for the next ones.
    pub(crate) fn reuse(&mut self) {
        while self.rows != 0 {
            self.cut_first(self.first_in_row(self.rows.trailing_zeros() as usize), END);
        }
        self.window.reuse();
        self.above.reuse();
        self.heap.reuse();
        self.moving = END;
        self.hand = EMPTY_HAND;
        self.len = 0;
    }

    /// Drops the items and gives their memory back. The window stays where it is.
    pub(crate) fn clear(&mut self, memory: &mut Memory) {
        self.window.clear(memory);
        self.above.clear(memory);
        self.heap.clear(memory);
        self.reuse();
    }
}

/// The place in a priority of the digit that a `list` above the window stands for.
#[inline]
fn digit_shift(list: usize) -> usize {
    DIGIT as usize * (list / WIDTH + 1 - WIDTH)
}

#[cfg(test)]
mod tests {
    use std::{cmp::Reverse, collections::BinaryHeap};

    use rand_pcg::Pcg64;
    use rand_pcg::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::budget::Limits;

    /// Pops in steps of one unit, and counts them.
    fn pop_slowly(queue: &mut Queue, budget: &mut Budget) -> (Option<(Cost, Id)>, usize) {
        let mut steps = 1;
        loop {
            budget.pause_after(1);
            match queue.pop(budget) {
                Err(Stop::Paused) => steps += 1,
                popped => return (popped.ok(), steps),
            }
        }
    }

    #[test]
    fn it_pops_as_a_binary_heap_does_at_every_scale_and_step_size() {
        let mut random = Pcg64::seed_from_u64(8);
        let mut budget = Budget::new(&Limits::NONE);
        let mut queue = Queue::new(&mut budget.memory).unwrap();
        for (bits, estimate) in (1..=64).flat_map(|bits| [(bits, 0), (bits, 1)]) {
            queue
                .push(1 << (bits - 1), 0, 0, &mut budget.memory)
                .unwrap();
            queue.reuse();
            queue.fit_to(estimate);
            queue.push(1, estimate, 0, &mut budget.memory).unwrap();
            let mut plain = BinaryHeap::from([Reverse(1)]);
            let mut last = 0;
            let mut priorities = vec![Some(1)];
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
                let (popped, _) = pop_slowly(&mut queue, &mut budget);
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
        let (_, steps) = pop_slowly(&mut queue, &mut budget);
        assert!(steps * ITEMS_PER_UNIT >= ITEMS as usize, "{steps} steps");
        assert_eq!(queue.len(), ITEMS as usize - 1);
    }
}
