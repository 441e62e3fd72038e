use std::io::{BufRead, BufReader, Write};
use std::{fs, path::Path, process::Command};

use fewest::Search;
use fewest::tiles::{Board, Goal, Manhattan, Notation, SlidingPuzzle};
use serde_json::{Value, json};

use crate::{converse, finish, leaves_quietly_when_stdout_closes, program, run, spawn, start};

/// 80 moves from the goal with the blank first.
const HARDEST: &str = "15 10 8 12 11 14 9 13 2 6 5 1 3 7 4 0\n";

pub(crate) fn solve(args: &str, input: &str) -> (i32, String, String) {
    run("solve", &args.split_whitespace().collect::<Vec<_>>(), input)
}

#[test]
fn text_names_the_goal_the_length_and_the_moves() {
    let expected = "board:  2 8 3/1 0 4/7 6 5\ngoal:   1 2 3/8 0 4/7 6 5 (spiral)\n\
                    length: 4 (optimal)\nmoves:  ULDR (of the blank)\n";
    assert_eq!(
        solve("--goal spiral", "283104765"),
        (0, expected.into(), String::new())
    );
}

#[test]
fn lengths_come_in_order_whatever_is_chosen() {
    let boards = "867254301\n213456780\n1 2/0 3\n[[4,5,0],[1,2,3]]\n";
    for algorithm in ["auto", "bfs", "bidirectional", "astar", "idastar"] {
        for heuristic in ["manhattan", "linear-conflict", "pattern-db"] {
            let args = format!(
                "--format length --threads 3 --algorithm {algorithm} --heuristic {heuristic}"
            );
            let (code, out, err) = solve(&args, boards);
            assert_eq!((code, &*out), (1, "31\nunsolvable\n1\n21\n"), "{args}");
            assert!(err.starts_with("solve: stdin: line 2: "), "{err}");
        }
    }
}

#[test]
fn json_is_one_object_a_line() {
    let (_, out, _) = solve("--goal spiral --format json", "283104765\n123456780\n");
    let objects: Vec<Value> = out.lines().map(|line| line.parse().unwrap()).collect();
    let fields = |object: &Value| json!([object["status"], object["length"], object["moves"]]);
    assert_eq!(fields(&objects[0]), json!(["solved", 4, "ULDR"]));
    assert_eq!(fields(&objects[1]), json!(["unsolvable", null, null]));
    assert!(objects[0]["stats"]["expanded"].as_u64() >= Some(4));
}

#[test]
fn an_unsolvable_board_is_led_to_its_goal() {
    let (code, out, _) = solve("", "283104765");
    assert!(
        code == 1 && out.contains("parity") && out.contains("--goal spiral"),
        "{out}"
    );
}

#[test]
fn sizes_settle_flat_boards_and_goals() {
    assert_eq!(solve("--format length --size 3x2", "4 5 0 1 2 3").1, "21\n");
    assert_eq!(
        solve("--format length --goal 123/450", "4 5 0 1 2 3").1,
        "21\n"
    );
    assert_eq!(
        solve("--format length --size 3x2 --goal 123450", "450123").1,
        "21\n"
    );
}

#[test]
fn show_marks_the_moved_tile() {
    let (_, out, _) = solve("--show", "1 2/0 3");
    assert!(
        out.ends_with("start\n 1  2\n .  3\n\nmove 1: R\n 1  2\n[3] .\n"),
        "{out}"
    );
}

#[test]
fn compare_has_a_row_for_each_pair() {
    let (code, out, _) = solve("--goal spiral --compare", "270683451");
    let lengths: Vec<_> = out
        .lines()
        .skip(3)
        .filter_map(|row| row.split_whitespace().nth(2))
        .collect();
    assert_eq!((code, lengths), (0, vec!["22"; 8]), "{out}");
}

#[test]
fn compare_counts_the_nodes_that_search_does() {
    // The second takes longer than the search with which a solver may begin.
    for text in ["867254301", "0 7 2 1/4 3 6 5"] {
        let board: Board = text.parse().unwrap();
        let puzzle = SlidingPuzzle::new(&Goal::BlankLast.board(board.size())).unwrap();
        let alone = Search::new(&puzzle).idastar(&puzzle.state(&board).unwrap(), &Manhattan);
        let (_, out, _) = solve("--compare --format json", text);
        let mut rows = out.lines().map(|line| line.parse::<Value>().unwrap());
        let row = rows.find(|it| it["algorithm"] == "idastar" && it["heuristic"] == "manhattan");
        assert_eq!(
            row.unwrap()["stats"]["expanded"],
            alone.unwrap().stats().expanded()
        );
    }
}

