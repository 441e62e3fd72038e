//! Searches as applications write them: with their own cost types, lists in a `Vec`, and the path
//! wanted. Each returns a number that does not depend on how ties fall.

use std::{collections::HashSet, hint::black_box};

use super::float;
use super::library::{astar, astar_bag, bfs, build_path, dijkstra, dijkstra_all, dijkstra_reach};
use crate::calls::world::{Cell, SIDE, STEPS, World, manhattan};

type Program = fn(&World) -> u64;

pub(crate) const ALL: &[(&str, Program)] = &[
    ("astar, many agents going near", |world| agents(world, 5)),
    ("astar, many agents going far", |world| agents(world, 25)),
    ("astar, float costs", floats),
    ("dijkstra, 200 trips on roads", roads),
    ("dijkstra, cached costs", cached_costs),
    ("dijkstra_all, a flow field", flow_field),
    ("dijkstra_reach, 1,000 movement ranges", movement_ranges),
    ("bfs, states that are strings", strings),
    ("bfs, states that are vectors", vectors),
    ("astar_bag, all best paths", all_best_paths),
];

const CORNER: Cell = (SIDE - 1, SIDE - 1);

fn agents(world: &World, reach: i32) -> u64 {
    let trip = |(from, to): (Cell, Cell)| {
        let steps = |&at: &Cell| world.around(at).map(|next| (next, 1)).collect::<Vec<_>>();
        astar(&from, steps, |&at| manhattan(at, to), |&at| at == to)
    };
    world
        .trips(reach)
        .filter_map(trip)
        .map(|(path, _)| black_box(path).len() as u64)
        .sum()
}

#[allow(
    clippy::allow_attributes,
    clippy::useless_conversion,
    reason = "one side wraps its floats"
)]
fn floats(world: &World) -> u64 {
    let length = |a: Cell, b: Cell| ((a.0 - b.0) as f32).hypot((a.1 - b.1) as f32);
    let steps = |&(x, y): &Cell| {
        let open = STEPS
            .into_iter()
            .map(move |(dx, dy)| (x + dx, y + dy))
            .filter(|&to| world.at(to) > 0);
        open.map(move |to| (to, float(length((x, y), to) * f32::from(world.at(to)))))
    };
    let (path, cost) = astar(
        &(0, 0),
        steps,
        |&at| float(length(at, CORNER)),
        |&at| at == CORNER,
    )
    .unwrap();
    black_box(path);
    f32::from(cost) as u64
}

fn roads(world: &World) -> u64 {
    let trip = |&(x, y): &Cell| {
        let from = (y * SIDE + x) as usize;
        dijkstra(
            &from,
            |&at| world.roads[at].clone(),
            |&at| at == from + 12 * SIDE as usize,
        )
    };
    world.places[..200]
        .iter()
        .filter_map(trip)
        .map(|found| black_box(found).1 as u64)
        .sum()
}

fn cached_costs(world: &World) -> u64 {
    let mut known = vec![None; (SIDE * SIDE) as usize];
    let mut price = |to: Cell| {
        *known[(to.1 * SIDE + to.0) as usize].get_or_insert_with(|| i32::from(world.at(to)).pow(2))
    };
    let found = dijkstra(
        &(0, 0),
        |&at| {
            world
                .around(at)
                .map(|to| (to, price(to)))
                .collect::<Vec<_>>()
        },
        |&at| at == CORNER,
    );
    black_box(found).unwrap().1 as u64
}

fn flow_field(world: &World) -> u64 {
    let field = dijkstra_all(&(128, 128), |&at| {
        world.around(at).map(|to| (to, u32::from(world.at(to))))
    });
    let known = world.places.iter().filter(|&at| field.contains_key(at));
    known
        .map(|at| (black_box(build_path(at, &field)), u64::from(field[at].1)).1)
        .sum()
}

fn movement_ranges(world: &World) -> u64 {
    let range = |from: &Cell| {
        let reached = dijkstra_reach(from, |&at| {
            world.around(at).map(|to| (to, usize::from(world.at(to))))
        });
        reached
            .take_while(|item| item.total_cost <= 25)
            .map(|item| item.node)
            .collect::<Vec<_>>()
    };
    world
        .places
        .iter()
        .map(|from| black_box(range(from)).len() as u64)
        .sum()
}

fn strings(_: &World) -> u64 {
    let turns = |code: &String| {
        let turn = |at: usize, by: u8| {
            let mut digits = code.clone().into_bytes();
            digits[at] = b'0' + (digits[at] - b'0' + by) % 10;
            String::from_utf8(digits).unwrap()
        };
        (0..5)
            .flat_map(|at| [turn(at, 1), turn(at, 9)])
            .filter(|next| !next.contains("44"))
            .collect::<Vec<_>>()
    };
    bfs(&"00000".to_owned(), turns, |code| code == "53627")
        .unwrap()
        .len() as u64
}

fn vectors(_: &World) -> u64 {
    let flip = |stack: &Vec<u8>, top: usize| {
        [
            stack[..top].iter().rev().copied().collect(),
            stack[top..].to_vec(),
        ]
        .concat()
    };
    let flips = |stack: &Vec<u8>| {
        (2..=stack.len())
            .map(|top| flip(stack, top))
            .collect::<Vec<_>>()
    };
    bfs(&vec![1, 3, 7, 5, 2, 6, 4, 8], flips, |stack| {
        stack.is_sorted()
    })
    .unwrap()
    .len() as u64
}

fn all_best_paths(world: &World) -> u64 {
    let steps = |&((x, y), (dx, dy)): &(Cell, Cell)| {
        let all = [
            (((x + dx, y + dy), (dx, dy)), 1),
            (((x, y), (dy, -dx)), 1000),
            (((x, y), (-dy, dx)), 1000),
        ];
        all.into_iter().filter(|&((at, _), _)| world.at(at) > 0)
    };
    let (paths, _): (_, i64) =
        astar_bag(&((0, 0), (1, 0)), steps, |_| 0, |&(at, _)| at == (100, 100)).unwrap();
    paths
        .flatten()
        .map(|(at, _)| at)
        .collect::<HashSet<_>>()
        .len() as u64
}
