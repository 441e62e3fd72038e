//! For an example that solves one position.

use std::io::{self, Read};
use std::process::ExitCode;

use crate::common::{self, Result, Status, lines::Lines};

const MAX_INPUT: u64 = 4096;

/// Prints what `solve` makes of the text on stdin.
pub(crate) fn run(solve: impl FnOnce(&str) -> Result<String>) -> ExitCode {
    common::exit(read().and_then(|text| {
        common::print(&solve(&text)?)?;
        Ok(Status::Solved)
    }))
}

/// The text on stdin, with `\n` after each line and without comments.
fn read() -> Result<String> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_INPUT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_INPUT {
        return Err(format!("the input is longer than the limit of {MAX_INPUT} bytes").into());
    }
    let mut lines = Lines::new(&bytes[..]);
    let mut text = String::new();
    while let Some(line) = lines.next()? {
        text.extend([&line, "\n"]);
    }
    Ok(text)
}
