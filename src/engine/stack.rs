//! The stack of a depth-first search. It is explicit, so depth is limited by memory alone, and a search can
//! go on after a goal or a pause.
//!
//! Nodes are expanded a *batch* at a time, so that each step is a loop over independent nodes, and a
//! heuristic's table look-ups overlap. Each level holds the children of one batch from the level above.

use std::ops::Range;

use super::bounds::{Iteration, least};
use super::guide::{CostModel, Guide};
use super::node::{Node, NodeOf, Path, Stage, cut_off, generate};
use super::pruning::Pruning;
use crate::budget::{Budget, Memory, Stop};
use crate::collections::Ancestors;
use crate::error::Limit;
use crate::heuristic::Heuristic;
use crate::puzzle::{Cost, Puzzle};

/// The most that the nodes of a batch take, so that they and their children stay in the cache.
const BATCH_BYTES: usize = 8 << 10;
/// Fewer nodes would not overlap their misses, however large they are.
const MIN_FULL_BATCH: usize = 64;
const MIN_BATCH: usize = 4;
/// Learned pruning tells how many moves a node has. The look-ups of more children than this would
/// push each other out of the cache.
const LEARNED_CHILDREN: usize = 128;
/// A batch has one node for so many expansions of the last iteration, and so many bytes left.
const WORK_PER_NODE: u64 = 64;
const BYTES_PER_NODE: usize = 1 << 16;

struct Level {
    /// The part of `open` that has not been visited.
    unvisited: Range<usize>,
    /// The level's nodes end here.
    nodes_end: usize,
}

/// The node with the lowest `h` so far, and among those the lowest `g`. The path to it is copied only when it
/// is about to be overwritten, or a descent would take quadratic time.
struct Nearest<S> {
    h_and_g: (Cost, Cost),
    on_stack: Option<usize>,
    saved: Option<Path<S>>,
}

pub(crate) struct Stack<P: Puzzle, Memo> {
    pub pruning: Pruning,
    /// Only nodes whose `f` is at most this are pushed.
    pub bound: Cost,
    /// The least `f` of the others.
    pub next_bound: Option<Cost>,
    levels: Vec<Level>,
    /// The roots, and then the nodes of each level. Spent nodes stay, as places to write to.
    nodes: Vec<NodeOf<P, Memo>>,
    /// The numbers of the nodes that are within the bound, level by level. It is as long as `nodes`.
    open: Vec<u32>,
    /// The roots that this iteration has yet to push. The last root ends the range.
    roots_left: Range<usize>,
    /// How many nodes the last iteration expanded.
    last_work: u64,
    batch_size: usize,
    checks_cycles: bool,
    ancestors: Ancestors<P>,
    /// `None` if nobody will ask.
    nearest: Option<Nearest<P::State>>,
}

/// Setting out.
impl<P: Puzzle, Memo: Copy> Stack<P, Memo> {
    pub(crate) fn new(pruning: Pruning) -> Self {
        Self {
            pruning,
            bound: 0,
            next_bound: None,
            levels: Vec::new(),
            nodes: Vec::new(),
            open: Vec::new(),
            roots_left: 0..0,
            last_work: 0,
            batch_size: 1,
            checks_cycles: true,
            ancestors: Ancestors::new(),
            nearest: None,
        }
    }

    /// Makes it keep the [`path_to_nearest`](Self::path_to_nearest), which takes time.
    pub(crate) fn track_nearest(&mut self) {
        self.nearest = Some(Nearest {
            h_and_g: (Cost::MAX, 0),
            on_stack: None,
            saved: None,
        });
    }

    pub(crate) fn path_to_nearest(&self) -> Option<Path<P::State>> {
        let nearest = self.nearest.as_ref()?;
        let on_stack = nearest.on_stack.map(|node| Path::to(&self.nodes, node));
        on_stack.or_else(|| nearest.saved.clone())
    }

