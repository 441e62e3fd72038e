//! Pattern tables for any puzzle, and ways to combine heuristics.
//!
//! Forget part of a puzzle's state, so that every move is still a move of the smaller puzzle that
//! is left, at no higher cost, and every goal is still a goal. Distances in the small puzzle then
//! never overestimate those in the large one. A [`PatternTable`] holds them all, and a projection
//! from the large state to the small one makes it a [`Heuristic`](crate::Heuristic).
//!
//! ```
//! use fewest::pattern::{PatternTable, Sum};
//! use fewest::rank::Digits;
//! use fewest::{Puzzle, Search};
//!
//! /// The Towers of Hanoi on four pegs. A state is the peg of each disc, the smallest first.
//! struct Hanoi<const DISCS: usize>;
//!
//! impl<const DISCS: usize> Puzzle for Hanoi<DISCS> {
//!     type State = [u8; DISCS];
//!     type Move = (usize, u8);
//!
//!     fn moves(&self, &pegs: &[u8; DISCS]) -> impl IntoIterator<Item = (usize, u8)> {
//!         let top = move |peg| pegs.iter().position(|&p| p == peg).unwrap_or(DISCS);
//!         let moves = (0..4).flat_map(move |from| (0..4).map(move |to| (top(from), to)));
//!         moves.filter(move |&(disc, to)| disc < top(to))
//!     }
//!     fn apply(&self, &(mut pegs): &[u8; DISCS], (disc, to): (usize, u8)) -> [u8; DISCS] {
//!         pegs[disc] = to;
//!         pegs
//!     }
//!     fn is_goal(&self, pegs: &[u8; DISCS]) -> bool {
//!         *pegs == [3; DISCS]
//!     }
//! }
//!
//! // One table of four discs serves the small ones and the large ones. No move counts in both.
//! let table = PatternTable::build(&Search::new(&Hanoi::<4>), Digits::new([4; 4])?)?;
//! let sum = Sum::new([0, 4].map(|first| {
//!     table.project(move |pegs: &[u8; 8]| std::array::from_fn(|disc| pegs[first + disc]))
//! }));
//!
//! fewest::check(&Hanoi::<8>, &[3; 8], 10_000).admissible(&sum)?;
//! assert_eq!(Search::new(&Hanoi::<8>).astar(&[0; 8], &sum)?.cost(), 33);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod combine;
mod entries;
mod error;
#[cfg(feature = "files")]
mod file;
mod fill;
mod graph;
mod jobs;
mod parts;

use std::{fmt, sync::Arc};

pub use combine::{ByRef, Divided, Max, Sum};
use entries::{Entries, EntryPlace, UNREACHED};
pub use error::BuildError;
use fill::{Fill, MovesInto};
use graph::RankedGraph;

use crate::budget::{Budget, Watch};
use crate::engine::moves::{Direction, Forward, Side};
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle, Reversible};
use crate::search::Search;
use crate::tables::rank::Ranking;

/// The least cost from each state of a puzzle to a goal, at four bits a state if none is over 14,
/// and otherwise at 8, 16, 32 or 64. [The module](self) has an example.
///
/// A [`Ranking`] numbers the states, so the puzzle needs no [`index`](Puzzle::index) and may be made
/// of closures. Each number must stand for a state that can be played, reachable or not. Either each
/// state has a number of its own, or all states with the same [`canonical`](Puzzle::canonical) form
/// share one, which makes the table smaller.
///
/// A clone shares the entries.
pub struct PatternTable<R>(Arc<SharedTable<R>>);

/// What the clones of a table share.
struct SharedTable<R> {
    ranking: R,
    entries: Entries,
    counts: Vec<(Cost, usize)>,
    /// A hash of the rules that the table was built for.
    fingerprint: u64,
}

impl<R: Ranking> PatternTable<R> {
    /// Builds the table of the search's puzzle, under the search's limits. It needs little memory
    /// beside the table, and uses the search's [`threads`](Search::threads).
    ///
    /// It needs only the three required methods. It lists all moves once, to see whether each can
    /// be taken back at the same cost. If not, it lists them again for each distance. Where that
    /// looks like hundreds of times, it writes them down, if they fit in 256 MiB and the memory
    /// limit. Such a puzzle is better served by [`build_reversible`](Self::build_reversible).
    ///
    /// # Errors
    /// If a limit is reached, a distance is past the cost limit or does not fit a [`Cost`], or the
    /// ranking is seen not to fit the puzzle.
    pub fn build<P>(search: &Search<P>, ranking: R) -> Result<Self, BuildError>
    where
        P: Puzzle<State = R::Item> + Sync,
        R: Sync,
    {
        Self::fill(search, ranking, |graph, watch| {
            Ok(graph.is_undirected(watch)?.then_some(Forward))
        })
    }

