//! `Search::layers` and `Search::parallel_bfs`.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{array, thread, time::Duration};

use fewest::{Limit, Puzzle, Search, SearchError, from_unit_fn};
use proptest::prelude::*;

use crate::support::graph::{Graph, Grid};
use crate::support::puzzles::cube::{Cube, SOLVED};
use crate::support::seeded;

/// Published counts by depth.
const PANCAKES_8: [usize; 10] = [1, 7, 42, 251, 1191, 4281, 10_561, 15_011, 8520, 455];
const TILES_3X3: [usize; 32] = [
    1, 2, 4, 8, 16, 20, 39, 62, 116, 152, 286, 396, 748, 1024, 1893, 2512, 4485, 5638, 9529,
    10_878, 16_993, 17_110, 23_952, 20_224, 24_047, 15_578, 14_560, 6274, 3910, 760, 221, 2,
];
const CUBE_QUARTER_TURNS: [usize; 15] = [
    1, 6, 27, 120, 534, 2256, 8969, 33_058, 114_149, 360_508, 930_588, 1_350_852, 782_536, 90_280,
    276,
];

const SORTED: [u8; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

fn flips<S: Clone + AsMut<[u8]>>(stack: S) -> impl Iterator<Item = S> {
    (2..=8).map(move |count| {
        let mut flipped = stack.clone();
        flipped.as_mut()[..count].reverse();
        flipped
    })
}

fn pancakes() -> impl Puzzle<State = [u8; 8]> + Sync {
    from_unit_fn(|&stack: &[u8; 8]| flips(stack), |_| false)
}

fn pancakes_in_a_vec() -> impl Puzzle<State = Vec<u8>> + Sync {
    from_unit_fn(|stack: &Vec<u8>| flips(stack.clone()), |_| false)
}

fn slides(&board: &[u8; 9]) -> impl Iterator<Item = [u8; 9]> + use<> {
    let blank = board.iter().position(|&tile| tile == 0).unwrap();
    let is_near =
        move |at: &usize| (at / 3).abs_diff(blank / 3) + (at % 3).abs_diff(blank % 3) == 1;
    (0..9).filter(is_near).map(move |at| {
        let mut next = board;
        next.swap(blank, at);
        next
    })
}

/// The layers up to the end or an error, which must then repeat.
fn sweep<P: Puzzle<State: Send + Sync> + Sync>(
    search: &Search<P>,
    starts: impl IntoIterator<Item = P::State>,
) -> (Vec<Vec<P::State>>, Option<SearchError>) {
    let mut layers = search.layers(starts);
    let mut all = Vec::new();
    let error = loop {
        match layers.next_layer() {
            Ok(Some(layer)) => {
                assert_eq!(layer.depth(), all.len());
                assert_eq!(layer.len(), layer.states().count());
                all.push(layer.states().cloned().collect());
            }
            end => break end.err(),
        }
    };
    let again = layers.next_layer().map(|layer| layer.is_some());
    assert_eq!(again, error.clone().map_or(Ok(false), Err));
    (all, error)
}

fn counts<P: Puzzle<State: Send + Sync> + Sync>(
    search: &Search<P>,
    start: P::State,
) -> (Vec<usize>, Option<Limit>) {
    let (layers, error) = sweep(search, [start]);
    let limit = error.map(|error| match error {
        SearchError::Stopped { limit, .. } => limit,
        other => panic!("{other}"),
    });
    (layers.iter().map(Vec::len).collect(), limit)
}

#[test]
fn counts_are_the_published_ones() {
    let tiles = from_unit_fn(slides, |_| false);
    let corner = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    assert_eq!(counts(&Search::new(&tiles), corner).0, TILES_3X3);
    let cube = Cube::new(false);
    assert_eq!(counts(&Search::new(&cube), SOLVED).0, CUBE_QUARTER_TURNS);
}

#[test]
fn the_order_of_states_is_the_same_on_any_threads_and_in_any_memory() {
    fn compare<P: Puzzle<State: Send + Sync> + Sync>(puzzle: &P, start: &P::State) {
        let search = Search::new(puzzle);
        // So little memory leaves no room for a round, so this is the calling thread's order.
        let alone = sweep(&search.clone().max_memory(4 << 20), [start.clone()]);
        assert!(alone.0.iter().map(Vec::len).eq(PANCAKES_8));
        for threads in [1, 2, 3, 7] {
            assert!(sweep(&search.clone().threads(threads), [start.clone()]) == alone);
        }
    }
    compare(&pancakes(), &SORTED);
    compare(&pancakes_in_a_vec(), &SORTED.to_vec());
    let wide = from_unit_fn(|&stack: &[u8; 40]| flips(stack), |_| false);
    compare(&wide, &array::from_fn(|size| size.try_into().unwrap()));
}

#[test]
fn the_solution_is_shortest_and_the_same_on_any_threads() {
    let (layers, _) = sweep(&Search::new(&pancakes()), [SORTED]);
    for (depth, layer) in layers.iter().enumerate() {
        let goals: HashSet<_> = layer.iter().rev().step_by(1000).collect();
        let puzzle = from_unit_fn(|&stack| flips(stack), |stack| goals.contains(stack));
        let solve = |search: Search<_>| search.parallel_bfs(&SORTED).unwrap().into_moves();
        let moves = solve(Search::new(&puzzle).max_memory(4 << 20));
        assert_eq!(moves.len(), depth);
        let end = moves.iter().fold(SORTED, |stack, mv| {
            assert!(flips(stack).any(|next| next == *mv.state()));
            *mv.state()
        });
        assert!(goals.contains(&end));
        for threads in [1, 2, 5] {
            assert_eq!(solve(Search::new(&puzzle).threads(threads)), moves);
        }
    }
    let error = Search::new(&pancakes()).parallel_bfs(&SORTED).err();
    assert!(matches!(error, Some(SearchError::Unsolvable { stats, .. })
        if stats.expanded() == 40_320 && stats.generated() == 7 * 40_320));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn one_way_graphs_agree_with_bellman_ford(
        edges in prop::collection::vec((0..20_usize, 0..20_usize, 0..5_u64), 0..50),
        starts in prop::collection::vec(0..20_usize, 0..4),
        goal in 0..20_usize,
    ) {
        let graph = Graph::new(&edges, &[goal]);
        let search = Search::new(&graph);
        let (layers, error) = sweep(&search, starts.clone());
        prop_assert_eq!(error, None);
        for state in 0..20 {
            let to_state = Graph::new(&edges, &[state]);
            let least = starts.iter().filter_map(|&start| to_state.distance(start, |_| 1)).min();
            let depths = (0..).zip(&layers).flat_map(|(depth, layer)| {
                layer.iter().filter(|&&other| other == state).map(move |_| depth)
            });
            prop_assert_eq!(depths.collect::<Vec<u128>>(), Vec::from_iter(least));
        }
        let moves = search.parallel_bfs(&0).ok().map(|found| found.moves().len() as u128);
        prop_assert_eq!(moves, graph.distance(0, |_| 1));
    }
}

#[test]
fn symmetric_states_count_once_and_moves_are_real() {
    let steps = |&n: &i32| [n - 1, n + 1].into_iter().filter(|n| n.abs() <= 9);
    let line = from_unit_fn(steps, |n| n.abs() == 7).with_canonical(|n| n.abs());
    let search = Search::new(&line);
    let (layers, _) = sweep(&search, [-8, 8]);
    assert_eq!(layers[0], [8]);
    assert!(layers.iter().map(Vec::len).eq([1, 2, 1, 1, 1, 1, 1, 1, 1]));
    let moves = search.parallel_bfs(&-4).unwrap().into_moves();
    assert!(moves.iter().map(|mv| *mv.state()).eq([-5, -6, -7]));
}

#[test]
fn nothing_is_searched_ahead() {
    let puzzle = pancakes();
    let mut layers = Search::new(&puzzle).layers([SORTED]);
    let mut earlier = 0;
    for count in PANCAKES_8 {
        layers.next_layer().unwrap();
        assert_eq!(layers.stats().expanded(), earlier);
        earlier += count as u64;
        assert_eq!(layers.stats().peak_stored(), earlier);
    }
}

#[test]
fn limits_on_nodes_and_depth_are_exact() {
    let puzzle = pancakes();
    let search = Search::new(&puzzle).threads(3);
    let whole = |layers: usize, limit| (PANCAKES_8[..layers].to_vec(), limit);
    let mut nodes = 0;
    for (depth, count) in PANCAKES_8[..9].iter().enumerate() {
        nodes += *count as u64;
        let within = |nodes| counts(&search.clone().max_expanded(nodes), SORTED);
        assert_eq!(within(nodes - 1), whole(depth + 1, Some(Limit::Expanded)));
        assert_eq!(within(nodes), whole(depth + 2, Some(Limit::Expanded)));
        let shallow = search.clone().max_cost(depth as u64);
        assert_eq!(
            counts(&shallow, SORTED),
            whole(depth + 1, Some(Limit::Cost))
        );
    }
    assert_eq!(counts(&search.max_cost(9), SORTED), whole(10, None));

    let grid = Grid {
        corner: (3, 4),
        ..Grid::ENDLESS
    };
    let within = |moves| Search::new(&grid).max_cost(moves).parallel_bfs(&(0, 0));
    assert_eq!(within(7).unwrap().cost(), 7);
    assert!(matches!(
        within(6),
        Err(SearchError::Stopped {
            limit: Limit::Cost,
            ..
        })
    ));
}

#[test]
fn a_layer_that_memory_cuts_short_is_not_given() {
    let puzzle = from_unit_fn(|stack: &Vec<u8>| flips(stack.clone()), |_| false);
    let puzzle = puzzle.with_heap_bytes(|_| 1000);
    for bytes in [0, 30_000, 1 << 20, 12 << 20, 30 << 20] {
        let search = Search::new(&puzzle).max_memory(bytes);
        let (found, limit) = counts(&search, SORTED.to_vec());
        assert_eq!(limit, Some(Limit::Memory), "{bytes}");
        assert_eq!(found, PANCAKES_8[..found.len()]);
        let stats = search.parallel_bfs(&SORTED.to_vec()).err().unwrap().stats();
        let held = stats.peak_stored() * 1000;
        assert!(held <= stats.peak_bytes() && stats.peak_bytes() <= bytes as u64);
        assert!(held + 30_000 >= bytes as u64 * 2 / 3, "{held} of {bytes}");
    }
}

#[test]
fn time_and_the_callback_stop_an_endless_sweep() {
    let tree = from_unit_fn(|&n: &u64| [2 * n, 2 * n + 1], |_| false);
    let search = Search::new(&tree).max_expanded(1 << 26);
    let timed = search.clone().timeout(Duration::from_millis(20));
    assert_eq!(counts(&timed, 1).1, Some(Limit::Time));

    let watched = search.on_progress(|now| {
        // The layer of that depth is being made, from the one before it.
        assert!(now.stats().expanded() < 1 << now.bound());
        if now.stats().expanded() > 200_000 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    });
    let whole = (0..18).map(|depth| 1 << depth).collect();
    assert_eq!(
        counts(&watched.threads(2), 1),
        (whole, Some(Limit::Cancelled))
    );
}

#[test]
fn a_panic_is_passed_on_and_ends_the_sweep() {
    let calls = AtomicU64::new(0);
    let next = |&stack: &[u8; 8]| {
        assert!(calls.fetch_add(1, Relaxed) != 25_000, "the puzzle's own");
        flips(stack)
    };
    let puzzle = from_unit_fn(next, |_| false);
    let mut layers = Search::new(&puzzle).threads(4).layers([SORTED]);
    let run = AssertUnwindSafe(|| while layers.next_layer().unwrap().is_some() {});
    let panic = catch_unwind(run).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"the puzzle's own"));
    let after = layers.next_layer();
    assert!(matches!(
        after,
        Err(SearchError::Stopped {
            limit: Limit::Panicked,
            ..
        })
    ));
}

#[test]
fn only_wide_layers_leave_the_calling_thread() {
    let threads = |branching: u32, threads| {
        let ids = Mutex::new(HashSet::new());
        let next = |&n: &u32| {
            ids.lock().unwrap().insert(thread::current().id());
            (1..=branching).map(move |child| (n * branching + child) % 1_000_000)
        };
        let puzzle = from_unit_fn(next, |_| false);
        let (found, _) = counts(&Search::new(&puzzle).threads(threads), 0);
        assert_eq!(found.iter().sum::<usize>(), 1_000_000);
        ids.into_inner().unwrap().len()
    };
    assert_eq!(threads(1, 4), 1);
    assert_eq!(threads(4, 1), 1);
    assert_eq!(threads(4, 4) > 1, cfg!(feature = "parallel"));
}
