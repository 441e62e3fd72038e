//! The saved form of a [`DistanceTable`](super::DistanceTable), which `docs/formats.md` specifies.
//!
//! Each state is a root or a neighbour of an earlier one, and carries part of the fingerprint so far.
//! So loading stops at the first state whose moves differ, before it would hand the puzzle a state
//! from other rules, on which that might panic.
//!
//! A fingerprint follows the file's own order of states, takes moves in any order, and knows a state
//! by its encoding and not by `Hash`. So it is the same on every target, however a table is built.

use std::convert::Infallible;

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

use super::origin::Origin;
use crate::collections::Id;
use crate::engine::moves::{each_child, stored_form};
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::tables::file::Format;
use crate::tables::hash::hash;

/// The header holds the length of the payload. Version 1 differs only in its [`Listing`]s.
pub(super) const FORMAT: Format<8> = Format {
    magic: *b"FEWESTDT",
    version: 2,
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

/// Which moves of each state a fingerprint covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Listing {
    /// Every move out of it, in a table from starts. In version 1 from goals, every move into it.
    All,
    /// The cheapest move from each predecessor. That is all that distances depend on, so it does not
    /// matter how often a predecessor is listed.
    Cheapest,
    /// In version 1, for `undirected`: each move out of it, at the cost of the cheapest move back.
    Back,
    /// In version 1, for `undirected`: each move out of it, at its own cost. Distances by cost that
    /// were found so are right only if the way back costs the same.
    Out(Metric),
}

impl Summary {
    /// The listing that is written.
    pub(super) fn listing(&self) -> Listing {
        if self.is_from_goals {
            Listing::Cheapest
        } else {
            Listing::All
        }
    }

    /// The listings that a file of this `version` may have. It does not say which.
    pub(super) fn listings(&self, version: u32) -> Vec<Listing> {
        if version == 1 && self.is_from_goals {
            vec![Listing::All, Listing::Back, Listing::Out(self.metric())]
        } else {
            vec![self.listing()]
        }
    }

    pub(super) fn metric(&self) -> Metric {
        if self.counts_moves {
            Metric::Moves
        } else {
            Metric::Cost
        }
    }
}

impl Listing {
    /// Calls `visit` with each neighbour of `state` and the cost between them. `false` if these moves
    /// cannot stand for the puzzle's predecessors, so that a table of them would be wrong.
    #[inline]
    pub(super) fn each<P: Puzzle>(
        self,
        puzzle: &P,
        origin: &Origin<P>,
        state: &P::State,
        visit: &mut dyn FnMut(P::State, Cost),
    ) -> bool {
        if let Self::All | Self::Cheapest = self {
            origin.each_neighbour(puzzle, state, visit);
            return true;
        }
        let moves = children(puzzle, state);
        let mut fits = true;
        origin.each_neighbour(puzzle, state, &mut |parent, _| {
            fits &= least_cost(&moves, &parent).is_some();
        });
        for (child, cost) in &moves {
            let back = least_cost(&children(puzzle, child), state);
            if self == Self::Out(Metric::Cost) {
                fits &= back.is_none() || back == least_cost(&moves, child);
            }
            let listed = if self == Self::Back {
                back
            } else {
                Some(*cost)
            };
            if let Some(cost) = listed {
                visit(child.clone(), cost);
            }
        }
        fits
    }
}

fn children<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<(P::State, Cost)> {
    let mut children = Vec::new();
    let Ok(()) = each_child(puzzle, state, Metric::Cost, |_, child, cost| {
        children.push((child, cost));
        Ok::<_, Infallible>(())
    });
    children
}

fn least_cost<S: Eq>(moves: &[(S, Cost)], to: &S) -> Option<Cost> {
    let costs = moves.iter().filter(|mv| mv.0 == *to).map(|mv| mv.1);
    costs.min()
}

/// The hash of the goals or the starts, in whatever order they come.
pub(super) fn hash_roots<P: Puzzle<State: Serialize>>(puzzle: &P, origin: &Origin<P>) -> u64 {
    let mut keys: Vec<_> = match origin {
        Origin::Goals { goals, .. } => goals(puzzle).map(|goal| key(puzzle, &goal)).collect(),
        Origin::Starts(starts) => starts.iter().map(|start| key(puzzle, start)).collect(),
    };
    keys.sort_unstable();
    keys.dedup();
    keys.into_iter().fold(0, |all, key| hash([all, key, 0]))
}

/// The hash of the roots, and of the rules of the states so far.
pub(super) struct Fingerprint<'a, P: Puzzle> {
    puzzle: &'a P,
    origin: &'a Origin<P>,
    pub listing: Listing,
    pub value: u64,
    pub has_free_move: bool,
    /// Whether the listing has stood for the puzzle's predecessors so far.
    fits: bool,
    /// The keys and costs of one state's neighbours, kept for the allocation.
    moves: Vec<(u64, Cost)>,
}

impl<'a, P: Puzzle<State: Serialize>> Fingerprint<'a, P> {
    pub(super) fn new(puzzle: &'a P, origin: &'a Origin<P>, listing: Listing, roots: u64) -> Self {
        Self {
            puzzle,
            origin,
            listing,
            value: roots,
            has_free_move: false,
            fits: true,
            moves: Vec::new(),
        }
    }

    /// The value with the goal status and the moves of one more state.
    #[inline]
    pub(super) fn with(&mut self, state: &P::State) -> u64 {
        let Self { puzzle, moves, .. } = self;
        moves.clear();
        let note = &mut |neighbour, cost| moves.push((key(*puzzle, &neighbour), cost));
        self.fits &= self.listing.each(*puzzle, self.origin, state, note);
        if self.listing == Listing::Cheapest && may_repeat_a_key(moves) {
            moves.sort_unstable();
            moves.dedup_by_key(|mv| mv.0);
        }
        self.has_free_move |= moves.iter().any(|mv| mv.1 == 0);
        let hashes = moves.iter().map(|&(key, cost)| hash([key, cost, 0]));
        let sum = hashes.fold(0, u64::wrapping_add);
        hash([self.value, sum, puzzle.is_goal(state).into()])
    }

    /// The part that each state carries.
    pub(super) fn stub(&self) -> [u8; 2] {
        let [low, high, ..] = self.value.to_le_bytes();
        [low, high]
    }

    /// Whether a file with these `lowest` bytes of a fingerprint is right for the puzzle so far.
    #[inline]
    pub(super) fn agrees(&self, lowest: &[u8]) -> bool {
        self.fits && self.value.to_le_bytes().starts_with(lowest)
    }
}

/// `false` if the keys all differ in their lowest 12 bits, as those of a few dozen moves mostly do.
/// Sorting 18 keys for every state would double the time of loading.
#[inline]
fn may_repeat_a_key(moves: &[(u64, Cost)]) -> bool {
    let mut seen = [0_u64; 64];
    moves.iter().any(|&(key, _)| {
        let word = &mut seen[(key / 64 % 64) as usize];
        let before = *word;
        *word |= 1 << (key % 64);
        *word == before
    })
}

/// A state that has no encoding is in no saved table, so any key does for it.
#[inline]
fn key<P: Puzzle<State: Serialize>>(puzzle: &P, state: &P::State) -> u64 {
    postcard::serialize_with_flavor(&*stored_form(puzzle, state), Fnv(Fnv::BASIS)).unwrap_or(0)
}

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
