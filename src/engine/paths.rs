//! Counting and listing the paths of a graph of numbers, for best paths and for distance tables.

use std::collections::{HashMap, hash_map::Entry};
use std::ops::Range;

use crate::budget::Memory;
use crate::collections::{Arena, FastHash, Id};
use crate::error::Limit;

/// The number of paths from the `starts` to states with no `successors`, which that closure appends.
/// `None` if there is a cycle, or on overflow.
pub(crate) fn count_paths(
    starts: Range<Id>,
    successors: impl Fn(Id, &mut Vec<Id>),
) -> Option<u128> {
    // Each state is counted after those that it leads to. One that has been entered and not yet
    // counted is on the path.
    let mut counts = HashMap::<Id, Option<u128>, FastHash>::default();
    let sum = |ids: &[Id], counts: &HashMap<_, Option<u128>, _>| {
        ids.iter()
            .try_fold(0_u128, |sum, id| sum.checked_add(counts[id]?))
    };
    let starts: Vec<_> = starts.collect();
    let mut next = Vec::new();
    let mut stack: Vec<_> = starts.iter().map(|&id| (id, false)).collect();
    while let Some((id, is_entered)) = stack.pop() {
        next.clear();
        if is_entered {
            successors(id, &mut next);
            counts.insert(id, Some(sum(&next, &counts)?.max(1)));
        } else if let Entry::Vacant(entry) = counts.entry(id) {
            entry.insert(None);
            successors(id, &mut next);
            stack.push((id, true));
            stack.extend(next.iter().map(|&id| (id, false)));
        }
    }
    sum(&starts, &counts)
}

/// States and links between them, both numbered from 0. A path leads from one of the first `starts`
/// states to one with no links.
#[derive(Clone, Default)]
pub(crate) struct Links {
    pub starts: Id,
    /// Where the links of each state end, and where each link leads.
    ends: Arena<usize>,
    targets: Arena<Id>,
}

impl Links {
    /// Adds a link from the state that is next to be [ended](Self::end_state).
    pub(crate) fn add(&mut self, target: Id, memory: &mut Memory) -> Result<(), Limit> {
        self.targets.push(target, memory)
    }

    pub(crate) fn end_state(&mut self, memory: &mut Memory) -> Result<(), Limit> {
        self.ends.push(self.targets.len(), memory)
    }

    /// The links of a state.
    pub(crate) fn of(&self, id: Id) -> Range<usize> {
        let first = id.checked_sub(1).map_or(0, |id| self.ends[id as usize]);
        first..self.ends[id as usize]
    }

    pub(crate) fn count(&self) -> Option<u128> {
        count_paths(0..self.starts, |id, next| {
            next.extend(self.of(id).map(|link| self.targets[link]));
        })
    }
}

/// A place in the list of the paths that repeat no state, which are in the order of the links.
///
/// Cycles make dead ends: states that lead on only through the path. They stay blocked until a state
/// before them that did lead to an end leaves the path (Tarjan, 1973).
#[derive(Clone)]
pub(crate) struct PathCursor {
    starts: Range<Id>,
    /// The states of a path but its last, each with the links that are still to be tried.
    path: Vec<(Id, Range<usize>)>,
    last: Id,
    blocked: Vec<Id>,
    is_blocked: Vec<bool>,
    /// So many states of the path, from the first, have led to an end.
    fruitful: usize,
}

impl PathCursor {
    /// The place before the first path.
    pub(crate) fn new(links: &Links) -> Self {
        Self {
            starts: 0..links.starts,
            path: Vec::new(),
            last: 0,
            blocked: Vec::new(),
            is_blocked: vec![false; links.ends.len()],
            fruitful: 0,
        }
    }

    /// Goes on to the next path, if there is one.
    pub(crate) fn advance(&mut self, links: &Links) -> Option<&Self> {
        loop {
            let next = match self
                .path
                .last_mut()
                .map(|(id, untried)| (*id, untried.next()))
            {
                None => self.starts.next()?,
                Some((_, Some(link))) => links.targets[link],
                Some((id, None)) => {
                    self.path.pop();
                    while self.fruitful > self.path.len() && self.is_blocked[id as usize] {
                        self.is_blocked[self.blocked.pop()? as usize] = false;
                    }
                    self.fruitful = self.fruitful.min(self.path.len());
                    continue;
                }
            };
            let untried = links.of(next);
            if untried.is_empty() {
                self.fruitful = self.path.len();
                self.last = next;
                return Some(self);
            }
            if !std::mem::replace(&mut self.is_blocked[next as usize], true) {
                self.blocked.push(next);
                self.path.push((next, untried));
            }
        }
    }

    /// The first state of the path.
    pub(crate) fn start(&self) -> Id {
        self.path.first().map_or(self.last, |&(id, _)| id)
    }

    /// The states of the path.
    pub(crate) fn states(&self) -> impl DoubleEndedIterator<Item = Id> {
        self.path.iter().map(|&(id, _)| id).chain([self.last])
    }

    /// The links between them.
    pub(crate) fn links(&self) -> impl Iterator<Item = usize> {
        self.path.iter().map(|(_, untried)| untried.start - 1)
    }
}
