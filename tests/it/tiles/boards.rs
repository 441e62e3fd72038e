//! Boards, goals and move lists as values.

use std::collections::{HashMap, HashSet};

use fewest::tiles::{
    Board, BoardError, Direction, Goal, Notation, ParseBoardError, ParseMovesError, ReadError,
    Reader, Size,
};

fn board(text: &str) -> Board {
    text.parse().unwrap()
}

fn size(text: &str) -> Size {
    text.parse().unwrap()
}

fn flood(start: &Board) -> HashSet<Board> {
    let mut seen = HashSet::from([start.clone()]);
    let mut open = vec![start.clone()];
    while let Some(board) = open.pop() {
        let neighbours = Direction::ALL
            .into_iter()
            .filter_map(|direction| board.slide(direction));
        open.extend(neighbours.filter(|next| seen.insert(next.clone())));
    }
    seen
}

#[test]
fn new_names_what_is_wrong() {
    for (tiles, message) in [
        (
            &[0, 1, 2][..],
            "a 2x2 board has 4 tiles with the blank, not 3",
        ),
        (&[0, 1, 1, 3], "tile 1 is repeated and 2 is missing"),
        (
            &[1, 2, 3, 4],
            "tile 4 is too large and 0 (the blank) is missing",
        ),
        (
            &[0, 0, 8, 9],
            "tile 0 (the blank) is repeated and 8, 9 are too large and 1, 2, 3 are missing",
        ),
    ] {
        assert_eq!(
            Board::new(size("2x2"), tiles).unwrap_err().to_string(),
            message
        );
    }
    assert_eq!(
        Board::new(size("4x4"), &[0; 16]).unwrap_err().to_string(),
        "tile 0 (the blank) is repeated and 1, 2, 3, 4, 5, 6, 7, 8, 7 more are missing"
    );
}

#[test]
fn a_board_prints_as_a_line_or_a_grid() {
    let board = Goal::BlankLast.board(size("4x3"));
    assert_eq!(format!("{board}"), "1 2 3 4/5 6 7 8/9 10 11 0");
    assert_eq!(
        format!("{board:#}"),
        " 1  2  3  4\n 5  6  7  8\n 9 10 11  0"
    );
}

#[test]
fn from_str_takes_one_board_and_nothing_else() {
    for (text, message) in [
        ("", "line 1, column 1: there is no board"),
        ("Start\n0123", "line 1, column 1: 'S' is no tile"),
        ("1: 0 1 2 3", "line 1, column 1: '1:' is no tile"),
        (
            "2\n0 1\n2 3",
            "line 1, column 1: this row has 1 tile where the others have 2",
        ),
        (
            "0123\n0123",
            "line 2, column 1: tiles 0 (the blank), 1, 2, 3 are repeated and 4, 5, 6, 7 are missing",
        ),
        (
            "012345",
            "line 1, column 1: the shape is unknown (3x2 or 2x3)",
        ),
        (
            &"0 1\n".repeat(17),
            "line 1, column 1: a board of 2x17 is outside the limits of 2x2 to 16x16",
        ),
    ] {
        assert_eq!(text.parse::<Board>().unwrap_err().to_string(), message);
    }
}

#[test]
fn parity_agrees_with_flood_fill() {
    for (one, other, half) in [
        ("01/23", "01/32", 12),
        ("012/345", "012/354", 360),
        ("01/23/45", "01/23/54", 360),
    ] {
        let halves = [flood(&board(one)), flood(&board(other))];
        assert!(halves[0].is_disjoint(&halves[1]));
        for reachable in &halves {
            assert_eq!(reachable.len(), half);
            for goal in reachable {
                for start in halves.iter().flatten() {
                    assert_eq!(
                        start.can_reach(goal),
                        reachable.contains(start),
                        "{start} to {goal}"
                    );
                }
            }
        }
    }
}

