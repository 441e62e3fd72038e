//! Finds the redundant sequences of moves, by trying all short ones from one state.

use std::collections::hash_map::{Entry, HashMap};

use foldhash::fast::FixedState;
use rand_pcg::{Pcg32, rand_core::Rng};

use super::{Automaton, LearnError, REDUNDANT};
use crate::budget::Budget;
use crate::{Cost, Limit, Puzzle};

/// What is learned is tested from states that are so many random moves away.
const WITNESS_DISTANCES: [usize; 8] = [1, 2, 3, 5, 10, 25, 64, 201];

/// Some moves, by their positions in move order.
#[derive(Clone, Default)]
struct Sequence {
    cost: Cost,
    moves: Vec<usize>,
}

/// The moves of a puzzle that has the same ones, at the same costs, in every state.
pub(super) struct Rules<'a, P: Puzzle> {
    puzzle: &'a P,
    pub moves: Vec<(P::Move, Cost)>,
    pub has_free_moves: bool,
}

impl<'a, P: Puzzle> Rules<'a, P> {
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
        let witnesses = self.witnesses(start)?;
        let mut redundant: Vec<Sequence> = Vec::new();
        let mut automaton = self.recognise(&redundant, budget)?;
        // The best way to each state, and the sequences of the last length that were kept.
        let mut best = HashMap::with_hasher(FixedState::default());
        best.insert(start.clone(), Sequence::default());
        let mut kept = vec![(start.clone(), Sequence::default())];

        for depth in 1..=length {
            if kept.is_empty() {
                break;
            }
            budget.bound = depth as Cost;
            let known = redundant.len();
            for (state, sequence) in std::mem::take(&mut kept) {
                let Some(history) = automaton.follow(&sequence.moves) else {
                    continue;
                };
                budget.expand().map_err(LearnError::stopped)?;
                self.test_moves(&state)?;
                let row = automaton.row(history);
                for position in (0..row.len()).filter(|&position| row[position] != REDUNDANT) {
                    let (mv, cost) = self.moves[position];
                    let child = self.puzzle.apply(&state, mv);
                    let new = Sequence {
                        cost: sequence.cost.saturating_add(cost),
                        moves: [&sequence.moves[..], &[position]].concat(),
                    };
                    let room = self.charge(&child, &new, budget);
                    (room.and_then(|()| best.try_reserve(1).or(Err(Limit::Memory))))
                        .map_err(LearnError::stopped)?;

                    match best.entry(child.clone()) {
                        Entry::Vacant(place) => drop(place.insert(new.clone())),
                        Entry::Occupied(old) if self.replaces(old.get(), &new) => {
                            self.test_alike(old.get(), &new, &witnesses)?;
                            redundant.push(new);
                            continue;
                        }
                        Entry::Occupied(mut old) if self.replaces(&new, old.get()) => {
                            self.test_alike(old.get(), &new, &witnesses)?;
                            redundant.push(old.insert(new.clone()));
                        }
                        Entry::Occupied(_) => {}
                    }
                    kept.push((child, new));
                }
            }
            if redundant.len() > known {
                automaton = self.recognise(&redundant, budget)?;
            }
        }
        Ok(automaton)
    }

    /// Whether the first optimal solution cannot hold `b`, given that `a` has the same effect.
    ///
    /// That is so if `a` is cheaper, if `b` comes back to where `a` ends, or if `a` is as cheap and
    /// earlier in move order. With free moves the last is no proof: the earlier solution may repeat
    /// a state, and without that loop be a later one.
    fn replaces(&self, a: &Sequence, b: &Sequence) -> bool {
        let is_earlier = a.cost == b.cost && a.moves < b.moves && !self.has_free_moves;
        a.cost < b.cost || b.moves.starts_with(&a.moves) || is_earlier
    }

    fn recognise(
        &self,
        strings: &[Sequence],
        budget: &mut Budget,
    ) -> Result<Automaton, LearnError> {
        let strings = strings.iter().map(|string| string.moves.iter().copied());
        Automaton::new(self.moves.len(), strings, &mut budget.memory).map_err(LearnError::stopped)
    }

    /// Counts a sequence, which is held twice, in containers that may be half empty.
    fn charge(&self, end: &P::State, new: &Sequence, budget: &mut Budget) -> Result<(), Limit> {
        let heap = self.puzzle.heap_bytes(end) + size_of_val(&*new.moves);
        (budget.memory).charge(2 * (heap + 2 * size_of::<(P::State, Sequence)>()))
    }

    fn witnesses(&self, start: &P::State) -> Result<Vec<P::State>, LearnError> {
        let mut random = Pcg32::new(0, 0);
        let mut walk = |distance| {
            let position = |_| (random.next_u32() as usize).checked_rem(self.moves.len());
            self.play(start, (0..distance).filter_map(position))
        };
        WITNESS_DISTANCES.into_iter().map(&mut walk).collect()
    }

    /// Tests that two sequences that meet from the start do so from other states too.
    fn test_alike(
        &self,
        a: &Sequence,
        b: &Sequence,
        witnesses: &[P::State],
    ) -> Result<(), LearnError> {
        for witness in witnesses {
            let end = |sequence: &Sequence| self.play(witness, sequence.moves.iter().copied());
            if end(a)? != end(b)? {
                let (first, second) = (a.moves.clone(), b.moves.clone());
                return Err(LearnError::EffectsDiffer { first, second });
            }
        }
        Ok(())
    }

    fn test_moves(&self, state: &P::State) -> Result<(), LearnError> {
        let is_same = priced_moves(self.puzzle, state).eq(self.moves.iter().copied());
        is_same.then_some(()).ok_or(LearnError::MovesDiffer)
    }

    fn play(
        &self,
        start: &P::State,
        mut positions: impl Iterator<Item = usize>,
    ) -> Result<P::State, LearnError> {
        positions.try_fold(start.clone(), |state, position| {
            self.test_moves(&state)?;
            Ok(self.puzzle.apply(&state, self.moves[position].0))
        })
    }
}

fn priced_moves<P: Puzzle>(puzzle: &P, state: &P::State) -> impl Iterator<Item = (P::Move, Cost)> {
    let moves = puzzle.moves(state).into_iter();
    moves.map(|mv| (mv, puzzle.cost(state, mv)))
}
