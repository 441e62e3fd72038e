//! The rules and hooks of `SlidingPuzzle`, in every packing.

use fewest::tiles::{
    Board, Direction, Goal, LinearConflict, Manhattan, Packed16, Packed25, Packed256, Packing,
    PuzzleError, Size, SlidingPuzzle,
};
use fewest::{Cost, DistanceTable, Heuristic, Metric, Puzzle, Search, SearchError};

use crate::support::boards::{board, play, scrambled, size, swapped};

fn length(start: &str, goal: &str) -> Option<u64> {
    let puzzle = SlidingPuzzle::new(&board(goal)).unwrap();
    let solution = Search::new(&puzzle).bfs(&puzzle.state(&board(start)).unwrap());
    assert!(matches!(
        solution,
        Ok(_) | Err(SearchError::Unsolvable { .. })
    ));
    solution.ok().map(|solution| solution.cost())
}

fn sizes() -> impl Iterator<Item = Size> {
    (2..=16).flat_map(|width| (2..=16).map(move |height| Size::new(width, height).unwrap()))
}

#[test]
fn boards_that_a_lossy_hash_gets_wrong() {
    for (start, moves) in [
        ("270683451", 22),
        ("173586204", 17),
        ("026571834", 24),
        ("123804765", 0),
    ] {
        assert_eq!(length(start, "123804765"), Some(moves));
    }
}

#[test]
fn parity_depends_on_the_goal() {
    assert_eq!(length("0 1/3 2", "0 1/2 3"), None);
    assert_eq!(length("812043765", "123804765"), Some(5));
    assert_eq!(length("812043765", "123456780"), None);
}

fn solves<S: Packing>(goal: &Board, start: &Board) -> Option<u64> {
    let puzzle = SlidingPuzzle::<S>::with_packing(goal).ok()?;
    let (search, state) = (Search::new(&puzzle), puzzle.state(start).unwrap());
    assert_eq!(puzzle.board(&state).as_ref(), Ok(start));
    assert!(puzzle.tiles(&state).eq(start.tiles().iter().copied()));
    assert!((0..=256).all(|cell| puzzle.tile(&state, cell) == start.tiles().get(cell).copied()));
    assert_eq!(puzzle.blank(&state), start.blank());
    assert!(puzzle.is_unsolvable(&puzzle.state(&swapped(start)).unwrap()));
    let solution = search.idastar(&state, &LinearConflict).unwrap();
    assert_eq!(play(start, solution.moves()), *goal);
    assert_eq!(
        search.bidirectional_bfs(&state).unwrap().cost(),
        solution.cost()
    );
    Some(solution.cost())
}

#[test]
fn every_rectangle_with_a_random_goal_in_every_packing_that_holds_it() {
    for (size, seed) in sizes().zip(0..) {
        let goal = Board::random(&Goal::BlankLast.board(size), seed);
        let start = scrambled(&goal, 14, seed);
        let moves = solves::<Packed256>(&goal, &start);
        assert!(moves.is_some());
        assert_eq!(
            solves::<Packed25>(&goal, &start),
            moves.filter(|_| size.cells() <= 25)
        );
        assert_eq!(
            solves::<Packed16>(&goal, &start),
            moves.filter(|_| size.cells() <= 16)
        );
    }
}

#[test]
fn states_are_word_sized() {
    assert_eq!((size_of::<Packed16>(), size_of::<Packed25>()), (8, 16));
    let error = SlidingPuzzle::new(&Goal::Spiral.board(size("6x3"))).unwrap_err();
    assert!(matches!(error, PuzzleError::TooLarge { max_cells: 16, .. }));
}

fn refuses_states_of_other_sizes<S: Packing>() {
    let puzzle = |size| SlidingPuzzle::<S>::with_packing(&Goal::BlankFirst.board(size)).ok();
    let puzzles: Vec<_> = sizes()
        .filter(|s| s.cells() <= 36)
        .filter_map(puzzle)
        .collect();
    for (own, other) in puzzles
        .iter()
        .flat_map(|a| puzzles.iter().map(move |b| (a, b)))
    {
        for seed in (0..20).filter(|_| own.goal() != other.goal()) {
            let board = Board::random(other.goal(), seed);
            assert!(matches!(
                own.state(&board),
                Err(PuzzleError::WrongSize { .. })
            ));
            let foreign = other.state(&board).unwrap();
            let result = Search::new(own).idastar(&foreign, &Manhattan);
            assert!(
                matches!(result, Err(SearchError::InvalidStart { .. })),
                "{board} in {own:?}"
            );
        }
    }
}