#[test]
fn known_pairs_reach_each_other_or_not() {
    assert!(!board("0 1/3 2").can_reach(&board("0 1/2 3")));
    assert!(!board("012/345").can_reach(&board("01/23/45")));
    assert!(board("812043765").can_reach(&board("123804765")));
    assert!(!board("812043765").can_reach(&board("123456780")));
}

#[test]
fn spirals() {
    for (sides, expected) in [
        ("2x2", "1 2/0 3"),
        ("3x3", "1 2 3/8 0 4/7 6 5"),
        ("4x4", "1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7"),
        ("3x2", "1 2 3/0 5 4"),
        ("2x3", "1 2/0 3/5 4"),
        ("4x3", "1 2 3 4/10 11 0 5/9 8 7 6"),
        ("3x4", "1 2 3/10 11 4/9 0 5/8 7 6"),
    ] {
        assert_eq!(Goal::Spiral.board(size(sides)).to_string(), expected);
    }
}

#[test]
fn goals_as_text() {
    assert_eq!(
        Goal::NAMED.iter().map(Goal::to_string).collect::<Vec<_>>(),
        ["last", "first", "spiral"]
    );
    assert_eq!(
        ["Last", " FIRST ", "spiral"].map(|name| name.parse::<Goal>().unwrap()),
        Goal::NAMED
    );
    assert_eq!("123x".parse(), Ok(Goal::Custom(board("1 2/3 0"))));
    assert_eq!(Goal::from(board("1230")).to_string(), "1 2/3 0");
    assert_eq!(
        "sprial".parse::<Goal>().unwrap_err().to_string(),
        "line 1, column 1: 'sprial' is no goal; a goal is last, first, spiral or a board"
    );
    assert_eq!(
        "123450".parse::<Goal>().unwrap_err().possible_sizes(),
        [size("3x2"), size("2x3")]
    );
}

#[test]
fn move_lists() {
    assert_eq!(Notation::Blank.parse("Ul, d\nR").unwrap(), Direction::ALL);
    assert_eq!(Notation::Tile.parse("DRUL").unwrap(), Direction::ALL);
    assert_eq!(Notation::Blank.parse("").unwrap(), []);
    assert_eq!(Notation::Blank.format(&Direction::ALL), "ULDR");
    assert_eq!(Notation::Tile.format(&Direction::ALL), "DRUL");

    let error = Notation::Blank.parse("U\u{a0}L\u{1b}").unwrap_err();
    assert_eq!((error.character(), error.position()), ('\u{1b}', 4));
    assert_eq!(
        error.to_string(),
        r"'\u{1b}' at position 4 is no move; the moves are U, L, D and R"
    );
}

#[test]
fn move_lists_with_counts() {
    let parse = |text: &str| Notation::Blank.parse(text);
    for (counted, plain) in [
        ("D2 R3 U", "DDRRRU"),
        ("r2d3", "RRDDD"),
        ("L1,U10", "LUUUUUUUUUU"),
    ] {
        assert_eq!(Notation::Blank.format(&parse(counted).unwrap()), plain);
    }
    assert_eq!(Notation::Tile.parse("U2"), parse("DD"));
    assert_eq!(parse("UL999999").unwrap().len(), 1_000_000);
    assert_eq!(parse(&"U".repeat(1_000_001)).unwrap().len(), 1_000_001);
    for (text, position, words) in [
        ("2R 3D", 1, "no count"),
        ("R 2", 3, "no count"),
        ("UR0", 3, "no count"),
        ("R2x", 3, "no move"),
        ("UL1000000", 3, "limit of 1000000 moves"),
        ("R99999999999999999999999", 2, "limit of 1000000 moves"),
    ] {
        let error = parse(text).unwrap_err();
        assert!(
            error.position() == position && error.to_string().contains(words),
            "{text}: {error}"
        );
    }
}

