//! The depth-first calls. Their stacks are vectors, so a path may be as long as memory allows.

use std::{fmt, hash::Hash, iter::FusedIterator};

use super::adapter::{Unlimited, out_of_memory, owned};
use crate::collections::{Added, Id, NO_ID, Store};

/// Depth-first search: some path from `start` to a state that `is_goal`, which need not be a short one.
/// It tries the successors in their order, and enters no state twice.
///
/// ```
/// let steps = |&n: &u32| [n * 3, n + 1].into_iter().filter(|&to| to <= 12);
/// assert_eq!(fewest::graph::dfs(1, steps, |&n| n == 12).unwrap(), [1, 3, 9, 10, 11, 12]);
/// ```
pub fn dfs<N, I>(
    start: N,
    mut successors: impl FnMut(&N) -> I,
    mut is_goal: impl FnMut(&N) -> bool,
) -> Option<Vec<N>>
where
    N: Clone + Eq + Hash,
    I: IntoIterator<Item = N>,
{
    let mut search = DepthFirst::new(start);
    loop {
        let id = search.enter_next()?;
        let store = &search.states.store;
        if is_goal(store.state(id)) {
            return Some(owned(store.path_to(id, |visit| visit.parent)));
        }
        search.push_children(id, successors(store.state(id)));
    }
}

/// The states that `start` reaches, in the order in which [`dfs`] enters them, from `start` itself on.
/// A state is expanded as it is given, so the graph may be endless.
///
/// ```
/// let below = |&n: &u32| [2 * n, 2 * n + 1].into_iter().filter(|&child| child < 8);
/// assert!(fewest::graph::dfs_reach(1, below).eq([1, 2, 4, 5, 3, 6, 7]));
/// ```
pub fn dfs_reach<N, F, I>(start: N, successors: F) -> DfsReachable<N, F>
where
    N: Clone + Eq + Hash,
    F: FnMut(&N) -> I,
    I: IntoIterator<Item = N>,
{
    DfsReachable {
        successors,
        search: DepthFirst::new(start),
        given: 0,
    }
}

/// The iterator of [`dfs_reach`].
#[derive(Clone)]
#[must_use = "the search goes on only as states are taken"]
pub struct DfsReachable<N, F> {
    successors: F,
    search: DepthFirst<N>,
    given: Id,
}

impl<N: Eq + Hash, F> DfsReachable<N, F> {
    /// The number of states that have been found and not yet given. At least so many are to come.
    pub fn remaining_nodes_low_bound(&self) -> usize {
        (self.search.states.store.len() - self.given) as usize
    }
}

impl<N, F, I> Iterator for DfsReachable<N, F>
where
    N: Clone + Eq + Hash,
    F: FnMut(&N) -> I,
    I: IntoIterator<Item = N>,
{
    type Item = N;

    #[inline]
    fn next(&mut self) -> Option<N> {
        let id = self.search.enter_next()?;
        self.given += 1;
        let state = self.search.states.store.state(id).clone();
        self.search.push_children(id, (self.successors)(&state));
        Some(state)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining_nodes_low_bound(), None)
    }
}

impl<N, F> FusedIterator for DfsReachable<N, F> where Self: Iterator {}

impl<N, F> fmt::Debug for DfsReachable<N, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DfsReachable").finish_non_exhaustive()
    }
}

