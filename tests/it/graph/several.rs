//! Several starts, ends and paths, against the list of all paths.

use std::collections::BTreeSet;

use fewest::graph::{self, EdgeCost, NodeRefs};

use super::sample::{Ask, Next, Priced, Sample};

/// The cost of a path, which must be legal.
fn cost(sample: &Sample, path: &[usize]) -> u8 {
    let step = |pair: &[usize]| {
        let edges = sample.edges.iter().filter(|edge| [edge.0, edge.1] == pair);
        edges.map(|edge| edge.2).min().expect("a legal move")
    };
    path.windows(2).map(step).sum()
}

/// Every path from one of the `starts` that repeats no state, and ends at its first of the `ends`.
fn all_paths(sample: &Sample, starts: &[usize], ends: &[usize]) -> BTreeSet<Vec<usize>> {
    let mut all = BTreeSet::new();
    let mut stack: Vec<_> = starts.iter().map(|&start| vec![start]).collect();
    while let Some(path) = stack.pop() {
        let last = path[path.len() - 1];
        if ends.contains(&last) {
            all.insert(path);
            continue;
        }
        let next = BTreeSet::from_iter(sample.neighbours(last, true)).into_iter();
        let next = next.filter(|next| !path.contains(next));
        stack.extend(next.map(|next| [&path[..], &[next]].concat()));
    }
    all
}

/// From none to three, which may repeat.
fn some_states(sample: &Sample) -> Vec<usize> {
    let states = (0..sample.below(4)).map(|_| sample.below(sample.states));
    states.collect()
}

#[test]
fn the_best_path_from_any_start_is_found() {
    for sample in (0..1500).map(Sample::new) {
        let starts = some_states(&sample);
        let ends = some_states(&sample);
        let all = all_paths(&sample, &starts, &ends);
        let is_end: Ask<_> = &mut |state| ends.contains(state);

        let next: Next = &mut |&state| sample.neighbours(state, true);
        let before: Next = &mut |&state| sample.neighbours(state, false);
        let refs = NodeRefs::from_iter(&starts);
        for path in [
            graph::bfs(refs.clone(), &mut *next, &mut *is_end),
            graph::bfs_bidirectional(refs, NodeRefs::from_iter(&ends), next, before),
        ] {
            assert_eq!(path.as_ref().map(Vec::len), all.iter().map(Vec::len).min());
            assert!(path.is_none_or(|path| all.contains(&path)));
        }

        let next: Priced<f32> = &mut |&state| sample.moves(state, true, f32::from);
        let estimate: Ask<f32> = &mut |&state| {
            let left = sample.distance(state, &ends).unwrap_or(9);
            f32::from(left * u8::from(state % 2 == 0))
        };
        let least = all.iter().map(|path| cost(&sample, path)).min();
        for found in [
            graph::dijkstra_multi(starts.clone(), &mut *next, &mut *is_end),
            graph::astar_multi(starts.clone(), next, estimate, is_end),
        ] {
            assert_eq!(found.as_ref().map(|found| found.1), least.map(f32::from));
            assert_eq!(found.as_ref().map(|found| cost(&sample, &found.0)), least);
            assert!(found.is_none_or(|found| all.contains(&found.0)));
        }
    }
}

#[test]
fn the_shortest_loop_is_found() {
    for sample in (0..1500).map(Sample::new) {
        let starts = some_states(&sample);
        let mut loops = BTreeSet::new();
        for &start in &starts {
            let rests = all_paths(&sample, &sample.neighbours(start, true), &starts);
            loops.extend(rests.iter().map(|rest| [&[start], &rest[..]].concat()));
        }
        let next: Next = &mut |&state| sample.neighbours(state, true);
        let path = graph::bfs_loop(NodeRefs::from_iter(&starts), next);
        assert_eq!(
            path.as_ref().map(Vec::len),
            loops.iter().map(Vec::len).min()
        );
        assert!(path.is_none_or(|path| loops.contains(&path)));
    }
}

#[test]
fn node_refs_are_a_set_that_keeps_its_order() {
    let refs = NodeRefs::from_iter(&[3, 1, 3, 2]);
    assert_eq!(format!("{refs:?}"), "{3, 1, 2}");
    assert!(refs.contains(&2) && !refs.contains(&0) && refs.len() == 3);
    assert_eq!(refs, NodeRefs::from_iter(&[1, 2, 3]));
    assert_ne!(refs, NodeRefs::from(&3));
    assert!(NodeRefs::from(&3).into_iter().eq([&3]));
    assert_eq!(graph::bfs(refs, |_| [9], |&n| n == 9).unwrap(), [3, 9]);
}

#[test]
fn a_closure_learns_its_argument_from_the_start() {
    let mut start = (-3_i32, 0);
    let path = graph::bfs(&start, |at| [(at.0.abs(), 0)], |at| at.0.is_positive());
    assert_eq!(path.unwrap(), [(-3, 0), (3, 0)]);
    let path = graph::bfs_loop(&mut start, |at| [(at.0.wrapping_neg(), 0)]);
    assert_eq!(path.unwrap(), [(-3, 0), (3, 0), (-3, 0)]);
}