    /// Makes the `starts` the roots, unless they are already. It can pause between them, and notes the
    /// lowest of their estimates as the `next_bound`.
    pub(crate) fn add_roots(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        starts: &[P::State],
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        while let Some(start) = starts.get(self.roots_left.end) {
            let place = self.roots_left.end;
            take_root(place, budget)?;
            let memo = guide.heuristic.memo(guide.puzzle, start);
            let h = guide.heuristic.estimate(guide.puzzle, start, &memo);
            self.next_bound = least(self.next_bound, budget.ceiling.add_estimate(0, h));
            self.set_root(guide.puzzle, place, (start, memo, 0), &mut budget.memory)?;
            self.look_for_nearest(guide, place..place + 1);
            budget.hold(place + 1);
        }
        Ok(())
    }

    /// Makes a state, with its memo and the cost of reaching it, the last of the roots.
    pub(crate) fn set_root(
        &mut self,
        puzzle: &P,
        place: usize,
        (state, memo, g): (&P::State, Memo, Cost),
        memory: &mut Memory,
    ) -> Result<(), Limit> {
        let root = Node {
            state: state.clone(),
            memo,
            g,
            history: 0,
            parent: u32::try_from(place).map_err(|_| Limit::Memory)?,
            undo: None,
        };
        memory.charge(memory.passing_bytes(puzzle, &root.state))?;
        if let Some(old) = self.nodes.get_mut(place) {
            memory.refund(memory.passing_bytes(puzzle, &old.state));
            *old = root;
        } else {
            memory.push(&mut self.nodes, root)?;
            memory.push(&mut self.open, 0)?;
        }
        self.roots_left = 0..place + 1;
        Ok(())
    }

    /// Sets out from the roots again.
    pub(crate) fn restart(&mut self, puzzle: &P, iteration: Iteration, memory: &Memory) {
        let learned = self.pruning.learned();
        self.checks_cycles = puzzle.needs_cycle_check()
            && !learned.is_some_and(|learned| learned.replaces_cycle_check(iteration.last_work));
        // Checking for cycles needs a single path.
        self.batch_size = if self.checks_cycles {
            1
        } else {
            let moves = learned.map(|learned| learned.moves);
            batch_size(size_of::<NodeOf<P, Memo>>(), moves, iteration, memory)
        };
        self.bound = iteration.bound;
        self.next_bound = None;
        self.last_work = iteration.last_work;
        self.roots_left.start = 0;
        self.levels.clear();
    }

    /// Narrows a stack that has just restarted, from one root, to the subtree at the end of `path`.
    pub(crate) fn descend(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        path: &Path<P::State>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        self.push_roots(guide, budget)?;
        for Stage {
            state, g, history, ..
        } in &path.stages[1..]
        {
            // The bound may have fallen since the path was taken.
            if self.go_to_next(guide, budget)?.is_none() {
                break;
            }
            let mut children = self.expand(guide, 1, budget)?;
            let is_next = |node: &NodeOf<P, Memo>| {
                (&node.state, &node.g, &node.history) == (state, g, history)
            };
            let child = children.find(|&child| is_next(&self.nodes[child]));
            let child = child.ok_or(Stop::LostMove)?;
            self.push_within_bound(guide, child..child + 1, budget)?;
        }
        Ok(())
    }
}

/// Walking.
impl<P: Puzzle, Memo: Copy> Stack<P, Memo> {
    /// Goes to the next node that is not on its own path, and gives its depth. It pauses if the step is over.
    #[inline]
    pub(crate) fn go_to_next(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        budget: &mut Budget,
    ) -> Result<Option<usize>, Stop> {
        loop {
            match self.levels.last() {
                None if self.roots_left.is_empty() => return Ok(None),
                None => self.push_roots(guide, budget)?,
                Some(level) if level.unvisited.is_empty() => _ = self.levels.pop(),
                Some(level) => {
                    budget.pause()?;
                    let depth = self.levels.len() - 1;
                    if !(guide.puzzle.needs_cycle_check() && self.checks_cycles) {
                        return Ok(Some(depth));
                    }
                    let state = &self.nodes[self.open[level.unvisited.start] as usize].state;
                    if self
                        .ancestors
                        .enter(guide.puzzle, state, depth, &mut budget.memory)?
                    {
                        return Ok(Some(depth));
                    }
                    self.pop(1);
                }
            }
        }
    }

