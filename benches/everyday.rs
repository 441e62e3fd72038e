//! Searches on grids, large and tiny, with small costs and scaled ones: by the trait, by closures, and
//! by `pathfinding` with the same moves and heuristic.

#[path = "puzzles/race.rs"]
mod race;
#[path = "puzzles/terrain.rs"]
mod terrain;

use std::{cmp::Reverse, collections::BinaryHeap};

use criterion::{Criterion, criterion_group, criterion_main};
use fewest::{Cost, Search, SearchError, Solution, from_fn};
use pathfinding::prelude as peer;
use race::race;
use terrain::{Cell, Terrain, Trip, manhattan};

fn cost<M>(found: Result<Solution<M>, SearchError>) -> usize {
    found.unwrap().cost().try_into().unwrap()
}

/// A* between the ends of each trip, where no step costs less than `unit`.
fn astar(criterion: &mut Criterion, name: &str, map: &Terrain, unit: Cost, trips: &[[Cell; 2]]) {
    let to = |goal| move |&at: &Cell| unit * manhattan(at, goal);
    let by_trait = |&[start, goal]: &[Cell; 2]| {
        cost(Search::new(&Trip::<false>(map, goal)).astar(&start, &to(goal)))
    };
    let by_closures = |&[start, goal]: &[Cell; 2]| {
        cost(Search::new(&from_fn(|&at| map.steps(at), |&at| at == goal)).astar(&start, &to(goal)))
    };
    let theirs = |&[start, goal]: &[Cell; 2]| {
        let found = peer::astar(&start, |&at| map.steps(at), to(goal), |&at| at == goal);
        found.unwrap().1.try_into().unwrap()
    };
    race(
        criterion,
        name,
        trips,
        &[
            ("trait", &by_trait),
            ("closures", &by_closures),
            ("pathfinding", &theirs),
        ],
    );
}

fn grids(criterion: &mut Criterion) {
    let hills = &Terrain::new(500, |random| 1 + random % 9);
    let trip = |n, reach| [(n, 399 - n), (n + n % reach, 399 - n + reach)];
    let trips = |reach| (0..400).map(|n| trip(n, reach)).collect::<Vec<_>>();
    astar(criterion, "tiny trips", hills, 1, &trips(3));
    astar(criterion, "short trips", hills, 1, &trips(20));

    let rocks = &Terrain::new(700, |random| u16::from(random % 5 > 0));
    astar(criterion, "rocks", rocks, 1, &[[(0, 0), rocks.corner()]]);

    let scaled = &Terrain::new(400, |random| 1000 + random % 4000);
    astar(
        criterion,
        "scaled costs",
        scaled,
        1000,
        &[[(0, 0), scaled.corner()]],
    );
}

fn dense_index(criterion: &mut Criterion) {
    let ours =
        |map: &Terrain| cost(Search::new(&Trip::<true>(map, map.corner())).dijkstra(&(0, 0)));
    let by_hand = |map: &Terrain| {
        let mut best = vec![Cost::MAX; map.place(map.corner()) + 1];
        let mut heap = BinaryHeap::from([Reverse((0, (0, 0)))]);
        loop {
            let Reverse((so_far, at)) = heap.pop().unwrap();
            if at == map.corner() {
                return so_far.try_into().unwrap();
            }
            if so_far > best[map.place(at)] {
                continue;
            }
            for (to, step) in map.steps(at) {
                if so_far + step < best[map.place(to)] {
                    best[map.place(to)] = so_far + step;
                    heap.push(Reverse((so_far + step, to)));
                }
            }
        }
    };
    let hills = Terrain::new(1000, |random| 1 + random % 9);
    race(
        criterion,
        "dense index",
        &[hills],
        &[("fewest", &ours), ("array and heap", &by_hand)],
    );
}

criterion_group!(benches, grids, dense_index);
criterion_main!(benches);
