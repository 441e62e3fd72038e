//! Every algorithm against Dijkstra's as the textbook has it, on random graphs that are large enough
//! for batches, chunks, dense indices and threads: whole and in steps, from several starts, with
//! symmetry, and from closures.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::task::Poll;

use fewest::algorithms::*;
use fewest::{Cost, DistanceTable, Guarantee, Metric, Puzzle, Reversible, Search};
use fewest::{SearchError, Solution, Stepper, Weight};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

type Edges = Vec<Vec<(usize, Cost)>>;

/// States 2n and 2n + 1 are mirror images, whose moves come in opposite orders.
struct Web {
    next: Edges,
    previous: Edges,
    goals: [usize; 2],
    is_symmetric: bool,
    is_indexed: bool,
    is_acyclic: bool,
}

impl Web {
    /// Each move leads at most `reach` states on, or with cycles back too. The last states are goals.
    fn new(seed: usize, size: usize, reach: usize, costs: [Cost; 2], is_acyclic: bool) -> Self {
        let mut random = Pcg32::seed_from_u64(seed as u64);
        let (mut next, mut previous) = (vec![vec![]; size], vec![vec![]; size]);
        for from in (0..size - 2).step_by(2) {
            for is_back in [false, false, !is_acyclic] {
                let span = 2 + random.next_u32() as usize % reach;
                let to = if is_back {
                    from.saturating_sub(span)
                } else {
                    (from + span).min(size - 1)
                };
                let cost = costs[0] + random.next_u64() % (costs[1] - costs[0] + 1);
                next[from].push((to, cost));
                next[from + 1].insert(0, (to ^ 1, cost));
                previous[to].push((from, cost));
                previous[to ^ 1].push((from + 1, cost));
            }
        }
        Self {
            next,
            previous,
            goals: [size - 2, size - 1],
            is_symmetric: seed % 2 == 1,
            is_indexed: seed % 4 > 1,
            is_acyclic,
        }
    }
}

impl Puzzle for Web {
    type State = usize;
    type Move = usize;

    fn moves(&self, &state: &usize) -> impl IntoIterator<Item = usize> {
        0..self.next[state].len()
    }
    fn apply(&self, &state: &usize, mv: usize) -> usize {
        self.next[state][mv].0
    }
    fn is_goal(&self, state: &usize) -> bool {
        self.goals.contains(state)
    }
    fn cost(&self, &state: &usize, mv: usize) -> Cost {
        self.next[state][mv].1
    }
    fn needs_cycle_check(&self) -> bool {
        !self.is_acyclic
    }
    fn index_count(&self) -> Option<usize> {
        self.is_indexed.then_some(self.next.len())
    }
    fn index(&self, &state: &usize) -> usize {
        state
    }
    fn canonical(&self, state: &usize) -> Option<usize> {
        self.is_symmetric.then_some(state & !1)
    }
}

impl Reversible for Web {
    fn goals(&self) -> impl IntoIterator<Item = usize> {
        self.goals
    }
    fn predecessors(&self, &state: &usize) -> impl IntoIterator<Item = (usize, usize)> {
        self.previous[state].iter().map(move |&(from, cost)| {
            (
                from,
                self.next[from]
                    .iter()
                    .position(|&edge| edge == (state, cost))
                    .unwrap(),
            )
        })
    }
}

fn distances(edges: &Edges, sources: &[usize], metric: Metric) -> Vec<Cost> {
    let mut distances = vec![Cost::MAX; edges.len()];
    let mut heap: BinaryHeap<_> = sources.iter().map(|&s| Reverse((0, s))).collect();
    while let Some(Reverse((distance, state))) = heap.pop() {
        if distance < distances[state] {
            distances[state] = distance;
            let length = |cost| if metric == Metric::Moves { 1 } else { cost };
            heap.extend(
                edges[state]
                    .iter()
                    .map(|&(to, cost)| Reverse((distance + length(cost), to))),
            );
        }
    }
    distances
}

const STARTS: [usize; 3] = [5, 0, 3];

