//! `dfs`, `dfs_reach` and `count_paths`, and what the lazy iterators share.

use std::cell::RefCell;
use std::collections::HashSet;

use fewest::graph;
use pathfinding::prelude as peer;

use super::sample::{Ask, Next, Sample};

/// The successors in a fixed order, with their repeats.
fn listed(sample: &Sample, state: usize) -> Vec<usize> {
    let edges = sample.edges.iter().filter(|edge| edge.0 == state);
    edges.map(|edge| edge.1).collect()
}

/// The textbook's recursion. It notes the path to each state as it enters that.
fn enter(sample: &Sample, path: &[usize], paths: &mut Vec<Vec<usize>>) {
    paths.push(path.to_vec());
    for next in listed(sample, path[path.len() - 1]) {
        if !paths.iter().any(|path| path.ends_with(&[next])) {
            enter(sample, &[path, &[next]].concat(), paths);
        }
    }
}

#[test]
fn states_are_entered_as_by_recursion() {
    for sample in (0..1000).map(Sample::new) {
        let mut paths = Vec::new();
        enter(&sample, &[0], &mut paths);
        let end = |path: &Vec<usize>| path[path.len() - 1];
        let next: Next = &mut |&state| listed(&sample, state);
        let is_goal: Ask<_> = &mut |state| sample.goals.contains(state);

        assert!(graph::dfs_reach(0, &mut *next).eq(paths.iter().map(end)));
        let first = paths.into_iter().find(|path| is_goal(&end(path)));
        assert_eq!(graph::dfs(0, &mut *next, &mut *is_goal), first);
        assert_eq!(peer::dfs(0, next, is_goal), first);
    }
}

#[test]
fn paths_are_counted_as_by_listing_them() {
    fn count(sample: &Sample, state: usize) -> usize {
        if sample.goals.contains(&state) {
            return 1;
        }
        let next = listed(sample, state).into_iter();
        next.map(|next| count(sample, next)).sum()
    }
    for mut sample in (0..2000).map(Sample::new) {
        sample.edges.retain(|edge| edge.0 != edge.1);
        for (from, to, _) in &mut sample.edges {
            [*from, *to] = [*from.min(to), *from.max(to)];
        }
        let next: Next = &mut |&state| sample.neighbours(state, true);
        let is_goal: Ask<_> = &mut |state| sample.goals.contains(state);
        assert_eq!(graph::count_paths(0, next, is_goal), count(&sample, 0));
    }
}

/// The paths through so many doublings. Its states are not `Clone`.
fn doubled(times: u32) -> usize {
    #[derive(PartialEq, Eq, Hash)]
    struct Level(u32);
    let next = |&Level(n): &Level| [Level(n + 1), Level(n + 1)];
    graph::count_paths(Level(0), next, |level| level.0 == times)
}

#[test]
fn a_count_that_just_fits_is_an_answer() {
    assert_eq!(doubled(usize::BITS - 1), 1 << (usize::BITS - 1));
}

#[test]
#[should_panic = "does not fit a `usize`"]
fn a_count_does_not_wrap() {
    doubled(usize::BITS);
}

#[test]
#[should_panic = "the graph has a cycle"]
fn a_cycle_has_no_count() {
    graph::count_paths(0, |&n| [9, (n + 1) % 3], |&n| n == 9);
}

#[test]
#[should_panic = "the graph has a cycle"]
fn nor_has_a_move_that_stays() {
    graph::count_paths(0, |&n| [9, n], |&n| n == 9);
}

#[test]
fn a_path_may_have_a_million_states() {
    const STATES: usize = 1_000_000;
    let next: Next = &mut |&at| vec![(at + 1) % STATES];
    let is_last: Ask<_> = &mut |&at| at == STATES - 1;
    assert!(graph::dfs_reach(0, &mut *next).eq(0..STATES));
    assert_eq!(graph::count_paths(0, &mut *next, &mut *is_last), 1);
    let path = graph::dfs(0, &mut *next, is_last).unwrap();
    assert!(path.into_iter().eq(0..STATES));
    let path = graph::bfs_loop(&0, next).unwrap();
    assert!(path.into_iter().eq((0..STATES).chain([0])));
}

#[test]
fn the_low_bound_is_what_has_been_found_and_not_given() {
    for sample in (0..300).map(Sample::new) {
        let found = RefCell::new(HashSet::from([0]));
        let next = |&state: &usize| {
            found.borrow_mut().extend(listed(&sample, state));
            listed(&sample, state)
        };
        let mut deep = graph::dfs_reach(0, next);
        for given in 0.. {
            let waiting = found.borrow().len() - given;
            assert_eq!(deep.remaining_nodes_low_bound(), waiting);
            if deep.next().is_none() {
                break;
            }
        }
        found.replace(HashSet::from([0]));
        let mut wide = graph::bfs_reach(0, next);
        for given in 0.. {
            let waiting = found.borrow().len() - given;
            assert_eq!(wide.remaining_nodes_low_bound(), waiting);
            if wide.next().is_none() {
                break;
            }
        }
    }
}

#[test]
fn a_clone_of_an_iterator_goes_on_by_itself() {
    fn goes_on<T: PartialEq>(mut states: impl Iterator<Item = T> + Clone) {
        let all: Vec<_> = states.clone().collect();
        assert_eq!(all.len(), 5000);
        states.nth(999);
        let clone = states.clone();
        assert!(states.collect::<Vec<_>>() == all[1000..]);
        assert!(clone.collect::<Vec<_>>() == all[1000..]);
    }
    let next = |&n: &u32| [(n + 1) % 5000, n * 7 % 5000];
    goes_on(graph::bfs_reach(0, next));
    goes_on(graph::dfs_reach(0, next));
    goes_on(graph::dijkstra_reach(&0, |n| {
        next(n).map(|to| (to, to % 9))
    }));
}