/// The number of paths from `start` to states that are goals, in a graph with no cycle. A path ends at
/// its first goal, and a successor that is listed twice makes two paths. Each state is expanded once,
/// however many paths there are.
///
/// ```
/// // Climb 50 stairs, by one or two at a time.
/// let steps = |&n: &u32| [n + 1, n + 2].into_iter().filter(|&to| to <= 50);
/// assert_eq!(fewest::graph::count_paths(30, steps, |&n| n == 50), 10_946);
/// ```
///
/// # Panics
/// If `start` leads into a cycle that has no goal on it, or if the number does not fit a `usize`.
pub fn count_paths<N, I>(
    start: N,
    mut successors: impl FnMut(&N) -> I,
    mut is_goal: impl FnMut(&N) -> bool,
) -> usize
where
    N: Eq + Hash,
    I: IntoIterator<Item = N>,
{
    // The number of paths from each state. Those of the current path have none yet.
    let mut counts = States::<N, Option<usize>>::new();
    let mut here = counts.add(start, None).id;
    if is_goal(counts.store.state(here)) {
        return 1;
    }
    let mut untried = successors(counts.store.state(here)).into_iter();
    let mut sum: usize = 0;
    // The same three for each state before this one.
    let mut path = Vec::new();
    loop {
        let count = if let Some(next) = untried.next() {
            let Added { id, is_new } = counts.add(next, None);
            let (state, count) = counts.store.node(id);
            if !is_new {
                count.unwrap_or_else(|| cannot_count("the graph has a cycle, a loop of moves"))
            } else if is_goal(state) {
                *counts.store.label_mut(id).insert(1)
            } else {
                let children = successors(state).into_iter();
                path.push((here, untried, sum));
                (here, untried, sum) = (id, children, 0);
                continue;
            }
        } else {
            let count = *counts.store.label_mut(here).insert(sum);
            let Some(before) = path.pop() else {
                return count;
            };
            (here, untried, sum) = before;
            count
        };
        sum = sum
            .checked_add(count)
            .unwrap_or_else(|| cannot_count("their number overflows: it does not fit a `usize`"));
    }
}

#[cold]
fn cannot_count(reason: &str) -> ! {
    panic!("`count_paths` cannot count the paths, since {reason}")
}

/// A depth-first search under way.
#[derive(Clone)]
struct DepthFirst<N> {
    states: States<N, Visit>,
    /// The states to enter, the next one last. One that is found again is pushed again, and its
    /// older entry stays behind.
    stack: Vec<Id>,
}

#[derive(Clone, Copy)]
struct Visit {
    /// The state that found this one last, before it was entered.
    parent: Id,
    is_entered: bool,
}

impl Visit {
    const fn from(parent: Id) -> Self {
        Self {
            parent,
            is_entered: false,
        }
    }
}

impl<N: Eq + Hash> DepthFirst<N> {
    fn new(start: N) -> Self {
        /// Room for a small search, which then takes one allocation.
        const FIRST_STACK: usize = 64;
        let mut states = States::new();
        let mut stack = Vec::with_capacity(FIRST_STACK);
        stack.push(states.add(start, Visit::from(NO_ID)).id);
        Self { states, stack }
    }

    #[inline]
    fn enter_next(&mut self) -> Option<Id> {
        loop {
            let id = self.stack.pop()?;
            let visit = self.states.store.label_mut(id);
            if !visit.is_entered {
                visit.is_entered = true;
                return Some(id);
            }
        }
    }

    #[inline]
    fn push_children(&mut self, parent: Id, children: impl IntoIterator<Item = N>) {
        let first = self.stack.len();
        for child in children {
            let id = self.states.add(child, Visit::from(parent)).id;
            let visit = self.states.store.label_mut(id);
            if !visit.is_entered {
                visit.parent = parent;
                self.stack.push(id);
            }
        }
        self.stack[first..].reverse();
    }
}

/// Numbered states with labels, and no limit on their memory.
#[derive(Clone)]
struct States<N, L> {
    store: Store<N, L>,
    budget: Unlimited,
}

impl<N: Eq + Hash, L> States<N, L> {
    fn new() -> Self {
        Self {
            store: Store::hashed(),
            budget: Unlimited::new(),
        }
    }

    #[inline(always)] // It runs for each child.
    fn add(&mut self, state: N, label: L) -> Added {
        let memory = &mut self.budget.0.memory;
        let added = self.store.add_hashed(state, label, memory);
        added.unwrap_or_else(|| out_of_memory())
    }
}
