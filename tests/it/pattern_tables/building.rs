//! Building pattern tables.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::{ops::ControlFlow, time::Duration};

use fewest::pattern::{BuildError, PatternTable};
use fewest::rank::{Digits, PartialPermutations, Permutations, Product, Ranking};
use fewest::{Cost, Limit, Search};

use super::graph::Graph;
use crate::support::puzzles::cube::Cube;
use crate::support::puzzles::hanoi::Hanoi;
use crate::support::puzzles::top_spin::TopSpin;

fn assert_exact(graph: &Graph, table: &PatternTable<Digits<usize, 1>>) {
    let (distances, mut counts) = (graph.distances(), BTreeMap::new());
    for (state, &distance) in distances.iter().enumerate() {
        assert_eq!(table.distance(&[state]), distance, "state {state}");
        distance.inspect(|&distance| *counts.entry(distance).or_insert(0) += 1);
    }
    assert!(table.counts_by_distance().eq(counts));
}

fn assert_both_builds_exact(graph: &Graph) {
    let (search, ranking) = (Search::new(graph), graph.ranking());
    assert_exact(graph, &PatternTable::build(&search, ranking).unwrap());
    assert_exact(
        graph,
        &PatternTable::build_reversible(&search, ranking).unwrap(),
    );
}

#[test]
fn every_entry_of_a_random_graph_is_its_distance() {
    let costs: [&[Cost]; 7] = [
        &[1],
        &[3],
        &[0, 1],
        &[1, 2, 7],
        &[0, 1, 300],
        &[1, 1 << 20],
        &[5, 1 << 40],
    ];
    for seed in 0..560 {
        let size = 1 + crate::support::dice(seed)(200);
        let graph = Graph::random(seed, size, costs[seed % 7], seed % 2 == 0);
        assert_both_builds_exact(&graph);
    }
}

#[test]
fn so_it_is_in_graphs_that_are_shared_among_threads() {
    let costs: [&[Cost]; 3] = [&[1], &[0, 1, 1], &[1, 1, 1, 16]];
    for seed in 0..6 {
        let graph = Graph::random(seed, 70_001, costs[seed % 3], seed % 2 == 0);
        assert_both_builds_exact(&graph);
    }
}

#[test]
fn entries_are_as_narrow_as_the_distances_allow() {
    let bits = |graph: &Graph| {
        let table = PatternTable::build_reversible(&Search::new(graph), graph.ranking()).unwrap();
        assert_exact(graph, &table);
        table.bytes() * 8 / 16
    };
    let widths = [
        (14, 4),
        (15, 8),
        (254, 8),
        (255, 16),
        (65_535, 32),
        (Cost::MAX - 2, 64),
    ];
    for (farthest, expected) in widths {
        assert_eq!(
            bits(&Graph::new(16, vec![(1, 0, farthest)], vec![0])),
            expected
        );
    }
    // A dear move is found before the cheap way round it.
    let edges = vec![(2, 0, 1000), (2, 1, 1), (1, 0, 1)];
    assert_eq!(bits(&Graph::new(16, edges, vec![0])), 4);
}

#[test]
fn a_distance_that_overflows_is_an_error_unless_there_is_a_shorter_way() {
    let build = |graph: &Graph| PatternTable::build(&Search::new(graph), graph.ranking());
    assert_eq!(
        build(&Graph::line(&[1 << 63; 2])).unwrap_err(),
        BuildError::CostOverflow
    );
    let graph = Graph::new(3, vec![(1, 0, 1), (2, 1, Cost::MAX), (2, 0, 5)], vec![0]);
    assert_eq!(build(&graph).unwrap().distance(&[2]), Some(5));
}

#[test]
fn the_pocket_cube_has_its_published_counts() {
    struct Positions;
    impl Ranking for Positions {
        type Item = (u16, u16);
        fn count(&self) -> usize {
            5040 * 729
        }
        fn rank(&self, &(order, twists): &(u16, u16)) -> usize {
            usize::from(order) * 729 + usize::from(twists)
        }
        fn unrank(&self, rank: usize) -> (u16, u16) {
            (
                (rank / 729).try_into().unwrap(),
                (rank % 729).try_into().unwrap(),
            )
        }
    }
    let table = PatternTable::build(&Search::new(&Cube::new(false)), Positions).unwrap();
    let counts = [
        1, 6, 27, 120, 534, 2256, 8969, 33_058, 114_149, 360_508, 930_588, 1_350_852, 782_536,
        90_280, 276,
    ];
    assert!(table.counts_by_distance().eq((0..).zip(counts)));
    assert_eq!(table.bytes(), 3_674_160 / 2);
    assert_eq!(
        table.distance(&crate::support::puzzles::cube::SOLVED),
        Some(0)
    );
}

#[test]
fn half_of_an_odd_ring_has_no_distance() {
    let (puzzle, ranking) = (TopSpin::<7>(7), Permutations::new().unwrap());
    let table = PatternTable::build(&Search::new(&puzzle), ranking).unwrap();
    assert_eq!(
        table
            .counts_by_distance()
            .map(|(_, count)| count)
            .sum::<usize>(),
        2520
    );
    for state in (0..5040).step_by(11).map(|rank| ranking.unrank(rank)) {
        let found = Search::new(&puzzle).bfs(&state).ok();
        assert_eq!(table.distance(&state), found.map(|found| found.cost()));
    }
}

