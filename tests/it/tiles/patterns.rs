//! Building pattern tables, and searching with them.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use fewest::tiles::{
    Board, Goal, LinearConflict, Manhattan, Packed25, PatternDb, PatternDbError, SlidingPuzzle,
};
use fewest::{Heuristic, Limit, Puzzle, Search, SearchError};

use crate::support::boards::{board, distances, first_solutions, play, scrambled, size, swapped};

fn tables(goal: &Board, groups: &[&[u8]]) -> Result<PatternDb, PatternDbError> {
    PatternDb::builder(goal).groups(groups).build()
}

/// On every board: no overestimate, no drift, and IDA* gives the first optimal solution.
fn holds_on_every_board(goal: &str, splits: &[&[&[u8]]]) {
    let goal = board(goal);
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    let firsts = first_solutions(&goal);
    let check = fewest::check(&puzzle, &puzzle.state(&goal).unwrap(), 200_000);
    for split in splits {
        let db = tables(&goal, split).unwrap();
        assert!(check.consistent(&db).unwrap().is_complete());
        for (board, first) in &firsts {
            let solution = Search::new(&puzzle)
                .idastar(&puzzle.state(board).unwrap(), &db)
                .unwrap();
            assert_eq!(solution.moves(), first, "{board}");
        }
    }
}

#[test]
fn narrow_boards_with_the_blank_in_a_corner_and_on_an_edge() {
    for goal in ["1 2 3/4 5 0", "4 0 2/5 1 3", "1 2/0 3/4 5"] {
        holds_on_every_board(
            goal,
            &[
                &[&[1, 2], &[3, 4, 5]],
                &[&[5, 1, 2, 4]],
                &[&[1, 2, 3, 4, 5]],
                &[],
            ],
        );
    }
    for goal in ["0 1 2 3/4 5 6 7", "7 2 0 3/1 6 5 4"] {
        holds_on_every_board(
            goal,
            &[&[&[1, 4, 5], &[2, 3, 6, 7]], &[&[1, 2, 3, 4, 5, 6], &[7]]],
        );
    }
}

#[test]
fn every_3x3_with_the_blank_in_a_corner() {
    holds_on_every_board("120345678", &[&[&[1, 2, 3], &[4, 5, 6, 7, 8]]]);
}

#[test]
fn every_3x3_with_the_blank_on_an_edge() {
    holds_on_every_board("571026384", &[&[&[5, 7, 1, 2], &[3, 8, 4]]]);
}

#[test]
fn every_3x3_with_the_blank_in_the_centre() {
    holds_on_every_board("123804765", &[&[&[1, 2, 3, 4], &[5, 6, 7, 8]]]);
}

#[test]
fn one_group_of_all_tiles_is_exact_and_survives_unsolvable_boards() {
    let goal = board("123456780");
    let (puzzle, db) = (
        SlidingPuzzle::new(&goal).unwrap(),
        PatternDb::builder(&goal).build().unwrap(),
    );
    for (board, distance) in distances(&goal) {
        let estimate = |board| {
            let state = puzzle.state(board).unwrap();
            db.estimate(&puzzle, &state, &db.memo(&puzzle, &state))
        };
        assert_eq!(estimate(&board), distance);
        assert!(estimate(&swapped(&board)) > 31);
    }
}

#[test]
fn presets_serve_every_rectangle_and_goal() {
    let sizes =
        (2..=12).flat_map(|width| (2..=25 / width).map(move |height| format!("{width}x{height}")));
    for (text, seed) in sizes.zip(0..) {
        let goal = Board::random(&Goal::BlankLast.board(size(&text)), seed);
        let db = PatternDb::builder(&goal)
            .max_memory(4 << 20)
            .build()
            .unwrap();
        assert!(db.bytes() <= 4 << 20);
        let puzzle = SlidingPuzzle::<Packed25>::with_packing(&goal).unwrap();
        for start in (0..5).map(|seed| puzzle.state(&scrambled(&goal, 30, seed)).unwrap()) {
            let (search, check) = (Search::new(&puzzle), fewest::check(&puzzle, &start, 200));
            let plain = search.idastar(&start, &LinearConflict).unwrap();
            assert_eq!(
                search.idastar(&start, &db).unwrap().moves(),
                plain.moves(),
                "{goal}"
            );
            assert_eq!(
                search.astar(&start, &db).unwrap().cost(),
                plain.cost(),
                "{goal}"
            );
            if let Err(found) = check.consistent(&db) {
                assert_eq!(found.mistake(), fewest::Mistake::NothingTested, "{found}");
            }
        }
    }
}

