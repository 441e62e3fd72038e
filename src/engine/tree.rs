//! The cheapest known way to each state seen, and the one relaxation that A* and its relatives share.
//!
//! As in the textbook, `g` is the cost of the way from a root, and `h` the estimate of the rest.

use std::{hash::Hash, iter};

use super::batch::{Batch, Child, MAX_PARENTS, batch_size};
use super::guide::{CostModel, Guide};
use super::moves::{Direction, stored_form};
use crate::budget::{Budget, Memory, Stop};
use crate::collections::{Arena, Entry, Id, NO_ID, Queue, Store};
use crate::error::Limit;
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};

/// The bit of a link that marks a state as closed.
const CLOSED: u32 = !NO_ID;
/// Duplicates lie near the open states, so with up to so many of those the look-ups stay in the cache.
const CACHED_OPEN: usize = 1 << 12;
/// A new state's slot is anywhere, so with more states than this even a narrow search misses the cache.
const CACHED_STATES: Id = 1 << 19;
/// A search that expands fewer states than this for each unit of cost heads straight for the goal, and
/// would waste most of a batch.
const WIDE: u64 = 4;

/// Packed, so that no padding comes between the state and the cost.
#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
pub(crate) struct Label<Memo> {
    pub g: Cost,
    /// The parent on that way, and whether the state has been expanded at this cost. Queues keep
    /// outdated entries, and that bit exposes them.
    link: u32,
    pub memo: Memo,
}

impl<Memo> Label<Memo> {
    #[inline]
    pub(crate) fn parent(&self) -> Id {
        self.link & !CLOSED
    }

    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.link & CLOSED == 0
    }
}

/// A state that is new, or has been reached more cheaply, and so is to be queued.
#[derive(Clone, Copy)]
pub(crate) struct Opened {
    pub id: Id,
    pub g: Cost,
    pub h: Cost,
    pub was_closed: bool,
}

/// The states of a [`Tree`].
pub(crate) type Labelled<S, Memo> = Store<S, Label<Memo>>;

#[derive(Clone)]
pub(crate) struct Tree<S, Memo: Copy> {
    pub store: Labelled<S, Memo>,
    batch: Batch<S, Label<Memo>>,
    /// The states whose children are in the batch.
    parents: [Id; MAX_PARENTS],
    /// The lowest estimate so far, the least `g` with that, and its state. It starts at 0 if nobody will ask.
    nearest: (Cost, Cost, Id),
    /// `None` unless all the cheapest ways are wanted. Each is a state, a further parent, and `g` by that parent.
    pub ties: Option<Arena<(Id, Id, Cost)>>,
}

impl<S: Clone + Eq + Hash, Memo: Copy> Tree<S, Memo> {
    pub(crate) fn new(puzzle: &impl Puzzle<State = S>, budget: &Budget) -> Self {
        Self {
            store: Store::new(puzzle),
            batch: Batch::new(),
            parents: [0; MAX_PARENTS],
            nearest: no_nearest(budget),
            ties: None,
        }
    }

    /// Forgets all states, and keeps memory for the next ones.
    pub(crate) fn reuse(&mut self, budget: &mut Budget) {
        self.store.reuse();
        if self.is_waiting() {
            self.batch.clear(&mut budget.memory);
        }
        self.nearest = no_nearest(budget);
    }

    #[inline]
    pub(crate) fn state(&self, id: Id) -> &S {
        self.store.state(id)
    }

    /// The states from its root to this one.
    pub(crate) fn path_to(&self, id: Id) -> Vec<&S> {
        self.store.path_to(id, Label::parent)
    }

    /// The path to the state with the lowest estimate, and among those the cheapest. Only a search that
    /// [wants it](Budget::wants_nearest) has one.
    pub(crate) fn path_to_nearest(&self) -> Option<Vec<&S>> {
        let (.., id) = self.nearest;
        (id != NO_ID).then(|| self.path_to(id))
    }

    /// Adds an open root, unless it has been seen.
    pub(crate) fn add_root<P: Puzzle<State = S>>(
        &mut self,
        Guide {
            puzzle, heuristic, ..
        }: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        root: &S,
        budget: &mut Budget,
    ) -> Result<Option<Opened>, Limit> {
        budget.upkeep()?;
        let state = stored_form(puzzle, root).into_owned();
        let memo = heuristic.memo(puzzle, &state);
        let h = heuristic.estimate(puzzle, &state, &memo);
        let label = Label {
            g: 0,
            link: NO_ID,
            memo,
        };
        let added = self.store.add(puzzle, state, label, &mut budget.memory)?;
        budget.hold(self.store.len() as usize);
        if h < self.nearest.0 {
            self.nearest = (h, 0, added.id);
        }
        Ok(added.is_new.then_some(Opened {
            id: added.id,
            g: 0,
            h,
            was_closed: false,
        }))
    }

    /// Pauses if the step is over, and else makes room for the children of another state.
    #[inline]
    pub(crate) fn get_ready(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        self.store.make_room(puzzle, budget)?;
        budget.pause()
    }

    /// Closes a state that a queue gave, and gives its `g`. `None` if it is closed already: a state that is
    /// reached more cheaply is queued again, and its first entry stays behind.
    #[inline]
    pub(crate) fn close(&mut self, id: Id) -> Option<Cost> {
        let label = self.store.label_mut(id);
        if !label.is_open() {
            return None;
        }
        label.link |= CLOSED;
        Some(label.g)
    }

