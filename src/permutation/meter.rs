//! [`Meter`]: the limits on the work that a puzzle's group takes.

use super::effect::Effect;
use crate::budget::Budget;
use crate::error::Limit;

/// So many steps take about as long as an expansion of a search.
const STEPS_PER_UPKEEP: u64 = 512;

/// Keeps the work on a group to the limits of a `budget`, and to a number of steps. A step moves one
/// point, in a nanosecond or two.
pub(super) struct Meter<'m, 'b> {
    pub budget: &'m mut Budget<'b>,
    steps_left: u64,
}

impl<'m, 'b> Meter<'m, 'b> {
    pub(super) fn new(budget: &'m mut Budget<'b>, steps: u64) -> Self {
        Self {
            budget,
            steps_left: steps,
        }
    }

    /// Gives [`Limit::Expanded`] once the steps are used up.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Result<(), Limit> {
        let before = self.steps_left;
        self.steps_left = before.checked_sub(steps as u64).ok_or(Limit::Expanded)?;
        if before / STEPS_PER_UPKEEP != self.steps_left / STEPS_PER_UPKEEP {
            self.budget.upkeep()?;
        }
        Ok(())
    }

    pub(super) fn product(&mut self, first: &Effect, next: &Effect) -> Result<Effect, Limit> {
        self.spend(next.0.len())?;
        Ok(first.then(next))
    }

    /// Adds a copy of `effect` to the `effects`.
    pub(super) fn keep(&mut self, effects: &mut Vec<Effect>, effect: &Effect) -> Result<(), Limit> {
        self.spend(effect.0.len())?;
        let mut points = Vec::new();
        self.budget.memory.reserve(&mut points, effect.0.len())?;
        points.extend_from_slice(&effect.0);
        self.budget.memory.push(effects, Effect(points))
    }

    /// Drops `effects` that were [kept](Self::keep).
    pub(super) fn free(&mut self, mut effects: Vec<Effect>) {
        for effect in effects.drain(..) {
            self.budget.memory.free(effect.0);
        }
        self.budget.memory.free(effects);
    }

    pub(super) fn list<T: Clone>(&mut self, value: T, len: usize) -> Result<Vec<T>, Limit> {
        self.spend(len)?;
        self.budget.memory.repeated(value, len)
    }
}
