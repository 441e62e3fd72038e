//! What holds for every solver, iterator and stepper: options, the clock and panics.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Poll;
use std::thread::sleep;
use std::time::Duration;

use fewest::algorithms::{
    AStar, Algorithm, Beam, Bfs, BidirectionalAStar, IdaStar, Solve, WeightedAStar,
};
use fewest::{
    Cost, Distance, DistanceTable, Guarantee, Limit, Metric, Puzzle, Search, SearchError, Solution,
    Weight,
};

use crate::support::graph::{Graph, Grid};

type Estimate<'a, S> = &'a (dyn Fn(&S) -> Cost + Sync);

const TWICE: Weight = Weight::from_thousandths(2000).unwrap();

fn limit_of<T>(result: Result<T, SearchError>) -> Option<Limit> {
    match result.err()? {
        SearchError::Stopped { limit, .. } => Some(limit),
        _ => None,
    }
}

/// A switch toggles its own lamp and the two beside it, in a ring of 16.
struct Lamps;

impl Puzzle for Lamps {
    type State = u16;
    type Move = u32;

    fn moves(&self, _: &u16) -> impl IntoIterator<Item = u32> {
        0..16
    }

    fn apply(&self, lit: &u16, switch: u32) -> u16 {
        lit ^ 0b111_u16.rotate_left(switch)
    }

    fn is_goal(&self, lit: &u16) -> bool {
        *lit == 0
    }
}

#[test]
fn learned_pruning_reaches_every_depth_first_search() {
    let start = [0, 2, 5, 7, 9, 12, 13]
        .into_iter()
        .fold(0, |lit, switch| Lamps.apply(&lit, switch));
    let zero: Estimate<u16> = &|_| 0;
    let search = Search::new(&Lamps)
        .learn_pruning(&0, 2)
        .unwrap()
        .max_memory(20_000);
    let by_idastar = search.idastar(&start, zero).unwrap();
    let search = search.max_expanded(2 * by_idastar.stats().expanded());
    let Poll::Ready(stepped) = search.stepper(IdaStar::new(zero), [start]).step(u64::MAX) else {
        panic!("it paused");
    };
    let first = search.optimal_solutions(&start, zero).next().unwrap();
    for found in [search.solve(&start, zero), stepped, first] {
        assert_eq!(found.unwrap().moves(), by_idastar.moves());
    }
}

#[test]
fn learned_pruning_drops_no_optimal_solution_from_the_list() {
    let start = [1, 6, 11]
        .into_iter()
        .fold(0, |lit, switch| Lamps.apply(&lit, switch));
    let zero: Estimate<u16> = &|_| 0;
    let list = |search: Search<Lamps>| {
        let solutions = search.optimal_solutions(&start, zero).flatten();
        solutions.map(Solution::into_moves).collect::<Vec<_>>()
    };
    let all = list(Search::new(&Lamps));
    assert_eq!(all.len(), 6);
    assert_eq!(list(Search::new(&Lamps).learn_pruning(&0, 2).unwrap()), all);
}

