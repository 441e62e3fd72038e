//! What one side of bidirectional A* does with a child: relax it, check that the heuristics are
//! consistent on the move to it, and queue it.

use std::ops::Deref;

use crate::budget::Budget;
use crate::collections::{Id, Queue, Store};
use crate::engine::explorer::{Child, Edge, Visitor};
use crate::engine::tree::{Label, Nearest, Tree, relax};
use crate::search::astar::MemoOf;
use crate::{Cost, Heuristic, Limit, Puzzle};

/// The heuristics to the goals and to the starts. As one heuristic, it keeps the memos of both.
#[derive(Clone, Copy, Debug)]
pub(super) struct Both<G, S>(pub G, pub S);

pub(super) type Memos<P, G, S> = (MemoOf<P, G>, MemoOf<P, S>);

type States<P, G, S> = Store<<P as Puzzle>::State, Label<Memos<P, G, S>>>;

impl<P: Puzzle, G, S> Heuristic<P> for Both<G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    type Memo = Memos<P, G, S>;

    fn memo(&self, puzzle: &P, state: &P::State) -> Self::Memo {
        (self.0.memo(puzzle, state), self.1.memo(puzzle, state))
    }

    #[inline(always)]
    fn update(
        &self,
        puzzle: &P,
        memo: &mut Self::Memo,
        parent: &P::State,
        mv: P::Move,
        child: &P::State,
    ) {
        self.0.update(puzzle, &mut memo.0, parent, mv, child);
        self.1.update(puzzle, &mut memo.1, parent, mv, child);
    }

    #[inline(always)]
    fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut Self::Memo, Cost)>) {
        for ((ahead, back), _) in memos {
            self.0
                .prepare(puzzle, &mut std::iter::once((ahead, Cost::MAX)));
            self.1
                .prepare(puzzle, &mut std::iter::once((back, Cost::MAX)));
        }
    }

    #[inline(always)]
    fn estimate(&self, puzzle: &P, state: &P::State, memo: &Self::Memo) -> Cost {
        self.0.estimate(puzzle, state, &memo.0)
    }
}

/// The states of one side that wait.
pub(super) struct Open {
    pub queue: Queue,
    /// No state that waits has a lower priority.
    pub lowest: Cost,
    /// The states that have been improved since the other side was last asked for them.
    pub improved: Vec<Id>,
    pub nearest: Nearest,
    /// An inconsistency that has been met.
    pub fault: Option<String>,
}

impl Open {
    pub(super) fn new() -> Self {
        Self {
            queue: Queue::new(),
            lowest: 0,
            improved: Vec::new(),
            nearest: Nearest::NONE,
            fault: None,
        }
    }
}

pub(super) struct Side<'s, P, G, S> {
    pub puzzle: &'s P,
    pub heuristics: &'s Both<G, S>,
    pub is_forward: bool,
    pub open: &'s mut Open,
    /// The cost of the best meeting so far.
    pub best: Option<Cost>,
    /// The last parent, with its [`estimates`](Self::estimates).
    pub parent: (Id, [Cost; 2]),
}

