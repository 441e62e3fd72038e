//! The hash of the rules in a saved table. It goes by the states' encoding and not by `Hash`, so it
//! is the same on every target.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

use super::Origin;
use crate::Puzzle;
use crate::engine::edges::stored_form;
use crate::tables::file::hash;

/// The 64-bit FNV-1a hash of the bytes that it is given.
struct Fnv(u64);

impl Fnv {
    const BASIS: u64 = 0xCBF2_9CE4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01B3;
}

impl Flavor for Fnv {
    type Output = u64;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(Self::PRIME);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0)
    }
}

/// A state that has no encoding is in no saved table, so any value does for it.
#[inline]
fn of_state<P: Puzzle<State: Serialize>>(puzzle: &P, state: &P::State) -> u64 {
    postcard::serialize_with_flavor(&*stored_form(puzzle, state), Fnv(Fnv::BASIS)).unwrap_or(0)
}

/// The rules that have been gone through so far.
#[derive(Clone, Copy)]
pub(super) struct Fingerprint {
    pub value: u64,
    pub has_free_move: bool,
}

impl Fingerprint {
    /// That of the goals or the starts, in whatever order they come.
    pub(super) fn of_roots<P: Puzzle<State: Serialize>>(puzzle: &P, origin: &Origin<P>) -> Self {
        let roots = match origin {
            Origin::Goals { goals, .. } => &goals(puzzle, usize::MAX),
            Origin::Starts(starts) => starts,
        };
        let mut roots: Vec<_> = roots.iter().map(|root| of_state(puzzle, root)).collect();
        roots.sort_unstable();
        roots.dedup();
        Self {
            value: roots.into_iter().fold(0, |all, root| hash([all, root, 0])),
            has_free_move: false,
        }
    }

    /// With the goal status and the moves of one more state.
    #[inline]
    pub(super) fn extended<P: Puzzle<State: Serialize>>(
        mut self,
        puzzle: &P,
        origin: &Origin<P>,
        state: &P::State,
    ) -> Self {
        let mut moves = 0_u64;
        origin.each_neighbour(puzzle, state, &mut |neighbour, cost| {
            moves = moves.wrapping_add(hash([of_state(puzzle, &neighbour), cost, 0]));
            self.has_free_move |= cost == 0;
        });
        self.value = hash([self.value, moves, puzzle.is_goal(state).into()]);
        self
    }
}
