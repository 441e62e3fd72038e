//! Every optimal solution of a position, up to the order of moves that commute.
//!
//! It walks the tree of the moves that begin an optimal solution. Whether a move does is one search
//! for a solution that is a move shorter, so the list gains from the solver's filters and threads. Each
//! level costs about as much as the last iteration of a search of that length.
//!
//! A move that has been dealt with is *asleep* below its later siblings, for as long as the moves played
//! commute with it: it could have come before them. These are Godefroid's sleep sets.

use std::{fmt, iter::FusedIterator};

use super::mechanism::{Mechanism, Turn};
use super::puzzle::Position;
use super::solver::{Call, PermutationSolver};
use crate::error::{Limit, SearchError};
use crate::puzzle::Cost;
use crate::solution::Solution;

impl PermutationSolver {
    /// Every solution with the fewest moves, lazily. The first takes as long as [`solve`](Self::solve).
    ///
    /// Solutions that differ only in the order of neighbours that commute, such as `U D` and `D U`, are
    /// listed once. Where [moves can be illegal](super#illegal-moves), two commute if they touch no
    /// place in common.
    ///
    /// The limits and statistics cover the whole listing, without the time between its items. An error,
    /// which is the only item if there is no solution, ends the list.
    ///
    /// ```
    /// use fewest::permutation::{Definition, PermutationSolver};
    ///
    /// let mut rules = Definition::new();
    /// let cards = rules.set("cards", 3, 1)?;
    /// rules.turn("A", [cards.cycle([0, 1])])?;
    /// rules.turn("B", [cards.cycle([1, 2])])?;
    /// let puzzle = rules.build()?;
    ///
    /// let mut all = Vec::new();
    /// for solution in PermutationSolver::new(&puzzle).optimal_solutions(&puzzle.scramble("A B A")?) {
    ///     all.push(puzzle.format(solution?.moves()));
    /// }
    /// all.sort();
    /// assert_eq!(all, ["A B A", "B A B"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimal_solutions(&self, position: &Position) -> Solutions<'_> {
        let mut call = Call::new(self);
        call.pause();
        Solutions {
            call,
            start: Some(position.clone()),
            forks: Vec::new(),
        }
    }
}

/// The iterator of [`PermutationSolver::optimal_solutions`].
#[must_use = "the search runs only as solutions are taken"]
pub struct Solutions<'s> {
    call: Call<'s>,
    /// `None` once its first solution has been searched for.
    start: Option<Position>,
    /// From the start to the position at hand.
    forks: Vec<Fork>,
}

/// A position on an optimal solution.
struct Fork {
    position: Box<[u8]>,
    /// The turn that led here.
    turn: Option<Turn>,
    /// One optimal way on from here.
    plan: Vec<Turn>,
    asleep: Vec<Turn>,
    /// The last comes first.
    untried: Vec<Turn>,
}

impl Fork {
    fn new(
        mechanism: &Mechanism,
        position: Box<[u8]>,
        turn: Option<Turn>,
        plan: Vec<Turn>,
        asleep: Vec<Turn>,
    ) -> Self {
        let is_open = |turn: &Turn| {
            !plan.is_empty() && !asleep.contains(turn) && mechanism.is_legal(&position, *turn)
        };
        let mut untried: Vec<_> = mechanism.turns().filter(is_open).collect();
        // The plan comes first, as it needs no search. Its other orders come last, when the turns that
        // lead nowhere are asleep.
        untried.sort_by_cached_key(|&turn| match lead(mechanism, &plan, turn) {
            Some(0) => 2,
            None => 1,
            Some(_) => 0,
        });
        Self {
            position,
            turn,
            plan,
            asleep,
            untried,
        }
    }
}

/// The place of `turn` in a `plan`, if it could as well come first.
fn lead(mechanism: &Mechanism, plan: &[Turn], turn: Turn) -> Option<usize> {
    let place = plan.iter().position(|&planned| planned == turn)?;
    let mut earlier = plan[..place].iter();
    earlier
        .all(|&other| mechanism.commute(other, turn))
        .then_some(place)
}

impl Solutions<'_> {
    /// Walks on to the next solution.
    #[inline]
    fn advance(&mut self) -> Result<Option<Vec<Turn>>, SearchError> {
        let mechanism = self.call.mechanism();
        if let Some(start) = self.start.take() {
            let plan = self.call.solve(&start)?;
            self.forks
                .push(Fork::new(mechanism, start.bytes, None, plan, Vec::new()));
        }
        while let Some(fork) = self.forks.last_mut() {
            if fork.plan.is_empty() {
                let moves = self.forks.iter().filter_map(|fork| fork.turn).collect();
                self.forks.pop();
                return Ok(Some(moves));
            }
            let Some(turn) = fork.untried.pop() else {
                self.call.upkeep()?;
                self.forks.pop();
                continue;
            };
            let child = mechanism.shuffles[turn.index()].child(&fork.position);
            let plan = if let Some(place) = lead(mechanism, &fork.plan, turn) {
                Some([&fork.plan[..place], &fork.plan[place + 1..]].concat())
            } else {
                match self
                    .call
                    .search(&child, Some(fork.plan.len() as Cost - 1), u64::MAX)
                {
                    Ok(plan) => Some(plan),
                    Err(SearchError::Stopped {
                        limit: Limit::Cost, ..
                    }) => None,
                    Err(error) => return Err(error),
                }
            };
            let earlier = fork.asleep.len();
            fork.asleep.push(turn);
            if let Some(plan) = plan {
                let asleep = fork.asleep[..earlier].iter().copied();
                let asleep = asleep
                    .filter(|&other| mechanism.commute(other, turn))
                    .collect();
                self.forks
                    .push(Fork::new(mechanism, child, Some(turn), plan, asleep));
            }
        }
        Ok(None)
    }
}

impl Iterator for Solutions<'_> {
    type Item = Result<Solution<Turn>, SearchError>;

    // Inline, so that only programs that call it compile the searches.
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.call.resume();
        let found = self.advance();
        self.call.pause();
        if found.is_err() {
            self.forks.clear();
        }
        Some(found.transpose()?.map(|moves| self.call.solution(moves)))
    }
}

impl FusedIterator for Solutions<'_> {}

impl fmt::Debug for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").finish_non_exhaustive()
    }
}
