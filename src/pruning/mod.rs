//! Learned move pruning (Taylor and Korf, 1993), for puzzles such as Rubik's cube, whose moves are
//! always legal, each with a fixed effect and cost.
//!
//! IDA\* remembers no states, so it searches below `A B` and again below `B A`, even if the two have
//! the same effect. [`Search::learn_pruning`] tries all short sequences once, and marks those for
//! which a cheaper or an earlier one does the same. IDA\* then skips whatever holds a marked
//! sequence, and still returns the first optimal solution in move order.
//!
//! ```
//! use fewest::{Puzzle, Search};
//!
//! /// A switch toggles its own lamp and the two beside it, in a ring of 16.
//! struct Lamps;
//!
//! impl Puzzle for Lamps {
//!     type State = u16;
//!     type Move = u32;
//!
//!     fn moves(&self, _: &u16) -> impl IntoIterator<Item = u32> { 0..16 }
//!     fn apply(&self, lit: &u16, switch: u32) -> u16 { lit ^ 0b111_u16.rotate_left(switch) }
//!     fn is_goal(&self, lit: &u16) -> bool { *lit == 0 }
//! }
//!
//! let (start, none) = (0b0111_1111_1111_1111, |_: &u16| 0);
//! let plain = Search::new(&Lamps).idastar(&start, &none)?;
//! let pruned = Search::new(&Lamps).learn_pruning(&0, 2)?.idastar(&start, &none)?;
//!
//! assert_eq!(pruned.moves(), plain.moves());
//! assert!(pruned.stats().generated() < plain.stats().generated() / 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod automaton;
mod learn;

use std::sync::Arc;

pub(crate) use automaton::{Automaton, START};
use learn::FixedMoves;
pub use learn::LearnError;

use crate::budget::Budget;
pub(crate) use crate::engine::pruning::REDUNDANT;
use crate::engine::pruning::{Learned, Pruning};
use crate::puzzle::Puzzle;
use crate::search::Search;

impl<P: Puzzle> Search<'_, P> {
    /// Learns which sequences of up to `length` moves are redundant, so that IDA\* skips them in
    /// every later call, on one thread or several. [The module](crate::pruning) has an example.
    ///
    /// Every state must have the same moves at the same costs. Of closures, a move is here a place in the list
    /// of successors. And sequences that have the same
    /// effect on `state` must have it on any other. So give a state whose pieces all differ. Both
    /// claims are tested on a sample of states, which catches most mistakes but is no proof.
    /// [`check`](Self::check) tests what was learned on all the states that it sees.
    ///
    /// The work grows by the branching factor with each move of `length`; 2 to 5 is usual. It is
    /// done under the limits set so far. What is learned takes the place of the puzzle's own
    /// [`pruned_moves`](Puzzle::pruned_moves), and clones of the search share it.
    ///
    /// # Errors
    /// If a claim is seen to be false, the puzzle refuses `state`, or a limit is reached.
    pub fn learn_pruning(mut self, state: &P::State, length: usize) -> Result<Self, LearnError> {
        (self.puzzle.validate(state)).map_err(|reason| LearnError::InvalidState { reason })?;
        let learned = learn(self.puzzle, state, length, &mut Budget::new(&self.limits))?;
        self.pruning = Pruning::Learned(Arc::new(learned));
        Ok(self)
    }
}

/// [`Search::learn_pruning`] from a valid `state`, on the `budget` of some larger work.
pub(crate) fn learn<P: Puzzle>(
    puzzle: &P,
    state: &P::State,
    length: usize,
    budget: &mut Budget,
) -> Result<Learned, LearnError> {
    let rules = FixedMoves::new(puzzle, state);
    Ok(Learned {
        moves: rules.moves.len(),
        histories: rules.learn(state, length, budget)?.into_edges(),
        has_free_moves: rules.has_free_moves,
        has_one_cost: rules.moves.windows(2).all(|pair| pair[0].1 == pair[1].1),
        // Only then have the pairs that come back been tested from other states.
        is_undirected: length >= 2 && rules.have_inverses(state),
    })
}
