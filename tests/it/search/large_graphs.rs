//! Every algorithm against the reference, on large random graphs: whole and in steps, from several
//! starts, and with symmetry.

use std::collections::BTreeSet;

use fewest::algorithms::*;
use fewest::{Cost, Metric, Puzzle, Search, SearchError};

use crate::support::web::{COSTS, Estimate, STARTS, Web, distances, run, storing_algorithms};

#[test]
fn the_storing_algorithms_agree_with_the_reference() {
    for seed in 0..60 {
        let web = Web::new(seed, 600, 40, COSTS[seed % 5], false);
        storing_algorithms(&web, &web);
    }
}

#[test]
fn they_do_so_past_every_threshold_of_the_store() {
    for seed in 0..4 {
        let web = Web::new(seed, 400_000, 9000, COSTS[seed % 3 + 2], true);
        storing_algorithms(&web, &web);
        let stats = Search::new(&web).dijkstra(&0).unwrap().stats();
        assert!(
            web.is_symmetric || stats.peak_stored() > 140_000,
            "{stats:?}"
        );
    }
}

/// The first optimal solution in move order, where no move is free.
fn first_optimal(web: &Web, costs: &[Cost]) -> (usize, Vec<usize>) {
    let start = STARTS.into_iter().min_by_key(|&s| costs[s]).unwrap();
    let (mut state, mut moves) = (start, Vec::new());
    while !web.is_goal(&state) {
        let is_best = |&(to, cost): &(usize, Cost)| costs[to] + cost == costs[state];
        moves.push(web.next[state].iter().position(is_best).unwrap());
        state = web.apply(&state, moves[moves.len() - 1]);
    }
    (start, moves)
}

#[test]
fn depth_first_searches_find_the_first_optimal_solution_with_any_costs() {
    let mut most_work = 0;
    for seed in 0..24 {
        let range = [[1, 1], [1, 4], [900, 1500], [1 << 30, 1 << 31]][seed % 4];
        let web = Web::new(seed / 4, 900, 80, range, seed % 3 > 0);
        let costs = distances(&web.previous, &web.goals, Metric::Cost);
        let (start, moves) = first_optimal(&web, &costs);
        let weak: Estimate = &|&s: &usize| costs[s] * (s as Cost / 2 % 3) / 7;
        let found = run(&web, IdaStar::new(&weak), usize::MAX, costs[start]);
        assert_eq!(found.moves(), moves, "seed {seed}");
        most_work = most_work.max(found.stats().expanded());

        let search = Search::new(&web);
        #[cfg(feature = "parallel")]
        {
            let (from, found) = search.run(ParallelIdaStar::new(&weak), STARTS).unwrap();
            assert_eq!((from, found.moves()), (start, &moves[..]), "seed {seed}");
        }
        let listed = search
            .optimal_solutions(&start, &weak)
            .map(|found| found.unwrap().into_moves());
        let best = search.best_paths([start], &weak).unwrap();
        assert!(
            listed.eq(best.solutions().map(|found| found.unwrap().1.into_moves())),
            "seed {seed}"
        );
        assert_eq!(best.count(), Some(best.solutions().count() as u128));
    }
    assert!(most_work > 100_000, "it must be worth threads: {most_work}");
}

#[test]
fn solve_is_optimal_where_astar_runs_out_of_memory() {
    let mut rescued = 0;
    for seed in 0..100 {
        let web = Web::new(
            seed,
            6000,
            900,
            COSTS[seed % 5],
            seed % 3 > 0 || seed % 5 == 1,
        );
        let costs = distances(&web.previous, &web.goals, Metric::Cost);
        let least = STARTS.map(|s| costs[s]).into_iter().min().unwrap();
        let weak: Estimate = &|&s: &usize| costs[s] * (s as Cost / 2 % 3) / 8;
        for memory in [16_000, 28_000, 50_000] {
            assert_eq!(
                run(&web, Solve::new(&weak), memory, least).cost(),
                least,
                "seed {seed}"
            );
            let astar = Search::new(&web)
                .max_memory(memory)
                .run(AStar::new(&weak), STARTS);
            rescued += u32::from(matches!(astar, Err(SearchError::Stopped { .. })));
        }
    }
    assert!(rescued > 100, "{rescued}");
}

#[test]
fn the_storing_algorithms_agree_with_the_reference_from_closures_with_symmetry() {
    for seed in (1..40).step_by(2) {
        let web = Web::new(seed, 600, 40, COSTS[seed % 5], false);
        let puzzle = fewest::from_fn(|&s: &usize| web.next[s].clone(), |s| web.is_goal(s))
            .with_predecessors(web.goals, |&s| web.previous[s].clone())
            .with_canonical(|s| s & !1)
            .with_index(600, |&s| s);
        storing_algorithms(&web, &puzzle);
    }
}

#[test]
fn distances_and_best_paths_agree_with_the_reference() {
    for seed in (0..60).step_by(2) {
        let mut web = Web::new(seed, 600, 40, COSTS[seed % 5], false);
        for metric in [Metric::Moves, Metric::Cost] {
            let expected = distances(&web.next, &STARTS, metric);
            let mut walk = Search::new(&web).distances(STARTS, metric);
            let found: Vec<_> = walk.by_ref().map(Result::unwrap).collect();
            assert!(found.is_sorted_by_key(|found| found.1));
            assert_eq!(
                found.len(),
                expected.iter().filter(|&&d| d < Cost::MAX).count()
            );
            for (state, distance) in found {
                let (start, way) = walk.way_to(&state).unwrap();
                let length = if metric == Metric::Moves {
                    way.moves().len() as Cost
                } else {
                    way.cost()
                };
                assert_eq!((distance, length), (expected[state], distance));
                assert_eq!(way.states(&web, &start).last(), Some(state));
            }
        }

        let before = distances(&web.next, &STARTS, Metric::Cost);
        let after = distances(&web.previous, &web.goals, Metric::Cost);
        let totals: Vec<_> = (0..600)
            .map(|s| before[s].saturating_add(after[s]))
            .collect();
        let on_best: BTreeSet<_> = (0..600)
            .filter(|&s| Some(&totals[s]) == totals.iter().min())
            .collect();
        let counts = [false, true].map(|is_symmetric| {
            web.is_symmetric = is_symmetric;
            let best = Search::new(&web)
                .best_paths(STARTS, &|&s: &usize| after[s] / 3 * (s as Cost % 3))
                .unwrap();
            assert_eq!(
                best.states().copied().collect::<BTreeSet<_>>(),
                on_best,
                "seed {seed}"
            );
            best.count()
        });
        assert_eq!(counts[0], counts[1]);
    }
}
