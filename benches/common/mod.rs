//! What the benchmarks share: criterion's settings, and two ways to the same answers side by side.

use std::cell::LazyCell;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput};

pub(crate) type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Criterion's fewest samples and short times, since there are over a hundred benchmarks and some take
/// a second a run. The command line overrides these.
pub(crate) fn settings() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(1))
}

/// A group whose samples are all of one size, as suits long runs.
pub(crate) fn group<'a>(criterion: &'a mut Criterion, name: &str) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    group
}

/// A group of pairs of benchmarks, with the ids `GROUP/NAME/SIDE`.
pub(crate) struct Races<'a> {
    group: Group<'a>,
    sides: [&'static str; 2],
}

impl<'a> Races<'a> {
    pub(crate) fn new(criterion: &'a mut Criterion, name: &str, sides: [&'static str; 2]) -> Self {
        let group = group(criterion, name);
        Self { group, sides }
    }

    /// Each side answers all `tasks`, with a number that does not depend on how ties fall. The
    /// answers must agree. Criterion's throughput counts tasks.
    pub(crate) fn run<T>(
        &mut self,
        name: &str,
        tasks: &[T],
        first: impl Fn(&T) -> Option<u64>,
        second: impl Fn(&T) -> Option<u64>,
    ) {
        let first = || tasks.iter().map(&first).collect();
        let second = || tasks.iter().map(&second).collect();
        self.group
            .throughput(Throughput::Elements(tasks.len() as u64));
        self.side(name, self.sides[0], &first, &second);
        self.side(name, self.sides[1], &second, &first);
    }

    fn side(&mut self, name: &str, side: &str, timed: Answers, other: Answers) {
        // Lazy, so that a benchmark that is filtered out or only listed costs nothing.
        let expected = LazyCell::new(other);
        self.group
            .bench_function(BenchmarkId::new(name, side), |bencher| {
                let is_solved = |answer: &Option<u64>| answer.is_some_and(|cost| cost > 0);
                assert!(expected.iter().any(is_solved), "{name}: nothing was solved");
                bencher.iter(|| assert_eq!(timed(), *expected, "{name}: the answers differ"));
            });
    }
}

type Answers<'a> = &'a dyn Fn() -> Vec<Option<u64>>;
