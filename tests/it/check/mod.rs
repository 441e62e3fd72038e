//! `check`, which looks for mistakes in a puzzle or a heuristic.

mod answers;
mod mistakes;
mod random;
