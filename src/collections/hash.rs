//! The hash of a state.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::FixedState;

/// 2⁶⁴ divided by the golden ratio. A product with it has every bit of a word in its high bits.
const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

/// The same on every run. Only speed depends on it: no order comes from a hash.
///
/// `foldhash`'s fast variant alone lets states cluster that differ only in high bits.
#[inline]
pub(crate) fn hash(state: &impl Hash) -> u32 {
    (fingerprint(state) >> 32) as u32
}

/// All 64 bits of the [`hash`].
#[inline]
pub(crate) fn fingerprint(state: &impl Hash) -> u64 {
    let mut hasher = ShortArrays(FixedState::default().build_hasher());
    state.hash(&mut hasher);
    hasher.finish().wrapping_mul(SPREAD)
}

/// Passes on 16 to 32 bytes as one number or two, for which `foldhash` needs no call and no loop.
struct ShortArrays<H>(H);

macro_rules! forward {
    ($($method:ident($number:ty)),*) => {$(
        #[inline(always)]
        fn $method(&mut self, number: $number) {
            self.0.$method(number);
        }
    )*};
}

impl<H: Hasher> Hasher for ShortArrays<H> {
    forward!(write_u8(u8), write_u16(u16), write_u32(u32), write_u64(u64));
    forward!(write_u128(u128), write_usize(usize));

    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        match (bytes.first_chunk(), bytes.last_chunk()) {
            (Some(&first), Some(&last)) if bytes.len() <= 2 * size_of::<u128>() => {
                self.0.write_u128(u128::from_ne_bytes(first));
                if bytes.len() > size_of::<u128>() {
                    self.0.write_u128(u128::from_ne_bytes(last));
                }
            }
            _ => self.0.write(bytes),
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0.finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::hash;

    /// 4,096 random hashes have about 3,624 different first 14 bits.
    #[test]
    fn no_two_windows_of_bits_cluster() {
        for (low, high) in (0..116).flat_map(|low| (low + 6..122).step_by(5).map(move |h| (low, h)))
        {
            let states = (0..4096_u128).map(|n| (n % 64) << low | (n / 64) << high);
            let of_numbers: HashSet<_> = states.clone().map(|n| hash(&n) >> 18).collect();
            let of_arrays: HashSet<_> = states.map(|n| hash(&n.to_le_bytes()) >> 18).collect();
            assert!(
                of_numbers.len().min(of_arrays.len()) > 3000,
                "{low}, {high}"
            );
        }
    }
}
