//! What a search may spend, and what it has spent: nodes, cost, memory and time.

mod ceiling;
mod limits;
mod memory;
mod pages;
mod watch;

use std::task::Poll;

pub(crate) use ceiling::Ceiling;
pub(crate) use limits::Limits;
pub(crate) use memory::Memory;
pub(crate) use watch::Watch;

use crate::{Cost, Limit, SearchError, Stats};

/// The memory limit of those that have one unless they are given another.
pub(crate) const DEFAULT_MEMORY: usize = 2 << 30;

/// Upkeep looks at the clock once in so many units, which is about once a millisecond.
const UPKEEP_STRIDE: u64 = 1 << 10;

/// Hands out expansions until a limit or a pause comes, and carries the other accounts.
pub(crate) struct Budget<'a> {
    pub memory: Memory,
    pub ceiling: Ceiling,
    pub watch: Watch<'a>,
    /// The counts. [`stats`](Self::stats) adds the peak of the memory.
    pub counts: Stats,
    /// How far the search has got, for the progress callback.
    pub bound: Cost,
    max_expanded: u64,
    /// The counts of expansions at which the step ends, and at which the watch is due.
    pause_at: u64,
    watch_at: u64,
    /// The least of those three, below which an expansion needs no closer look.
    free_until: u64,
    upkeep: u64,
}

impl<'a> Budget<'a> {
    /// Starts the clock, if the limits need one.
    pub(crate) fn new(limits: &Limits<'a>) -> Self {
        let watch = Watch::new(limits);
        let watch_at = if watch.is_needed() { 0 } else { u64::MAX };
        Self {
            memory: Memory::new(limits.memory),
            ceiling: Ceiling::new(limits.cost),
            watch,
            counts: Stats::default(),
            bound: 0,
            max_expanded: limits.expanded,
            pause_at: u64::MAX,
            watch_at,
            free_until: watch_at.min(limits.expanded),
            upkeep: 0,
        }
    }

    /// Begins a step of so many expansions.
    pub(crate) fn pause_after(&mut self, expansions: u64) {
        self.pause_at = self.counts.expanded.saturating_add(expansions);
        self.free_until = self.max_expanded.min(self.pause_at).min(self.watch_at);
    }

    /// Pending once the step is over. Algorithms ask where they can pause, before they expand.
    #[inline(always)]
    pub(crate) fn pause(&self) -> Poll<()> {
        if self.counts.expanded < self.pause_at {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }

    /// Counts an expansion that is about to happen, unless a limit forbids it.
    #[inline(always)]
    pub(crate) fn expand(&mut self) -> Result<(), Limit> {
        if self.counts.expanded >= self.free_until {
            self.renew()?;
        }
        self.counts.expanded += 1;
        Ok(())
    }

    /// Counts as many of `wanted` expansions as may happen now, which is at least one.
    #[inline]
    pub(crate) fn expand_up_to(&mut self, wanted: usize) -> Result<usize, Limit> {
        let mut granted = wanted;
        if self.counts.expanded + wanted as u64 > self.free_until {
            self.renew()?;
            let free = self.free_until.saturating_sub(self.counts.expanded).max(1);
            granted = usize::try_from(free).map_or(wanted, |free| free.min(wanted));
        }
        self.counts.expanded += granted as u64;
        Ok(granted)
    }

    /// Looks at the limits, and frees some more expansions.
    #[cold]
    fn renew(&mut self) -> Result<(), Limit> {
        let expanded = self.counts.expanded;
        if expanded >= self.max_expanded {
            return Err(Limit::Expanded);
        }
        if self.watch.is_needed() {
            self.watch_at = expanded + self.watch.pace(self.stats(), self.bound)?;
        }
        self.pause_after(self.pause_at.saturating_sub(expanded));
        Ok(())
    }

    /// Counts a unit of work that expands nothing, such as growing a table. It should take about as
    /// long as an expansion, and uses up as much of the step.
    #[inline]
    pub(crate) fn upkeep(&mut self) -> Result<(), Limit> {
        self.pause_at = self.pause_at.saturating_sub(1);
        self.free_until = self.free_until.min(self.pause_at);
        self.upkeep += 1;
        if self.upkeep.is_multiple_of(UPKEEP_STRIDE) && self.watch.is_needed() {
            self.watch.report(self.stats(), self.bound)?;
        }
        Ok(())
    }

    /// Counts a call of the user's code that expands nothing, such as the estimate of a start. For
    /// the clock and the step it takes the place of an expansion, since it may be as slow.
    pub(crate) fn call(&mut self) -> Result<(), Limit> {
        let expanded = self.counts.expanded;
        if self.watch.is_needed() {
            if self.watch_at <= expanded {
                self.watch_at = expanded + self.watch.pace(self.stats(), self.bound)?;
            }
            self.watch_at -= 1;
        }
        self.pause_after(self.pause_at.saturating_sub(expanded + 1));
        Ok(())
    }

    /// The expansions that the node limit still allows.
    pub(crate) fn expansions_left(&self) -> u64 {
        self.max_expanded.saturating_sub(self.counts.expanded)
    }

    /// Notes that so many `states` are held now.
    #[inline]
    pub(crate) fn hold(&mut self, states: usize) {
        self.counts.peak_stored = self.counts.peak_stored.max(states as u64);
    }

    pub(crate) fn stats(&self) -> Stats {
        Stats {
            peak_bytes: self.memory.peak() as u64,
            ..self.counts
        }
    }

    pub(crate) fn stopped(&self, limit: Limit) -> SearchError {
        SearchError::Stopped {
            limit,
            stats: self.stats(),
            system_refused: limit == Limit::Memory && self.memory.was_refused(),
        }
    }

    /// What it means that no path is left to try.
    pub(crate) fn exhausted(&self) -> SearchError {
        let stats = self.stats();
        match (self.ceiling.has_dropped(), self.ceiling.limit()) {
            (false, _) => SearchError::Unsolvable { stats },
            (true, Some(_)) => self.stopped(Limit::Cost),
            (true, None) => SearchError::CostOverflow { stats },
        }
    }
}