#[test]
fn compare_ends_several_boards_with_their_means() {
    let boards = "867254301\n213456780\n123456078\n";
    let (code, out, _) = solve("--compare --format json --max-nodes 50000", boards);
    let objects: Vec<Value> = out.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((code, objects.len()), (1, 8 + 1 + 8 + 8), "{out}");
    assert_eq!(objects[8]["status"], "unsolvable");
    for (row, means) in objects[17..].iter().enumerate() {
        let mut answers = vec![&objects[row], &objects[9 + row]];
        assert!(
            answers
                .iter()
                .all(|it| it["algorithm"] == means["algorithm"])
        );
        // BFS alone is stopped, on the first board.
        answers.retain(|answer| answer["status"] == "solved");
        let (solved, length) = if row == 0 { (1, 2.0) } else { (2, 16.5) };
        let nodes = answers
            .iter()
            .map(|it| it["stats"]["expanded"].as_f64().unwrap());
        assert_eq!(
            (&means["boards"], &means["solved"]),
            (&json!(2), &json!(solved))
        );
        assert_eq!(means["mean"]["length"], length);
        assert_eq!(
            means["mean"]["expanded"],
            nodes.sum::<f64>() / f64::from(solved)
        );
    }

    let (_, text, _) = solve("--compare", boards);
    let means = text.lines().filter(|row| row.starts_with("2/2"));
    assert_eq!(
        means.filter(|row| row.contains(" 16.50 ")).count(),
        8,
        "{text}"
    );
}

#[test]
fn bidirectional_astar_solves_and_adds_its_rows_to_compare() {
    let args = "--goal spiral --algorithm bidirectional-astar";
    assert_eq!(
        solve(&format!("{args} --format length"), "270683451").1,
        "22\n"
    );
    let (code, out, _) = solve(&format!("{args} --compare"), "270683451");
    let rows: Vec<_> = out.lines().skip(3).collect();
    let is_new = |row: &&&str| row.starts_with("bi-astar ") && row.contains(" 22 ");
    assert_eq!(
        (code, rows.len(), rows.iter().filter(is_new).count()),
        (0, 11, 3),
        "{out}"
    );
    assert_eq!(solve("--compare --algorithm bfs", "123456708").0, 2);
}

fn random_board(size: &str) -> Board {
    Board::random(&Goal::BlankLast.board(size.parse().unwrap()), 3)
}

#[test]
fn best_effort_says_optimal_only_when_that_is_proved() {
    let board = random_board("7x7");
    let answer = |format: &str, input: &str| {
        let (code, out, err) = solve(
            &format!("--best-effort --max-nodes 50000 --format {format}"),
            input,
        );
        assert_eq!(code, 0, "{err}");
        (out, err)
    };
    let json: Value = answer("json", &board.to_string()).0.parse().unwrap();
    let [length, bound] = ["length", "lower_bound"].map(|field| json[field].as_u64().unwrap());
    assert!(bound < length && json["within_factor"].as_f64().unwrap() > 1.0);
    let moves = Notation::Blank
        .parse(json["moves"].as_str().unwrap())
        .unwrap();
    let end = moves
        .iter()
        .try_fold(board.clone(), |board, &mv| board.slide(mv));
    assert_eq!(
        (end, moves.len() as u64),
        (Some(Goal::BlankLast.board(board.size())), length)
    );

    let (text, _) = answer("text", &board.to_string());
    let (number, note) = answer("length", &board.to_string());
    assert_eq!(number, format!("{length}\n"));
    for words in [text, note] {
        assert!(
            words.contains(&format!("at least {bound} ")) && !words.contains("optimal"),
            "{words}"
        );
    }

    assert!(
        answer("text", "867254301")
            .0
            .contains("length: 31 (optimal)")
    );
    assert_eq!(
        answer("length", "867254301"),
        ("31\n".into(), String::new())
    );
}

