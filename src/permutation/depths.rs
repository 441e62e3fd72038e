//! Counting a puzzle's positions by their depths.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::packed::Packed;
use super::puzzle::Position;
use super::solver::PermutationSolver;
use super::vector::Blocks;
use crate::budget::Limits;
use crate::error::SearchError;
use crate::search::Search;

impl PermutationSolver {
    /// Calls `report` with each number of moves from 0 up, and with how many positions need that many. It
    /// then gives one of the farthest positions, or if `report` breaks, one of that depth.
    ///
    /// This is [`Search::layers`] from the solved position, under the solver's limits, on positions that are
    /// packed into less memory. Every position is kept until the call returns.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use fewest::permutation::{Definition, PermutationSolver};
    ///
    /// let mut rules = Definition::new();
    /// let cards = rules.set("cards", 3, 1)?;
    /// rules.turn("A", [cards.cycle([0, 1])])?;
    /// rules.turn("B", [cards.cycle([1, 2])])?;
    /// let puzzle = rules.build()?;
    ///
    /// let mut counts = Vec::new();
    /// let farthest = PermutationSolver::new(&puzzle).count_by_depth(|_depth, count| {
    ///     counts.push(count);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(counts, [1, 2, 2, 1]);
    /// assert_eq!(farthest, puzzle.scramble("A B A")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a limit is reached. The counts that were reported until then are right.
    pub fn count_by_depth(
        &self,
        report: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> Result<Position, SearchError> {
        // Each of these is compiled apart. The widest holds the most pieces, at two bytes each.
        match self.puzzle.0.solved.len() {
            ..=16 => self.count_as::<1>(report),
            17..=32 => self.count_as::<2>(report),
            33..=64 => self.count_as::<4>(report),
            65..=128 => self.count_as::<8>(report),
            129..=384 => self.count_as::<24>(report),
            _ => self.count_as::<125>(report),
        }
    }

    fn count_as<const N: usize>(
        &self,
        mut report: impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> Result<Position, SearchError> {
        let no_menus = OnceLock::new();
        let packed = Packed::<N, true>::new(&self.puzzle.0, &no_menus);
        let limits = Limits {
            memory: Some(self.memory),
            threads: self.threads,
            ..self.limits.clone()
        };
        let mut farthest = self.puzzle.solved();
        let width = farthest.bytes.len();
        let solved = Blocks::new(&farthest.bytes);
        let mut layers = Search::with_limits(&packed, limits).layers([solved]);
        while let Some(layer) = layers.next_layer()? {
            if let Some(first) = layer.states().next() {
                farthest.bytes = first.0.as_flattened()[..width].into();
            }
            if report(layer.depth(), layer.len()).is_break() {
                break;
            }
        }
        Ok(farthest)
    }
}
