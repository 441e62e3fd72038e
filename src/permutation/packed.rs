//! The puzzle as the solver searches it: positions of a fixed width, and pruning of its own.

use std::hash::Hash;
use std::sync::OnceLock;

use super::Turn;
use super::pieces::Stock;
use super::puzzle::{Mechanism, solved_bytes};
use super::shuffle::Shuffle;
use super::vector::{BLOCK, Blocks, VectorShuffle};
use crate::budget::Budget;
use crate::pruning::{self, LearnError, REDUNDANT};
use crate::{Limit, Puzzle, Reversible};

/// Learning tries sequences of the greatest length of which there are at most so many.
const MAX_SEQUENCES: usize = 200_000;
/// With one move or two, that would be longer than any solution that needs it.
const MAX_LENGTH: u32 = 12;
/// If learning takes more memory, or its result more than one part in so many of that, it tries
/// shorter sequences.
const LEARNING_BYTES: usize = 32 << 20;
const MENU_PARTS: usize = 4;

/// A way to hold a position.
pub(super) trait Form: Clone + Eq + Hash + Send + Sync {
    type Vector: Sync;

    fn pack(bytes: &[u8]) -> Self;

    /// The move in vector instructions, if there are any for this form and this processor.
    fn vectorise(shuffle: &Shuffle) -> Option<Self::Vector>;

    fn by_vector(&self, vector: &Self::Vector) -> Self;

    fn by_shuffle(&self, shuffle: &Shuffle) -> Self;

    fn heap_bytes(&self) -> usize;
}

impl<const N: usize> Form for Blocks<N> {
    type Vector = VectorShuffle<N>;

    fn pack(bytes: &[u8]) -> Self {
        let mut blocks = [[0; BLOCK]; N];
        blocks.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
        Self(blocks)
    }

    fn vectorise(shuffle: &Shuffle) -> Option<Self::Vector> {
        VectorShuffle::new(shuffle)
    }

    #[inline]
    fn by_vector(&self, vector: &Self::Vector) -> Self {
        vector.apply(self)
    }

    // Out of line, it leaves the vector move's child in registers.
    #[inline(never)]
    fn by_shuffle(&self, shuffle: &Shuffle) -> Self {
        let mut child = *self;
        shuffle.apply(self.0.as_flattened(), child.0.as_flattened_mut());
        child
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Form for Box<[u8]> {
    type Vector = std::convert::Infallible;

    #[inline]
    fn pack(bytes: &[u8]) -> Self {
        bytes.into()
    }

    #[inline]
    fn vectorise(_: &Shuffle) -> Option<Self::Vector> {
        None
    }

    #[inline]
    fn by_vector(&self, vector: &Self::Vector) -> Self {
        match *vector {}
    }

    #[inline]
    fn by_shuffle(&self, shuffle: &Shuffle) -> Self {
        let mut child = self.clone();
        shuffle.apply(self, &mut child);
        child
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.len()
    }
}

/// For each history, the moves that are worth trying, each with the history that it leads to. Lists
/// spare the search a branch for each move that it could not predict.
pub(super) struct Menus(Vec<Box<[(Turn, u32)]>>);

impl Menus {
    /// From a row for each history, with the history that each of `count` moves leads to.
    fn new(histories: &[u32], count: usize) -> Self {
        let menu = |row: &[u32]| {
            let entries = (0..).map(Turn).zip(row.iter().copied()).take(count);
            entries.filter(|&(_, next)| next != REDUNDANT).collect()
        };
        Self(histories.chunks(count.max(1)).map(menu).collect())
    }

    fn bytes(&self) -> usize {
        let menus = self.0.iter().map(|menu| size_of_val(&**menu));
        size_of_val(&*self.0) + menus.sum::<usize>()
    }
}

pub(super) struct Packed<'m, F: Form> {
    mechanism: &'m Mechanism,
    /// One for each move, or none.
    vectors: Vec<F::Vector>,
    solved: F,
    menus: &'m OnceLock<Menus>,
}

impl<'m, F: Form> Packed<'m, F> {
    pub(super) fn new(mechanism: &'m Mechanism, menus: &'m OnceLock<Menus>) -> Self {
        Self {
            mechanism,
            vectors: mechanism.shuffles.iter().map_while(F::vectorise).collect(),
            solved: F::pack(&mechanism.solved),
            menus,
        }
    }

