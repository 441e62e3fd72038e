//! The cheapest known way to each state seen, and the one relaxation that A* and its relatives share.
//!
//! As in the textbook, `g` is the cost of the way from a root, and `h` the estimate of the rest.

use std::{hash::Hash, iter, task::Poll};

use super::edges::{Edges, stored_form};
use super::explorer::{Child, Explorer};
use super::guide::Guide;
use super::measure::Measure;
use crate::budget::{Budget, Memory};
use crate::collections::{Arena, Entry, Id, NO_ID, Queue, Recall, Store};
use crate::{Cost, Heuristic, Limit, Puzzle};

/// The bit of a link that marks a state as closed.
const CLOSED: u32 = !NO_ID;
/// A search that expands fewer states than this for each unit of cost heads straight for the goal, and
/// would waste most of a batch.
const WIDE: u64 = 4;

/// Most paths have no more states, and so take one allocation.
const USUAL_PATH: usize = 32;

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

/// The way to a child.
pub(crate) struct Edge<Mv, Memo> {
    parent: Id,
    g: Cost,
    /// The parent's.
    memo: Memo,
    /// The move, if a memo needs it.
    mv: Option<Mv>,
}

type ChildOf<P, Memo> = Child<<P as Puzzle>::State, Edge<<P as Puzzle>::Move, Memo>>;

/// A root, or a child that has been looked up.
#[derive(Clone, Copy)]
pub(crate) struct Relaxed {
    pub id: Id,
    pub parent: Id,
    pub g: Cost,
    /// The estimate, if this way is the cheapest so far. The state is then open.
    pub h: Option<Cost>,
    pub was_closed: bool,
    is_tie: bool,
}

impl Relaxed {
    /// A state that is open at these costs.
    pub(crate) fn open(id: Id, g: Cost, h: Cost) -> Self {
        Self {
            id,
            parent: NO_ID,
            g,
            h: Some(h),
            was_closed: false,
            is_tie: false,
        }
    }
}

pub(crate) struct Tree<S, Mv, Memo> {
    pub seen: Explorer<S, Label<Memo>, Edge<Mv, Memo>>,
    /// `None` unless all the cheapest ways are wanted.
    pub ties: Option<Ties>,
}

/// Each is a state, a further parent, and `g` by that parent.
type Ties = Arena<(Id, Id, Cost)>;

/// The states of a [`Tree`].
pub(crate) type Labelled<S, Memo> = Store<S, Label<Memo>>;

impl<S: Clone + Eq + Hash, Mv: Copy, Memo: Copy> Tree<S, Mv, Memo> {
    pub(crate) fn new(puzzle: &impl Puzzle<State = S>) -> Self {
        Self {
            seen: Explorer::new(puzzle, Recall::Number),
            ties: None,
        }
    }

    #[inline]
    pub(crate) fn store(&self) -> &Labelled<S, Memo> {
        &self.seen.store
    }

    /// Adds an open root, unless it has been seen.
    pub(crate) fn plant<P: Puzzle<State = S>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl Measure>,
        root: &S,
        budget: &mut Budget,
    ) -> Result<Relaxed, Limit> {
        let state = stored_form(guide.puzzle, root).into_owned();
        let memo = guide.heuristic.memo(guide.puzzle, &state);
        let h = guide.heuristic.estimate(guide.puzzle, &state, &memo);
        let label = Label {
            g: 0,
            link: NO_ID,
            memo,
        };
        let seen = self.seen.add_root(guide.puzzle, state, label, budget)?;
        Ok(Relaxed {
            h: seen.is_new.then_some(h),
            ..Relaxed::open(seen.id, 0, h)
        })
    }

    /// Closes a state that a queue gave, and gives its `g`. `None` if the entry was outdated.
    #[inline]
    pub(crate) fn close(&mut self, id: Id) -> Option<Cost> {
        let label = self.seen.store.label_mut(id);
        if !label.is_open() {
            return None;
        }
        label.link |= CLOSED;
        Some(label.g)
    }

    /// Relaxes the way to each neighbour of a state, and shows that to `visit`: now, or else at the next
    /// [`flush`](Self::flush).
    #[inline(always)]
    pub(crate) fn expand<P: Puzzle<State = S, Move = Mv>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl Measure>,
        edges: impl Edges<P>,
        parent: Id,
        budget: &mut Budget,
        visit: impl FnMut(&Labelled<S, Memo>, Relaxed, &mut Budget) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        let label = *self.seen.store.label(parent);
        // A free move back may be a tie.
        let back = if self.ties.is_some() {
            NO_ID
        } else {
            label.parent()
        };
        let way = move |mv, length, budget: &mut Budget| {
            let g = guide.measure.join(label.g, length, &mut budget.ceiling)?;
            let mv = if size_of::<Memo>() > 0 { mv } else { None };
            Some(Edge {
                parent,
                g,
                memo: label.memo,
                mv,
            })
        };
        let insert = relaxing(guide, edges, &mut self.ties, visit);
        self.seen
            .expand(guide.puzzle, edges, [parent, back], budget, way, insert)
    }

    /// Whether the neighbours that wait should wait for those of the next state in `open` too. Only
    /// equally good states share a batch.
    #[inline]
    pub(crate) fn can_wait(&self, open: &Queue, budget: &Budget) -> bool {
        let is_wide = self.seen.is_large()
            && self.seen.has_room_in_batch()
            && budget.counts.expanded / WIDE > budget.bound;
        is_wide
            && open
                .tied()
                .inspect(|&next| self.seen.store.prefetch(next))
                .is_some()
    }

    /// Relaxes the ways to the neighbours that wait, and shows each to `visit`.
    #[inline(always)]
    pub(crate) fn flush<P: Puzzle<State = S, Move = Mv>>(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl Measure>,
        edges: impl Edges<P>,
        budget: &mut Budget,
        visit: impl FnMut(&Labelled<S, Memo>, Relaxed, &mut Budget) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        self.seen.flush(
            guide.puzzle,
            budget,
            relaxing(guide, edges, &mut self.ties, visit),
        )
    }

    /// Ready when the step allows another expansion, and the store has room for it.
    #[inline]
    pub(crate) fn ready(
        &mut self,
        puzzle: &impl Puzzle<State = S>,
        budget: &mut Budget,
    ) -> Poll<Result<(), Limit>> {
        self.seen.ready(puzzle, budget)
    }

    /// Opens the states again whose neighbours a limit kept from being relaxed.
    pub(crate) fn abandon_batch(&mut self, memory: &mut Memory) {
        for id in self.seen.abandon_batch(memory) {
            self.reopen(id);
        }
    }

    /// Marks a state as open. It is not queued.
    pub(crate) fn reopen(&mut self, id: Id) {
        self.seen.store.label_mut(id).link &= !CLOSED;
    }

    /// The numbers of the states from its root to this one.
    pub(crate) fn ids_to(&self, mut id: Id) -> Vec<Id> {
        let mut path = Vec::with_capacity(USUAL_PATH);
        while id != NO_ID {
            path.push(id);
            id = self.store().label(id).parent();
        }
        path.reverse();
        path
    }

    /// The states from its root to this one.
    pub(crate) fn path_to(&self, id: Id) -> Vec<&S> {
        path_to(self.store(), id, Label::parent)
    }
}

