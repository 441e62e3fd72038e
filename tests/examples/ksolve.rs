//! `twisty`: the rarer parts of the ksolve format, and the options that change the question.

use crate::run;
use crate::twisty::{FLOPPY, RINGS, file, lengths};

/// Two cycles of three, which share the place 3.
const TREFOIL: &str = "Set P 5 1\nMove A\nP\n3 1 2 4 5\nEnd\nMove B\nP\n1 2 5 3 4\nEnd\n";

/// The answers for a definition that is saved under this `name`.
fn answers(name: &str, definition: &str, scrambles: &str) -> String {
    run("twisty", &[&file(name, definition)], scrambles).1
}

#[test]
fn a_name_may_hold_a_sharp_or_begin_with_a_number() {
    let path = file(
        "names",
        TREFOIL.replace('A', "A# # sharp").replace('B', "2E"),
    );
    let (_, answers, errors) = run("twisty", &[&path], "A# 2E # two\nA# (2E)");
    assert_eq!(answers, "2 2E' A#'\n");
    assert!(errors.contains("line 2: \"2E\" is a move"), "{errors}");
    let path = file("numbers", TREFOIL.replace('B', "7"));
    let (_, answers, errors) = run("twisty", &[&path], "7, A\n7, A // seventh");
    assert_eq!(answers, "2 A' 7'\n");
    assert!(errors.contains("line 2: \"7\" may be a move"), "{errors}");
}

#[test]
fn only_twsearch_has_rotations() {
    let text = TREFOIL.replace('B', "x");
    assert_eq!(answers("turning.DEF", &text, "A x"), "2 x' A'\n");
    assert_eq!(answers("turning.tws", &text, "A x"), "unsolvable\n");
}

#[test]
fn a_set_that_is_left_out_has_orientations_of_0() {
    let text = "Set P 1 3\nSolved\nP\n1\n1\nEnd\nMove T\nP\n1\n1\nEnd";
    assert_eq!(answers("left-out.tws", text, "Scramble s\nEnd"), "1 T\n");
    let (code, _, errors) = run("twisty", &[&file("left-out.def", text)], "Scramble s\nEnd");
    assert!(
        code == 2 && errors.contains("leaves out the set \"P\""),
        "{errors}"
    );
}

#[test]
fn a_question_mark_frees_a_piece_and_not_its_place() {
    let text = "Set P 2 2\nSolved\nP\n1 2\n0 ?\nEnd\nMove A\nP\n2 1\nEnd\nMove T\nP\n1 2\n0 1\nEnd";
    let scrambles = "T\nA T\nScramble s\nP\n2 1\n? 0\nEnd";
    assert_eq!(answers("wild", text, scrambles), "0\n2 T A\n1 A\n");
}

#[test]
fn sequences_are_moves_and_aliases_are_not_in_any_order() {
    let text = format!("MoveSequence C Z' B\nMoveAlias Z A'\n{TREFOIL}MoveAlias Y B A");
    assert_eq!(
        answers("sequence", &text, "A B\nZ\nY"),
        "1 C'\n1 A\n2 A' B'\n"
    );
}

#[test]
fn blocks_that_count_from_0_list_twists_by_where_they_arrive() {
    let text = "Set P 3 3\nStartState\nP\n0 1 2\nEnd\nMoveTransformation M\nP\n1 2 0\n1 0 0\nEnd";
    let scrambles = "ScrambleState s\nP\n1 2 0\n1 0 0\nEnd\nScramble s\nP\n2 3 1\n1 0 0\nEnd";
    assert_eq!(answers("from-0", text, scrambles), "1 M'\n1 M'\n");
}

#[test]
fn illegal_places_are_gone_around() {
    let path = file(
        "illegal",
        "Set P 5 1\nIllegal P 2 1\nMove R\nP\n5 1 2 3 4\nEnd",
    );
    let (code, answers, errors) = run("twisty", &[&path], "R2\nQTM\nR2\nR");
    assert_eq!((code, &*answers), (2, "1 R2'\n3 R R R\n"));
    assert!(
        errors.contains("line 4: \"R\", word 1, is illegal"),
        "{errors}"
    );
}

#[test]
fn a_twist_that_changes_nothing_touches_a_block() {
    let text = "Set P 3 1\nSet HUB 1 1\nBlock\nP\n1\nHUB\n1\nEnd\nMove A\nP\n3 1 2\n";
    let position = "Scramble s\nP\n3 1 2\nHUB\n1\n1\nEnd";
    assert_eq!(
        answers("block", &format!("{text}End"), position),
        "unsolvable\n"
    );
    assert_eq!(
        answers("block", &format!("{text}HUB\n1\n1\nEnd"), position),
        "1 A'\n"
    );
}

#[test]
fn settings_hold_for_the_scrambles_below() {
    let input = "sep=,\nRound ２\nL２\nQTM\nL2\nSlack 2\nRandomScramble any one\nEnd\nHTM\nL2\nMaxDepth 1\nL2 R\nR";
    let (code, answers, errors) = run("twisty", &[RINGS], input);
    assert_eq!(
        (code, lengths(&answers)),
        (3, vec!["1", "2", "1", "stopped", "1"])
    );
    assert!(
        errors.contains("line 7: a RandomScramble is skipped"),
        "{errors}"
    );
    let (code, _, errors) = run("twisty", &[RINGS], "# nothing\n");
    assert!(
        code == 2 && errors.contains("there is no scramble"),
        "{errors}"
    );
}

#[test]
fn all_solutions_are_listed_with_an_empty_line_between_scrambles() {
    let path = file(
        "swaps",
        "Set P 3 1\nMove A\nP\n2 1 3\nEnd\nMove B\nP\n1 3 2\nEnd",
    );
    let (code, answers, _) = run("twisty", &[&path, "--all"], "A B A\nB");
    let (first, second) = answers.split_once("\n\n").unwrap();
    let mut first: Vec<_> = first.lines().collect();
    first.sort_unstable();
    assert_eq!(
        (code, first, second),
        (0, vec!["3 A B A", "3 B A B"], "1 B\n")
    );
}

#[test]
fn options_choose_the_moves_and_the_pieces() {
    for (options, scramble, wanted) in [
        ("--moves U,R", "U R", "2 R U\n"),
        ("--moves U,R", "D", "unsolvable\n"),
        ("--ignore CORNERS", "U R U", "1 R\n"),
        (
            "--ignore-places CORNERS:1-2 --ignore-orientations EDGES:1,3",
            "U",
            "0\n",
        ),
        (
            "--ignore-places CORNERS:1-2 --ignore-places EDGES",
            "U",
            "1 U\n",
        ),
    ] {
        let args: Vec<_> = [FLOPPY].into_iter().chain(options.split(' ')).collect();
        assert_eq!(run("twisty", &args, scramble).1, wanted, "{options}");
    }
    for (option, cause) in [
        ("--moves=U,F", "--moves: \"F\", word 2, is no move"),
        ("--moves=", "names no move"),
        ("--ignore=EDGE", "the puzzle has \"CORNERS\", \"EDGES\""),
        ("--ignore=EDGES:3-99999999999", "there is no piece 5"),
        ("--ignore=EDGES:3-1", "\"3-1\" is no piece"),
    ] {
        let (code, _, errors) = run("twisty", &[FLOPPY, option], "U");
        assert!(code == 2 && errors.contains(cause), "{errors}");
    }
}
