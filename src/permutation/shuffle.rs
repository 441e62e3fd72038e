//! A move as a shuffle of bytes: each byte is picked from some place, gains a twist and wraps around.

use std::hint::select_unpredictable;

use super::effect::Effect;
use super::pieces::{Set, UNORIENTED};

/// What becomes of one byte.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub to: u16,
    pub from: u16,
    pub gain: u8,
    /// 0 for a byte that never wraps.
    pub modulus: u8,
}

/// A move on any processor, for positions of any size. It lists the bytes that change.
pub(super) struct Shuffle(pub Vec<Lane>);

impl Shuffle {
    pub(super) fn new(sets: impl Iterator<Item = Set>, effect: &Effect) -> Self {
        let mut lanes = Vec::new();
        for set in sets {
            for (place, source) in (0..).zip(&effect.0[set.places()]) {
                let from = source.place - set.first_place;
                let lane = |offset, unit| Lane {
                    to: set.first_byte + offset + place,
                    from: set.first_byte + offset + from,
                    gain: source.twist * unit,
                    modulus: set.orientations * unit,
                };
                if set.is_split() {
                    lanes.extend([lane(0, 0), lane(set.len.into(), 1)]);
                } else {
                    lanes.push(lane(0, set.len));
                }
            }
        }
        lanes.retain(|lane| lane.from != lane.to || lane.gain > 0);
        lanes.shrink_to_fit();
        Self(lanes)
    }

    /// Makes the move on `child`, which is a copy of `parent`.
    #[inline]
    pub(super) fn apply(&self, parent: &[u8], child: &mut [u8]) {
        for lane in &self.0 {
            let byte = parent[usize::from(lane.from)];
            let sum = byte.wrapping_add(lane.gain);
            let wrapped = sum.min(sum.wrapping_sub(lane.modulus));
            child[usize::from(lane.to)] = select_unpredictable(byte >= UNORIENTED, byte, wrapped);
        }
    }

    /// The position after the move.
    pub(super) fn child(&self, parent: &[u8]) -> Box<[u8]> {
        let mut child = Box::from(parent);
        self.apply(parent, &mut child);
        child
    }
}
