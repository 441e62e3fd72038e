//! Tables as heuristics, and their maximum and sum.

use fewest::pattern::{ByRef, Max, PatternTable, Sum};
use fewest::rank::PartialPermutations;
use fewest::{Cost, Heuristic, Mistake, Puzzle, Search};

use super::graph::Graph;
use crate::support::puzzles::hanoi::Hanoi;
use crate::support::puzzles::top_spin::TopSpin;

fn estimate<P: Puzzle>(puzzle: &P, heuristic: &impl Heuristic<P>, state: &P::State) -> Cost {
    heuristic.estimate(puzzle, state, &heuristic.memo(puzzle, state))
}

#[test]
fn twelve_discs_on_four_pegs_take_81_moves() {
    let sum = Sum::new((Hanoi::discs::<2>(0), Hanoi::discs::<10>(2)));
    // Ten discs take 49 moves, and two take 3.
    assert_eq!(estimate(&Hanoi::<12>, &sum, &[0; 12]), 52);
    let found = Search::new(&Hanoi::<12>).astar(&[0; 12], &sum).unwrap();
    assert_eq!(found.cost(), 81);
    assert!(
        fewest::replay(&Hanoi::<12>, &[0; 12], found.moves())
            .unwrap()
            .is_solved()
    );
}

#[test]
fn check_passes_a_sum_that_counts_no_move_twice() {
    let check = fewest::check(&Hanoi::<6>, &[3; 6], 10_000);
    let apart = Sum::new([0, 3].map(Hanoi::discs::<3>));
    assert!(check.admissible(&apart).unwrap().is_complete());
    check.consistent(&apart).unwrap();

    let overlapping = || [0, 2].map(Hanoi::discs::<4>);
    let mistake = check
        .admissible(&Sum::new(overlapping()))
        .unwrap_err()
        .mistake();
    assert_eq!(mistake, Mistake::Overestimate);
    check.consistent(&Max::new(overlapping())).unwrap();
}

#[test]
fn check_fails_a_sum_where_one_move_serves_two_tables() {
    let (puzzle, ranking) = (TopSpin::<6>(6), PartialPermutations::new(6).unwrap());
    let table = PatternTable::build(&Search::new(&TopSpin::<3>(6)), ranking).unwrap();
    let halves = [0, 3].map(|i| table.project(move |at: &[u8; 6]| [at[i], at[i + 1], at[i + 2]]));
    let check = fewest::check(&puzzle, &TopSpin::solved(), 1000);
    assert!(
        check
            .admissible(&Max::new(halves.clone()))
            .unwrap()
            .is_complete()
    );
    let mistake = check.admissible(&Sum::new(halves)).unwrap_err().mistake();
    assert_eq!(mistake, Mistake::Overestimate);
}

#[test]
fn an_entry_without_a_distance_is_a_dead_end() {
    let graph = Graph::new(3, vec![(0, 1, 1), (1, 2, 1), (2, 1, 1)], vec![0]);
    let table = PatternTable::build(&Search::new(&graph), graph.ranking()).unwrap();
    let exact = table.project(|&state: &[usize; 1]| state);
    let sum = Sum::new((exact, |_: &[usize; 1]| 1));
    assert_eq!(estimate(&graph, &sum, &[1]), Cost::MAX);

    let large = Sum::new([|_: &[usize; 1]| 1 << 63; 2]);
    assert_eq!(estimate(&graph, &large, &[1]), Cost::MAX - 1);
}

/// Counts the moves from where its memo was made, which only `update` can know.
struct Depth;

impl Heuristic<Hanoi<2>> for Depth {
    type Memo = Cost;

    fn memo(&self, _: &Hanoi<2>, _: &[u8; 2]) -> Cost {
        0
    }
    fn update(&self, _: &Hanoi<2>, depth: &mut Cost, _: &[u8; 2], _: (u8, u8), _: &[u8; 2]) {
        *depth += 1;
    }
    fn estimate(&self, _: &Hanoi<2>, _: &[u8; 2], depth: &Cost) -> Cost {
        *depth
    }
}

#[test]
fn each_part_keeps_its_memo() {
    let nested = Sum::new((Depth, Max::new([Depth, Depth]), ByRef::new(&Depth)));
    let mut memo = nested.memo(&Hanoi, &[0, 0]);
    nested.update(&Hanoi, &mut memo, &[0, 0], (0, 1), &[1, 0]);
    nested.update(&Hanoi, &mut memo, &[1, 0], (1, 3), &[1, 3]);
    assert_eq!(nested.estimate(&Hanoi, &[1, 3], &memo), 6);
}

#[cfg(feature = "tiles")]
#[test]
fn a_part_that_refuses_the_puzzle_is_heard() {
    use fewest::tiles::{LinearConflict, Manhattan, PatternDb, SlidingPuzzle};

    let puzzle = SlidingPuzzle::new(&"1 2 3/4 5 0".parse().unwrap()).unwrap();
    let start = puzzle.state(puzzle.goal()).unwrap();
    let check = fewest::check(&puzzle, &start, 1000);
    check
        .admissible(&Max::new((Manhattan, LinearConflict)))
        .unwrap();

    let other = PatternDb::builder(&"123804765".parse().unwrap())
        .groups([[1, 2]])
        .build()
        .unwrap();
    let wrong = Max::new((Manhattan, Sum::new([ByRef::new(&other)])));
    let error = Search::new(&puzzle).idastar(&start, &wrong).unwrap_err();
    assert!(matches!(error, fewest::SearchError::WrongHeuristic { .. }));
}
