//! A heuristic that is seen to overestimate proves nothing.

use std::task::Poll;

use fewest::algorithms::{AStar, IdaStar};
use fewest::{Cost, Guarantee, Search, Solution, Weight};
use proptest::{collection::vec, prelude::*};

use super::random::graph;
use crate::support::graph::Graph;
use crate::support::solvers::{SOLVERS, Solver};

/// Whether some estimate on the path exceeds what is left of its cost.
fn shows_overestimate(graph: &Graph, estimates: &[Cost], found: &Solution<usize>) -> bool {
    let mut left = found.cost();
    let mut is_seen = estimates[0] > left;
    for &edge in found.moves() {
        let (_, to, cost) = graph.edges[edge];
        left -= cost;
        is_seen |= estimates[to] > left;
    }
    is_seen
}

proptest! {
    #![proptest_config(crate::support::seeded(2000))]

    #[test]
    fn every_solver_checks_the_path_of_its_answer((graph, _) in graph(1..6_u64), estimates in vec(0..9_u64, 8)) {
        let search = Search::new(&graph);
        let heuristic = |&state: &usize| estimates[state];
        let is_guided = |solver: &&Solver| !solver.counts_moves() && !solver.is_table() && **solver != Solver::Dijkstra;
        let mut answers: Vec<_> = SOLVERS.iter().filter(is_guided).map(|solver| solver.run(&search, &0, &heuristic)).collect();
        answers.push(search.weighted_astar(&0, &heuristic, Weight::new(1.5)?));
        answers.extend(search.anytime(&0, &heuristic, Weight::new(3.0)?));
        answers.extend(search.optimal_solutions(&0, &heuristic));
        // With these limits `solve` goes on from its frontier, or from the start.
        for bytes in [3000, 8000] {
            answers.extend(search.clone().max_memory(bytes).solve(&0, &heuristic).map(Ok));
        }
        for (place, found) in answers.into_iter().enumerate() {
            prop_assert_eq!(found.is_ok(), graph.distance(0, |cost| cost).is_some());
            if let Ok(found) = found && shows_overestimate(&graph, &estimates, &found) {
                prop_assert_eq!((found.guarantee(), found.lower_bound()), (Guarantee::Unproved, 0), "answer {}", place);
            }
        }
    }
}

/// The cheap way costs 2, but the estimates make the search take the one that costs 5.
fn misleading() -> (Graph, impl Fn(&usize) -> Cost) {
    let graph = Graph::new(&[(0, 1, 1), (1, 2, 1), (0, 2, 5)], &[2]);
    (graph, |&state: &usize| [9, 20, 0][state])
}

#[test]
fn a_stepper_takes_its_lower_bound_back() {
    let (graph, heuristic) = misleading();
    let search = Search::new(&graph);
    let mut astar = search.stepper(AStar::new(&heuristic), [0]);
    let mut idastar = search.stepper(IdaStar::new(&heuristic), [0]);
    for answer in [astar.step(100), idastar.step(100)] {
        assert!(matches!(answer, Poll::Ready(Ok(found)) if found.cost() == 5));
    }
    assert_eq!([astar.lower_bound(), idastar.lower_bound()], [0, 0]);
}

#[test]
fn the_heuristic_towards_the_start_is_checked_too() {
    let (graph, _) = misleading();
    let found = Search::new(&graph).bidirectional_astar(&0, &|_: &usize| 0, &|_: &usize| 50);
    assert_eq!(found.unwrap().guarantee(), Guarantee::Unproved);
}
