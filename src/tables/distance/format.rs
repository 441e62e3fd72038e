//! The saved form of a [`DistanceTable`](super::DistanceTable), which `docs/formats.md` specifies.
//!
//! Each state is a root or a neighbour of an earlier one, and carries part of the fingerprint so far.
//! So loading stops at the first state whose moves differ, before it would hand the puzzle a state
//! from other rules, on which that might panic.

use serde::{Deserialize, Serialize};

use crate::Cost;
use crate::collections::Id;
use crate::tables::file::Format;

/// The header holds the length of the payload.
pub(super) const FORMAT: Format<8> = Format {
    magic: *b"FEWESTDT",
    version: 1,
    name: "a saved `DistanceTable`",
};

/// What the payload begins with.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub is_from_goals: bool,
    pub counts_moves: bool,
    /// If there are states beyond it.
    pub radius: Option<Cost>,
    pub roots: u64,
    pub states: Id,
    pub levels: Id,
}

/// The part of a fingerprint that each state carries.
pub(super) fn stub(fingerprint: u64) -> [u8; 2] {
    let [low, high, ..] = fingerprint.to_le_bytes();
    [low, high]
}
