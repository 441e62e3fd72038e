//! The filters as a heuristic: a state that is not in the one for `n` moves needs at least `n + 1`.
//!
//! Only the filter for the moves that a node has left can cut it off, so no other is read.

use std::sync::Arc;

use super::filter::{Filter, SAMPLE_BITS, key};
use crate::{Cost, Heuristic, Puzzle};

/// One state in so many is counted, to tell how many different ones a walk meets.
pub(super) const SAMPLED: u32 = 1 << SAMPLE_BITS;

/// The heuristic of one walk.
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
