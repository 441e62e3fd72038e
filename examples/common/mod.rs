//! Input, output and exit codes for the examples that solve one position.

#[path = "../../src/tiles/text/decode.rs"]
mod decode;

use std::error::Error;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use fewest::SearchError;

const MAX_INPUT: u64 = 4096;

/// Prints what `solve` makes of stdin. The exit code is 1 if the position is unsolvable, 2 for bad
/// input, and 3 if the search gave up.
pub(crate) fn run(solve: impl FnOnce(&str) -> Result<String, Box<dyn Error>>) -> ExitCode {
    let print = |text: String| match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    };
    let Err(error) = read().and_then(|text| solve(&text)).and_then(print) else {
        return ExitCode::SUCCESS;
    };
    complain(&error.to_string());
    ExitCode::from(match error.downcast_ref() {
        Some(SearchError::Unsolvable { .. }) => 1,
        Some(_) => 3,
        None => 2,
    })
}

/// Writes a line to stderr. Unlike `eprintln!`, this does not panic if stderr is closed.
pub(crate) fn complain(message: &str) {
    let _ = writeln!(io::stderr(), "{}: {message}", env!("CARGO_CRATE_NAME"));
}

/// The text on stdin, with `\n` between its lines and without `#` comments.
fn read() -> Result<String, Box<dyn Error>> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_INPUT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_INPUT {
        return Err(format!("the input is longer than the limit of {MAX_INPUT} bytes").into());
    }
    let (mut characters, mut text) = (decode::Characters::new(&bytes[..]), String::new());
    while let Some(character) = characters.next()? {
        text.push(character);
    }
    let lines = text.split(decode::is_line_end);
    let lines: Vec<_> = lines.filter_map(|line| line.split('#').next()).collect();
    Ok(lines.join("\n"))
}
