//! How much work a search takes, in calls, expansions and iterations.

use std::cell::Cell;

use fewest::{Cost, Search, SearchError, Weight, from_fn, from_unit_fn};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

#[test]
fn closures_are_called_once_an_expansion_and_once_a_move() {
    let calls = Cell::new(0);
    let next = |word: &String| {
        calls.set(calls.get() + 1);
        ["a", "b", "c"].map(|letter| (format!("{word}{letter}"), 2))
    };
    let puzzle = from_fn(next, |word| word == "cabba");
    let (search, start, zero) = (Search::new(&puzzle), String::new(), |_: &String| 0);
    let extra = |found: Result<fewest::Solution<_>, SearchError>| {
        calls.take() - found.unwrap().stats().expanded()
    };
    assert_eq!(extra(search.bfs(&start)), 5);
    assert_eq!(extra(search.dijkstra(&start)), 5);
    // IDA* lists a state again each time that its stack doubles.
    assert!((5..10).contains(&extra(search.idastar(&start, &zero))));
}

type Cell2 = (i32, i32);

#[test]
fn weighted_astar_takes_at_most_about_twice_the_work_of_astar() {
    let (side, mut random) = (316, Pcg32::seed_from_u64(3));
    let rocks: Vec<_> = (0..side * side)
        .map(|_| random.next_u32() % 5 == 0)
        .collect();
    let is_free = |(x, y): Cell2| {
        let is_near_an_end = x < 4 || x > side - 8;
        let is_inside = (0..side).contains(&x) && (0..side).contains(&y);
        is_inside
            && (x != side - 4 || y == 0)
            && (is_near_an_end || !rocks[(y * side + x).cast_unsigned() as usize])
    };
    let steps = |&(x, y): &Cell2| {
        [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)]
            .into_iter()
            .filter(|&at| is_free(at))
    };
    let (start, goal) = ((0, side - 1), (side - 1, side - 1));
    let grid = from_unit_fn(steps, |&at| at == goal);
    let manhattan = |&(x, y): &Cell2| Cost::from(x.abs_diff(goal.0) + y.abs_diff(goal.1));
    let exact = Search::new(&grid).astar(&start, &manhattan).unwrap();
    assert!(exact.stats().expanded() > 60_000, "{:?}", exact.stats());
    for weight in [1.1, 2.0, 10.0] {
        let found =
            Search::new(&grid).weighted_astar(&start, &manhattan, Weight::new(weight).unwrap());
        assert!(found.unwrap().stats().expanded() <= 2 * exact.stats().expanded());
    }
}

#[cfg(feature = "tiles")]
#[test]
fn idastar_takes_few_iterations_where_costs_take_many_values() {
    use fewest::tiles::Packed16;

    use crate::support::puzzles::heavy_tiles::HeavyTiles;

    let puzzle = HeavyTiles::new();
    let start = puzzle
        .0
        .state(&"0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse().unwrap())
        .unwrap();
    let (search, manhattan) = (Search::new(&puzzle), |state: &Packed16| {
        puzzle.manhattan(*state)
    });
    let [astar, idastar] = [
        search.astar(&start, &manhattan),
        search.idastar(&start, &manhattan),
    ]
    .map(Result::unwrap);
    assert_eq!(idastar.cost(), astar.cost());
    assert!(idastar.stats().iterations() < 200, "{:?}", idastar.stats());
    assert!(
        idastar.stats().expanded() < 20 * astar.stats().expanded(),
        "{:?}",
        idastar.stats()
    );
}
