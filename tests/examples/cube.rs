//! `cube`.

use std::{fs, path::PathBuf};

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
        let face = "RUFLDB".find(&turn[..1]).unwrap();
        let (axis, side) = (face % 3, if face < 3 { 1 } else { -1 });
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        for _ in 0..=["", "2", "'"]
            .iter()
            .position(|&s| s == &turn[1..])
            .unwrap()
        {
            for point in points.iter_mut().filter(|point| point[axis] * side > 0) {
                (point[u], point[v]) = (side * point[v], -side * point[u]);
            }
        }
    }
    points
}

fn assert_solves(scramble: &str, answer: &str, length: usize) {
    let (count, turns) = answer.split_once(' ').unwrap_or((answer, ""));
    assert_eq!(
        (count.parse(), turns.split_whitespace().count()),
        (Ok(length), length)
    );
    assert_eq!(
        stickers(&format!("{scramble} {turns}")),
        stickers(""),
        "{answer}"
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
fn a_bad_turn_is_named_with_its_line_and_column() {
    for (line, complaint) in [
        ("R’ Rw U", "line 3, column 4: \"Rw\" is no turn"),
        ("r", "line 3, column 1: \"r\" is no turn"),
        ("U R22", "line 3, column 3: \"R22\" is no turn"),
        ("U \x1b[2J", "line 3, column 3: \"\\u{1b}[2J\" is no turn"),
        (&"R ".repeat(3000), "line 3 has over 4096 characters"),
    ] {
        let (code, answers, errors) = run("cube", &[], &format!("F\r\n\r\n{line}\r\nB\r\n"));
        assert_eq!((code, &*answers), (2, "1 F'\n"));
        assert!(errors.contains(complaint), "{errors}");
    }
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
