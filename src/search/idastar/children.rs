//! Which children a node has, and the loop that makes them for a batch.

use super::stack::NodeOf;
use crate::budget::Budget;
use crate::engine::{Learned, Task};
use crate::{Cost, Heuristic, Puzzle};

/// What a walk goes by.
pub(crate) struct Rules<'r, P, H: ?Sized, B> {
    pub puzzle: &'r P,
    pub heuristic: &'r H,
    pub branching: &'r B,
}

impl<'r, P, H: ?Sized, B> Rules<'r, P, H, B> {
    pub(crate) fn new(puzzle: &'r P, heuristic: &'r H, branching: &'r B) -> Self {
        Self {
            puzzle,
            heuristic,
            branching,
        }
    }
}

impl<P, H: ?Sized, B> Clone for Rules<'_, P, H, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P, H: ?Sized, B> Copy for Rules<'_, P, H, B> {}

/// Which children a walk visits.
pub(crate) trait Branching<P: Puzzle> {
    /// Whether an automaton may drop moves.
    const IS_PRUNED: bool = true;
    /// Whether [`is_cut`](Self::is_cut) is ever true.
    const CUTS: bool = false;
    /// Whether each move counts 1, whatever it costs. The puzzle's automaton is then of no use.
    const COUNTS_MOVES: bool = false;

    /// The pruning that takes the place of the puzzle's automaton.
    fn learned(&self) -> Option<&Learned> {
        None
    }

    /// Whether a node within the bound is left out all the same.
    fn is_cut(&self, _: &P, _: &P::State, _: Cost) -> bool {
        false
    }
}

/// The moves that the learned automaton keeps, or else the puzzle's.
pub(crate) struct Pruned<'l>(pub Option<&'l Learned>);

/// Every move.
pub(super) struct Unpruned;

impl<'l> Pruned<'l> {
    pub(super) fn by(task: Task<'l, impl Puzzle>) -> Self {
        Self(task.learned.map(|learned| &**learned))
    }
}

impl<P: Puzzle> Branching<P> for Pruned<'_> {
    fn learned(&self) -> Option<&Learned> {
        self.0
    }
}

impl<P: Puzzle> Branching<P> for Unpruned {
    const IS_PRUNED: bool = false;
}

/// An automaton that drops moves, and gives each of the others the history that it leads to.
pub(super) trait Pruner: Copy {
    /// Prunes a list that has an item for each move.
    fn keep<T>(self, _: u32, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = (T, u32)> {
        items.into_iter().map(|item| (item, 0))
    }

    fn moves<P: Puzzle>(
        self,
        puzzle: &P,
        state: &P::State,
        history: u32,
    ) -> impl IntoIterator<Item = (P::Move, u32)> {
        self.keep(history, puzzle.moves(state))
    }
}

/// The puzzle's own automaton.
#[derive(Clone, Copy)]
pub(super) struct ByPuzzle;

impl Pruner for () {}

impl Pruner for ByPuzzle {
    #[inline]
    fn moves<P: Puzzle>(
        self,
        puzzle: &P,
        state: &P::State,
        history: u32,
    ) -> impl IntoIterator<Item = (P::Move, u32)> {
        puzzle.pruned_moves(state, history)
    }
}

impl Pruner for &Learned {
    #[inline]
    fn keep<T>(
        self,
        history: u32,
        items: impl IntoIterator<Item = T>,
    ) -> impl Iterator<Item = (T, u32)> {
        Learned::keep(self, history, items)
    }
}

/// Writes the children of `batch` over the first nodes of `room`, and counts them. `None` if they
/// do not fit.
#[inline(never)]
pub(super) fn generate<P: Puzzle, H: Heuristic<P> + ?Sized, B: Branching<P>>(
    puzzle: &P,
    heuristic: &H,
    pruner: impl Pruner,
    batch: &[u32],
    parents: &[NodeOf<P, H::Memo>],
    room: &mut [NodeOf<P, H::Memo>],
    budget: &mut Budget,
) -> Option<usize> {
    let capacity = room.len();
    let mut room = room.iter_mut();
    for &number in batch {
        let parent = &parents[number as usize];
        let from = &parent.state;
        let mut write = |mv, history, state: P::State, cost| {
            let cost = if B::COUNTS_MOVES { 1 } else { cost };
            let Some(g) = parent.g.checked_add(cost) else {
                budget.ceiling.drop_path();
                return Some(());
            };
            let child = room.next()?;
            let old_bytes = puzzle.heap_bytes(&child.state);
            budget.memory.exchange(old_bytes, puzzle.heap_bytes(&state));
            child.memo = parent.memo;
            heuristic.update(puzzle, &mut child.memo, from, mv, &state);
            child.state = state;
            child.g = g;
            child.history = history;
            child.parent = number;
            child.mv = Some(mv);
            child.undo = puzzle.undo(from, mv);
            Some(())
        };
        if let Some(children) = puzzle.list_children(from) {
            for ((mv, state, cost), history) in pruner.keep(parent.history, children) {
                if Some(mv) != parent.undo {
                    write(mv, history, state, cost)?;
                }
            }
        } else {
            for (mv, history) in pruner.moves(puzzle, from, parent.history) {
                if Some(mv) != parent.undo {
                    write(mv, history, puzzle.apply(from, mv), puzzle.cost(from, mv))?;
                }
            }
        }
    }
    Some(capacity - room.len())
}
