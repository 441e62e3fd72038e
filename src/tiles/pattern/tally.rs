//! The progress of a build.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{Limit, budget::Budget};

/// Counts the entries that have been reached in all tables, for the progress callback.
pub(super) struct Tally {
    reached: AtomicU64,
    total: u64,
}

impl Tally {
    pub(super) fn new(total: u64) -> Self {
        Self {
            reached: AtomicU64::new(0),
            total,
        }
    }

    /// Counts so many more, checks the timeout, and calls the callback.
    pub(super) fn add(&self, amount: u64, budget: &Budget) -> Result<(), Limit> {
        let reached = self.reached.fetch_add(amount, Relaxed) + amount;
        #[expect(clippy::cast_precision_loss, reason = "it is only shown")]
        let share = reached as f64 / self.total.max(1) as f64;
        budget.watch.report_built(share.min(1.0))
    }
}
