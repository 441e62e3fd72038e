//! How the children of a stored state reach the store: each is listed, hashed, and then looked up.
//!
//! Hashing a child starts to fetch its slot, so children wait in a *batch* until their cache misses have
//! overlapped. In a large store those of several states wait together. Where states fit a few registers and the
//! store fits the cache, there is nothing to wait for, and waiting would cost a fifth of the time. Then each
//! child goes straight in.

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
/// With fewer states than this, look-ups seldom wait for memory. Batches were no faster there, however wide the
/// frontier.
const CACHED_STATES: Id = 1 << 19;
/// States that take less than this in all stay in the cache.
const CACHED_BYTES: usize = 1 << 20;

/// Which neighbours of a state are listed, and what is worked out for each.
pub(crate) struct Listing<'p, P, D> {
    pub puzzle: &'p P,
    pub direction: D,
    pub metric: Metric,
    pub with_moves: bool,
}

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

/// Whether the look-ups in a `store` stay in the cache.
#[inline]
pub(crate) fn is_cached<S: Eq + Hash, L>(store: &Store<S, L>) -> bool {
    store.len() < CACHED_STATES
}

/// Whether a state is about four numbers at most, and so is made and hashed in registers. A longer array is
/// written in parts, and reading it whole at once would wait for those.
pub(crate) const fn fits_registers<S>() -> bool {
    !needs_drop::<S>() && size_of::<S>() <= 4 * align_of::<S>()
}

/// How many states of a `store` may be expanded before their children are looked up.
#[inline]
pub(crate) fn batch_size<S: Eq + Hash, L>(store: &Store<S, L>) -> usize {
    (store.len() as usize / STORED_PER_PARENT).clamp(1, MAX_PARENTS)
}

impl<'p, P: Puzzle, D: Direction<P>> Listing<'p, P, D> {
    /// A listing without moves.
    #[inline]
    pub(crate) fn new(puzzle: &'p P, direction: D, metric: Metric) -> Self {
        Self {
            puzzle,
            direction,
            metric,
            with_moves: false,
        }
    }

    /// [`Batch::list`] and [`Batch::drain`] in one, without the wait.
    #[inline(always)]
    pub(crate) fn insert_at_once<L, W>(
        self,
        store: &mut Store<P::State, L>,
        [from, back]: [Id; 2],
        budget: &mut Budget,
        way: impl FnMut(&P::State, Option<P::Move>, &P::State, Cost) -> Option<W>,
        mut insert: impl FnMut(
            &mut Store<P::State, L>,
            Child<P::State, W>,
            &mut Budget,
        ) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let puzzle = self.puzzle;
        let from = store.state(from).clone();
        let back = store.get(back).cloned();
        let into = &mut *store;
        self.each::<false, W>(
            (&from, back.as_ref()),
            budget,
            way,
            #[inline(always)]
            move |state, way, _, budget| {
                let key = into.key(puzzle, &state);
                insert(into, Child { state, key, way }, budget)
            },
        )?;
        budget.hold(store.len() as usize);
        Ok(())
    }

    /// Gives each neighbour of `from` to `take`, in its stored form and with its `way`. The state `back` is left
    /// out, or if this `SHOWS_BACK` is given with the flag set.
    #[inline(always)]
    fn each<const SHOWS_BACK: bool, W>(
        self,
        (from, back): (&P::State, Option<&P::State>),
        budget: &mut Budget,
        mut way: impl FnMut(&P::State, Option<P::Move>, &P::State, Cost) -> Option<W>,
        mut take: impl FnMut(P::State, W, bool, &mut Budget) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Self {
            puzzle,
            direction,
            metric,
            with_moves,
        } = self;
        let mut has_way_back = back.is_none();
        let met_way_back = &mut has_way_back;
        // A root has no way back, and a move that stays where it is serves as little.
        let back = back.unwrap_or(from);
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
                if is_back && !SHOWS_BACK {
                    return Ok(());
                }
                match way(from, mv, &state, length) {
                    Some(way) => return take(state, way, is_back, budget),
                    None if is_back => {}
                    None => budget.ceiling.drop_path(),
                }
                Ok(())
            },
        )?;
        if direction.needs_way_back(puzzle) && !has_way_back {
            return Err(Stop::OneWayMove);
        }
        Ok(())
    }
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
    /// `way` is given the parent, the move if it is wanted and known, the child and the length. If it gives
    /// nothing, the child is dropped for its cost.
    #[inline(always)]
    pub(crate) fn list<P: Puzzle<State = S>, L>(
        &mut self,
        listing: Listing<P, impl Direction<P>>,
        store: &Store<S, L>,
        [from, back]: [Id; 2],
        budget: &mut Budget,
        way: impl FnMut(&S, Option<P::Move>, &S, Cost) -> Option<W>,
    ) -> Result<(), Stop> {
        self.parents += 1;
        let puzzle = listing.puzzle;
        let from = store.state(from);
        // The compiler cannot tell that a push leaves the stored state as it is, but a copy it can.
        let copy = (!needs_drop::<S>()).then(|| from.clone());
        let Self {
            children, owned, ..
        } = self;
        listing.each::<true, W>(
            (copy.as_ref().unwrap_or(from), store.get(back)),
            budget,
            way,
            #[inline(always)]
            move |state, way, is_back, budget| {
                let bytes = budget.memory.passing_bytes(puzzle, &state) * usize::from(!is_back);
                budget.memory.charge(bytes)?;
                *owned += bytes;
                budget.memory.push(children, Child { state, key: 0, way })?;
                // No processor predicts which move goes back, so this takes no branch on that.
                children.truncate(children.len() - usize::from(is_back));
                Ok(())
            },
        )
    }

    /// Hands each child to `insert`, in the order in which they were made, until that fails.
    #[inline(always)]
    pub(crate) fn drain<L>(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        store: &mut Store<S, L>,
        budget: &mut Budget,
        mut insert: impl FnMut(&mut Store<S, L>, Child<S, W>, &mut Budget) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        budget.memory.refund(mem::take(&mut self.owned));
        for child in &mut self.children {
            child.key = store.key(puzzle, &child.state);
            store.prefetch_slot(puzzle, child.key);
        }
        if self.parents > 1
            && store.len() as usize > CACHED_BYTES / size_of::<(S, L)>().max(1)
            && !store.has_marks(puzzle)
        {
            for child in &self.children {
                store.prefetch_match(child.key);
            }
        }
        let was_dense = store.is_dense(puzzle);
        for mut child in self.children.drain(..) {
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
