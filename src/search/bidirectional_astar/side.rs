//! One side of bidirectional A*: its open states, and the check that the heuristics are consistent on
//! each move that it takes.

use std::ops::Deref;

use crate::budget::Budget;
use crate::collections::{Id, NO_ID, Queue};
use crate::engine::guide::Nearest;
use crate::engine::measure::Measure;
use crate::engine::tree::{Labelled, Relaxed};
use crate::search::astar::MemoOf;
use crate::{Cost, Heuristic, Limit, Puzzle};

/// The heuristics to the goals and to the starts. As one heuristic, it keeps the memos of both.
#[derive(Clone, Copy, Debug)]
pub(super) struct Both<G, S>(pub G, pub S);

pub(super) type Memos<P, G, S> = (MemoOf<P, G>, MemoOf<P, S>);

impl<P: Puzzle, G, S> Heuristic<P> for Both<G, S>
where
    G: Deref<Target: Heuristic<P>>,
    S: Deref<Target: Heuristic<P>>,
{
    type Memo = Memos<P, G, S>;

    fn memo(&self, puzzle: &P, state: &P::State) -> Self::Memo {
        (self.0.memo(puzzle, state), self.1.memo(puzzle, state))
    }

    #[inline]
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

    #[inline]
    fn prepare(&self, puzzle: &P, memos: &mut dyn Iterator<Item = (&mut Self::Memo, Cost)>) {
        for ((ahead, back), _) in memos {
            self.0
                .prepare(puzzle, &mut std::iter::once((ahead, Cost::MAX)));
            self.1
                .prepare(puzzle, &mut std::iter::once((back, Cost::MAX)));
        }
    }

    #[inline]
    fn estimate(&self, puzzle: &P, state: &P::State, memo: &Self::Memo) -> Cost {
        self.0.estimate(puzzle, state, &memo.0)
    }
}

/// The estimates of the way ahead of a state, and of the way back to its side's own end.
#[derive(Clone, Copy)]
struct Estimates {
    ahead: Cost,
    back: Cost,
}

pub(super) struct Side {
    is_forward: bool,
    pub queue: Queue,
    /// No state that waits has a lower priority.
    pub lowest: Cost,
    /// The states that have been improved since the other side was last asked for them.
    pub improved: Vec<Id>,
    pub nearest: Nearest,
    /// An inconsistency that has been met.
    pub fault: Option<String>,
    /// The last parent, and its estimates.
    parent: (Id, Estimates),
}

impl Side {
    pub(super) fn new(is_forward: bool, budget: &mut Budget) -> Result<Self, Limit> {
        Ok(Self {
            is_forward,
            queue: Queue::new(&mut budget.memory)?,
            lowest: 0,
            improved: Vec::new(),
            nearest: Nearest::NONE,
            fault: None,
            parent: (NO_ID, Estimates { ahead: 0, back: 0 }),
        })
    }

    /// Checks the move to a state, or that a root is at 0. Then queues the state if it has been opened,
    /// unless no solution through it is possible, allowed, or cheaper than the `best` so far.
    #[inline(always)]
    pub(super) fn visit<P: Puzzle, G, S>(
        &mut self,
        (puzzle, heuristics, measure): (&P, &Both<G, S>, impl Measure),
        store: &Labelled<P::State, Memos<P, G, S>>,
        Relaxed {
            id, parent, g, h, ..
        }: Relaxed,
        best: Option<Cost>,
        budget: &mut Budget,
    ) -> Result<(), Limit>
    where
        G: Deref<Target: Heuristic<P>>,
        S: Deref<Target: Heuristic<P>>,
    {
        let is_forward = self.is_forward;
        let estimates = |id, to_goal: Option<Cost>| {
            let (state, label) = store.node(id);
            let memo = label.memo;
            let to_goal = to_goal.unwrap_or_else(|| heuristics.0.estimate(puzzle, state, &memo.0));
            let to_start = heuristics.1.estimate(puzzle, state, &memo.1);
            let [ahead, back] = if is_forward {
                [to_goal, to_start]
            } else {
                [to_start, to_goal]
            };
            Estimates { ahead, back }
        };
        let Estimates { ahead, back } = estimates(id, h);
        if parent == NO_ID {
            self.check_root(back);
        } else {
            if self.parent.0 != parent {
                self.parent = (parent, estimates(parent, None));
            }
            let before = self.parent.1;
            let length = g - store.label(parent).g;
            if before.ahead > ahead.saturating_add(length) {
                self.note_fault(true, length, [before.ahead, ahead]);
            } else if back > before.back.saturating_add(length) {
                self.note_fault(false, length, [back, before.back]);
            }
        }
        if h.is_none() {
            return Ok(());
        }

        self.nearest.offer(id, g, ahead);
        let f = measure.f(g, ahead, &mut budget.ceiling);
        let Some(f) = f.filter(|&f| best.is_none_or(|best| f < best)) else {
            return Ok(());
        };
        budget.memory.push(&mut self.improved, id)?;
        let priority = measure.add(f, g.saturating_sub(back)).unwrap_or(Cost::MAX);
        self.queue.push(priority, ahead, id, &mut budget.memory)
    }

    fn check_root(&mut self, back: Cost) {
        if back != 0 {
            let (name, end) = if self.is_forward {
                ("to_start", "start")
            } else {
                ("to_goal", "goal")
            };
            self.fault = Some(format!("`{name}` is {back} at a {end}, not 0"));
        }
    }

    /// Notes that a move of this `length` changes an estimate by more, between these two values.
    #[cold]
    fn note_fault(&mut self, is_ahead: bool, length: Cost, [high, low]: [Cost; 2]) {
        let (name, change) = if is_ahead == self.is_forward {
            ("to_goal", format!("lowers it from {high} to {low}"))
        } else {
            ("to_start", format!("raises it from {low} to {high}"))
        };
        self.fault.get_or_insert(format!(
            "`{name}` is not consistent: a move that costs {length} {change}"
        ));
    }
}
