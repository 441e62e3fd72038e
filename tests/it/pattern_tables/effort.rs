//! The time, work and memory that building a table or learning takes.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{thread, time::Duration};

use fewest::pattern::{BuildError, PatternTable};
use fewest::pruning::LearnError;
use fewest::rank::Digits;
use fewest::{Cost, Limit, Puzzle, Reversible, Search};

use super::graph::Graph;

/// A graph whose methods take a millisecond each, once it has answered so many `quick` calls.
struct Slow<'a> {
    graph: &'a Graph,
    quick: u64,
    calls: AtomicU64,
}

impl<'a> Slow<'a> {
    fn new(graph: &'a Graph, quick: u64) -> Self {
        let calls = AtomicU64::new(0);
        Self {
            graph,
            quick,
            calls,
        }
    }

    fn call(&self) -> &'a Graph {
        if self.calls.fetch_add(1, Relaxed) >= self.quick {
            thread::sleep(Duration::from_millis(1));
        }
        self.graph
    }

    fn slow_calls(&self) -> u64 {
        self.calls.load(Relaxed).saturating_sub(self.quick)
    }
}

impl Puzzle for Slow<'_> {
    type State = [usize; 1];
    type Move = usize;

    fn moves(&self, state: &[usize; 1]) -> impl IntoIterator<Item = usize> {
        self.call().moves(state)
    }
    fn apply(&self, state: &[usize; 1], edge: usize) -> [usize; 1] {
        self.graph.apply(state, edge)
    }
    fn is_goal(&self, state: &[usize; 1]) -> bool {
        self.call().is_goal(state)
    }
    fn cost(&self, state: &[usize; 1], edge: usize) -> Cost {
        self.graph.cost(state, edge)
    }
}

impl Reversible for Slow<'_> {
    fn goals(&self) -> impl IntoIterator<Item = [usize; 1]> {
        self.graph.goals()
    }
    fn predecessors(&self, state: &[usize; 1]) -> impl IntoIterator<Item = ([usize; 1], usize)> {
        self.call().predecessors(state)
    }
}

/// A square grid with its goal in a corner, where a step costs from 1 to `most` by the cell entered.
fn grid(side: usize, most: usize) -> Graph {
    let mut below = crate::support::dice(side);
    let mut edges = Vec::new();
    for to in 0..side * side {
        let cost = 1 + below(most) as Cost;
        let row = to / side;
        let in_row = [to.wrapping_sub(1), to + 1]
            .into_iter()
            .filter(|from| from / side == row);
        let neighbours = in_row.chain([to.wrapping_sub(side), to + side]);
        edges.extend(
            neighbours
                .filter(|&from| from < side * side)
                .map(|from| (from, to, cost)),
        );
    }
    Graph::new(side * side, edges, vec![0])
}

fn assert_exact(graph: &Graph, table: &PatternTable<Digits<usize, 1>>) {
    let distances = graph.distances();
    assert!(
        (0..distances.len())
            .map(|state| table.distance(&[state]))
            .eq(distances)
    );
}

#[test]
fn a_timeout_holds_wherever_in_building_the_calls_turn_slow() {
    let star = Graph::new(1500, (1..1500).map(|n| (n, n / 400, 1)).collect(), vec![0]);
    for (graph, is_reversible) in [(&star, true), (&star, false), (&grid(30, 1000), true)] {
        let build = |search: &Search<Slow>| {
            if is_reversible {
                PatternTable::build_reversible(search, graph.ranking())
            } else {
                PatternTable::build(search, graph.ranking())
            }
        };
        let counted = Slow::new(graph, u64::MAX);
        build(&Search::new(&counted)).unwrap();
        let all = counted.calls.load(Relaxed);
        for quick in (0..all - 300).step_by(700) {
            let slow = Slow::new(graph, quick);
            let outcome = build(&Search::new(&slow).timeout(Duration::from_millis(40)));
            assert!(matches!(
                outcome,
                Err(BuildError::Stopped {
                    limit: Limit::Time,
                    ..
                })
            ));
            assert!(
                slow.slow_calls() < 120,
                "{} after {quick}",
                slow.slow_calls()
            );
        }
    }
}

