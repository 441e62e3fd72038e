//! The one way for a child to reach a store: it is listed, hashed, and then looked up.
//!
//! Hashing a child starts to fetch its slot, so children wait until their cache misses have overlapped. In a
//! large store those of several states wait together.

use std::hash::Hash;
use std::mem::{self, needs_drop};

use super::moves::{Direction, stored_form};
use crate::budget::{Budget, Memory, Stop};
use crate::collections::{Id, Key, Store};
use crate::metric::Metric;
use crate::puzzle::{Cost, Puzzle};

/// The most states whose children wait together. More would overlap no more misses.
pub(crate) const MAX_PARENTS: usize = 16;
/// A batch has one parent for so many states stored, so that little is wasted past the goal.
const STORED_PER_PARENT: usize = 64;
/// States that take less than this in all stay in the cache.
const CACHED_BYTES: usize = 1 << 20;

/// A state that has yet to be looked up, in the form in which it is stored.
#[derive(Clone)]
pub(crate) struct Child<S, W> {
    pub state: S,
    pub key: Key,
    /// What the algorithm noted of the way to it.
    pub way: W,
}

/// The children that wait to be looked up.
#[derive(Clone)]
pub(crate) struct Batch<S, W> {
    children: Vec<Child<S, W>>,
    /// The bytes that they own.
    owned: usize,
    /// How many states they are the children of.
    pub parents: usize,
}

/// How many states of a `store` may be expanded before their children are looked up.
#[inline]
pub(crate) fn batch_size<S: Eq + Hash, L>(store: &Store<S, L>) -> usize {
    (store.len() as usize / STORED_PER_PARENT).clamp(1, MAX_PARENTS)
}

impl<S: Clone + Eq + Hash, W> Batch<S, W> {
    pub(crate) const fn new() -> Self {
        Self {
            children: Vec::new(),
            owned: 0,
            parents: 0,
        }
    }

    /// Adds the neighbours of the state `from`, which was reached from the state `back`, or else has `NO_ID`
    /// there. That one is left out.
    ///
    /// `way` is given the parent, the move if `with_moves` and it is known, the child and the length. If it
    /// gives nothing, the child is dropped for its cost.
    #[inline(always)]
    pub(crate) fn list<P: Puzzle<State = S>, L>(
        &mut self,
        (puzzle, direction, metric, with_moves): (&P, impl Direction<P>, Metric, bool),
        store: &Store<S, L>,
        [from, back]: [Id; 2],
        budget: &mut Budget,
        mut way: impl FnMut(&S, Option<P::Move>, &S, Cost) -> Option<W>,
    ) -> Result<(), Stop> {
        self.parents += 1;
        let from = store.state(from);
        let back = store.get(back);
        let mut has_way_back = back.is_none();
        // The compiler cannot tell that a push leaves the stored states as they are, but copies it can.
        let copies = (!needs_drop::<S>()).then(|| [from.clone(), back.unwrap_or(from).clone()]);
        let [from, back] = copies
            .as_ref()
            .map_or([from, back.unwrap_or(from)], <[S; 2]>::each_ref);

        let Self {
            children, owned, ..
        } = self;
        let met_way_back = &mut has_way_back;
        direction.each(
            puzzle,
            from,
            metric,
            with_moves,
            #[inline(always)]
            move |state, mv, length| {
                budget.counts.generated += 1;
                // A move does not lead to a state that is only symmetric to its child.
                let (state, mv) = match puzzle.canonical(&state) {
                    Some(form) => (form, None),
                    None => (state, mv),
                };
                let is_back = state == *back;
                if direction.needs_way_back(puzzle) {
                    *met_way_back |= is_back;
                }
                let Some(way) = way(from, mv, &state, length) else {
                    if !is_back {
                        budget.ceiling.drop_path();
                    }
                    return Ok(());
                };
                let bytes = budget.memory.passing_bytes(puzzle, &state) * usize::from(!is_back);
                budget.memory.charge(bytes)?;
                *owned += bytes;
                let key = if is_hashed_at_once::<S>() {
                    store.key(puzzle, &state)
                } else {
                    0
                };
                budget.memory.push(children, Child { state, key, way })?;
                // No processor predicts which move goes back, so this takes no branch on that.
                children.truncate(children.len() - usize::from(is_back));
                Ok::<_, Stop>(())
            },
        )?;
        if direction.needs_way_back(puzzle) && !has_way_back {
            return Err(Stop::OneWayMove);
        }
        Ok(())
    }

    /// Hands each child to `insert`, until that fails: the first one first, or else the last one first if it
    /// goes `BACKWARDS`. The store must not have grown since they were listed.
    #[inline(always)]
    pub(crate) fn drain<const BACKWARDS: bool, L>(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        store: &mut Store<S, L>,
        budget: &mut Budget,
        mut insert: impl FnMut(&mut Store<S, L>, Child<S, W>, &mut Budget) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if needs_drop::<S>() || self.owned > 0 {
            budget.memory.refund(mem::take(&mut self.owned));
        }
        if !is_hashed_at_once::<S>() {
            for child in &mut self.children {
                child.key = store.key(puzzle, &child.state);
            }
        }
        let are_cached = store.len() as usize <= CACHED_BYTES / size_of::<(S, L)>().max(1);
        if self.parents > 1 && !are_cached && !store.has_marks(puzzle) {
            for child in &self.children {
                store.prefetch_match(child.key);
            }
        }
        let was_dense = store.is_dense(puzzle);
        let mut children = self.children.drain(..);
        while let Some(mut child) = if BACKWARDS {
            children.next_back()
        } else {
            children.next()
        } {
            if was_dense && !store.is_dense(puzzle) {
                child.key = store.new_key(puzzle, &child.state);
            }
            insert(store, child, budget)?;
        }
        budget.hold(store.len() as usize);
        self.parents = 0;
        Ok(())
    }

    /// Drops the children, after a limit, and gives their memory back.
    pub(crate) fn clear(&mut self, memory: &mut Memory) {
        let old = mem::replace(self, Self::new());
        memory.refund(old.owned);
        memory.free(old.children);
    }
}

/// Whether a state is about four numbers at most, and so is made and hashed in registers. A longer array is
/// written in parts, and reading it whole at once would wait for those.
const fn is_hashed_at_once<S>() -> bool {
    !needs_drop::<S>() && size_of::<S>() <= 4 * align_of::<S>()
}

/// Whether some state of the `store` has a neighbour that is not there. It lists all moves again, newest state
/// first, which counts as upkeep.
pub(crate) fn has_missed_any<P: Puzzle, L>(
    puzzle: &P,
    direction: impl Direction<P>,
    store: &Store<P::State, L>,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let mut has_missed = false;
    for id in (0..store.len()).rev() {
        budget.upkeep()?;
        direction.each(
            puzzle,
            store.state(id),
            Metric::Moves,
            false,
            |state, _, _| {
                has_missed |= store.find(puzzle, &stored_form(puzzle, &state)).is_none();
                Ok::<_, Stop>(())
            },
        )?;
        if has_missed {
            break;
        }
    }
    Ok(has_missed)
}
