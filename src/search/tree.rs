//! The cheapest known way to each state seen, as A* and its relatives keep it.

use super::bfs::path_to_root;
use super::explorer::{Child, Edge, Explorer};
use crate::budget::{Budget, Ceiling};
use crate::collections::{Id, NO_ID, Store};
use crate::edges::stored_form;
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

/// What came of a way to a state.
#[derive(Clone, Copy)]
pub(crate) struct Relaxed {
    pub id: Id,
    /// The cost of that way.
    pub cost: Cost,
    /// Whether the state is new or was dearer before. It is then open.
    pub is_better: bool,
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
    ) -> Result<Relaxed, Limit> {
        let state = stored_form(puzzle, root).into_owned();
        let label = Label {
            cost: 0,
            link: NO_ID,
            memo: heuristic.memo(puzzle, &state),
        };
        let seen = self.add_root(puzzle, state, label, budget)?;
        Ok(Relaxed {
            id: seen.id,
            cost: 0,
            is_better: seen.is_new,
            was_closed: false,
        })
    }

    /// The states from this one to its root.
    pub(crate) fn path_to_root(&self, id: Id) -> Vec<&P::State> {
        path_to_root(&self.store, id, Label::parent)
    }
}

/// Keeps the way to `child` if it is the cheapest so far, and gives a new state its memo.
#[inline(always)]
pub(crate) fn relax<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    heuristic: &H,
    store: &mut Store<P::State, Label<H::Memo>>,
    Child {
        edge,
        from,
        seen,
        label,
    }: Child<P, Label<H::Memo>>,
) -> Relaxed {
    let (
        id,
        Label {
            cost,
            link,
            mut memo,
        },
    ) = (seen.id, label);
    let (mut is_better, mut was_closed) = (true, false);
    if !seen.is_new {
        let known = store.label_mut(id);
        (is_better, was_closed) = (cost < known.cost, !known.is_open());
        if is_better {
            (known.cost, known.link) = (cost, link);
        }
    } else if size_of::<H::Memo>() > 0 {
        match edge.mv {
            Some(mv) => {
                let from = from.unwrap_or_else(|| store.state(link));
                heuristic.update(puzzle, &mut memo, from, mv, store.state(id));
            }
            None => memo = heuristic.memo(puzzle, store.state(id)),
        }
        heuristic.prepare(puzzle, &mut std::iter::once((&mut memo, Cost::MAX)));
        store.label_mut(id).memo = memo;
    }
    Relaxed {
        id,
        cost,
        is_better,
        was_closed,
    }
}

/// The estimate of a stored state.
#[inline(always)]
pub(crate) fn estimate<P: Puzzle, H: Heuristic<P> + ?Sized>(
    puzzle: &P,
    heuristic: &H,
    store: &Store<P::State, Label<H::Memo>>,
    id: Id,
) -> Cost {
    heuristic.estimate(puzzle, store.state(id), &{ store.label(id).memo })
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
