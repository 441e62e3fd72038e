//! Dijkstra's algorithm from the goals, with the table itself as the queue.
//!
//! An entry holds the least distance found so far, and each block of entries notes the least of its
//! own that has not been expanded. A round takes the least distance of all, finds its entries in
//! the blocks that note it, and passes it on in one of two ways:
//!
//! - *Pushing* lowers the predecessors of those entries.
//! - *Pulling* lets each farther entry look for a child at that distance. It needs no predecessors,
//!   and is the faster way once few entries are left.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::BuildError;
use super::entries::{Entries, UNREACHED, View, Width, ones};
use super::graph::{BLOCK, CHILDREN, Graph, block, in_parallel};
use crate::budget::Budget;
use crate::engine::edges::Edges;
use crate::rank::Ranking;
use crate::{Cost, Limit, Puzzle, Stats};

/// Pushing from an entry takes about as long as pulling into so many.
const PULLS_PER_PUSH: usize = 3;
/// The predecessors of so many entries are prefetched before any of them is lowered.
const BATCH: usize = 16;
/// The children of nearby entries tend to share cache lines, so prefetching those of one entry in so
/// many serves the rest.
const PULLS_PER_PREFETCH: usize = 32;
/// What a sum that does not fit becomes. It is an error only if no shorter way is found.
const OVERFLOW: Cost = UNREACHED - 1;

pub(super) struct Fill<'a, P, R> {
    graph: Graph<'a, P, R>,
    pub budget: Budget<'a>,
    entries: Entries,
    /// How many entries have each distance that is complete.
    counts: Vec<(Cost, usize)>,
    /// For each block, the least distance in it that has not been expanded.
    pending: Vec<AtomicU64>,
    /// The distance that is being expanded, and how many entries have it.
    distance: Cost,
    found: AtomicUsize,
    /// The greatest distance that an entry was too narrow for, or 0.
    too_far: AtomicU64,
    /// How often an entry was lowered, which is once each unless costs differ.
    lowered: AtomicUsize,
    expanded: AtomicU64,
}

impl<'a, P: Puzzle + Sync, R: Ranking<Item = P::State> + Sync> Fill<'a, P, R> {
    pub(super) fn new(graph: Graph<'a, P, R>, mut budget: Budget<'a>) -> Result<Self, Limit> {
        let entries = Entries::new(graph.count(), Width::holding(0), &mut budget)?;
        let blocks = graph.count().div_ceil(BLOCK);
        let mut pending = budget.memory.table(blocks)?;
        pending.resize_with(blocks, || AtomicU64::new(UNREACHED));
        Ok(Self {
            graph,
            budget,
            entries,
            counts: Vec::new(),
            pending,
            distance: 0,
            found: AtomicUsize::new(0),
            too_far: AtomicU64::new(0),
            lowered: AtomicUsize::new(0),
            expanded: AtomicU64::new(0),
        })
    }

    pub(super) fn add_goal(&self, index: usize) {
        self.entries.view().lower(index, 0);
        self.pending[index / BLOCK].store(0, Relaxed);
    }

    /// Gives every entry its distance from the goals, and counts the entries at each. Without
    /// `predecessors` it can only pull.
    pub(super) fn run(
        mut self,
        predecessors: Option<impl Edges<P> + Sync>,
    ) -> Result<(Entries, Vec<(Cost, usize)>), BuildError> {
        match self.expand_all(predecessors) {
            Ok(()) => Ok((self.entries, self.counts)),
            Err(BuildError::Stopped { limit, .. }) => Err(BuildError::Stopped {
                limit,
                counts_by_distance: self.counts,
            }),
            Err(error) => Err(error),
        }
    }

