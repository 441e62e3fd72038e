//! What a search may spend, and what it has spent: nodes, cost, memory and time.
//!
//! An algorithm only calls [`Budget::expand`] before each expansion, and [`Budget::pause`] where it could
//! go on later. Every limit but those on cost and memory is tested in [`Budget::renew`].

mod limits;
mod memory;
mod owned;
mod pages;
mod shared;
mod watch;

use std::sync::{Arc, Mutex};
use std::{iter, mem};

pub(crate) use limits::{Callback, Ceiling, DEFAULT_MEMORY, Limits, Stop};
pub(crate) use memory::Memory;
pub(crate) use owned::owned_bytes;
pub(crate) use pages::Block;
use shared::{Share, Shared};
use watch::MAX_STRIDE;
pub(crate) use watch::Watch;

use crate::error::{Limit, SearchError};
use crate::puzzle::Cost;
use crate::stats::Stats;
use crate::threads::{Threads, lock};

/// The units of upkeep before its first look at the clock. They set up a search from one start, so a
/// start that is a goal is answered under any timeout.
const FIRST_UPKEEP: u64 = 4;

/// Hands out expansions until a limit or a pause comes, and carries the other accounts.
pub(crate) struct Budget<'a> {
    pub memory: Memory,
    pub ceiling: Ceiling,
    pub watch: Watch<'a>,
    pub threads: Threads,
    /// The counts. [`stats`](Self::stats) adds the peak of the memory.
    pub counts: Stats,
    /// How far the search has got, for the progress callback.
    pub bound: Cost,
    /// Whether the caller may ask for the most promising state between steps. Keeping it takes time.
    pub wants_nearest: bool,
    /// Whether the search has filled its memory, and gone on depth-first.
    pub has_filled_memory: bool,
    max_expanded: u64,
    /// The counts of expansions at which the step ends, and at which the watch is due.
    pause_at: u64,
    watch_at: u64,
    /// The least of those three, below which an expansion needs no closer look.
    free_until: u64,
    /// The units of upkeep until the watch is due.
    upkeep_left: u64,
    /// Where a thread's own budget draws its expansions.
    share: Option<Share<'a>>,
}

impl<'a> Budget<'a> {
    /// Starts the clock, if the limits need one.
    #[inline]
    pub(crate) fn new(limits: &Limits<'a>) -> Self {
        Self {
            memory: Memory::within(limits.memory),
            ceiling: Ceiling::new(limits.cost),
            watch: Watch::new(limits),
            threads: limits.threads,
            counts: Stats::default(),
            bound: 0,
            wants_nearest: false,
            has_filled_memory: false,
            max_expanded: limits.expanded,
            pause_at: u64::MAX,
            watch_at: 0,
            free_until: 0,
            upkeep_left: FIRST_UPKEEP,
            share: None,
        }
    }

    /// Begins a step of so many expansions.
    #[inline]
    pub(crate) fn pause_after(&mut self, expansions: u64) {
        self.pause_at = self.counts.expanded.saturating_add(expansions);
        self.free_until = self.max_expanded.min(self.pause_at).min(self.watch_at);
    }

    /// Stops once the step is over. Algorithms ask before they take the next state.
    #[inline]
    pub(crate) fn pause(&self) -> Result<(), Stop> {
        if self.counts.expanded < self.pause_at {
            Ok(())
        } else {
            Err(Stop::Paused)
        }
    }

    /// Counts an expansion that is about to happen, unless a limit forbids it.
    #[inline]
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

    /// The depth after this one in a breadth-first search, unless that is past the cost limit.
    #[inline]
    pub(crate) fn next_depth(&mut self, depth: Cost) -> Result<Cost, Stop> {
        self.bound = self.ceiling.add(depth, 1).ok_or(Stop::Exhausted)?;
        Ok(self.bound)
    }