impl<P: Puzzle, G, S> Side<'_, P, G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    /// The estimates of the way ahead of a state, and of the way back to this side's own end.
    /// That `to_goal` may be known.
    #[inline(always)]
    fn estimates(&self, store: &States<P, G, S>, id: Id, to_goal: Option<Cost>) -> [Cost; 2] {
        let (Both(ahead, to_start), state, memo) =
            (self.heuristics, store.state(id), store.label(id).memo);
        let to_goal = to_goal.unwrap_or_else(|| ahead.estimate(self.puzzle, state, &memo.0));
        let to_start = to_start.estimate(self.puzzle, state, &memo.1);
        if self.is_forward {
            [to_goal, to_start]
        } else {
            [to_start, to_goal]
        }
    }

    pub(super) fn plant(
        &mut self,
        tree: &mut Tree<P, Memos<P, G, S>>,
        root: &P::State,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let id = tree.plant(self.puzzle, self.heuristics, root, budget)?.id;
        let estimates @ [_, back] = self.estimates(&tree.store, id, None);
        if back != 0 {
            let (name, end) = if self.is_forward {
                ("to_start", "start")
            } else {
                ("to_goal", "goal")
            };
            self.open.fault = Some(format!("`{name}` is {back} at a {end}, not 0"));
        }
        self.push(id, 0, estimates, budget)
    }

    /// Queues a state, unless no better solution through it is possible or allowed.
    #[inline(always)]
    fn push(
        &mut self,
        id: Id,
        cost: Cost,
        [ahead, back]: [Cost; 2],
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        self.open.nearest.offer(id, ahead);
        let total = budget.ceiling.add_estimate(cost, ahead);
        let Some(total) = total.filter(|&total| self.best.is_none_or(|best| total < best)) else {
            return Ok(());
        };
        budget.memory.push(&mut self.open.improved, id)?;
        let priority = total.saturating_add(cost.saturating_sub(back));
        self.open
            .queue
            .push(priority, ahead, id, &mut budget.memory)
    }

    /// Notes that a move of this `length` changes an estimate by more, between these two `values`.
    #[cold]
    fn note_fault(&mut self, is_ahead: bool, length: Cost, [high, low]: [Cost; 2]) {
        let (name, change) = if is_ahead == self.is_forward {
            ("to_goal", format!("lowers it from {high} to {low}"))
        } else {
            ("to_start", format!("raises it from {low} to {high}"))
        };
        (self.open.fault).get_or_insert(format!(
            "`{name}` is not consistent: a move that costs {length} {change}"
        ));
    }
}

impl<P: Puzzle, G, S> Visitor<P, Label<Memos<P, G, S>>> for Side<'_, P, G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    const USES_MOVES: bool = size_of::<Memos<P, G, S>>() > 0;
    const BRANCHES: bool = true;

    #[inline(always)]
    fn came_from(label: &Label<Memos<P, G, S>>) -> Id {
        label.parent()
    }

    #[inline(always)]
    fn label(
        &mut self,
        edge: Edge<P::Move>,
        parent: impl FnOnce() -> Label<Memos<P, G, S>>,
        budget: &mut Budget,
    ) -> Option<Label<Memos<P, G, S>>> {
        parent().extended(edge, &mut budget.ceiling)
    }

    #[inline(always)]
    fn visit(
        &mut self,
        _: &P,
        store: &mut States<P, G, S>,
        mut child: Child<P, Label<Memos<P, G, S>>>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let (puzzle, parent, length) = (self.puzzle, child.edge.parent, child.edge.length);
        if !self.is_forward && child.seen.is_new {
            // Memos are updated by a legal move from the parent to the child.
            let (from, to) = (store.state(parent), store.state(child.seen.id));
            let is_legal = |&undo: &P::Move| puzzle.moves(from).into_iter().any(|mv| mv == undo);
            child.edge.mv = child
                .edge
                .mv
                .and_then(|mv| puzzle.undo(to, mv))
                .filter(is_legal);
        }
        let (id, improved) = (child.seen.id, relax(puzzle, self.heuristics, store, &child));
        if self.parent.0 != parent {
            self.parent = (parent, self.estimates(store, parent, None));
        }
        let ([was_ahead, was_back], [ahead, back]) = (
            self.parent.1,
            self.estimates(store, id, improved.map(|child| child.estimate)),
        );
        if was_ahead > ahead.saturating_add(length) {
            self.note_fault(true, length, [was_ahead, ahead]);
        } else if back > was_back.saturating_add(length) {
            self.note_fault(false, length, [back, was_back]);
        }
        if let Some(improved) = improved {
            self.push(id, improved.cost, [ahead, back], budget)?;
        }
        Ok(())
    }
}
