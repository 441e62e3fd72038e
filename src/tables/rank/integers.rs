//! Integers that are their own ranks.

use std::marker::PhantomData;

use super::digits::Digit;
use super::{RankError, Ranking, check_values, product};

/// The integers below a count, for a state that is one number already: a cell, a set of lights, or pegs at
/// two bits a disc.
///
/// ```
/// use fewest::rank::{Integers, Ranking};
///
/// let lights = Integers::<u32>::new(1 << 25)?;
/// assert_eq!(lights.rank(&0b101), 5);
/// assert_eq!(lights.unrank(5), 0b101);
/// # Ok::<(), fewest::rank::RankError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integers<T> {
    count: usize,
    item: PhantomData<T>,
}

impl<T: Digit> Integers<T> {
    /// The integers from 0 up to `count`, without that.
    ///
    /// # Errors
    /// If `count` is 0, or some of them do not fit `T`.
    pub fn new(count: usize) -> Result<Self, RankError> {
        check_values(count, T::VALUES)?;
        Ok(Self {
            count: product([count])?,
            item: PhantomData,
        })
    }
}

impl<T: Digit> Ranking for Integers<T> {
    type Item = T;

    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn rank(&self, item: &T) -> usize {
        item.to_index()
    }

    #[inline]
    fn unrank(&self, rank: usize) -> T {
        T::from_index(rank)
    }
}
