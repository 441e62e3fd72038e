//! [`Layers`]: the states at each depth, one depth at a time.

use std::fmt;
use std::hash::Hash;

use super::Search;
use crate::budget::{Budget, Stop};
use crate::engine::driver::{Begin, Driver};
use crate::engine::sweep::{Sweep, Unlinked};
use crate::error::{Limit, SearchError};
use crate::puzzle::{Cost, Puzzle};
use crate::stats::Stats;

impl<'a, P: Puzzle<State: Send + Sync> + Sync> Search<'a, P> {
    /// The states that are 0, 1, 2… moves from the nearest of the `starts`, a layer at a time, found on
    /// several [`threads`](Self::threads). Goals and costs play no part, and moves may be one-way.
    ///
    /// With a [canonical form](Puzzle::canonical), a layer has that form of each class of symmetric states.
    /// Every state stays in memory until the [`Layers`] are dropped. The limits cover all layers together.
    ///
    /// ```
    /// // Four pancakes, of which a move flips the top two or more.
    /// let flips = |&stack: &[u8; 4]| {
    ///     (2..=4).map(move |count| {
    ///         let mut flipped = stack;
    ///         flipped[..count].reverse();
    ///         flipped
    ///     })
    /// };
    /// let puzzle = fewest::from_unit_fn(flips, |_| false);
    ///
    /// let mut layers = fewest::Search::new(&puzzle).layers([[1, 2, 3, 4]]);
    /// let mut counts = Vec::new();
    /// while let Some(layer) = layers.next_layer()? {
    ///     counts.push(layer.len());
    ///     if layer.depth() == 4 {
    ///         assert!(layer.states().any(|stack| *stack == [4, 2, 3, 1]));
    ///     }
    /// }
    /// assert_eq!(counts, [1, 3, 6, 11, 3]);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    pub fn layers(&self, starts: impl IntoIterator<Item = P::State>) -> Layers<'a, P> {
        Layers {
            puzzle: self.puzzle,
            driver: self.driver(Sweeping, starts.into_iter().collect()),
            budget: self.budget(),
            given: 0,
            error: None,
        }
    }
}

/// The search of [`Search::layers`]. It is no `Iterator`, since each layer borrows from it.
#[must_use = "the search runs only as layers are taken"]
pub struct Layers<'a, P: Puzzle> {
    puzzle: &'a P,
    driver: Driver<P, Sweeping>,
    budget: Budget<'a>,
    /// How many layers have been given, which is the depth of the next.
    given: usize,
    error: Option<SearchError>,
}

impl<P: Puzzle<State: Send + Sync> + Sync> Layers<'_, P> {
    /// Finds the next layer, or `None` if no state is left. The first is the starts, each of them once.
    /// Nothing is searched ahead.
    ///
    /// # Errors
    /// If a start is [invalid](Puzzle::validate), or a limit comes before the layer is whole. With
    /// [`max_cost`](Search::max_cost), that is if some state is more moves away. Later calls give the same error.
    #[inline]
    pub fn next_layer(&mut self) -> Result<Option<Layer<'_, P::State>>, SearchError> {
        if let Some(error) = &self.error {
            return Err(error.clone());
        }
        let depth = self.given;
        let puzzle = self.puzzle;
        let budget = &mut self.budget;
        let outcome = self.driver.work(puzzle, budget, |sweep, _, budget| {
            if depth == 0 {
                return Ok(());
            }
            // Past the cost limit, one new state is enough to show that the layer is not empty.
            let is_too_deep = budget.next_depth(depth as Cost - 1).is_err();
            match sweep.advance(puzzle, |_| is_too_deep, budget)? {
                Some(_) => Err(Limit::Cost.into()),
                None => Ok(()),
            }
        });
        if let Err(error) = outcome {
            self.driver.run = None;
            return Err(self.error.insert(error).clone());
        }
        self.driver.starts = Vec::new();
        let sweep = self.driver.run.as_ref().filter(|sweep| sweep.width() > 0);
        self.given += usize::from(sweep.is_some());
        Ok(sweep.map(|sweep| Layer { sweep, depth }))
    }

    /// The work so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.budget.stats()
    }
}

impl<P: Puzzle> fmt::Debug for Layers<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layers")
            .field("given", &self.given)
            .finish_non_exhaustive()
    }
}

/// All the states at one depth, from [`Layers::next_layer`].
pub struct Layer<'l, S> {
    sweep: &'l Sweep<S, Unlinked>,
    depth: usize,
}

impl<'l, S: Clone + Eq + Hash> Layer<'l, S> {
    /// The fewest moves from a start to each of its states.
    #[must_use]
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The number of its states, which is never 0.
    #[must_use]
    #[expect(clippy::len_without_is_empty, reason = "no layer is empty")]
    pub fn len(&self) -> usize {
        self.sweep.width()
    }

    /// Its states. Their order comes from their hashes, and is the same for any number of threads.
    pub fn states(&self) -> impl Iterator<Item = &'l S> + Clone + use<'l, S> {
        let sweep = self.sweep;
        sweep.places().map(|place| sweep.state(place))
    }
}

impl<S: Clone + Eq + Hash> fmt::Debug for Layer<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Layer")
            .field("depth", &self.depth)
            .field("len", &self.len())
            .finish()
    }
}

/// The algorithm of [`Search::layers`].
struct Sweeping;

impl<P: Puzzle> Begin<P> for Sweeping {
    type Run = Sweep<P::State, Unlinked>;

    const SEEKS_GOAL: bool = false;

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        Sweep::new(puzzle, starts, budget)
    }
}
