//! Puzzles that are said to be undirected, and are not.

use fewest::{
    Cost, Distance, DistanceTable, Metric, Reversible, Search, SearchError, from_fn, from_unit_fn,
};

use crate::support::dice;
use crate::support::graph::Graph;

const SIDE: usize = 6;
const GOAL: usize = SIDE * SIDE - 1;

/// Seeded hills, on which a step may drop any height but climb only one.
fn hills(seed: usize) -> Graph {
    let mut roll = dice(seed);
    let heights: Vec<_> = (0..=GOAL).map(|_| roll(seed % 4 + 2)).collect();
    let pairs = (0..=GOAL).flat_map(|from| (0..=GOAL).map(move |to| (from, to, 1)));
    let is_step = |&(from, to, _): &(usize, usize, Cost)| {
        (from % SIDE).abs_diff(to % SIDE) + (from / SIDE).abs_diff(to / SIDE) == 1
            && heights[to] <= heights[from] + 1
    };
    Graph::new(&pairs.filter(is_step).collect::<Vec<_>>(), &[GOAL])
}

fn is_blamed(error: &SearchError) -> bool {
    matches!(error, SearchError::BrokenRule { reason, .. } if reason.contains("with_predecessors"))
}

/// Gives the number of errors that blame the puzzle.
fn assert_no_false_answer(puzzle: &impl Reversible<State = usize>, graph: &Graph) -> usize {
    let search = Search::new(puzzle);
    let distance = |state| {
        graph
            .distance(state, |cost| cost)
            .map(|cost| Cost::try_from(cost).unwrap())
    };
    let zero = |_: &usize| 0;
    let mut blamed = 0;
    for answer in [
        search.bidirectional_bfs(&0),
        search.perimeter(&0),
        search.bidirectional_astar(&0, &zero, &zero),
    ] {
        match answer {
            Ok(_) => assert!(distance(0).is_some()),
            Err(SearchError::Unsolvable { .. }) => assert_eq!(distance(0), None),
            Err(error) => {
                assert!(is_blamed(&error), "{error}");
                blamed += 1;
            }
        }
    }
    for metric in [Metric::Moves, Metric::Cost] {
        for table in [
            DistanceTable::from_goals(&search, metric),
            DistanceTable::within(&search, metric, 3),
        ] {
            match table {
                Ok(table) => {
                    for state in (0..=GOAL).filter(|state| table.contains(state)) {
                        // A drop from outside a radius cannot be seen from within, so a way may be shorter.
                        let is_whole = table.look_up(&usize::MAX) == Distance::NoWay;
                        let (given, real) = (table.distance(&state), distance(state));
                        assert!(real.is_some() && (given == real || given > real && !is_whole));
                    }
                }
                Err(error) => {
                    assert!(is_blamed(&error), "{error}");
                    blamed += 1;
                }
            }
        }
    }
    blamed
}

#[test]
fn hills_get_no_false_proof_and_no_false_distance() {
    for seed in 0..1500 {
        let graph = hills(seed);
        let next = |&at: &usize| {
            graph
                .edges
                .iter()
                .filter(|edge| edge.0 == at)
                .map(|edge| edge.1)
                .collect::<Vec<_>>()
        };
        let priced = |at: &usize| next(at).into_iter().map(|to| (to, 1));
        let blamed = assert_no_false_answer(
            &from_unit_fn(next, |&at| at == GOAL).undirected([GOAL]),
            &graph,
        ) + assert_no_false_answer(
            &from_fn(priced, |&at| at == GOAL).undirected([GOAL]),
            &graph,
        );
        let is_undirected = graph
            .edges
            .iter()
            .all(|&(from, to, _)| graph.edges.contains(&(to, from, 1)));
        assert!(blamed == 0 || !is_undirected, "seed {seed}");
    }
}

#[test]
fn a_goal_in_a_pit_is_not_called_unsolvable() {
    let steps = |&n: &i32| [n - 1, n + 1].into_iter().filter(move |_| n != 300);
    let pit = from_unit_fn(steps, |&n| n == 300).undirected([300]);
    assert!(is_blamed(
        &Search::new(&pit).bidirectional_bfs(&0).unwrap_err()
    ));
}

#[test]
fn a_goal_that_is_walled_in_is_still_unsolvable_in_an_endless_space() {
    let steps = |&n: &i32| {
        [n - 1, n + 1]
            .into_iter()
            .filter(move |&to| n != 300 && to != 300)
    };
    let walled = from_unit_fn(steps, |&n| n == 300).undirected([300]);
    for search in [Search::new(&walled), Search::new(&walled).max_expanded(10)] {
        assert!(matches!(
            search.bidirectional_bfs(&0),
            Err(SearchError::Unsolvable { .. })
        ));
    }
}

#[test]
fn a_pattern_table_does_without_the_way_back() {
    use fewest::pattern::PatternTable;
    use fewest::rank::Digits;

    let graph = hills(3);
    let next = |&[at]: &[u8; 1]| {
        let edges = graph.edges.iter().filter(|edge| edge.0 == usize::from(at));
        edges
            .map(|edge| [u8::try_from(edge.1).unwrap()])
            .collect::<Vec<_>>()
    };
    let puzzle = from_unit_fn(next, |&at| at == [35]).undirected([[35]]);
    let table =
        PatternTable::build_reversible(&Search::new(&puzzle), Digits::<u8, 1>::new([36]).unwrap())
            .unwrap();
    for at in 0..36 {
        assert_eq!(
            table.distance(&[at]).map(u128::from),
            graph.distance(at.into(), |cost| cost)
        );
    }
}

#[test]
fn a_one_way_move_is_seen_where_the_state_has_new_children_too() {
    let next: [&[usize]; 5] = [&[1, 2], &[0], &[0, 3], &[4], &[3]];
    let puzzle = from_unit_fn(|&at: &usize| next[at].to_vec(), |&at| at == 4).undirected([4]);
    assert!(is_blamed(
        &Search::new(&puzzle).bidirectional_bfs(&0).unwrap_err()
    ));
}
