//! `twisty`.

use std::collections::HashMap;
use std::{fs, path::Path};

use crate::{converse, finish, leaves_quietly_when_stdout_closes, run, start};

pub(crate) const FLOPPY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/twisty/floppy.tws");
pub(crate) const RINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/twisty/rings.tws");

/// Writes a definition, by default as `.tws`, and gives its path.
pub(crate) fn file(name: &str, text: impl AsRef<[u8]>) -> String {
    let mut path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if path.extension().is_none() {
        path.set_extension("tws");
    }
    fs::write(&path, text).unwrap();
    path.to_str().unwrap().to_owned()
}

pub(crate) fn lengths(answers: &str) -> Vec<&str> {
    answers
        .lines()
        .map(|line| line.split(' ').next().unwrap())
        .collect()
}

type Balls = [u8; 10];

/// A move of `rings.tws`, as its comment describes it.
fn turn(balls: Balls, name: &str) -> Balls {
    let ring = if name.starts_with('L') {
        [0, 1, 2, 3, 4, 5]
    } else {
        [0, 6, 7, 8, 2, 9]
    };
    let by = ["", "2", "3", "2'", "'"]
        .iter()
        .position(|&by| by == &name[1..])
        .unwrap()
        + 1;
    let mut turned = balls;
    for (step, place) in ring.into_iter().enumerate() {
        turned[ring[(step + by) % 6]] = balls[place];
    }
    turned
}

#[test]
fn rings_take_as_many_moves_as_an_exhaustive_search_finds() {
    const SOLVED: Balls = [1, 2, 1, 3, 3, 3, 4, 4, 4, 2];
    let all = ["L", "L2", "L3", "L2'", "L'", "R", "R2", "R3", "R2'", "R'"];
    let quarters = ["L", "L'", "R", "R'"];
    for (args, names) in [
        (&[RINGS][..], &all[..]),
        (&[RINGS, "--quarter-turns"], &quarters),
    ] {
        let mut found = vec![SOLVED];
        let mut distances = HashMap::from([(SOLVED, 0)]);
        let mut done = 0;
        while let Some(&balls) = found.get(done) {
            let distance = distances[&balls] + 1;
            for next in names.iter().map(|name| turn(balls, name)) {
                distances.entry(next).or_insert_with(|| {
                    found.push(next);
                    distance
                });
            }
            done += 1;
        }
        let sample: Vec<_> = found.into_iter().rev().step_by(500).collect();
        let block = |balls: &Balls| {
            let balls = balls.map(|ball| ball.to_string()).join(" ");
            format!("Scramble one\nBALLS\n{balls}\nEnd\n")
        };
        let (code, answers, _) = run(
            "twisty",
            args,
            &sample.iter().map(block).collect::<String>(),
        );
        assert_eq!((code, answers.lines().count()), (0, sample.len()));
        for (balls, answer) in sample.into_iter().zip(answers.lines()) {
            let moves = answer.split(' ').skip(1);
            assert_eq!(lengths(answer), [distances[&balls].to_string()]);
            assert_eq!(moves.clone().count(), distances[&balls]);
            assert_eq!(moves.fold(balls, turn), SOLVED);
        }
    }
}

#[test]
fn the_floppy_cube_has_192_positions_within_8_moves() {
    let orders = (0..256).map(|n| [n % 4, n / 4 % 4, n / 16 % 4, n / 64].map(|piece| piece + 1));
    let mut input = Vec::new();
    for order in orders.filter(|order| (1..=4).all(|piece| order.contains(&piece))) {
        let corners = order.map(|piece| piece.to_string()).join(" ");
        for flips in 0..16 {
            let flips = [0, 1, 2, 3]
                .map(|edge| (flips >> edge & 1).to_string())
                .join(" ");
            input.push(format!(
                "Scramble s\nCORNERS\n{corners}\nEDGES\n1 2 3 4\n{flips}\nEnd\n"
            ));
        }
    }
    let (code, answers, errors) = run("twisty", &[FLOPPY], &input.concat());
    let mut lengths = lengths(&answers);
    lengths.retain(|&length| length != "unsolvable");
    assert_eq!(
        (code, lengths.len(), lengths.iter().max()),
        (1, 192, Some(&"8"))
    );
    assert!(errors.contains("line 8: there is no solution"), "{errors}");
}

