//! `DistanceTable`.

mod heuristic;
mod queries;
mod random;
#[cfg(feature = "serde")]
mod saved_states;
