//! One table of cases, run against every solver.

use fewest::{Cost, Guarantee, ReplayError, Search, SearchError, Weight};

use crate::support::graph::Graph;
use crate::support::solvers::SOLVERS;

const MAX: Cost = Cost::MAX;
const BIG: Cost = 1 << 40;

/// From state 0: edges, goals, estimates (0 where none is given), fewest moves and least cost.
type Case = (
    &'static [(usize, usize, Cost)],
    &'static [usize],
    &'static [Cost],
    Option<(usize, Cost)>,
);

#[rustfmt::skip]
pub(crate) const CASES: &[(&str, Case)] = &[
    ("the start is a goal", (&[(0, 1, 1)], &[0, 1], &[], Some((0, 0)))),
    ("no moves", (&[], &[1], &[], None)),
    ("no goals", (&[(0, 1, 1), (1, 0, 1)], &[], &[], None)),
    ("one-way move, the wrong way", (&[(1, 0, 1)], &[1], &[], None)),
    ("the nearest of several goals", (&[(0, 1, 1), (1, 2, 1), (2, 3, 1), (1, 4, 5)], &[3, 4], &[], Some((2, 3)))),
    ("an inconsistent heuristic needs reopening",
        (&[(0, 1, 3), (1, 2, 3), (2, 3, 3), (0, 2, 8), (0, 3, 10)], &[3], &[9, 6], Some((1, 9)))),
    ("a closed state is reached more cheaply",
        (&[(0, 1, 1), (0, 2, 3), (1, 2, 1), (2, 3, 3)], &[3], &[0, 4], Some((2, 5)))),
    ("searches that alternate by nodes meet on the longer way first",
        (&[(0, 1, 1), (0, 2, 1), (1, 3, 1), (3, 4, 1), (4, 6, 1), (2, 5, 1), (5, 6, 1)], &[6], &[], Some((3, 3)))),
    ("the first goal seen is above the bound", (&[(0, 2, 9), (0, 1, 1), (1, 2, 1)], &[2], &[], Some((1, 2)))),
    ("cycles and no way to the goal", (&[(0, 1, 1), (1, 2, 2), (2, 0, 1), (1, 0, 1), (2, 2, 1)], &[3], &[], None)),
    ("cycles that cost nothing", (&[(0, 0, 0), (0, 1, 0), (1, 2, 0), (2, 0, 0), (0, 3, 4)], &[3], &[], Some((1, 4)))),
    ("free cycles and no way to the goal", (&[(0, 1, 0), (1, 0, 0)], &[2], &[], None)),
    ("a dead end is pruned", (&[(0, 1, 1), (0, 2, 2), (2, 3, 2)], &[3], &[0, MAX], Some((2, 4)))),
    ("the start is a dead end", (&[(0, 1, 1)], &[2], &[MAX], None)),
    ("huge costs", (&[(0, 1, BIG), (1, 2, BIG), (0, 2, 3 * BIG)], &[2], &[BIG], Some((1, 2 * BIG)))),
    ("costs around the last bucket", (&[(0, 1, 255), (1, 2, 1), (0, 2, 257)], &[2], &[200], Some((1, 256)))),
];

#[test]
fn every_solver_gets_every_case() {
    for &(name, (edges, goals, estimates, expected)) in CASES {
        let graph = Graph::new(edges, goals);
        let heuristic = |state: &usize| estimates.get(*state).copied().unwrap_or(0);
        for solver in SOLVERS {
            let context = format!("{solver:?}: {name}");
            match (solver.run(&Search::new(&graph), &0, &heuristic), expected) {
                (Err(SearchError::Unsolvable { .. }), None) => {}
                (Ok(solution), Some((moves, cost))) => {
                    let replay = fewest::replay(&graph, &0, solution.moves()).unwrap();
                    assert!(replay.is_solved(), "{context}");
                    assert_eq!(replay.cost(), solution.cost(), "{context}");
                    if solver.counts_moves() {
                        assert_eq!(solution.moves().len(), moves, "{context}");
                        assert_eq!(solution.guarantee(), Guarantee::FewestMoves);
                    } else {
                        assert_eq!(solution.cost(), cost, "{context}");
                        assert_eq!(solution.guarantee(), Guarantee::LeastCost);
                    }
                }
                (result, _) => panic!("{context}: {result:?}"),
            }
        }
    }
}

#[test]
fn overflow_is_reported_only_when_no_solution_fits() {
    let too_dear = Graph::new(&[(0, 1, MAX), (1, 2, 1)], &[2]);
    let just_fits = Graph::new(&[(0, 1, MAX - 1), (1, 2, 2), (1, 3, 1)], &[2, 3]);
    let has_a_cheap_way = Graph::new(&[(0, 1, 1), (1, 2, MAX), (0, 3, 5), (3, 2, 5)], &[2]);
    for solver in SOLVERS {
        let run = |graph| {
            solver
                .run(&Search::new(graph), &0, &|_| 0)
                .map(|s| s.cost())
        };
        assert!(
            matches!(run(&too_dear), Err(SearchError::CostOverflow { .. })),
            "{solver:?}"
        );
        if !solver.counts_moves() && !solver.is_table() {
            assert_eq!(run(&just_fits), Ok(MAX), "{solver:?}");
            assert_eq!(run(&has_a_cheap_way), Ok(10), "{solver:?}");
        }
    }
}

#[test]
fn statistics_follow_their_definitions() {
    let graph = Graph::new(&[(0, 1, 1), (0, 2, 1), (1, 2, 1), (2, 3, 1)], &[3]);
    let search = Search::new(&graph);
    let counts = |s: fewest::Stats| (s.expanded(), s.generated(), s.peak_stored(), s.iterations());
    assert_eq!(counts(search.bfs(&0).unwrap().stats()), (3, 4, 4, 1));
    // The bounds 0, 1 and 2 expand {0}, {0, 1, 2} and {0, 1, 2, 2}.
    assert_eq!(
        counts(search.idastar(&0, &|_: &usize| 0).unwrap().stats()),
        (8, 11, 5, 3)
    );
    assert_eq!(
        counts(
            Search::new(&Graph::new(&graph.edges, &[]))
                .bfs(&0)
                .unwrap_err()
                .stats()
        ),
        (4, 4, 4, 1)
    );
}

#[test]
fn replay_names_the_first_illegal_move() {
    let graph = Graph::new(&[(0, 1, 2), (1, 2, 3), (2, 2, MAX)], &[2]);
    let partial = fewest::replay(&graph, &0, &[0]).unwrap();
    assert_eq!(
        (*partial.end(), partial.cost(), partial.is_solved()),
        (1, 2, false)
    );
    let illegal = fewest::replay(&graph, &0, &[0, 0, 7]);
    assert!(matches!(
        illegal,
        Err(ReplayError::IllegalMove {
            index: 1,
            mv: 0,
            ..
        })
    ));
    let overflow = fewest::replay(&graph, &0, &[0, 1, 2]);
    assert!(matches!(
        overflow,
        Err(ReplayError::CostOverflow { index: 2, .. })
    ));
}

#[test]
fn weights_are_exact_thousandths_never_above_what_was_asked() {
    let shown = |factor| Weight::new(factor).map(|weight| weight.to_string());
    for thousandths in 1000..3000 {
        let factor = f64::from(thousandths) / 1000.0;
        assert_eq!(shown(factor), Ok(factor.to_string()));
    }
    assert_eq!(shown(1.0019).unwrap(), "1.001");
    for bad in [0.999, -1.0, f64::NAN, f64::INFINITY, 1e6 + 1.0] {
        assert!(shown(bad).is_err(), "{bad}");
    }
}
