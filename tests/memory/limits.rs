//! Memory limits of searches and tables.

use fewest::tiles::{Board, Goal, Manhattan, PatternDb, Size, SlidingPuzzle};
use fewest::{DistanceTable, Limit, Metric, Puzzle, Search, SearchError, Weight};

use crate::allocator::{peak_of, refusing};
use crate::alone;

/// Words that grow for ever, most of whose memory is on the heap.
struct Words;

impl Puzzle for Words {
    type State = String;
    type Move = char;

    fn moves(&self, _: &String) -> impl IntoIterator<Item = char> {
        'a'..='c'
    }

    fn apply(&self, word: &String, letter: char) -> String {
        format!("{word}{letter}")
    }

    fn is_goal(&self, _: &String) -> bool {
        false
    }

    fn heap_bytes(&self, word: &String) -> usize {
        word.capacity()
    }
}

/// Ten thousand moves a state, each to another block of a thousand bytes.
fn blocks() -> impl Puzzle<State = Vec<u64>> {
    let next = |block: &Vec<u64>| {
        let first = block[0].wrapping_mul(10_007);
        (1..=10_000).map(move |by| vec![first.wrapping_add(by); 125])
    };
    fewest::from_unit_fn(next, |_| false).with_heap_bytes(|block| 8 * block.capacity())
}

/// The limit, and room for what a search holds outside its tables, such as the few states in hand.
fn allowed(limit: usize) -> usize {
    limit + limit / 1000 + 4096
}

fn goal() -> Board {
    Goal::BlankLast.board(Size::new(4, 4).unwrap())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Bfs,
    BidirectionalBfs,
    AStar,
    BidirectionalAStar,
    Anytime,
    Beam,
    Solve,
    TableFromGoals,
    TableFromStart,
    ParallelBfs,
    BfsOnWords,
    ParallelBfsOnWords,
    IdaStarOnWords,
}

/// Those whose large blocks are the search's own, and whose memory grows for ever.
const STORING: [Way; 11] = [
    Way::Bfs,
    Way::BidirectionalBfs,
    Way::AStar,
    Way::BidirectionalAStar,
    Way::Anytime,
    Way::Beam,
    Way::TableFromGoals,
    Way::TableFromStart,
    Way::ParallelBfs,
    Way::BfsOnWords,
    Way::ParallelBfsOnWords,
];

/// Runs a search that cannot end within `bytes`. Returns the most that it held.
fn exhaust(way: Way, bytes: usize) -> usize {
    let puzzle = SlidingPuzzle::new(&goal()).unwrap();
    let board = Board::random(&goal(), 1);
    let start = puzzle.state(&board).unwrap();
    let to_start = Manhattan::towards(&board);
    let word = "z".repeat(300);
    let tiles = Search::new(&puzzle).max_memory(bytes);
    let words = Search::new(&Words).max_memory(bytes);
    let weight = Weight::new(1.2).unwrap();
    // `solve` goes on depth-first when its memory is full, so it needs another limit to stop it.
    let nodes = bytes as u64 / 16;

    let (error, peak) = peak_of(|| match way {
        Way::Bfs => tiles.bfs(&start).err(),
        Way::BidirectionalBfs => tiles.bidirectional_bfs(&start).err(),
        Way::AStar => tiles.astar(&start, &Manhattan).err(),
        Way::BidirectionalAStar => tiles
            .bidirectional_astar(&start, &Manhattan, &to_start)
            .err(),
        Way::Anytime => tiles
            .anytime(&start, &Manhattan, weight)
            .find_map(Result::err),
        Way::Beam => tiles.beam(&start, &Manhattan, bytes / 32).err(),
        Way::Solve => tiles.max_expanded(nodes).solve(&start, &Manhattan).err(),
        Way::TableFromGoals => DistanceTable::from_goals(&tiles, Metric::Moves).err(),
        Way::TableFromStart => DistanceTable::from_start(&tiles, &start, Metric::Cost).err(),
        Way::ParallelBfs => tiles.parallel_bfs(&start).err(),
        Way::ParallelBfsOnWords => words.parallel_bfs(&word).err(),
        Way::BfsOnWords => words.bfs(&word).err(),
        Way::IdaStarOnWords => words
            .idastar(&word, &|word: &String| (1 << 40) - word.len() as u64)
            .err(),
    });
    let Some(SearchError::Stopped {
        limit,
        system_refused,
        ..
    }) = error
    else {
        panic!("{way:?} in {bytes}: {error:?}")
    };
    let expected = match way {
        Way::Solve => Limit::Expanded,
        _ => Limit::Memory,
    };
    assert_eq!(limit, expected, "{way:?} in {bytes}");
    assert_eq!(system_refused, bytes == usize::MAX, "{way:?} in {bytes}");
    peak
}

/// The automata that prune the moves of tiles are built once in a process, outside any limit.
fn build_the_automata() {
    let puzzle = SlidingPuzzle::new(&goal()).unwrap();
    let start = puzzle.state(&goal()).unwrap();
    for power in 0..22 {
        puzzle.start_pruning(&start, 1 << power);
    }
}

