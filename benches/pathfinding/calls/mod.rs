//! One set of programs, compiled against `fewest::graph` and against `pathfinding`.

#![expect(clippy::duplicate_mod, reason = "both crates must get the same text")]

mod world;

use crate::common::Races;

#[path = "."]
mod ours {
    use fewest::graph as library;
    use std::convert::identity as float;

    pub(super) mod programs;
}

#[path = "."]
mod theirs {
    // The costs of `pathfinding` must be `Ord`.
    use ordered_float::OrderedFloat as float;
    use pathfinding::prelude as library;

    pub(super) mod programs;
}

pub(crate) fn run(races: &mut Races) {
    let worlds = [world::World::new()];
    for (&(name, ours), &(_, theirs)) in ours::programs::ALL.iter().zip(theirs::programs::ALL) {
        races.run(
            name,
            &worlds,
            |world| Some(ours(world)),
            |world| Some(theirs(world)),
        );
    }
}