#[test]
fn a_flow_field_leads_each_state_to_its_nearest_goal() {
    for sample in (0..1000).map(Sample::new) {
        let goals = some_states(&sample);
        let before: Priced<f32> = &mut |&state| sample.moves(state, false, f32::from);
        let field = graph::flow_field(goals.clone(), before);
        let mut distances = Vec::new();
        for state in 0..sample.states {
            let all = all_paths(&sample, &[state], &goals);
            let least = all.iter().map(|path| cost(&sample, path)).min();
            assert_eq!(field.distance(&state), least.map(f32::from));
            let path: Vec<_> = field.path_from(&state).copied().collect();
            assert_eq!(field.next_state(&state), path.get(1));
            assert_eq!(all.get(&path).map(|path| cost(&sample, path)), least);
            assert_eq!(path.is_empty(), least.is_none());
            distances.extend(least.map(|least| (state, f32::from(least))));
        }
        let mut listed: Vec<_> = field.distances().map(|(&at, cost)| (at, cost)).collect();
        listed.sort_by_key(|&(state, _)| state);
        assert_eq!(listed, distances);
    }
}

#[test]
fn a_flow_field_outlives_its_map_and_serves_other_threads() {
    let length = 100_000;
    let field = graph::flow_field([0], |&at| (at < length).then_some((at + 1, 2_u32)));
    let walk = std::thread::spawn(move || (field.path_from(&length).count(), field.distance(&7)));
    assert_eq!(walk.join().unwrap(), (100_001, Some(14)));
}

fn yen_agrees<C: EdgeCost>(price: fn(u8) -> C, seeds: u64) {
    let mut most = 0;
    for mut sample in (0..seeds).map(Sample::new) {
        for _ in 0..sample.states {
            let [from, to] = [(); 2].map(|()| sample.below(sample.states));
            sample.edges.push((from, to, 2));
        }
        let all = all_paths(&sample, &[0], &sample.goals);
        let mut costs: Vec<_> = all.iter().map(|path| cost(&sample, path)).collect();
        costs.sort_unstable();
        most = most.max(all.len());
        for k in [0, 1, 2, 3, 7, usize::MAX] {
            let next: Priced<C> = &mut |&state| sample.moves(state, true, price);
            let is_goal: Ask<_> = &mut |state| sample.goals.contains(state);
            let found = graph::yen(&0, next, is_goal, k);
            let right = costs.iter().take(k).map(|&cost| price(cost));
            assert!(found.iter().map(|found| found.1).eq(right));
            assert!(found.is_sorted_by_key(|(path, total)| (*total, path.len())));
            let mut left = all.clone();
            for (path, total) in found {
                assert!(left.remove(&path) && total == price(cost(&sample, &path)));
            }
        }
    }
    assert!(most > 50, "{most}");
}

#[test]
fn yen_gives_the_cheapest_of_all_paths() {
    yen_agrees(u32::from, 1500);
    yen_agrees(f32::from, 500);
}

#[test]
fn yen_takes_a_path_of_a_million_states() {
    const END: usize = 1_000_000;
    let next: Priced<u32> = &mut |&at| match at {
        500 => vec![(501, 1), (502, 3)],
        _ => vec![(at + 1, 1)],
    };
    let is_end: Ask<_> = &mut |&at| at == END;
    let found = graph::yen(&0, next, is_end, 2);
    let found: Vec<_> = found
        .iter()
        .map(|(path, cost)| (path.len(), *cost))
        .collect();
    assert_eq!(found, [(END + 1, 1_000_000), (END, 1_000_001)]);
}

#[test]
fn yen_explores_an_endless_graph_only_as_far_as_it_must() {
    let mut expanded = BTreeSet::new();
    let steps = |&(x, y): &(i32, i32)| {
        assert!(expanded.insert((x, y)) && expanded.len() < 1000);
        let far = ((x, y) == (0, 0)).then_some(((3, 2), 1_000_000));
        let around = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
        around.map(|to| (to, 1)).into_iter().chain(far)
    };
    // There are 5!/(3! 2!) ways of five steps, and none of six.
    let found = graph::yen(&(0, 0), steps, |&at| at == (3, 2), 12);
    let costs: Vec<_> = found.iter().map(|found| found.1).collect();
    assert_eq!(costs, [&[5; 10][..], &[7; 2]].concat());
}

/// The costs of the `k` best paths, where the third overflows.
fn cheap_and_dear(k: usize) -> Vec<u64> {
    let next: Priced<u64> = &mut |&at| match at {
        0 => vec![(1, 1), (2, u64::MAX - 1), (4, u64::MAX - 5)],
        _ => vec![(3, 5)],
    };
    let is_end: Ask<_> = &mut |&at| at == 3;
    let found = graph::yen(&0, next, is_end, k);
    found.into_iter().map(|found| found.1).collect()
}

#[test]
#[should_panic = "does not fit the cost type `u64`"]
fn yen_does_not_leave_out_a_path_that_overflows() {
    cheap_and_dear(3);
}

#[test]
fn but_needs_none_past_the_kth() {
    assert_eq!(cheap_and_dear(2), [6, u64::MAX]);
}
