//! The depth-first calls. Their stacks are vectors, so a path may be as long as memory allows.

use std::{fmt, hash::Hash, iter::FusedIterator};

use super::adapter::owned;
use super::states::States;
use crate::collections::{Added, Id, NO_ID};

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
            return Some(owned(store.path_to(id, |&parent| parent)));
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
    /// Each with the state from which it was entered, or else `WAITING`.
    states: States<N, Id>,
    /// The states to enter, the next one last, each with the one that found it. One that is found again is
    /// pushed again, and its older entry stays behind.
    stack: Vec<[Id; 2]>,
}

/// The label of a state that has not been entered. No number is as high.
const WAITING: Id = Id::MAX;

impl<N: Eq + Hash> DepthFirst<N> {
    fn new(start: N) -> Self {
        /// Room for a small search, which then takes one allocation.
        const FIRST_STACK: usize = 64;
        let mut states = States::new();
        let mut stack = Vec::with_capacity(FIRST_STACK);
        stack.push([states.add(start, WAITING).id, NO_ID]);
        Self { states, stack }
    }

    #[inline]
    fn enter_next(&mut self) -> Option<Id> {
        loop {
            let [id, parent] = self.stack.pop()?;
            let label = self.states.store.label_mut(id);
            if *label == WAITING {
                *label = parent;
                return Some(id);
            }
        }
    }

    #[inline]
    fn push_children(&mut self, parent: Id, children: impl IntoIterator<Item = N>) {
        let first = self.stack.len();
        for child in children {
            let id = self.states.add(child, WAITING).id;
            let is_entered = *self.states.store.label(id) != WAITING;
            self.stack.push([id, parent]);
            // No processor predicts which children have been entered, so this takes no branch on that.
            self.stack
                .truncate(self.stack.len() - usize::from(is_entered));
        }
        self.stack[first..].reverse();
    }
}
