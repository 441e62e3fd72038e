//! A Bloom filter with all the bits of a state in one word, so that a look-up misses the cache once, and
//! such filters as a heuristic.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::{Budget, Memory, Stop};
use crate::collections::{fingerprint, prefetch};
use crate::engine::moves::stored_form;
use crate::error::Limit;
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};

/// How many bits stand for a state. At 16 bits a state, one look-up in 200 is then a false hit.
const BITS: u32 = 4;
/// The lowest bits of a key are left for sampling, and the highest choose the word.
const SAMPLE_BITS: u32 = 10;
/// Clearing so many words takes as long as an expansion.
const WORDS_PER_UPKEEP: usize = 32;
/// So many words tell how full a filter is, to within about a fiftieth.
const WORDS_POLLED: usize = 1 << 10;

/// What a filter knows a state by. Symmetric states have the same.
#[inline]
pub(super) fn key<P: Puzzle>(puzzle: &P, state: &P::State) -> u64 {
    fingerprint(&*stored_form(puzzle, state))
}

/// A set of keys that may claim more than it was given, and never less. Threads can share it.
pub(crate) struct Filter {
    words: Vec<AtomicU64>,
}

impl Filter {
    /// Room for so many `bytes`. It is of no use until it is [cleared](Self::clear).
    pub(super) fn new(bytes: usize, memory: &mut Memory) -> Result<Self, Limit> {
        let words = memory.table(bytes.div_ceil(size_of::<u64>()).max(1))?;
        Ok(Self { words })
    }

    /// Clears the words that have not been yet.
    pub(super) fn clear(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        while self.words.len() < self.words.capacity() {
            budget.pause()?;
            budget.upkeep()?;
            let len = self
                .words
                .capacity()
                .min(self.words.len() + WORDS_PER_UPKEEP);
            self.words.resize_with(len, AtomicU64::default);
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }

    #[inline]
    pub(super) fn prefetch(&self, key: u64) {
        prefetch(&self.words, self.place(key));
    }

    #[inline]
    pub(super) fn insert(&self, key: u64) {
        self.words[self.place(key)].fetch_or(mask(key), Relaxed);
    }

    #[inline]
    pub(super) fn contains(&self, key: u64) -> bool {
        mask(key) & !self.words[self.place(key)].load(Relaxed) == 0
    }

    /// About how many different keys it was given, by the share of its bits that are still clear.
    #[expect(clippy::cast_precision_loss, reason = "it is an estimate")]
    pub(super) fn count(&self) -> f64 {
        let polled = &self.words[..self.words.len().min(WORDS_POLLED)];
        let clear: u32 = polled.iter().map(|w| w.load(Relaxed).count_zeros()).sum();
        let share = f64::from(clear.max(1)) / (64 * polled.len()) as f64;
        -share.ln() * (64 * self.words.len() as u64) as f64 / f64::from(BITS)
    }

    #[inline]
    fn place(&self, key: u64) -> usize {
        #[expect(clippy::cast_possible_truncation, reason = "it is below the length")]
        let place = ((u128::from(key) * self.words.len() as u128) >> u64::BITS) as usize;
        place
    }
}

#[inline]
fn mask(key: u64) -> u64 {
    (0..BITS).fold(0, |mask, n| {
        mask | 1 << ((key >> (SAMPLE_BITS + 6 * n)) % 64)
    })
}

/// One state in so many is counted, to tell how many different ones a walk meets.
pub(super) const SAMPLED: u32 = 1 << SAMPLE_BITS;

/// The heuristic of one walk: a state that is not in the filter for `n` moves needs at least `n + 1`. Only the
/// filter for the moves that a node has left can cut it off, so no other is read.
pub(crate) struct Lookout<'l> {
    pub filters: &'l [Arc<Filter>],
    pub bound: u32,
    /// It gets a sample of the states that are looked up.
    pub census: &'l Filter,
}

/// Packed, so that it adds 12 bytes to a node.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
pub(crate) struct Sighting {
    /// The moves from here to the bound. Past the bound it wraps around.
    moves_left: u32,
    /// The state's key, if there is a filter for so many moves.
    key: u64,
}

impl<P: Puzzle> Heuristic<P> for Lookout<'_> {
    type Memo = Sighting;

    fn memo(&self, puzzle: &P, start: &P::State) -> Sighting {
        Sighting {
            moves_left: self.bound,
            key: key(puzzle, start),
        }
    }

    #[inline]
    fn update(&self, puzzle: &P, memo: &mut Sighting, _: &P::State, _: P::Move, child: &P::State) {
        memo.moves_left = memo.moves_left.wrapping_sub(1);
        if let Some(filter) = self.filters.get(memo.moves_left as usize) {
            memo.key = key(puzzle, child);
            filter.prefetch(memo.key);
        }
    }

    #[inline]
    fn estimate(&self, _: &P, _: &P::State, memo: &Sighting) -> Cost {
        let Some(filter) = self.filters.get(memo.moves_left as usize) else {
            return 0;
        };
        if memo.key.is_multiple_of(SAMPLED.into()) {
            self.census.insert(memo.key);
        }
        if filter.contains(memo.key) {
            return 0;
        }
        Cost::from(memo.moves_left) + 1
    }
}
