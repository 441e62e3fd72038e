//! `fewest` beside the `pathfinding` crate, on one thread except in `layers`. Both get the same states, moves and
//! heuristic, and must give the same answers.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "the numbers are small, and a checked conversion would be timed with the search"
)]

mod calls;
mod classics;
#[path = "../common/mod.rs"]
mod common;
mod everyday;
mod layers;
#[expect(dead_code, reason = "each benchmark takes some of the puzzles")]
#[path = "../../tests/it/support/puzzles/mod.rs"]
mod puzzles;
mod random;

use common::Races;
use criterion::{Criterion, criterion_group, criterion_main};

criterion_group! { name = benches; config = common::settings(); targets = races }
criterion_main!(benches);

fn races(criterion: &mut Criterion) {
    let sides = ["fewest", "pathfinding"];
    calls::run(&mut Races::new(criterion, "calls", sides));
    everyday::run(&mut Races::new(criterion, "everyday", sides));
    classics::run(&mut Races::new(criterion, "classics", sides));
    layers::run(&mut Races::new(criterion, "layers", sides));
}
