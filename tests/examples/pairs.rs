//! `solve --pairs`, and boards that are labelled as goals.

use crate::solve::solve;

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

#[test]
fn a_board_labelled_as_a_goal_gets_one_note() {
    for (label, notes) in [
        ("Goal: ", 1),
        ("goal_state = ", 1),
        ("Final state\n\n", 1),
        ("# target\n", 1),
        ("Next: ", 0),
        ("# goal: last\n", 0),
    ] {
        let (code, out, err) = solve(
            "--format length",
            &format!("123456708\n{label}123456780\n").repeat(2),
        );
        assert_eq!((code, &*out), (0, "1\n0\n1\n0\n"));
        assert_eq!(err.matches("--pairs").count(), notes, "{label}: {err}");
    }
}
