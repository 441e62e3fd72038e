//! What is particular to distance tables.

use fewest::{DistanceTable, Limit, Metric, Search, SearchError};

use crate::support::graph::Graph;

#[test]
fn a_free_cycle_makes_solutions_countless_only_where_it_lies_on_them() {
    let graph = Graph::new(
        &[
            (0, 1, 0),
            (1, 0, 0),
            (1, 2, 1),
            (3, 4, 0),
            (4, 2, 1),
            (3, 2, 1),
        ],
        &[2],
    );
    let table = DistanceTable::from_goals(&Search::new(&graph), Metric::Cost).unwrap();
    assert_eq!(
        [0, 3, 5].map(|state| table.solution_count(&state)),
        [None, Some(2), Some(0)]
    );
}

#[test]
fn a_solution_leaves_a_maze_of_free_moves_at_once() {
    let free = (0..40).flat_map(|from| (0..40).map(move |to| (from, to, 0)));
    let graph = Graph {
        edges: free.chain([(0, 40, 1)]).collect(),
        goals: vec![40],
    };
    let table = DistanceTable::from_goals(&Search::new(&graph), Metric::Cost).unwrap();
    assert_eq!(table.solution(&0).unwrap().moves(), [1600]);
}

#[test]
fn the_metric_decides_what_is_counted() {
    let graph = Graph::new(&[(0, 1, 5), (1, 2, 5), (0, 2, 20)], &[2]);
    let levels = |metric| {
        let table = DistanceTable::from_start(&Search::new(&graph), &0, metric).unwrap();
        assert_eq!(table.metric(), metric);
        assert_eq!(table.states_at(3).len(), 0);
        table.into_owned().counts_by_distance().collect::<Vec<_>>()
    };
    assert_eq!(levels(Metric::Moves), [(0, 1), (1, 2)]);
    assert_eq!(levels(Metric::Cost), [(0, 1), (5, 1), (10, 1)]);
}

#[test]
fn a_table_claims_nothing_about_states_that_it_has_not_seen() {
    let graph = Graph::new(&[(0, 1, 1), (0, 4, 1), (1, 2, 1), (3, 2, 1)], &[2]);
    let table = DistanceTable::from_start(&Search::new(&graph), &0, Metric::Moves).unwrap();
    assert!(matches!(
        table.solution(&3),
        Err(SearchError::InvalidStart { .. })
    ));
    assert!(matches!(
        table.solution(&4),
        Err(SearchError::Unsolvable { .. })
    ));

    let within =
        |cost| DistanceTable::from_start(&Search::new(&graph).max_cost(cost), &0, Metric::Moves);
    assert!(matches!(
        within(1),
        Err(SearchError::Stopped {
            limit: Limit::Cost,
            ..
        })
    ));
    assert_eq!(within(2).unwrap().distance(&0), Some(2));
}