    /// [Builds](Self::build) the same table more quickly, from the puzzle's
    /// [`predecessors`](Reversible::predecessors).
    ///
    /// # Errors
    /// As [`build`](Self::build).
    pub fn build_reversible<P>(search: &Search<P>, ranking: R) -> Result<Self, BuildError>
    where
        P: Reversible<State = R::Item> + Sync,
        R: Sync,
    {
        // The whole puzzle is at hand, so a way back that is only assumed can be tested, or done without.
        if search.puzzle.assumes_ways_back() {
            return Self::build(search, ranking);
        }
        Self::fill(search, ranking, |_, _| Ok(Some(Side::Backward)))
    }

    fn fill<P, E: Direction<P> + Sync>(
        search: &Search<P>,
        ranking: R,
        predecessors: impl Fn(&RankedGraph<P, R>, &Watch) -> Result<Option<E>, BuildError>,
    ) -> Result<Self, BuildError>
    where
        P: Puzzle<State = R::Item> + Sync,
        R: Sync,
    {
        let graph = RankedGraph::new(search, &ranking);
        let budget = Budget::new(&search.limits);
        graph.test_ranking(&budget.watch)?;
        let fill = Fill::new(graph, budget).map_err(BuildError::stopped)?;
        let watch = &fill.budget.watch;
        let fingerprint = graph.fingerprint(|goal| fill.add_goal(goal), watch)?;
        let predecessors = predecessors(&graph, watch)?;
        let (entries, counts) = fill.run(predecessors.map(MovesInto::Listed))?;
        Ok(Self::new(SharedTable {
            ranking,
            entries,
            counts,
            fingerprint,
        }))
    }

    fn new(table: SharedTable<R>) -> Self {
        Self(Arc::new(table))
    }

    /// The least cost from `state` to a goal, or `None` if there is no way.
    ///
    /// # Panics
    /// If `state` is no item of the ranking, it may panic or give a wrong answer.
    pub fn distance(&self, state: &R::Item) -> Option<Cost> {
        let distance = self.0.entries.view().get(self.0.ranking.rank(state));
        (distance != UNREACHED).then_some(distance)
    }

    /// A heuristic for a larger puzzle, whose states `projection` maps to those of this table. A
    /// table can be read through any number of projections, which share its entries.
    ///
    /// The projection must give items of the ranking. Otherwise the search may panic, or go by a
    /// wrong estimate. [`Check::admissible`](crate::Check::admissible) finds one that is too high.
    pub fn project<S, F: Fn(&S) -> R::Item>(&self, projection: F) -> Projected<R, F> {
        let table = self.clone();
        Projected { table, projection }
    }

    /// Each distance that occurs, in ascending order, with the number of entries that have it.
    pub fn counts_by_distance(&self) -> impl Iterator<Item = (Cost, usize)> {
        self.0.counts.iter().copied()
    }

    /// The memory that the entries take.
    #[must_use]
    pub fn bytes(&self) -> u64 {
        (self.0.entries.words().len() * size_of::<u64>()) as u64
    }
}

impl<R> Clone for PatternTable<R> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<R> fmt::Debug for PatternTable<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternTable")
            .field("entries", &self.0.entries.len())
            .field("bits", &self.0.entries.width().bits())
            .finish_non_exhaustive()
    }
}

/// A [`PatternTable`] that is read through a projection; [`PatternTable::project`] makes one.
///
/// It finds and prefetches a state's entry when the state is made, and reads it only when the estimate
/// is asked for, so that the look-ups of a batch of nodes overlap.
pub struct Projected<R, F> {
    table: PatternTable<R>,
    projection: F,
}

impl<P: Puzzle, R: Ranking, F: Fn(&P::State) -> R::Item> Heuristic<P> for Projected<R, F> {
    type Memo = EntryPlace;

    #[inline]
    fn memo(&self, _: &P, state: &P::State) -> EntryPlace {
        let table = &*self.table.0;
        let index = table.ranking.rank(&(self.projection)(state));
        table.entries.view().prefetch(index)
    }

    #[inline]
    fn update(
        &self,
        puzzle: &P,
        memo: &mut EntryPlace,
        _: &P::State,
        _: P::Move,
        child: &P::State,
    ) {
        *memo = self.memo(puzzle, child);
    }

    #[inline]
    fn estimate(&self, _: &P, _: &P::State, &place: &EntryPlace) -> Cost {
        self.table.0.entries.view().read(place)
    }
}

impl<R, F: Clone> Clone for Projected<R, F> {
    fn clone(&self) -> Self {
        Self {
            table: self.table.clone(),
            projection: self.projection.clone(),
        }
    }
}

impl<R, F> fmt::Debug for Projected<R, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Projected")
            .field("table", &self.table)
            .finish_non_exhaustive()
    }
}
