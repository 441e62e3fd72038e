//! Perimeter search where bidirectional BFS does not fit, against plain breadth-first search.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::task::Poll;
use std::time::Duration;

use fewest::algorithms::{BidirectionalBfs, Perimeter};
use fewest::{Cost, Guarantee, Limit, Puzzle, Reversible, Search, SearchError, Stepper, replay};
use rand_pcg::{Pcg32, rand_core::Rng};

/// The fewest moves to a goal from each state that has a way to one.
fn distances<P: Reversible<State: Hash>>(puzzle: &P) -> HashMap<P::State, usize> {
    let mut queue: VecDeque<_> = puzzle.goals().into_iter().collect();
    let mut distances: HashMap<_, _> = queue.iter().map(|goal| (goal.clone(), 0)).collect();
    while let Some(state) = queue.pop_front() {
        let distance = distances[&state] + 1;
        for (previous, _) in puzzle.predecessors(&state) {
            distances.entry(previous.clone()).or_insert_with(|| {
                queue.push_back(previous);
                distance
            });
        }
    }
    distances
}

/// A random graph of one-way edges with random costs. States `2n` and `2n + 1` are mirror images.
struct Web {
    edges: Vec<Vec<(usize, Cost)>>,
    sources: Vec<Vec<(usize, usize)>>,
    goal_pairs: usize,
    is_folded: bool,
}

impl Web {
    const STATES: usize = 20_000;

    fn new(random: &mut Pcg32, goal_pairs: usize, is_folded: bool) -> Self {
        let mut edges = vec![Vec::new(); Self::STATES];
        let mut sources = vec![Vec::new(); Self::STATES];
        for _ in 0..3 * Self::STATES / 2 {
            let [from, to] = [(); 2].map(|()| random.next_u32() as usize % Self::STATES);
            let cost = Cost::from(random.next_u32() % 5);
            for side in 0..2 {
                sources[to ^ side].push((from ^ side, edges[from ^ side].len()));
                edges[from ^ side].push((to ^ side, cost));
            }
        }
        Self {
            edges,
            sources,
            goal_pairs,
            is_folded,
        }
    }
}

impl Puzzle for Web {
    type State = usize;
    type Move = usize;

    fn moves(&self, &state: &usize) -> impl IntoIterator<Item = usize> {
        0..self.edges[state].len()
    }

    fn apply(&self, &state: &usize, edge: usize) -> usize {
        self.edges[state][edge].0
    }

    fn cost(&self, &state: &usize, edge: usize) -> Cost {
        self.edges[state][edge].1
    }

    fn is_goal(&self, state: &usize) -> bool {
        state / 2 < self.goal_pairs
    }

    fn canonical(&self, state: &usize) -> Option<usize> {
        self.is_folded.then_some(state & !1)
    }
}

impl Reversible for Web {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        0..2 * self.goal_pairs
    }

    fn predecessors(&self, &state: &usize) -> impl IntoIterator<Item = (usize, usize)> {
        self.sources[state].iter().copied()
    }
}

#[test]
fn it_finds_the_fewest_moves_on_random_graphs_in_any_memory() {
    let mut random = Pcg32::new(18, 0);
    let mut beyond_bfs = 0;
    for case in 0..6 {
        let web = Web::new(&mut random, [1, 3, 200][case % 3], case % 2 == 1);
        let distances = distances(&web);
        for bytes in [7_000, 9_000, 12_000, 1 << 20].repeat(12) {
            let count = 1 + random.next_u32() % 2;
            let starts = (0..count).map(|_| random.next_u32() as usize % Web::STATES);
            let starts: Vec<_> = starts.collect();
            let fewest = starts.iter().filter_map(|s| distances.get(s)).min();
            let search = Search::new(&web).max_memory(bytes).max_cost(14);
            let by_bfs = search.run(BidirectionalBfs, starts.clone());
            match search.run(Perimeter, starts.clone()) {
                Ok((start, found)) => {
                    assert_eq!(Some(&found.moves().len()), fewest, "{case}, {bytes}");
                    assert!(replay(&web, &start, found.moves()).unwrap().is_solved());
                    assert_eq!(found.guarantee(), Guarantee::FewestMoves);
                    assert!(found.stats().peak_bytes() <= bytes as u64);
                    beyond_bfs += usize::from(by_bfs.is_err());
                }
                Err(SearchError::Unsolvable { .. }) => assert_eq!(fewest, None),
                // A long path, with its siblings, may not fit the least.
                Err(SearchError::Stopped {
                    limit: Limit::Memory,
                    ..
                }) if bytes < 12_000 => {}
                Err(SearchError::Stopped { limit, .. }) => {
                    assert_eq!(limit, Limit::Cost, "{case}, {bytes}");
                    assert!(fewest.is_none_or(|&fewest| fewest > 14));
                }
                Err(error) => panic!("{error}"),
            }
        }
    }
    assert!(beyond_bfs > 40, "{beyond_bfs}");
}

