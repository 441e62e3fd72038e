//! Each function on random graphs, with free moves, parallel moves and shuffled successors.

use std::collections::{BTreeSet, HashMap};

use fewest::graph::{self, EdgeCost};
use pathfinding::prelude as peer;

use super::sample::{Ask, Next, Priced, Sample};

#[test]
fn the_breadth_first_calls_agree_with_pathfinding() {
    for sample in (0..500).map(Sample::new) {
        let next: Next = &mut |&state| sample.neighbours(state, true);
        let before: Next = &mut |&state| sample.neighbours(state, false);
        let is_goal: Ask<_> = &mut |state| sample.goals.contains(state);
        let checked_len = |path: Vec<usize>, ends: &[usize]| {
            sample.cost_of(&path);
            assert!(ends.contains(path.last().unwrap()));
            path.len()
        };
        let found = graph::bfs(&0, &mut *next, &mut *is_goal);
        let right = peer::bfs(&0, &mut *next, is_goal);
        assert_eq!(
            found.map(|path| checked_len(path, &sample.goals)),
            right.map(|path| path.len())
        );

        let end = sample.goals[0];
        let found = graph::bfs_bidirectional(&0, &end, &mut *next, before);
        let right = peer::bfs(&0, &mut *next, |&state| state == end);
        assert_eq!(
            found.map(|path| checked_len(path, &[end])),
            right.map(|path| path.len())
        );

        let sorted = |state: &usize| BTreeSet::from_iter(sample.neighbours(*state, true));
        assert!(graph::bfs_reach(0, sorted).eq(peer::bfs_reach(0, sorted)));
    }
}

fn agree<C: EdgeCost>(cost: fn(u8) -> C, seeds: u64) {
    for sample in (0..seeds).map(Sample::new) {
        let next: Priced<C> = &mut |&state| sample.moves(state, true, cost);
        let before: Priced<C> = &mut |&state| sample.moves(state, false, cost);
        let is_goal: Ask<_> = &mut |state| sample.goals.contains(state);
        let estimates = sample.estimates();
        let estimate: Ask<C> = &mut |&state| cost(estimates[state]);
        let true_cost = |found: Option<(Vec<usize>, C)>, ends: &[usize]| {
            let (path, total) = found?;
            assert!(ends.contains(path.last().unwrap()));
            assert_eq!(total, cost(sample.cost_of(&path)));
            Some(sample.cost_of(&path))
        };
        let (goals, end) = (&sample.goals[..], sample.goals[0]);
        let least = sample.distance(0, goals);
        assert_eq!(
            true_cost(graph::dijkstra(&0, &mut *next, &mut *is_goal), goals),
            least
        );
        assert_eq!(
            true_cost(
                graph::astar(&0, &mut *next, &mut *estimate, &mut *is_goal),
                goals
            ),
            least
        );
        assert_eq!(
            true_cost(
                graph::idastar(&0, &mut *next, &mut *estimate, &mut *is_goal),
                goals
            ),
            least
        );
        let found = graph::dijkstra_bidirectional(&0, &end, &mut *next, before);
        assert_eq!(true_cost(found, &[end]), sample.distance(0, &[end]));

        let whole = |&state: &usize| sample.moves(state, true, |cost| cost);
        let right = peer::astar_bag_collect(&0, whole, |_| 0, &mut *is_goal);
        let right =
            right.map(|(paths, total)| (Vec::from_iter(BTreeSet::from_iter(paths)), cost(total)));
        let mut found = graph::astar_bag_collect(&0, &mut *next, estimate, &mut *is_goal);
        if let Some((paths, _)) = &mut found {
            paths.sort();
        }
        assert_eq!(found, right);

        let too_high: Vec<_> = (0..sample.states)
            .map(|_| [0, 0, 7, 30][sample.below(4)])
            .collect();
        let too_high: Ask<C> = &mut |&state| cost(too_high[state]);
        let found = [
            graph::astar(&0, &mut *next, &mut *too_high, &mut *is_goal),
            graph::idastar(&0, &mut *next, &mut *too_high, &mut *is_goal),
        ];
        assert_eq!(
            found.map(|found| true_cost(found, goals).is_some()),
            [least.is_some(); 2]
        );
        let bag = graph::astar_bag_collect(&0, &mut *next, too_high, &mut *is_goal);
        assert_eq!(
            bag.as_ref().map(|bag| bag.0.is_empty()),
            least.map(|_| false)
        );
        for (path, total) in bag
            .into_iter()
            .flat_map(|(paths, total)| paths.into_iter().map(move |path| (path, total)))
        {
            true_cost(Some((path, total)), goals);
        }

        reaches_all(&sample, cost);
    }
}

