//! Sliding tiles: the rules and the heuristics in every packing, and the choice of algorithm.

mod choices;
mod heuristics;
mod puzzle;
#[path = "../tiles/reference.rs"]
mod reference;

use reference::{board, first_solutions, play, scrambled, size, swapped};
