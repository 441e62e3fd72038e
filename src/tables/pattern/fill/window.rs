//! Expanding the nearest entries one at a time, for a table with few entries at each distance.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;
use std::sync::atomic::Ordering::Relaxed;

use super::{Fill, MovesInto, Outcome, add};
use crate::engine::moves::Direction;
use crate::puzzle::{Cost, Puzzle};
use crate::tables::pattern::BuildError;
use crate::tables::pattern::entries::{UNREACHED, View};
use crate::tables::pattern::jobs::{Pacer, block};
use crate::tables::rank::Ranking;

/// A window holds one entry for so many words of the table, which is an eighth of its size.
const WORDS_PER_ITEM: usize = 16;
const FEWEST_ITEMS: usize = 16;

type Item = Reverse<(Cost, usize)>;

/// A heap that never grows. It holds every entry that is waiting and nearer than its `horizon`.
struct Window {
    heap: BinaryHeap<Item>,
    horizon: Cost,
}

impl Window {
    #[inline]
    fn push(&mut self, index: usize, distance: Cost) {
        if self.heap.len() == self.heap.capacity() {
            self.drop_farther_half();
        }
        if distance < self.horizon {
            self.heap.push(Reverse((distance, index)));
        }
    }

    #[cold]
    fn drop_farther_half(&mut self) {
        let mut items = mem::take(&mut self.heap).into_vec();
        let middle = items.len() / 2;
        Reverse((self.horizon, _)) = *items.select_nth_unstable(middle).1;
        items.retain(|&Reverse((distance, _))| distance < self.horizon);
        self.heap = items.into();
    }

    #[inline]
    fn nearest(&self) -> Option<Cost> {
        self.heap.peek().map(|&Reverse((distance, _))| distance)
    }

    #[inline]
    fn pop_at(&mut self, distance: Cost) -> Option<usize> {
        self.nearest().filter(|&nearest| nearest == distance)?;
        self.heap.pop().map(|Reverse((_, index))| index)
    }
}

impl<P: Puzzle + Sync, R: Ranking<Item = P::State> + Sync> Fill<'_, P, R> {
    /// Completes the distances after the current one, as far as a window reaches. Without memory for
    /// one it does nothing, and leaves them to the rounds.
    pub(super) fn expand_window(
        &mut self,
        sources: &MovesInto<impl Direction<P>>,
    ) -> Result<(), BuildError> {
        // Most of the memory that is left stays for the counts.
        let room = self.budget.memory.left() / 4 / size_of::<Item>();
        let wanted = self.entries.words().len() / WORDS_PER_ITEM;
        let capacity = wanted.max(FEWEST_ITEMS).min(room);
        let mut items = Vec::new();
        if capacity < FEWEST_ITEMS || self.budget.memory.reserve(&mut items, capacity).is_err() {
            return Ok(());
        }
        let mut window = Window {
            heap: items.into(),
            horizon: UNREACHED,
        };
        self.gather(&mut window)?;
        self.expand_nearest(&mut window, sources)?;
        self.budget.memory.free(window.heap.into_vec());
        self.reset_pending(window.horizon)
    }

    fn gather(&self, window: &mut Window) -> Result<(), BuildError> {
        let entries = self.entries.view();
        for (nth, pending) in self.pending.iter().enumerate() {
            if pending.load(Relaxed) < window.horizon {
                self.check_time()?;
                let indices = block(nth, self.entries.len());
                entries.find(indices, self.distance + 1..=window.horizon - 1, |index| {
                    window.push(index, entries.get(index));
                });
            }
        }
        Ok(())
    }

    fn expand_nearest(
        &mut self,
        window: &mut Window,
        sources: &MovesInto<impl Direction<P>>,
    ) -> Result<(), BuildError> {
        let mut pacer = Pacer::new(&self.budget.watch);
        while let Some(distance) = window.nearest() {
            let mut outcome = Outcome::default();
            let mut found = 0;
            while let Some(target) = window.pop_at(distance) {
                if self.entries.view().get(target) < distance {
                    continue;
                }
                found += 1;
                self.begin(distance)?;
                self.count_expanded(1)?;
                pacer.tick(|| self.report())?;
                let entries = self.entries.view();
                sources.each(self.graph, target, |index, cost| {
                    let offer = add(distance, cost);
                    if self.offer(entries, (index, offer), View::lower_alone, &mut outcome) {
                        window.push(index, offer);
                    }
                })?;
            }
            self.add_outcome(&outcome);
            // If the horizon has come down to this distance, some of its entries were dropped.
            if found > 0 && distance < window.horizon {
                self.complete(found)?;
            }
        }
        Ok(())
    }
}