/// Runs an algorithm whole and in steps of all sizes. Both must give the same legal solution, and
/// the steps must keep below the `best` and show legal ways.
fn run<P, A>(puzzle: &P, algorithm: A, memory: usize, best: Cost) -> Solution<usize>
where
    P: Puzzle<State = usize, Move = usize>,
    A: Algorithm<P> + Clone,
{
    let (name, search) = (
        std::any::type_name::<A>(),
        Search::new(puzzle).max_memory(memory),
    );
    let (start, whole) = search.run(algorithm.clone(), STARTS).expect(name);
    let replay = fewest::replay(puzzle, &start, whole.moves()).unwrap();
    assert!(
        replay.is_solved() && replay.cost() == whole.cost(),
        "{name}"
    );
    assert!(whole.stats().peak_bytes() <= memory as u64, "{name}");

    let mut stepper = Stepper::new(puzzle, algorithm, STARTS).max_memory(memory);
    for size in [1, 1, 0, 7, 1, 300, 2, 33].into_iter().cycle().zip(0_u32..) {
        let before = (stepper.stats().expanded(), stepper.lower_bound());
        let step = stepper.step(size.0);
        assert!((before.1..=best).contains(&stepper.lower_bound()), "{name}");
        assert!(stepper.stats().expanded() - before.0 <= size.0, "{name}");
        if let Poll::Ready(found) = step {
            assert_eq!(
                (stepper.start(), found.unwrap().moves()),
                (Some(&start), whole.moves()),
                "{name}"
            );
            break;
        }
        if size.1.is_power_of_two()
            && let Some(moves) = stepper.nearest()
        {
            fewest::replay(puzzle, stepper.start().unwrap(), &moves).unwrap();
        }
    }
    whole
}

/// The algorithms that store states, on `puzzle`, which has the rules of `web`.
fn storing_algorithms(web: &Web, puzzle: &impl Reversible<State = usize, Move = usize>) {
    let [moves, costs] =
        [Metric::Moves, Metric::Cost].map(|m| distances(&web.previous, &web.goals, m));
    let [fewest, least] =
        [&moves, &costs].map(|of| STARTS.map(|s| of[s]).into_iter().min().unwrap());
    let from_starts = distances(&web.next, &STARTS, Metric::Cost);
    let inconsistent = |&s: &usize| costs[s] / 16 * (s as Cost / 2 % 4);
    let to_goal = |&s: &usize| costs[s] / 4;
    let to_start = |&s: &usize| from_starts[s].min(from_starts[s ^ 1]).min(least) / 4;
    let (all, two) = (usize::MAX, Weight::new(2.0).unwrap());

    assert_eq!(run(puzzle, Bfs, all, fewest).moves().len() as Cost, fewest);
    assert_eq!(
        run(puzzle, BidirectionalBfs, all, fewest).moves().len() as Cost,
        fewest
    );
    for found in [
        run(puzzle, Dijkstra, all, least),
        run(puzzle, AStar::new(&inconsistent), all, least),
        run(puzzle, Solve::new(&inconsistent), all, least),
        run(
            puzzle,
            BidirectionalAStar::new(&to_goal, &to_start),
            all,
            least,
        ),
        run(puzzle, Anytime::new(&inconsistent, two), all, least),
    ] {
        assert_eq!(
            (found.cost(), found.guarantee()),
            (least, Guarantee::LeastCost)
        );
    }
    let weighted = run(puzzle, WeightedAStar::new(&inconsistent, two), all, least);
    assert!(weighted.cost() <= 2 * least && weighted.lower_bound() <= least);

    let table = DistanceTable::from_goals(&Search::new(puzzle), Metric::Cost).unwrap();
    assert!((0..costs.len()).all(|s| table.distance(&s) == Some(costs[s])));
    assert_eq!(
        table.state_count(),
        costs.len() >> u8::from(web.is_symmetric)
    );
}

const COSTS: [[Cost; 2]; 5] = [[1, 1], [0, 3], [1, 9], [900, 1500], [1 << 20, 1 << 34]];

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

#[test]
fn they_do_so_from_closures_with_symmetry() {
    for seed in (1..40).step_by(2) {
        let web = Web::new(seed, 600, 40, COSTS[seed % 5], false);
        let puzzle = fewest::from_fn(|&s: &usize| web.next[s].clone(), |s| web.is_goal(s))
            .with_predecessors(web.goals, |&s| web.previous[s].clone())
            .with_canonical(|s| s & !1)
            .with_index(600, |&s| s);
        storing_algorithms(&web, &puzzle);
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
        let weak = |&s: &usize| costs[s] * (s as Cost / 2 % 3) / 7;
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
        let weak = |&s: &usize| costs[s] * (s as Cost / 2 % 3) / 8;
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
