//! `cube`.

use std::{collections::HashSet, fs, path::PathBuf};

use crate::{converse, finish, leaves_quietly_when_stdout_closes, run, start};

/// The stickers of a cube after some turns, each as a point in space. It shares nothing with the
/// example.
fn stickers(turns: &str) -> Vec<[i8; 3]> {
    let grid = [-2, 0, 2]
        .into_iter()
        .flat_map(|a| [-2, 0, 2].map(|b| (a, b)));
    let faces = grid.flat_map(|(a, b)| [-3, 3].map(|c| [[c, a, b], [a, c, b], [a, b, c]]));
    let mut points: Vec<_> = faces.flatten().collect();
    for turn in turns.split_whitespace() {
        let (letter, suffix) = turn.split_at(1);
        // The letters in the order of their faces, and how far out along its axis a moved point lies.
        let kinds = [
            ("RUFLDB", 1..4),
            ("rufldb", 0..4),
            ("..SME.", 0..1),
            ("xyz", -3..4),
        ];
        let find = |(letters, layers): (&str, _)| Some((letters.find(letter)?, layers));
        let (face, layers) = kinds.into_iter().find_map(find).unwrap();
        let (axis, side) = (face % 3, if face < 3 { 1 } else { -1 });
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        for _ in 0..=["", "2", "'"].iter().position(|&s| s == suffix).unwrap() {
            for point in points
                .iter_mut()
                .filter(|point| layers.contains(&(point[axis] * side)))
            {
                (point[u], point[v]) = (side * point[v], -side * point[u]);
            }
        }
    }
    points
}

/// Whether the stickers that began on one face are still on one face, however the cube is held.
fn is_solved(points: &[[i8; 3]]) -> bool {
    let faces = |points: &[[i8; 3]]| {
        points
            .iter()
            .map(|point| point.map(|at| at / 3))
            .collect::<Vec<_>>()
    };
    let pairs: HashSet<_> = faces(&stickers(""))
        .into_iter()
        .zip(faces(points))
        .collect();
    pairs.len() == 6
}

fn assert_solves(scramble: &str, answer: &str, length: usize) {
    let (count, turns) = answer.split_once(' ').unwrap_or((answer, ""));
    assert_eq!(
        (count.parse(), turns.split_whitespace().count()),
        (Ok(length), length)
    );
    assert!(!turns.contains(|c| !"URFDLB2' ".contains(c)), "{answer}");
    assert!(
        is_solved(&stickers(&format!("{scramble} {turns}"))),
        "{scramble}: {answer}"
    );
}

fn folder(name: &str) -> PathBuf {
    let path = [env!("CARGO_TARGET_TMPDIR"), "cube", name].iter().collect();
    fs::remove_dir_all(&path).ok();
    path
}

#[test]
fn short_scrambles_get_the_fewest_turns_without_the_large_tables() {
    let cases = [
        ("R R R R", 0),
        ("R L R' U D2 U'", 2),
        ("R U R' U' R U R' U' R U R' U' R U R' U' R U R' U'", 4),
        ("U2 D2 F2 B2 L2 R2", 6),
        // A cycle of three edges, as it is usually learned.
        ("R U' R U R U R U' R' U' R2", 9),
    ];
    let (folder, input) = (
        folder("short"),
        cases.map(|(scramble, _)| scramble).join("\n"),
    );
    let (code, answers, errors) = run("cube", &["--tables", folder.to_str().unwrap()], &input);
    assert_eq!(
        (code, &*errors, answers.lines().count()),
        (0, "", cases.len())
    );
    for ((scramble, length), answer) in cases.into_iter().zip(answers.lines()) {
        assert_solves(scramble, answer, length);
    }
    assert!(!folder.join("cube-corners.table").exists());

    fs::write(folder.join("cube-slice.table"), "damaged").unwrap();
    for notices in [1, 0] {
        let (code, again, errors) = run("cube", &["--tables", folder.to_str().unwrap()], &input);
        assert_eq!(
            (code, &again, errors.matches("anew").count()),
            (0, &answers, notices)
        );
    }
}

