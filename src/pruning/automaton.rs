//! The Aho-Corasick automaton that recognises redundant strings of moves.

use super::REDUNDANT;
use crate::budget::Memory;
use crate::error::Limit;

/// The state before any move. No edge of the trie leads back to it, so there it marks a missing one.
pub(crate) const START: u32 = 0;

/// Follows a sequence of moves, which are numbered from 0, until it ends in a redundant string.
#[derive(Debug)]
pub(crate) struct Automaton {
    moves: usize,
    /// A row for each state, with the state that each move leads to.
    edges: Vec<u32>,
}

impl Automaton {
    /// The automaton of `strings`, which are not empty and may hold each other.
    pub(crate) fn new(
        moves: usize,
        strings: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
        memory: &mut Memory,
    ) -> Result<Self, Limit> {
        let edges = Vec::new();
        let mut automaton = Self { moves, edges };
        automaton.add_state(memory)?;
        for string in strings {
            automaton.add_to_trie(string, memory)?;
        }
        automaton.add_fallbacks(memory)?;
        Ok(automaton)
    }

    /// The state after each move from `state`, or [`REDUNDANT`].
    #[inline]
    pub(crate) fn row(&self, state: u32) -> &[u32] {
        &self.edges[state as usize * self.moves..][..self.moves]
    }

    /// The state after `moves`, unless they hold a redundant string.
    pub(crate) fn follow(&self, moves: &[usize]) -> Option<u32> {
        let step = |state, &mv: &usize| Some(self.row(state)[mv]).filter(|&s| s != REDUNDANT);
        moves.iter().try_fold(START, step)
    }

    /// All rows, end to end.
    pub(crate) fn into_edges(self) -> Vec<u32> {
        self.edges
    }

    fn add_state(&mut self, memory: &mut Memory) -> Result<u32, Limit> {
        let state = self.edges.len() / self.moves.max(1);
        for _ in 0..self.moves {
            memory.push(&mut self.edges, START)?;
        }
        let state = u32::try_from(state).ok();
        state.filter(|&s| s != REDUNDANT).ok_or(Limit::Memory)
    }

    fn add_to_trie(
        &mut self,
        string: impl IntoIterator<Item = usize>,
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let (mut state, mut string) = (START, string.into_iter().peekable());
        while let Some(mv) = string.next().filter(|_| state != REDUNDANT) {
            let edge = state as usize * self.moves + mv;
            if string.peek().is_none() {
                self.edges[edge] = REDUNDANT;
            } else if self.edges[edge] == START {
                self.edges[edge] = self.add_state(memory)?;
            }
            state = self.edges[edge];
        }
        Ok(())
    }

    /// Sends each missing edge where that of the state's longest proper suffix goes.
    fn add_fallbacks(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        // Each state enters the queue at most once.
        let mut queue = Vec::new();
        memory.reserve(&mut queue, (self.edges.len() / self.moves.max(1)).max(1))?;
        queue.push((START, START));
        let mut next = 0;
        while let Some(&(state, suffix)) = queue.get(next) {
            next += 1;
            for mv in 0..self.moves {
                let fallback = match state {
                    START => START,
                    _ => self.row(suffix)[mv],
                };
                let edge = &mut self.edges[state as usize * self.moves + mv];
                match (*edge, fallback) {
                    (REDUNDANT, _) => {}
                    (START, _) | (_, REDUNDANT) => *edge = fallback,
                    (child, _) => queue.push((child, fallback)),
                }
            }
        }
        memory.free(queue);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_text_is_cut_where_a_string_first_ends(
            strings in vec(vec(0..3_usize, 1..6), 0..8),
            text in vec(0..3_usize, 30),
        ) {
            let automaton = Automaton::new(3, strings.clone(), &mut Memory::new(usize::MAX)).unwrap();
            let mut state = START;
            let cut = text.iter().position(|&mv| {
                state = automaton.row(state)[mv];
                state == REDUNDANT
            });
            let ends_at = |&at: &usize| strings.iter().any(|string| text[..=at].ends_with(string));
            prop_assert_eq!(cut, (0..text.len()).find(ends_at));
        }
    }
}
