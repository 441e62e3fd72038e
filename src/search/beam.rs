//! Beam search: breadth-first search that keeps only the most promising states of each layer.
//!
//! Only the children that are kept are looked up and stored, and only the last layer has memos.

use std::{mem, ops::Deref};

use super::Search;
use crate::budget::{Budget, Stop, owned_bytes};
use crate::collections::{Id, NO_ID, Store, prefetch};
use crate::engine::driver::{Begin, Run, validate_heuristic};
use crate::engine::guide::MemoOf;
use crate::engine::moves::{cost_of, stored_form, try_each};
use crate::engine::route::Route;
use crate::error::{Limit, SearchError};
use crate::heuristic::Heuristic;
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};
use crate::solution::{Guarantee, Solution};

/// How many children are considered while one prefetch arrives.
const PREFETCH_AHEAD: usize = 6;
/// Fewer states than this stay in the cache, and need no prefetch.
const CACHED_STATES: Id = 1 << 13;

impl<P: Puzzle> Search<'_, P> {
    /// Beam search: some solution, for a space that is too large for the other solvers. Nothing is
    /// [proved](Guarantee::Unproved) about its cost.
    ///
    /// Of the states that one more move reaches, it keeps the `width` with the lowest cost plus
    /// `score`, and it ends at the first layer with a goal. The score may overestimate. A state that
    /// was kept before is passed over unless it is now cheaper. So the search holds at most `width`
    /// states for each move of depth, and the children of one layer.
    ///
    /// ```
    /// use fewest::{Search, from_unit_fn};
    ///
    /// // Sort 30 numbers by swapping neighbours. The score counts far-flung ones extra.
    /// let swaps = |row: &Vec<u64>| {
    ///     let row = row.clone();
    ///     (1..row.len()).map(move |i| {
    ///         let mut next = row.clone();
    ///         next.swap(i - 1, i);
    ///         next
    ///     })
    /// };
    /// let puzzle = from_unit_fn(swaps, |row| row.is_sorted());
    /// let score = |row: &Vec<u64>| (0..).zip(row).map(|(i, n)| n.abs_diff(i).pow(2)).sum();
    ///
    /// let reversed = (0..30).rev().collect();
    /// assert_eq!(Search::new(&puzzle).beam(&reversed, &score, 10)?.cost(), 435);
    /// # Ok::<(), fewest::SearchError>(())
    /// ```
    ///
    /// # Errors
    /// [`Limit::Width`] if it runs out of states after it has dropped some, for the width or for a
    /// score of [`Cost::MAX`]. Only a beam that dropped none proves that there is no solution.
    pub fn beam<H: Heuristic<P> + ?Sized>(
        &self,
        start: &P::State,
        score: &H,
        width: usize,
    ) -> Result<Solution<P::Move>, SearchError> {
        self.run_from(Beam::new(score, width), start)
    }
}

/// The algorithm of [`Search::beam`]. `H` [points to](crate::algorithms) the score.
#[derive(Clone, Copy, Debug)]
pub struct Beam<H> {
    score: H,
    width: usize,
}

impl<H> Beam<H> {
    /// A beam of `width` states, ranked by the heuristic that `score` points to.
    pub fn new(score: H, width: usize) -> Self {
        Self { score, width }
    }
}

/// How a stored state was reached.
#[derive(Clone, Copy)]
struct Arrival {
    parent: Id,
    cost: Cost,
}

/// A state of a layer.
struct Kept<M, Memo> {
    id: Id,
    memo: Memo,
    undo: Option<M>,
}

/// A candidate for the next layer.
struct Candidate<P: Puzzle> {
    state: P::State,
    cost: Cost,
    /// The place of its parent in the layer, or [`NO_ID`] for a start.
    parent: u32,
    /// `None` unless this move leads to the state itself, rather than a symmetric one.
    mv: Option<P::Move>,
}

pub(crate) struct BeamRun<P: Puzzle, H: Deref<Target: Heuristic<P>>> {
    score: H,
    /// It may change between steps.
    pub width: usize,
    kept: Store<P::State, Arrival>,
    layer: Vec<Kept<P::Move, MemoOf<P, H>>>,
    next_layer: Vec<Kept<P::Move, MemoOf<P, H>>>,
    children: Candidates<P>,
    /// How many nodes of the layer have been expanded, and how many children considered.
    expanded: usize,
    considered: usize,
    depth: usize,
    /// The lowest score so far, the least cost with that, and its state.
    nearest: Option<(Cost, Cost, Id)>,
}