#[test]
fn a_scramble_of_fourteen_turns_takes_fourteen() {
    let scramble = "L2 F' B L' U D R' B U2 R2 U F2 D R";
    let (code, answer, errors) = run("cube", &[], scramble);
    assert_eq!((code, &*errors), (0, ""));
    assert_solves(scramble, answer.trim_end(), 14);
}

#[test]
fn scrambles_are_read_as_people_write_them() {
    let text = "\u{FEFF}# a title\r\n\r\nR U2 F’ # a note\r\nRU2F'\rR1,\tU2',\u{A0}F3";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let expected = (0, "3 F U2 R'\n".repeat(3), String::new());
        assert_eq!(finish(start("cube", &[]), bytes), expected);
    }
    converse(start("cube", &[]), &[("R", "1 R'"), ("U U'", "0")]);
    leaves_quietly_when_stdout_closes(start("cube", &[]), "R\nU\n");
}

#[test]
fn any_layers_may_turn_and_the_answer_goes_on_from_there() {
    let turns = "urfdlbMESxyz"
        .chars()
        .flat_map(|c| ["", "2", "'"].map(|by| format!("{c}{by}")));
    let scrambles: Vec<_> = turns.map(|turn| format!("R U {turn} F x d")).collect();
    let (code, answers, errors) = run("cube", &[], &scrambles.join("\n"));
    assert_eq!((code, &*errors, answers.lines().count()), (0, "", 36));
    for (scramble, answer) in scrambles.iter().zip(answers.lines()) {
        let length = answer.split(' ').count() - 1;
        assert!(length <= 6, "{scramble}: {answer}");
        assert_solves(scramble, answer, length);
    }
}

#[test]
fn brackets_numbers_and_remarks_are_read() {
    let pairs = [
        ("1. F D' L2 B (4f)", "F D' L2 B"),
        ("\"2\";\"F D'\";", "F D'"),
        ("3) R2U1B3 // second try", "R2 U B'"),
        ("2 R U (2f*, 2q)", "R U"),
        ("R2 U (3q)", "R2 U"),
        ("(R U)2 (4f)", "R U R U"),
        ("x M U (3f, 2 STM)", "x M U"),
        ("\"R U F (3)\"", "R U F"),
        ("１．Ｒ Ｕ２ （２）", "R U2"),
        ("4.0,R U2", "R U2"),
        ("Rw Uw' F", "r u' F"),
        ("y (F' D F) x2 R", "y F' D F x2 R"),
        ("(R U)2 {F D}' [L B2]", "R U R U D' F' L B2"),
        ("(R, U)*2", "R U R U"),
        ("[R U, F]", "R U F U' R' F'"),
        ("[F: [R, U]]'", "F U R U' R' F'"),
        ("(R U)105", "R R'"),
        // These have only letters, like lists of stickers and pieces.
        (&"RU".repeat(105), "R R'"),
        ("RU FD", "R U F D"),
    ];
    let written = run("cube", &[], &pairs.map(|pair| pair.0).join("\n"));
    let plain = run("cube", &[], &pairs.map(|pair| pair.1).join("\n"));
    assert_eq!((plain.0, plain.1.lines().count()), (0, pairs.len()));
    assert_eq!(written, plain);
    assert!(run("cube", &[], "r u").2.contains("wide turns"));
}

#[test]
fn titles_are_skipped_but_some_scramble_is_needed() {
    let titles = "sep=;\nScrambles of 2024-01-02\nid;scramble\n";
    let text = format!("{titles}1;R U\n\nRound 2\n2;F\n");
    assert_eq!(
        run("cube", &[], &text),
        (0, "2 U' R'\n1 F'\n".into(), String::new())
    );
    for text in ["", "\n# a comment\n", titles] {
        let (code, answers, errors) = run("cube", &[], text);
        assert_eq!((code, &*answers), (2, ""));
        assert!(errors.contains("there is no scramble"), "{errors}");
    }
}

