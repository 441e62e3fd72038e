//! Counting the paths of a graph, for best paths and for distance tables.

use std::collections::{HashMap, hash_map::Entry};

use crate::collections::Id;

/// The number of paths from the `starts` to states with no `successors`, which that closure appends.
/// `None` if there is a cycle, or on overflow.
pub(crate) fn count_paths(
    starts: std::ops::Range<Id>,
    successors: impl Fn(Id, &mut Vec<Id>),
) -> Option<u128> {
    // Each state is counted after those that it leads to. One that has been entered and not yet
    // counted is on the path.
    let mut counts = HashMap::<Id, Option<u128>, foldhash::fast::FixedState>::default();
    let sum = |ids: &[Id], counts: &HashMap<_, Option<u128>, _>| {
        (ids.iter()).try_fold(0_u128, |sum, id| sum.checked_add(counts[id]?))
    };
    let (starts, mut next): (Vec<_>, _) = (starts.collect(), Vec::new());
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
