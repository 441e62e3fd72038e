//! Input, output and exit codes for the examples that solve one position.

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
    let _ = writeln!(io::stderr(), "{}: {error}", env!("CARGO_CRATE_NAME"));
    ExitCode::from(match error.downcast_ref() {
        Some(SearchError::Unsolvable { .. }) => 1,
        Some(_) => 3,
        None => 2,
    })
}

/// The text on stdin, without a byte-order mark or `#` comments.
fn read() -> Result<String, Box<dyn Error>> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_INPUT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_INPUT {
        return Err(format!("the input is longer than the limit of {MAX_INPUT} bytes").into());
    }
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16_lossy(&units)
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(&bytes).into_owned(),
    };
    let lines = text.trim_start_matches('\u{FEFF}').split(['\n', '\r']);
    let lines: Vec<_> = lines.filter_map(|line| line.split('#').next()).collect();
    Ok(lines.join("\n"))
}
