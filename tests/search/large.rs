//! Closures, distances and best paths against the reference, on random graphs of 600 states.

use std::collections::BTreeSet;

use fewest::{Cost, Metric, Puzzle, Search};

use crate::web::{COSTS, STARTS, Web, distances, storing_algorithms};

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
