//! The puzzle as the solver searches it: positions of a fixed width, and pruning of its own.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::mechanism::{Mechanism, Turn};
use super::vector::{Blocks, VectorShuffle};
use crate::budget::Budget;
use crate::error::Limit;
use crate::pruning::{self, LearnError, REDUNDANT};
use crate::puzzle::{Puzzle, Reversible};

/// Learning tries sequences of the greatest length of which there are at most so many.
const MAX_SEQUENCES: usize = 200_000;
/// With one move or two, that would be longer than any solution that needs it.
const MAX_LENGTH: u32 = 12;
/// If learning takes more memory, or its result more than one part in so many of that, it tries
/// shorter sequences.
const LEARNING_BYTES: usize = 32 << 20;
const MENU_PARTS: usize = 4;

/// For each history, the moves that are worth trying, each with the history that it leads to. Lists
/// spare the search a branch for each move that it could not predict.
pub(super) struct Menus(Vec<Vec<(Turn, u32)>>);

impl Menus {
    /// From the history that `next` gives for each of so many `histories` and each turn. It takes one
    /// [part](MENU_PARTS) of the memory at most.
    fn new(
        mechanism: &Mechanism,
        histories: usize,
        next: impl Fn(usize, Turn) -> u32,
        budget: &mut Budget,
    ) -> Result<Self, Limit> {
        let spared = budget.memory.left() - budget.memory.left() / MENU_PARTS;
        let mut menus = budget.memory.repeated(Vec::new(), histories)?;
        let mut entries = Vec::new();
        for (history, menu) in menus.iter_mut().enumerate() {
            budget.upkeep()?;
            for turn in mechanism.turns() {
                entries
                    .extend(Some((turn, next(history, turn))).filter(|entry| entry.1 != REDUNDANT));
            }
            budget.memory.reserve(menu, entries.len())?;
            menu.append(&mut entries);
            if budget.memory.left() < spared {
                return Err(Limit::Memory);
            }
        }
        Ok(Self(menus))
    }

    fn unpruned(mechanism: &Mechanism) -> Self {
        Self(vec![mechanism.turns().map(|turn| (turn, 0)).collect()])
    }

    /// For a puzzle whose moves can be illegal. There, of two sequences with one effect, the one that
    /// learning would keep may be the illegal one. So this drops only pairs whose substitute is legal
    /// wherever they are. A history is the last turn, counted from 1.
    fn of_pairs(mechanism: &Mechanism, budget: &mut Budget) -> Result<Self, Limit> {
        let actions = &mechanism.actions;
        let by_effect: HashMap<_, _> = actions
            .iter()
            .map(|action| (&action.effect, action))
            .collect();
        let is_redundant = |first: Turn, second: Turn| {
            let [a, b] = [first, second].map(|turn| &actions[turn.index()]);
            let are_one = || {
                by_effect
                    .get(&a.effect.then(&b.effect))
                    .is_some_and(|both| a.touches_as(both))
            };
            second == mechanism.inverses[first.index()]
                || (second < first && mechanism.commute(first, second))
                || (a.touches_as(b) && are_one())
        };
        let turns: Vec<_> = mechanism.turns().collect();
        let next = |history: usize, turn: Turn| match history.checked_sub(1) {
            Some(last) if is_redundant(turns[last], turn) => REDUNDANT,
            _ => u32::from(turn.0) + 1,
        };
        Self::new(mechanism, turns.len() + 1, next, budget)
    }

    pub(super) fn bytes(&self) -> usize {
        let menus = self.0.iter().map(|menu| size_of_val(&**menu));
        size_of_val(&*self.0) + menus.sum::<usize>()
    }
}

/// Its positions are `N` blocks and own nothing on the heap, where no limit could refuse them.
///
/// It asks whether a move is legal only if it `CHECKS`. Even where all are, asking costs a tenth.
pub(super) struct Packed<'m, const N: usize, const CHECKS: bool> {
    mechanism: &'m Mechanism,
    /// One for each move, or none.
    vectors: Vec<VectorShuffle<N>>,
    solved: Blocks<N>,
    menus: &'m OnceLock<Menus>,
}

impl<'m, const N: usize, const CHECKS: bool> Packed<'m, N, CHECKS> {
    pub(super) fn new(mechanism: &'m Mechanism, menus: &'m OnceLock<Menus>) -> Self {
        Self {
            mechanism,
            vectors: mechanism
                .shuffles
                .iter()
                .map_while(VectorShuffle::new)
                .collect(),
            solved: Blocks::new(&mechanism.solved),
            menus,
        }
    }

