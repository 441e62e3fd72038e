//! [`NodeRefs`]: one or several starts or ends.

use std::collections::HashSet;
use std::{fmt, hash::Hash, iter, ops::Deref, option, slice, vec};

use crate::collections::FastHash;

/// The starts or the ends of a breadth-first call. One comes from `&state`, and several are collected.
/// They keep their order, so of two starts that are equally near, [`bfs`](super::bfs) takes the first.
///
/// ```
/// use fewest::graph::{NodeRefs, bfs};
///
/// let starts = NodeRefs::from_iter(&[1, 11, 40]);
/// assert_eq!(bfs(starts, |&n| [n + 1, n * 2], |&n| n == 24).unwrap(), [11, 12, 24]);
/// ```
#[derive(Clone)]
pub struct NodeRefs<'a, N>(Refs<'a, N>);

#[derive(Clone)]
enum Refs<'a, N> {
    /// The usual case, which takes no allocation.
    One(&'a N),
    /// Each of them once, in order and as a set.
    Many(Vec<&'a N>, HashSet<&'a N, FastHash>),
}

impl<N: Eq + Hash> NodeRefs<'_, N> {
    /// Whether `state` is one of them.
    #[inline]
    pub fn contains(&self, state: &N) -> bool {
        match &self.0 {
            Refs::One(one) => *one == state,
            Refs::Many(_, set) => set.contains(state),
        }
    }
}

impl<'a, N> From<&'a N> for NodeRefs<'a, N> {
    fn from(state: &'a N) -> Self {
        Self(Refs::One(state))
    }
}

impl<'a, N> From<&'a mut N> for NodeRefs<'a, N> {
    fn from(state: &'a mut N) -> Self {
        Self(Refs::One(state))
    }
}

impl<'a, N: Eq + Hash> FromIterator<&'a N> for NodeRefs<'a, N> {
    fn from_iter<I: IntoIterator<Item = &'a N>>(states: I) -> Self {
        let mut set = HashSet::default();
        let list = states.into_iter().filter(|&state| set.insert(state));
        Self(Refs::Many(list.collect(), set))
    }
}

impl<'a, N> Deref for NodeRefs<'a, N> {
    type Target = [&'a N];

    fn deref(&self) -> &[&'a N] {
        match &self.0 {
            Refs::One(one) => slice::from_ref(one),
            Refs::Many(list, _) => list,
        }
    }
}

impl<'a, N> IntoIterator for NodeRefs<'a, N> {
    type Item = &'a N;
    type IntoIter = iter::Chain<option::IntoIter<&'a N>, vec::IntoIter<&'a N>>;

    fn into_iter(self) -> Self::IntoIter {
        match self.0 {
            Refs::One(one) => Some(one).into_iter().chain(Vec::new()),
            Refs::Many(list, _) => None.into_iter().chain(list),
        }
    }
}

impl<'r, 'a, N> IntoIterator for &'r NodeRefs<'a, N> {
    type Item = &'a N;
    type IntoIter = iter::Copied<slice::Iter<'r, &'a N>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter().copied()
    }
}

/// As sets: the order does not count.
impl<N: Eq + Hash> PartialEq for NodeRefs<'_, N> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().all(|state| other.contains(state))
    }
}

impl<N: Eq + Hash> Eq for NodeRefs<'_, N> {}

impl<N: fmt::Debug> fmt::Debug for NodeRefs<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}
