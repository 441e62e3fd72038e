//! The containers of the searches. No algorithm is here.

mod ancestors;
mod arena;
mod finder;
mod growth;
mod hash;
mod heap;
mod pool;
mod prefetch;
mod queue;
mod store;

pub(crate) use ancestors::Ancestors;
pub(crate) use arena::Arena;
pub(crate) use finder::{Key, Recall};
pub(crate) use hash::{FastHash, fingerprint, hash, local_hash};
pub(crate) use prefetch::prefetch;
pub(crate) use queue::Queue;
pub(crate) use store::{Entry, Seen, Store};

/// A state's number: its place in the order of arrival. The top bit is always clear.
pub(crate) type Id = u32;

/// The number that no state has.
pub(crate) const NO_ID: Id = Id::MAX >> 1;

/// Where in a table of `len` places to look first, by the high bits of the hash.
#[inline]
fn home(hash: u32, len: usize) -> usize {
    ((u64::from(hash) * len as u64) >> 32) as usize
}
