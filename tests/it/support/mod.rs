//! Puzzles to test on, references that share no code with the library, and seeded chance.

#[cfg(feature = "tiles")]
pub(crate) mod boards;
pub(crate) mod graph;
pub(crate) mod puzzles;
pub(crate) mod solvers;
pub(crate) mod web;

use proptest::test_runner::{Config, RngSeed};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// Seeded numbers, each below the bound that is asked for.
pub(crate) fn dice(seed: usize) -> impl FnMut(usize) -> usize {
    let mut random = Pcg32::seed_from_u64(seed as u64);
    move |bound| random.next_u32() as usize % bound
}

/// For a property test that tries the same cases in every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1225),
        failure_persistence: None,
        ..Config::default()
    }
}

/// An empty folder that no other test uses.
#[cfg(feature = "files")]
pub(crate) fn folder(name: &str) -> std::path::PathBuf {
    use std::{fs, path::Path, thread};

    let test = thread::current().name().unwrap().replace("::", "-");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test).join(name);
    fs::remove_dir_all(&path).ok();
    fs::create_dir_all(&path).unwrap();
    path
}
