//! The states on a depth-first path, with a membership test in constant time.
//!
//! It is a chained hash set. Because states leave in the reverse of the order in which they came,
//! the one that leaves is always at the head of its chain.

use std::mem;

use super::hash::hash;
use super::table::{Id, NO_ID};
use crate::budget::Memory;
use crate::error::Limit;
use crate::puzzle::Puzzle;

/// Enough for a path of 32 states, at four chains a state.
const FIRST_CHAINS: usize = 128;

struct Entry<S> {
    state: S,
    hash: u32,
    /// The depth of the next state in its chain.
    next: Id,
}

pub(crate) struct Ancestors<P: Puzzle> {
    path: Vec<Entry<P::State>>,
    heads: Vec<Id>,
}

impl<P: Puzzle> Ancestors<P> {
    pub(crate) fn new() -> Self {
        Self {
            path: Vec::new(),
            heads: Vec::new(),
        }
    }

    /// Makes `state` the one at `depth`, in place of all from there on, unless it is nearer the
    /// start already. Says whether it did.
    #[inline]
    pub(crate) fn enter(
        &mut self,
        puzzle: &P,
        state: &P::State,
        depth: usize,
        memory: &mut Memory,
    ) -> Result<bool, Limit> {
        for entry in self.path.drain(depth..).rev() {
            let chain = home(entry.hash, self.heads.len());
            debug_assert!(self.heads[chain] as usize >= depth, "it heads its chain");
            self.heads[chain] = entry.next;
            memory.refund(memory.passing_bytes(puzzle, &entry.state));
        }
        if self.path.len() >= self.heads.len() / 4 {
            self.grow(memory)?;
        }

        let hash = hash(state);
        let chain = home(hash, self.heads.len());
        let mut at = self.heads[chain];
        while let Some(entry) = self.path.get(at as usize) {
            if entry.hash == hash && entry.state == *state {
                return Ok(false);
            }
            at = entry.next;
        }

        let state = state.clone();
        let next = self.heads[chain];
        memory.charge(memory.passing_bytes(puzzle, &state))?;
        memory.push(&mut self.path, Entry { state, hash, next })?;
        self.heads[chain] = Id::try_from(depth).map_err(|_| Limit::Memory)?;
        Ok(true)
    }

    #[cold]
    fn grow(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        let len = (self.heads.len() * 2).max(FIRST_CHAINS);
        let heads = memory.repeated(NO_ID, len)?;
        memory.free(mem::replace(&mut self.heads, heads));
        for (depth, entry) in (0..).zip(&mut self.path) {
            entry.next = mem::replace(&mut self.heads[home(entry.hash, len)], depth);
        }
        Ok(())
    }
}

/// Which of `len` chains a state is in, by the high bits of its hash.
#[inline]
fn home(hash: u32, len: usize) -> usize {
    ((u64::from(hash) * len as u64) >> 32) as usize
}
