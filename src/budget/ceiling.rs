//! Sums of costs that neither overflow nor pass the cost limit.

use crate::Cost;

/// Drops the paths that cost too much, and remembers that it did: running out of paths proves a
/// puzzle unsolvable only if none was dropped.
#[derive(Clone)]
pub(crate) struct Ceiling {
    limit: Option<Cost>,
    highest: Cost,
    has_dropped: bool,
}

impl Ceiling {
    pub(crate) fn new(limit: Option<Cost>) -> Self {
        Self {
            limit,
            highest: limit.unwrap_or(Cost::MAX),
            has_dropped: false,
        }
    }

    pub(crate) fn limit(&self) -> Option<Cost> {
        self.limit
    }

    pub(crate) fn has_dropped(&self) -> bool {
        self.has_dropped
    }

    /// `a + b`, unless that overflows or is past the limit.
    #[inline]
    pub(crate) fn add(&mut self, a: Cost, b: Cost) -> Option<Cost> {
        self.admit(a.checked_add(b))
    }

    /// A `sum`, unless it has overflowed or is past the limit.
    #[inline]
    pub(crate) fn admit(&mut self, sum: Option<Cost>) -> Option<Cost> {
        match sum {
            Some(sum) if sum <= self.highest => Some(sum),
            _ => {
                self.drop_path();
                None
            }
        }
    }

    /// The least that a solution through a node can cost, unless none is possible or allowed.
    #[inline]
    pub(crate) fn add_estimate(&mut self, cost: Cost, estimate: Cost) -> Option<Cost> {
        match cost.checked_add(estimate) {
            Some(sum) if sum < self.highest => Some(sum),
            _ if estimate == Cost::MAX => None,
            _ => self.add(cost, estimate),
        }
    }

    #[cold]
    #[inline]
    pub(crate) fn drop_path(&mut self) {
        self.has_dropped = true;
    }
}
