//! All solvers against plain references, on random directed graphs.

use fewest::{Cost, DistanceTable, Guarantee, Limit, Metric, Search, SearchError, Weight};
use proptest::{collection::vec, prelude::*};

use crate::support::graph::{Graph, graphs};
use crate::support::solvers::SOLVERS;

const STATES: usize = 8;

/// A graph, and estimates that never overestimate but are seldom consistent.
pub(crate) fn graph(
    cost: impl Strategy<Value = Cost>,
) -> impl Strategy<Value = (Graph, Vec<Cost>)> {
    (graphs(1..STATES, 0..24, cost), vec(0..=4_u128, STATES)).prop_map(|(graph, quarters)| {
        let estimate = |state: usize| match graph.distance(state, |cost| cost) {
            Some(distance) => {
                Cost::try_from(distance * quarters[state] / 4).map_or(0, |e| e.min(Cost::MAX - 1))
            }
            None => [0, 0, 3, 1000, Cost::MAX][usize::try_from(quarters[state]).unwrap()],
        };
        let estimates = (0..STATES).map(estimate).collect();
        (graph, estimates)
    })
}

fn costs() -> impl Strategy<Value = Cost> {
    prop_oneof![8 => 0..4_u64, 2 => 100..300_u64, 1 => Just(1 << 40)]
}

proptest! {
    #![proptest_config(crate::support::seeded(3000))]

    #[test]
    fn every_solver_finds_a_best_path((graph, estimates) in graph(costs())) {
        let shortest = graph.best_paths(0, |_| 1);
        let cheapest = graph.best_paths(0, |cost| cost);
        for solver in SOLVERS {
            let best = if solver.counts_moves() { &shortest } else { &cheapest };
            match solver.run(&Search::new(&graph), &0, &|state| estimates[*state]) {
                Ok(found) if solver.keeps_move_order() => {
                    prop_assert_eq!(Some(found.moves()), best.first().map(|p| &p[..]), "{:?}", solver);
                }
                Ok(found) => prop_assert!(best.contains(&found.moves().to_vec()), "{:?}", solver),
                Err(SearchError::Unsolvable { .. }) => prop_assert!(best.is_empty(), "{:?}", solver),
                Err(error) => prop_assert!(false, "{:?}: {}", solver, error),
            }
        }
    }

    #[test]
    fn a_cost_limit_is_exact_and_proves_nothing((graph, estimates) in graph(0..4_u64), limit in 0..6_u64) {
        for solver in SOLVERS.iter().filter(|solver| !solver.is_table()) {
            let best = graph.distance(0, |cost| if solver.counts_moves() { 1 } else { cost });
            let search = Search::new(&graph).max_cost(limit);
            let is_right = match solver.run(&search, &0, &|state| estimates[*state]) {
                Ok(found) if solver.counts_moves() => best == Some(found.moves().len() as u128) && best <= Some(limit.into()),
                Ok(found) => best == Some(found.cost().into()) && found.cost() <= limit,
                Err(SearchError::Unsolvable { .. }) => best.is_none(),
                Err(SearchError::Stopped { limit: Limit::Cost, lower_bound, .. }) => best.is_none_or(|best| best > limit.into() && best >= lower_bound.into()),
                Err(_) => false,
            };
            prop_assert!(is_right, "{:?}", solver);
        }
    }

    #[test]
    fn costs_never_wrap((graph, estimates) in graph(prop_oneof![0..3_u64, Just(Cost::MAX / 2), Cost::MAX - 2..])) {
        let best = graph.distance(0, |cost| cost).and_then(|best| Cost::try_from(best).ok());
        for solver in SOLVERS.iter().filter(|s| !s.is_table() && !s.counts_moves()) {
            let found = solver.run(&Search::new(&graph), &0, &|state| estimates[*state]);
            if matches!(found, Err(SearchError::Unsolvable { .. })) {
                prop_assert_eq!(graph.distance(0, |cost| cost), None, "{:?}", solver);
            }
            prop_assert_eq!(found.ok().map(|found| found.cost()), best, "{:?}", solver);
        }
    }

    #[test]
    fn all_optimal_solutions_come_in_move_order((graph, estimates) in graph(0..3_u64)) {
        let heuristic = |state: &usize| estimates[*state];
        let found = Search::new(&graph).optimal_solutions(&0, &heuristic).flatten();
        let found: Vec<_> = found.map(|solution| solution.moves().to_vec()).collect();
        prop_assert_eq!(found, graph.best_paths(0, |cost| cost));
    }

    #[test]
    fn best_paths_lists_them_too_among_many_free_cycles((graph, estimates) in graph(0..2_u64)) {
        let best = Search::new(&graph).best_paths([0], &|state: &usize| estimates[*state]);
        let found = best.iter().flat_map(fewest::BestPaths::solutions);
        let found: Vec<_> = found.map(|found| found.unwrap().1.into_moves()).collect();
        prop_assert_eq!(found, graph.best_paths(0, |cost| cost));
    }

    #[test]
    fn weighted_astar_keeps_its_factor((graph, estimates) in graph(costs()), tenths in 11..40_u32) {
        let weight = Weight::new(f64::from(tenths) / 10.0)?;
        let found = Search::new(&graph).weighted_astar(&0, &|s: &usize| estimates[*s], weight);
        let best = graph.distance(0, |cost| cost);
        prop_assert_eq!(found.is_ok(), best.is_some());
        if let (Ok(found), Some(best)) = (found, best) {
            prop_assert!(u128::from(found.cost()) * 10 <= best * u128::from(tenths));
            prop_assert!(fewest::replay(&graph, &0, found.moves())?.is_solved());
            prop_assert_eq!(found.guarantee(), Guarantee::WithinFactor(weight));
        }
    }

    #[test]
    fn tables_know_distances_hints_and_counts((graph, _) in graph(1..4_u64)) {
        let search = Search::new(&graph);
        let from_goals = DistanceTable::from_goals(&search, Metric::Cost)?;
        let from_start = DistanceTable::from_start(&search, &0, Metric::Cost)?;
        for state in 0..STATES {
            let best = graph.best_paths(state, |cost| cost);
            let mut firsts: Vec<_> = best.iter().filter_map(|path| path.first().copied()).collect();
            firsts.dedup();
            let is_reachable = graph.reaches(0, state);
            prop_assert_eq!(from_start.contains(&state), is_reachable);
            for table in [&from_goals].into_iter().chain(is_reachable.then_some(&from_start)) {
                let distance = table.distance(&state);
                prop_assert_eq!(distance.map(u128::from), graph.distance(state, |cost| cost));
                prop_assert_eq!(&table.best_moves(&state), &firsts);
                prop_assert_eq!(table.solution_count(&state), Some(best.len() as u128));
                prop_assert!(distance.is_none_or(|d| table.states_at(d).any(|&s| s == state)));
            }
        }
    }

    #[test]
    fn the_checker_accuses_no_innocent((graph, estimates) in graph(costs()), max_states in 0..10_usize) {
        let check = fewest::check(&graph, &0, max_states);
        check.rules()?;
        check.reversible()?;
        if let Err(found) = check.admissible(&|state: &usize| estimates[*state]) {
            prop_assert_eq!(found.mistake(), fewest::Mistake::NothingTested);
            prop_assert_eq!(check.rules()?.solvable_states(), 0);
        }
    }
}