    fn turns(&self) -> impl Iterator<Item = Turn> + use<F> {
        (0..).map(Turn).take(self.mechanism.shuffles.len())
    }

    /// Learns the menus unless they are known, and gives their bytes.
    pub(super) fn prepare(&self, budget: &mut Budget) -> Result<usize, Limit> {
        if let Some(menus) = self.menus.get() {
            return Ok(menus.bytes());
        }
        let menus = self.learn(budget)?;
        Ok(self.menus.get_or_init(|| menus).bytes())
    }

    /// Learns from a position whose pieces all differ. Sequences that agree there have one effect,
    /// and so agree on every position, whichever pieces look alike.
    fn learn(&self, budget: &mut Budget) -> Result<Menus, Limit> {
        let stocks = self.mechanism.stocks.iter();
        let stocks: Vec<_> = stocks.map(|stock| Stock::new(stock.set, "")).collect();
        let distinct = F::pack(&solved_bytes(&stocks));
        let count = self.mechanism.shuffles.len();
        let held = budget.memory.held();
        let room = budget.memory.left().min(LEARNING_BYTES);
        budget.memory.set_limit(held + room);
        let longest = MAX_SEQUENCES.ilog(count.max(2)).clamp(2, MAX_LENGTH);
        for length in (2..=longest as usize).rev() {
            let learned = pruning::learn(self, &distinct, length, budget);
            budget.memory.refund(budget.memory.held() - held);
            match learned.map(|learned| Menus::new(&learned.histories, count)) {
                Ok(menus) if menus.bytes() <= room / MENU_PARTS => return Ok(menus),
                Err(LearnError::Stopped { limit }) if limit != Limit::Memory => return Err(limit),
                _ => {}
            }
        }
        Ok(Menus::new(&vec![0; count.max(1)], count))
    }
}

impl<F: Form> Puzzle for Packed<'_, F> {
    type State = F;
    type Move = Turn;

    #[inline]
    fn moves(&self, _: &F) -> impl IntoIterator<Item = Turn> {
        self.turns()
    }

    #[inline]
    fn apply(&self, position: &F, turn: Turn) -> F {
        match self.vectors.get(usize::from(turn.0)) {
            Some(vector) => position.by_vector(vector),
            None => position.by_shuffle(&self.mechanism.shuffles[usize::from(turn.0)]),
        }
    }

    #[inline]
    fn is_goal(&self, position: &F) -> bool {
        *position == self.solved
    }

    #[inline]
    fn pruned_moves(&self, _: &F, history: u32) -> impl IntoIterator<Item = (Turn, u32)> {
        let menus = self.menus.get().expect("a depth-first search is prepared");
        menus.0[history as usize].iter().copied()
    }

    /// The bound ends every path, and BFS proves a small puzzle unsolvable.
    #[inline]
    fn needs_cycle_check(&self) -> bool {
        false
    }

    #[inline]
    fn heap_bytes(&self, position: &F) -> usize {
        position.heap_bytes()
    }
}

impl<F: Form> Reversible for Packed<'_, F> {
    fn goals(&self) -> impl IntoIterator<Item = F> {
        [self.solved.clone()]
    }

    #[inline]
    fn predecessors(&self, position: &F) -> impl IntoIterator<Item = (F, Turn)> {
        let turns = self.turns().zip(&self.mechanism.inverses);
        turns.map(|(turn, &inverse)| (self.apply(position, turn), inverse))
    }
}
