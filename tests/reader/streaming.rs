//! How far the reader reads, and how much memory it takes.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    io::{self, BufReader, Read},
};

use fewest::tiles::{ReadError, Reader};

use crate::utf16;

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
        ("?\n", None, true),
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
        &utf16("413705826\n", u16::to_le_bytes),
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
    assert_eq!(crate::items(reader), ["0 1/2 3"]);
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

thread_local! {
    /// The bytes that this thread holds, and the most that it has held.
    static HELD: Cell<(isize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(bytes: isize) {
    let (now, peak) = HELD.get();
    HELD.set((now + bytes, peak.max(now + bytes)));
}

#[expect(unsafe_code, reason = "only an allocator can count allocations")]
// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-layout.size().cast_signed());
        // SAFETY: the caller upholds the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn peak_bytes(work: impl FnOnce()) -> isize {
    HELD.set((0, 0));
    work();
    HELD.get().1
}

#[test]
fn a_new_reader_allocates_nothing() {
    assert_eq!(
        peak_bytes(|| drop(std::hint::black_box(Reader::new(io::empty())))),
        0
    );
}

#[test]
fn memory_does_not_grow_with_the_input() {
    for (board, many) in [
        ("413705826\n", 1_000_000),
        ("Next:\n3 2\n0 1\n\n\n0 1\n2 3\n4 5\n", 20_000),
    ] {
        let peak = |times| {
            let text = board.repeat(times);
            peak_bytes(|| assert!(Reader::new(text.as_bytes()).all(|board| board.is_ok())))
        };
        assert_eq!(peak(many), peak(10), "{board:?}");
    }
}