    fn expand_all(&mut self, predecessors: Option<impl Edges<P> + Sync>) -> Result<(), BuildError> {
        let mut left = self.entries.len();
        while let Some(distance) = self.least_pending() {
            if (self.budget.ceiling.limit()).is_some_and(|limit| distance > limit) {
                return Err(BuildError::stopped(Limit::Cost));
            }
            if distance == OVERFLOW {
                return Err(BuildError::CostOverflow);
            }
            self.distance = distance;
            let found = self.expand_distance(left, predecessors)?;
            let noted = self.budget.memory.push(&mut self.counts, (distance, found));
            noted.map_err(BuildError::stopped)?;
            left -= found;
        }
        // Entries may have been widened for a distance that was lowered later.
        let width = Width::holding(self.counts.last().map_or(0, |&(distance, _)| distance));
        if width < self.entries.width() {
            (self.entries.repack(width, &mut self.budget)).map_err(BuildError::stopped)?;
        }
        self.report(1.0)
    }

    fn least_pending(&self) -> Option<Cost> {
        let least = self.pending.iter().map(|least| least.load(Relaxed)).min();
        least.filter(|&least| least != UNREACHED)
    }

    /// Expands the entries at the current distance, which are some of those `left`, and counts
    /// them. Free moves add to them, and so can take it several rounds.
    fn expand_distance(
        &mut self,
        left: usize,
        predecessors: Option<impl Edges<P> + Sync>,
    ) -> Result<usize, BuildError> {
        let (mut due, found) = self.take_due_blocks()?;
        *self.found.get_mut() = found;
        let farther = left - found;
        while !due.is_empty() && farther > 0 {
            let pushed = predecessors.filter(|_| found < farther / PULLS_PER_PUSH);
            let jobs = pushed.map_or(self.pending.len(), |_| due.len());
            in_parallel(jobs, |job| {
                self.entries.view().specialise(
                    #[inline(always)]
                    |entries| match pushed {
                        Some(edges) => self.push(entries, due[job], edges),
                        None => self.pull(entries, job),
                    },
                )
            })?;
            self.widen_if_needed().map_err(BuildError::stopped)?;
            due = self.take_due_blocks()?.0;
        }
        Ok(*self.found.get_mut())
    }

    /// The blocks that note the current distance, and how many entries have it there. Those blocks
    /// then note their next one.
    fn take_due_blocks(&self) -> Result<(Vec<usize>, usize), BuildError> {
        let (entries, distance) = (self.entries.view(), self.distance);
        let is_due = |&nth: &usize| self.pending[nth].load(Relaxed) == distance;
        let due: Vec<_> = (0..self.pending.len()).filter(is_due).collect();
        let (found, timer) = (AtomicUsize::new(0), self.budget.watch.without_callback());
        in_parallel(due.len(), |job| {
            let nth = due[job];
            let indices = block(nth, self.entries.len());
            found.fetch_add(entries.count(indices.clone(), distance), Relaxed);
            let mut next = UNREACHED;
            entries.find(indices, distance + 1..=OVERFLOW, |index| {
                next = next.min(entries.get(index));
            });
            self.pending[nth].store(next, Relaxed);
            timer.report_built(0.0).map_err(BuildError::stopped)
        })?;
        Ok((due, found.into_inner()))
    }

    #[inline(always)]
    fn push(
        &self,
        entries: View,
        nth: usize,
        predecessors: impl Edges<P>,
    ) -> Result<(), BuildError> {
        let (graph, distance) = (self.graph, self.distance);
        let (mut offers, mut lowered) = (Vec::new(), 0);
        for batch in self.claim(entries, nth, distance, distance)?.chunks(BATCH) {
            offers.clear();
            for &source in batch {
                graph.each(
                    predecessors,
                    &graph.state(source),
                    #[inline(always)]
                    |index, cost| {
                        entries.prefetch(index);
                        offers.push((index, add(distance, cost)));
                        ControlFlow::Continue(())
                    },
                )?;
            }
            for offers in offers.chunks(u64::BITS as usize) {
                // Whether an offer is an improvement cannot be predicted, so it is no branch.
                let is_better = |&(index, offer): &_| u64::from(offer < entries.get(index));
                let better =
                    (offers.iter().rev()).fold(0, |bits, offer| bits << 1 | is_better(offer));
                lowered += self.accept(entries, ones(better).map(|at| offers[at]), View::lower);
            }
        }
        self.report_lowered(lowered)
    }