#[test]
fn a_direction_parses_from_its_letter_or_name() {
    for direction in Direction::ALL {
        for text in [format!("{direction}"), format!(" {direction:?}\n")] {
            assert_eq!(text.parse(), Ok(direction));
            assert_eq!(text.to_lowercase().parse(), Ok(direction));
        }
    }
    for (text, position) in [
        ("", 1),
        ("UL", 2),
        (" é", 2),
        ("U2", 2),
        ("lef", 3),
        ("upé", 3),
    ] {
        assert_eq!(
            text.parse::<Direction>().unwrap_err().position(),
            position,
            "{text}"
        );
    }
}

#[test]
fn boards_are_ordered_by_size_and_then_tiles() {
    let sorted = ["01/23", "01/32", "32/10", "01/23/45", "012/345"].map(board);
    for (i, a) in sorted.iter().enumerate() {
        for (j, b) in sorted.iter().enumerate() {
            assert_eq!(a.cmp(b), i.cmp(&j), "{a} and {b}");
        }
    }
}

#[test]
fn a_seed_gives_a_fixed_board() {
    let goal = board("123456780");
    for (seed, expected) in [
        (0, "2 6 0/5 3 8/7 1 4"),
        (1, "6 2 3/1 0 8/4 5 7"),
        (u64::MAX, "6 3 4/8 0 7/1 2 5"),
    ] {
        assert_eq!(Board::random(&goal, seed).to_string(), expected);
    }
    assert_eq!(
        Board::random(&Goal::Spiral.board(size("4x4")), 42).to_string(),
        "9 7 14 13/8 4 3 2/10 5 11 1/15 12 0 6"
    );
}

#[test]
fn random_boards_are_uniform_over_the_solvable_ones() {
    // Each limit is what chi-squared exceeds once in a thousand, for 11 and 359 degrees of freedom.
    for (goal, limit) in [("12/30", 31.3), ("01/32", 31.3), ("123/450", 447.5)] {
        let goal = board(goal);
        let solvable = flood(&goal);
        let mut counts = HashMap::new();
        for seed in 0..solvable.len() as u64 * 500 {
            *counts.entry(Board::random(&goal, seed)).or_insert(0.0) += 1.0;
        }
        let chi_squared: f64 = counts
            .values()
            .map(|n| (n - 500.0) * (n - 500.0) / 500.0)
            .sum();
        assert!(chi_squared < limit, "{goal}: {chi_squared}");
        assert_eq!(counts.into_keys().collect::<HashSet<_>>(), solvable);
    }
}

#[test]
fn the_largest_random_boards_are_solvable() {
    let goal = Goal::Spiral.board(size("16x16"));
    assert!((0..100).all(|seed| Board::random(&goal, seed).can_reach(&goal)));
}

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<(Board, Goal, Notation, Reader<&[u8]>)>();
    is_send_and_sync::<(BoardError, ParseBoardError, ParseMovesError, ReadError)>();
};

#[cfg(feature = "serde")]
#[test]
fn serde_forms_are_fixed_and_validated() {
    let json = r#"{"width":3,"height":2,"tiles":[1,2,3,4,0,5]}"#;
    assert_eq!(serde_json::to_string(&board("123/405")).unwrap(), json);
    assert_eq!(
        serde_json::from_str::<Board>(json).unwrap(),
        board("123/405")
    );

    let json = r#"["Up","Left","Down","Right"]"#;
    assert_eq!(serde_json::to_string(&Direction::ALL).unwrap(), json);
    assert_eq!(
        serde_json::from_str::<Vec<Direction>>(json).unwrap(),
        Direction::ALL
    );

    for (json, words) in [
        (
            r#"{"width":2,"height":2,"tiles":[0,1,1,3]}"#,
            "tile 1 is repeated",
        ),
        (r#"{"width":2,"height":2,"tiles":[0,1]}"#, "not 2"),
        (
            r#"{"width":1,"height":2,"tiles":[0,1]}"#,
            "outside the limits",
        ),
    ] {
        let message = serde_json::from_str::<Board>(json).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
