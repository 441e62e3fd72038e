//! `solve --pairs`, and boards that are labelled as goals.

use crate::{converse, solve::solve, start};

#[test]
fn pairs_go_with_each_way_to_search() {
    let pairs = "283104765\n123804765\n123456708\n123456780\n";
    for option in [
        "--algorithm bfs",
        "--heuristic pattern-db",
        "--weight 1",
        "--best-effort",
    ] {
        let (code, out, _) = solve(&format!("--pairs --format length {option}"), pairs);
        assert_eq!((code, &*out), (0, "4\n1\n"), "{option}");
    }
    let (code, out, _) = solve("--pairs --compare", pairs);
    let rows = out.lines().filter(|row| row.starts_with("bfs"));
    let lengths: Vec<_> = rows
        .filter_map(|row| row.split_whitespace().nth(2))
        .collect();
    assert_eq!((code, lengths), (0, vec!["4", "1"]));
}

#[test]
fn pairs_give_each_start_its_own_goal() {
    let pairs = "283104765\n123804765\n270683451\n123804765\n1 2/0 3\n1 2/3 0\n1230\n2130\n";
    let (code, out, err) = solve("--pairs --format length", pairs);
    assert_eq!((code, &*out), (1, "4\n22\n1\nunsolvable\n"));
    assert!(err.contains("line 7") && !err.contains("--goal"), "{err}");

    for input in [
        "Start: 283104765\nGoal: 123804765",
        "Goal\n123804765\nStart\n283104765",
    ] {
        let (code, out, err) = solve("--pairs", input);
        assert!(
            out.contains("goal:   1 2 3/8 0 4/7 6 5\n") && out.contains("ULDR"),
            "{out}"
        );
        assert_eq!((code, &*err), (0, ""));
    }
}

/// From the one to the other is 4 moves, and neither can reach the usual goal.
const START: &str = "283104765";
const GOAL: &str = "123804765";

#[test]
fn a_board_labelled_as_a_goal_is_the_goal_of_the_start_beside_it() {
    for (input, lengths) in [
        (
            format!("Start: {START}\nGoal: {GOAL}\n").repeat(2),
            "4\n4\n",
        ),
        (
            format!("{START}\ngoal_state = {GOAL}\n").repeat(2),
            "4\n4\n",
        ),
        (format!("{START}\nFinal state\n\n{GOAL}\n"), "4\n"),
        (
            "Initial\n2 8 3\n1 0 4\n7 6 5\nEnd\n1 2 3\n8 0 4\n7 6 5".into(),
            "4\n",
        ),
        (format!("End: {GOAL}\nStart: {START}"), "4\n"),
        (
            format!("# target\n{GOAL}\n{START}\n{GOAL}\nGoal 2: 1230\n1203"),
            "4\n0\n1\n",
        ),
        (format!("123456708\nStart: {START}\nGoal: {GOAL}"), "1\n4\n"),
    ] {
        let expected = (0, lengths.to_owned(), String::new());
        assert_eq!(solve("--format length", &input), expected, "{input}");
    }
}

#[test]
fn other_labels_make_no_goal() {
    for label in [
        "Next: ",
        "# goal: last\n",
        "# goal: 123456780\n",
        "Final exam\n",
        "# solved\n",
    ] {
        let input = format!("Board: 123456708\n{label}123456780\n");
        assert_eq!(solve("--format length", &input).1, "1\n0\n", "{label}");
    }
}

#[test]
fn a_goal_that_fits_no_start_is_an_error() {
    for (args, input, answers, cause) in [
        (
            "",
            format!("Goal: {GOAL}"),
            "",
            "line 1: this board is labelled as a goal",
        ),
        (
            "",
            "1203\n1203\nGoal: 1230".into(),
            "1\n1\n",
            "put the goal first",
        ),
        (
            "",
            format!("{START}\nGoal: {GOAL}\n{START}"),
            "4\n",
            "line 3: this board has no goal",
        ),
        ("", format!("Start: {START}\nGoal: 123804766"), "", "line 2"),
        (
            "",
            format!("Start: {START}\nGoal: 1230"),
            "",
            "its goal at line 2 is 2x2",
        ),
        (
            "--goal last",
            format!("Start: {START}\nGoal: {GOAL}"),
            "",
            "--goal gives another",
        ),
    ] {
        let (code, out, err) = solve(&format!("--format length {args}"), &input);
        assert_eq!((code, &*out), (2, answers), "{input}");
        assert!(err.contains(cause), "{err}");
    }
}

#[test]
fn a_labelled_pair_is_answered_as_it_comes() {
    let pair = format!("Start: {START}\nGoal: {GOAL}");
    converse(
        start("solve", &["--format=length"]),
        &[(&pair, "4"), (&pair, "4")],
    );
}
