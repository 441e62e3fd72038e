//! Times several solvers of the same positions.

use criterion::{Criterion, SamplingMode};

/// A name, and what gives the length of a position's solution.
pub(crate) type Entrant<'a, T> = (&'a str, &'a dyn Fn(&T) -> usize);

/// Each entrant solves all `positions`, and must find the lengths that the first one finds.
pub(crate) fn race<T>(
    criterion: &mut Criterion,
    name: &str,
    positions: &[T],
    entrants: &[Entrant<T>],
) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let mut agreed = None;
    for (name, solve) in entrants {
        group.bench_function(*name, |bencher| {
            bencher.iter(|| {
                let total: usize = positions.iter().map(solve).sum();
                assert_eq!(*agreed.get_or_insert(total), total);
            });
        });
    }
    group.finish();
}
