//! Closures whose order changes, and costs that differ by direction.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use fewest::closures::SharedFn;
use fewest::{Cost, DistanceTable, Metric, Search, from_fn};
use pathfinding::prelude::dijkstra;

use crate::support::solvers::SOLVERS;

type Cell = (usize, usize);

const GOAL: Cell = (4, 4);

/// The cost of entering a cell.
fn price((x, y): Cell) -> Cost {
    [1, 9, 1, 2, 5, 1, 3][(3 * x + 5 * y + x * y) % 7]
}

fn steps(&(x, y): &Cell) -> Vec<(Cell, Cost)> {
    let around = [
        (x + 1, y),
        (x, y + 1),
        (x.wrapping_sub(1), y),
        (x, y.wrapping_sub(1)),
    ];
    let inside = around
        .into_iter()
        .filter(|&(x, y)| x <= GOAL.0 && y <= GOAL.1);
    inside.map(|to| (to, price(to))).collect()
}

fn grid(steps: impl Fn(&Cell) -> Vec<(Cell, Cost)> + Send + Sync + 'static) -> SharedFn<Cell> {
    from_fn(steps, |&at| at == GOAL)
        .undirected([GOAL])
        .into_shared()
}

fn least(start: Cell) -> Cost {
    dijkstra(&start, steps, |&at| at == GOAL).unwrap().1
}

/// Each step also has a dearer twin, and the order turns round with each call.
fn shuffled_grid() -> SharedFn<Cell> {
    let calls = AtomicU64::new(0);
    grid(move |at| {
        let mut steps: Vec<_> = steps(at)
            .into_iter()
            .flat_map(|(to, cost)| [(to, cost), (to, cost + 20)])
            .collect();
        let turn = calls.fetch_add(0x9e37_79b9_7f4a_7c15, Relaxed) >> 50;
        let turn = usize::try_from(turn).unwrap() % steps.len();
        steps.rotate_left(turn);
        steps
    })
}

/// The cost of a legal path from `start` to the goal.
fn cost_of(path: &[Cell], start: Cell) -> Cost {
    assert_eq!((path[0], path[path.len() - 1]), (start, GOAL));
    let step = |pair: &[Cell]| {
        steps(&pair[0])
            .into_iter()
            .find(|step| step.0 == pair[1])
            .unwrap()
            .1
    };
    path.windows(2).map(step).sum()
}

#[test]
fn every_solver_gives_the_path_that_it_found_in_any_order_of_successors() {
    let puzzle = shuffled_grid();
    for (solver, start) in SOLVERS
        .iter()
        .flat_map(|solver| [(0, 0), (3, 0), (1, 2)].map(|start| (solver, start)))
    {
        let found = solver.run(&Search::new(&puzzle), &start, &|_| 0).unwrap();
        let path: Vec<_> = found.states(&puzzle, &start).collect();
        let cost = cost_of(&path, start);
        if solver.counts_moves() {
            assert_eq!(path.len(), 9 - start.0 - start.1, "{solver:?}");
        } else {
            assert_eq!([cost, found.cost()], [least(start); 2], "{solver:?}");
        }
    }
}

#[test]
fn so_does_solve_once_memory_is_full() {
    let calls = AtomicU64::new(0);
    let branches = move |&(n, _): &Cell| {
        let first = usize::from(calls.fetch_add(1, Relaxed).count_ones().is_multiple_of(2));
        vec![((2 * n + first, 0), 1), ((2 * n + 1 - first, 0), 1)]
    };
    let goal = (3000, 0);
    let tree = from_fn(branches, move |&at| at == goal)
        .undirected([goal])
        .into_shared();
    let zero: &(dyn Fn(&Cell) -> Cost + Sync) = &|_| 0;
    for bytes in [12_000, 30_000, 60_000] {
        let found = Search::new(&tree)
            .max_memory(bytes)
            .solve(&(1, 0), zero)
            .unwrap();
        assert!(found.stats().iterations() > 1);
        assert!(
            found
                .states(&tree, &(1, 0))
                .eq((0..12).rev().map(|up| (3000 >> up, 0)))
        );
    }
}

#[test]
fn the_path_outlasts_a_change_beside_it_and_ends_at_one_on_it() {
    let path: Vec<_> = dijkstra(&(0, 0), steps, |&at| at == GOAL).unwrap().0;
    for wall in (0..25).map(|cell| (cell % 5, cell / 5)).skip(1) {
        let is_built = std::sync::Arc::new(AtomicBool::new(false));
        let shared = is_built.clone();
        let puzzle = grid(move |at| {
            steps(at)
                .into_iter()
                .filter(|step| step.0 != wall || !shared.load(Relaxed))
                .collect()
        });
        let found = Search::new(&puzzle).dijkstra(&(0, 0)).unwrap();
        let before: Vec<_> = found.states(&puzzle, &(0, 0)).collect();
        assert_eq!(cost_of(&before, (0, 0)), cost_of(&path, (0, 0)));
        is_built.store(true, Relaxed);
        assert!(
            found
                .states(&puzzle, &(0, 0))
                .eq(before.into_iter().take_while(|&at| at != wall))
        );
    }
}

#[test]
fn undirected_is_right_where_a_step_costs_the_cell_entered() {
    let puzzle = grid(steps);
    let search = Search::new(&puzzle);
    let table = DistanceTable::from_goals(&search, Metric::Cost)
        .unwrap()
        .into_owned();
    let near = DistanceTable::within(&search, Metric::Cost, 8).unwrap();
    for start in (0..25).map(|cell| (cell % 5, cell / 5)) {
        let least = least(start);
        assert_eq!(table.distance(&start), Some(least));
        assert_eq!(near.distance(&start), (least <= 8).then_some(least));
        let zero = |_: &Cell| 0;
        assert_eq!(
            search
                .bidirectional_astar(&start, &zero, &zero)
                .unwrap()
                .cost(),
            least
        );
    }
    fewest::check(&puzzle, &(0, 0), 100).reversible().unwrap();
}

#[test]
fn the_ways_to_all_states_list_each_step_about_once() {
    let calls = std::sync::Arc::new(AtomicU64::new(0));
    let shared = calls.clone();
    let puzzle = grid(move |at| {
        shared.fetch_add(1, Relaxed);
        steps(at)
    });
    for metric in [Metric::Cost, Metric::Moves] {
        let mut walk = Search::new(&puzzle).distances([(0, 0)], metric);
        let all: Vec<_> = walk.by_ref().flatten().collect();
        calls.store(0, Relaxed);
        let ways: Vec<_> = all
            .iter()
            .cycle()
            .take(100)
            .map(|item| (item, walk.way_to(&item.0).unwrap().1))
            .collect();
        assert!(calls.load(Relaxed) <= 60, "{calls:?}");
        for (&(cell, distance), way) in ways {
            let end = fewest::replay(&puzzle, &(0, 0), way.moves()).unwrap();
            assert_eq!((*end.end(), end.cost()), (cell, way.cost()));
            assert_eq!(way.states(&puzzle, &(0, 0)).last(), Some(cell));
            let length = if metric == Metric::Cost {
                way.cost()
            } else {
                way.moves().len() as Cost
            };
            assert_eq!(length, distance);
        }
    }
}
