//! A table that counts moves, as the heuristic of a puzzle whose moves have costs.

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