#[test]
fn searches_use_their_memory_and_no_more() {
    alone(|| {
        build_the_automata();
        for way in STORING.into_iter().chain([Way::Solve, Way::IdaStarOnWords]) {
            for limit in [
                300_000, 2_000_000, 7_000_000, 11_000_000, 17_000_000, 26_000_000,
            ] {
                let peak = exhaust(way, limit);
                assert!(
                    (limit * 3 / 4..=allowed(limit)).contains(&peak),
                    "{way:?}: {peak} of {limit}"
                );
            }
        }
    });
}

#[test]
fn many_large_children_are_counted_as_they_come() {
    alone(|| {
        for limit in [5 << 20, 20 << 20, 60 << 20] {
            let (blocks, start) = (blocks(), vec![0; 125]);
            let search = Search::new(&blocks).max_memory(limit);
            let (errors, peak) = peak_of(|| {
                let table = DistanceTable::from_start(&search, &start, Metric::Moves).err();
                [
                    search.bfs(&start).err(),
                    search.parallel_bfs(&start).err(),
                    search.dijkstra(&start).err(),
                    table,
                ]
            });
            assert!(
                errors.iter().all(Option::is_some) && peak <= allowed(limit),
                "{peak} of {limit}"
            );
        }
    });
}

#[cfg(feature = "parallel")]
#[test]
fn a_level_too_wide_for_the_limit_is_not_handed_to_threads() {
    alone(|| {
        let next = |&at: &u32| match at {
            0 => (1..=50).map(|to| (to, 0)).collect(),
            1..=50 => (0..5000).map(|to| (at * 10_000 + to, 0)).collect(),
            _ => vec![(u32::MAX, 1)],
        };
        let tree = fewest::from_fn(next, |&at| at == u32::MAX);
        let search = Search::new(&tree).max_memory(2 << 20);
        let (found, peak) = peak_of(|| search.parallel_idastar(&0, &|_: &u32| 0));
        assert!(found.unwrap().cost() == 1 && peak <= 2 << 20, "{peak}");
    });
}

#[test]
fn pattern_tables_are_built_within_the_limit() {
    alone(|| {
        for limit in [1_000_000, 3_000_000, 10_000_000] {
            let (built, peak) = peak_of(|| PatternDb::builder(&goal()).max_memory(limit).build());
            assert!(
                built.is_ok() && peak <= allowed(limit),
                "{built:?}: {peak} of {limit}"
            );
        }
    });
}

#[test]
fn a_refusal_by_the_system_is_an_error() {
    alone(|| {
        let refused = refusing(1 << 20, 0, || {
            for way in STORING {
                exhaust(way, usize::MAX);
            }
            PatternDb::builder(&goal()).build()
        });
        assert!(refused.unwrap_err().to_string().contains("memory"));
    });
}

#[test]
fn states_on_the_heap_keep_the_limit_with_no_hook() {
    const LIMIT: usize = 4 << 20;

    fn assert_kept<S: Clone + Eq + std::hash::Hash>(
        number: impl Fn(&S) -> u64,
        state: impl Fn(u64) -> S,
    ) {
        let tree = fewest::from_unit_fn(
            |s: &S| [1, 2].map(|by| state(2 * number(s) + by)),
            |_| false,
        );
        let search = Search::new(&tree).max_memory(LIMIT);
        let by_bfs = peak_of(|| search.bfs(&state(0)).is_err());
        let by_cost = peak_of(|| search.dijkstra(&state(0)).is_err());
        for (is_stopped, peak) in [by_bfs, by_cost] {
            assert!(
                is_stopped && (LIMIT / 2..allowed(LIMIT)).contains(&peak),
                "{peak}"
            );
        }
    }

    alone(|| {
        for len in [12, 200] {
            let number = |bytes: &Vec<u8>| u64::from_le_bytes(bytes[..8].try_into().unwrap());
            // Each has twice the capacity that it needs.
            assert_kept(number, |n| {
                let mut bytes = Vec::with_capacity(2 * len);
                bytes.extend(n.to_le_bytes());
                bytes.resize(len, 0);
                bytes
            });
            assert_kept(
                |text: &String| text.parse().unwrap(),
                |n| format!("{n:0len$}"),
            );
            assert_kept(|pairs: &Vec<(u8, u64)>| pairs[0].1, |n| vec![(0, n); len]);
            let bits = |rows: &Vec<Vec<bool>>| {
                rows[..4]
                    .iter()
                    .flatten()
                    .rev()
                    .fold(0, |n, &bit| 2 * n + u64::from(bit))
            };
            assert_kept(bits, |n| {
                let row = |y| (0..6).map(|x| y < 4 && n >> (6 * y + x) & 1 == 1).collect();
                (0..len).map(row).collect()
            });
            assert_kept(|rows: &Vec<Vec<u64>>| rows[0][0], |n| vec![vec![n; 5]; len]);
        }
    });
}
