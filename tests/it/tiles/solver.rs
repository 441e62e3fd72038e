//! `Solver`: the same answers whatever it picks, and tables only when they pay.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::{fs, ops::ControlFlow, time::Duration};

use fewest::tiles::{Board, Direction, Goal, HeuristicKind, Solver};
use fewest::{Limit, SearchError, Solution};

use crate::support::boards::{board, first_solutions, scrambled, size, swapped};
use crate::support::folder;

/// 57 moves from the goal with the blank first (Korf, 1985).
const HARD: &str = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3";

fn moves(answer: Result<Solution<Direction>, SearchError>) -> Option<Vec<Direction>> {
    assert!(
        matches!(answer, Ok(_) | Err(SearchError::Unsolvable { .. })),
        "{answer:?}"
    );
    answer.ok().map(|solution| solution.moves().to_vec())
}

fn limit(solver: &Solver, board: &Board) -> Option<Limit> {
    match solver.solve(board) {
        Err(SearchError::Stopped { limit, .. }) => Some(limit),
        _ => None,
    }
}

/// A solver, and whether it has built or loaded pattern tables.
fn watched(solver: Solver) -> (Solver, impl Fn() -> bool) {
    let has_built = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&has_built);
    let solver = solver.on_progress(move |progress| {
        flag.fetch_or(progress.built().is_some(), Relaxed);
        ControlFlow::Continue(())
    });
    (solver, move || has_built.load(Relaxed))
}

#[test]
fn a_batch_of_every_3x3_moves_to_a_table_and_keeps_its_answers() {
    let goal = board("123456780");
    let firsts = first_solutions(&goal);
    let boards: Vec<_> = firsts
        .keys()
        .flat_map(|board| [board.clone(), swapped(board)])
        .collect();
    let solver = Solver::new(Goal::BlankLast).threads(2);
    let hard = board("867254301");
    assert!(solver.solve(&hard).unwrap().stats().expanded() > 0);
    for (board, answer) in boards.iter().zip(solver.solve_all(&boards)) {
        assert_eq!(moves(answer).as_ref(), firsts.get(board), "{board}");
    }
    assert_eq!(solver.solve(&hard).unwrap().stats().expanded(), 0);
    assert_eq!(limit(&solver.max_cost(30), &hard), Some(Limit::Cost));
}

#[test]
fn answers_do_not_depend_on_threads_tables_or_company() {
    let goals =
        ["4x4", "3x3", "5x2", "4x3", "5x5", "6x6"].map(|text| Goal::Spiral.board(size(text)));
    let boards: Vec<_> = (0..)
        .zip(goals.iter().cycle())
        .take(60)
        .map(|(seed, goal)| scrambled(goal, 44, seed))
        .collect();
    let plain = Solver::new(Goal::Spiral).heuristic(HeuristicKind::LinearConflict);
    let expected: Vec<_> = boards
        .iter()
        .map(|board| moves(plain.solve(board)))
        .collect();
    for threads in [1, 3] {
        let solver = Solver::new(Goal::Spiral).threads(threads);
        assert_eq!(
            solver.solve_all(&boards).map(moves).collect::<Vec<_>>(),
            expected
        );
    }
}

#[test]
fn an_easy_board_builds_nothing_and_a_hard_one_does() {
    let folder = folder("lazy").join("tables");
    let (solver, has_built) = watched(Solver::new(Goal::BlankFirst).table_folder(&folder));
    let easy = scrambled(&Goal::BlankFirst.board(size("4x4")), 24, 0);
    assert!(solver.solve(&easy).is_ok() && solver.solve(&swapped(&board(HARD))).is_err());
    assert!(!has_built() && !folder.exists());
    assert_eq!(solver.solve(&board(HARD)).unwrap().cost(), 57);
    assert!(has_built() && folder.exists());
}

#[test]
fn a_saved_table_is_loaded_and_a_damaged_one_rebuilt_with_notice() {
    let (folder, notices) = (folder("rebuild"), Arc::new(Mutex::new(Vec::new())));
    let solve = || {
        let heard = Arc::clone(&notices);
        let solver = Solver::new(Goal::Spiral)
            .heuristic(HeuristicKind::PatternDb)
            .table_folder(&folder);
        let solver =
            solver.on_table_error(move |error| heard.lock().unwrap().push(error.to_string()));
        assert_eq!(solver.solve(&board("270683451")).unwrap().cost(), 22);
        std::mem::take(&mut *notices.lock().unwrap())
    };
    assert!(solve().is_empty());
    let file = fs::read_dir(&folder)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let (whole, written) = (
        fs::read(&file).unwrap(),
        file.metadata().unwrap().modified().unwrap(),
    );
    assert!(solve().is_empty());
    assert_eq!(file.metadata().unwrap().modified().unwrap(), written);

    let foreign = include_bytes!("../../fixtures/3x3.v1.tables");
    for (bytes, complaint) in [
        (&whole[..whole.len() - 1], "truncated"),
        (foreign, "other tables"),
    ] {
        fs::write(&file, bytes).unwrap();
        assert!(matches!(&solve()[..], [notice] if notice.contains(complaint)));
        assert_eq!(fs::read(&file).unwrap(), whole);
    }
}

