//! Where the moves into an entry come from.

use std::ops::ControlFlow;

use crate::budget::{Budget, Memory};
use crate::collections::Id;
use crate::engine::moves::{Direction, Forward};
use crate::error::Limit;
use crate::puzzle::{Cost, Puzzle};
use crate::tables::distance::Graph;
use crate::tables::pattern::BuildError;
use crate::tables::pattern::graph::RankedGraph;
use crate::tables::pattern::jobs::Pacer;
use crate::tables::rank::Ranking;

/// The most that recorded moves take, which is enough for a grid of 1,900 × 1,900.
const MAX_RECORDED_BYTES: usize = 256 << 20;
/// Recording leaves room to widen the table from 32 bits an entry to 64.
const WIDENING_BYTES: usize = size_of::<u32>() + size_of::<u64>();

pub(in crate::tables::pattern) enum MovesInto<E> {
    /// The puzzle lists them.
    Listed(E),
    /// All its moves were written down.
    Recorded(Box<Graph>),
}

#[expect(clippy::cast_possible_truncation, reason = "no more can be recorded")]
fn id(index: usize) -> Id {
    index as Id
}

impl<E> MovesInto<E> {
    /// Writes down every move, and says how many bytes that takes, unless there is no room.
    pub(super) fn record<P: Puzzle + Sync, R: Ranking<Item = P::State> + Sync>(
        graph: RankedGraph<P, R>,
        budget: &Budget,
        report: impl Fn() -> Result<(), Limit>,
    ) -> Result<Option<(Self, usize)>, BuildError> {
        let kept_free = graph.count().saturating_mul(WIDENING_BYTES);
        let room = budget.memory.left().saturating_sub(kept_free);
        let mut memory = Memory::new(room.min(MAX_RECORDED_BYTES));
        let mut moves = Graph::default();
        let mut added = (0..graph.count()).try_for_each(|_| moves.add_state(&mut memory));
        let mut pacer = Pacer::new(&budget.watch);
        for source in 0..graph.count() {
            if added.is_err() {
                break;
            }
            pacer.tick(&report)?;
            graph.each(Forward, &graph.state(source), |target, cost| {
                added = added
                    .and_then(|()| moves.add_edge([source, target].map(id), cost, &mut memory));
                ControlFlow::Continue(())
            })?;
        }
        Ok(added
            .is_ok()
            .then(|| (Self::Recorded(Box::new(moves)), memory.held())))
    }

    /// Calls `visit` with the source and the cost of each move into the entry `target`.
    #[inline]
    pub(super) fn each<P: Puzzle + Sync, R: Ranking<Item = P::State> + Sync>(
        &self,
        graph: RankedGraph<P, R>,
        target: usize,
        mut visit: impl FnMut(usize, Cost),
    ) -> Result<(), BuildError>
    where
        E: Direction<P>,
    {
        match self {
            Self::Listed(edges) => graph.each(*edges, &graph.state(target), |source, cost| {
                visit(source, cost);
                ControlFlow::Continue(())
            }),
            Self::Recorded(moves) => {
                for (source, cost) in moves.edges_into(id(target)) {
                    visit(source as usize, cost);
                }
                Ok(())
            }
        }
    }
}
