//! The nodes of a depth-first search: the two loops that run over a batch of them, and the path to one.

use super::guide::{CostModel, Guide};
use super::moves::{child_of, cost_of, undo_of};
use super::route::Route;
use crate::budget::{Budget, Ceiling, Stop, owned_bytes};
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};

#[derive(Clone)]
pub(super) struct Node<S, M, Memo> {
    pub state: S,
    pub memo: Memo,
    /// The cost of the way here.
    pub g: Cost,
    /// The state of the pruning automaton.
    pub history: u32,
    /// The number of its parent. A root has its own.
    pub parent: u32,
    /// The move that would lead straight back there.
    pub undo: Option<M>,
}

pub(super) type NodeOf<P, Memo> = Node<<P as Puzzle>::State, <P as Puzzle>::Move, Memo>;

/// Writes the children of the `batch` among these `parents` over the first nodes of `room`, and counts them.
/// `None` if they do not fit. `moves` lists those that are tried after a history, each with the next.
// Out of line, the loop keeps its values in registers.
#[inline(never)]
pub(super) fn generate<
    'n,
    P: Puzzle,
    H: Heuristic<P> + ?Sized,
    I: IntoIterator<Item = (P::Move, u32)>,
>(
    Guide {
        puzzle,
        heuristic,
        costs,
    }: Guide<P, H, impl CostModel>,
    moves: impl Fn(&'n P::State, u32) -> I,
    batch: &[u32],
    parents: &'n [NodeOf<P, H::Memo>],
    room: &mut [NodeOf<P, H::Memo>],
    budget: &mut Budget,
) -> Option<usize> {
    let capacity = room.len();
    let mut room = room.iter_mut();
    for &number in batch {
        let parent = &parents[number as usize];
        let from = &parent.state;
        for (mv, history) in moves(from, parent.history) {
            if parent.undo.as_ref() == Some(&mv) {
                continue;
            }
            let length = costs.metric().length(|| cost_of(puzzle, from, &mv));
            let Some(g) = parent.g.checked_add(length) else {
                budget.ceiling.drop_path();
                continue;
            };
            let child = room.next()?;
            child.undo = undo_of(puzzle, from, &mv);
            let for_memo = (size_of::<H::Memo>() > 0).then(|| mv.clone());
            let state = puzzle.apply(from, mv);
            let memory = &mut budget.memory;
            memory.exchange(
                memory.passing_bytes(puzzle, &child.state),
                memory.passing_bytes(puzzle, &state),
            );
            child.memo = parent.memo;
            if let Some(mv) = for_memo {
                heuristic.update(puzzle, &mut child.memo, from, mv, &state);
            }
            child.state = state;
            child.g = g;
            child.history = history;
            child.parent = number;
        }
    }
    Some(capacity - room.len())
}

/// Lists in `open` the `nodes` whose `f = g + h` is within `bound`, by their numbers, which begin at `first`.
/// Returns how many those are, and the least `f` of the others.
///
/// No processor predicts whether a node is cut off, so this is arithmetic and takes no branch on that.
// Out of line, the loop keeps its values in registers.
#[inline(never)]
pub(super) fn cut_off<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    heuristic: &H,
    nodes: &[NodeOf<P, H::Memo>],
    first: u32,
    bound: Cost,
    open: &mut [u32],
    ceiling: &mut Ceiling,
) -> (usize, Option<Cost>) {
    let mut kept = 0;
    // The least of `f - bound - 1`. Within the bound that wraps round, to more than any beyond it.
    let mut least_excess = Cost::MAX;
    for (node, number) in nodes.iter().zip(first..) {
        let g = node.g;
        let h = heuristic.estimate(puzzle, &node.state, &node.memo);
        let may_overflow = (g | h) > Cost::MAX / 2;
        if may_overflow && ceiling.add_estimate(g, h).is_none() {
            continue;
        }
        let is_cut_off = g + h > bound;
        least_excess = least_excess.min((g + h).wrapping_sub(bound).wrapping_sub(1));
        open[kept] = number;
        kept += usize::from(!is_cut_off);
    }
    let next_bound = bound
        .checked_add(least_excess)
        .and_then(|f| f.checked_add(1));
    (kept, next_bound)
}

/// The way from a root to a node, copied from the stack.
#[derive(Clone)]
pub(crate) struct Path<S> {
    /// The place of the root.
    pub start: usize,
    /// The nodes, from the root on.
    pub stages: Vec<Stage<S>>,
}

#[derive(Clone)]
pub(crate) struct Stage<S> {
    pub state: S,
    pub g: Cost,
    pub history: u32,
    /// How many earlier moves of its parent lead to the same state at the same cost.
    pub twins: u32,
}

impl<S: Clone + Eq> Path<S> {
    /// The way to one of the `nodes`.
    pub(super) fn to<M, Memo>(nodes: &[Node<S, M, Memo>], mut number: usize) -> Self {
        let mut stages = Vec::new();
        loop {
            let node = &nodes[number];
            let earlier = nodes[..number].iter().zip(0..number).rev();
            let siblings = earlier.take_while(|&(other, at)| {
                other.parent == node.parent && at != other.parent as usize
            });
            let twins =
                siblings.filter(|(other, _)| other.g == node.g && other.state == node.state);
            stages.push(Stage {
                state: node.state.clone(),
                g: node.g,
                history: node.history,
                twins: twins.fold(0, |count, _| count + 1),
            });
            if node.parent as usize == number {
                stages.reverse();
                return Self {
                    start: number,
                    stages,
                };
            }
            number = node.parent as usize;
        }
    }

    /// The `g` of its last node.
    pub(crate) fn cost(&self) -> Cost {
        self.stages.last().map_or(0, |stage| stage.g)
    }

    /// Whether it is the same way as an `other`, however each was pruned.
    pub(crate) fn has_moves_of(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|path| {
            path.stages
                .iter()
                .map(|stage| (&stage.state, stage.g, stage.twins))
        });
        ours.eq(theirs)
    }

    /// The memory that it owns.
    pub(crate) fn bytes(&self, puzzle: &impl Puzzle<State = S>) -> usize {
        let owned = self
            .stages
            .iter()
            .map(|stage| owned_bytes(puzzle, &stage.state));
        self.stages.capacity() * size_of::<Stage<S>>() + owned.sum::<usize>()
    }

    /// Its moves, found again among the legal ones. `g` was counted in this `metric`.
    pub(crate) fn route<P: Puzzle<State = S>>(
        &self,
        puzzle: &P,
        metric: Metric,
    ) -> Result<Route<P::Move>, Stop> {
        let mut route = Route::at(self.start, self.stages.len() - 1);
        for (from, to) in self.stages.iter().zip(&self.stages[1..]) {
            let cost = |mv: &P::Move| cost_of(puzzle, &from.state, mv);
            let fits = |mv: &P::Move| {
                *child_of(puzzle, &from.state, mv) == to.state
                    && metric.length(|| cost(mv)) == to.g - from.g
            };
            let mut moves = puzzle.moves(&from.state).into_iter().filter(fits);
            let mv = moves.nth(to.twins as usize).ok_or(Stop::LostMove)?;
            let cost = cost(&mv);
            route.push(mv, cost)?;
        }
        route.is_solved = self
            .stages
            .last()
            .is_some_and(|last| puzzle.is_goal(&last.state));
        Ok(route)
    }
}
