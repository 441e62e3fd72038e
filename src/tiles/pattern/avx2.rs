//! The passes over sets of orders with AVX2, whose vectors hold two lanes each.

use std::arch::x86_64::{
    __m256i, _mm256_and_si256, _mm256_avg_epu8, _mm256_cmpeq_epi8, _mm256_or_si256,
    _mm256_setzero_si256, _mm256_shuffle_epi8,
};

use super::shuffle::{BLOCK, Kernel, LANE_BYTES, Lane, lanes, transposed};

/// A shuffle fills a byte with zeros where it is told this.
const NO_BYTE: u8 = 0x80;

/// For each lane of a block, and each lane of its transpose, the bytes that go from one to the other.
const TRANSPOSITION: [[Lane; BLOCK]; BLOCK] = {
    let (mut shuffles, mut i) = ([[[NO_BYTE; _]; _]; _], 0);
    while i < BLOCK * LANE_BYTES {
        let (lane, byte) = (i / LANE_BYTES, i % LANE_BYTES);
        let (source_lane, source_byte) = transposed(lane, byte);
        shuffles[source_lane][lane][byte] = source_byte.to_le_bytes()[0];
        i += 1;
    }
    shuffles
};

/// Proof that the processor has AVX2 and POPCNT.
#[derive(Clone, Copy)]
pub(super) struct Avx2(());

/// Where one bit of every byte of a lane comes from: which byte, and which bit of it as a mask.
#[derive(Clone, Copy)]
pub(super) struct Sources {
    bytes: Lane,
    masks: Lane,
}

impl Avx2 {
    /// The kernel, if the processor has it and the orders of so many `tiles` fill whole blocks.
    pub(super) fn new(tiles: usize) -> Option<Self> {
        let is_there = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
        (is_there && lanes(tiles).is_multiple_of(BLOCK)).then_some(Self(()))
    }
}

#[expect(unsafe_code, reason = "tables are built several times as fast")]
// The methods are forced inline so that, inside `run`, the AVX2 functions can be inlined in turn.
impl Kernel for Avx2 {
    type Permutation = [Sources; 8];

    fn prepare(self, sources: impl Iterator<Item = usize>) -> [Sources; 8] {
        let (bytes, masks) = ([NO_BYTE; _], [1; _]);
        let mut permutation = [Sources { bytes, masks }; _];
        for (bit, source) in sources.enumerate() {
            permutation[bit % 8].bytes[bit / 8] = (source / 8).to_le_bytes()[0];
            permutation[bit % 8].masks[bit / 8] = 1 << (source % 8);
        }
        permutation
    }

    #[inline(always)]
    fn permute(self, permutation: &[Sources; 8], source: &[Lane], target: &mut [Lane]) {
        // SAFETY: `self` exists only where the processor has AVX2.
        unsafe { permute(permutation, source, target) }
    }

    #[inline(always)]
    fn transpose(self, source: &[Lane], target: &mut [Lane]) {
        // SAFETY: as above.
        unsafe { transpose(source, target) }
    }

    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,popcnt")]
        fn run<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` exists only where the processor has both.
        unsafe { run(work) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn permute(permutation: &[Sources; 8], source: &[Lane], target: &mut [Lane]) {
    let steps = permutation.map(|step| (vector([step.bytes; 2]), vector([step.masks; 2])));
    for (target, &source) in target
        .as_chunks_mut()
        .0
        .iter_mut()
        .zip(source.as_chunks().0)
    {
        let mut permuted = _mm256_setzero_si256();
        for (bytes, masks) in steps {
            let bits = _mm256_and_si256(_mm256_shuffle_epi8(vector(source), bytes), masks);
            // The mean with 0 or 255 shifts a byte down, and brings the new bit in at the top.
            permuted = _mm256_avg_epu8(permuted, _mm256_cmpeq_epi8(bits, masks));
        }
        *target = pair(permuted);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn transpose(source: &[Lane], target: &mut [Lane]) {
    let targets = target.as_chunks_mut::<BLOCK>().0;
    for (target, source) in targets.iter_mut().zip(source.as_chunks::<BLOCK>().0) {
        for (i, target) in target.as_chunks_mut().0.iter_mut().enumerate() {
            let mut gathered = _mm256_setzero_si256();
            for (&lane, shuffles) in source.iter().zip(&TRANSPOSITION) {
                let bytes = vector(shuffles.as_chunks().0[i]);
                gathered = _mm256_or_si256(gathered, _mm256_shuffle_epi8(vector([lane; 2]), bytes));
            }
            *target = pair(gathered);
        }
    }
}

#[inline]
#[expect(unsafe_code, reason = "the standard library has no such conversion")]
fn vector(pair: [Lane; 2]) -> __m256i {
    // SAFETY: both are 32 bytes, of which every value is valid.
    unsafe { std::mem::transmute(pair) }
}

#[inline]
#[expect(unsafe_code, reason = "the standard library has no such conversion")]
fn pair(vector: __m256i) -> [Lane; 2] {
    // SAFETY: both are 32 bytes, of which every value is valid.
    unsafe { std::mem::transmute(vector) }
}
