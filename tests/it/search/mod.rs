//! The solvers of `Search`, with their limits and options.

mod anytime;
mod beam;
mod best_paths;
mod broken_rules;
mod cases;
mod changing_order;
mod closures;
mod effort;
mod endless;
mod idastar_starts;
mod large_graphs;
mod layers;
mod limits;
mod long_paths;
mod one_way;
mod options;
mod overestimates;
mod perimeter;
mod published;
mod random;
mod scale;
mod storage;
mod threads;
