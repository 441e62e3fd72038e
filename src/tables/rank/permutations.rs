//! Permutations, by their Lehmer code: each value, less the number of smaller ones before it, is a
//! digit. The loops have constant lengths and no branches, so they unroll.

use super::digits::sealed::Digit;
use super::{RankError, Ranking, check_values, product};

/// The arrays that hold each of `0..N` once, in lexicographic order.
///
/// ```
/// use fewest::rank::{Permutations, Ranking};
///
/// let orders = Permutations::<3>::new()?;
/// assert_eq!(orders.rank(&[1, 2, 0]), 3);
/// assert_eq!(orders.unrank(5), [2, 1, 0]);
/// assert!(Permutations::<21>::new().is_err());
/// # Ok::<(), fewest::rank::RankError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permutations<const N: usize> {
    count: usize,
}

impl<const N: usize> Permutations<N> {
    /// The permutations of `N` values.
    ///
    /// # Errors
    /// If `N` is over 20, or over 12 where a `usize` has 32 bits.
    pub fn new() -> Result<Self, RankError> {
        product(1..=N).map(|count| Self { count })
    }
}

impl<const N: usize> Ranking for Permutations<N> {
    type Item = [u8; N];

    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn rank(&self, item: &[u8; N]) -> usize {
        rank(item, N)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> [u8; N] {
        unrank(rank, N)
    }
}

/// The arrays of `K` different values below some `n`, in lexicographic order: the places of `K`
/// pieces on a board of `n`, for instance.
///
/// ```
/// use fewest::rank::{PartialPermutations, Ranking};
///
/// let places = PartialPermutations::<2>::new(16)?;
/// assert_eq!(places.count(), 16 * 15);
/// assert_eq!(places.rank(&[1, 0]), 15);
/// # Ok::<(), fewest::rank::RankError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartialPermutations<const K: usize> {
    n: usize,
    count: usize,
}

impl<const K: usize> PartialPermutations<K> {
    /// The ways to pick `K` of `n` values in order.
    ///
    /// # Errors
    /// If `n` is below `K` or over 256, or the count does not fit a `usize`.
    pub fn new(n: usize) -> Result<Self, RankError> {
        check_values(n, u8::VALUES)?;
        let unpicked = n.checked_sub(K).ok_or(RankError::Empty)?;
        product(unpicked + 1..=n).map(|count| Self { n, count })
    }
}

impl<const K: usize> Ranking for PartialPermutations<K> {
    type Item = [u8; K];

    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn rank(&self, item: &[u8; K]) -> usize {
        rank(item, self.n)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> [u8; K] {
        unrank(rank, self.n)
    }
}

#[inline]
fn rank<const K: usize>(values: &[u8; K], n: usize) -> usize {
    (0..K).fold(0, |rank, i| {
        let smaller = (0..K).filter(|&j| j < i && values[j] < values[i]).count();
        rank * (n - i) + usize::from(values[i]) - smaller
    })
}

#[inline]
fn unrank<const K: usize>(mut rank: usize, n: usize) -> [u8; K] {
    let mut values = [0; K];
    for i in (0..K).rev() {
        let digit = u8::from_index(rank % (n - i));
        rank /= n - i;
        // The later values make room for this one.
        for (j, value) in values.iter_mut().enumerate() {
            *value += u8::from(j > i && *value >= digit);
        }
        values[i] = digit;
    }
    values
}
