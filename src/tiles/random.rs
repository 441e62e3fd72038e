//! Random solvable boards.

use rand_pcg::{Pcg32, rand_core::Rng};

use super::{Board, board::parity};

/// The default stream of PCG's reference implementation. Every seed's board depends on it.
const STREAM: u64 = 0x0a02_bdbf_7bb3_c0a7;

impl Board {
    /// A board drawn uniformly from those that can reach `goal`, the goal itself included.
    ///
    /// The same goal and seed give the same board on every platform. Seeds need not be random
    /// themselves: `0..n` will do for a batch.
    ///
    /// ```
    /// use fewest::tiles::Board;
    ///
    /// let goal: Board = "123804765".parse()?;
    /// assert!(Board::random(&goal, 7).can_reach(&goal));
    /// # Ok::<(), fewest::tiles::ParseBoardError>(())
    /// ```
    #[must_use]
    pub fn random(goal: &Self, seed: u64) -> Self {
        let mut rng = Pcg32::new(seed, STREAM);
        let size = goal.size();
        let mut tiles: Box<[u8]> = goal.tiles().into();
        for (cell, choices) in (1..tiles.len()).zip(2..) {
            tiles.swap(cell, below(&mut rng, choices) as usize);
        }
        if parity(size, &tiles) != parity(size, goal.tiles()) {
            // Swapping two tiles pairs each unsolvable board with one solvable board.
            let first = if tiles[..2].contains(&0) { 2 } else { 0 };
            tiles.swap(first, first + 1);
        }
        Self::from_permutation(size, tiles)
    }
}

/// A uniform number in `0..bound`. Draws from the last, incomplete run of `bound` are rejected.
fn below(rng: &mut Pcg32, bound: u32) -> u32 {
    let limit = u32::MAX - u32::MAX % bound;
    loop {
        let draw = rng.next_u32();
        if draw < limit {
            return draw % bound;
        }
    }
}