#[test]
fn scrambles_come_as_lines_and_as_blocks() {
    let input = "L2 R' # a note\n\n// a title\n1. L2, R’ (2f)\n\"L L R5\"\n\
                 ScrambleAlg two\nL2\n\nR' # a note\nEnd\nScrambleAlg case L\nL2 R' End";
    let expected = (0, "2 R L2'\n".repeat(5), String::new());
    assert_eq!(run("twisty", &[RINGS], input), expected);
    let exchanges = [
        ("L", "1 L'"),
        ("ScrambleAlg a\nR\nEnd", "1 R'"),
        ("Scramble b\nEnd", "0"),
    ];
    converse(start("twisty", &[RINGS]), &exchanges);
    leaves_quietly_when_stdout_closes(start("twisty", &[RINGS]), "L\nR\n");
}

#[test]
fn a_definition_may_be_saved_in_any_way() {
    let text = "\u{FEFF}#NOTE!\n".to_owned() + &fs::read_to_string(FLOPPY).unwrap();
    let text = text.replace('\n', " \r\n").replace(' ', "\t");
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let path = file("utf16", utf16);
    assert_eq!(finish(start("twisty", &[&path]), b"U R").1, "2 R U\n");
}

#[test]
fn orientations_are_listed_by_source_and_rotations_are_no_moves() {
    let turn = "P\n2 3 1\n1 0 0\nEnd\n";
    let position = "Scramble s\nP\n2 3 1\n0 0 1\nEnd\n";
    let path = file("twist", format!("Set P 3 3\nMove 1v\n{turn}"));
    assert_eq!(run("twisty", &[&path], position).1, "1 1v'\n");
    for name in ["x", "y2", "z'", "UF_Rv"] {
        let path = file(
            name,
            format!("Set P 3 3\nMove {name}\n{turn}Move M\nP\n2 1 3\nEnd"),
        );
        assert_eq!(run("twisty", &[&path], position).1, "unsolvable\n");
    }
}

#[test]
fn a_bad_definition_is_refused_with_its_line() {
    for (text, cause) in [
        ("Ignore", "line 3: \"Ignore\" is not supported"),
        (
            "Illegal P 1 1",
            "line 3: set \"P\": piece 1 is forbidden where",
        ),
        (
            "Illegal P 0 1",
            "line 3: \"0\" is not a whole number of 1 or more",
        ),
        ("Illegal Q 1 2", "line 3: there is no set \"Q\""),
        (
            "Block\nP\n1 4\nEnd",
            "line 3: set \"P\": there is no piece 4",
        ),
        (
            "MoveAlias A B\nMoveAlias B A",
            "line 4: \"A\", word 1, is no move",
        ),
        (
            "Solved\nP\n1 1 3\n? 0 0\nEnd",
            "line 4: piece 1, counted from 1, has ?",
        ),
        ("Solved\nP\n1 ? 3\nEnd", "line 5: \"?\" is not supported"),
        ("Move M\nP\n1 2 3\n? 0 0\nEnd", "line 4: ? stands only"),
        (
            "MoveTransformation M\nP\n1 2 3\nEnd",
            "each of 0 to 2 once, but 0 is missing",
        ),
        (
            "Solved\nEnd\nSolved\nEnd",
            "line 5: there is a Solved block",
        ),
        ("Solved\nP\n1 2\nEnd", "line 4: "),
        ("Set Q 256 1", "line 3: set \"Q\""),
        ("Set Q 3", "line 3: write Set"),
        (
            "Move M\nP\n1 2 2\nEnd",
            "line 4: a move must list each of 1 to 3 once",
        ),
        ("Move M\nP\n0 1 2\nEnd", "3 is missing"),
        ("Move M\nP\n2 1\nEnd", "line 3: move \"M\""),
        ("Move M\nP\n2 1 3\n0 0 2\nEnd", "line 3: move \"M\""),
        ("Move M\nQ\n2 1 3\nEnd", "line 4: \"Q\" is no set"),
        ("Move M\nP\nEnd", "line 4: this set has no line"),
        ("Move M\nP\n2 1 3\nP", "line 6: this block has the set"),
        (
            "Move M\nP\n2 1 3\nMove N",
            "line 6: \"Move N\" is no set's name and no End",
        ),
        ("Move M\nP\n2 1 3", "line 3: this block has no End"),
        ("\x1b[2J", "\"\\u{1b}[2J\""),
    ] {
        let path = file("bad", format!("Set P 3 2\n\n{text}\n"));
        let (code, answers, errors) = run("twisty", &[&path], "");
        assert_eq!((code, &*answers), (2, ""), "{text}");
        assert!(
            errors.contains(cause) && errors.contains("bad.tws"),
            "{errors}"
        );
    }
    assert!(run("twisty", &["absent.tws"], "").2.contains("absent.tws"));
}