#[test]
fn a_state_of_another_size_is_refused() {
    refuses_states_of_other_sizes::<Packed16>();
    refuses_states_of_other_sizes::<Packed25>();
    refuses_states_of_other_sizes::<Packed256>();

    let puzzle = SlidingPuzzle::new(&board("1 2 3/4 5 0")).unwrap();
    let tall = SlidingPuzzle::new(&board("1 2/3 4/5 0")).unwrap();
    let foreign = tall.state(tall.goal()).unwrap();
    let table = DistanceTable::from_goals(&Search::new(&puzzle), Metric::Moves).unwrap();
    assert!(matches!(
        table.solution(&foreign),
        Err(SearchError::InvalidStart { .. })
    ));
    assert!(fewest::replay(&puzzle, &foreign, &[]).is_err());
}

#[test]
fn a_state_from_another_goal_is_the_same_board() {
    let (spiral, last) = (board("123804765"), board("123456780"));
    let state = SlidingPuzzle::new(&last)
        .unwrap()
        .state(&board("812043765"))
        .unwrap();
    assert_eq!(
        Search::new(&SlidingPuzzle::new(&spiral).unwrap())
            .bfs(&state)
            .unwrap()
            .cost(),
        5
    );
}

#[test]
fn the_same_search_gives_the_same_solution_and_statistics() {
    let goal = Goal::BlankFirst.board(size("4x4"));
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    let (search, start) = (
        Search::new(&puzzle),
        puzzle.state(&scrambled(&goal, 50, 1)).unwrap(),
    );
    assert_eq!(
        search.astar(&start, &Manhattan),
        search.astar(&start, &Manhattan)
    );
    assert_eq!(
        search.idastar(&start, &Manhattan),
        search.idastar(&start, &Manhattan)
    );
}

/// Forwards `pruned_moves`, but not `start_pruning`.
struct Wrapper(SlidingPuzzle);

impl Puzzle for Wrapper {
    type State = Packed16;
    type Move = Direction;

    fn moves(&self, state: &Packed16) -> impl IntoIterator<Item = Direction> {
        self.0.moves(state)
    }

    fn apply(&self, state: &Packed16, direction: Direction) -> Packed16 {
        self.0.apply(state, direction)
    }

    fn is_goal(&self, state: &Packed16) -> bool {
        self.0.is_goal(state)
    }

    fn pruned_moves(
        &self,
        state: &Packed16,
        history: u32,
    ) -> impl IntoIterator<Item = (Direction, u32)> {
        self.0.pruned_moves(state, history)
    }
}

#[test]
fn a_wrapper_that_forwards_only_the_pruned_moves_gets_the_first_optimal_solution() {
    let goal = board("1 2 3/4 5 0");
    let wrapper = Wrapper(SlidingPuzzle::new(&goal).unwrap());
    let manhattan = |state: &Packed16| -> Cost {
        Manhattan.estimate(&wrapper.0, state, &Manhattan.memo(&wrapper.0, state))
    };
    for (board, first) in &crate::support::boards::first_solutions(&goal) {
        let found = Search::new(&wrapper).idastar(&wrapper.0.state(board).unwrap(), &manhattan);
        assert_eq!(found.unwrap().moves(), first);
    }
}

#[test]
fn no_history_lists_a_move_off_the_board() {
    let puzzle = SlidingPuzzle::new(&board("123804765")).unwrap();
    let boards = (0..50).map(|seed| Board::random(puzzle.goal(), seed));
    let states: Vec<_> = boards.map(|board| puzzle.state(&board).unwrap()).collect();
    let of_others = states.iter().map(|state| puzzle.start_pruning(state, 1000));
    for history in of_others.chain(0..100).chain([u32::MAX - 15]) {
        for state in &states {
            let legal: Vec<_> = puzzle.moves(state).into_iter().collect();
            let mut listed = puzzle.pruned_moves(state, history).into_iter();
            assert!(listed.all(|(direction, _)| legal.contains(&direction)));
        }
    }
}