/// Instances 1 and 2 of Korf, 1985.
#[test]
fn published_fifteen_puzzles() {
    let goal = Goal::BlankFirst.board(size("4x4"));
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    let db = PatternDb::builder(&goal)
        .max_memory(20 << 20)
        .build()
        .unwrap();
    for (text, moves) in [
        ("14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3", 57),
        ("13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6", 55),
    ] {
        let start = puzzle.state(&board(text)).unwrap();
        let solution = Search::new(&puzzle).idastar(&start, &db).unwrap();
        assert_eq!(
            (solution.cost(), play(&board(text), solution.moves())),
            (moves, goal.clone())
        );
        #[cfg(feature = "parallel")]
        assert_eq!(
            Search::new(&puzzle)
                .parallel_idastar(&start, &db)
                .unwrap()
                .moves(),
            solution.moves()
        );
    }
}

#[test]
fn tables_serve_the_goals_with_their_blank_and_refuse_the_rest() {
    let db = tables(&board("1 2 3/4 5 0"), &[&[1, 2, 4]]).unwrap();
    let solve = |goal: &str| {
        let puzzle = SlidingPuzzle::new(&board(goal)).unwrap();
        let start = puzzle.state(&Board::random(puzzle.goal(), 1)).unwrap();
        let expected = Search::new(&puzzle).idastar(&start, &Manhattan).unwrap();
        Search::new(&puzzle)
            .idastar(&start, &db)
            .map(|found| found.moves() == expected.moves())
    };
    assert_eq!(solve("5 3 1/2 4 0"), Ok(true));
    for other in ["0 1 2/3 4 5", "1 2/3 4/5 0", "123456780"] {
        assert!(
            matches!(solve(other), Err(SearchError::WrongHeuristic { .. })),
            "{other}"
        );
    }
}

#[test]
fn bad_requests_are_refused_with_the_cause() {
    let goal = Goal::BlankFirst.board(size("5x5"));
    let pairs: Vec<_> = (0..9).map(|i| [2 * i + 1, 2 * i + 2]).collect();
    let cases = [
        (
            tables(&goal, &[&[1, 2], &[3, 2]]),
            "groups overlap: tile 2 is again in group 2",
        ),
        (
            tables(&goal, &[&[0, 1]]),
            "group 1 has 0; the tiles are 1 to 24",
        ),
        (
            tables(&goal, &[&[1, 25]]),
            "group 1 has 25; the tiles are 1 to 24",
        ),
        (
            tables(&goal, &[&[1, 2, 3, 4, 5, 6, 7, 8, 9]]),
            "group 1 has 9 tiles; the limit is 8",
        ),
        (
            PatternDb::builder(&goal).groups(pairs).build(),
            "9 groups have several tiles; the limit is 8",
        ),
        (
            tables(&goal, &[&[1, 2, 3, 4, 5, 6, 7, 8]]),
            "but the budget is 2147483648",
        ),
        (
            PatternDb::builder(&goal).max_memory(1000).build(),
            "but the budget is 1000",
        ),
        (
            tables(&Goal::Spiral.board(size("13x2")), &[]),
            "up to 25 cells, and 13x2 has more",
        ),
    ];
    for (result, message) in cases {
        let error = result.unwrap_err().to_string();
        assert!(error.ends_with(message), "{error}");
    }
}

#[test]
fn a_preset_that_is_chosen_for_a_budget_fits_it_to_the_byte() {
    for text in ["2x2", "3x3", "4x4", "3x7", "5x4", "5x5", "12x2"] {
        let goal = Goal::BlankLast.board(size(text));
        let mut budget = 0;
        while let Err(error) = PatternDb::builder(&goal).max_memory(budget).build() {
            let PatternDbError::OverBudget { needed, .. } = error else {
                panic!("{text}: {error}")
            };
            assert!(needed > budget as u64);
            budget = needed.try_into().unwrap();
        }
    }
}

