//! Expanding all the entries at one distance, on all threads. A round finds them in the blocks that
//! note that distance, and passes it on in one of two ways:
//!
//! - *Pushing* lowers the predecessors of those entries.
//! - *Pulling* lets each farther entry look for a child at that distance. It needs no predecessors,
//!   and is the faster way once few entries are left.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Fill, MovesInto, Outcome, add};
use crate::engine::moves::{Direction, Forward};
use crate::puzzle::{Cost, Puzzle};
use crate::tables::pattern::BuildError;
use crate::tables::pattern::entries::{UNREACHED, View, ones};
use crate::tables::pattern::jobs::{BLOCK, Pacer, block, in_parallel};
use crate::tables::rank::Ranking;

/// Pushing from an entry takes about as long as pulling into so many.
const PULLS_PER_PUSH: usize = 3;
/// The predecessors of so many entries are prefetched before any of them is lowered.
const BATCH: usize = 16;
/// The children of nearby entries tend to share cache lines, so prefetching those of one entry in so
/// many serves the rest.
const PULLS_PER_PREFETCH: usize = 32;

impl<P: Puzzle + Sync, R: Ranking<Item = P::State> + Sync> Fill<'_, P, R> {
    /// Expands the entries at the current distance, counts them in `found`, and says in how many
    /// blocks they lay. Free moves add to them, and so can take it several rounds.
    pub(super) fn expand_in_rounds(
        &self,
        sources: Option<&MovesInto<impl Direction<P> + Sync>>,
    ) -> Result<usize, BuildError> {
        let (mut due, found) = self.take_due_blocks()?;
        self.found.store(found, Relaxed);
        let blocks = due.len();
        let farther = self.left - found;
        let pushed = sources.filter(|_| found < farther / PULLS_PER_PUSH);
        while !due.is_empty() && farther > 0 {
            let jobs = pushed.map_or(self.pending.len(), |_| due.len());
            in_parallel(self.budget.threads, jobs, |job| {
                self.entries.view().specialise(|entries| match pushed {
                    Some(sources) => self.push(entries, due[job], sources),
                    None => self.pull(entries, job),
                })
            })?;
            due = self.take_due_blocks()?.0;
        }
        Ok(blocks)
    }

    /// The blocks that note the current distance, and how many entries have it there. Those blocks
    /// then note their next one.
    fn take_due_blocks(&self) -> Result<(Vec<usize>, usize), BuildError> {
        let is_due = |&nth: &usize| self.pending[nth].load(Relaxed) == self.distance;
        let due: Vec<_> = (0..self.pending.len()).filter(is_due).collect();
        let found = AtomicUsize::new(0);
        in_parallel(self.budget.threads, due.len(), |job| {
            let indices = block(due[job], self.entries.len());
            found.fetch_add(self.entries.view().count(indices, self.distance), Relaxed);
            self.reset_block(due[job], self.distance + 1)
        })?;
        Ok((due, found.into_inner()))
    }

    #[inline]
    fn push(
        &self,
        entries: View,
        nth: usize,
        sources: &MovesInto<impl Direction<P>>,
    ) -> Result<(), BuildError> {
        let distance = self.distance;
        let mut pacer = Pacer::new(&self.budget.watch);
        let mut outcome = Outcome::default();
        let mut offers = Vec::new();
        for batch in self.claim(entries, nth, distance..=distance)?.chunks(BATCH) {
            offers.clear();
            for &target in batch {
                pacer.tick(|| self.report())?;
                sources.each(self.graph, target, |index, cost| {
                    entries.prefetch(index);
                    offers.push((index, add(distance, cost)));
                })?;
            }
            for offers in offers.chunks(u64::BITS as usize) {
                // Whether an offer is an improvement cannot be predicted, so it is no branch.
                let is_better = |&(index, offer): &_| u64::from(offer < entries.get(index));
                let backwards = offers.iter().rev();
                let better = backwards.fold(0, |bits, offer| bits << 1 | is_better(offer));
                for at in ones(better) {
                    self.offer(entries, offers[at], View::lower, &mut outcome);
                }
            }
        }
        self.add_outcome(&outcome);
        Ok(())
    }

    #[inline]
    fn pull(&self, entries: View, nth: usize) -> Result<(), BuildError> {
        let graph = self.graph;
        let distance = self.distance;
        let mut pacer = Pacer::new(&self.budget.watch);
        let farther = self.claim(entries, nth, distance + 1..=UNREACHED)?;
        for &index in farther.iter().step_by(PULLS_PER_PREFETCH) {
            pacer.tick(|| self.report())?;
            graph.each(Forward, &graph.state(index), |child, _| {
                entries.prefetch(child);
                ControlFlow::Continue(())
            })?;
        }
        let mut offers = Vec::with_capacity(farther.len());
        for index in farther {
            pacer.tick(|| self.report())?;
            let state = graph.state(index);
            let least = graph.least_cost(&state);
            let mut best = UNREACHED;
            graph.each_child_unchecked(&state, |child, cost| {
                if entries.is_at(child, distance) {
                    best = best.min(add(distance, cost));
                    if cost == least {
                        return ControlFlow::Break(());
                    }
                }
                ControlFlow::Continue(())
            });
            if best != UNREACHED {
                offers.push((index, best));
            }
        }
        let mut outcome = Outcome::default();
        for offer in offers {
            self.offer(entries, offer, View::lower_alone, &mut outcome);
        }
        self.add_outcome(&outcome);
        Ok(())
    }

    /// The entries of a block among the `distances`, if the node limit lets them be expanded.
    #[inline]
    fn claim(
        &self,
        entries: View,
        nth: usize,
        distances: RangeInclusive<Cost>,
    ) -> Result<Vec<usize>, BuildError> {
        let mut claimed = Vec::with_capacity(BLOCK);
        let indices = block(nth, self.entries.len());
        entries.find(indices, distances, |index| claimed.push(index));
        self.count_expanded(claimed.len())?;
        Ok(claimed)
    }
}
