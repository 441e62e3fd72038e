//! The searches that run too long unoptimised. Each puzzle or closure type here adds seconds to the
//! build, so these tests share a few.

#[path = "../../benches/puzzles/cube.rs"]
mod cube;
mod endless;
#[expect(dead_code, reason = "only the grid is needed")]
#[path = "../search/graph.rs"]
mod graph;
mod long_paths;
#[path = "../../examples/pancakes/puzzle.rs"]
mod pancakes;
mod published;
#[expect(dead_code, reason = "the kinds of solver are not told apart")]
#[path = "../search/solvers.rs"]
mod solvers;
#[path = "../search/web.rs"]
mod web;
mod webs;