#[test]
fn stickers_and_pieces_are_not_taken_for_turns() {
    let faces = [
        "UUUUUUUUU",
        "BBBRRRRRR",
        "RRRFFFFFF",
        "DDDDDDDDD",
        "FFFLLLLLL",
        "LLLBBBBBB",
    ];
    let spaced: String = faces.concat().chars().flat_map(|c| [c, ' ']).collect();
    let net = "UUU\n".repeat(3) + &"LLL FFF RRR BBB\n".repeat(3) + &"DDD\n".repeat(3);
    let corners = "UFR URB UBL ULF DRF DFL DLB DBR";
    for (text, cause) in [
        (&*faces.concat(), "line 1: this lists stickers"),
        (&faces.concat()[1..], "line 1: this lists stickers"),
        (
            &faces.join(" ").replace('U', "W").to_lowercase(),
            "stickers",
        ),
        (&spaced, "stickers"),
        (&faces.join("\n"), "line 6: this lists stickers"),
        (&net, "line 9: this lists stickers"),
        (
            &format!("UF UR UB UL DF DR DB DL FR FL BR BL {corners}"),
            "line 1: this lists pieces",
        ),
        (corners, "pieces"),
        ("(UF, UR, UB)", "pieces"),
    ] {
        let (code, _, errors) = run("cube", &[], text);
        assert!(code == 2 && errors.contains(cause), "{text}: {errors}");
    }
}

#[test]
fn a_bad_turn_is_named_with_its_line_and_column() {
    for (line, complaint) in [
        ("R’ Rq U", "line 3, column 4: \"Rq\" is no turn"),
        ("12. R 3Rw", "line 3, column 7: \"3Rw\" is no turn"),
        ("U (2R)", "line 3: \"(2R)\" is not this scramble's length"),
        ("R U (2F)", "is not this scramble's length"),
        (
            "(R U R' U') (6x)",
            "is not this scramble's length, which is 4",
        ),
        ("(R U) (2x)", "is not this scramble's length"),
        ("(R U)(3)", "is not this scramble's length"),
        ("R U F (4f)", "is not this scramble's length, which is 3"),
        ("R U (2f, 9q)", "is not this scramble's length"),
        ("(R U)(2)", "may be a length or a repeat"),
        ("R Q (2f)", "column 3: \"Q\" is no turn"),
        ("Scramble R", "\"Scramble\" is no turn"),
        ("Scramble: RUQF", "\"Scramble:\" is no turn"),
        ("BQ", "is no turn"),
        ("NaN", "is no turn"),
        (
            "R\0",
            "line 3 is binary data, or UTF-16 without a byte-order mark",
        ),
        ("R\" U\"", "column 2: \"\\\"\" is no turn"),
        ("7.", "column 1: \"7.\" is no turn"),
        ("F (R U", "column 3: \"(R\" opens a bracket"),
        ("(R U]", "column 5: \"]\" closes a bracket"),
        ("[R, U, F]", "third part"),
        ("[r] U", "may be a rotation"),
        ("(R U)x2 F", "may mean times"),
        ("(R U) x3 F", "may mean times"),
        ("(R U) x2", "may mean times"),
        ("((R U)999)999", "limit of 100000 turns"),
        ("#N/A", "line 3: \"#N/A\" is a cell that a spreadsheet"),
        ("U R22", "line 3, column 3: \"R22\" is no turn"),
        ("U \x1b[2J", "line 3, column 3: \"\\u{1b}[2J\" is no turn"),
        (&"R ".repeat(3000), "line 3 has over 4096 characters"),
    ] {
        let (code, answers, errors) = run("cube", &[], &format!("\r\n\r\n{line}\r\nB\r\n"));
        assert_eq!((code, &*answers), (2, ""));
        assert!(errors.contains(complaint), "{errors}");
    }
    let (code, answers, _) = run("cube", &[], "F\nQ\nB\n");
    assert_eq!((code, &*answers), (2, "1 F'\n"));
    assert_eq!(run("cube", &["--timeout", "0"], "").0, 2);
}

#[test]
fn a_timeout_leaves_a_line_for_its_scramble() {
    let superflip = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";
    let (code, answers, errors) = run("cube", &["--timeout", "0.2"], superflip);
    assert_eq!((code, &*answers), (3, "stopped\n"));
    assert!(
        errors.contains("line 1") && errors.contains("time limit"),
        "{errors}"
    );
}
