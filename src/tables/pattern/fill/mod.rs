//! Dijkstra's algorithm from the goals, with the table itself as the queue.
//!
//! An entry holds the least distance found so far, and each block of entries notes the least of its
//! own that has not been expanded. Where many entries share a distance, a [round](rounds) scans for
//! them on all threads. Where few do, scanning would be most of the work, and a [`window`] of the
//! nearest entries goes through a heap.
//!
//! Entries start at four bits. An offer that does not fit is dropped, and the table is widened only
//! if its entry is still without a distance when nothing else is left to do.

mod rounds;
mod sources;
mod window;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

pub(super) use sources::MovesInto;

use super::BuildError;
use super::entries::{Entries, UNREACHED, View, Width};
use super::graph::RankedGraph;
use super::jobs::{BLOCK, block, in_parallel, threads_for};
use crate::budget::Budget;
use crate::engine::moves::Direction;
use crate::error::Limit;
use crate::puzzle::{Cost, Puzzle};
use crate::stats::Stats;
use crate::tables::rank::Ranking;
use crate::threads::lock;

/// What a sum that does not fit becomes. It is an error only if no shorter way is found.
const OVERFLOW: Cost = UNREACHED - 1;
/// A round takes about as long for so many words as a window does for one entry.
const WORDS_PER_ENTRY: usize = 16;
/// Without predecessors, each distance takes a pass over the table. The moves are written down if, at
/// the pace so far, more than this many passes are to come.
const PASSES_FEARED: usize = 256;
/// Most puzzles start slowly and then grow exponentially, so the pace is believed only after the
/// second of these numbers of passes, or after the first if growth is no faster than on a grid.
const PASSES_TRIED: [usize; 2] = [5, 16];

pub(super) struct Fill<'a, P, R> {
    graph: RankedGraph<'a, P, R>,
    pub budget: Budget<'a>,
    entries: Entries,
    /// How many entries have each distance that is complete, and how many others there are.
    counts: Vec<(Cost, usize)>,
    left: usize,
    /// For each block, the least distance in it that has not been expanded.
    pending: Vec<AtomicU64>,
    /// The distance that is being expanded, and how many entries have it.
    distance: Cost,
    found: AtomicUsize,
    dropped: Mutex<Option<Dropped>>,
    /// How often an entry was lowered, which is once each unless costs differ.
    lowered: AtomicUsize,
    expanded: AtomicU64,
}

/// What is remembered of the offers that did not fit their entries.
#[derive(Clone, Copy)]
struct Dropped {
    /// The least of them, with its entry.
    least: (Cost, usize),
    /// The distance that was being expanded when the first was made.
    since: Cost,
}

/// What one thread's offers came to.
#[derive(Default)]
struct Outcome {
    lowered: usize,
    dropped: Option<Dropped>,
}

impl Dropped {
    fn add_to(self, all: &mut Option<Self>) {
        let all = all.get_or_insert(self);
        all.least = all.least.min(self.least);
    }
}

impl<'a, P: Puzzle + Sync, R: Ranking<Item = P::State> + Sync> Fill<'a, P, R> {
    pub(super) fn new(graph: RankedGraph<'a, P, R>, mut budget: Budget<'a>) -> Result<Self, Limit> {
        let entries = Entries::new(graph.count(), Width::holding(0), &mut budget)?;
        let blocks = graph.count().div_ceil(BLOCK);
        let mut pending = budget.memory.table(blocks)?;
        pending.resize_with(blocks, || AtomicU64::new(UNREACHED));
        Ok(Self {
            graph,
            budget,
            entries,
            counts: Vec::new(),
            left: graph.count(),
            pending,
            distance: 0,
            found: AtomicUsize::new(0),
            dropped: Mutex::new(None),
            lowered: AtomicUsize::new(0),
            expanded: AtomicU64::new(0),
        })
    }

    pub(super) fn add_goal(&self, index: usize) {
        self.entries.view().lower(index, 0);
        self.pending[index / BLOCK].store(0, Relaxed);
    }

    /// Gives every entry its distance from the goals, and counts the entries at each.
    pub(super) fn run(
        mut self,
        sources: Option<MovesInto<impl Direction<P> + Sync>>,
    ) -> Result<(Entries, Vec<(Cost, usize)>), BuildError> {
        match self.expand_all(sources) {
            Ok(()) => Ok((self.entries, self.counts)),
            Err(BuildError::Stopped { limit, .. }) => Err(BuildError::Stopped {
                limit,
                counts_by_distance: self.counts,
            }),
            Err(error) => Err(error),
        }
    }

    fn expand_all(
        &mut self,
        mut sources: Option<MovesInto<impl Direction<P> + Sync>>,
    ) -> Result<(), BuildError> {
        let mut may_record = sources.is_none();
        while let Some(distance) = self.next_distance()? {
            self.begin(distance)?;
            let blocks = self.expand_in_rounds(sources.as_ref())?;
            let found = *self.found.get_mut();
            self.complete(found)?;
            if may_record && self.fears_many_passes() {
                may_record = false;
                let recorded = MovesInto::record(self.graph, &self.budget, || self.report())?;
                if let Some((recorded, bytes)) = recorded {
                    self.budget
                        .memory
                        .charge(bytes)
                        .map_err(BuildError::stopped)?;
                    sources = Some(recorded);
                }
            }
            if let Some(sources) = &sources
                && self.is_sparse(found, blocks)
            {
                self.expand_window(sources)?;
            }
        }
        self.report_share(1.0).map_err(BuildError::stopped)
    }

