//! [`Position`]: the state of a permutation puzzle.

use std::hash::{Hash, Hasher};

/// Which piece is in each place of a [`PermutationPuzzle`](super::PermutationPuzzle), and how it is
/// twisted. The puzzle makes positions, and [reads](super::PermutationPuzzle::pieces) them.
#[derive(Clone, Debug)]
pub struct Position {
    pub(super) bytes: Box<[u8]>,
    /// The puzzle whose moves alone have led here from its solved state. It need not test its group.
    pub(super) scrambled_by: Option<usize>,
}

impl PartialEq for Position {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl Eq for Position {}

impl Hash for Position {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(&self.bytes);
    }
}