fn reaches_all<C: EdgeCost>(sample: &Sample, cost: fn(u8) -> C) {
    let next: Priced<C> = &mut |&state| sample.moves(state, true, cost);
    let right = peer::dijkstra_all(&0, |&state| sample.moves(state, true, |cost| cost));
    let is_best = |state: usize, parents: &HashMap<usize, (usize, C)>| {
        let path = graph::build_path(&state, parents);
        parents[&state].1 == cost(right[&state].1) && sample.cost_of(&path) == right[&state].1
    };
    let all = graph::dijkstra_all(&0, &mut *next);
    assert!(all.len() == right.len() && right.keys().all(|&state| is_best(state, &all)));

    let items: Vec<_> = graph::dijkstra_reach(&0, &mut *next).collect();
    assert!(items.is_sorted_by_key(|item| item.total_cost) && items.len() == right.len() + 1);
    assert_eq!(
        (items[0].node, items[0].parent, items[0].total_cost),
        (0, None, cost(0))
    );
    let parents = items[1..]
        .iter()
        .map(|item| (item.node, (item.parent.unwrap(), item.total_cost)));
    let parents = parents.collect();
    assert!(right.keys().all(|&state| is_best(state, &parents)));

    let mut seen = Vec::new();
    let stop: Ask<_> = &mut |state| {
        seen.push(*state);
        sample.goals.contains(state)
    };
    let (some, last) = graph::dijkstra_partial(&0, next, stop);
    assert_eq!(
        last.and_then(|last| sample.distance(0, &[last])),
        sample.distance(0, &sample.goals)
    );
    assert!(seen[1..].iter().all(|&state| is_best(state, &some)) && !some.contains_key(&0));
}

#[test]
fn the_calls_by_cost_agree_with_pathfinding() {
    agree(u32::from, 3000);
    agree(f32::from, 500);
}

#[test]
fn so_they_do_with_every_cost_type() {
    agree(u8::from, 60);
    agree(u16::from, 60);
    agree(u64::from, 60);
    agree(usize::from, 60);
    agree(u8::cast_signed, 60);
    agree(i16::from, 60);
    agree(i32::from, 60);
    agree(i64::from, 60);
    agree(isize::from, 60);
    agree(f64::from, 60);
    agree(u128::from, 60);
    agree(i128::from, 60);
    agree(|cost| std::time::Duration::from_millis(cost.into()), 60);
}

#[test]
fn successors_are_listed_once_a_state() {
    for sample in (0..200).map(Sample::new) {
        let listed = std::cell::RefCell::new(Vec::new());
        let next: Priced<u32> = &mut |&state| {
            assert!(!listed.borrow().contains(&state));
            listed.borrow_mut().push(state);
            sample.moves(state, true, u32::from)
        };
        let is_goal: Ask<_> = &mut |state| sample.goals.contains(state);
        let zero: Ask<u32> = &mut |_| 0;
        let least = sample.distance(0, &sample.goals).map(u32::from);
        assert_eq!(
            graph::dijkstra(&0, &mut *next, &mut *is_goal).map(|found| found.1),
            least
        );
        listed.take();
        assert_eq!(
            graph::astar(&0, &mut *next, &mut *zero, &mut *is_goal).map(|found| found.1),
            least
        );
        listed.take();
        assert_eq!(
            graph::astar_bag_collect(&0, next, zero, is_goal).map(|found| found.1),
            least
        );
    }
}

#[test]
fn a_path_may_have_a_million_steps() {
    const END: usize = 1_000_000;
    let path: Vec<_> = (0..=END).collect();
    let next: Next = &mut |&at| Vec::from_iter((at < END).then_some(at + 1));
    let before: Next = &mut |&at| Vec::from_iter(at.checked_sub(1));
    let is_end: Ask<_> = &mut |&at| at == END;
    assert!(graph::bfs(&0, &mut *next, &mut *is_end).unwrap() == path);
    assert!(graph::bfs_bidirectional(&0, &END, next, before).unwrap() == path);

    let next: Priced<u32> = &mut |&at| Vec::from_iter((at < END).then_some((at + 1, 2)));
    let before: Priced<u32> = &mut |&at| Vec::from_iter(at.checked_sub(1).map(|to| (to, 2)));
    let left: Ask<u32> = &mut |&at| u32::try_from(2 * (END - at)).unwrap();
    let right = Some((path.clone(), 2_000_000));
    assert!(graph::dijkstra(&0, &mut *next, &mut *is_end) == right);
    assert!(graph::dijkstra_bidirectional(&0, &END, &mut *next, before) == right);
    assert!(graph::astar(&0, &mut *next, &mut *left, &mut *is_end) == right);
    assert!(graph::idastar(&0, &mut *next, &mut *left, &mut *is_end) == right);
    let (mut paths, total) = graph::astar_bag_collect(&0, &mut *next, left, is_end).unwrap();
    assert!(paths.pop().zip(Some(total)) == right && paths.is_empty());
    assert!(graph::build_path(&END, &graph::dijkstra_all(&0, next)) == path);
}
