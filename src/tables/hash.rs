//! The hash in the fingerprints of saved tables. No other hash is part of a file, so only this one
//! can never change.

/// The finaliser of `SplitMix64` over a weighted sum. It is the same on every target and in every
/// release, which the hashers of libraries do not promise.
#[inline]
pub(crate) fn hash([a, b, c]: [u64; 3]) -> u64 {
    const ODD: [u64; 3] = [
        0x9E37_79B9_7F4A_7C15,
        0xBF58_476D_1CE4_E5B9,
        0x94D0_49BB_1331_11EB,
    ];
    let sum = (a.wrapping_add(1).wrapping_mul(ODD[0]))
        .wrapping_add(b.wrapping_mul(ODD[1]))
        .wrapping_add(c.wrapping_mul(ODD[2]));
    let mixed = (sum ^ sum >> 30).wrapping_mul(ODD[1]);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(ODD[2]);
    mixed ^ mixed >> 31
}
