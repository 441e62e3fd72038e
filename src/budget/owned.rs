//! How much memory a state owns on the heap.
//!
//! A puzzle can say so. If it does not, the state's `Hash` shows what it holds: a `Vec` or a `String`
//! gives the hasher its whole contents.

use std::hash::{Hash, Hasher};
use std::mem::{self, needs_drop};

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

/// A hasher that only counts. It takes each slice for a block, and so a length that is followed by at least as
/// many other numbers, which is how a `Vec<bool>` is hashed. All other numbers are one more block.
#[derive(Default)]
struct Counter {
    blocks: usize,
    in_blocks: usize,
    in_numbers: usize,
    /// The last `usize`, and the count and the bytes of the numbers since.
    length: usize,
    items: usize,
    in_items: usize,
}

impl Counter {
    #[inline]
    fn add_item(&mut self, size: usize) {
        self.items += 1;
        self.in_items = self.in_items.next_multiple_of(size) + size;
    }

    #[inline]
    fn add_block(&mut self, bytes: usize) {
        self.blocks += 1;
        self.in_blocks += block(bytes);
    }

    #[inline]
    fn end_items(&mut self) {
        let bytes = mem::take(&mut self.in_items);
        if (2..=mem::take(&mut self.items)).contains(&self.length) {
            self.add_block(bytes);
        } else {
            self.in_numbers += bytes.next_multiple_of(size_of::<usize>());
        }
    }

    /// The bytes on the heap, for a state of so many bytes `inline`.
    #[inline]
    fn total(mut self, inline: usize) -> usize {
        self.end_items();
        // The hash has read the length of each vector, but not its pointer and its capacity.
        let unread = self.blocks.max(1) * 2 * size_of::<usize>();
        self.in_blocks + block((self.in_numbers + unread).saturating_sub(inline))
    }
}

macro_rules! numbers {
    ($($method:ident($number:ty)),*) => {$(
        #[inline]
        fn $method(&mut self, _: $number) {
            self.add_item(size_of::<$number>());
        }
    )*};
}

/// The signed numbers go through these too.
impl Hasher for Counter {
    numbers!(write_u8(u8), write_u16(u16), write_u32(u32));
    numbers!(write_u64(u64), write_u128(u128));

    #[inline]
    fn write_usize(&mut self, number: usize) {
        self.end_items();
        self.length = number;
        self.in_numbers += size_of::<usize>();
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.end_items();
        self.length = 0;
        self.add_block(bytes.len());
    }

    fn finish(&self) -> u64 {
        0
    }
}