/// Moves that rearrange eight cards, each with its cost. Place `i` takes the card from `sources[i]`.
struct Cards(Vec<([u8; 8], Cost)>);

const SORTED: [u8; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

impl Cards {
    fn pancakes(cost: impl Fn(usize) -> Cost) -> Self {
        let flip = |count| {
            let mut sources = SORTED;
            sources[..count].reverse();
            (sources, cost(count))
        };
        Self((2..=8).map(flip).collect())
    }
}

impl Puzzle for Cards {
    type State = [u8; 8];
    type Move = usize;

    fn moves(&self, _: &[u8; 8]) -> impl IntoIterator<Item = usize> {
        0..self.0.len()
    }

    fn apply(&self, cards: &[u8; 8], mv: usize) -> [u8; 8] {
        self.0[mv].0.map(|source| cards[usize::from(source)])
    }

    fn cost(&self, _: &[u8; 8], mv: usize) -> Cost {
        self.0[mv].1
    }

    fn is_goal(&self, cards: &[u8; 8]) -> bool {
        *cards == SORTED
    }
}

impl Reversible for Cards {
    fn goals(&self) -> impl IntoIterator<Item = [u8; 8]> {
        [SORTED]
    }

    fn predecessors(&self, cards: &[u8; 8]) -> impl IntoIterator<Item = ([u8; 8], usize)> {
        self.0.iter().enumerate().map(move |(mv, (sources, _))| {
            let mut previous = SORTED;
            for (&source, &card) in sources.iter().zip(cards) {
                previous[usize::from(source)] = card;
            }
            (previous, mv)
        })
    }
}

/// One of the stacks that take nine flips.
const HARD: [u8; 8] = [0, 2, 4, 6, 1, 5, 7, 3];

#[test]
fn learned_pruning_loses_no_solution_with_one_way_moves_or_unequal_costs() {
    let one_way = [
        [1, 2, 3, 4, 5, 6, 7, 0],
        [1, 2, 0, 3, 4, 5, 6, 7],
        [0, 1, 2, 3, 5, 6, 7, 4],
    ];
    for cards in [
        Cards::pancakes(|_| 3),
        // The dearest flip is three cheaper ones, which pruning takes in its place.
        Cards::pancakes(|count| 10_u64.pow(u32::from(count == 3))),
        Cards(one_way.map(|sources| (sources, 1)).to_vec()),
    ] {
        let mut distances: Vec<_> = distances(&cards).into_iter().collect();
        distances.sort_unstable();
        let search = Search::new(&cards).learn_pruning(&SORTED, 5).unwrap();
        let search = search.max_memory(14_000);
        let mut depth_first = 0;
        for (start, fewest) in distances.iter().step_by(997) {
            let found = search.perimeter(start).unwrap();
            assert_eq!(found.moves().len(), *fewest, "{start:?}");
            depth_first += usize::from(found.stats().iterations() > 1);
        }
        assert!(depth_first > 10, "{depth_first}");
    }
}

#[test]
fn learned_pruning_saves_work() {
    let cards = Cards::pancakes(|_| 1);
    let plain = Search::new(&cards).max_memory(20_000);
    let pruned = Search::new(&cards).learn_pruning(&SORTED, 4).unwrap();
    let work = |search: &Search<Cards>| search.perimeter(&HARD).unwrap().stats().generated();
    assert!(plain.bidirectional_bfs(&HARD).is_err());
    assert!(work(&pruned.max_memory(20_000)) < work(&plain));
}

#[test]
fn pauses_change_nothing() {
    let cards = Cards::pancakes(|_| 1);
    let whole = Search::new(&cards).max_memory(12_000).perimeter(&HARD);
    let whole = whole.unwrap();
    for size in [1, 7, 1000] {
        let mut stepper = Stepper::new(&cards, Perimeter, [HARD]).max_memory(12_000);
        let mut before = (0, 0);
        let found = loop {
            let step = stepper.step(size);
            let now = (stepper.stats().expanded(), stepper.lower_bound());
            assert!(now.0 - before.0 <= size && (before.1..=whole.cost()).contains(&now.1));
            before = now;
            if let Poll::Ready(found) = step {
                break found.unwrap();
            }
        };
        assert_eq!(found.moves(), whole.moves());
    }
}

#[test]
fn every_limit_stops_it() {
    let cards = Cards::pancakes(|_| 1);
    let search = || Search::new(&cards).max_memory(12_000);
    let stop = |search: Search<Cards>| match search.perimeter(&HARD) {
        Err(SearchError::Stopped { limit, stats, .. }) => (limit, stats.expanded()),
        other => panic!("{other:?}"),
    };
    let whole = search().perimeter(&HARD).unwrap();
    for nodes in (1..10).map(|tenths| whole.stats().expanded() * tenths / 10) {
        assert_eq!(stop(search().max_expanded(nodes)), (Limit::Expanded, nodes));
    }
    assert!(search().max_cost(whole.cost()).perimeter(&HARD).is_ok());
    assert_eq!(stop(search().max_cost(whole.cost() - 1)).0, Limit::Cost);
    assert_eq!(stop(search().max_memory(100)).0, Limit::Memory);
    assert_eq!(stop(search().timeout(Duration::ZERO)).0, Limit::Time);

    let bounds = Mutex::new(Vec::new());
    let cancelled = search().on_progress(|progress| {
        bounds.lock().unwrap().push(progress.bound());
        // So that it is due at each look.
        std::thread::sleep(Duration::from_millis(1));
        match progress.stats().expanded() {
            ..100 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        }
    });
    assert_eq!(stop(cancelled).0, Limit::Cancelled);
    assert!(bounds.lock().unwrap().is_sorted());
}

#[test]
fn where_many_paths_meet_it_does_about_the_work_of_bidirectional_bfs() {
    // A square of 400 by 400, in which the second goal cannot be reached.
    let steps = |&(x, y): &(i32, i32)| {
        let near = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter();
        near.filter(move |&(a, b)| a / 400 == x / 400 && a >= 0 && (0..400).contains(&b))
    };
    for goal in [(399, 399), (799, 399)] {
        let square = fewest::from_unit_fn(steps, |&cell| cell == goal).undirected([goal]);
        let search = Search::new(&square);
        let summary = |answer: Result<fewest::Solution<_>, SearchError>| match answer {
            Ok(found) => (Some(found.cost()), found.stats()),
            Err(SearchError::Unsolvable { stats, .. }) => (None, stats),
            Err(error) => panic!("{error}"),
        };
        let (wanted, by_bfs) = summary(search.bidirectional_bfs(&(0, 0)));
        let (cost, stats) = summary(search.perimeter(&(0, 0)));
        assert_eq!(cost, wanted);
        assert!(stats.iterations() > 1, "it did not try depth-first");
        assert!(stats.generated() < 2 * by_bfs.generated(), "{stats:?}");
    }
}

#[test]
fn closures_may_have_moves_that_cost_more_than_one() {
    let flips = |&stack: &[u8; 9]| {
        (2..=9).map(move |count| {
            let mut flipped = stack;
            flipped[..count].reverse();
            (flipped, 2)
        })
    };
    let sorted = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    let pancakes = fewest::from_fn(flips, |stack| *stack == sorted).undirected([sorted]);
    let start = [2, 4, 6, 8, 1, 3, 5, 9, 7];
    let found = Search::new(&pancakes)
        .max_memory(100_000)
        .perimeter(&start)
        .unwrap();
    assert!(found.stats().iterations() > 1, "it did not go depth-first");
    assert_eq!((found.moves().len(), found.cost()), (9, 18));
}
