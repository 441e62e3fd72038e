//! The library, through its public API. The tests share one program, so that each algorithm is
//! compiled once for a puzzle.

#[cfg(feature = "tiles")]
mod api;
mod check;
mod distance_tables;
mod graph;
mod pattern_tables;
#[cfg(feature = "permutation")]
mod permutation;
mod pruning;
mod rank;
mod saving;
mod search;
mod support;
#[cfg(feature = "tiles")]
mod tiles;
