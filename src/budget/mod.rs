//! What a search may spend, and what it has spent: nodes, cost, memory and time.

mod ceiling;
mod limits;
mod memory;
mod pages;
mod watch;

use std::{sync::Arc, task::Poll};

pub(crate) use ceiling::Ceiling;
pub(crate) use limits::{Callback, Limits};
pub(crate) use memory::Memory;
pub(crate) use pages::Block;
pub(crate) use watch::Watch;

use crate::{Cost, Limit, SearchError, Stats};

/// The memory limit of those that have one unless they are given another.
pub(crate) const DEFAULT_MEMORY: usize = 2 << 30;

/// The units of upkeep before its first look at the clock. They set up a search from one start, so a
/// start that is a goal is answered under any timeout.
const FIRST_UPKEEP: u64 = 4;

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
    /// The units of upkeep until the watch is due.
    upkeep_left: u64,
}

impl<'a> Budget<'a> {
    /// Starts the clock, if the limits need one.
    pub(crate) fn new(limits: &Limits<'a>) -> Self {
        Self {
            memory: Memory::within(limits.memory),
            ceiling: Ceiling::new(limits.cost),
            watch: Watch::new(limits),
            counts: Stats::default(),
            bound: 0,
            max_expanded: limits.expanded,
            pause_at: u64::MAX,
            watch_at: 0,
            free_until: 0,
            upkeep_left: FIRST_UPKEEP,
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

    /// Whether another expansion can follow with no pause and no look at the limits.
    #[inline]
    pub(crate) fn has_more(&self) -> bool {
        self.counts.expanded < self.free_until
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
        if expanded >= self.watch_at {
            self.watch_at = expanded.saturating_add(self.look()?);
        }
        self.pause_after(self.pause_at.saturating_sub(expanded));
        Ok(())
    }

    /// Counts a unit of work that expands nothing, such as growing a table or asking the puzzle about a
    /// start. It should take about as long as an expansion, and uses up as much of the step.
    #[inline]
    pub(crate) fn upkeep(&mut self) -> Result<(), Limit> {
        self.pause_at = self.pause_at.saturating_sub(1);
        self.free_until = self.free_until.min(self.pause_at);
        if self.upkeep_left == 0 {
            self.upkeep_left = self.look()?;
        }
        self.upkeep_left -= 1;
        Ok(())
    }

    /// Looks at the clock, and says how many units of work may pass before the next look.
    #[cold]
    fn look(&mut self) -> Result<u64, Limit> {
        if self.watch.is_needed() {
            self.watch.pace(self.stats(), self.bound)
        } else {
            Ok(u64::MAX)
        }
    }

    /// The same budget with another progress callback, which may live less long.
    pub(crate) fn telling<'b>(&self, callback: Option<Arc<Callback<'b>>>) -> Budget<'b> {
        Budget {
            memory: self.memory.clone(),
            ceiling: self.ceiling.clone(),
            watch: self.watch.telling(callback),
            counts: self.counts,
            bound: self.bound,
            max_expanded: self.max_expanded,
            pause_at: self.pause_at,
            watch_at: self.watch_at,
            free_until: self.free_until,
            upkeep_left: self.upkeep_left,
        }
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
