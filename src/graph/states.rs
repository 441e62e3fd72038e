//! A store for the calls that number states by themselves.

use std::hash::Hash;

use super::adapter::{Unlimited, out_of_memory};
use crate::collections::{Added, Store};

/// Numbered states with labels, and no limit on their memory.
#[derive(Clone)]
pub(super) struct States<N, L> {
    pub store: Store<N, L>,
    budget: Unlimited,
}

impl<N: Eq + Hash, L> States<N, L> {
    pub(super) fn new() -> Self {
        Self {
            store: Store::hashed(),
            budget: Unlimited::new(),
        }
    }

    #[inline(always)] // It runs for each child.
    pub(super) fn add(&mut self, state: N, label: L) -> Added {
        let memory = &mut self.budget.0.memory;
        let added = self.store.add_hashed(state, label, memory);
        added.unwrap_or_else(|| out_of_memory())
    }
}
