//! `check`, which looks for mistakes in a puzzle or a heuristic.

mod answers;
mod mistakes;
pub(crate) mod random;
