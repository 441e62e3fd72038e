//! The cheapest known way to each state seen, as A* and its relatives keep it.

use super::explorer::{Child, Edge, Explorer};
use crate::budget::{Budget, Ceiling};
use crate::collections::{Id, NO_ID, Store};
use crate::engine::edges::stored_form;
use crate::{Cost, Heuristic, Limit, Puzzle};

/// The bit of a link that marks a state as closed.
const CLOSED: u32 = !NO_ID;

/// Packed, so that no padding comes between the state and the cost.
#[derive(Clone, Copy)]
#[repr(Rust, packed(2))]
pub(crate) struct Label<Memo> {
    /// The cost of the way from the root.
    pub cost: Cost,
    /// The parent on that way, and whether the state has been expanded at this cost. Queues keep
    /// outdated entries, and that bit exposes them.
    link: u32,
    pub memo: Memo,
}

pub(crate) type Tree<P, Memo> = Explorer<P, Label<Memo>>;

/// A state that is new, or was dearer before. It is now open.
#[derive(Clone, Copy)]
pub(crate) struct Improved {
    pub id: Id,
    pub cost: Cost,
    pub estimate: Cost,
    pub was_closed: bool,
}

impl<Memo: Copy> Label<Memo> {
    #[inline(always)]
    pub(crate) fn parent(&self) -> Id {
        self.link & !CLOSED
    }

    #[inline(always)]
    pub(crate) fn is_open(&self) -> bool {
        self.link & CLOSED == 0
    }

    /// The label of a child by this `edge`, but for its memo. `None` if its cost overflows.
    #[inline(always)]
    pub(crate) fn extended<M: Copy>(self, edge: Edge<M>, ceiling: &mut Ceiling) -> Option<Self> {
        let Some(cost) = self.cost.checked_add(edge.length) else {
            ceiling.drop_path();
            return None;
        };
        Some(Self {
            cost,
            link: edge.parent,
            memo: self.memo,
        })
    }

    /// Marks the state as expanded, and says whether it was open.
    #[inline(always)]
    pub(crate) fn close(&mut self) -> bool {
        let was_open = self.is_open();
        self.link |= CLOSED;
        was_open
    }

    pub(crate) fn reopen(&mut self) {
        self.link &= !CLOSED;
    }
}

impl<P: Puzzle, Memo: Copy> Tree<P, Memo> {
    /// Adds an open root, unless it has been seen.
    pub(crate) fn plant(
        &mut self,
        puzzle: &P,
        heuristic: &(impl Heuristic<P, Memo = Memo> + ?Sized),
        root: &P::State,
        budget: &mut Budget,
    ) -> Result<Improved, Limit> {
        let state = stored_form(puzzle, root).into_owned();
        let (cost, link, memo) = (0, NO_ID, heuristic.memo(puzzle, &state));
        let estimate = heuristic.estimate(puzzle, &state, &memo);
        let id = self
            .add_root(puzzle, state, Label { cost, link, memo }, budget)?
            .id;
        Ok(Improved {
            id,
            cost,
            estimate,
            was_closed: false,
        })
    }

    /// The states from this one to its root.
    pub(crate) fn path_to_root(&self, id: Id) -> Vec<&P::State> {
        path_to_root(&self.store, id, Label::parent)
    }
}

/// The states from this one to its root, by the `parent` in each label.
pub(crate) fn path_to_root<S: Clone + Eq + std::hash::Hash, L>(
    store: &Store<S, L>,
    mut id: Id,
    parent: impl Fn(&L) -> Id,
) -> Vec<&S> {
    let mut path = Vec::with_capacity(32);
    while let Some(state) = store.get(id) {
        path.push(state);
        id = parent(store.label(id));
    }
    path
}

/// Keeps the way to `child` if it is the cheapest so far, and gives a new state its memo.
#[inline(always)]
pub(crate) fn relax<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    heuristic: &H,
    store: &mut Store<P::State, Label<H::Memo>>,
    child: &Child<P, Label<H::Memo>>,
) -> Option<Improved> {
    let (id, mut label, mut was_closed) = (child.seen.id, child.label, false);
    if !child.seen.is_new {
        let known = store.label_mut(id);
        if label.cost >= known.cost {
            return None;
        }
        (label.memo, was_closed) = (known.memo, !known.is_open());
        *known = label;
    }
    let (mut memo, state) = (
        label.memo,
        child
            .states
            .map_or_else(|| store.state(id), |states| states[1]),
    );
    let needs_memo = child.seen.is_new && size_of::<H::Memo>() > 0;
    if needs_memo {
        match child.edge.mv {
            Some(mv) => {
                let from = child
                    .states
                    .map_or_else(|| store.state(child.edge.parent), |states| states[0]);
                heuristic.update(puzzle, &mut memo, from, mv, state);
            }
            None => memo = heuristic.memo(puzzle, state),
        }
        heuristic.prepare(puzzle, &mut std::iter::once((&mut memo, Cost::MAX)));
    }
    let estimate = heuristic.estimate(puzzle, state, &memo);
    if needs_memo {
        store.label_mut(id).memo = memo;
    }
    Some(Improved {
        id,
        cost: label.cost,
        estimate,
        was_closed,
    })
}

/// The state with the lowest estimate so far.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    estimate: Cost,
    id: Id,
}

impl Nearest {
    pub(crate) const NONE: Self = Self {
        estimate: Cost::MAX,
        id: NO_ID,
    };

    #[inline(always)]
    pub(crate) fn offer(&mut self, id: Id, estimate: Cost) {
        if estimate < self.estimate {
            *self = Self { estimate, id };
        }
    }

    pub(crate) fn get(self) -> Option<Id> {
        (self.id != NO_ID).then_some(self.id)
    }
}

/// The heuristic that makes A* Dijkstra's algorithm.
#[derive(Clone, Copy)]
pub(crate) struct Zero;

impl<P: Puzzle> Heuristic<P> for Zero {
    type Memo = ();

    #[inline(always)]
    fn memo(&self, _: &P, _: &P::State) {}

    #[inline(always)]
    fn estimate(&self, _: &P, _: &P::State, (): &()) -> Cost {
        0
    }
}
