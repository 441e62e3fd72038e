//! Rankings, pattern tables, their combinations and learned pruning.

mod effort;
mod files;
mod graph;
#[path = "../../benches/puzzles/hanoi.rs"]
mod hanoi;
mod heuristics;
#[path = "../../benches/puzzles/cube.rs"]
mod pocket_cube;
mod pruning;
mod rank;
mod sums;
mod tables;
#[path = "../../benches/puzzles/top_spin.rs"]
mod top_spin;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// Seeded numbers, each below the bound that is asked for.
fn dice(seed: usize) -> impl FnMut(usize) -> usize {
    let mut random = Pcg32::seed_from_u64(seed as u64);
    move |bound| random.next_u32() as usize % bound
}
