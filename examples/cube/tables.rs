//! The cube's pattern tables, and the time that a scramble has for them and for its search.

use std::time::{Duration, Instant};
use std::{fs, io::ErrorKind, path::Path};

use fewest::pattern::{Max, PatternTable};
use fewest::rank::Digits;
use fewest::{Cost, FileError, Heuristic, Puzzle, Search};

use crate::common::console::{Console, Result};
use crate::puzzle::{CORNERS, Cube, FLIPS, Position, SLICE, TWISTS};

/// One timeout and one progress line for all the searches that a scramble needs.
pub(crate) struct Watch<'a> {
    console: &'a Console,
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

pub(crate) struct Tables<'a> {
    pub cube: &'a Cube,
    /// Where they are kept between runs.
    pub folder: Option<&'a Path>,
    pub watch: &'a Watch<'a>,
}

impl Tables<'_> {
    /// Tables of 2 MiB, which serve up to about 11 turns.
    pub(crate) fn small(&self) -> Result<impl Heuristic<Cube> + use<>> {
        let corners = self.load_or_build("corner-places", [CORNERS])?;
        let orientations = self.load_or_build("orientations", [TWISTS, FLIPS])?;
        let slice = self.load_or_build("slice", [SLICE])?;
        let along = |axis: usize| {
            Max::new((
                orientations.project(move |at: &Position| [at[TWISTS + axis], at[FLIPS + axis]]),
                slice.project(move |at: &Position| [at[SLICE + axis]]),
            ))
        };
        let corners = corners.project(|at: &Position| [at[CORNERS]]);
        Ok(Max::new((corners, Axes([0, 1, 2].map(along)))))
    }

    /// Tables of 66 MiB.
    pub(crate) fn large(&self) -> Result<impl Heuristic<Cube> + Sync + use<>> {
        let corners = self.load_or_build("corners", [CORNERS, TWISTS])?;
        let twists = self.load_or_build("slice-twists", [SLICE, TWISTS])?;
        let flips = self.load_or_build("slice-flips", [SLICE, FLIPS])?;
        let along = |axis: usize| {
            Max::new((
                twists.project(move |at: &Position| [at[SLICE + axis], at[TWISTS + axis]]),
                flips.project(move |at: &Position| [at[SLICE + axis], at[FLIPS + axis]]),
            ))
        };
        let corners = corners.project(|at: &Position| [at[CORNERS], at[TWISTS]]);
        Ok(Max::new((corners, Axes([0, 1, 2].map(along)))))
    }

    fn load_or_build<const N: usize>(
        &self,
        name: &str,
        coordinates: [usize; N],
    ) -> Result<PatternTable<Digits<u16, N>>> {
        let pattern = self.cube.pattern(coordinates);
        let search = self.watch.over(Search::new(&pattern));
        let ranking = pattern.ranking()?;
        let Some(folder) = self.folder else {
            return Ok(PatternTable::build_reversible(&search, ranking)?);
        };
        let path = folder.join(format!("cube-{name}.table"));
        match PatternTable::load(&path, &search, ranking) {
            Ok(table) => return Ok(table),
            Err(FileError::NotRead { error, .. }) if error.kind() == ErrorKind::NotFound => {}
            Err(error @ FileError::Stopped { .. }) => return Err(error.into()),
            Err(error) => self
                .watch
                .console
                .complain(format_args!("{error}; building it anew")),
        }
        let table = PatternTable::build_reversible(&search, ranking)?;
        // If there can be no such folder, saving says so.
        let _ = fs::create_dir_all(folder);
        table
            .save(path)
            .unwrap_or_else(|error| self.watch.console.complain(error));
        Ok(table)
    }
}

/// The estimates along the three axes, without the corners' places.
///
/// A turn of U or D keeps solved twists, flips and middle edges solved, and likewise for the other
/// axes. So the axis of a solution's last turn is solved one turn before the end. If all three axes
/// need `n` turns, and `n` is above 0, the cube therefore needs `n + 1`.
struct Axes<H>([H; 3]);

impl<H: Heuristic<Cube>> Heuristic<Cube> for Axes<H> {
    type Memo = [H::Memo; 3];

    #[inline]
    fn memo(&self, cube: &Cube, at: &Position) -> Self::Memo {
        let [a, b, c] = &self.0;
        [a.memo(cube, at), b.memo(cube, at), c.memo(cube, at)]
    }

    #[inline]
    fn estimate(&self, cube: &Cube, position: &Position, memos: &Self::Memo) -> Cost {
        let estimate = |axis: usize| self.0[axis].estimate(cube, position, &memos[axis]);
        let (a, b, c) = (estimate(0), estimate(1), estimate(2));
        let most = a.max(b).max(c);
        most + Cost::from(a.min(b).min(c) == most.max(1))
    }
}