    /// Learns the menus unless they are known, and gives their bytes.
    pub(super) fn prepare(&self, budget: &mut Budget) -> Result<usize, Limit> {
        if let Some(menus) = self.menus.get() {
            return Ok(menus.bytes());
        }
        let menus = self.best_menus(budget)?;
        Ok(self.menus.get_or_init(|| menus).bytes())
    }

    /// The menus for the longest sequences that fit.
    fn best_menus(&self, budget: &mut Budget) -> Result<Menus, Limit> {
        let held = budget.memory.held();
        let room = budget.memory.left().min(LEARNING_BYTES);
        budget.memory.set_limit(held + room);
        let count = self.mechanism.shuffles.len();
        let is_restricted = self.mechanism.is_restricted();
        let longest = if is_restricted {
            2
        } else {
            MAX_SEQUENCES.ilog(count.max(2))
        };
        for length in (2..=longest.clamp(2, MAX_LENGTH) as usize).rev() {
            let menus = if is_restricted {
                Menus::of_pairs(self.mechanism, budget)
            } else {
                self.learn(length, budget)
            };
            budget.memory.refund(budget.memory.held() - held);
            if !matches!(menus, Err(Limit::Memory)) {
                return menus;
            }
        }
        Ok(Menus::unpruned(self.mechanism))
    }

    fn learn(&self, length: usize, budget: &mut Budget) -> Result<Menus, Limit> {
        let held = budget.memory.held();
        let distinct = Blocks::new(&self.mechanism.distinct);
        let histories = match pruning::learn(self, &distinct, length, budget) {
            Ok(learned) => learned.histories,
            Err(LearnError::Stopped { limit }) => return Err(limit),
            Err(error) => unreachable!("every move is always legal, yet {error}"),
        };
        budget.memory.refund(budget.memory.held() - held);
        let count = self.mechanism.shuffles.len();
        let next = |history, turn: Turn| histories[history * count + turn.index()];
        let rows = histories.len().checked_div(count).unwrap_or(1);
        Menus::new(self.mechanism, rows, next, budget)
    }

    #[inline]
    fn is_legal(&self, position: &Blocks<N>, turn: Turn) -> bool {
        !CHECKS || self.mechanism.is_legal(position.0.as_flattened(), turn)
    }
}

impl<const N: usize, const CHECKS: bool> Puzzle for Packed<'_, N, CHECKS> {
    type State = Blocks<N>;
    type Move = Turn;

    #[inline]
    fn moves(&self, position: &Blocks<N>) -> impl IntoIterator<Item = Turn> {
        let turns = self.mechanism.turns();
        turns.filter(|&turn| self.is_legal(position, turn))
    }

    #[inline]
    fn apply(&self, position: &Blocks<N>, turn: Turn) -> Blocks<N> {
        match self.vectors.get(turn.index()) {
            Some(vector) => vector.apply(position),
            None => position.shuffled(&self.mechanism.shuffles[turn.index()]),
        }
    }

    #[inline]
    fn is_goal(&self, position: &Blocks<N>) -> bool {
        *position == self.solved
    }

    #[inline]
    fn pruned_moves(
        &self,
        position: &Blocks<N>,
        history: u32,
    ) -> impl IntoIterator<Item = (Turn, u32)> {
        let menus = self.menus.get().expect("a depth-first search is prepared");
        let menu = menus.0[history as usize].iter().copied();
        menu.filter(|&(turn, _)| self.is_legal(position, turn))
    }

    /// The bound ends every path, and BFS proves a small puzzle unsolvable.
    #[inline]
    fn needs_cycle_check(&self) -> bool {
        false
    }
}

impl<const N: usize, const CHECKS: bool> Reversible for Packed<'_, N, CHECKS> {
    fn goals(&self) -> impl IntoIterator<Item = Blocks<N>> {
        [self.solved]
    }

    #[inline]
    fn predecessors(&self, position: &Blocks<N>) -> impl IntoIterator<Item = (Blocks<N>, Turn)> {
        let turns = self.moves(position).into_iter();
        turns.map(|turn| {
            (
                self.apply(position, turn),
                self.mechanism.inverses[turn.index()],
            )
        })
    }
}