#[test]
fn slow_calls_leave_building_open_to_cancelling() {
    let graph = Graph::line(&[1; 2000]);
    let slow = Slow::new(&graph, 0);
    let search = Search::new(&slow).on_progress(|_| match slow.slow_calls() {
        0..10 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    let built = PatternTable::build_reversible(&search, graph.ranking());
    assert!(matches!(
        built,
        Err(BuildError::Stopped {
            limit: Limit::Cancelled,
            ..
        })
    ));
    assert!(slow.slow_calls() < 20, "{}", slow.slow_calls());
}

#[cfg(feature = "files")]
#[test]
fn slow_calls_leave_loading_open_to_a_timeout() {
    let graph = Graph::line(&[1; 2000]);
    let slow = Slow::new(&graph, 0);
    let mut bytes = Vec::new();
    let table = PatternTable::build_reversible(&Search::new(&graph), graph.ranking()).unwrap();
    table.write_to(&mut bytes).unwrap();
    let search = Search::new(&slow).timeout(Duration::from_millis(20));
    let loaded = PatternTable::read_from(&bytes[..], &search, graph.ranking());
    assert!(matches!(
        loaded,
        Err(fewest::FileError::Stopped {
            limit: Limit::Time,
            ..
        })
    ));
    assert!(slow.slow_calls() < 60, "{}", slow.slow_calls());
}

#[test]
fn a_timeout_holds_wherever_in_learning_the_calls_turn_slow() {
    for quick in [0, 100, 400, 2000] {
        let calls = AtomicU64::new(0);
        let toggles = |&lit: &u16| {
            if calls.fetch_add(1, Relaxed) >= quick {
                thread::sleep(Duration::from_millis(1));
            }
            [0, 1, 2, 3, 4, 5].map(|lamp| lit ^ 1 << lamp)
        };
        let lamps = fewest::from_unit_fn(toggles, |&lit| lit == 0);
        let search = Search::new(&lamps).timeout(Duration::from_millis(20));
        let error = search.learn_pruning(&0, 3).unwrap_err();
        assert!(matches!(
            error,
            LearnError::Stopped {
                limit: Limit::Time,
                ..
            }
        ));
        // A step lists the successors eight times, and up to 32 steps pass between two looks.
        assert!(calls.load(Relaxed) < quick + 300, "{calls:?} after {quick}");
    }
}

#[test]
fn a_dear_move_that_no_best_way_takes_widens_nothing() {
    // With or without some states that have no way to the goal.
    for size in [4096, 4100] {
        let cheap = (1..4096).map(|n| (n, n / 2, 1));
        let dear = (1..4096).map(|n| (n, 0, 1 << 40));
        let graph = Graph::new(size, cheap.chain(dear).collect(), vec![0]);
        let search = Search::new(&graph).max_memory(size);
        assert_exact(
            &graph,
            &PatternTable::build(&search, graph.ranking()).unwrap(),
        );
        assert_exact(
            &graph,
            &PatternTable::build_reversible(&search, graph.ranking()).unwrap(),
        );
    }
}

#[test]
fn thousands_of_distances_take_a_few_passes_and_no_more_memory_than_allowed() {
    let graph = grid(60, 1000);
    let counted = Slow::new(&graph, u64::MAX);
    let table = PatternTable::build(&Search::new(&counted), graph.ranking()).unwrap();
    assert_exact(&graph, &table);
    assert!(table.counts_by_distance().count() > 2000);
    assert!(
        counted.calls.load(Relaxed) < 60 * 3600,
        "{:?}",
        counted.calls
    );

    // There is no room to write the moves down.
    let graph = grid(12, 1000);
    let search = Search::new(&graph).max_memory(6000);
    assert_exact(
        &graph,
        &PatternTable::build(&search, graph.ranking()).unwrap(),
    );
}

#[test]
fn a_frontier_of_many_distances_may_be_wider_than_the_heap() {
    for seed in 0..6 {
        let costs: Vec<_> = (0..50).map(|n| n * n * n * (1 << (4 * seed)) / 8).collect();
        let graph = Graph::random(seed, 9000, &costs, true);
        let graph = Graph::new(9000, graph.edges, vec![0, 1, 2]);
        let table = PatternTable::build_reversible(&Search::new(&graph), graph.ranking()).unwrap();
        assert_exact(&graph, &table);
        let reached: usize = table.counts_by_distance().map(|(_, count)| count).sum();
        assert_eq!(reached, graph.distances().iter().flatten().count());
    }
}