#[test]
fn a_board_out_of_reach_is_led_to_best_effort() {
    let hopeless = random_board("6x6");
    let mut child = start("solve", &["--timeout", "100"]);
    writeln!(child.stdin.take().unwrap(), "{hopeless}").unwrap();
    let note = BufReader::new(child.stderr.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    let note = note.unwrap().unwrap();
    assert!(
        note.contains("--best-effort") && !note.contains("stopped"),
        "{note}"
    );

    let (code, out, _) = solve("--weight 10 --max-nodes 100", &hopeless.to_string());
    assert!(
        code == 3 && out.contains("--max-nodes") && out.contains("--best-effort"),
        "{out}"
    );
    let solved = Goal::BlankLast.board(hopeless.size());
    assert_eq!(solve("", &solved.to_string()).2, "");
}

#[test]
fn threads_that_the_system_refuses_are_done_without() {
    let input = "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6\n".repeat(3);
    for option in ["--algorithm=auto", "--best-effort"] {
        let mut command = Command::new(program("solve"));
        command.args([
            option,
            "--goal=first",
            "--threads=4",
            "--format=length",
            "--timeout=100",
        ]);
        // No system grants a stack of a petabyte.
        command.env("RUST_MIN_STACK", (1_u64 << 50).to_string());
        let expected = (0, "55\n".repeat(3), String::new());
        assert_eq!(finish(spawn(&mut command), input.as_bytes()), expected);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_not_blamed_on_the_limit() {
    let script = "ulimit -v 80000 && exec \"$0\" --goal first --algorithm bfs --threads 1";
    let child = spawn(
        Command::new("sh")
            .args(["-c", script])
            .arg(program("solve")),
    );
    let (code, out, _) = finish(child, HARDEST.as_bytes());
    assert!(
        code == 3 && out.contains("the system") && !out.contains("--max-memory"),
        "{out}"
    );
}

#[test]
fn a_weight_is_printed_with_the_answer() {
    let (code, out, _) = solve("--goal first --weight 2.5", HARDEST);
    assert!(
        code == 0 && out.contains("(within a factor of 2.5 of optimal)"),
        "{out}"
    );
    let json: Value = solve("--goal first --weight 2.5 --format json", HARDEST)
        .1
        .parse()
        .unwrap();
    assert_eq!(json["within_factor"], 2.5);
    assert!((80..=200).contains(&json["length"].as_u64().unwrap()));
}

#[test]
fn a_stopped_board_outranks_an_unsolvable_one_and_gets_advice() {
    let input = format!("{HARDEST}021345678\n102345678\n");
    for (args, advice) in [
        ("--heuristic manhattan --timeout 0.05", "--timeout"),
        ("--algorithm bfs --max-memory 20", "--max-memory"),
    ] {
        let (code, out, err) = solve(&format!("--goal first --format length {args}"), &input);
        assert_eq!((code, &*out), (3, "stopped\nunsolvable\n1\n"));
        assert!(err.contains(advice), "{err}");
    }
}

#[test]
fn bad_input_and_usage_are_exit_2_and_earlier_answers_stand() {
    let six_by_six: Vec<_> = (1..36).chain([0]).map(|tile| tile.to_string()).collect();
    for (args, input, answers, cause) in [
        ("", "123456708\n12345670O\n", "1\n", "line 2, column 9"),
        (
            "",
            "123456708\n#SPILL!,,\n123456780",
            "1\n",
            "spreadsheet's error",
        ),
        ("--pairs", "1230\n1203\n1230", "1\n", "line 3: with --pairs"),
        (
            "--pairs",
            "123456708\n1230",
            "",
            "its goal at line 2 is 2x2",
        ),
        ("--pairs --goal first", "", "", "--goal"),
        ("", "4 5 0 1 2 3", "", "give --size"),
        ("", "", "", "no board"),
        (
            "- absent\x1b[2J.txt",
            "123456708",
            "1\n",
            "absent\\u{1b}[2J.txt",
        ),
        ("--goal spirl", "123456708", "", "spiral"),
        ("--goal 123/450", "123456708", "", "3x2"),
        ("--goal 123/450 --size 3x3", "123456708", "", "--size 3x3"),
        ("--size 17x2", "", "", "16x16"),
        ("--timeout nan", "", "", "seconds"),
        ("--timeout \x1b[2J", "", "", "seconds"),
        ("--threads 0", "", "", "--threads"),
        ("--weight 0.5", "", "", "from 1"),
        ("--weight 2 --algorithm bfs", "", "", "astar"),
        ("--best-effort --weight 2", "", "", "--best-effort"),
        ("--show", "", "", "--format text"),
        (
            "--heuristic pattern-db",
            &six_by_six.join(" "),
            "",
            "25 cells",
        ),
    ] {
        let (code, out, err) = solve(&format!("--format length {args}"), input);
        assert_eq!((code, &*out), (2, answers), "{args}");
        assert!(
            err.contains(cause) && !err.contains('\x1b'),
            "{args}: {err}"
        );
    }
}

#[test]
fn files_are_read_in_turn_and_a_damaged_table_is_rebuilt() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("solve");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let (boards, tables) = (folder.join("my boards.txt"), folder.join("tables"));
    fs::write(&boards, "867254301\n").unwrap();
    let [boards, dir] = [&boards, &tables].map(|path| path.to_str().unwrap());
    let args = [
        "--format=length",
        "--heuristic=pattern-db",
        "--tables",
        dir,
        boards,
        "-",
        boards,
    ];
    let solve = || run("solve", &args, "123456708");
    assert_eq!(solve(), (0, "31\n1\n31\n".into(), String::new()));

    let table = fs::read_dir(&tables)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    fs::write(&table, "junk").unwrap();
    let (code, out, err) = solve();
    assert_eq!((code, &*out), (0, "31\n1\n31\n"));
    assert!(
        err.contains(table.file_name().unwrap().to_str().unwrap()),
        "{err}"
    );
    assert_eq!(solve().2, "");
}

#[test]
fn answers_each_line_as_it_comes() {
    converse(
        start("solve", &["--format=length"]),
        &[("123456708", "1"), ("867254301", "31")],
    );
}

#[test]
fn a_closed_pipe_is_no_panic() {
    leaves_quietly_when_stdout_closes(start("solve", &[]), &"867254301\n".repeat(5000));
}