#[test]
fn closures_need_only_a_ranking() {
    let steps =
        |&([x], [y]): &([u8; 1], [u8; 1])| [(([(x + 1) % 9], [y]), 2), (([x], [(y + 1) % 7]), 3)];
    let torus = fewest::from_fn(steps, |&at| at == ([8], [6]));
    let ranking = Product::new(Digits::new([9]).unwrap(), Digits::new([7]).unwrap()).unwrap();
    let table = PatternTable::build(&Search::new(&torus), ranking).unwrap();
    for at @ ([x], [y]) in (0..63).map(|rank| ranking.unrank(rank)) {
        assert_eq!(
            table.distance(&at),
            Some(Cost::from(2 * (8 - x) + 3 * (6 - y)))
        );
    }
}

#[test]
fn symmetric_states_may_share_a_number_if_the_puzzle_says_that_they_are() {
    struct Sizes;
    impl Ranking for Sizes {
        type Item = i16;
        fn count(&self) -> usize {
            51
        }
        fn rank(&self, n: &i16) -> usize {
            n.unsigned_abs().into()
        }
        fn unrank(&self, rank: usize) -> i16 {
            rank.try_into().unwrap()
        }
    }
    let steps = |&n: &i16| {
        [n - 7, n - 3, n + 3, n + 7]
            .into_iter()
            .filter(|n| n.abs() <= 50)
    };
    let plain = || fewest::from_unit_fn(steps, |&n| n == 0).undirected([0]);
    let error = PatternTable::build(&Search::new(&plain()), Sizes).unwrap_err();
    assert!(matches!(error, BuildError::WrongRanking { .. }), "{error}");

    let mirrored = plain().with_canonical(|n| -n.abs());
    let search = Search::new(&mirrored);
    for table in [
        PatternTable::build(&search, Sizes),
        PatternTable::build_reversible(&search, Sizes),
    ] {
        let table = table.unwrap();
        for n in -50..=50 {
            assert_eq!(
                table.distance(&n),
                Some(Search::new(&plain()).bfs(&n).unwrap().cost())
            );
        }
    }
}

#[test]
fn a_ranking_that_is_too_small_is_refused() {
    let few_pegs = PatternTable::build(&Search::new(&Hanoi::<3>), Digits::new([3; 3]).unwrap());
    let few_places = PartialPermutations::new(7).unwrap();
    let few_places = PatternTable::build(&Search::new(&TopSpin::<3>(8)), few_places);
    for error in [few_pegs.unwrap_err(), few_places.unwrap_err()] {
        assert!(matches!(error, BuildError::WrongRanking { .. }), "{error}");
    }
}

#[test]
fn a_limit_leaves_the_counts_that_are_complete() {
    let all: Vec<_> = Hanoi::<7>::table().counts_by_distance().collect();
    let stop =
        |search: Search<Hanoi<7>>| match PatternTable::build(&search, Digits::new([4; 7]).unwrap())
            .unwrap_err()
        {
            BuildError::Stopped {
                limit,
                counts_by_distance,
                ..
            } => {
                assert!(all.starts_with(&counts_by_distance));
                (limit, counts_by_distance.len())
            }
            error => panic!("{error}"),
        };
    let search = || Search::new(&Hanoi::<7>);
    let at_5 = |now: &fewest::Progress| match now.bound() {
        5 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    assert_eq!(stop(search().max_cost(9)), (Limit::Cost, 10));
    assert_eq!(stop(search().max_expanded(1 + 3 + 6)), (Limit::Expanded, 3));
    assert_eq!(stop(search().on_progress(at_5)), (Limit::Cancelled, 5));
    assert_eq!(stop(search().timeout(Duration::ZERO)), (Limit::Time, 0));
    assert_eq!(stop(search().max_memory(8000)), (Limit::Memory, 0));
    // There is room for four bits an entry, but not for the eight that distance 15 needs.
    assert_eq!(stop(search().max_memory(12_000)), (Limit::Memory, 14));
}

#[test]
fn a_table_too_large_for_any_machine_is_refused_at_once() {
    let puzzle = fewest::from_unit_fn(|_: &[usize; 1]| None, |_| false);
    let built = PatternTable::build(
        &Search::new(&puzzle).max_memory(1 << 30),
        Digits::new([usize::MAX]).unwrap(),
    );
    assert!(matches!(
        built,
        Err(BuildError::Stopped {
            limit: Limit::Memory,
            ..
        })
    ));
}

#[test]
fn progress_goes_from_nothing_to_all() {
    let shares = Mutex::new(Vec::new());
    let search = Search::new(&Hanoi::<6>).on_progress(|now| {
        shares.lock().unwrap().push(now.built().unwrap());
        ControlFlow::Continue(())
    });
    PatternTable::build(&search, Digits::new([4; 6]).unwrap()).unwrap();
    let shares = shares.lock().unwrap();
    assert!(shares.is_sorted() && shares.iter().any(|share| (0.2..0.8).contains(share)));
    assert_eq!((shares.first(), shares.last()), (Some(&0.0), Some(&1.0)));
}
