//! How much memory a state owns on the heap.
//!
//! A puzzle can say so. If it does not, the state's `Hash` shows what it holds: a `Vec` or a `String`
//! gives the hasher its whole contents.

use std::hash::{Hash, Hasher};
use std::mem::needs_drop;

use crate::puzzle::Puzzle;

/// Common allocators put a header before a block, round it up, and have a least size.
const HEADER: usize = 8;
const ROUNDING: usize = 16;
const LEAST_BLOCK: usize = 32;

/// The bytes that `state` takes from the allocator. For a state that owns none, this compiles to 0.
#[inline]
pub(crate) fn owned_bytes<P: Puzzle>(puzzle: &P, state: &P::State) -> usize {
    match puzzle.heap_bytes(state) {
        0 if needs_drop::<P::State>() => {
            let mut counter = Counter::default();
            state.hash(&mut counter);
            counter.total(size_of::<P::State>())
        }
        bytes => block(bytes),
    }
}

#[inline]
fn block(bytes: usize) -> usize {
    match bytes {
        0 => 0,
        _ => (bytes.saturating_add(HEADER + ROUNDING - 1) & !(ROUNDING - 1)).max(LEAST_BLOCK),
    }
}

/// A hasher that only counts. It takes each slice for a block, and all single numbers for one more.
#[derive(Default)]
struct Counter {
    slices: usize,
    in_slices: usize,
    in_numbers: usize,
}

impl Counter {
    #[inline]
    fn add_number(&mut self, size: usize) {
        self.in_numbers = self.in_numbers.next_multiple_of(size) + size;
    }

    /// The bytes on the heap, for a state of so many bytes `inline`.
    #[inline]
    fn total(&self, inline: usize) -> usize {
        // The hash has read the length of each vector, but not its pointer and its capacity.
        let unread = self.slices.max(1) * 2 * size_of::<usize>();
        self.in_slices + block((self.in_numbers + unread).saturating_sub(inline))
    }
}

macro_rules! numbers {
    ($($method:ident($number:ty)),*) => {$(
        #[inline]
        fn $method(&mut self, _: $number) {
            self.add_number(size_of::<$number>());
        }
    )*};
}

/// The signed numbers go through these too.
impl Hasher for Counter {
    numbers!(write_u8(u8), write_u16(u16), write_u32(u32));
    numbers!(write_u64(u64), write_u128(u128), write_usize(usize));

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.slices += 1;
        self.in_slices += block(bytes.len());
    }

    fn finish(&self) -> u64 {
        self.total(0) as u64
    }
}
