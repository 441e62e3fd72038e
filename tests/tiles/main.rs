//! Sliding tiles: whole spaces, pattern tables and the solver.

mod best_effort;
mod checked;
mod exhaustive;
mod files;
mod patterns;
mod reference;
mod solver;

use std::path::PathBuf;

use reference::{board, distances, first_solutions, play, scrambled, size, swapped};

/// A new, empty folder.
fn folder(name: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR"))
        .join("tiles")
        .join(name);
    let _ = std::fs::remove_dir_all(&path);
    std::fs::create_dir_all(&path).unwrap();
    path
}
