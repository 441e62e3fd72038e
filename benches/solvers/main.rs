//! The solvers and tables at full size: whole spaces, little memory, sliding tiles and pattern tables.

mod beside_astar;
#[path = "../common/mod.rs"]
mod common;
#[expect(dead_code, reason = "only the corners are built here")]
#[path = "../../examples/cube/puzzle.rs"]
mod cube;
#[expect(dead_code, reason = "each benchmark takes some of the puzzles")]
#[path = "../../tests/it/support/puzzles/mod.rs"]
mod puzzles;
mod scale;
mod tables;
mod tiles;
mod workloads;

use std::cell::LazyCell;

use common::Group;
use criterion::{criterion_group, criterion_main};

criterion_group! {
    name = benches;
    config = common::settings();
    targets = scale::run, tiles::run, beside_astar::run, tables::run
}
criterion_main!(benches);

/// Times `work`, which checks its own answer. Its input is made once, and only if it is run.
fn time<I, O>(group: &mut Group, name: &str, input: impl FnOnce() -> I, work: impl Fn(&I) -> O) {
    let input = LazyCell::new(input);
    group.bench_function(name, |bencher| {
        let input = &*input;
        bencher.iter(|| work(input));
    });
}