/// The children of a layer.
struct Candidates<P: Puzzle> {
    list: Vec<Candidate<P>>,
    /// The cost plus score of each, and its place in the list.
    ranking: Vec<(Cost, usize)>,
    /// The cost, the score and the place of the best goal.
    goal: Option<(Cost, Cost, usize)>,
    /// Whether any was dropped, in this layer or an earlier one.
    has_dropped: bool,
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Begin<P> for Beam<H> {
    type Run = BeamRun<P, H>;

    fn validate(&self, puzzle: &P) -> Result<(), SearchError> {
        validate_heuristic(puzzle, &*self.score)
    }

    fn begin(
        self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<Self::Run, Stop> {
        let mut children = Candidates {
            list: Vec::new(),
            ranking: Vec::new(),
            goal: None,
            has_dropped: false,
        };
        for start in starts {
            budget.upkeep()?;
            let state = stored_form(puzzle, start).into_owned();
            let score = self
                .score
                .estimate(puzzle, &state, &self.score.memo(puzzle, &state));
            let start = Candidate {
                state,
                cost: 0,
                parent: NO_ID,
                mv: None,
            };
            children.add(puzzle, start, score, budget)?;
        }
        children.rank();
        Ok(BeamRun {
            score: self.score,
            width: self.width,
            kept: Store::new(puzzle),
            layer: Vec::new(),
            next_layer: Vec::new(),
            children,
            expanded: 0,
            considered: 0,
            depth: 0,
            nearest: None,
        })
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> Run<P> for BeamRun<P, H> {
    fn step(
        &mut self,
        puzzle: &P,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(Route<P::Move>, Guarantee), Stop> {
        loop {
            self.expand_layer(puzzle, budget)?;
            if let Some((.., goal)) = self.children.goal {
                let goal = &self.children.list[goal];
                let route = self.route(puzzle, starts, self.parent_of(goal), Some(&goal.state))?;
                return Ok((route, Guarantee::Unproved));
            }
            self.keep_best(puzzle, budget)?;
            if self.next_layer.is_empty() && self.children.has_dropped {
                return Err(Limit::Width.into());
            } else if self.next_layer.is_empty() {
                return Err(Stop::Exhausted);
            }
            self.descend(puzzle, budget);
        }
    }

    fn lower_bound(&self) -> Cost {
        0
    }

    fn nearest(&self, puzzle: &P, starts: &[P::State]) -> Option<Route<P::Move>> {
        self.route(puzzle, starts, self.nearest?.2, None).ok()
    }
}

impl<P: Puzzle, H: Deref<Target: Heuristic<P>>> BeamRun<P, H> {
    /// The number of moves to the children that are being made or considered.
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    /// Lists and ranks the children of the layer, unless that is done.
    fn expand_layer(&mut self, puzzle: &P, budget: &mut Budget) -> Result<(), Stop> {
        while let Some(node) = self.layer.get(self.expanded) {
            budget.pause()?;
            budget.expand()?;
            let &(ref state, Arrival { cost, .. }) = self.kept.node(node.id);
            let parent = u32::try_from(self.expanded).map_err(|_| Limit::Memory)?;
            try_each(puzzle.moves(state), |mv| {
                if node.undo.as_ref() == Some(&mv) {
                    return Ok(());
                }
                let length = cost_of(puzzle, state, &mv);
                // A closure's move is as large as its child, so that one gets its memo from scratch.
                let kept = P::as_successor(&mv).is_none().then(|| mv.clone());
                let next = puzzle.apply(state, mv);
                budget.counts.generated += 1;
                let Some(cost) = budget.ceiling.add(cost, length) else {
                    return Ok(());
                };
                let form = puzzle.canonical(&next);
                let (next, mv) = form.map_or((next, kept), |form| (form, None));
                let memo = match mv.clone() {
                    Some(mv) => {
                        let mut memo = node.memo;
                        self.score.update(puzzle, &mut memo, state, mv, &next);
                        memo
                    }
                    None => self.score.memo(puzzle, &next),
                };
                let score = self.score.estimate(puzzle, &next, &memo);
                let child = Candidate {
                    state: next,
                    cost,
                    parent,
                    mv,
                };
                self.children.add(puzzle, child, score, budget)
            })?;
            self.expanded += 1;
            if self.expanded == self.layer.len() {
                budget.hold(self.kept.len() as usize + self.children.list.len());
                self.children.rank();
            }
        }
        Ok(())
    }

    /// Fills the next layer with the best children that are new or cheaper.
    fn keep_best(&mut self, puzzle: &P, budget: &mut Budget) -> Result<(), Stop> {
        while let Some(&(rank, place)) = self.children.ranking.get(self.considered) {
            if self.next_layer.len() >= self.width {
                self.children.has_dropped = true;
                break;
            }
            self.kept.make_room(puzzle, budget)?;
            budget.pause()?;
            budget.upkeep()?;
            self.prefetch(puzzle);
            self.considered += 1;

            let child = &self.children.list[place];
            let parent = self.parent_of(child);
            let cost = child.cost;
            let label = Arrival { parent, cost };
            let seen = self
                .kept
                .add(puzzle, child.state.clone(), label, &mut budget.memory)?;
            if seen.is_new || cost < self.kept.label(seen.id).cost {
                *self.kept.label_mut(seen.id) = Arrival { parent, cost };
                let kept = (rank - cost, cost, seen.id);
                self.nearest = Some(self.nearest.map_or(kept, |nearest| nearest.min(kept)));
                let node = self.node(puzzle, child, seen.id);
                budget.memory.push(&mut self.next_layer, node)?;
            }
        }
        Ok(())
    }

    /// Makes the next layer the current one.
    fn descend(&mut self, puzzle: &P, budget: &mut Budget) {
        for child in self.children.list.drain(..) {
            budget.memory.refund(owned_bytes(puzzle, &child.state));
        }
        self.children.ranking.clear();
        mem::swap(&mut self.layer, &mut self.next_layer);
        self.next_layer.clear();
        self.expanded = 0;
        self.considered = 0;
        budget.bound = self.depth as Cost;
        self.depth += 1;
    }

    /// The memo is computed again, since most children are not kept and it may be large.
    #[inline]
    fn node(&self, puzzle: &P, child: &Candidate<P>, id: Id) -> Kept<P::Move, MemoOf<P, H>> {
        let Some(mv) = child.mv.clone() else {
            let memo = self.score.memo(puzzle, &child.state);
            return Kept {
                id,
                memo,
                undo: None,
            };
        };
        let parent = &self.layer[child.parent as usize];
        let state = self.kept.state(parent.id);
        let undo = puzzle.undo(state, mv.clone());
        let mut node = Kept {
            id,
            memo: parent.memo,
            undo,
        };
        self.score
            .update(puzzle, &mut node.memo, state, mv, &child.state);
        node
    }

    #[inline]
    fn parent_of(&self, child: &Candidate<P>) -> Id {
        self.layer
            .get(child.parent as usize)
            .map_or(NO_ID, |node| node.id)
    }

    /// The best children lie scattered, and each leads to a slot, a parent and that one's state.
    #[inline]
    fn prefetch(&self, puzzle: &P) {
        let Candidates { list, ranking, .. } = &self.children;
        let Some(&(_, place)) = ranking.get(self.considered + 3 * PREFETCH_AHEAD) else {
            return;
        };
        if self.kept.len() > CACHED_STATES {
            let ahead = |steps: usize| &list[ranking[self.considered + steps * PREFETCH_AHEAD].1];
            prefetch(list, place);
            prefetch(&self.layer, ahead(2).parent as usize);
            self.kept
                .prefetch_slot(puzzle, self.kept.key(puzzle, &ahead(2).state));
            self.kept.prefetch(self.parent_of(ahead(1)));
        }
    }

    /// The way to a state that was kept, and on to the `last` state if there is one.
    fn route(
        &self,
        puzzle: &P,
        starts: &[P::State],
        id: Id,
        last: Option<&P::State>,
    ) -> Result<Route<P::Move>, Stop> {
        let mut path = self.kept.path_to(id, |label| label.parent);
        path.extend(last);
        Route::through(puzzle, starts, &path, Metric::Cost)
    }
}

impl<P: Puzzle> Candidates<P> {
    #[inline]
    fn add(
        &mut self,
        puzzle: &P,
        child: Candidate<P>,
        score: Cost,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        let place = self.list.len();
        if puzzle.is_goal(&child.state) {
            let goal = (child.cost, score, place);
            self.goal = Some(self.goal.map_or(goal, |best| best.min(goal)));
        } else if score == Cost::MAX {
            self.has_dropped = true;
            return Ok(());
        }
        let memory = &mut budget.memory;
        memory.charge(owned_bytes(puzzle, &child.state))?;
        memory.push(&mut self.ranking, (child.cost.saturating_add(score), place))?;
        memory.push(&mut self.list, child)
    }

    /// Ranks take few values, which makes a sort by them alone several times faster.
    fn rank(&mut self) {
        self.ranking.sort_unstable_by_key(|&(rank, _)| rank);
    }
}