    /// The states of the next batch: some siblings and cousins, in move order.
    #[inline]
    pub(crate) fn next_batch(&self) -> impl Iterator<Item = &P::State> {
        let level = &self.levels[self.levels.len() - 1];
        let mut open = &self.open[level.unvisited.clone()];
        // A short remainder joins the batch.
        if open.len() >= 2 * self.batch_size {
            open = &open[..self.batch_size];
        }
        open.iter().map(|&node| &self.nodes[node as usize].state)
    }

    /// Takes the next node, and gives the path to it.
    pub(crate) fn pop_path(&mut self) -> Path<P::State> {
        let place = self.pop(1).start;
        Path::to(&self.nodes, self.open[place] as usize)
    }

    /// Takes the next `count` nodes, and gives the numbers of their children.
    #[inline]
    pub(crate) fn expand(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        count: usize,
        budget: &mut Budget,
    ) -> Result<Range<usize>, Limit> {
        let puzzle = guide.puzzle;
        let batch = self.pop(count);
        let first = self.levels[self.levels.len() - 1].nodes_end;
        if self.nearest.is_some() {
            self.save_nearest(first);
        }
        loop {
            let (parents, room) = self.nodes.split_at_mut(first);
            let batch = &self.open[batch.clone()];
            let written = match &self.pruning {
                Pruning::Off => {
                    let moves = |state, _| puzzle.moves(state).into_iter().map(|mv| (mv, 0));
                    generate(guide, moves, batch, parents, room, budget)
                }
                Pruning::ByPuzzle => {
                    let moves = |state, history| puzzle.pruned_moves(state, history);
                    generate(guide, moves, batch, parents, room, budget)
                }
                Pruning::Learned(learned) => {
                    let moves = |state, history| learned.keep(history, puzzle.moves(state));
                    generate(guide, moves, batch, parents, room, budget)
                }
            };
            if let Some(count) = written {
                budget.counts.generated += count as u64;
                budget.hold(first + count);
                budget.memory.check()?;
                return Ok(first..first + count);
            }
            self.make_room(puzzle, &mut budget.memory)?;
        }
    }

    /// Pushes those `children` whose `f` is within the bound, and notes the least `f` of the others.
    #[inline]
    pub(crate) fn push_within_bound(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        children: Range<usize>,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        // Finding the nearest node takes whole estimates.
        let bound = self.nearest.as_ref().map_or(self.bound, |_| Cost::MAX);
        let nodes = self.nodes[children.clone()].iter_mut();
        let mut memos = nodes.map(|child| (&mut child.memo, bound.saturating_sub(child.g)));
        guide.heuristic.prepare(guide.puzzle, &mut memos);
        if self.nearest.is_some() {
            self.look_for_nearest(guide, children.clone());
        }
        let place = self.levels[self.levels.len() - 1].unvisited.end;
        self.push_level(guide, children.clone(), place, children.end, budget)
    }

    /// Pushes those of the next batch of roots that are within the bound.
    #[inline(never)]
    fn push_roots(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        let first = self.roots_left.start;
        for place in self.roots_left.clone().take(self.batch_size) {
            match take_root(place, budget) {
                Err(Stop::Paused) if place > first => break,
                taken => taken?,
            }
            let root = &mut self.nodes[place];
            root.history = match self.pruning {
                Pruning::ByPuzzle => guide.puzzle.start_pruning(&root.state, self.last_work),
                Pruning::Off | Pruning::Learned(_) => 0,
            };
            self.roots_left.start += 1;
        }
        let roots = first..self.roots_left.start;
        Ok(self.push_level(guide, roots, 0, self.roots_left.end, budget)?)
    }

