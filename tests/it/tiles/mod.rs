//! Sliding tiles: boards and their text, the rules, pattern tables and the solver.

mod best_effort;
mod boards;
mod checked;
mod choices;
mod exhaustive;
mod files;
mod heuristics;
mod patterns;
mod puzzle;
mod reader;
mod solver;
