//! Finds the redundant sequences of moves, by trying all short ones from one state.

use std::iter::successors;

use rand_pcg::{Pcg32, rand_core::Rng};

use super::automaton::Automaton;
use crate::budget::Budget;
use crate::collections::{Arena, Id, Store};
use crate::engine::moves::cost_of;
use crate::engine::pruning::REDUNDANT;
use crate::error::Limit;
use crate::puzzle::{Cost, Puzzle};

/// What is learned is tested from states that are so many random moves away.
const WITNESS_DISTANCES: [usize; 8] = [1, 2, 3, 5, 10, 25, 64, 201];

/// The number of the sequence of no moves.
const EMPTY: usize = 0;

/// Why no pruning was learned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// Two states have different moves, or the same ones in another order or at other costs.
    #[error(
        "pruning cannot be learned: not every state has the same moves, in one order and at the same costs"
    )]
    MovesDiffer,
    /// Two sequences lead to one state from the state given, but not from another.
    #[error(
        "pruning cannot be learned: the moves numbered {first:?} and {second:?} have the same effect on \
         the state given, but not on another; give a state whose pieces all differ"
    )]
    #[non_exhaustive]
    EffectsDiffer {
        /// One sequence, as positions in move order.
        first: Vec<usize>,
        /// The other.
        second: Vec<usize>,
    },
    /// The puzzle [refuses](Puzzle::validate) the state given.
    #[error("invalid state: {reason}")]
    #[non_exhaustive]
    InvalidState {
        /// What is wrong with it.
        reason: String,
    },
    /// A limit was reached.
    #[error("learning the pruning was stopped by {limit}")]
    #[non_exhaustive]
    Stopped {
        /// Which one.
        limit: Limit,
    },
}

impl LearnError {
    fn stopped(limit: Limit) -> Self {
        Self::Stopped { limit }
    }
}

/// Some moves: an earlier sequence, and one more by its position in move order.
#[derive(Clone, Copy)]
struct Sequence {
    before: usize,
    last: usize,
    cost: Cost,
    /// The state that it leads to, unless it was redundant from the first.
    end: Option<Id>,
}

/// The moves of a puzzle that has the same ones, at the same costs, in every state.
pub(super) struct FixedMoves<'a, P: Puzzle> {
    puzzle: &'a P,
    pub moves: Vec<(P::Move, Cost)>,
    pub has_free_moves: bool,
}

/// The sequences that have been tried. All that grows is allocated through the budget.
struct Tried<S> {
    /// Shorter ones come first.
    sequences: Arena<Sequence>,
    /// Each state reached, with the best sequence that leads there.
    best: Store<S, usize>,
    redundant: Arena<usize>,
}

impl<S> Tried<S> {
    /// The moves of a sequence, by their positions in move order.
    fn moves(&self, sequence: usize) -> Vec<usize> {
        let earlier = successors(Some(sequence), |&at| Some(self.sequences[at].before));
        let steps = earlier.take_while(|&at| at != EMPTY);
        let mut moves: Vec<_> = steps.map(|at| self.sequences[at].last).collect();
        moves.reverse();
        moves
    }
}

impl<'a, P: Puzzle> FixedMoves<'a, P> {
    pub(super) fn new(puzzle: &'a P, state: &P::State) -> Self {
        let moves: Vec<_> = priced_moves(puzzle, state).collect();
        Self {
            puzzle,
            has_free_moves: moves.iter().any(|&(_, cost)| cost == 0),
            moves,
        }
    }

    /// The automaton of the redundant sequences of up to `length` moves.
    pub(super) fn learn(
        &self,
        start: &P::State,
        length: usize,
        budget: &mut Budget,
    ) -> Result<Automaton, LearnError> {
        let witnesses = self.witnesses(start, budget)?;
        let mut tried = self.begin(start, budget).map_err(LearnError::stopped)?;
        let mut automaton = self.recognise(&tried, budget)?;
        let mut layer = EMPTY..EMPTY + 1;
        for depth in 1..=length {
            if layer.is_empty() {
                break;
            }
            budget.bound = budget.bound.max(depth as Cost);
            let known = tried.redundant.len();
            for before in layer.clone() {
                if let Some(end) = tried.sequences[before].end
                    && let Some(history) = automaton.follow(&tried.moves(before))
                {
                    budget.expand().map_err(LearnError::stopped)?;
                    let state = tried.best.state(end).clone();
                    self.test_moves(&state)?;
                    let row = automaton.row(history);
                    for last in (0..row.len()).filter(|&last| row[last] != REDUNDANT) {
                        self.extend(&mut tried, (before, &state), last, &witnesses, budget)?;
                    }
                }
            }
            layer = layer.end..tried.sequences.len();
            if tried.redundant.len() > known {
                budget.memory.free(automaton.into_edges());
                automaton = self.recognise(&tried, budget)?;
            }
        }
        Ok(automaton)
    }

    fn begin(&self, start: &P::State, budget: &mut Budget) -> Result<Tried<P::State>, Limit> {
        let mut best = Store::hashed();
        let start = best.add(self.puzzle, start.clone(), EMPTY, &mut budget.memory)?;
        let empty = Sequence {
            before: EMPTY,
            last: 0,
            cost: 0,
            end: Some(start.id),
        };
        let mut sequences = Arena::new();
        sequences.push(empty, &mut budget.memory)?;
        Ok(Tried {
            sequences,
            best,
            redundant: Arena::new(),
        })
    }

