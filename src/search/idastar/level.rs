//! The inner loops of IDA*, which make one level of the stack from a batch of the one above.

use super::learned::Learned;
use crate::budget::{Budget, Ceiling};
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

pub(super) type NodeOf<P, Memo> = Node<<P as Puzzle>::State, <P as Puzzle>::Move, Memo>;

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
    /// Whether the puzzle's automaton may drop moves.
    const IS_PRUNED: bool = true;
    /// Whether [`is_cut`](Self::is_cut) is ever true.
    const CUTS: bool = false;

    #[inline(always)]
    fn allows(&self, _: P::Move) -> bool {
        true
    }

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

/// One move, if the automaton keeps it.
pub(super) struct Only<'l, M>(pub M, pub Option<&'l Learned>);

impl<P: Puzzle> Branching<P> for Pruned<'_> {
    fn learned(&self) -> Option<&Learned> {
        self.0
    }
}

impl<P: Puzzle> Branching<P> for Unpruned {
    const IS_PRUNED: bool = false;
}

impl<P: Puzzle> Branching<P> for Only<'_, P::Move> {
    fn learned(&self) -> Option<&Learned> {
        self.1
    }

    fn allows(&self, mv: P::Move) -> bool {
        mv == self.0
    }
}

/// Writes the children of `batch` over the first nodes of `room`, and counts them. `None` if they
/// do not fit. `IS_LEARNED` says whether the branching is, so that other searches pay nothing for it.
#[inline(never)]
pub(super) fn generate<
    P: Puzzle,
    H: Heuristic<P> + ?Sized,
    B: Branching<P>,
    const IS_LEARNED: bool,
>(
    puzzle: &P,
    heuristic: &H,
    branching: &B,
    batch: &[u32],
    parents: &[NodeOf<P, H::Memo>],
    room: &mut [NodeOf<P, H::Memo>],
    budget: &mut Budget,
) -> Option<usize> {
    let capacity = room.len();
    let mut room = room.iter_mut();
    for &id in batch {
        let parent = &parents[id as usize];
        let from = &parent.state;
        let is_tried = |mv| Some(mv) != parent.undo && branching.allows(mv);
        let mut write = inlined(
            #[inline(always)]
            |mv, history, state: P::State, step| {
                let Some(cost) = parent.cost.checked_add(step) else {
                    budget.ceiling.drop_path();
                    return Some(());
                };
                let child = room.next()?;
                (budget.memory)
                    .exchange(puzzle.heap_bytes(&child.state), puzzle.heap_bytes(&state));
                child.memo = parent.memo;
                heuristic.update(puzzle, &mut child.memo, from, mv, &state);
                (child.state, child.cost, child.history, child.parent) = (state, cost, history, id);
                (child.mv, child.undo) = (Some(mv), puzzle.undo(from, mv));
                Some(())
            },
        );
        if IS_LEARNED && let Some(learned) = branching.learned() {
            if let Some(children) = puzzle.list_children(from) {
                for ((mv, state, step), history) in learned.keep(parent.history, children) {
                    if is_tried(mv) {
                        write(mv, history, state, step)?;
                    }
                }
                continue;
            }
            for (mv, history) in learned.keep(parent.history, puzzle.moves(from)) {
                if is_tried(mv) {
                    write(mv, history, puzzle.apply(from, mv), puzzle.cost(from, mv))?;
                }
            }
        } else if let Some(children) = puzzle.list_children(from) {
            for (mv, state, step) in children {
                if is_tried(mv) {
                    write(mv, 0, state, step)?;
                }
            }
        } else if B::IS_PRUNED {
            for (mv, history) in puzzle.pruned_moves(from, parent.history) {
                if is_tried(mv) {
                    write(mv, history, puzzle.apply(from, mv), puzzle.cost(from, mv))?;
                }
            }
        } else {
            for mv in puzzle.moves(from).into_iter().filter(|&mv| is_tried(mv)) {
                write(mv, 0, puzzle.apply(from, mv), puzzle.cost(from, mv))?;
            }
        }
    }
    Some(capacity - room.len())
}

/// A closure can carry an attribute only as an argument.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}

/// Lets the heuristic work on all `children` at once.
#[inline]
pub(super) fn prepare<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    heuristic: &H,
    children: &mut [NodeOf<P, H::Memo>],
    bound: Cost,
) {
    let mut memos =
        (children.iter_mut()).map(|child| (&mut child.memo, bound.saturating_sub(child.cost)));
    heuristic.prepare(puzzle, &mut memos);
}

/// Writes the numbers of the `children` that are within `bound` to `open`, the first child being
/// number `first`. Returns how many those are, and the least total cost of the others.
#[inline(never)]
pub(super) fn sift<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    heuristic: &H,
    children: &[NodeOf<P, H::Memo>],
    first: u32,
    bound: Cost,
    open: &mut [u32],
    ceiling: &mut Ceiling,
) -> (usize, Option<Cost>) {
    let (mut kept, mut least_excess) = (0, Cost::MAX);
    for (child, id) in children.iter().zip(first..) {
        let estimate = heuristic.estimate(puzzle, &child.state, &child.memo);
        let is_huge = (child.cost | estimate) > Cost::MAX / 2;
        if is_huge && ceiling.add_estimate(child.cost, estimate).is_none() {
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