    /// Makes a level of those `nodes` that are within the bound, listed in `open` from `place` on.
    #[inline]
    fn push_level(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        nodes: Range<usize>,
        place: usize,
        nodes_end: usize,
        budget: &mut Budget,
    ) -> Result<(), Limit> {
        #[expect(clippy::cast_possible_truncation, reason = "`make_room` sees to it")]
        let first = nodes.start as u32;
        let (kept, next_bound) = cut_off(
            guide.puzzle,
            guide.heuristic,
            &self.nodes[nodes],
            first,
            self.bound,
            &mut self.open[place..],
            &mut budget.ceiling,
        );
        self.next_bound = least(self.next_bound, next_bound);
        if kept == 0 {
            return Ok(());
        }
        let unvisited = place..place + kept;
        budget.memory.push(
            &mut self.levels,
            Level {
                unvisited,
                nodes_end,
            },
        )
    }

    /// Takes the next `count` nodes of the last level, and gives their places in `open`.
    #[inline]
    fn pop(&mut self, count: usize) -> Range<usize> {
        let depth = self.levels.len() - 1;
        let next = &mut self.levels[depth].unvisited.start;
        *next += count;
        *next - count..*next
    }

    #[cold]
    fn make_room(&mut self, puzzle: &P, memory: &mut Memory) -> Result<(), Limit> {
        if self.nodes.len() == self.nodes.capacity() {
            memory.grow(&mut self.nodes)?;
        }
        u32::try_from(self.nodes.capacity() + 1).map_err(|_| Limit::Memory)?;
        // Fillers that own memory take at most as much as the nodes so far, and half of what is left.
        let len = self.nodes.len();
        let bytes = memory.passing_bytes(puzzle, &self.nodes[0].state);
        let affordable = (memory.left() / 2).checked_div(bytes);
        let affordable = affordable.map_or(usize::MAX, |n| n.clamp(1, len));
        for _ in 0..affordable.min(self.nodes.capacity() - len) {
            let filler = self.nodes[0].clone();
            memory.charge(memory.passing_bytes(puzzle, &filler.state))?;
            memory.push(&mut self.open, 0)?;
            self.nodes.push(filler);
        }
        Ok(())
    }

    /// The nodes from `first` on are about to be overwritten.
    #[inline(never)]
    fn save_nearest(&mut self, first: usize) {
        if let Some(nearest) = &mut self.nearest
            && let Some(node) = nearest.on_stack.take_if(|node| *node >= first)
        {
            nearest.saved = Some(Path::to(&self.nodes, node));
        }
    }

    #[inline(never)]
    fn look_for_nearest(
        &mut self,
        guide: Guide<P, impl Heuristic<P, Memo = Memo> + ?Sized, impl CostModel>,
        nodes: Range<usize>,
    ) {
        let Some(nearest) = &mut self.nearest else {
            return;
        };
        for number in nodes {
            let Node { state, memo, g, .. } = &self.nodes[number];
            let h_and_g = (guide.heuristic.estimate(guide.puzzle, state, memo), *g);
            if h_and_g < nearest.h_and_g {
                nearest.h_and_g = h_and_g;
                nearest.on_stack = Some(number);
            }
        }
    }
}

/// Asks the budget for the work on the root in this `place`. The first is free, so that a step of
/// a search from one start is all expansions.
fn take_root(place: usize, budget: &mut Budget) -> Result<(), Stop> {
    if place > 0 {
        budget.pause()?;
        budget.upkeep()?;
    }
    Ok(())
}

/// How many nodes to expand at once. Those that come after the first goal are wasted, so a batch
/// stays small beside the work that is to be expected, and beside the memory allowed.
fn batch_size(
    node_bytes: usize,
    moves: Option<usize>,
    iteration: Iteration,
    memory: &Memory,
) -> usize {
    let cached = (BATCH_BYTES / node_bytes).max(MIN_FULL_BATCH);
    let cached = moves.map_or(cached, |moves| {
        (LEARNED_CHILDREN / moves.max(1)).clamp(MIN_BATCH, cached)
    });
    let cached = iteration
        .max_batch
        .map_or(cached, |most| most.clamp(MIN_BATCH, cached));
    let repaid = usize::try_from(iteration.last_work / WORK_PER_NODE).unwrap_or(usize::MAX);
    let affordable = (memory.left() / BYTES_PER_NODE).max(1);
    repaid.clamp(MIN_BATCH, cached).min(affordable)
}
