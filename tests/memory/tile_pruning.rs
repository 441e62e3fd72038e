//! The tiles' pruning automata where the system refuses memory.

use fewest::tiles::{Goal, Manhattan, Size, SlidingPuzzle, Solver};
use fewest::{Puzzle, Search};

use crate::allocator::refusing;
use crate::alone;

#[test]
fn a_smaller_automaton_stands_in_for_one_that_does_not_fit() {
    alone(|| {
        let goal = Goal::BlankFirst.board(Size::new(4, 4).unwrap());
        let puzzle = SlidingPuzzle::new(&goal).unwrap();
        // From Korf, 1985.
        let board = "0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15".parse().unwrap();
        let start = puzzle.state(&board).unwrap();

        let [smallest, large, largest] = refusing(1 << 17, 0, || {
            [0, 1 << 20, u64::MAX].map(|work| puzzle.start_pruning(&start, work))
        });
        assert_eq!(largest, large);
        assert_ne!(largest, smallest);

        let found = Search::new(&puzzle).idastar(&start, &Manhattan);
        assert_eq!(found.unwrap().cost(), 42);
        assert_eq!(Solver::new(goal).solve(&board).unwrap().cost(), 42);
    });
}