/// Each estimate is the true cost, or 0. A search that takes them for consistent errs on a few in 10,000.
#[test]
fn bidirectional_astar_needs_only_admissible_heuristics() {
    const STATES: usize = 12;
    for seed in 0..30_000 {
        let mut roll = crate::support::dice(seed);
        let edges = (0..36).map(|_| (roll(STATES), roll(STATES), roll(9) as Cost + 1));
        let graph = Graph::new(&edges.collect::<Vec<_>>(), &[STATES - 1]);
        let reversed = graph.edges.iter().map(|&(from, to, cost)| (to, from, cost));
        let reversed = Graph::new(&reversed.collect::<Vec<_>>(), &[0]);
        let [to_goal, to_start] = [&graph, &reversed].map(|graph| {
            let exact = |state| {
                graph
                    .distance(state, |cost| cost)
                    .map_or(0, |cost| cost.try_into().unwrap())
            };
            (0..STATES)
                .map(|state| exact(state) * roll(2) as Cost)
                .collect::<Vec<Cost>>()
        });
        let found =
            Search::new(&graph)
                .bidirectional_astar(&0, &|&s: &usize| to_goal[s], &|&s: &usize| to_start[s]);
        let found = found
            .ok()
            .map(|found| (found.cost().into(), found.guarantee()));
        let best = graph
            .distance(0, |cost| cost)
            .map(|cost| (cost, Guarantee::LeastCost));
        assert_eq!(found, best, "seed {seed}");
    }
}
