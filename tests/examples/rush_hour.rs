//! `rush_hour`.

use crate::run;

#[test]
fn rush_hour_counts_and_draws() {
    let (code, out, _) = run("rush_hour", &[], "GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo\n");
    assert_eq!((code, out.lines().next()), (0, Some("51")));
    let (_, out, _) = run(
        "rush_hour",
        &[],
        "x.....\n...B..\nAA.B..\n......\n......\n......\n",
    );
    assert!(out.starts_with("2\n\n x  .  .  .  .  .\n"), "{out}");
    assert!(
        out.contains("2. A right 4\n") && out.contains(" .  .  .  . [A][A]\n"),
        "{out}"
    );
}

#[test]
fn the_red_car_is_the_one_in_the_exit_row() {
    for (rows, last_slide, note) in [
        ("AA..../..B.../XXB...", "2. X right 4", ""),
        ("A...../A.B.../XXB...", "2. X right 4", ""),
        ("XX..../..B.../AAB...", "2. A right 4", ""),
        ("....../....../RRRXX.", "1. X right 1", ""),
        ("BB..../...AA./......", "1. A right 1", "taking A"),
        ("AA..../..B.../RRB...", "2. R right 4", ""),
        ("AA..../..B.../rrB...", "2. R right 4", ""),
        ("AA..../..B.../xxB...", "2. X right 4", "may be walls"),
        ("....../....../xxAA..", "1. A right 2", ""),
        ("....../....../aaAA..", "1. A right 2", ""),
        ("....../....../BB.RR.", "1. R right 1", ""),
    ] {
        let (code, out, err) = run("rush_hour", &[], &format!("{rows:.<38}"));
        let last = out.lines().rfind(|line| line.starts_with(char::is_numeric));
        assert_eq!((code, last), (0, Some(last_slide)), "{rows}");
        assert!(
            err.contains(note) && err.is_empty() == note.is_empty(),
            "{err}"
        );
    }
}

#[test]
fn rush_hour_reads_a_line_of_a_database() {
    let board = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM";
    let bare = run("rush_hour", &[], board);
    assert!(bare.1.starts_with("60\n"));
    for line in [format!("60 {board} 2332\n"), format!("60,\"{board}\"")] {
        assert_eq!(run("rush_hour", &[], &line), bare);
    }
}

#[test]
fn small_letters_and_dashes_give_the_same_answer() {
    let board = "....AA/...O../XX.O.C/...O.C/..DD../......";
    let clean = run("rush_hour", &[], board);
    assert!(clean.1.starts_with("4\n"), "{clean:?}");
    for text in [
        board.to_lowercase(),
        board.replace('.', "-"),
        board.replace('.', "_").replace('D', "d"),
    ] {
        assert_eq!(run("rush_hour", &[], &text), clean, "{text}");
    }
    let database = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM";
    let small = run("rush_hour", &[], &database.to_lowercase());
    assert_eq!(small, run("rush_hour", &[], database));
}

#[test]
fn failures_name_their_cause() {
    let lot = |rows: &str| format!("{rows:o<36}");
    for (input, expected, cause) in [
        (lot("AAx"), 1, "no solution"),
        (lot("oooooo/oooooo/RRooBB") + "oo", 1, "no solution"),
        (lot("oooooo/oooooo/AAoXX") + "oo", 2, "may be A or X"),
        (lot("oooooo/oooooo/RRooAA") + "oo", 2, "may be R or A"),
        (lot("oooooo/oooooo/CCooBB") + "oo", 2, "may be C or B"),
        (
            lot("oooooo/oooooo/xxoobb") + "oo",
            2,
            "walls or the red car",
        ),
        (lot("XXoooo/oooAA") + "o", 2, "may be X or A"),
        (lot("AAB"), 2, "vehicle B at row 1, column 3"),
        (lot("oooooAA"), 2, "vehicle A at row 1, column 6"),
        (lot("BB"), 2, "car A"),
        (lot("AA\x1b"), 2, "'\\u{1b}' in row 1, column 3"),
        ("AA".into(), 2, "2 cells instead of 36"),
        (format!("\nEasy\n{}", lot("AA")), 2, "line 2, \"Easy\""),
        ("Medium\n".to_owned() + &lot("AA"), 2, "any title"),
        (lot("AA") + "\n#REF!", 2, "spreadsheet"),
    ] {
        let (code, out, err) = run("rush_hour", &[], &input);
        assert_eq!((code, &*out), (expected, ""), "{input}");
        assert!(err.contains(cause), "{err}");
    }
}
