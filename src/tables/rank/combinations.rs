//! Subsets, by the combinatorial number system.

use super::{RankError, Ranking, check_values};

const BITS: usize = u64::BITS as usize;

/// Pascal's triangle: `CHOOSE[k][n]` is the number of ways to pick `k` of `n`.
static CHOOSE: [[u64; BITS + 1]; BITS + 1] = {
    let mut choose = [[0; BITS + 1]; BITS + 1];
    choose[0] = [1; BITS + 1];
    let mut k = 1;
    while k <= BITS {
        let mut n = k;
        while n <= BITS {
            choose[k][n] = choose[k][n - 1] + choose[k - 1][n - 1];
            n += 1;
        }
        k += 1;
    }
    choose
};

/// The bit sets with `k` of the lowest `n` bits set, in ascending order: the places of `k` pieces
/// that look alike, for instance.
///
/// ```
/// use fewest::rank::{Combinations, Ranking};
///
/// let places = Combinations::new(12, 4)?;
/// assert_eq!(places.count(), 495);
/// assert_eq!(places.rank(&0b1_0111), 1);
/// assert_eq!(places.unrank(494), 0b1111_0000_0000);
/// # Ok::<(), fewest::rank::RankError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Combinations {
    n: usize,
    k: usize,
    count: usize,
}

impl Combinations {
    /// The ways to pick `k` of `n`.
    ///
    /// # Errors
    /// If `n` is below `k` or over 64, or the count does not fit a `usize`.
    pub fn new(n: usize, k: usize) -> Result<Self, RankError> {
        check_values(n, BITS)?;
        if k > n {
            return Err(RankError::Empty);
        }
        let count = usize::try_from(CHOOSE[k][n]).map_err(|_| RankError::Overflow)?;
        Ok(Self { n, k, count })
    }
}

impl Ranking for Combinations {
    type Item = u64;

    #[inline]
    fn count(&self) -> usize {
        self.count
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "it is below the count")]
    fn rank(&self, &(mut set): &u64) -> usize {
        let mut rank = 0;
        for choose in &CHOOSE[1..=self.k] {
            rank += choose[set.trailing_zeros() as usize];
            set &= set.wrapping_sub(1);
        }
        rank as usize
    }

    #[inline]
    fn unrank(&self, rank: usize) -> u64 {
        let (mut rank, mut left, mut set) = (rank as u64, self.k, 0);
        for bit in (0..self.n).rev() {
            // So many sets have all the bits that are left below this one.
            let below = CHOOSE[left][bit];
            let is_set = rank >= below;
            rank -= below * u64::from(is_set);
            left -= usize::from(is_set);
            set |= u64::from(is_set) << bit;
        }
        set
    }
}
