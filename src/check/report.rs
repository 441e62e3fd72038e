//! What a check comes to.

use std::fmt;

/// How much of a puzzle a passed check has seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    pub(super) states: usize,
    pub(super) solvable: usize,
    pub(super) is_complete: bool,
}

impl Coverage {
    /// The number of states checked.
    #[must_use]
    pub fn states(&self) -> usize {
        self.states
    }

    /// How many of those were seen to reach a goal. Only there can an estimate be judged too high.
    #[must_use]
    pub fn solvable_states(&self) -> usize {
        self.solvable
    }

    /// Whether the states checked are all that the start can reach. If not, a mistake may hide in the rest.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extent = if self.is_complete {
            "all"
        } else {
            "only the first"
        };
        let Self {
            states, solvable, ..
        } = self;
        write!(
            f,
            "no mistake in {extent} {states} reachable states, {solvable} of them seen to be solvable"
        )
    }
}

/// The kind of a [`Counterexample`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mistake {
    /// An estimate is higher than the cost of some solution.
    Overestimate,
    /// An estimate falls by more than the cost of a move.
    Inconsistent,
    /// An updated memo gives another estimate than one from scratch.
    Drift,
    /// [`predecessors`](crate::Reversible::predecessors) disagrees with the forward rules.
    Predecessors,
    /// [`goals`](crate::Reversible::goals) disagrees with [`is_goal`](crate::Puzzle::is_goal).
    Goals,
    /// Equal states differ in their hashes, moves, costs, successors or goal status, or one state
    /// does when it is asked about again.
    EqualStatesDiffer,
    /// An [`undo`](crate::Puzzle::undo) does not restore the state.
    Undo,
    /// An [`index`](crate::Puzzle::index) is shared, out of range, or differs for equal states.
    Index,
    /// A state that can reach a goal is [called unsolvable](crate::Puzzle::is_unsolvable).
    Unsolvable,
    /// [`pruned_moves`](crate::Puzzle::pruned_moves) drops the first optimal solution, or does not
    /// keep to the puzzle's moves and their order.
    Pruning,
    /// [`needs_cycle_check`](crate::Puzzle::needs_cycle_check) is false, although a cycle is free or an
    /// unsolvable state goes unrecognised.
    CycleCheck,
    /// A `validate` method refuses a reachable state, or the puzzle.
    Refusal,
    /// A [canonical form](crate::Puzzle::canonical) is not its own form, or differs from its state in
    /// goal status or in where moves lead, so that it may change distances.
    Symmetry,
    /// No state was seen to reach a goal, so no estimate could be judged. Start nearer to one.
    NothingTested,
}

/// Proof of a mistake in a puzzle or a heuristic. It prints as a sentence or two, with `{:?}` as
/// well, so `unwrap` in a test is readable.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{story}")]
pub struct Counterexample {
    pub(super) mistake: Mistake,
    pub(super) story: String,
}

impl Counterexample {
    /// What kind of mistake it shows.
    #[must_use]
    pub fn mistake(&self) -> Mistake {
        self.mistake
    }
}

impl fmt::Debug for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.mistake, self.story)
    }
}