#[test]
fn a_bad_scramble_ends_the_run() {
    for (text, cause) in [
        ("L F", "line 2: \"F\""),
        ("End", "line 2: this End closes no block"),
        ("MaxDepth", "line 2: write HTM, QTM, MaxDepth N"),
        ("L R (6x)", "line 2: \"(6x)\" is not this scramble's length"),
        ("L#", "line 2: \"L#\""),
        (
            "Scramble s\nBALLS\n1 2 1 3 3 3 4 4 4 2\n? 0 0 0 0 0 0 0 0 0\nEnd",
            "line 3: ? stands only",
        ),
        ("ScrambleAlg s\nL\nQ\nEnd", "line 4: \"Q\""),
        ("ScrambleAlg s\nL", "line 2: this block has no End"),
        ("Scramble s\nBALLS\n1 1 1 1 1 1 1 1 1 1\nEnd", "line 3: "),
    ] {
        let (code, answers, errors) = run("twisty", &[RINGS], &format!("R\n{text}\nR"));
        assert_eq!((code, &*answers), (2, "1 R'\n"), "{text}");
        assert!(errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_timeout_leaves_a_line_for_its_scramble() {
    let list = |places: Vec<u8>| {
        places
            .iter()
            .map(u8::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let flip = |top| list((1..=top).rev().chain(top + 1..=30).collect());
    let moves = (2..=30).map(|top| format!("Move F{top}_\nP\n{}\nEnd\n", flip(top)));
    let path = file(
        "pancakes",
        "Set P 30 1\n".to_owned() + &moves.collect::<String>(),
    );
    // No two neighbours are next in size, so it takes 30 flips or more.
    let stack = list((1..=30).map(|size| size * 7 % 31).collect());
    let args = [&path, "--timeout", "0.2", "--max-memory", "500"];
    let (code, answers, errors) = run("twisty", &args, &format!("Scramble s\nP\n{stack}\nEnd"));
    assert_eq!((code, &*answers), (3, "stopped\n"));
    assert!(
        errors.contains("line 1") && errors.contains("time limit"),
        "{errors}"
    );
}

#[test]
fn layers_are_counted_and_a_farthest_position_is_shown() {
    let (code, out, _) = run("twisty", &[FLOPPY, "--layers"], "");
    let (counts, scramble) = out.split_once("farthest: ").unwrap();
    // The published counts of the floppy cube.
    let published = "0 1\n1 4\n2 10\n3 24\n4 53\n5 64\n6 31\n7 4\n8 1\ntotal: 192\n";
    assert_eq!((code, counts), (0, published));
    assert_eq!(lengths(&run("twisty", &[FLOPPY], scramble).1), ["8"]);

    let (code, out, _) = run("twisty", &[FLOPPY, "--layers", "--timeout", "1e-9"], "");
    assert!(code == 3 && published.starts_with(&out) && !out.contains("total"));
    leaves_quietly_when_stdout_closes(start("twisty", &[FLOPPY, "--layers"]), "");
}
