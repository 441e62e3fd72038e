//! How a stored state is expanded: its children are listed, then hashed, and then each is inserted.
//!
//! Hashing a child starts to fetch its slot, so children wait in a buffer until their cache misses have
//! overlapped. In a large store those of several states wait together, as one *batch*. Where states fit a
//! few registers and the store fits the cache, there is nothing to wait for, and the buffer is left out.
//!
//! What runs for each child, here and in the store, the tree and the queue, is `inline(always)`. Left to
//! itself, the compiler takes those loops for cold and calls out of them, which is measurably slower.

use std::hash::Hash;
use std::mem::{self, needs_drop};
use std::task::{Poll, ready};

use super::edges::{Edges, stored_form};
use crate::budget::{Budget, Memory};
use crate::collections::{Id, Key, Recall, Seen, Store, local_hash};
use crate::{Cost, Limit, Puzzle};

/// The most states whose children wait together. More would overlap no more misses.
const BATCH: usize = 16;
/// A batch has one state for so many stored, so that little is wasted past the goal. With
/// [`BATCH`], it shapes the order of some saved tables.
const STORED_PER_PARENT: usize = 64;
/// Duplicates lie near the frontier, so up to this width the states that matter stay in the cache.
const CACHED_FRONTIER: Id = 1 << 13;
/// A new state's hashed slot is anywhere, so with more states than this even a narrow search misses the cache.
const CACHED_STATES: Id = 1 << 19;
/// States that take less than this in all stay in the cache.
const CACHED_BYTES: usize = 1 << 20;

/// A state that has yet to be looked up, in the form in which it is stored.
pub(crate) struct Child<S, W> {
    pub state: S,
    pub key: Key,
    /// What the algorithm noted of the way to it.
    pub way: W,
}

/// A store of states with labels `L`, and the children that wait to be inserted there.
pub(crate) struct Explorer<S, L, W> {
    pub store: Store<S, L>,
    children: Vec<Child<S, W>>,
    /// The bytes that they own.
    owned: usize,
    /// Their parents, which are the first `batch` of these.
    parents: [Id; BATCH],
    batch: usize,
    /// It may wrap, which costs only time.
    expanded: Id,
    /// While the store has fewer states than this, it has room and the buffer is left out.
    unbuffered_below: Id,
}

impl<S: Clone + Eq + Hash, L: Copy, W> Explorer<S, L, W> {
    pub(crate) fn new(puzzle: &impl Puzzle<State = S>, recall: Recall) -> Self {
        Self {
            store: Store::new(puzzle, recall),
            children: Vec::new(),
            owned: 0,
            parents: [0; BATCH],
            batch: 0,
            expanded: 0,
            unbuffered_below: 0,
        }
    }

    /// Adds a start or a goal, unless it has been seen. It is in its stored form.
    pub(crate) fn add_root(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        state: S,
        label: L,
        budget: &mut Budget,
    ) -> Result<Seen, Limit> {
        budget.upkeep()?;
        let seen = self.store.add(puzzle, state, label, &mut budget.memory)?;
        budget.hold(self.store.len() as usize);
        Ok(seen)
    }