    /// Tries the move `last` after a sequence that leads to `state`. If an earlier sequence has the
    /// same effect, one of the two may be redundant.
    fn extend(
        &self,
        tried: &mut Tried<P::State>,
        (before, state): (usize, &P::State),
        last: usize,
        witnesses: &[P::State],
        budget: &mut Budget,
    ) -> Result<(), LearnError> {
        let cost = self.moves[last].1;
        let new = tried.sequences.len();
        let child = self.child(state, last)?;
        let seen = tried.best.add(self.puzzle, child, new, &mut budget.memory);
        let end = seen.map_err(LearnError::stopped)?.id;
        let sequence = Sequence {
            before,
            last,
            cost: tried.sequences[before].cost.saturating_add(cost),
            end: Some(end),
        };
        let pushed = tried.sequences.push(sequence, &mut budget.memory);
        pushed.map_err(LearnError::stopped)?;

        let old = *tried.best.label(end);
        if old == new {
            return Ok(());
        }
        let [first, second] = [old, new].map(|at| (tried.sequences[at].cost, tried.moves(at)));
        let redundant = if self.replaces(&first, &second) {
            tried.sequences[new].end = None;
            new
        } else if self.replaces(&second, &first) {
            *tried.best.label_mut(end) = new;
            old
        } else {
            return Ok(());
        };
        self.test_alike(first.1, second.1, witnesses, budget)?;
        let pushed = tried.redundant.push(redundant, &mut budget.memory);
        pushed.map_err(LearnError::stopped)
    }

    /// Whether the first optimal solution cannot hold `b`, given that `a` has the same effect. Each is
    /// a cost and some moves.
    ///
    /// That is so if `a` is cheaper, if `b` comes back to where `a` ends, or if `a` is as cheap and
    /// earlier in move order. With free moves the last is no proof: the earlier solution may repeat
    /// a state, and without that loop be a later one.
    fn replaces(&self, a: &(Cost, Vec<usize>), b: &(Cost, Vec<usize>)) -> bool {
        let is_earlier = a < b && !self.has_free_moves;
        a.0 < b.0 || b.1.starts_with(&a.1) || is_earlier
    }

    fn recognise(
        &self,
        tried: &Tried<P::State>,
        budget: &mut Budget,
    ) -> Result<Automaton, LearnError> {
        let strings = tried.redundant.iter().map(|&string| tried.moves(string));
        Automaton::new(self.moves.len(), strings, &mut budget.memory).map_err(LearnError::stopped)
    }

    fn witnesses(
        &self,
        start: &P::State,
        budget: &mut Budget,
    ) -> Result<Vec<P::State>, LearnError> {
        let mut random = Pcg32::new(0, 0);
        let mut walk = |distance| {
            let position = |_| (random.next_u32() as usize).checked_rem(self.moves.len());
            self.play(start, (0..distance).filter_map(position), budget)
        };
        WITNESS_DISTANCES.into_iter().map(&mut walk).collect()
    }

    /// Tests that two sequences that meet from the start do so from other states too.
    fn test_alike(
        &self,
        first: Vec<usize>,
        second: Vec<usize>,
        witnesses: &[P::State],
        budget: &mut Budget,
    ) -> Result<(), LearnError> {
        for witness in witnesses {
            let mut end = |moves: &[usize]| self.play(witness, moves.iter().copied(), budget);
            if end(&first)? != end(&second)? {
                return Err(LearnError::EffectsDiffer { first, second });
            }
        }
        Ok(())
    }

    /// Whether some move takes each move back.
    pub(super) fn have_inverses(&self, state: &P::State) -> bool {
        let children = |state: &P::State| {
            let moves = self.puzzle.moves(state).into_iter();
            moves
                .map(|mv| self.puzzle.apply(state, mv))
                .collect::<Vec<_>>()
        };
        children(state)
            .iter()
            .all(|child| children(child).contains(state))
    }

    /// The state after the move in this `position`.
    fn child(&self, state: &P::State, position: usize) -> Result<P::State, LearnError> {
        let mv = match &self.moves[position].0 {
            mv if P::as_successor(mv).is_none() => Some(mv.clone()),
            _ => self.puzzle.moves(state).into_iter().nth(position),
        };
        Ok(self.puzzle.apply(state, mv.ok_or(LearnError::MovesDiffer)?))
    }

    /// The successors of closures differ from state to state, so those need only keep their order.
    fn test_moves(&self, state: &P::State) -> Result<(), LearnError> {
        let listed = || priced_moves(self.puzzle, state);
        let mut known = self.moves.iter();
        let is_same = if known.any(|(mv, _)| P::as_successor(mv).is_some()) {
            let costs = self.moves.iter().map(|mv| mv.1);
            listed().map(|mv| mv.1).eq(costs) && listed().eq(listed())
        } else {
            listed().eq(self.moves.iter().cloned())
        };
        is_same.then_some(()).ok_or(LearnError::MovesDiffer)
    }

    fn play(
        &self,
        start: &P::State,
        mut positions: impl Iterator<Item = usize>,
        budget: &mut Budget,
    ) -> Result<P::State, LearnError> {
        positions.try_fold(start.clone(), |state, position| {
            budget.upkeep().map_err(LearnError::stopped)?;
            self.test_moves(&state)?;
            self.child(&state, position)
        })
    }
}

fn priced_moves<P: Puzzle>(puzzle: &P, state: &P::State) -> impl Iterator<Item = (P::Move, Cost)> {
    let moves = puzzle.moves(state).into_iter();
    moves.map(|mv| {
        let cost = cost_of(puzzle, state, &mv);
        (mv, cost)
    })
}