#[test]
fn a_stepper_of_a_search_has_its_limits_and_its_callback() {
    let told = AtomicU64::new(0);
    let search = Search::new(&Grid::ENDLESS).on_progress(|progress| {
        told.store(progress.stats().expanded(), Relaxed);
        if progress.stats().expanded() < 5000 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
    let end = |search: Search<Grid>| {
        let mut stepper = search.stepper(Bfs, [(0, 0)]);
        std::iter::repeat_with(|| stepper.step(100))
            .find(Poll::is_ready)
            .unwrap()
            .map(limit_of)
    };
    assert_eq!(end(search.clone()), Poll::Ready(Some(Limit::Cancelled)));
    assert!(told.load(Relaxed) >= 5000);
    assert_eq!(
        end(search.clone().max_expanded(150)),
        Poll::Ready(Some(Limit::Expanded))
    );
    assert_eq!(
        end(search.clone().max_cost(9)),
        Poll::Ready(Some(Limit::Cost))
    );
    assert_eq!(
        end(search.clone().max_memory(9000)),
        Poll::Ready(Some(Limit::Memory))
    );
    assert_eq!(
        end(search.timeout(Duration::ZERO)),
        Poll::Ready(Some(Limit::Time))
    );
}

#[test]
fn a_short_timeout_does_not_call_back_at_every_expansion() {
    let calls = AtomicU64::new(0);
    let search = Search::new(&Grid::ENDLESS)
        .timeout(Duration::from_millis(16))
        .on_progress(|_| {
            calls.fetch_add(1, Relaxed);
            ControlFlow::Continue(())
        });
    let zero: Estimate<(u32, u32)> = &|_| 0;
    let expanded = search
        .idastar(&(0, 0), zero)
        .unwrap_err()
        .stats()
        .expanded();
    assert!(
        calls.load(Relaxed) <= 30 + expanded / 1000,
        "{calls:?} in {expanded}"
    );
}

#[test]
fn a_timeout_counts_only_the_time_spent_working() {
    let timeout = Duration::from_millis(300);
    let grid = Grid {
        corner: (6, 6),
        ..Grid::ENDLESS
    };
    let half: Estimate<(u32, u32)> = &|&(x, y)| Cost::from(12 - x - y) / 2;
    let search = Search::new(&grid).timeout(timeout);
    let mut distances = search.distances([(0, 0)], Metric::Moves);
    let mut anytime = search.anytime(&(0, 0), half, Weight::new(9.0).unwrap());
    let mut listing = search.optimal_solutions(&(0, 0), half);
    let mut stepper = search.stepper(Bfs, [(0, 0)]);
    assert!(
        distances.next().unwrap().is_ok()
            && listing.next().unwrap().is_ok()
            && stepper.step(1).is_pending()
    );
    assert_ne!(
        anytime.next().unwrap().unwrap().guarantee(),
        Guarantee::LeastCost
    );
    sleep(timeout);
    assert_eq!(distances.flatten().count(), 48);
    assert_eq!(
        anytime.last().unwrap().unwrap().guarantee(),
        Guarantee::LeastCost
    );
    assert_eq!(listing.take(100).flatten().count(), 100);
    assert!(matches!(stepper.step(1000), Poll::Ready(Ok(_))));
}

#[test]
fn a_timeout_holds_over_many_starts_with_a_slow_heuristic() {
    let calls = AtomicU64::new(0);
    let slow: Estimate<(u32, u32)> = &|_| {
        calls.fetch_add(1, Relaxed);
        sleep(Duration::from_millis(1));
        0
    };
    let search = Search::new(&Grid::ENDLESS).timeout(Duration::from_millis(100));
    let starts = || (0..3000).map(|x| (x, 0));
    let ends_in_time = |limit| {
        assert_eq!(limit, Some(Limit::Time));
        assert!(calls.swap(0, Relaxed) <= 200);
    };
    ends_in_time(limit_of(search.run(AStar::new(slow), starts())));
    ends_in_time(limit_of(search.run(Solve::new(slow), starts())));
    ends_in_time(limit_of(
        search.run(WeightedAStar::new(slow, TWICE), starts()),
    ));
    ends_in_time(limit_of(
        search.run(BidirectionalAStar::new(slow, slow), starts()),
    ));
    ends_in_time(limit_of(search.run(Beam::new(slow, 10), starts())));
    ends_in_time(limit_of(search.best_paths(starts(), slow)));
}

#[test]
fn the_highest_memory_limit_is_no_limit() {
    /// Each state claims a gibibyte.
    struct Huge;
    impl Puzzle for Huge {
        type State = u8;
        type Move = ();
        fn moves(&self, _: &u8) -> impl IntoIterator<Item = ()> {
            [()]
        }
        fn apply(&self, n: &u8, (): ()) -> u8 {
            n + 1
        }
        fn is_goal(&self, &n: &u8) -> bool {
            n == 2
        }
        fn heap_bytes(&self, _: &u8) -> usize {
            1 << 30
        }
    }
    let solve = |search: Search<Huge>| search.solve(&0, &|_: &u8| 0);
    assert_eq!(limit_of(solve(Search::new(&Huge))), Some(Limit::Memory));
    assert_eq!(
        solve(Search::new(&Huge).max_memory(usize::MAX))
            .unwrap()
            .cost(),
        2
    );
}

#[test]
fn after_a_panic_a_search_says_so_and_no_more() {
    let road = Graph::new(&[(0, 1, 1), (1, 2, 1), (2, 3, 1)], &[3]);
    let search = Search::new(&road);
    for bad in 0..3 {
        let broken: Estimate<usize> = &|&state| if state == bad { panic!("a bug") } else { 0 };
        let mut stepper = search.stepper(AStar::new(broken), [0]);
        assert!(catch_unwind(AssertUnwindSafe(|| stepper.step(10))).is_err());
        for _ in 0..2 {
            assert_eq!(
                stepper.step(10).map(limit_of),
                Poll::Ready(Some(Limit::Panicked))
            );
        }
        assert!(stepper.lower_bound() <= 3);

        let lists: [&mut dyn Iterator<Item = _>; 2] = [
            &mut search.anytime(&0, broken, TWICE),
            &mut search.optimal_solutions(&0, broken),
        ];
        for list in lists {
            assert!(catch_unwind(AssertUnwindSafe(|| list.next())).is_err());
            assert!(list.map(limit_of).eq([Some(Limit::Panicked)]));
        }
    }
}

#[test]
fn of_equally_near_states_the_cheapest_is_the_nearest() {
    fn nearest(graph: &Graph, algorithm: impl Algorithm<Graph>) -> Cost {
        let mut stepper = Search::new(graph).stepper(algorithm, [0]);
        assert!(stepper.step(1000).is_ready());
        fewest::replay(graph, &0, &stepper.nearest().unwrap())
            .unwrap()
            .cost()
    }
    let graph = Graph::new(&[(0, 1, 90), (0, 2, 12), (2, 3, 12)], &[]);
    let estimate: Estimate<usize> = &|&state| [2, 1, 2, 1][state];
    assert_eq!(nearest(&graph, AStar::new(estimate)), 24);
    assert_eq!(nearest(&graph, Solve::new(estimate)), 24);
    assert_eq!(nearest(&graph, WeightedAStar::new(estimate, TWICE)), 24);
    assert_eq!(nearest(&graph, IdaStar::new(estimate)), 24);
    assert_eq!(nearest(&graph, Beam::new(estimate, 5)), 24);
}

#[test]
fn no_error_follows_a_solution_of_least_cost() {
    let grid = Grid {
        corner: (3, 3),
        ..Grid::ENDLESS
    };
    let exact: Estimate<(u32, u32)> = &|&(x, y)| Cost::from(6 - x - y);
    let fan = Graph::new(&(1..400).map(|to| (0, to, 1)).collect::<Vec<_>>(), &[1]);
    let one: Estimate<usize> = &|&state| Cost::from(state != 1);
    let is_least = |item: &Result<Solution<_>, _>| {
        item.as_ref()
            .is_ok_and(|found: &Solution<_>| found.guarantee() == Guarantee::LeastCost)
    };
    let mut proofs = 0;
    for bytes in (10_000..100_000).step_by(1000) {
        let list: Vec<_> = Search::new(&fan)
            .max_memory(bytes)
            .anytime(&0, one, TWICE)
            .collect();
        assert!(!list[..list.len() - 1].iter().any(is_least), "{list:?}");
        proofs += usize::from(list.iter().any(is_least));
    }
    assert!(proofs > 0);
    for nodes in 0..20 {
        let list: Vec<_> = Search::new(&grid)
            .max_expanded(nodes)
            .anytime(&(0, 0), exact, TWICE)
            .collect();
        assert!(
            list.len() == 1
                || list[list.len() - 2].as_ref().unwrap().guarantee() != Guarantee::LeastCost
        );
    }
}

#[test]
fn a_table_by_moves_does_not_expand_its_outer_layer() {
    let grid = Grid {
        corner: (4, 4),
        ..Grid::ENDLESS
    };
    let search = Search::new(&grid);
    for radius in 0..=9 {
        let table = DistanceTable::within(&search, Metric::Moves, radius).unwrap();
        assert_eq!(
            table.stats().expanded(),
            (table.state_count() - table.states_at(radius).len()) as u64
        );
        let start = if radius < 8 {
            Distance::Beyond(radius)
        } else {
            Distance::Exactly(8)
        };
        assert_eq!(table.look_up(&(0, 0)), start);
    }
}