#[test]
fn building_reports_progress_and_can_be_cancelled() {
    let goal = Goal::BlankLast.board(size("4x4"));
    for stop_at in [0.5, 2.0] {
        let highest = Mutex::new(0.0_f64);
        let result = (PatternDb::builder(&goal).max_memory(20 << 20))
            .on_progress(|progress| {
                let mut highest = highest.lock().unwrap();
                *highest = highest.max(progress.built().unwrap());
                if *highest < stop_at {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            })
            .build();
        let highest = highest.into_inner().unwrap();
        match result {
            Err(PatternDbError::Stopped {
                limit: Limit::Cancelled,
                ..
            }) => assert!((stop_at..0.9).contains(&highest)),
            result => assert!(result.is_ok() && stop_at > 1.0 && highest >= 1.0),
        }
    }
}

#[test]
fn a_clone_and_an_arc_guide_a_search_as_the_tables_do() {
    let goal = board("123804765");
    let puzzle = SlidingPuzzle::new(&goal).unwrap();
    let (search, start) = (
        Search::new(&puzzle),
        puzzle.state(&board("270683451")).unwrap(),
    );
    let db = tables(&goal, &[&[1, 2, 3, 4], &[5, 6, 7, 8]]).unwrap();
    let (expected, shared) = (search.idastar(&start, &db).unwrap(), Arc::new(db.clone()));
    drop(db);
    assert_eq!(search.idastar(&start, &shared), Ok(expected));

    let other = SlidingPuzzle::new(&board("123456780")).unwrap();
    assert!(shared.validate(&other).is_err());
}

#[cfg(feature = "parallel")]
#[test]
fn threads_of_its_own_build_while_the_pool_waits_for_the_tables() {
    use std::{sync::LazyLock, sync::mpsc, thread, time::Duration};

    static TABLES: LazyLock<PatternDb> = LazyLock::new(|| {
        let builder = PatternDb::builder(&Goal::BlankLast.board(size("4x4")));
        builder.max_memory(2 << 20).threads(2).build().unwrap()
    });
    let (sender, sizes) = mpsc::channel();
    thread::spawn(move || {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(2)
            .build()
            .unwrap();
        // Each worker has a job waiting that needs the tables too, and that it must not take up
        // while it builds them.
        sender.send(pool.broadcast(|_| rayon::join(|| TABLES.bytes(), || TABLES.bytes())))
    });
    let sizes = sizes.recv_timeout(Duration::from_secs(100)).unwrap();
    assert_eq!(sizes, [(TABLES.bytes(), TABLES.bytes()); 2]);
}

/// Batches of every length, through every kind of mirror, with and without tiles that are in no group.
#[test]
fn preparing_memos_keeps_their_estimates_and_those_within_the_cutoff_can_be_updated() {
    for (goal, groups) in [
        ("012345678", &[&[1, 2, 5][..], &[3, 4, 6, 7, 8]][..]),
        ("012345678", &[&[1, 2, 5]]),
        ("102345678", &[&[1, 3, 6, 7], &[2, 4, 5]]),
        ("0 1 2 3/4 5 6 7", &[&[1, 4, 5], &[2, 3, 6]]),
    ] {
        let goal = board(goal);
        let (puzzle, db) = (
            SlidingPuzzle::new(&goal).unwrap(),
            tables(&goal, groups).unwrap(),
        );
        let from_scratch = |state: &_| db.estimate(&puzzle, state, &db.memo(&puzzle, state));
        let mut nodes = Vec::new();
        for seed in 0..150 {
            let parent = puzzle.state(&Board::random(&goal, seed)).unwrap();
            let moves: Vec<_> = puzzle.moves(&parent).into_iter().collect();
            let direction = moves[nodes.len() % moves.len()];
            let (child, mut memo) = (puzzle.apply(&parent, direction), db.memo(&puzzle, &parent));
            db.update(&puzzle, &mut memo, &parent, direction, &child);
            let fresh = from_scratch(&child);
            nodes.push((child, memo, fresh, (fresh + 2).saturating_sub(seed % 7)));

            let mut batch = nodes.clone();
            db.prepare(
                &puzzle,
                &mut batch.iter_mut().map(|(_, memo, _, cutoff)| (memo, *cutoff)),
            );
            for (child, mut memo, fresh, cutoff) in batch {
                assert_eq!(db.estimate(&puzzle, &child, &memo), fresh, "{goal}");
                if fresh <= cutoff {
                    let direction = puzzle.moves(&child).into_iter().last().unwrap();
                    let next = puzzle.apply(&child, direction);
                    db.update(&puzzle, &mut memo, &child, direction, &next);
                    assert_eq!(
                        db.estimate(&puzzle, &next, &memo),
                        from_scratch(&next),
                        "{goal}"
                    );
                }
            }
        }
    }
}