    /// The least distance that has not been expanded. If only dropped offers are left, it goes back
    /// to have them made again, in a wider table once one is known to be needed.
    fn next_distance(&mut self) -> Result<Option<Cost>, BuildError> {
        let least = self.pending.iter().map(|least| least.load(Relaxed)).min();
        if let Some(least) = least.filter(|&least| least != UNREACHED) {
            return Ok(Some(least));
        }
        let dropped = lock(&self.dropped).take();
        let Some(Dropped { least, since }) = dropped.filter(|_| self.left > 0) else {
            return Ok(None);
        };
        let (offer, index) = least;
        let is_needed = self.entries.view().get(index) == UNREACHED;
        if is_needed {
            self.allow(offer)?;
        }
        let kept = self
            .counts
            .partition_point(|&(distance, _)| distance < since);
        self.left += self
            .counts
            .drain(kept..)
            .map(|(_, count)| count)
            .sum::<usize>();
        self.reset_pending(since)?;
        if is_needed {
            let widened = self.entries.repack(Width::holding(offer), &mut self.budget);
            widened.map_err(BuildError::stopped)?;
        }
        Ok(Some(since))
    }

    fn allow(&self, distance: Cost) -> Result<(), BuildError> {
        match self.budget.ceiling.limit() {
            Some(limit) if distance > limit => Err(BuildError::stopped(Limit::Cost)),
            _ if distance == OVERFLOW => Err(BuildError::CostOverflow),
            _ => Ok(()),
        }
    }

    fn begin(&mut self, distance: Cost) -> Result<(), BuildError> {
        self.distance = distance;
        self.allow(distance)
    }

    /// Notes that so many entries have the current distance.
    fn complete(&mut self, count: usize) -> Result<(), BuildError> {
        self.left -= count;
        let noted = self
            .budget
            .memory
            .push(&mut self.counts, (self.distance, count));
        noted.map_err(BuildError::stopped)
    }

    fn fears_many_passes(&self) -> bool {
        let passes = self.counts.len();
        let done = self.entries.len() - self.left;
        let tried = PASSES_TRIED[usize::from(done / passes > passes)];
        passes >= tried && self.left / PASSES_FEARED > done / passes
    }

    /// Whether scanning so many `blocks` was too much work for the entries `found`. A table of up to
    /// eight bits has too few distances for that to matter.
    fn is_sparse(&self, found: usize, blocks: usize) -> bool {
        let width = self.entries.width();
        let words = width.words(self.entries.len().min(blocks.saturating_mul(BLOCK)));
        width.bits() > u8::BITS
            && found < words / WORDS_PER_ENTRY / threads_for(self.budget.threads, blocks)
    }

    /// Takes all the entries from `distance` on as not expanded, and no others.
    fn reset_pending(&self, distance: Cost) -> Result<(), BuildError> {
        in_parallel(self.budget.threads, self.pending.len(), |nth| {
            self.reset_block(nth, distance)
        })
    }

    fn reset_block(&self, nth: usize, distance: Cost) -> Result<(), BuildError> {
        let entries = self.entries.view();
        let mut least = UNREACHED;
        let indices = block(nth, self.entries.len());
        entries.find(indices, distance..=OVERFLOW, |index| {
            least = least.min(entries.get(index));
        });
        self.pending[nth].store(least, Relaxed);
        self.check_time()
    }

    fn check_time(&self) -> Result<(), BuildError> {
        if self.budget.watch.is_late() {
            return Err(BuildError::stopped(Limit::Time));
        }
        Ok(())
    }

    /// Counts so many entries that are about to be expanded, if the node limit allows them.
    fn count_expanded(&self, count: usize) -> Result<(), BuildError> {
        let count = count as u64;
        if self.expanded.fetch_add(count, Relaxed) + count > self.budget.expansions_left() {
            return Err(BuildError::stopped(Limit::Expanded));
        }
        Ok(())
    }

    /// Offers an entry a distance, which `lower` stores if it fits. Says whether the entry went down.
    #[inline]
    fn offer<'s>(
        &self,
        entries: View<'s>,
        (index, offer): (usize, Cost),
        lower: impl Fn(View<'s>, usize, Cost) -> bool,
        outcome: &mut Outcome,
    ) -> bool {
        if !entries.holds(offer) {
            if entries.get(index) == UNREACHED {
                let least = (offer, index);
                let since = self.distance;
                Dropped { least, since }.add_to(&mut outcome.dropped);
            }
            return false;
        }
        let is_lower = lower(entries, index, offer);
        if is_lower {
            outcome.lowered += 1;
            let pending = &self.pending[index / BLOCK];
            if offer < pending.load(Relaxed) {
                pending.fetch_min(offer, Relaxed);
            }
            if offer == self.distance {
                self.found.fetch_add(1, Relaxed);
            }
        }
        is_lower
    }

    fn add_outcome(&self, outcome: &Outcome) {
        self.lowered.fetch_add(outcome.lowered, Relaxed);
        if let Some(dropped) = outcome.dropped {
            dropped.add_to(&mut lock(&self.dropped));
        }
    }

    #[expect(clippy::cast_precision_loss, reason = "it is only shown")]
    fn report(&self) -> Result<(), Limit> {
        let share = self.lowered.load(Relaxed) as f64 / self.entries.len() as f64;
        self.report_share(share.min(1.0))
    }

    fn report_share(&self, share: f64) -> Result<(), Limit> {
        let stats = Stats {
            expanded: self.expanded.load(Relaxed),
            iterations: 1,
            ..self.budget.stats()
        };
        self.budget.watch.report_table(share, stats, self.distance)
    }
}

#[inline]
fn add(distance: Cost, cost: Cost) -> Cost {
    distance.saturating_add(cost).min(OVERFLOW)
}
