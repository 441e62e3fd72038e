//! The timeout, the progress line and messages.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use fewest::{Progress, Puzzle, Search};
use indicatif::{HumanCount, ProgressBar};

/// Work that is over sooner shows no progress.
const PATIENCE: Duration = Duration::from_millis(300);

/// Watches the work on one scramble. Dropping it clears the progress line.
pub(crate) struct Console {
    started: Instant,
    timeout: Option<Duration>,
    is_terminal: bool,
    bar: OnceLock<ProgressBar>,
}

impl Console {
    pub(crate) fn new(timeout: Option<Duration>) -> Self {
        Self {
            started: Instant::now(),
            timeout,
            is_terminal: io::stderr().is_terminal(),
            bar: OnceLock::new(),
        }
    }

    /// Gives a search the time that is left, and shows its progress under a `name`.
    pub(crate) fn watch<'a, P: Puzzle>(
        &'a self,
        search: Search<'a, P>,
        name: &'a str,
    ) -> Search<'a, P> {
        let search = match self.timeout {
            Some(timeout) => search.timeout(timeout.saturating_sub(self.started.elapsed())),
            None => search,
        };
        search.on_progress(move |progress| {
            if self.is_terminal && self.started.elapsed() > PATIENCE {
                let bar = self.bar.get_or_init(ProgressBar::new_spinner);
                bar.set_message(describe(name, progress));
                bar.inc(1);
            }
            ControlFlow::Continue(())
        })
    }

    /// Writes a line to stderr, above the progress line.
    pub(crate) fn complain(&self, message: impl Display) {
        match self.bar.get() {
            Some(bar) => bar.suspend(|| complain(message)),
            None => complain(message),
        }
    }
}

fn describe(name: &str, progress: &Progress) -> String {
    if let Some(share) = progress.built() {
        return format!("table {name}: {:.0}%", 100.0 * share);
    }
    let nodes = HumanCount(progress.stats().generated());
    format!("{name}: trying {} turns, {nodes} nodes", progress.bound())
}

/// Unlike `eprintln!`, this does not panic if stderr is closed.
pub(crate) fn complain(message: impl Display) {
    let _ = writeln!(io::stderr(), "cube: {message}");
}
