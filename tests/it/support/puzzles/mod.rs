//! Well-known puzzles. The benchmarks use them too, and two are those of the examples.

pub(crate) mod cube;
pub(crate) mod hanoi;
#[cfg(feature = "tiles")]
pub(crate) mod heavy_tiles;
#[path = "../../../../examples/pancakes/puzzle.rs"]
pub(crate) mod pancakes;
#[path = "../../../../examples/rush_hour/puzzle.rs"]
pub(crate) mod rush_hour;
pub(crate) mod top_spin;
