//! The hashes of a state. They are the same on every run. Only the order within a layer of a sweep comes from one.

use std::hash::{BuildHasher, BuildHasherDefault, Hash, Hasher};

/// Odd numbers with no pattern in their bits: the fractions of the golden ratio, of √3 and of π.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
const ROOT_3: u64 = 0xbb67_ae85_84ca_a73b;
const PI: u64 = 0x243f_6a88_85a3_08d3;

/// For a `HashMap` that is private, and whose keys no adversary chooses.
pub(crate) type FastHash = BuildHasherDefault<StateHasher>;

/// 64 bits that all depend on the whole state.
#[inline]
pub(crate) fn fingerprint(state: &impl Hash) -> u64 {
    FastHash::new().hash_one(state)
}

/// 32 such bits.
#[inline]
pub(crate) fn hash(state: &impl Hash) -> u32 {
    (fingerprint(state) >> 32) as u32
}

/// A hash that keeps neighbours together: states that differ only in the two lowest bits of their last
/// two numbers, as the cells of a 4×4 square do, differ only in its four lowest bits.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "only four bits are held")]
pub(crate) fn local_hash(state: &impl Hash) -> u32 {
    let mut hasher = StateHasher::default();
    state.hash(&mut hasher);
    (spread(hasher.mixed) >> 32) as u32 ^ hasher.held as u32
}

/// A fold alone lets words cluster that differ only in their high bits.
#[inline]
const fn spread(word: u64) -> u64 {
    fold(word, GOLDEN).wrapping_mul(ROOT_3)
}

/// The two halves of a product together, in which every bit depends on all of both factors.
#[inline]
#[expect(clippy::cast_possible_truncation, reason = "it takes the halves")]
const fn fold(a: u64, b: u64) -> u64 {
    let product = (a as u128).wrapping_mul(b as u128);
    product as u64 ^ (product >> 64) as u64
}

pub(crate) struct StateHasher {
    mixed: u64,
    /// The two lowest bits of the last two numbers, which are mixed in only when a third one comes.
    held: u64,
}

impl Default for StateHasher {
    #[inline]
    fn default() -> Self {
        Self { mixed: PI, held: 0 }
    }
}

impl StateHasher {
    /// Takes the two lowest bits of a `number`, and gives it with those that have been held longest.
    #[inline]
    fn exchange_low_bits(&mut self, number: u64) -> u64 {
        let released = self.held >> 2;
        self.held = (self.held & 3) << 2 | number & 3;
        number & !3 | released
    }

    #[inline]
    fn mix(&mut self, first: u64, second: u64) {
        self.mixed = fold(fold(self.mixed, GOLDEN) ^ first, ROOT_3 ^ second);
    }

    /// Mixes in `N` to `2 * N` bytes as their first `N` and their last.
    #[inline]
    fn mix_ends<const N: usize>(&mut self, bytes: &[u8]) {
        let word = |start: usize| {
            let mut word = [0; 8];
            word[..N].copy_from_slice(&bytes[start..start + N]);
            u64::from_le_bytes(word)
        };
        self.mix(word(0), word(bytes.len() - N));
    }
}

macro_rules! forward {
    ($($method:ident($number:ty) => $wider:ident),*) => {$(
        #[inline]
        fn $method(&mut self, number: $number) {
            self.$wider(number as _);
        }
    )*};
}

/// Each write first stirs what came before, which for the first is done at compile time.
#[expect(
    clippy::cast_possible_truncation,
    clippy::cast_sign_loss,
    clippy::cast_lossless,
    reason = "only the bits matter"
)]
impl Hasher for StateHasher {
    forward!(write_u8(u8) => write_u32, write_u16(u16) => write_u32, write_i32(i32) => write_u32);
    forward!(write_usize(usize) => write_u64, write_i64(i64) => write_u64);

    /// A plain product loses only changes to the highest bits, which a narrow number does not make.
    #[inline]
    fn write_u32(&mut self, number: u32) {
        let number = self.exchange_low_bits(number as u64);
        self.mixed = self.mixed.wrapping_mul(GOLDEN).wrapping_add(number);
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        self.mixed = fold(self.mixed, GOLDEN) ^ self.exchange_low_bits(number);
    }

    #[inline]
    fn write_u128(&mut self, number: u128) {
        self.mix(number as u64, (number >> 64) as u64);
    }

    // Out of line, it makes a BFS over short strings a twelfth slower.
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.mixed ^= (bytes.len() as u64) << 32;
        match bytes.len() {
            0 => {}
            1 => self.mix_ends::<1>(bytes),
            2..4 => self.mix_ends::<2>(bytes),
            4..8 => self.mix_ends::<4>(bytes),
            len => {
                for start in (0..(len - 1) / 16).map(|pair| 16 * pair) {
                    self.mix_ends::<8>(&bytes[start..start + 16]);
                }
                self.mix_ends::<8>(&bytes[len.saturating_sub(16)..]);
            }
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        spread(self.mixed) ^ spread(self.held)
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, hash::Hash};

    use super::{hash, local_hash};

    /// In a table of 2¹⁴ places, 4,096 random hashes take about 3,624.
    fn assert_spread<T: Hash>(states: impl Iterator<Item = T>, case: &str) {
        let mut is_taken = vec![[false; 2]; 1 << 14];
        let mut taken = [0; 2];
        for state in states {
            let homes = [
                hash(&state) as usize >> 18,
                local_hash(&state) as usize % (1 << 14),
            ];
            taken[0] += usize::from(!std::mem::replace(&mut is_taken[homes[0]][0], true));
            taken[1] += usize::from(!std::mem::replace(&mut is_taken[homes[1]][1], true));
        }
        assert!(taken[0].min(taken[1]) > 3000, "{case}: {taken:?}");
    }

    #[test]
    fn no_two_windows_of_bits_cluster() {
        for low in 0..116 {
            for high in (low + 6..122).step_by(5) {
                let numbers = || (0..4096_u128).map(|n| (n % 64) << low | (n / 64) << high);
                let halves = |n: u128| (n >> 64, n & u128::from(u64::MAX));
                let pair = |n| {
                    (
                        u64::try_from(halves(n).0).unwrap(),
                        u64::try_from(halves(n).1).unwrap(),
                    )
                };
                let case = format!("{low}, {high}");
                assert_spread(numbers(), &case);
                assert_spread(numbers().map(u128::to_le_bytes), &case);
                assert_spread(numbers().map(pair), &case);
            }
        }
    }

    /// An array of enums or of `bool`s is hashed one small number at a time.
    #[test]
    fn every_one_of_many_small_numbers_counts() {
        for first in 0..=28 {
            let cells =
                |n: u32| std::array::from_fn::<_, 40, _>(|i| u64::from(n) << first >> i & 1 == 1);
            assert_spread((0..4096).map(cells), &format!("from {first}"));
        }
    }

    #[test]
    fn every_byte_counts_at_every_length() {
        for len in 2..70 {
            for at in 0..len - 1 {
                let text = |n: u16| {
                    let mut bytes = vec![0_u8; len];
                    bytes[at..at + 2].copy_from_slice(&n.to_le_bytes());
                    bytes
                };
                let hashes: HashSet<_> = (0..20).map(|n| local_hash(&text(n * 257))).collect();
                assert_eq!(hashes.len(), 20, "byte {at} of {len}");
            }
        }
    }
}
