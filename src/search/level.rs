//! The two inner loops of IDA*, which make one level of the stack from a batch of the one above.

use super::Meter;
use crate::{Cost, Heuristic, Puzzle};

#[derive(Clone)]
pub(super) struct Node<S, M, Memo> {
    pub state: S,
    pub memo: Memo,
    pub cost: Cost,
    /// The state of the puzzle's pruning automaton.
    pub history: u32,
    pub parent: u32,
    /// The move that led here, and the one that would take it back.
    pub mv: Option<M>,
    pub undo: Option<M>,
}

pub(super) type NodeOf<P, H> =
    Node<<P as Puzzle>::State, <P as Puzzle>::Move, <H as Heuristic<P>>::Memo>;

/// Which moves a walk tries.
pub(super) trait Branching<P: Puzzle> {
    fn moves(
        &self,
        puzzle: &P,
        state: &P::State,
        history: u32,
    ) -> impl Iterator<Item = (P::Move, u32)>;
}

/// The moves that the puzzle's automaton keeps.
pub(super) struct Pruned;

/// Every move.
pub(super) struct Unpruned;

/// One move, if the automaton keeps it.
#[cfg(feature = "parallel")]
pub(super) struct Only<M>(pub M);

impl<P: Puzzle> Branching<P> for Pruned {
    #[inline]
    fn moves(
        &self,
        puzzle: &P,
        state: &P::State,
        history: u32,
    ) -> impl Iterator<Item = (P::Move, u32)> {
        puzzle.pruned_moves(state, history).into_iter()
    }
}

impl<P: Puzzle> Branching<P> for Unpruned {
    #[inline]
    fn moves(&self, puzzle: &P, state: &P::State, _: u32) -> impl Iterator<Item = (P::Move, u32)> {
        puzzle.moves(state).into_iter().map(|mv| (mv, 0))
    }
}

#[cfg(feature = "parallel")]
impl<P: Puzzle> Branching<P> for Only<P::Move> {
    fn moves(
        &self,
        puzzle: &P,
        state: &P::State,
        history: u32,
    ) -> impl Iterator<Item = (P::Move, u32)> {
        let moves = puzzle.pruned_moves(state, history).into_iter();
        moves.filter(|&(mv, _)| mv == self.0).take(1)
    }
}

/// Writes the children of `batch` over the first nodes of `room`, and counts them. `None` if they
/// do not fit.
#[inline(never)]
pub(super) fn generate<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    heuristic: &H,
    branching: &impl Branching<P>,
    batch: &[u32],
    parents: &[NodeOf<P, H>],
    room: &mut [NodeOf<P, H>],
    meter: &mut Meter,
) -> Option<usize> {
    let capacity = room.len();
    let mut room = room.iter_mut();
    for &id in batch {
        let parent = &parents[id as usize];
        for (mv, history) in branching.moves(puzzle, &parent.state, parent.history) {
            if Some(mv) == parent.undo {
                continue;
            }
            let Some(cost) = parent.cost.checked_add(puzzle.cost(&parent.state, mv)) else {
                meter.drop_path();
                continue;
            };
            let child = room.next()?;
            let state = puzzle.apply(&parent.state, mv);
            meter.exchange(puzzle.heap_bytes(&child.state), puzzle.heap_bytes(&state));
            child.memo = parent.memo;
            heuristic.update(puzzle, &mut child.memo, &parent.state, mv, &state);
            (child.state, child.cost, child.history, child.parent) = (state, cost, history, id);
            (child.mv, child.undo) = (Some(mv), puzzle.undo(&parent.state, mv));
        }
    }
    Some(capacity - room.len())
}

/// Writes the numbers of the `children` that are within `bound` to `open`, the first child being
/// number `first`. Returns how many those are, and the least total cost of the others.
#[inline(never)]
pub(super) fn sift<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    heuristic: &H,
    children: &[NodeOf<P, H>],
    first: u32,
    bound: Cost,
    open: &mut [u32],
    meter: &mut Meter,
) -> (usize, Option<Cost>) {
    let (mut kept, mut least_excess) = (0, Cost::MAX);
    for (child, id) in children.iter().zip(first..) {
        let estimate = heuristic.estimate(puzzle, &child.state, &child.memo);
        let is_huge = (child.cost | estimate) > Cost::MAX / 2;
        if is_huge && meter.add_estimate(child.cost, estimate).is_none() {
            continue;
        }
        let total = child.cost + estimate;
        open[kept] = id;
        kept += usize::from(total <= bound);
        // A total within the bound wraps around, to more than any excess.
        least_excess = least_excess.min(total.wrapping_sub(bound).wrapping_sub(1));
    }
    let beyond = bound.checked_add(least_excess);
    (kept, beyond.and_then(|total| total.checked_add(1)))
}
