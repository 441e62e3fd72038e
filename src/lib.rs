//! Provably shortest solutions to puzzles.

pub mod tiles;