    /// Looks at the limits, and frees some more expansions.
    #[cold]
    fn renew(&mut self) -> Result<(), Limit> {
        let expanded = self.counts.expanded;
        if expanded >= self.max_expanded {
            return Err(Limit::Expanded);
        }
        if expanded >= self.watch_at {
            let mut stride = self.look()?;
            if let Some(share) = &mut self.share {
                stride = share.draw(self.counts, stride);
            }
            if stride == 0 {
                return Err(Limit::Expanded);
            }
            self.watch_at = expanded.saturating_add(stride);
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
        if let Some(share) = &self.share {
            share.pace(&mut self.watch)
        } else if self.watch.is_needed() {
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
            threads: self.threads,
            counts: self.counts,
            bound: self.bound,
            wants_nearest: self.wants_nearest,
            has_filled_memory: self.has_filled_memory,
            max_expanded: self.max_expanded,
            pause_at: self.pause_at,
            watch_at: self.watch_at,
            free_until: self.free_until,
            upkeep_left: self.upkeep_left,
            share: None,
        }
    }

    /// Calls `work` on each of the [`threads`](Self::threads), with a budget of its own. Those keep this
    /// one's limits together, and each has an equal part of the memory that is left, until it returns.
    ///
    /// The first thread that stops or panics stops the others, within about a millisecond.
    pub(crate) fn on_threads(
        &mut self,
        work: &(dyn Fn(&mut Budget) -> Result<(), Stop> + Sync),
    ) -> Result<(), Stop> {
        let shared = Shared::new(
            self.watch.clone(),
            self.stats(),
            self.bound,
            self.max_expanded,
        );
        let left = Mutex::new(Vec::new());
        // The default depends on the thread that asks.
        let count = self.threads.count();
        Threads::new(count).run(|_| {
            let mut own = Budget {
                memory: self.memory.part(count),
                ceiling: self.ceiling.clone(),
                watch: self.watch.without_callback(),
                share: Some(shared.join()),
                ..Budget::new(&Limits::NONE)
            };
            let outcome = work(&mut own);
            if let Some(share) = &mut own.share {
                share.draw(own.counts, 0);
                outcome.unwrap_or_else(|stop| share.stop_all(stop));
            }
            lock(&left).push((own.memory, own.ceiling, own.counts.peak_stored));
        });

        let left = lock(&left);
        let (counts, stop) = shared.outcome();
        self.counts = counts;
        self.counts.peak_stored = counts.peak_stored.max(left.iter().map(|own| own.2).sum());
        self.memory.note_parts(left.iter().map(|own| &own.0));
        if left.iter().any(|own| own.1.has_dropped()) {
            self.ceiling.drop_path();
        }
        stop.map_or(Ok(()), Err)
    }

    /// Calls `work` on each of the `jobs`, [on so many `threads`](Self::on_threads). What it allocates and
    /// frees stays in this budget's account.
    pub(crate) fn share_out<T>(
        &mut self,
        threads: usize,
        jobs: impl Iterator<Item = T> + Send,
        work: impl Fn(T, &mut Budget) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        let jobs = Mutex::new(jobs);
        let before = self.memory.held();
        let after = Mutex::new(before);
        let all = mem::replace(&mut self.threads, Threads::new(threads));
        let outcome = self.on_threads(&|own| {
            own.memory.rebase(0, before);
            let outcome = iter::from_fn(|| lock(&jobs).next()).try_for_each(|job| work(job, own));
            let mut after = lock(&after);
            *after = *after + own.memory.held() - before;
            own.memory.rebase(before, 0);
            outcome
        });
        self.threads = all;
        self.memory.exchange(before, *lock(&after));
        outcome
    }

    /// The expansions that so many `threads` can make before the node limit may stop one of them.
    pub(crate) fn expansions_for(&self, threads: usize) -> usize {
        let drawn_ahead = threads as u64 * MAX_STRIDE;
        let sure = self.expansions_left().saturating_sub(drawn_ahead);
        sure.try_into().unwrap_or(usize::MAX)
    }

    /// The expansions of the whole search so far, as far as its threads have handed them in.
    pub(crate) fn expanded_by_all(&self) -> u64 {
        let share = self.share.as_ref();
        share.map_or(self.counts.expanded, Share::expanded_by_all)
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

    #[inline]
    pub(crate) fn stats(&self) -> Stats {
        Stats {
            peak_bytes: self.memory.peak() as u64,
            ..self.counts
        }
    }

    /// What a `stop` means to the user.
    #[cold]
    pub(crate) fn error(&self, stop: impl Into<Stop>) -> SearchError {
        let stats = self.stats();
        match stop.into() {
            Stop::Limit(limit) => SearchError::Stopped {
                limit,
                stats,
                system_refused: limit == Limit::Memory && self.memory.was_refused(),
                memory_filled: self.has_filled_memory,
                lower_bound: 0,
            },
            Stop::Paused => unreachable!("only a step pauses, and that is no error"),
            Stop::Exhausted if !self.ceiling.has_dropped() => SearchError::Unsolvable { stats },
            Stop::Exhausted if self.ceiling.limit().is_some() => self.error(Limit::Cost),
            Stop::Exhausted | Stop::Overflow => SearchError::CostOverflow { stats },
            Stop::LostMove => SearchError::lost_move(),
            Stop::NoGoal => SearchError::no_goal(),
            Stop::OneWayMove => SearchError::one_way_move(),
        }
    }
}
