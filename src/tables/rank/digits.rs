//! Numbers in a mixed radix, whose digits are integers or the items of other rankings.

use std::marker::PhantomData;

use super::{RankError, Ranking, check_values, product};

/// The types that [`Digits`] and [`Integers`](super::Integers) can hold: `u8`, `u16`, `u32`, `u64` and `usize`.
pub trait Digit: sealed::Digit {}

pub(super) mod sealed {
    pub trait Digit: Copy {
        /// How many values the type has, as far as a `usize` can count.
        const VALUES: usize;

        fn to_index(self) -> usize;
        fn from_index(index: usize) -> Self;
    }
}

macro_rules! digits {
    ($($type:ty),*) => {$(
        impl Digit for $type {}

        impl sealed::Digit for $type {
            const VALUES: usize = (Self::MAX as usize).saturating_add(1);

            #[inline]
            fn to_index(self) -> usize {
                self as usize
            }

            #[inline]
            fn from_index(index: usize) -> Self {
                index as Self
            }
        }
    )*};
}

#[expect(clippy::cast_possible_truncation, reason = "radices are checked")]
const _: () = {
    digits!(u8, u16, u32, u64, usize);
};

/// How many values a digit has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Radix {
    values: usize,
    /// Just under 2⁶⁴ divided by that. Multiplying is several times as fast as dividing.
    reciprocal: u64,
}

impl Radix {
    fn new(values: usize) -> Self {
        let reciprocal = u64::MAX / values.max(1) as u64;
        Self { values, reciprocal }
    }

    /// The higher digits of `number`, and its last.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "a quotient is no larger")]
    fn split(self, number: usize) -> (usize, usize) {
        // Up to 32 bits, the reciprocal's error is too small to change the quotient.
        let higher = match u32::try_from(number) {
            Ok(small) => (((u128::from(small) + 1) * u128::from(self.reciprocal)) >> 64) as usize,
            Err(_) => number / self.values,
        };
        (higher, number - higher * self.values)
    }
}

/// The arrays in which each place has a value below its own radix, in lexicographic order: the peg
/// of each disc, or the twist of each corner.
///
/// ```
/// use fewest::rank::{Digits, Ranking};
///
/// let clock = Digits::<u8, 3>::new([24, 60, 60])?;
/// assert_eq!(clock.rank(&[1, 0, 5]), 3605);
/// assert_eq!(clock.unrank(86_399), [23, 59, 59]);
/// # Ok::<(), fewest::rank::RankError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digits<T, const N: usize> {
    radices: [Radix; N],
    count: usize,
    digit: PhantomData<T>,
}

impl<T: Digit, const N: usize> Digits<T, N> {
    /// The arrays with each digit below its radix. A radix of 1 leaves a place unused.
    ///
    /// # Errors
    /// If a radix is 0 or has digits that do not fit `T`, or the count does not fit a `usize`.
    pub fn new(radices: [usize; N]) -> Result<Self, RankError> {
        for radix in radices {
            check_values(radix, T::VALUES)?;
        }
        Ok(Self {
            radices: radices.map(Radix::new),
            count: product(radices)?,
            digit: PhantomData,
        })
    }
}

impl<T: Digit, const N: usize> Ranking for Digits<T, N> {
    type Item = [T; N];

    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn rank(&self, digits: &[T; N]) -> usize {
        (0..N).fold(0, |rank, i| {
            rank * self.radices[i].values + digits[i].to_index()
        })
    }

    #[inline]
    fn unrank(&self, mut rank: usize) -> [T; N] {
        let mut digits = [T::from_index(0); N];
        for i in (1..N).rev() {
            let (higher, digit) = self.radices[i].split(rank);
            (rank, digits[i]) = (higher, T::from_index(digit));
        }
        if let Some(first) = digits.first_mut() {
            *first = T::from_index(rank);
        }
        digits
    }
}

/// The pairs of an item of one ranking and an item of another, ordered by the first and then by the
/// second. [The module](super) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Product<A, B> {
    first: A,
    second: B,
    radix: Radix,
}

impl<A: Ranking, B: Ranking> Product<A, B> {
    /// Every item of `first` with every item of `second`.
    ///
    /// # Errors
    /// If the count is 0 or does not fit a `usize`.
    pub fn new(first: A, second: B) -> Result<Self, RankError> {
        product([first.count(), second.count()])?;
        let radix = Radix::new(second.count());
        Ok(Self {
            first,
            second,
            radix,
        })
    }
}

impl<A: Ranking, B: Ranking> Ranking for Product<A, B> {
    type Item = (A::Item, B::Item);

    #[inline]
    fn count(&self) -> usize {
        self.first.count() * self.second.count()
    }

    #[inline]
    fn rank(&self, (first, second): &Self::Item) -> usize {
        self.first.rank(first) * self.second.count() + self.second.rank(second)
    }

    #[inline]
    fn unrank(&self, rank: usize) -> Self::Item {
        let (first, second) = self.radix.split(rank);
        (self.first.unrank(first), self.second.unrank(second))
    }
}
