//! Boards packed for searching. A packing only stores tiles; the rules are in `puzzle.rs`.
//!
//! A word has no bits to spare for the board's shape, yet a 2×8 state must not pass for a 4×4 one.
//! So the last field of a word is combined by XOR with a `stamp`, the width minus 1. Read with
//! another stamp, that one field comes out wrong, and the tiles are no permutation.

use std::fmt::Debug;
use std::hash::Hash;

/// The type of a [`SlidingPuzzle`](super::SlidingPuzzle)'s states: [`Packed16`], [`Packed25`] or
/// [`Packed256`]. It cannot be implemented outside this crate.
pub trait Packing: Clone + Eq + Hash + Debug + Send + Sync + 'static + Sealed {}

/// The operations behind [`Packing`]. Their `Stamp` argument cannot be made outside this crate.
pub trait Sealed {
    #[doc(hidden)]
    fn capacity(_: Stamp) -> usize;
    #[doc(hidden)]
    fn pack(tiles: &[u8], stamp: Stamp) -> Self;
    #[doc(hidden)]
    fn tile(&self, cell: u8, stamp: Stamp) -> u8;
    #[doc(hidden)]
    fn blank(&self, stamp: Stamp) -> u8;
    /// Moves the tile in `cell` to `blank`.
    #[doc(hidden)]
    #[must_use]
    fn slide(&self, cell: u8, blank: u8, stamp: Stamp) -> Self;
    #[doc(hidden)]
    #[inline]
    fn heap_bytes(&self, _: Stamp) -> usize {
        0
    }
}

/// What tells states of one width from those of another.
#[derive(Clone, Copy, Debug)]
pub struct Stamp(pub(super) u8);

macro_rules! word_packing {
    ($(#[$doc:meta])* $name:ident($word:ty), $cells:literal cells of $bits:literal bits) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name($word);

        impl $name {
            /// The lowest bit of each field.
            const ONES: $word = (<$word>::MAX >> (<$word>::BITS - $cells * $bits)) / ((1 << $bits) - 1);

            /// A 1 in each cell.
            const ONE_IN: [$word; 32] = {
                let (mut ones, mut cell) = ([0; _], 0);
                while cell < $cells {
                    ones[cell] = 1 << (cell * $bits);
                    cell += 1;
                }
                ones
            };

            #[inline]
            fn unstamped(self, stamp: Stamp) -> $word {
                self.0 ^ <$word>::from(stamp.0) << (($cells - 1) * $bits)
            }
        }

        impl Packing for $name {}

        #[expect(clippy::cast_possible_truncation, reason = "tiles and cells are below 32")]
        impl Sealed for $name {
            fn capacity(_: Stamp) -> usize {
                $cells
            }

            fn pack(tiles: &[u8], stamp: Stamp) -> Self {
                let word = tiles.iter().rfold(0, |word, &tile| word << $bits | <$word>::from(tile));
                Self(Self(word).unstamped(stamp))
            }

            #[inline]
            fn tile(&self, cell: u8, stamp: Stamp) -> u8 {
                self.unstamped(stamp).wrapping_shr(u32::from(cell) * $bits) as u8 & ((1 << $bits) - 1)
            }

            #[inline]
            fn blank(&self, stamp: Stamp) -> u8 {
                // Subtracting 1 from each field first borrows in the lowest one that is 0.
                let word = self.unstamped(stamp);
                let borrows = word.wrapping_sub(Self::ONES) & !word & Self::ONES << ($bits - 1);
                // With the top bit set, `trailing_zeros` needs no test for 0.
                ((borrows | 1 << (<$word>::BITS - 1)).trailing_zeros() / $bits) as u8
            }

            #[inline]
            fn slide(&self, cell: u8, blank: u8, stamp: Stamp) -> Self {
                let tile = <$word>::from(self.tile(cell, stamp));
                let at = |cell: u8| match size_of::<$word>() {
                    ..=8 => tile.wrapping_shl(u32::from(cell) * $bits),
                    // A product is faster than a shift across two machine words.
                    _ => tile * Self::ONE_IN[usize::from(cell % 32)],
                };
                Self(self.0 ^ at(cell) ^ at(blank))
            }
        }
    };
}

word_packing! {
    /// A board of up to 16 cells in one `u64`. This is the default packing.
    Packed16(u64), 16 cells of 4 bits
}

word_packing! {
    /// A board of up to 25 cells in one `u128`.
    Packed25(u128), 25 cells of 5 bits
}

/// A board of any size, at a byte a cell on the heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Packed256 {
    tiles: Box<[u8]>,
    blank: u8,
    stamp: u8,
}

impl Packing for Packed256 {}

impl Sealed for Packed256 {
    fn capacity(_: Stamp) -> usize {
        256
    }

    fn pack(tiles: &[u8], stamp: Stamp) -> Self {
        let blank = (0..=u8::MAX).zip(tiles).find(|&(_, &tile)| tile == 0);
        Self {
            tiles: tiles.into(),
            blank: blank.map_or(0, |(cell, _)| cell),
            stamp: stamp.0,
        }
    }

    #[inline]
    fn tile(&self, cell: u8, _: Stamp) -> u8 {
        self.tiles.get(usize::from(cell)).copied().unwrap_or(0)
    }

    #[inline]
    fn blank(&self, _: Stamp) -> u8 {
        self.blank
    }

    #[inline]
    fn slide(&self, cell: u8, blank: u8, _: Stamp) -> Self {
        let mut next = self.clone();
        next.tiles.swap(cell.into(), blank.into());
        next.blank = cell;
        next
    }

    #[inline]
    fn heap_bytes(&self, _: Stamp) -> usize {
        // With what an allocator typically adds, which is much for so small a block.
        (self.tiles.len() + 8).next_multiple_of(16).max(32)
    }
}
