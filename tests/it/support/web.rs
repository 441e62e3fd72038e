//! Random graphs that are large enough for batches, chunks, dense indices and threads, and Dijkstra's
//! algorithm as the textbook has it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::task::Poll;

use fewest::algorithms::*;
use fewest::{Cost, DistanceTable, Guarantee, Metric, Puzzle, Reversible, Search};
use fewest::{Solution, Stepper, Weight};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

type Edges = Vec<Vec<(usize, Cost)>>;

/// One type for every heuristic, so that each algorithm is compiled once.
pub(crate) type Estimate<'a> = &'a (dyn Fn(&usize) -> Cost + Sync);

/// States 2n and 2n + 1 are mirror images, whose moves come in opposite orders.
pub(crate) struct Web {
    pub next: Edges,
    pub previous: Edges,
    pub goals: [usize; 2],
    pub is_symmetric: bool,
    is_indexed: bool,
    is_acyclic: bool,
}

impl Web {
    /// Each move leads at most `reach` states on, or with cycles back too. The last states are goals.
    pub(crate) fn new(
        seed: usize,
        size: usize,
        reach: usize,
        costs: [Cost; 2],
        is_acyclic: bool,
    ) -> Self {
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

pub(crate) fn distances(edges: &Edges, sources: &[usize], metric: Metric) -> Vec<Cost> {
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

pub(crate) const STARTS: [usize; 3] = [5, 0, 3];

/// Runs an algorithm whole and in steps of all sizes. Both must give the same legal solution, and
/// the steps must keep below the `best` and show legal ways.
pub(crate) fn run<P, A>(puzzle: &P, algorithm: A, memory: usize, best: Cost) -> Solution<P::Move>
where
    P: Puzzle<State = usize, Move: std::fmt::Debug>,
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
pub(crate) fn storing_algorithms(
    web: &Web,
    puzzle: &impl Reversible<State = usize, Move: std::fmt::Debug>,
) {
    let [moves, costs] =
        [Metric::Moves, Metric::Cost].map(|m| distances(&web.previous, &web.goals, m));
    let [fewest, least] =
        [&moves, &costs].map(|of| STARTS.map(|s| of[s]).into_iter().min().unwrap());
    let from_starts = distances(&web.next, &STARTS, Metric::Cost);
    let inconsistent: Estimate = &|&s: &usize| costs[s] / 16 * (s as Cost / 2 % 4);
    let to_goal: Estimate = &|&s: &usize| costs[s] / 4;
    let to_start: Estimate = &|&s: &usize| from_starts[s].min(from_starts[s ^ 1]).min(least) / 4;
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

pub(crate) const COSTS: [[Cost; 2]; 5] = [[1, 1], [0, 3], [1, 9], [900, 1500], [1 << 20, 1 << 34]];