    #[inline(always)]
    fn pull(&self, entries: View, nth: usize) -> Result<(), BuildError> {
        let (graph, distance) = (self.graph, self.distance);
        let targets = self.claim(entries, nth, distance + 1, UNREACHED)?;
        for &target in targets.iter().step_by(PULLS_PER_PREFETCH) {
            graph.each(CHILDREN, &graph.state(target), |child, _| {
                entries.prefetch(child);
                ControlFlow::Continue(())
            })?;
        }
        let mut offers = Vec::with_capacity(targets.len());
        for target in targets {
            let state = graph.state(target);
            let (least, mut best) = (graph.least_cost(&state), UNREACHED);
            graph.each_child_unchecked(
                &state,
                #[inline(always)]
                |child, cost| {
                    if entries.is_at(child, distance) {
                        best = best.min(add(distance, cost));
                        if cost == least {
                            return ControlFlow::Break(());
                        }
                    }
                    ControlFlow::Continue(())
                },
            );
            if best != UNREACHED {
                offers.push((target, best));
            }
        }
        self.report_lowered(self.accept(entries, offers, View::lower_alone))
    }

    /// The entries of a block from one distance to another, if the node limit lets them be expanded.
    #[inline(always)]
    fn claim(
        &self,
        entries: View,
        nth: usize,
        least: Cost,
        most: Cost,
    ) -> Result<Vec<usize>, BuildError> {
        let (mut claimed, indices) = (Vec::with_capacity(BLOCK), block(nth, self.entries.len()));
        entries.find(indices, least..=most, |index| claimed.push(index));
        let count = claimed.len() as u64;
        if self.expanded.fetch_add(count, Relaxed) + count > self.budget.expansions_left() {
            return Err(BuildError::stopped(Limit::Expanded));
        }
        Ok(claimed)
    }

    /// Lowers entries to the distances that they are offered, and says how many went down.
    #[inline(always)]
    fn accept<'s>(
        &self,
        entries: View<'s>,
        offers: impl IntoIterator<Item = (usize, Cost)>,
        lower: impl Fn(View<'s>, usize, Cost) -> bool,
    ) -> usize {
        let (width, mut lowered) = (self.entries.width(), 0);
        for (index, offer) in offers {
            if !width.holds(offer) {
                if offer < entries.get(index) {
                    self.too_far.fetch_max(offer, Relaxed);
                }
            } else if lower(entries, index, offer) {
                lowered += 1;
                let pending = &self.pending[index / BLOCK];
                if offer < pending.load(Relaxed) {
                    pending.fetch_min(offer, Relaxed);
                }
                if offer == self.distance {
                    self.found.fetch_add(1, Relaxed);
                }
            }
        }
        lowered
    }

    /// If an offer did not fit, makes room for it, and has the round done again.
    fn widen_if_needed(&mut self) -> Result<(), Limit> {
        let too_far = std::mem::take(self.too_far.get_mut());
        if too_far > 0 {
            (self.entries).repack(Width::holding(too_far), &mut self.budget)?;
            self.pending.fill_with(|| AtomicU64::new(self.distance));
        }
        Ok(())
    }

    /// Adds to the count of entries lowered, and looks at the limits.
    #[expect(clippy::cast_precision_loss, reason = "it is only shown")]
    fn report_lowered(&self, more: usize) -> Result<(), BuildError> {
        let lowered = self.lowered.fetch_add(more, Relaxed) + more;
        self.report((lowered as f64 / self.entries.len() as f64).min(1.0))
    }

    fn report(&self, share: f64) -> Result<(), BuildError> {
        let stats = Stats {
            expanded: self.expanded.load(Relaxed),
            iterations: 1,
            ..self.budget.stats()
        };
        let reported = self.budget.watch.report_table(share, stats, self.distance);
        reported.map_err(BuildError::stopped)
    }
}

#[inline]
fn add(distance: Cost, cost: Cost) -> Cost {
    distance.saturating_add(cost).min(OVERFLOW)
}
