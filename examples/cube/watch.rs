//! One timeout and one progress line for all the searches that a scramble needs.

use std::time::{Duration, Instant};

use fewest::{Puzzle, Search};

use crate::console::Console;

pub(crate) struct Watch<'a> {
    pub console: &'a Console,
    started: Instant,
    timeout: Option<Duration>,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(console: &'a Console, timeout: Option<Duration>) -> Self {
        Self {
            console,
            started: Instant::now(),
            timeout,
        }
    }

    /// Gives a search the time that is left, and shows its progress.
    pub(crate) fn over<P: Puzzle>(&self, search: Search<'a, P>) -> Search<'a, P> {
        let console = self.console;
        let search = search.on_progress(move |progress| console.show(progress));
        match self.timeout {
            Some(timeout) => search.timeout(timeout.saturating_sub(self.started.elapsed())),
            None => search,
        }
    }
}
