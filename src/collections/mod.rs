//! The containers of the searches. No algorithm is here.

mod ancestors;
mod arena;
mod finder;
mod growth;
mod prefetch;
mod queue;
mod store;

use std::hash::{BuildHasher, Hash, Hasher};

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
    let mut hasher = Inlined(foldhash::fast::FixedState::default().build_hasher());
    state.hash(&mut hasher);
    (hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

struct Inlined<H>(H);

macro_rules! forward {
    ($($name:ident: $type:ty),*) => {$(
        #[inline(always)]
        fn $name(&mut self, value: $type) {
            self.0.$name(value);
        }
    )*};
}

impl<H: Hasher> Hasher for Inlined<H> {
    forward!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128, write_usize: usize);

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        match (bytes.first_chunk(), bytes.last_chunk()) {
            (Some(first), Some(last)) if bytes.len() <= 32 => {
                self.0.write_u128(u128::from_ne_bytes(*first));
                if bytes.len() > 16 {
                    self.0.write_u128(u128::from_ne_bytes(*last));
                }
            }
            _ => self.0.write(bytes),
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0.finish()
    }
}

/// Tells the compiler that a branch is not the one to make fast.
///
/// Left to guess, it halves a block's share at each branch on the way. It then takes an inner loop
/// for rare, and does not inline the puzzle's methods there.
#[cold]
#[inline]
pub(crate) fn cold_path() {}

/// Where in a table of `len` places to look first, by the high bits of the hash.
#[inline]
fn home(hash: u32, len: usize) -> usize {
    ((u64::from(hash) * len as u64) >> 32) as usize
}
