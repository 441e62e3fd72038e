//! Dense numbers for arrangements of pieces, and the way back.
//!
//! | Ranking | Item | Count |
//! |---|---|---|
//! | [`Integers`] | an unsigned integer below `n` | n |
//! | [`Permutations`] | `[u8; N]`, each of `0..N` once | N! |
//! | [`PartialPermutations`] | `[u8; K]`, different values below `n` | n! / (n − K)! |
//! | [`Combinations`] | `u64`, with `k` of its lowest `n` bits set | n! / (k! (n − k)!) |
//! | [`Digits`] | `[T; N]`, each below its radix | the product of the radices |
//! | [`Product`] | a pair of items | the product of two counts |
//!
//! Each numbers its items in ascending order, allocates nothing to do so, and refuses a count that
//! does not fit a `usize`. A [`Ranking`] is the index of a
//! [`PatternTable`](crate::pattern::PatternTable), and can serve as a puzzle's
//! [`index`](crate::Puzzle::index).
//!
//! ```
//! use fewest::rank::{Digits, Permutations, Product, Ranking};
//!
//! // The corners of Rubik's cube: their order, and the twists of all but the last.
//! let corners = Product::new(Permutations::<8>::new()?, Digits::<u8, 7>::new([3; 7])?)?;
//! assert_eq!(corners.count(), 88_179_840);
//!
//! let position = ([0, 1, 2, 3, 4, 5, 7, 6], [0, 0, 0, 0, 0, 1, 2]);
//! assert_eq!(corners.rank(&position), 2187 + 5);
//! assert_eq!(corners.unrank(2187 + 5), position);
//! # Ok::<(), fewest::rank::RankError>(())
//! ```

mod combinations;
mod digits;
mod integers;
mod permutations;

pub use combinations::Combinations;
pub use digits::{Digit, Digits, Product};
pub use integers::Integers;
pub use permutations::{PartialPermutations, Permutations};

/// A numbering of items from 0 up, without gaps.
///
/// Implement it for a state that none of [this module's](self) rankings fits, usually by calling
/// them. They are meant for inner loops and do not check their arguments: given what is no item or
/// no rank, they return nonsense or panic.
pub trait Ranking {
    /// What is numbered.
    type Item;

    /// How many items there are.
    fn count(&self) -> usize;

    /// The number of `item`, which is below [`count`](Self::count).
    fn rank(&self, item: &Self::Item) -> usize;

    /// The item with the number `rank`, which must be below [`count`](Self::count).
    fn unrank(&self, rank: usize) -> Self::Item;
}

impl<R: Ranking + ?Sized> Ranking for &R {
    type Item = R::Item;

    #[inline]
    fn count(&self) -> usize {
        R::count(self)
    }

    #[inline]
    fn rank(&self, item: &R::Item) -> usize {
        R::rank(self, item)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> R::Item {
        R::unrank(self, rank)
    }
}

/// Why a ranking cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RankError {
    /// The number of items does not fit a `usize`.
    #[error("there are too many items to number in {} bits", usize::BITS)]
    Overflow,
    /// There are no items: more pieces than places, or a radix or a count of 0.
    #[error("there is nothing to number: a piece or a digit has no value left to take")]
    Empty,
    /// The item's type cannot hold so many values.
    #[error("{values} values are more than the {most} that the item's type can hold")]
    #[non_exhaustive]
    TooManyValues {
        /// How many were asked for.
        values: usize,
        /// How many fit.
        most: usize,
    },
}

/// How many ways there are to make one choice after another.
fn product(choices: impl IntoIterator<Item = usize>) -> Result<usize, RankError> {
    let count = choices.into_iter().try_fold(1, usize::checked_mul);
    match count {
        None => Err(RankError::Overflow),
        Some(0) => Err(RankError::Empty),
        Some(count) => Ok(count),
    }
}

fn check_values(values: usize, most: usize) -> Result<(), RankError> {
    if values > most {
        return Err(RankError::TooManyValues { values, most });
    }
    Ok(())
}
