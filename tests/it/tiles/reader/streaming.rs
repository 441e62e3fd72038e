//! How far the reader reads.

use std::io::{self, BufReader, Read};

use fewest::tiles::{ReadError, Reader};

use super::utf16;

/// Stands for a user who has typed nothing more.
struct Silence;

impl Read for Silence {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::ErrorKind::WouldBlock.into())
    }
}

fn answers_at_once(typed: &[u8], size: Option<&str>) -> bool {
    let mut reader = Reader::new(BufReader::new(typed.chain(Silence)));
    if let Some(size) = size {
        reader = reader.size(size.parse().unwrap());
    }
    !matches!(reader.next(), Some(Err(ReadError::Io { .. })))
}

#[test]
fn only_ambiguous_lines_wait_for_more() {
    for (typed, size, at_once) in [
        ("413705826\n", None, true),
        ("413705826\r", None, true),
        ("413705824\n", None, true),
        ("4 1 3 7 0 5 8 2 6\n", None, true),
        ("1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15\n", None, true),
        ("0 1/2 3\n", None, true),
        ("[[0 1]\n [2 3]]\n", None, true),
        ("3x3\n4 1 3\n7 0 5\n8 2 6\n", None, true),
        ("4 1 3\n7 0 5\n8 2 6\n\n", None, true),
        ("413\n705\n826\n", Some("3x3"), true),
        ("41375826\n", Some("3x3"), true),
        ("0 1 2 3\n", Some("2x2"), true),
        (" ?\n", None, true),
        ("0 1 2 3\n", None, false),
        ("4 1 3\n7 0 5\n8 2 6\n", None, false),
    ] {
        assert_eq!(
            answers_at_once(typed.as_bytes(), size),
            at_once,
            "{typed:?}"
        );
    }
    assert!(answers_at_once(
        &utf16("\u{feff}413705826\n", u16::to_le_bytes),
        None
    ));
}

/// Gives one result a read, and fails the test if it is read after the last.
struct Script(std::vec::IntoIter<io::Result<&'static [u8]>>);

impl Read for Script {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.next().expect("a read after the end")?.read(buffer)
    }
}

#[test]
fn an_interrupted_read_is_retried_and_the_end_is_read_once() {
    let interrupted = || Err(io::ErrorKind::Interrupted.into());
    let reads = vec![
        interrupted(),
        Ok(&b"0 1\n2"[..]),
        interrupted(),
        Ok(b" 3"),
        Ok(b""),
    ];
    let reader = Reader::new(BufReader::new(Script(reads.into_iter())));
    assert_eq!(super::items(reader), ["0 1/2 3"]);
}

#[test]
fn the_rest_of_the_input_is_left_unread() {
    let mut input = "\u{feff}413705826\nthe rest".as_bytes();
    assert!(Reader::new(&mut input).next().unwrap().is_ok());
    assert_eq!(input, b"the rest");
}

#[test]
fn endless_input_is_refused() {
    let error = |byte| {
        Reader::new(BufReader::new(io::repeat(byte)))
            .next()
            .unwrap()
            .unwrap_err()
    };
    assert_eq!(
        error(b'1').to_string(),
        "line 1 is longer than the limit of 65536 bytes"
    );
    assert!(matches!(error(0), ReadError::Binary { line: 1, .. }));
}
