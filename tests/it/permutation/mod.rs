//! Puzzles given as permutations.

mod definitions;
mod groups;
mod puzzles;
mod random;
mod solver;
mod variants;
