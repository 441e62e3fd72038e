//! The cheapest known way to each state seen, and the one relaxation that A* and its relatives share.
//!
//! As in the textbook, `g` is the cost of the way from a root, and `h` the estimate of the rest.

use std::{hash::Hash, iter};

use super::batch::{Batch, Child, Listing, MAX_PARENTS, batch_size, fits_registers, is_cached};
use super::guide::{CostModel, Guide};
use super::moves::{Direction, stored_form};
use crate::budget::{Budget, Memory, Stop};
use crate::collections::{Arena, Entry, Id, NO_ID, Queue, Store};
use crate::error::Limit;
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};

/// The bit of a link that marks a state as closed.
const CLOSED: u32 = !NO_ID;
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

/// When the children of a state are looked up. It changes only the speed, and the order of ties.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Plan {
    AtOnce,
    /// When all have been listed.
    Batch,
    /// With those of the next state, which is certain to be open and as good as this one.
    Wait,
}

/// A state, a further parent, and `g` by that parent.
type Ties = Arena<(Id, Id, Cost)>;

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
    /// `None` unless all the cheapest ways are wanted.
    pub ties: Option<Ties>,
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
    pub(crate) fn pause_or_make_room(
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

    /// Plans an expansion that waits for no other.
    #[inline]
    pub(crate) fn plan_alone(&self) -> Plan {
        if const { fits_registers::<S>() } && is_cached(&self.store) {
            Plan::AtOnce
        } else {
            Plan::Batch
        }
    }

    /// Plans the expansion of the state that `open` has just given.
    #[inline(always)]
    pub(crate) fn plan(&self, open: &Queue, budget: &Budget) -> Plan {
        if is_cached(&self.store) {
            self.plan_alone()
        } else {
            self.plan_beyond_cache(open, budget)
        }
    }

    fn plan_beyond_cache(&self, open: &Queue, budget: &Budget) -> Plan {
        let is_wide = budget.counts.expanded / WIDE > budget.bound;
        if !is_wide || self.batch.parents + 1 >= batch_size(&self.store) {
            return Plan::Batch;
        }
        let mut tied = open.tied();
        let next = tied.next();
        tied.next().inspect(|&after| self.store.prefetch(after));
        if next.is_some_and(|next| self.store.label(next).is_open()) {
            Plan::Wait
        } else {
            Plan::Batch
        }
    }

    /// Counts an expansion of a state. Each of its neighbours that is new is stored, and a known one gets the way
    /// through this state if that is cheaper. Both are handed to `open`.
    #[inline(always)]
    pub(crate) fn expand<P: Puzzle<State = S>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        direction: impl Direction<P>,
        (id, plan): (Id, Plan),
        budget: &mut Budget,
        open: impl FnMut(&Labelled<S, Memo>, Opened, &mut Budget) -> Result<(), Limit>,
    ) -> Result<(), Stop> {
        let Guide {
            puzzle,
            heuristic,
            costs,
        } = guide;
        budget.expand()?;
        let parent = *self.store.label(id);
        // A free move back may be a tie.
        let back = if self.ties.is_some() {
            NO_ID
        } else {
            parent.parent()
        };
        let with_moves = size_of::<Memo>() > 0;
        let listing = Listing {
            puzzle,
            direction,
            metric: costs.metric(),
            with_moves,
        };
        let label = {
            #[inline(always)]
            move |from: &S, mv, child: &S, length| {
                let g = costs.add(parent.g, length)?;
                let mut memo = parent.memo;
                match mv {
                    Some(mv) => heuristic.update(puzzle, &mut memo, from, mv, child),
                    None if with_moves => memo = heuristic.memo(puzzle, child),
                    None => {}
                }
                Some(Label { g, link: id, memo })
            }
        };
        if const { fits_registers::<S>() } && plan == Plan::AtOnce {
            let relax = relaxation(guide, &mut self.nearest, &mut self.ties, open);
            let relaxed = listing.insert_at_once(&mut self.store, [id, back], budget, label, relax);
            return relaxed.inspect_err(|_| self.reopen(id));
        }
        self.parents[self.batch.parents % MAX_PARENTS] = id;
        self.batch
            .list(listing, &self.store, [id, back], budget, label)?;
        if plan == Plan::Wait {
            Ok(())
        } else {
            self.flush(guide, budget, open)
        }
    }

    /// Whether the children of some state still [wait](Plan::Wait).
    #[inline]
    pub(crate) fn is_waiting(&self) -> bool {
        self.batch.parents > 0
    }

    /// Ends the expansions whose children wait.
    // Out of line, it leaves the registers to the loop of a small search.
    #[inline(never)]
    pub(crate) fn flush<P: Puzzle<State = S>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        budget: &mut Budget,
        open: impl FnMut(&Labelled<S, Memo>, Opened, &mut Budget) -> Result<(), Limit>,
    ) -> Result<(), Stop> {
        let relax = relaxation(guide, &mut self.nearest, &mut self.ties, open);
        self.batch
            .drain(guide.puzzle, &mut self.store, budget, relax)
    }

    /// Opens the states again whose children a limit kept from being relaxed.
    pub(crate) fn abandon_batch(&mut self, memory: &mut Memory) {
        for place in 0..self.batch.parents {
            self.reopen(self.parents[place]);
        }
        self.batch.clear(memory);
    }
}

/// What a tree does with each child: it is stored if it is new, or gets this way if that is cheaper, and is then
/// handed to `open`.
#[expect(
    clippy::type_complexity,
    reason = "a closure's signature can have no alias"
)]
#[inline(always)]
fn relaxation<S: Eq + Hash, Memo: Copy, P: Puzzle<State = S>>(
    Guide {
        puzzle,
        heuristic,
        costs,
    }: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
    nearest: &mut (Cost, Cost, Id),
    ties: &mut Option<Ties>,
    mut open: impl FnMut(&Labelled<S, Memo>, Opened, &mut Budget) -> Result<(), Limit>,
) -> impl FnMut(&mut Labelled<S, Memo>, Child<S, Label<Memo>>, &mut Budget) -> Result<(), Stop> {
    #[inline(always)]
    move |store, Child { state, key, way }, budget| {
        let Label { g, link, mut memo } = way;
        let (id, h, was_closed) = match store.entry(puzzle, key, &state, &mut budget.memory)? {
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
                if let Some(ties) = ties {
                    note_tie(ties, costs, (id, link, g), known.g, &mut budget.memory)?;
                }
                return Ok(());
            }
        };
        if h <= nearest.0 && (h, g) < (nearest.0, nearest.1) {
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
    }
}

/// What no state is nearer than if nobody will ask, so that the test for one is always false and predicted.
fn no_nearest(budget: &Budget) -> (Cost, Cost, Id) {
    (if budget.wants_nearest { Cost::MAX } else { 0 }, 0, NO_ID)
}

/// Notes a way to a state if it ties with the `known` one.
#[cold]
#[inline(never)]
fn note_tie(
    ties: &mut Ties,
    costs: impl CostModel,
    way: (Id, Id, Cost),
    known: Cost,
    memory: &mut Memory,
) -> Result<(), Limit> {
    if costs.is_shorter(known, way.2) {
        return Ok(());
    }
    ties.push(way, memory)
}
