//! Which moves a depth-first search tries.

use std::sync::Arc;

/// The history that a move leads to if it is not to be tried.
pub(crate) const REDUNDANT: u32 = u32::MAX;

/// Until an iteration expands so many nodes, IDA* may yet prove a small puzzle unsolvable.
const EXHAUSTIBLE_WORK: u64 = 1 << 12;

/// An automaton over the moves so far, which drops sequences that only repeat the effect of others. Its
/// state is a node's *history*. A search that stores its states meets each once without it.
#[derive(Clone, Debug)]
pub(crate) enum Pruning {
    /// Every move is tried.
    Off,
    /// The puzzle's [`pruned_moves`](crate::Puzzle::pruned_moves).
    ByPuzzle,
    Learned(Arc<Learned>),
}

impl Pruning {
    pub(crate) fn learned(&self) -> Option<&Learned> {
        match self {
            Self::Learned(learned) => Some(learned),
            Self::Off | Self::ByPuzzle => None,
        }
    }
}

/// What [`Search::learn_pruning`](crate::Search::learn_pruning) has found.
#[derive(Debug)]
pub(crate) struct Learned {
    /// How many moves every state has.
    pub moves: usize,
    /// For each history from 0 on, the history that each move leads to, in move order.
    pub histories: Vec<u32>,
    pub has_free_moves: bool,
    /// Whether all moves cost the same, so that it keeps a solution with the fewest moves too.
    pub has_one_cost: bool,
    /// Whether each move is known to have an inverse.
    pub is_undirected: bool,
}

impl Learned {
    /// The `items`, one for each move, whose moves are tried after `history`, each with the history
    /// that it leads to.
    #[inline(always)]
    pub(crate) fn keep<T>(
        &self,
        history: u32,
        items: impl IntoIterator<Item = T>,
    ) -> impl Iterator<Item = (T, u32)> {
        let row = &self.histories[history as usize * self.moves..][..self.moves];
        let next = |position| row.get(position).copied().unwrap_or(0);
        let items = items.into_iter().enumerate();
        let items = items.map(move |(position, item)| (item, next(position)));
        items.filter(|&(_, next)| next != REDUNDANT)
    }

    /// Whether an iteration does better without a check for cycles, given the work of the last. The
    /// short ones are pruned, and the bound ends the long ones unless they are free.
    pub(crate) fn replaces_cycle_check(&self, last_work: u64) -> bool {
        !self.has_free_moves && last_work >= EXHAUSTIBLE_WORK
    }
}
