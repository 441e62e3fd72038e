//! Input that must be refused, and what the reader says about it.

use fewest::tiles::{ReadError, Reader};

use super::{read, read_sized};

/// Each text gives no board, and an error at this line and column with these words in it.
#[track_caller]
fn all_fail(cases: &[(&str, usize, usize, &str)]) {
    let failures: Vec<_> = cases
        .iter()
        .filter(|&&(text, line, column, words)| {
            let place = format!("error: line {line}, column {column}: ");
            !matches!(&read(text)[..], [error] if error.starts_with(&place) && error.contains(words))
        })
        .map(|case| format!("{case:?}\n  gave {:?}", read(case.0)))
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn error(input: &[u8]) -> ReadError {
    Reader::new(input).find_map(Result::err).unwrap()
}

#[test]
fn wrong_tiles() {
    all_fail(&[
        ("413705824", 1, 9, "tile 4 is repeated and 6 is missing"),
        (
            "1 2 3\n4 5 5\n7 8 0",
            2,
            5,
            "tile 5 is repeated and 6 is missing",
        ),
        (
            "1 2 3\n4 5 0\n7 8 8",
            3,
            5,
            "tile 8 is repeated and 6 is missing",
        ),
        (
            "123456799",
            1,
            8,
            "tile 9 is too large and 0 (the blank), 8 are missing",
        ),
        ("1 2/300 0", 1, 5, "tile 300 is too large and 3 is missing"),
        (
            "41375826",
            1,
            1,
            "8 tiles and no blank; a leading 0 may have been lost",
        ),
        ("41375826\n413705826", 1, 1, "8 tiles and no blank"),
        ("41375826,", 1, 1, "8 tiles and no blank"),
        (
            "0 1 2 3 4 5 6",
            1,
            1,
            "no board from 2x2 to 16x16 has 7 tiles",
        ),
        (
            "1 2 3\n4 5\n7 8 0",
            2,
            1,
            "this row has 2 tiles where the others have 3",
        ),
        (
            "1 2 3\n4 5 0\n7 8",
            3,
            1,
            "this row has 2 tiles where the others have 3",
        ),
        (
            "1 2\n3 4 5\n6 7 0",
            1,
            1,
            "this row has 2 tiles where the others have 3",
        ),
        ("[[1,2,3],[4,5,0],", 1, 1, "never closed"),
        ("1 2 3 0]", 1, 8, "']' is no tile"),
        ("1 2.5 3 0", 1, 3, "'2.5' is no tile"),
    ]);
}

#[test]
fn a_mistyped_board_is_no_title() {
    all_fail(&[
        ("41370S826\n123450786", 1, 6, "'S' is no tile"),
        ("l23456780\n123450786", 1, 1, "'l' is no tile"),
        ("4137oops5826\n123450786", 1, 5, "'o' is no tile"),
        ("6 7 B?\n0 1 2\n3 4 5", 1, 5, "'B?' is no tile"),
        ("six 7 8\n0 1 2\n3 4 5", 1, 1, "'six' is no tile"),
        ("#REF!,7,8\n0,1,2\n3,4,5", 1, 1, "'#REF!' is no tile"),
        ("#VALUE!\n123450786", 1, 1, "'#VALUE!' is no tile"),
        ("NaN,5\n0,1\n2,3", 1, 1, "'NaN' is no tile"),
        ("the start is 6 7 8\n0 1 2\n3 4 5", 1, 1, "'the' is no tile"),
        ("1230: 1\n123450786", 1, 7, "has 1 tile"),
        ("G78\n012\n345", 1, 1, "'G' is no tile"),
        ("abc\n012\n345", 1, 1, "too large"),
        ("Board 1: 41370S826\n123450786", 1, 15, "'S' is no tile"),
        ("try this 413705826\n123450786", 1, 1, "'try' is no tile"),
        ("try this one now 413/705/826\n123450786", 1, 1, "no tile"),
    ]);
}

#[test]
fn a_spreadsheets_error_is_no_comment() {
    for cell in [
        "#SPILL!",
        "#WERT!",
        "#¿NOMBRE?",
        "#ДЕЛ/0!",
        "#N/D",
        "#NV",
        "#値!",
    ] {
        all_fail(&[
            (&format!("{cell}\n123450786"), 1, 1, "spreadsheet's error"),
            (
                &format!("\"{cell}\";1;2\n123450786"),
                1,
                2,
                "spreadsheet's error",
            ),
            (
                &format!("1,2,3,4,{cell},5,6,7,8"),
                1,
                9,
                "spreadsheet's error",
            ),
            (
                &format!("1,2,3\n{cell},,\n7,8,0"),
                2,
                1,
                "spreadsheet's error",
            ),
        ]);
        let items = read(format!("4,1,3\n7,0,5\n8,2,6\n{cell},,"));
        assert!(items.len() == 2 && items[1].contains("line 4"), "{items:?}");
    }
    all_fail(&[
        ("#GETTING_DATA,,\n123450786", 1, 1, "spreadsheet's error"),
        ("\"#2\",1,3,7,0,5,8,2,6\n123450786", 1, 2, "'#2' is no tile"),
    ]);
}

#[test]
fn a_blank_is_never_guessed() {
    all_fail(&[
        (
            "1 2 3\n4 5\n7 8 6",
            2,
            1,
            "all 8 tiles are there, but no blank",
        ),
        (
            "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15",
            4,
            1,
            "all 15 tiles",
        ),
        ("4137 5826", 1, 1, "all 8 tiles"),
        ("1 2 3 4 5 6 7 8", 1, 1, "8 tiles and no blank"),
        ("1 2 3 4 5 6 7 leer vide", 1, 15, "'leer' is no tile"),
        ("0 1 2 77", 1, 7, "77 is too large"),
    ]);
}

#[test]
fn numbers_after_a_board_are_named() {
    all_fail(&[
        (
            "4,1,3,7,0,5,8,2,6 12 340",
            1,
            19,
            "followed by 2 more numbers; put #",
        ),
        ("4 1 3 7 0 5 8 2 6 6", 1, 19, "followed by 1 more number;"),
    ]);
}

#[test]
fn a_line_that_may_be_a_heading_or_tiles_is_refused() {
    let words = "may be a heading or tiles";
    all_fail(&[
        ("1,2,3,4,5,6,7,8,9\n4,1,3,7,0,5,8,2,6", 1, 1, words),
        ("id,0,1,2,3,4,5,6,7,8\n1,4,1,3,7,0,5,8,2,6", 1, 4, words),
        (",0,1,2,3,4,5,6,7,8\n0,1,2,3,4,5,6,7,0,8", 1, 2, words),
        ("   0  1  2  3\n0  1  2  0  3", 1, 4, words),
        ("Puzzle 5\n1 2\n3 4", 1, 1, words),
        ("1 2\n3 4\nleer 5", 3, 1, words),
    ]);
}

#[test]
fn no_board() {
    for text in ["", "\n", "# nothing\n", "Only a title", ";;\n", "3\n"] {
        assert_eq!(
            read(text),
            ["error: line 1, column 1: there is no board"],
            "{text:?}"
        );
    }
}

#[test]
fn headings_must_be_borne_out() {
    all_fail(&[("4x4\n1 2 3/4 5 0", 2, 1, "the board is 3x2, not 4x4")]);
    for (text, message) in [
        (
            "2\n413705826",
            "2 is neither the size nor the count of what follows, which is 1 board",
        ),
        ("1\n413705826\n413705826", "which is 2 boards"),
        ("413705826\n7", "which is 0 boards"),
        ("413705826\n3x3", "the size 3x3 has no board after it"),
    ] {
        let items = read(text);
        assert_eq!(items[0], "4 1 3/7 0 5/8 2 6");
        assert!(items.last().unwrap().ends_with(message), "{items:?}");
    }
}

#[test]
fn a_given_size_binds_every_board() {
    for (text, message) in [
        ("0123", "a 3x3 board has 9 tiles with the blank, not 4"),
        ("1 2 3\n4 5 0", "the board is 3x2, not 3x3"),
        (
            "1 2 3\n4 5 6\n7 8 0\n9 10 11",
            "this row continues the 3x3 board at line 1",
        ),
    ] {
        let items = read_sized(text, "3x3");
        assert!(items.last().unwrap().contains(message), "{items:?}");
    }
}

#[test]
fn an_unknown_shape_can_be_told_from_other_errors() {
    let unknown = error(b"\n  1 2 3 4 5 0");
    assert_eq!(
        unknown.to_string(),
        "line 2, column 3: the shape is unknown (3x2 or 2x3)"
    );
    assert_eq!((unknown.line(), unknown.column()), (2, 3));
    assert_eq!(
        unknown.possible_sizes(),
        ["3x2".parse().unwrap(), "2x3".parse().unwrap()]
    );
    assert_eq!(error(b"3 2\n1 2 3 4 5 0").possible_sizes().len(), 2);
    assert_eq!(
        error(b"9 4 1 3 7 0 5 8 2 6").to_string(),
        "line 1, column 1: the shape is unknown (5x2 or 2x5 or 3x3 after an index)"
    );
    assert_eq!(error(b"1 2 3 4 5 5").possible_sizes(), []);
}

#[test]
fn bytes_that_are_not_text() {
    for (bytes, message) in [
        (
            &b"0123\n\n12\xff"[..],
            "line 3, column 3: the text is not valid UTF-8 or UTF-16",
        ),
        (
            b"\xff\xfe1\0\0\xd8",
            "line 1, column 2: the text is not valid UTF-8 or UTF-16",
        ),
        (
            b"\xff\xfe1\x002",
            "line 1, column 2: the text is not valid UTF-8 or UTF-16",
        ),
        (
            b"PK\x03\x04",
            "line 1, column 3: this is binary data, not text; UTF-16 needs a byte-order mark",
        ),
    ] {
        assert_eq!(error(bytes).to_string(), message);
    }
}

#[test]
fn quoted_text_is_escaped_and_short() {
    all_fail(&[
        ("1 2 \u{202e}3 0", 1, 5, r"'\u{202e}3' is no tile"),
        ("1 2 \u{9b}3 0", 1, 5, r"'\u{9b}3' is no tile"),
        (
            &format!("1 2 0 {}", "?".repeat(999)),
            1,
            7,
            "'????????????????????????...' is",
        ),
    ]);
}

#[test]
fn the_first_error_is_the_last_item() {
    let mut reader = Reader::new("413705826\n413705824\n413705826".as_bytes());
    assert!(reader.next().unwrap().is_ok());
    assert!(reader.next().unwrap().is_err());
    assert!(reader.next().is_none());
}
