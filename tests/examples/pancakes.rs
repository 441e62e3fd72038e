//! `pancakes`.

use crate::{finish, leaves_quietly_when_stdout_closes, run, start};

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
fn a_list_is_read_however_it_is_parted() {
    let clean = run("pancakes", &[], "300 800 100 200");
    assert!(clean.1.starts_with("3\n"), "{clean:?}");
    for input in [
        "300,800,100,200,\n,,,,\n",
        "\"300,800,100,200\"",
        "\"300\";\"800\";\"100\";\"200\"",
        "\"300\",\n\"800\",\n\"100\",\n\"200\",\n",
        "300\t800\t100\t200",
        "300 800 100\n200",
        "Exercise 2\n\n300 800 100 200",
        "sep=,\nsize\n300\n800\n100\n200",
        ",300\n,800\n,100\n,200",
        "３００、８００、１００、２００",
        "[[300], [800], [100], [200]]",
        "[300. 800. 100. 200.]",
        "```text\n300 800 100 200\n```",
        "#TODO\n#N/A marks a lost size\n300 800 100 200 #1",
    ] {
        assert_eq!(run("pancakes", &[], input), clean, "{input}");
    }
}

#[test]
fn the_top_of_a_column_is_no_count_if_the_stack_needs_it() {
    let column = run("pancakes", &[], "3\n1\n2\n4");
    assert_eq!(column.1, "2\nflip 3: 2 1 3 4\nflip 2: 1 2 3 4\n");
}

#[test]
fn failures_name_their_cause() {
    for (input, cause) in [
        ("", "no pancakes"),
        ("1 2 2", "pancake 3 repeats"),
        ("1 two", "pancake 2 is \"two\""),
        ("2 -1", "pancake 2 is \"-1\""),
        ("2 NaN", "pancake 2 is \"NaN\""),
        ("3\n40 10 20", "may be a count"),
        ("3\n0 1 2", "may be a count"),
        ("3\n0\n1\n2", "may be a count"),
        ("1\n30 10 20", "may be a count"),
        ("1) 30 10 20", "\"1\" may be an index"),
        ("[1] 3 2 4", "\"1\" may be an index"),
        ("1. 3 2 4", "\"1.\" may be an index"),
        (",30,20", "the first cell in line 1 is empty"),
        ("Sizes\n;2;1", "the first cell in line 2 is empty"),
        ("\t30\t20", "the first cell in line 1 is empty"),
        ("NaN\n30\n20", "pancake 1 is \"NaN\""),
        ("top 30\n10\n20", "pancake 1 is \"top\""),
        ("30\nten\n20", "pancake 2 is \"ten\""),
        ("1. 30\n2. 12\n3. 55", "may number the lines"),
        ("0,30\n1,12", "a comma may be part"),
        ("7,5 12,25", "a comma may be part"),
        ("300,800,\"1,200\"", "\"1,200\" has a comma inside"),
        ("\"3,1\",\"2\"", "\"3,1\" has a comma inside"),
        ("300,\"1 200\"", "\"1 200\" has a gap inside"),
        ("300;800;1 200", "a blank may be part"),
        ("300\n800\n1 200", "a blank may be part"),
        ("300 800 1\u{202F}200", "a blank may be part"),
        ("\"\"\n30\n20", "line 1 is empty"),
        ("30,,20", "after pancake 1 is empty"),
        (
            "3\n1\n#DIV/0!\n2",
            "line 3: \"#DIV/0!\" is a cell that a spreadsheet",
        ),
        ("3 1 #N/A 2", "\"#N/A\" is a cell"),
        ("3;1;#¿NOMBRE?;2", "\"#¿NOMBRE?\" is a cell"),
        ("3,1,\"#YOK\",2", "\"#YOK\" is a cell"),
        (&"1 ".repeat(64), "limit of 63"),
        (&"1".repeat(5000), "limit of 4096"),
    ] {
        let (code, out, err) = run("pancakes", &[], input);
        assert_eq!((code, &*out), (2, ""), "{input}");
        assert!(err.contains(cause), "{err}");
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    leaves_quietly_when_stdout_closes(start("pancakes", &[]), "3 1 2");
}