    /// Ready when the step allows another expansion, and the store has room for it.
    #[inline]
    pub(crate) fn ready(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>> {
        if self.store.len() >= self.unbuffered_below {
            ready!(self.store.make_room(puzzle, budget))?;
            self.unbuffered_below = self.unbuffered_limit(puzzle);
        }
        budget.pause().map(Ok)
    }

    /// Below how many states there is room, and no child has anything to wait for.
    #[inline]
    fn unbuffered_limit(&self, puzzle: &impl Puzzle<State = S>) -> Id {
        if const { !fits_registers::<S>() } || self.batch > 0 || self.store.has_marks(puzzle) {
            return 0;
        }
        self.store.room().min(self.cached_limit())
    }

    /// From how many states on look-ups wait for memory.
    #[inline]
    fn cached_limit(&self) -> Id {
        let wide = self.expanded.saturating_add(CACHED_FRONTIER);
        if self.store.is_hashed() {
            wide.min(CACHED_STATES)
        } else {
            wide
        }
    }

    /// The number of states whose children wait.
    #[inline]
    pub(crate) fn batch(&self) -> usize {
        self.batch
    }

    /// Whether another state may join them.
    #[inline]
    pub(crate) fn has_room_in_batch(&self) -> bool {
        self.batch < self.batch_size()
    }

    /// How many states may be expanded before their children are looked at.
    #[inline]
    pub(crate) fn batch_size(&self) -> usize {
        BATCH.min(self.store.len() as usize / STORED_PER_PARENT)
    }

    /// Whether look-ups wait for memory, so that it pays to fetch ahead.
    #[inline]
    pub(crate) fn is_large(&self) -> bool {
        self.store.len() >= self.cached_limit()
    }

    /// Hands the neighbours of a state to `insert`: now, with their parent's state, or else at the next
    /// [`flush`](Self::flush). The other arguments are those of [`list`](Self::list).
    #[inline(always)]
    pub(crate) fn expand<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        [parent, back]: [Id; 2],
        budget: &mut Budget,
        way: impl FnMut(Option<P::Move>, Cost, &mut Budget) -> Option<W>,
        mut insert: impl FnMut(
            &mut Store<S, L>,
            Child<S, W>,
            Option<&S>,
            &mut Budget,
        ) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        if const { !fits_registers::<S>() } || self.store.len() >= self.unbuffered_below {
            return self.list(puzzle, edges, [parent, back], budget, way);
        }
        self.expanded = self.expanded.wrapping_add(1);
        let store = &mut self.store;
        let from = &store.state(parent).clone();
        let back = store.get(back).cloned();
        let listed = neighbours::<false, _, _>(
            puzzle,
            edges,
            (from, back.as_ref()),
            budget,
            way,
            #[inline(always)]
            move |state, way, _, budget| {
                budget.counts.generated += 1;
                let key = if store.is_dense(puzzle) {
                    store.key(puzzle, &state)
                } else {
                    local_hash(&state)
                };
                insert(store, Child { state, key, way }, Some(from), budget)
            },
        );
        budget.hold(self.store.len() as usize);
        listed.inspect_err(|_| self.join_batch(parent))
    }

    /// Lets the neighbours of `parent` wait, each with the `way` that this closure makes of its move and
    /// its length, or else drops it. A move straight to the state `back` may be left out.
    #[inline(always)]
    pub(crate) fn list<P: Puzzle<State = S>>(
        &mut self,
        puzzle: &P,
        edges: impl Edges<P>,
        [parent, back]: [Id; 2],
        budget: &mut Budget,
        way: impl FnMut(Option<P::Move>, Cost, &mut Budget) -> Option<W>,
    ) -> Result<(), Limit> {
        self.join_batch(parent);
        self.expanded = self.expanded.wrapping_add(1);
        let Self {
            store,
            children,
            owned,
            ..
        } = self;
        let store = &*store;
        let from = store.state(parent);
        // The compiler cannot tell that a push leaves the stored state as it is, but a copy it can.
        let copy = if needs_drop::<S>() {
            None
        } else {
            Some(from.clone())
        };
        let states = (copy.as_ref().unwrap_or(from), store.get(back));
        neighbours::<true, _, _>(
            puzzle,
            edges,
            states,
            budget,
            way,
            #[inline(always)]
            move |state, way, is_back, budget| {
                let bytes = puzzle.heap_bytes(&state) * usize::from(!is_back);
                budget.memory.charge(bytes)?;
                *owned += bytes;
                budget.memory.push(children, Child { state, key: 0, way })?;
                // No processor predicts which move goes back, so this takes no branch on that.
                children.truncate(children.len() - usize::from(is_back));
                Ok(())
            },
        )
    }

