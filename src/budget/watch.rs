//! The clock, the timeout and the progress callback.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::limits::{Callback, Limits};
use crate::error::Limit;
use crate::puzzle::Cost;
use crate::stats::{Progress, Stats};

/// Whether `Instant::now` works. Where it does not, it panics.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// The callback is told about this often, and the clock is read at least as often. The work between two
/// looks adapts, so that slow puzzles stop in time and fast ones do not pay for the clock.
const PERIOD: Duration = Duration::from_millis(1);
/// The most expansions between two calls of the callback, as `Search::on_progress` promises.
pub(super) const MAX_STRIDE: u64 = 1 << 11;
/// A timeout is overrun by less than itself even if expansions suddenly take this long each...
const SLOW_EXPANSION: Duration = Duration::from_millis(20);
/// ...or by at most this many of them. Reading the clock more often would slow fast puzzles down.
const SHORT_STRIDE: u64 = 32;

/// Threads can share it, or each take a copy to [`pace`](Self::pace) themselves by.
#[derive(Clone)]
pub(crate) struct Watch<'a> {
    timeout: Option<Duration>,
    callback: Option<Arc<Callback<'a>>>,
    /// When the clock was last started, if it runs, and what it showed then.
    started: Option<Instant>,
    earlier: Duration,
    /// The time of the last look, the units of work that it allowed, and the most that any may.
    last_look: Duration,
    stride: u64,
    max_stride: u64,
    /// When the callback is next due, and the units of work that have been allowed since it was told.
    due: Duration,
    untold: u64,
}

impl<'a> Watch<'a> {
    #[inline]
    pub(crate) fn new(limits: &Limits<'a>) -> Self {
        let slow_expansions = |time: Duration| time.as_millis() / SLOW_EXPANSION.as_millis();
        let safe = limits.time.map(slow_expansions);
        let safe = safe.and_then(|safe| u64::try_from(safe).ok());
        let mut watch = Self {
            timeout: limits.time,
            callback: limits.progress.clone(),
            started: None,
            earlier: Duration::ZERO,
            last_look: Duration::ZERO,
            stride: 1,
            max_stride: safe.unwrap_or(MAX_STRIDE).clamp(SHORT_STRIDE, MAX_STRIDE),
            due: Duration::ZERO,
            untold: 0,
        };
        watch.start();
        watch
    }

    /// Whether there is a timeout or a callback. If not, the clock is never read.
    #[inline]
    pub(crate) fn is_needed(&self) -> bool {
        self.timeout.is_some() || self.callback.is_some()
    }

    /// A copy that only checks the timeout.
    pub(crate) fn without_callback(&self) -> Self {
        self.telling(None)
    }

    /// A copy with another callback. Its clock runs if this one does.
    pub(super) fn telling<'b>(&self, callback: Option<Arc<Callback<'b>>>) -> Watch<'b> {
        Watch {
            timeout: self.timeout,
            callback,
            started: self.started,
            earlier: self.earlier,
            last_look: self.last_look,
            stride: self.stride,
            max_stride: self.max_stride,
            due: self.due,
            untold: self.untold,
        }
    }

    #[inline]
    pub(crate) fn start(&mut self) {
        if HAS_CLOCK && self.is_needed() {
            self.started.get_or_insert_with(Instant::now);
        }
    }

    /// Stops the clock, so that a pause does not count.
    #[inline]
    pub(crate) fn stop(&mut self) {
        if self.started.is_some() {
            self.earlier = self.elapsed();
            self.started = None;
        }
    }

    /// The time so far, or zero without a clock.
    pub(crate) fn elapsed(&self) -> Duration {
        self.earlier + self.started.map_or(Duration::ZERO, |at| at.elapsed())
    }

    /// Whether there is a timeout, and it has passed.
    pub(crate) fn is_late(&self) -> bool {
        self.timeout
            .is_some_and(|timeout| self.elapsed() >= timeout)
    }

    /// Checks the timeout, and tells the callback of a search.
    pub(crate) fn report(&self, stats: Stats, bound: Cost) -> Result<(), Limit> {
        self.tell(&self.progress(stats, bound))
    }

    /// Checks the timeout, and tells the callback what `share` of some tables is built.
    pub(crate) fn report_built(&self, share: f64) -> Result<(), Limit> {
        self.report_table(share, Stats::default(), 0)
    }

    /// [`report_built`](Self::report_built), for a table that counts its work and its `distance`.
    pub(crate) fn report_table(
        &self,
        share: f64,
        stats: Stats,
        distance: Cost,
    ) -> Result<(), Limit> {
        self.tell(&Progress {
            built: Some(share),
            ..self.progress(stats, distance)
        })
    }

    /// Checks the timeout, tells the callback if that is due, and says how many units of work may pass
    /// before the next look.
    pub(crate) fn pace(&mut self, stats: Stats, bound: Cost) -> Result<u64, Limit> {
        let progress = self.progress(stats, bound);
        let took = progress.elapsed.saturating_sub(self.last_look);
        self.last_look = progress.elapsed;
        self.stride = if took <= PERIOD / 2 {
            self.max_stride.min(2 * self.stride)
        } else {
            let fitting = PERIOD.as_nanos() * u128::from(self.stride) / took.as_nanos();
            u64::try_from(fitting).map_or(1, |fitting| fitting.clamp(1, self.max_stride))
        };
        self.untold += self.stride;
        if progress.elapsed >= self.due || self.untold > MAX_STRIDE {
            self.due = progress.elapsed + PERIOD * 3 / 4;
            self.untold = self.stride;
            self.tell(&progress)?;
        } else {
            self.check(progress.elapsed)?;
        }
        Ok(self.stride)
    }

    /// Whether the callback was due at the last [`pace`](Self::pace).
    pub(crate) fn has_just_told(&self) -> bool {
        self.untold == self.stride
    }

    fn progress(&self, stats: Stats, bound: Cost) -> Progress {
        Progress {
            stats,
            elapsed: self.elapsed(),
            bound,
            built: None,
        }
    }

    fn check(&self, elapsed: Duration) -> Result<(), Limit> {
        match self.timeout {
            Some(_) if !HAS_CLOCK => Err(Limit::NoClock),
            Some(timeout) if elapsed >= timeout => Err(Limit::Time),
            _ => Ok(()),
        }
    }

    /// Checks the timeout, and tells the callback.
    fn tell(&self, progress: &Progress) -> Result<(), Limit> {
        self.check(progress.elapsed)?;
        match &self.callback {
            Some(callback) if callback(progress).is_break() => Err(Limit::Cancelled),
            _ => Ok(()),
        }
    }
}