    /// Marks a state as open. It is not queued.
    pub(crate) fn reopen(&mut self, id: Id) {
        self.store.label_mut(id).link &= !CLOSED;
    }

    /// Counts an expansion of a state, and lists its neighbours for [`relax`](Self::relax).
    #[inline(always)]
    pub(crate) fn list_children<P: Puzzle<State = S>>(
        &mut self,
        Guide {
            puzzle,
            heuristic,
            costs,
        }: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        direction: impl Direction<P>,
        id: Id,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        budget.expand()?;
        self.parents[self.batch.parents % MAX_PARENTS] = id;
        let parent = *self.store.label(id);
        // A free move back may be a tie.
        let back = if self.ties.is_some() {
            NO_ID
        } else {
            parent.parent()
        };
        let has_memo = size_of::<Memo>() > 0;
        self.batch.list(
            (puzzle, direction, costs.metric(), has_memo),
            &self.store,
            [id, back],
            budget,
            #[inline(always)]
            move |from, mv, child, length| {
                let g = costs.add(parent.g, length)?;
                let mut memo = parent.memo;
                match mv {
                    Some(mv) => heuristic.update(puzzle, &mut memo, from, mv, child),
                    None if has_memo => memo = heuristic.memo(puzzle, child),
                    None => {}
                }
                Some(Label { g, link: id, memo })
            },
        )
    }

    /// Whether some children have been listed and not yet relaxed.
    #[inline]
    pub(crate) fn is_waiting(&self) -> bool {
        self.batch.parents > 0
    }

    /// Whether the children that have been listed should wait for those of the next state in `open`. In a
    /// search too large for the cache, equally good states do that, so that their cache misses overlap.
    #[inline]
    pub(crate) fn can_wait(&self, open: &Queue, budget: &Budget) -> bool {
        (open.len() >= CACHED_OPEN || self.store.len() >= CACHED_STATES)
            && self.batch.parents < batch_size(&self.store)
            && budget.counts.expanded / WIDE > budget.bound
            && open
                .tied()
                .is_some_and(|next| self.store.label(next).is_open())
    }

    /// Stores each listed child that is new, and gives a known one this way if it is cheaper. Both are
    /// handed to `open`. The first child comes last, so that a queue gives it first among equals.
    #[inline(always)]
    pub(crate) fn relax<P: Puzzle<State = S>>(
        &mut self,
        Guide {
            puzzle,
            heuristic,
            costs,
        }: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        budget: &mut Budget,
        mut open: impl FnMut(&Labelled<S, Memo>, Opened, &mut Budget) -> Result<(), Limit>,
    ) -> Result<(), Stop> {
        let Self {
            store,
            batch,
            nearest,
            ties,
            ..
        } = self;
        batch.drain::<true, _>(
            puzzle,
            store,
            budget,
            #[inline(always)]
            |store, Child { state, key, way }, budget| {
                let Label { g, link, mut memo } = way;
                let (id, h, was_closed) =
                    match store.entry(puzzle, key, &state, &mut budget.memory)? {
                        Entry::New(vacancy) => {
                            if size_of::<Memo>() > 0 {
                                heuristic.prepare(puzzle, &mut iter::once((&mut memo, Cost::MAX)));
                            }
                            let h = heuristic.estimate(puzzle, &state, &memo);
                            let node = (state, Label { g, link, memo });
                            (
                                store.insert(puzzle, vacancy, node, &mut budget.memory)?,
                                h,
                                false,
                            )
                        }
                        Entry::Known(id, known) if costs.is_shorter(g, known.g) => {
                            let memo = known.memo;
                            *store.label_mut(id) = Label { g, link, memo };
                            (
                                id,
                                heuristic.estimate(puzzle, &state, &memo),
                                !known.is_open(),
                            )
                        }
                        Entry::Known(id, known) => {
                            if let Some(ties) = ties
                                && !costs.is_shorter(known.g, g)
                            {
                                note_tie(ties, (id, link, g), &mut budget.memory)?;
                            }
                            return Ok(());
                        }
                    };
                if (h, g) < (nearest.0, nearest.1) {
                    *nearest = (h, g, id);
                }
                Ok(open(
                    store,
                    Opened {
                        id,
                        g,
                        h,
                        was_closed,
                    },
                    budget,
                )?)
            },
        )
    }

    /// Opens the states again whose children a limit kept from being relaxed.
    pub(crate) fn abandon_batch(&mut self, memory: &mut Memory) {
        for place in 0..self.batch.parents {
            self.reopen(self.parents[place]);
        }
        self.batch.clear(memory);
    }
}

/// What no state is nearer than if nobody will ask, so that the test for one is always false and predicted.
fn no_nearest(budget: &Budget) -> (Cost, Cost, Id) {
    (if budget.wants_nearest { Cost::MAX } else { 0 }, 0, NO_ID)
}

#[cold]
fn note_tie(
    ties: &mut Arena<(Id, Id, Cost)>,
    tie: (Id, Id, Cost),
    memory: &mut Memory,
) -> Result<(), Limit> {
    ties.push(tie, memory)
}