    #[inline]
    fn join_batch(&mut self, parent: Id) {
        self.parents[self.batch % BATCH] = parent;
        self.batch += 1;
    }

    /// Hands each child that waits to `insert`, in the order in which they were made.
    #[inline(always)]
    pub(crate) fn flush(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
        mut insert: impl FnMut(
            &mut Store<S, L>,
            Child<S, W>,
            Option<&S>,
            &mut Budget,
        ) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        budget.counts.generated += self.children.len() as u64;
        let was_dense = self.store.is_dense(puzzle);
        for child in &mut self.children {
            child.key = self.store.key(puzzle, &child.state);
        }
        let are_cached = self.store.len() as usize <= CACHED_BYTES / size_of::<(S, L)>().max(1);
        if self.batch > 1 && !are_cached && !self.store.has_marks(puzzle) {
            for child in &self.children {
                self.store.prefetch_match(child.key);
            }
        }
        for mut child in self.children.drain(..) {
            if was_dense && self.store.is_hashed() {
                child.key = self.store.new_key(puzzle, &child.state);
            }
            let bytes = puzzle.heap_bytes(&child.state);
            budget.memory.refund(bytes);
            self.owned -= bytes;
            insert(&mut self.store, child, None, budget)?;
        }
        budget.hold(self.store.len() as usize);
        self.batch = 0;
        Ok(())
    }

    /// Drops the children that wait, after a limit, and gives the states of their batch.
    pub(crate) fn abandon_batch(&mut self, memory: &mut Memory) -> Vec<Id> {
        memory.refund(mem::take(&mut self.owned));
        memory.free(mem::take(&mut self.children));
        self.parents[..mem::take(&mut self.batch)].to_vec()
    }

    /// Whether some state has a neighbour that is not stored. It lists all moves again, newest state
    /// first, which counts as upkeep.
    pub(crate) fn has_missed_any<P: Puzzle<State = S>>(
        &self,
        puzzle: &P,
        edges: impl Edges<P>,
        budget: &mut Budget,
    ) -> Result<bool, Limit> {
        let find = |state, _, _| {
            let found = self.store.find(puzzle, &stored_form(puzzle, &state));
            found.map(drop).ok_or(())
        };
        for id in (0..self.store.len()).rev() {
            budget.upkeep()?;
            if edges.each(puzzle, self.store.state(id), find).is_err() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Counts an expansion of `from`, and gives each neighbour to `take`, in its stored form. The state `back`
/// is left out, or if this `SHOWS_BACK` is given with the flag set.
#[inline(always)]
fn neighbours<const SHOWS_BACK: bool, P: Puzzle, W>(
    puzzle: &P,
    edges: impl Edges<P>,
    (from, back): (&P::State, Option<&P::State>),
    budget: &mut Budget,
    mut way: impl FnMut(Option<P::Move>, Cost, &mut Budget) -> Option<W>,
    mut take: impl FnMut(P::State, W, bool, &mut Budget) -> Result<(), Limit>,
) -> Result<(), Limit> {
    budget.expand()?;
    edges.each(
        puzzle,
        from,
        #[inline(always)]
        move |state, mv, length| {
            let is_back = edges.may_go_back(puzzle, from, mv) && back == Some(&state);
            if is_back && !SHOWS_BACK {
                return Ok(());
            }
            // A move does not lead to a state that is only symmetric to its child.
            let (state, mv) = match puzzle.canonical(&state) {
                Some(form) => (form, None),
                None => (state, mv),
            };
            // The way back is dropped, and must not count as an overflow.
            match way(mv, if is_back { 0 } else { length }, budget) {
                Some(way) => take(state, way, is_back, budget),
                None => Ok(()),
            }
        },
    )
}

/// Whether a state is about four numbers at most, and so is made and hashed in registers. A longer array is
/// written in parts, and reading it whole at once would wait for those.
const fn fits_registers<S>() -> bool {
    !needs_drop::<S>() && size_of::<S>() <= 4 * align_of::<S>()
}
