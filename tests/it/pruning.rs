//! Learned move pruning.

use std::array;

use fewest::pruning::LearnError;
use fewest::rank::{Permutations, Ranking};
use fewest::{Cost, Limit, Puzzle, Search, SearchError};

use crate::support::puzzles::hanoi::Hanoi;
use crate::support::puzzles::top_spin::TopSpin;

const SORTED: [u8; 4] = [0, 1, 2, 3];

/// Each move permutes four pieces, at its own cost.
struct Group(Vec<([u8; 4], Cost)>);

impl Puzzle for Group {
    type State = [u8; 4];
    type Move = usize;

    fn moves(&self, _: &[u8; 4]) -> impl IntoIterator<Item = usize> {
        0..self.0.len()
    }
    fn apply(&self, pieces: &[u8; 4], mv: usize) -> [u8; 4] {
        self.0[mv].0.map(|from| pieces[usize::from(from)])
    }
    fn is_goal(&self, pieces: &[u8; 4]) -> bool {
        *pieces == SORTED
    }
    fn cost(&self, _: &[u8; 4], mv: usize) -> Cost {
        self.0[mv].1
    }
}

fn scrambles<const N: usize>(puzzle: &TopSpin<N>, count: usize, moves: usize) -> Vec<[u8; N]> {
    let mut below = crate::support::dice(1);
    let mut step = |at, _| puzzle.apply(&at, below(N).try_into().unwrap());
    (0..count)
        .map(|_| (0..moves).fold(TopSpin::solved(), &mut step))
        .collect()
}

#[test]
fn pruning_keeps_the_first_optimal_solution_from_every_start() {
    let orders = Permutations::<4>::new().unwrap();
    let costs: [&[Cost]; 4] = [&[1], &[1, 2, 3], &[2, 9], &[0, 1, 1, 2]];
    for seed in 0..400 {
        let (mut below, costs) = (crate::support::dice(seed), costs[seed % 4]);
        let moves = (0..below(5)).map(|_| (orders.unrank(below(24)), costs[below(costs.len())]));
        let group = Group(moves.collect());
        let pruned = Search::new(&group)
            .learn_pruning(&orders.unrank(below(24)), below(7))
            .unwrap();
        for start in (0..24).map(|rank| orders.unrank(rank)) {
            if Search::new(&group).bfs(&start).is_ok() {
                let solve =
                    |search: &Search<Group>| search.idastar(&start, &|_: &[u8; 4]| 0).unwrap();
                assert_eq!(
                    solve(&pruned).moves(),
                    solve(&Search::new(&group)).moves(),
                    "{seed}"
                );
            }
        }
    }
}

#[test]
fn top_spin_keeps_its_moves_and_its_tables_with_far_fewer_nodes() {
    let puzzle = TopSpin::<16>(16);
    let (tables, plain) = (puzzle.tables::<5, 4>(), Search::new(&puzzle));
    let pruned = plain.clone().learn_pruning(&TopSpin::solved(), 4).unwrap();
    let (mut before, mut after) = (0, 0);
    for start in scrambles(&puzzle, 10, 11) {
        let [plain, found] =
            [&plain, &pruned].map(|search| search.idastar(&start, &tables).unwrap());
        assert_eq!(found.moves(), plain.moves());
        #[cfg(feature = "parallel")]
        assert_eq!(
            pruned.parallel_idastar(&start, &tables).unwrap().moves(),
            plain.moves()
        );
        before += plain.stats().generated();
        after += found.stats().generated();
    }
    assert!(before >= 5 * after, "{before} against {after}");
}

#[test]
fn closures_are_pruned_too() {
    let toggles = |&lit: &u16| array::from_fn::<_, 12, _>(|lamp| lit ^ 1 << lamp);
    let lamps = fewest::from_unit_fn(toggles, |&lit| lit == 0);
    let search = Search::new(&lamps).learn_pruning(&0, 2).unwrap();
    // Each set of lamps is tried in one order alone, in each of 13 iterations at most.
    let found = search.max_expanded(13 << 12).idastar(&0xFFF, &|_: &u16| 0);
    assert_eq!(found.unwrap().cost(), 12);
}

#[test]
fn all_solutions_are_still_listed_and_a_small_puzzle_is_still_proved_unsolvable() {
    let none = |_: &[u8; 4]| 0;
    let swaps = Group(vec![([1, 0, 2, 3], 1), ([0, 1, 3, 2], 1)]);
    let search = Search::new(&swaps).learn_pruning(&SORTED, 2).unwrap();
    assert_eq!(search.optimal_solutions(&[1, 0, 3, 2], &none).count(), 2);

    let ring = Group(vec![([1, 2, 3, 0], 1)]);
    let search = Search::new(&ring).learn_pruning(&SORTED, 2).unwrap();
    let outcome = search.max_expanded(1000).idastar(&[1, 0, 2, 3], &none);
    assert!(matches!(outcome, Err(SearchError::Unsolvable { .. })));
}

#[test]
fn what_cannot_be_learned_is_refused() {
    let error = Search::new(&Hanoi::<3>)
        .learn_pruning(&[0; 3], 2)
        .unwrap_err();
    assert_eq!(error, LearnError::MovesDiffer);

    let swaps = Group(vec![([1, 0, 2, 3], 1), ([1, 2, 3, 0], 1)]);
    let error = Search::new(&swaps)
        .learn_pruning(&[0, 0, 1, 2], 2)
        .unwrap_err();
    assert!(matches!(error, LearnError::EffectsDiffer { .. }), "{error}");

    let search = || Search::new(&TopSpin::<16>(16));
    for (search, expected) in [
        (search().max_memory(1 << 20), Limit::Memory),
        (search().max_expanded(100), Limit::Expanded),
    ] {
        let error = search
            .learn_pruning(&TopSpin::solved(), usize::MAX)
            .unwrap_err();
        assert!(matches!(error, LearnError::Stopped { limit, .. } if limit == expected));
    }
}

#[test]
fn check_finds_a_wall_that_learning_did_not_meet() {
    let torus = |wall: (u8, u8)| {
        let step =
            move |(x, y), (dx, dy)| Some(((x + dx) % 8, (y + dy) % 8)).filter(|&to| to != wall);
        let next = move |&at: &(u8, u8)| {
            [(1, 0), (0, 1), (7, 0), (0, 7)].map(|by| step(at, by).unwrap_or(at))
        };
        fewest::from_unit_fn(next, |&at| at == (5, 5))
    };
    let judge = |wall| {
        let torus = torus(wall);
        let search = Search::new(&torus).learn_pruning(&(0, 0), 2).unwrap();
        let rules = search.check(&(4, 4), 100).unwrap().rules();
        rules
            .map(|seen| seen.is_complete())
            .map_err(|found| found.mistake())
    };
    assert_eq!(judge((9, 9)), Ok(true));
    assert_eq!(judge((5, 4)), Err(fewest::Mistake::Pruning));
}