#[test]
fn the_limits_of_a_search_hold_for_a_board() {
    let (new, hard) = (|| Solver::new(Goal::BlankFirst).threads(2), board(HARD));
    for nodes in [10, 40_000, 500_000] {
        let error = new().max_expanded(nodes).solve(&hard).unwrap_err();
        assert!(matches!(
            error,
            SearchError::Stopped {
                limit: Limit::Expanded,
                ..
            }
        ));
        assert!(
            (nodes / 2..=nodes).contains(&error.stats().expanded()),
            "{error}"
        );
    }
    assert_eq!(limit(&new().max_cost(45), &hard), Some(Limit::Cost));
    assert_eq!(
        limit(&new().on_progress(|_| ControlFlow::Break(())), &hard),
        Some(Limit::Cancelled)
    );
    for text in ["5x5", "16x16"] {
        let hopeless = Board::random(&Goal::BlankFirst.board(size(text)), 0);
        assert_eq!(
            limit(&new().timeout(Duration::from_millis(100)), &hopeless),
            Some(Limit::Time)
        );
    }
}

#[test]
fn no_easy_board_is_stopped_for_a_table_that_others_made_due() {
    let goal = board("123804765");
    let boards: Vec<_> = (0..2000).map(|seed| Board::random(&goal, seed)).collect();
    // Only building the table of all distances stores so many states.
    let solver = Solver::new(&goal).on_progress(|progress| match progress.stats().peak_stored() {
        ..20_000 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    assert!(solver.solve_all(&boards).all(|answer| answer.is_ok()));
}

#[cfg(feature = "parallel")]
#[test]
fn many_threads_need_no_more_memory_than_one() {
    let start = board("0 1 9 7 11 13 5 3 14 12 4 2 8 6 10 15");
    let solver = Solver::new(Goal::BlankFirst).heuristic(HeuristicKind::Manhattan);
    assert_eq!(
        solver
            .threads(8)
            .max_memory(20_000)
            .solve(&start)
            .unwrap()
            .cost(),
        42
    );
}

#[test]
fn what_cannot_be_done_is_an_error() {
    let wrong_size = Solver::new(board("123804765"))
        .solve(&board(HARD))
        .unwrap_err();
    assert_eq!(
        wrong_size.to_string(),
        "invalid start: the board is 4x4, but the goal is 3x3"
    );
    let solver = Solver::new(Goal::Spiral).heuristic(HeuristicKind::PatternDb);
    let too_large = solver.solve(&Goal::Spiral.board(size("6x6")));
    assert!(matches!(too_large, Err(SearchError::WrongHeuristic { .. })));
}

#[cfg(feature = "parallel")]
#[test]
fn one_solver_serves_a_pool_of_callers() {
    use rayon::prelude::*;

    let goal = Goal::BlankLast.board(size("4x3"));
    for heuristic in [HeuristicKind::Auto, HeuristicKind::PatternDb] {
        let solver = Solver::new(&goal)
            .heuristic(heuristic)
            .max_memory(8 << 20)
            .threads(2);
        (0..1000_u32)
            .into_par_iter()
            .with_max_len(1)
            .for_each(|seed| {
                let board = Board::random(&goal, seed.into());
                assert_eq!(
                    crate::support::boards::play(&board, solver.solve(&board).unwrap().moves()),
                    goal
                );
            });
    }
}

#[test]
fn a_search_goes_on_at_its_bound_with_each_new_table() {
    let bounds = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&bounds);
    let solver = Solver::new(Goal::BlankFirst).on_progress(move |progress| {
        let bound = progress.built().is_none().then_some(progress.bound());
        heard.lock().unwrap().push(bound);
        ControlFlow::Continue(())
    });
    assert_eq!(solver.solve(&board(HARD)).unwrap().cost(), 57);
    let bounds = bounds.lock().unwrap();
    assert!(bounds.contains(&None), "no table was built");
    assert!(bounds.iter().flatten().filter(|&&b| b > 0).is_sorted());
}

#[test]
fn a_table_that_earlier_boards_made_due_counts_against_the_timeout() {
    const TIMEOUT: Duration = Duration::from_millis(600);
    // How long the last table took, and the search after it. From the first table on, all is slow.
    let clocks = Arc::new(Mutex::new([Duration::ZERO; 2]));
    let heard = Arc::clone(&clocks);
    let solver = Solver::new(Goal::BlankFirst).timeout(TIMEOUT);
    let solver = solver.max_expanded(30_000).on_progress(move |progress| {
        let [table, search] = &mut *heard.lock().unwrap();
        if progress.built().is_some() {
            *table = progress.elapsed();
        } else if !table.is_zero() {
            *search = progress.elapsed();
        }
        if !table.is_zero() {
            std::thread::sleep(TIMEOUT / 20);
        }
        ControlFlow::Continue(())
    });
    let hardest = board("15 10 8 12 11 14 9 13 2 6 5 1 3 7 4 0");
    let mut clocks = (0..1000).map(|_| {
        assert!(limit(&solver, &hardest).is_some());
        *clocks.lock().unwrap()
    });
    let [table, search] = clocks.find(|[table, _]| !table.is_zero()).unwrap();
    assert!(table + search <= TIMEOUT, "{table:?} and {search:?}");
}

#[test]
fn only_boards_of_the_same_size_bring_a_table_forward() {
    let [small, large] = ["3x3", "4x4"].map(|text| Goal::BlankFirst.board(size(text)));
    let work = |first: &Board, waiting: &Board, count: usize| {
        let mut boards = vec![waiting.clone(); count + 1];
        boards[0] = first.clone();
        let solver = Solver::new(Goal::BlankFirst).threads(1);
        let answer = solver.solve_all(&boards).next();
        answer.unwrap().unwrap().stats().expanded()
    };
    let first = board("13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6");
    let alone = work(&first, &small, 0);
    assert_eq!(work(&first, &small, 4000), alone);
    assert_ne!(work(&first, &large, 4000), alone);
}
