//! Move pruning (Taylor and Korf, 1993).

mod automaton;

pub(crate) use automaton::{Automaton, REDUNDANT, START};
