//! Input, output and exit codes for the examples other than those for sliding tiles.
//!
//! An example adds `single.rs` if it solves one position, or `console.rs` and `remarks.rs` if it
//! solves many scrambles.

pub(crate) mod lines;

use std::io::{self, Write};
use std::{error::Error, fmt::Display, process::ExitCode};

use fewest::SearchError;

pub(crate) type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How a run went, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Solved,
    Unsolvable,
    Stopped,
    BadInput,
}

impl Status {
    pub(crate) fn of(error: &(dyn Error + 'static)) -> Self {
        match error.downcast_ref() {
            Some(SearchError::Unsolvable { .. }) => Self::Unsolvable,
            Some(_) => Self::Stopped,
            None => Self::BadInput,
        }
    }
}

/// The exit code of a run, whose error goes to stderr.
pub(crate) fn exit(outcome: Result<Status>) -> ExitCode {
    let status = outcome.unwrap_or_else(|error| {
        complain(&error);
        Status::of(&*error)
    });
    ExitCode::from(match status {
        Status::Solved => 0,
        Status::Unsolvable => 1,
        Status::BadInput => 2,
        Status::Stopped => 3,
    })
}

/// Writes to stdout, and says whether anyone still reads it.
pub(crate) fn print(text: &str) -> io::Result<bool> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true),
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, this does not panic if stderr is closed.
pub(crate) fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}: {message}", env!("CARGO_CRATE_NAME"));
}

/// The start of a word of the input, in quotes and escaped so that it cannot steer a terminal.
pub(crate) fn quote(word: &str) -> String {
    format!("{:?}", word.chars().take(40).collect::<String>())
}
