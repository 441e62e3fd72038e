//! The reader: what it accepts, what it refuses, and how it treats its input.

mod errors;
mod forms;
mod properties;
mod streaming;

use std::io::BufRead;

use fewest::tiles::Reader;

/// Each item as text, with `error: ` before an error.
fn items(reader: Reader<impl BufRead>) -> Vec<String> {
    reader
        .map(|item| item.map_or_else(|error| format!("error: {error}"), |board| board.to_string()))
        .collect()
}

fn read(input: impl AsRef<[u8]>) -> Vec<String> {
    items(Reader::new(input.as_ref()))
}

fn read_sized(text: &str, size: &str) -> Vec<String> {
    items(Reader::new(text.as_bytes()).size(size.parse().unwrap()))
}

/// Checks a whole table, and shows every case that fails.
#[track_caller]
fn check<'a>(cases: impl IntoIterator<Item = (&'a str, &'a [&'a str])>) {
    let failures: Vec<_> = cases
        .into_iter()
        .filter(|&(text, expected)| read(text) != expected)
        .map(|(text, expected)| format!("{text:?}\n  gave {:?}\n  not  {expected:?}", read(text)))
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}
