//! The clock, the timeout and the progress callback.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::limits::{Callback, Limits};
use crate::{Cost, Limit, Progress, Stats};

/// Whether `Instant::now` works. Where it does not, it panics.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

/// A search looks about this often. The expansions between two looks adapt, so that slow puzzles
/// stop in time and fast ones do not pay for the clock.
const PERIOD: Duration = Duration::from_millis(1);
/// The most expansions between two looks, as `Search::on_progress` promises.
const MAX_STRIDE: u64 = 1 << 11;
/// A timeout is overrun by less than itself even if expansions suddenly take this long each.
const SLOW_EXPANSION: Duration = Duration::from_millis(20);

/// Threads can share it, or each take a copy to [`pace`](Self::pace) themselves by.
#[derive(Clone)]
pub(crate) struct Watch<'a> {
    timeout: Option<Duration>,
    callback: Option<Arc<Callback<'a>>>,
    /// When the clock was last started, if it runs, and what it showed then.
    started: Option<Instant>,
    earlier: Duration,
    /// The time of the last look, and the expansions that it allowed.
    last_look: Duration,
    stride: u64,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(limits: &Limits<'a>) -> Self {
        let mut watch = Self {
            timeout: limits.time,
            callback: limits.progress.clone(),
            started: None,
            earlier: Duration::ZERO,
            last_look: Duration::ZERO,
            stride: 1,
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
        Self {
            callback: None,
            ..self.clone()
        }
    }

    pub(crate) fn start(&mut self) {
        if HAS_CLOCK && self.is_needed() {
            self.started.get_or_insert_with(Instant::now);
        }
    }

    /// Stops the clock, so that a pause does not count.
    pub(crate) fn stop(&mut self) {
        (self.earlier, self.started) = (self.elapsed(), None);
    }

    /// The time so far, or zero without a clock.
    pub(crate) fn elapsed(&self) -> Duration {
        self.earlier + self.started.map_or(Duration::ZERO, |at| at.elapsed())
    }

    /// Whether there is a timeout, and it has passed.
    pub(crate) fn is_late(&self) -> bool {
        (self.timeout).is_some_and(|timeout| self.elapsed() >= timeout)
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

    /// [Reports](Self::report), and says how many expansions may pass before the next look.
    pub(crate) fn pace(&mut self, stats: Stats, bound: Cost) -> Result<u64, Limit> {
        let progress = self.progress(stats, bound);
        self.tell(&progress)?;
        let took = progress.elapsed.saturating_sub(self.last_look);
        let fitting = PERIOD.as_nanos() * u128::from(self.stride) / took.as_nanos().max(1);
        let safe = (self.timeout).map_or(u128::MAX, |t| t.as_nanos() / SLOW_EXPANSION.as_nanos());
        let stride = u64::try_from(fitting.min(safe)).unwrap_or(MAX_STRIDE);
        self.stride = stride.clamp(1, MAX_STRIDE.min(2 * self.stride));
        self.last_look = progress.elapsed;
        Ok(self.stride)
    }

    fn progress(&self, stats: Stats, bound: Cost) -> Progress {
        Progress {
            stats,
            elapsed: self.elapsed(),
            bound,
            built: None,
        }
    }

    /// Checks the timeout, and tells the callback.
    fn tell(&self, progress: &Progress) -> Result<(), Limit> {
        match (self.timeout, &self.callback) {
            (Some(_), _) if !HAS_CLOCK => Err(Limit::NoClock),
            (Some(timeout), _) if progress.elapsed >= timeout => Err(Limit::Time),
            (_, Some(callback)) if callback(progress).is_break() => Err(Limit::Cancelled),
            _ => Ok(()),
        }
    }
}
