//! The generic solvers, distance tables and the checker, on puzzles that are not tiles.

mod anytime;
mod beam;
mod best_paths;
mod broken_rules;
mod cases;
mod check;
mod check_answers;
mod check_random;
mod closures;
mod driver;
mod effort;
mod graph;
#[path = "../../benches/puzzles/heavy_tiles.rs"]
mod heavy_tiles;
mod idastar_starts;
mod large;
mod limits;
#[cfg(feature = "parallel")]
#[path = "../../examples/pancakes/puzzle.rs"]
mod pancakes;
mod perimeter;
mod published;
mod random;
#[path = "../../examples/rush_hour/puzzle.rs"]
mod rush_hour;
mod scale;
mod solvers;
mod storage;
mod table;
mod table_heuristic;
mod table_random;
mod threads;
mod web;