/// What a tree does with each child: it is relaxed, noted if it ties, and shown to `visit`.
#[expect(
    clippy::type_complexity,
    reason = "a closure's signature can have no alias"
)]
#[inline(always)]
fn relaxing<P: Puzzle, H: Heuristic<P> + ?Sized>(
    guide: Guide<P, H, impl Measure>,
    edges: impl Edges<P>,
    ties: &mut Option<Ties>,
    mut visit: impl FnMut(&Labelled<P::State, H::Memo>, Relaxed, &mut Budget) -> Result<(), Limit>,
) -> impl FnMut(
    &mut Labelled<P::State, H::Memo>,
    ChildOf<P, H::Memo>,
    Option<&P::State>,
    &mut Budget,
) -> Result<(), Limit> {
    #[inline(always)]
    move |store, child, from, budget| {
        let child = relax(guide, edges, store, child, from, &mut budget.memory)?;
        if child.h.is_none()
            && let Some(ties) = ties
        {
            rarely();
            if child.is_tie {
                note_tie(ties, (child.id, child.parent, child.g), &mut budget.memory)?;
            }
        }
        visit(store, child, budget)
    }
}

/// Not generic, so that it is compiled once.
fn note_tie(ties: &mut Ties, tie: (Id, Id, Cost), memory: &mut Memory) -> Result<(), Limit> {
    ties.push(tie, memory)
}

/// Marks a branch that most searches never take, so that they do not work out what it needs.
#[cold]
#[inline]
fn rarely() {}

/// Stores a child that is new, or gives a known one this way if it is cheaper.
#[inline(always)]
fn relax<P: Puzzle, H: Heuristic<P> + ?Sized>(
    Guide {
        puzzle,
        heuristic,
        measure,
    }: Guide<P, H, impl Measure>,
    edges: impl Edges<P>,
    store: &mut Labelled<P::State, H::Memo>,
    Child { state, key, way }: ChildOf<P, H::Memo>,
    from: Option<&P::State>,
    memory: &mut Memory,
) -> Result<Relaxed, Limit> {
    let Edge {
        parent,
        g,
        mut memo,
        mv,
    } = way;
    let (id, known) = match store.entry(puzzle, key, &state, memory)? {
        Entry::Known(id, known) => (id, known),
        Entry::New(vacancy) => {
            if size_of::<H::Memo>() > 0 {
                let from = from.unwrap_or_else(|| store.state(parent));
                match mv.and_then(|mv| edges.move_to(puzzle, from, &state, mv)) {
                    Some(mv) => heuristic.update(puzzle, &mut memo, from, mv, &state),
                    None => memo = heuristic.memo(puzzle, &state),
                }
                heuristic.prepare(puzzle, &mut iter::once((&mut memo, Cost::MAX)));
            }
            let h = heuristic.estimate(puzzle, &state, &memo);
            let label = Label {
                g,
                link: parent,
                memo,
            };
            let id = store.insert(puzzle, vacancy, (state, label), memory)?;
            return Ok(Relaxed {
                parent,
                ..Relaxed::open(id, g, h)
            });
        }
    };
    let mut child = Relaxed {
        id,
        parent,
        g,
        h: None,
        was_closed: false,
        is_tie: g == known.g,
    };
    if measure.is_shorter(g, known.g) {
        let memo = known.memo;
        *store.label_mut(id) = Label {
            g,
            link: parent,
            memo,
        };
        child.was_closed = !known.is_open();
        child.h = Some(heuristic.estimate(puzzle, &state, &memo));
    }
    Ok(child)
}

/// The states from its root to this one, by the `parent` in each label.
pub(crate) fn path_to<S: Eq + Hash, L>(
    store: &Store<S, L>,
    mut id: Id,
    parent: impl Fn(&L) -> Id,
) -> Vec<&S> {
    let mut path = Vec::with_capacity(USUAL_PATH);
    while id != NO_ID {
        let (state, label) = store.node(id);
        path.push(state);
        id = parent(label);
    }
    path.reverse();
    path
}
