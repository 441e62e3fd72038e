//! Everyday searches, written with the required methods of `Puzzle` alone.

mod grids;
mod map;
mod puzzles;
mod rules;

use fewest::Cost;

use crate::{common::Races, random::Random};
use grids::{Cart, Diagonals, Errands, Knight, Storm, Turns, Walk};
use map::{Cell, Map};
use puzzles::{Burrow, Klotski, Lift, Reversals, Roads};
use rules::Solver::{AStar, Bfs, Dijkstra};

pub(crate) fn run(races: &mut Races) {
    trips_and_puzzles(races);
    roads_and_poses(races);
}

fn trips_and_puzzles(races: &mut Races) {
    let random = &mut Random(3);
    let terrain = &Map::new(700, |_| 1 + random.below(9) as u8);
    let town = &Map::new(141, |_| 1 + random.below(9) as u8);
    let rocks = &Map::rocks(1000, 4, random);
    let maze = &Map::rocks(141, 4, random);
    let field = &Map::rocks(500, 3, random);
    let mut trips = |count, reach| -> Vec<_> {
        let mut near = |(x, y): Cell, n| (x + random.below(n) as i32, y + random.below(n) as i32);
        let mut trip = || {
            let from = near((0, 0), 600);
            (Walk(terrain, near(from, reach)), from)
        };
        (0..count).map(|_| trip()).collect()
    };
    let klotski = [
        1 << 1,
        1 | 1 << 3 | 1 << 10 | 1 << 13,
        1 << 11,
        1 << 16 | 1 << 17 | 1 << 20 | 1 << 23,
    ];

    Dijkstra.race(
        races,
        "dijkstra, 700×700 cells of costs 1 to 9",
        &[(Walk(terrain, terrain.last()), (0, 0))],
    );
    AStar.race(
        races,
        "astar, 1000×1000 cells with rocks",
        &[(Walk(rocks, rocks.last()), (0, 0))],
    );
    AStar.race(
        races,
        "astar, diagonals that cost 1414",
        &[(Diagonals(field), (0, 0))],
    );
    AStar.race(races, "astar, 2,000 tiny trips", &trips(2000, 5));
    AStar.race(races, "astar, 200 short trips", &trips(200, 40));
    AStar.race(
        races,
        "astar, a cart that must turn",
        &[(Cart(town), ((0, 0), 2))],
    );
    Dijkstra.race(
        races,
        "dijkstra, pieces in a burrow",
        &[(Burrow, Burrow::state(b"BDDACCBDBBACDACA"))],
    );
    Bfs.race(
        races,
        "bfs, a 141×141 maze",
        &[(Walk(maze, maze.last()), (0, 0))],
    );
    Bfs.race(races, "bfs, Klotski", &[(Klotski, klotski)]);
    Bfs.race(
        races,
        "bfs, a lift with ten items",
        &[(Lift, (0, [0x1f1c, 3, 0, 0]))],
    );
}

fn roads_and_poses(races: &mut Races) {
    let random = &mut Random(11);
    let maze = &Map::rocks(201, 4, random);
    let yard = &Map::new(61, |(x, y)| u8::from(x % 2 == 0 || y % 4 != 1));
    let sky = &Map::rocks(120, 4, random);
    let side = 300;
    let mut roads = vec![Vec::new(); side * side];
    for at in 0..side * side {
        for to in [at + 1, at + side]
            .into_iter()
            .filter(|&to| to < side * side && to % side >= at % side)
        {
            let length = 1000 + random.below(1_000_000) as Cost;
            roads[at].push((to, length));
            roads[to].push((at, length));
        }
    }
    let errands = [(); 6].map(|()| (2 * random.below(30) as i32, 2 * random.below(30) as i32));
    let hops: Vec<_> = (0..300)
        .map(|_| random.below(side * (side - 20)))
        .map(|at| (Roads(&roads, at + 9 * side), at))
        .collect();

    Dijkstra.race(
        races,
        "dijkstra, turns that cost 1000",
        &[(Turns(maze), ((0, 0), 0))],
    );
    Dijkstra.race(
        races,
        "dijkstra, roads with 90,000 junctions",
        &[(Roads(&roads, side * side - 1), 0)],
    );
    Dijkstra.race(races, "dijkstra, 300 short trips on roads", &hops);
    Bfs.race(
        races,
        "bfs, a knight on 400×400 squares",
        &[(Knight(400), (0, 0))],
    );
    Bfs.race(
        races,
        "bfs, 500 knights on 8×8 squares",
        &[(); 500].map(|()| (Knight(8), (0, 0))),
    );
    Bfs.race(
        races,
        "bfs, six errands",
        &[(Errands(yard, errands), ((0, 0), 0))],
    );
    AStar.race(
        races,
        "astar, a storm of drifting walls",
        &[(Storm(sky), ((0, 0), 0))],
    );
    Dijkstra.race(
        races,
        "dijkstra, sorting by reversals",
        &[(Reversals, [4, 7, 1, 6, 0, 3, 5, 2])],
    );
}
