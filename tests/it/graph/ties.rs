//! `astar_bag` with floats, whose sums depend on their order.

use std::collections::HashSet;
use std::ops::{Add, Mul};

use fewest::graph::{self, EdgeCost};

use super::sample::{Ask, Priced, Sample};

fn binomial(n: u8, k: u8) -> usize {
    (0..k).fold(1, |count, i| {
        count * usize::from(n - i) / usize::from(i + 1)
    })
}

/// On an open eight-way grid, the best paths are all the orders of so many straight and diagonal steps.
fn finds_every_order<C>(straight: C, diagonal: C, hypot: fn(C, C) -> C)
where
    C: EdgeCost + From<u8> + Into<f64> + Add<Output = C> + Mul<Output = C>,
{
    const SIDE: usize = 13;
    let apart = |a: usize, b: usize| {
        let [x, y] = [(a % SIDE).abs_diff(b % SIDE), (a / SIDE).abs_diff(b / SIDE)];
        [x.max(y), x.min(y)].map(|steps| u8::try_from(steps).unwrap())
    };
    let octile =
        |[long, short]: [u8; 2]| C::from(long - short) * straight + C::from(short) * diagonal;
    let beeline = |[long, short]: [u8; 2]| hypot(long.into(), short.into()) * straight;
    let estimates: [&dyn Fn([u8; 2]) -> C; 3] = [&octile, &beeline, &|_| C::from(0)];
    let moves_of = |at| {
        let around = (0..SIDE * SIDE).filter(move |&to| apart(at, to)[0] == 1);
        around.map(|to| (to, octile(apart(at, to)))).collect()
    };
    let moves: Vec<Vec<_>> = (0..SIDE * SIDE).map(moves_of).collect();
    for target in 0..SIDE * SIDE {
        for estimate in estimates {
            let next: Priced<C> = &mut |&at| moves[at].clone();
            let estimate: Ask<C> = &mut |&at| estimate(apart(at, target));
            let is_goal: Ask<_> = &mut |&at| at == target;
            let (paths, cost) = graph::astar_bag_collect(&0, next, estimate, is_goal).unwrap();

            let [long, short] = apart(0, target);
            let count = binomial(long, short);
            assert_eq!(paths.len(), count, "{long}, {short}");
            assert_eq!(paths.iter().collect::<HashSet<_>>().len(), count);
            assert!(paths.iter().all(|path| path.len() == usize::from(long) + 1));
            let right = octile([long, short]).into();
            assert!((cost.into() - right).abs() <= right * 1e-6);
        }
    }
}

#[test]
fn every_best_path_of_a_grid_is_found() {
    for scale in [1.0, 0.1, 7e5] {
        finds_every_order(scale, scale * std::f32::consts::SQRT_2, f32::hypot);
    }
    for scale in [1.0, 0.1, 7e5] {
        finds_every_order(scale, scale * std::f64::consts::SQRT_2, f64::hypot);
    }
}

fn bag<C: EdgeCost>(sample: &Sample, estimates: &[u8], cost: fn(u8) -> C) -> HashSet<Vec<usize>> {
    let next: Priced<C> = &mut |&state| sample.moves(state, true, cost);
    let estimate: Ask<C> = &mut |&state| cost(estimates[state]);
    let is_goal: Ask<_> = &mut |state| sample.goals.contains(state);
    let found = graph::astar_bag(&0, next, estimate, is_goal);
    found.into_iter().flat_map(|found| found.0).collect()
}

#[test]
fn tenths_tie_as_whole_numbers_do() {
    for sample in (0..3000).map(Sample::new) {
        let estimates = sample.estimates();
        let right = bag(&sample, &estimates, u32::from);
        assert_eq!(bag(&sample, &estimates, |n| f32::from(n) / 10.0), right);
        assert_eq!(bag(&sample, &estimates, |n| f64::from(n) / 10.0), right);
    }
}

#[test]
fn a_small_true_difference_is_no_tie() {
    fn count<C: EdgeCost + Default>(first: C, second: C) -> usize {
        let next: Priced<C> = &mut |&at| match at {
            0 => vec![(1, first), (2, second)],
            _ => vec![(3, C::default())],
        };
        let zero: Ask<C> = &mut |_| C::default();
        let is_goal: Ask<_> = &mut |&at| at == 3;
        graph::astar_bag(&0, next, zero, is_goal).unwrap().0.count()
    }
    assert_eq!(count(8_000_000_f32, 8_000_001.0), 1);
    assert_eq!(count(1.000_001_f32, 1.0), 1);
    assert_eq!(count(1e11_f64, 1e11 + 1.0), 1);
    assert_eq!(count(0.1 + 0.2, 0.3_f64), 2);
}
