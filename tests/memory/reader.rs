//! The memory that reading boards takes.

use std::io;

use fewest::tiles::Reader;

use crate::allocator::peak_of_this_thread;

#[test]
fn a_new_reader_allocates_nothing() {
    assert_eq!(
        peak_of_this_thread(|| drop(std::hint::black_box(Reader::new(io::empty())))),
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
            peak_of_this_thread(|| assert!(Reader::new(text.as_bytes()).all(|board| board.is_ok())))
        };
        assert_eq!(peak(many), peak(10), "{board:?}");
    }
}
