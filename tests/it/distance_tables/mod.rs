//! `DistanceTable`.

mod heuristic;
mod queries;
mod random;
