//! The containers of the searches. No algorithm is here.

mod ancestors;
mod arena;
mod finder;
mod growth;
mod prefetch;
mod queue;
mod store;

use std::hash::{BuildHasher, Hash};

pub(crate) use ancestors::Ancestors;
pub(crate) use arena::Arena;
pub(crate) use prefetch::prefetch;
pub(crate) use queue::Queue;
pub(crate) use store::{Recall, Seen, Store};

/// A state's number: its place in the order of arrival. The top bit is always clear.
pub(crate) type Id = u32;

/// The number that no state has.
pub(crate) const NO_ID: Id = Id::MAX >> 1;

/// The same on every run. Only speed depends on it: no order comes from a hash.
///
/// The `fast` variant multiplies once, which lets states cluster that differ only in high bits.
#[inline]
pub(crate) fn hash(state: &impl Hash) -> u32 {
    (foldhash::quality::FixedState::default().hash_one(state) >> 32) as u32
}

/// Where in a table of `len` places to look first, by the high bits of the hash.
#[inline]
fn home(hash: u32, len: usize) -> usize {
    ((u64::from(hash) * len as u64) >> 32) as usize
}
