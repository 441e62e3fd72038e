use crate::{finish, leaves_quietly_when_stdout_closes, run, start};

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
        ("....../....../AA.XX.", "1. X right 1", "taking X"),
        ("XX..../...AA./......", "1. A right 1", "taking A"),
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
fn pancakes_may_have_any_distinct_sizes() {
    for (input, flips) in [
        ("1 2 0", "flip 2: 2 1 0\nflip 3: 0 1 2"),
        ("[20, 300, 7.5]", "flip 2: 300 20 7.5\nflip 3: 7.5 20 300"),
        ("2 # top\u{2028}3\u{85}1", "flip 2: 3 2 1\nflip 3: 1 2 3"),
    ] {
        assert_eq!(run("pancakes", &[], input).1, format!("2\n{flips}\n"));
    }
    let utf16: Vec<_> = "\u{feff}2 1\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(finish(start("pancakes", &[]), &utf16).1, "1\nflip 2: 1 2\n");
}

/// OEIS A058986: no stack of 19 needs more.
#[test]
fn pancakes_counts_and_flips() {
    assert_eq!(
        run("pancakes", &[], "2, 3, 1").1,
        "2\nflip 2: 3 2 1\nflip 3: 1 2 3\n"
    );
    assert_eq!(run("pancakes", &[], "\u{FEFF}1 # sorted\r\n").1, "0\n");
    let (code, out, _) = run(
        "pancakes",
        &[],
        "1 7 5 3 6 4 2 8 14 12 10 13 11 9 15 17 19 16 18",
    );
    assert_eq!(
        (code, out.lines().next(), out.lines().count()),
        (0, Some("22"), 23)
    );
}

#[test]
fn failures_name_their_cause() {
    let lot = |rows: &str| format!("{rows:o<36}");
    for (name, input, expected, cause) in [
        ("rush_hour", lot("AAx"), 1, "no solution"),
        ("rush_hour", lot("AAB"), 2, "vehicle B at row 1, column 3"),
        (
            "rush_hour",
            lot("oooooAA"),
            2,
            "vehicle A at row 1, column 6",
        ),
        ("rush_hour", lot("BB"), 2, "car A"),
        (
            "rush_hour",
            lot("AA\x1b"),
            2,
            "'\\u{1b}' in row 1, column 3",
        ),
        ("rush_hour", "AA".into(), 2, "2 cells instead of 36"),
        ("pancakes", String::new(), 2, "no pancakes"),
        ("pancakes", "1 2 2".into(), 2, "pancake 3 repeats"),
        ("pancakes", "1 two".into(), 2, "pancake 2 is \"two\""),
        ("pancakes", "2 -1".into(), 2, "pancake 2 is \"-1\""),
        ("pancakes", "2 NaN".into(), 2, "pancake 2 is \"NaN\""),
        ("pancakes", "3\n40 10 20".into(), 2, "may be a count"),
        ("pancakes", "7,5 12,25".into(), 2, "a comma may be part"),
        ("pancakes", "1 ".repeat(64), 2, "limit of 63"),
        ("pancakes", "1".repeat(5000), 2, "limit of 4096"),
    ] {
        let (code, out, err) = run(name, &[], &input);
        assert_eq!((code, &*out), (expected, ""), "{input}");
        assert!(err.contains(cause), "{err}");
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    leaves_quietly_when_stdout_closes(start("pancakes", &[]), "3 1 2");
}
