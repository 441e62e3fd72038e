//! A table as a heuristic: it is right, or it is refused.

use std::cell::Cell;

use fewest::{Cost, DistanceTable, Metric, Search, SearchError, Stepper, algorithms::AStar};

use crate::support::graph::Graph;

#[test]
fn the_first_step_of_a_search_does_not_list_the_table() {
    let calls = Cell::new(0);
    let turns = |&n: &u32| {
        calls.set(calls.get() + 1);
        [((n + 1) % 5000, 2), ((n + 4999) % 5000, 2)]
    };
    let dial = fewest::from_fn(turns, |&n| n == 0).undirected([0]);
    let search = Search::new(&dial);
    for table in [
        DistanceTable::from_goals(&search, Metric::Moves),
        DistanceTable::within(&search, Metric::Moves, 1000),
        DistanceTable::from_start(&search, &0, Metric::Moves),
    ] {
        let table = table.unwrap();
        calls.set(0);
        let mut stepper = Stepper::new(&dial, AStar::new(&table), [2000]);
        assert!(stepper.step(1).is_pending());
        assert!(calls.get() < 10, "{}", calls.get());
    }
}

#[test]
fn a_free_move_gets_the_table_refused_or_lowers_the_estimate() {
    for (free, radius) in (0..4).flat_map(|free| (0..5).map(move |radius| (free, radius))) {
        let edges = [0, 1, 2, 3].map(|to| (to + 1, to, Cost::from(to != free)));
        let line = Graph::new(&edges, &[0]);
        let search = Search::new(&line);
        let table = DistanceTable::within(&search, Metric::Moves, radius).unwrap();
        match search.astar(&4, &table) {
            Err(SearchError::WrongHeuristic { .. }) => assert!(free as Cost <= radius),
            found => {
                assert_eq!(found.unwrap().cost(), 3);
                fewest::check(&line, &4, 5).consistent(&table).unwrap();
            }
        }
        let whole = DistanceTable::from_start(&search, &4, Metric::Moves).unwrap();
        let refused = search.astar(&4, &whole);
        assert!(matches!(refused, Err(SearchError::WrongHeuristic { .. })));
    }
}

/// A ring whose moves go one way and cost 1.
fn ring(size: usize, goals: impl IntoIterator<Item = usize>) -> Graph {
    let edges: Vec<_> = (0..size).map(|at| (at, (at + 1) % size, 1)).collect();
    Graph::new(&edges, &Vec::from_iter(goals))
}

#[test]
fn one_more_goal_anywhere_gets_the_table_refused() {
    let goals = || 200..300;
    let ours = ring(300, goals());
    let search = Search::new(&ours);
    for table in [
        DistanceTable::from_start(&search, &0, Metric::Cost),
        DistanceTable::from_goals(&search, Metric::Cost),
        DistanceTable::within(&search, Metric::Cost, 3),
    ] {
        let table = table.unwrap();
        let found = Search::new(&ours.clone()).astar(&1, &table);
        assert_eq!(found.unwrap().cost(), 199);
        for added in 0..200 {
            let other = ring(300, goals().chain([added]));
            let refused = Search::new(&other).astar(&1, &table);
            assert!(
                matches!(refused, Err(SearchError::WrongHeuristic { .. })),
                "{added}"
            );
        }
    }
}

#[test]
fn a_goal_cannot_hide_behind_the_symmetry_of_a_table_from_starts() {
    let line = |is_mirrored: bool, added: i32| {
        let steps = |&n: &i32| [n - 1, n + 1].into_iter().filter(|n| n.abs() <= 9);
        let line = fewest::from_unit_fn(steps, move |&n| n == 0 || n == added);
        line.with_canonical(move |&n| if is_mirrored { n.abs() } else { n })
    };
    let ours = line(true, 0);
    let table = DistanceTable::from_start(&Search::new(&ours), &0, Metric::Cost).unwrap();
    let found = Search::new(&line(true, 0)).astar(&-7, &table);
    assert_eq!(found.unwrap().cost(), 7);
    let refused = Search::new(&line(false, -9)).astar(&-7, &table);
    assert!(matches!(refused, Err(SearchError::WrongHeuristic { .. })));
}
