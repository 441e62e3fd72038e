//! The accounts of a search while several threads work on it. Each thread counts on a budget of its own,
//! and about once a millisecond hands its counts in here and draws more expansions.

use std::sync::Mutex;
use std::thread;

use super::limits::Stop;
use super::watch::Watch;
use crate::error::Limit;
use crate::puzzle::Cost;
use crate::stats::Stats;
use crate::threads::lock;

pub(super) struct Shared<'a> {
    watch: Watch<'a>,
    bound: Cost,
    max_expanded: u64,
    totals: Mutex<Totals>,
}

struct Totals {
    counts: Stats,
    /// Expansions that threads have drawn and not yet handed in.
    drawn: u64,
    /// What stopped the first thread that was stopped. The others then stop too.
    stop: Option<Stop>,
    /// Whether a thread is in the progress callback. That runs outside the lock, since it may be slow.
    is_reporting: bool,
}

/// One thread's part in the [`Shared`] accounts.
pub(super) struct Share<'a> {
    shared: &'a Shared<'a>,
    handed_in: Stats,
    drawn: u64,
}

impl<'a> Shared<'a> {
    pub(super) fn new(watch: Watch<'a>, counts: Stats, bound: Cost, max_expanded: u64) -> Self {
        Self {
            watch,
            bound,
            max_expanded,
            totals: Mutex::new(Totals {
                counts,
                drawn: 0,
                stop: None,
                is_reporting: false,
            }),
        }
    }

    pub(super) fn join(&self) -> Share<'_> {
        Share {
            shared: self,
            handed_in: Stats::default(),
            drawn: 0,
        }
    }

    /// The counts of all threads, and what stopped them.
    pub(super) fn outcome(&self) -> (Stats, Option<Stop>) {
        let totals = lock(&self.totals);
        (totals.counts, totals.stop)
    }
}

impl Share<'_> {
    /// The expansions that have been handed in, and those from before the threads began.
    pub(super) fn expanded_by_all(&self) -> u64 {
        lock(&self.shared.totals).counts.expanded
    }

    /// [`Watch::pace`] on the thread's `own` copy, which has no callback. If the callback is due and no
    /// other thread is in it, this one calls it.
    pub(super) fn pace(&self, own: &mut Watch) -> Result<u64, Limit> {
        let shared = self.shared;
        let mut totals = lock(&shared.totals);
        if totals.stop.is_some() {
            return Err(Limit::Cancelled);
        }
        let counts = totals.counts;
        let stride = own.pace(counts, shared.bound)?;
        if own.has_just_told() && !totals.is_reporting {
            totals.is_reporting = true;
            drop(totals);
            let reported = shared.watch.report(counts, shared.bound);
            lock(&shared.totals).is_reporting = false;
            reported?;
        }
        Ok(stride)
    }

    /// Hands in the thread's `counts`, and draws up to so many `wanted` expansions. It takes at most
    /// half of what is left, so that the others can go on too.
    pub(super) fn draw(&mut self, counts: Stats, wanted: u64) -> u64 {
        let mut totals = lock(&self.shared.totals);
        totals.counts.expanded += counts.expanded - self.handed_in.expanded;
        totals.counts.generated += counts.generated - self.handed_in.generated;
        totals.drawn -= self.drawn;
        let left = self.shared.max_expanded - totals.counts.expanded - totals.drawn;
        self.handed_in = counts;
        self.drawn = wanted.min(left.div_ceil(2));
        totals.drawn += self.drawn;
        self.drawn
    }

    /// Stops all threads, unless something else has already.
    pub(super) fn stop_all(&self, stop: Stop) {
        lock(&self.shared.totals).stop.get_or_insert(stop);
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.stop_all(Limit::Panicked.into());
        }
    }
}
