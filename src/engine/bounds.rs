//! Which bound each iteration of IDA* gets.
//!
//! The textbook takes the least `f` that the last iteration cut off. That is right as long as
//! the work multiplies by itself. Where costs take many values each such bound adds only a few nodes,
//! so the bound then *leads* the proved one by enough to double the work. An iteration that leads
//! too far is abandoned, and the lead is halved, as in budgeted tree search (Helmert et al., 2019).

use crate::budget::Budget;
use crate::puzzle::Cost;

/// Iterations of fewer expansions say little about growth, and cost little.
const MIN_WORK: u64 = 64;
/// The work should grow by at least this factor.
const LEAST_GROWTH: u64 = 2;
/// At this factor the lead is halved.
const AMPLE_GROWTH: u64 = 4;
/// At this factor an iteration that leads is abandoned.
const MOST_GROWTH: u64 = 8;

/// What an iteration is told.
#[derive(Clone, Copy, Default)]
pub(crate) struct Iteration {
    /// It visits the nodes whose `f` is at most this.
    pub bound: Cost,
    /// No solution costs less, so one that costs this much ends the search.
    pub proved: Cost,
    /// The count of expansions at which it is abandoned.
    pub give_up_at: u64,
    /// How many nodes the one before expanded.
    pub last_work: u64,
    /// The most nodes to expand at once, if the caller knows better than the walk.
    pub max_batch: Option<usize>,
}

impl Iteration {
    /// The same, but never abandoned.
    pub(crate) fn to_the_end(self) -> Self {
        Self {
            give_up_at: u64::MAX,
            ..self
        }
    }
}

/// What the iterations so far have shown. It holds for any admissible heuristic, so a search can go
/// on from it with another.
#[derive(Clone, Default)]
pub(crate) struct Bounds {
    proved: Cost,
    lead: Cost,
    /// A bound that took too much work.
    too_far: Option<Cost>,
    /// The work of the last iteration that doubled it, and how many since have not.
    milestone: u64,
    stalls: u32,
    last_work: u64,
    /// The count of expansions at which the current iteration began, if there is one.
    began_at: Option<u64>,
}

impl Bounds {
    /// No solution costs less.
    pub(crate) fn proved(&self) -> Cost {
        self.proved
    }

    /// Sets out anew, knowing that no solution is below `proved` either.
    pub(crate) fn restart(&mut self, proved: Cost) {
        *self = Self {
            proved: self.proved.max(proved),
            last_work: self.last_work,
            ..Self::default()
        };
    }

    /// The current iteration. It begins now unless it has been paused. `None` past the cost limit.
    pub(crate) fn iteration(&mut self, budget: &mut Budget) -> Option<Iteration> {
        budget.ceiling.add(self.proved, 0)?;
        let began_at = *self.began_at.get_or_insert_with(|| {
            budget.counts.iterations += 1;
            budget.counts.expanded
        });
        let gap = self
            .too_far
            .map_or(Cost::MAX, |far| far.saturating_sub(self.proved) / 2);
        let bound = self.proved.saturating_add(self.lead.min(gap));
        budget.bound = bound.min(budget.ceiling.limit().unwrap_or(Cost::MAX));
        Some(Iteration {
            bound: budget.bound,
            proved: self.proved,
            give_up_at: if budget.bound > self.proved {
                began_at.saturating_add(self.milestone.saturating_mul(MOST_GROWTH))
            } else {
                u64::MAX
            },
            last_work: self.last_work,
            max_batch: None,
        })
    }

    /// The iteration found no goal, and `next_bound` is the least `f` that it cut off.
    pub(crate) fn raise(&mut self, next_bound: Cost, budget: &Budget) {
        let work = budget.counts.expanded - self.began_at.take().unwrap_or(0);
        if work < MIN_WORK || work / LEAST_GROWTH >= self.milestone {
            if work / AMPLE_GROWTH >= self.milestone {
                self.lead /= 2;
            }
            self.milestone = work;
            self.stalls = 0;
            self.too_far = None;
        } else {
            // One slow iteration may be chance.
            self.stalls += 1;
            if self.stalls > 1 {
                self.lead = self
                    .lead
                    .saturating_mul(2)
                    .max(next_bound.saturating_sub(self.proved));
            }
        }
        self.proved = self.proved.max(next_bound);
        self.last_work = work;
    }

    /// The iteration with this `bound` was abandoned.
    pub(crate) fn retreat(&mut self, bound: Cost) {
        self.began_at = None;
        self.too_far = Some(bound);
        self.lead = (bound - self.proved) / 2;
    }
}

/// The lower of two bounds, either of which may be missing.
#[inline]
pub(crate) fn least(a: Option<Cost>, b: Option<Cost>) -> Option<Cost> {
    a.zip(b).map(|(a, b)| a.min(b)).or(a).or(b)
}
