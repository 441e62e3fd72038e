//! Counts what one search spends, and says when a limit is reached.

use std::time::{Duration, Instant};

use super::Limits;
use crate::{Cost, Limit, Progress, SearchError, Stats};

/// The clock and the callback are consulted about this often. The number of expansions between two
/// looks adapts, so that slow puzzles stop in time and fast ones do not pay for the clock.
const POLL_PERIOD: Duration = Duration::from_millis(1);
const MAX_STRIDE: u64 = 1 << 11;
const LARGE_BYTES: usize = 4 << 20;

pub(crate) struct Meter<'a> {
    pub limits: Limits<'a>,
    pub stats: Stats,
    /// How far the search has got, for the progress callback.
    pub bound: Cost,
    /// The count of expansions at which the limits need another look.
    next_poll: u64,
    stride: u64,
    started: Option<Instant>,
    last_poll: Duration,
    bytes: usize,
    /// Total costs below this need no closer look.
    ceiling: Cost,
    /// Whether a path was dropped for its cost, so that running out of paths proves nothing.
    dropped_path: bool,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(limits: Limits<'a>) -> Self {
        let started = (limits.time.is_some() || limits.progress.is_some()).then(Instant::now);
        Self {
            stats: Stats::default(),
            bound: 0,
            next_poll: 0,
            stride: if started.is_some() { 1 } else { MAX_STRIDE },
            started,
            last_poll: Duration::ZERO,
            bytes: 0,
            ceiling: limits.cost.unwrap_or(Cost::MAX),
            dropped_path: false,
            limits,
        }
    }

    /// Counts an expansion that is about to happen, unless a limit forbids it.
    #[inline]
    pub(crate) fn expand(&mut self) -> Result<(), Limit> {
        self.expand_up_to(1).map(drop)
    }

    /// Counts as many of `wanted` expansions as may happen now, which is at least one.
    #[inline]
    pub(crate) fn expand_up_to(&mut self, wanted: usize) -> Result<usize, Limit> {
        let mut granted = wanted as u64;
        if self.stats.expanded + granted > self.next_poll {
            self.next_poll = self.stats.expanded + self.allowance()?;
            granted = granted.min(self.limits.expanded - self.stats.expanded);
        }
        self.stats.expanded += granted;
        Ok(usize::try_from(granted).unwrap_or(wanted))
    }

    /// Looks at the limits, and says how many expansions may pass before the next look.
    #[cold]
    pub(crate) fn allowance(&mut self) -> Result<u64, Limit> {
        let left = self.limits.expanded.saturating_sub(self.stats.expanded);
        if left == 0 {
            return Err(Limit::Expanded);
        }
        let now = self.poll(None)?;
        let took = now.saturating_sub(self.last_poll).as_nanos().max(1);
        let fitting = u128::from(self.stride) * POLL_PERIOD.as_nanos() / took;
        self.stride = fitting
            .try_into()
            .unwrap_or(MAX_STRIDE)
            .clamp(1, MAX_STRIDE.min(2 * self.stride));
        self.last_poll = now;
        Ok(left.min(self.stride))
    }

    /// For long work that expands nothing: looks at the clock once in many `steps`.
    #[inline]
    pub(crate) fn idle(&self, steps: usize) -> Result<(), Limit> {
        if steps % 1024 == 1023 {
            self.poll(None)?;
        }
        Ok(())
    }

    /// Reports progress and checks the timeout. Returns the time so far.
    pub(crate) fn poll(&self, built: Option<f64>) -> Result<Duration, Limit> {
        let elapsed = self.elapsed();
        if self.limits.time.is_some_and(|time| elapsed >= time) {
            return Err(Limit::Time);
        }
        let progress = Progress {
            stats: self.stats,
            elapsed,
            bound: self.bound,
            built,
        };
        match &self.limits.progress {
            Some(callback) if callback(&progress).is_break() => Err(Limit::Cancelled),
            _ => Ok(elapsed),
        }
    }

    /// The time so far, or zero if nothing asked for a clock.
    pub(crate) fn elapsed(&self) -> Duration {
        self.started.map_or(Duration::ZERO, |at| at.elapsed())
    }

    /// Notes that `states` are held now.
    #[inline]
    pub(crate) fn hold(&mut self, states: usize) {
        self.stats.peak_stored = self.stats.peak_stored.max(states as u64);
    }

    /// `a + b`, unless that overflows or is past the cost limit.
    #[inline]
    pub(crate) fn add_cost(&mut self, a: Cost, b: Cost) -> Option<Cost> {
        match a.checked_add(b) {
            Some(sum) => self.allow(sum),
            None => self.drop_path(),
        }
    }

    /// `cost`, unless it is past the cost limit.
    #[inline]
    pub(crate) fn allow(&mut self, cost: Cost) -> Option<Cost> {
        if cost <= self.ceiling {
            Some(cost)
        } else {
            self.drop_path()
        }
    }

    /// The least that a solution through a node can cost, unless none is possible or allowed.
    #[inline]
    pub(crate) fn add_estimate(&mut self, cost: Cost, estimate: Cost) -> Option<Cost> {
        if estimate == Cost::MAX {
            return None;
        }
        self.add_cost(cost, estimate)
    }

    /// Goes on to solutions of one more move, unless the limit forbids them.
    pub(crate) fn deepen(&mut self) -> bool {
        let depth = self.add_cost(self.bound, 1);
        depth.inspect(|&depth| self.bound = depth).is_some()
    }

    #[cold]
    #[inline]
    pub(crate) fn drop_path(&mut self) -> Option<Cost> {
        self.dropped_path = true;
        None
    }

    /// Counts `bytes` more against the memory limit.
    #[inline]
    pub(crate) fn charge(&mut self, bytes: usize) -> Result<(), Limit> {
        if bytes > 0 {
            if bytes > self.bytes_left() {
                return Err(Limit::Memory);
            }
            self.bytes += bytes;
            self.stats.peak_bytes = self.stats.peak_bytes.max(self.bytes as u64);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn refund(&mut self, bytes: usize) {
        self.bytes = self.bytes.saturating_sub(bytes);
    }

    /// Counts `new` bytes in place of `old` ones, in a loop that calls
    /// [`check_memory`](Self::check_memory) when it is done.
    #[inline]
    pub(crate) fn exchange(&mut self, old: usize, new: usize) {
        if old != new {
            self.bytes = self.bytes.saturating_sub(old).saturating_add(new);
            self.stats.peak_bytes = self.stats.peak_bytes.max(self.bytes as u64);
        }
    }

    #[inline]
    pub(crate) fn check_memory(&self) -> Result<(), Limit> {
        if self.bytes > self.limits.memory {
            return Err(Limit::Memory);
        }
        Ok(())
    }

    pub(crate) fn bytes_left(&self) -> usize {
        self.limits.memory.saturating_sub(self.bytes)
    }

    /// `Vec::push`, within the memory limit and with no abort if the system refuses.
    #[inline]
    pub(crate) fn push<T>(&mut self, vec: &mut Vec<T>, item: T) -> Result<(), Limit> {
        if vec.len() == vec.capacity() {
            self.grow(vec)?;
        }
        vec.push(item);
        Ok(())
    }

    /// Doubles a small vector and adds a quarter to a large one, so that little of the memory that
    /// is counted lies idle. Near the limit it takes smaller steps.
    #[cold]
    pub(crate) fn grow<T>(&mut self, vec: &mut Vec<T>) -> Result<(), Limit> {
        let (item, capacity) = (size_of::<T>().max(1), vec.capacity());
        let step = if capacity < LARGE_BYTES / item {
            capacity.max(2048 / item)
        } else {
            capacity / 4
        };
        let is_plenty = step <= self.bytes_left() / 4 / item;
        self.reserve(vec, if is_plenty { step } else { capacity / 16 }.max(1))
    }

    /// Makes room for exactly `more` items in a vector that is full.
    pub(crate) fn reserve<T>(&mut self, vec: &mut Vec<T>, more: usize) -> Result<(), Limit> {
        self.charge(more.checked_mul(size_of::<T>()).ok_or(Limit::Memory)?)?;
        vec.try_reserve_exact(more).map_err(|_| Limit::Memory)
    }

    /// An empty vector for exactly `capacity` items that will be read at random.
    pub(crate) fn table<T>(&mut self, capacity: usize) -> Result<Vec<T>, Limit> {
        let mut vec = Vec::new();
        self.reserve(&mut vec, capacity)?;
        Ok(vec)
    }

    /// A [`table`](Self::table) that holds `value` `len` times.
    pub(crate) fn filled<T: Clone>(&mut self, value: T, len: usize) -> Result<Vec<T>, Limit> {
        let mut vec = self.table(len)?;
        vec.resize(len, value);
        Ok(vec)
    }

    /// Drops a vector whose capacity was counted.
    pub(crate) fn free<T>(&mut self, vec: Vec<T>) {
        self.refund(vec.capacity() * size_of::<T>());
        drop(vec);
    }

    /// Takes over the counts of a thread's meter, and leaves that one with no allowance.
    #[cfg(feature = "parallel")]
    pub(crate) fn absorb(&mut self, thread: &mut Meter) {
        self.stats.expanded += std::mem::take(&mut thread.stats.expanded);
        self.stats.generated += std::mem::take(&mut thread.stats.generated);
        self.dropped_path |= thread.dropped_path;
        (thread.limits.expanded, thread.next_poll) = (0, 0);
    }

    /// Notes what some threads held side by side.
    #[cfg(feature = "parallel")]
    pub(crate) fn note_peaks(&mut self, threads: &[Stats]) {
        let stored = threads.iter().map(Stats::peak_stored).sum();
        let bytes = threads.iter().map(Stats::peak_bytes).sum::<u64>() + self.bytes as u64;
        self.stats.peak_stored = self.stats.peak_stored.max(stored);
        self.stats.peak_bytes = self.stats.peak_bytes.max(bytes);
    }

    pub(crate) fn stopped(&self, limit: Limit) -> SearchError {
        let stats = self.stats;
        SearchError::stopped(limit, stats)
    }

    /// What it means that no path is left to try.
    pub(crate) fn exhausted(&self) -> SearchError {
        let stats = self.stats;
        match (self.dropped_path, self.limits.cost) {
            (false, _) => SearchError::Unsolvable { stats },
            (true, Some(_)) => self.stopped(Limit::Cost),
            (true, None) => SearchError::CostOverflow { stats },
        }
    }
}
