//! The containers of the searches. No algorithm is here.

mod ancestors;
mod arena;
mod buckets;
mod hash;
mod heap;
mod pool;
mod prefetch;
mod queue;
mod store;
mod table;

pub(crate) use ancestors::Ancestors;
pub(crate) use arena::Arena;
pub(crate) use buckets::Buckets;
pub(crate) use hash::{FastHash, fingerprint, hash, local_hash};
pub(crate) use prefetch::prefetch;
pub(crate) use queue::Queue;
pub(crate) use store::{Added, Entry, Store};
pub(crate) use table::{Id, Key, NO_ID};
