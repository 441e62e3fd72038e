//! What all benchmarks share: the filter on the command line, and the stopwatch.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// Work is repeated for at least this long.
const LEAST_TIME: Duration = Duration::from_secs(1);
/// It is also repeated five times, unless that takes longer than this.
const MOST_TIME: Duration = Duration::from_secs(5);

/// Whether `name` holds each argument of `cargo bench --bench NAME -- …`, in any case.
pub(crate) fn is_wanted(name: &str) -> bool {
    let mut parts = std::env::args().skip(1).filter(|arg| !arg.starts_with('-'));
    parts.all(|part| name.to_lowercase().contains(&part.to_lowercase()))
}

/// The best time and the result of each side. They take turns, so that all meet the same machine.
pub(crate) fn best<T, const N: usize>(sides: [&dyn Fn() -> T; N]) -> [(Duration, T); N] {
    let began = Instant::now();
    let mut times = [Duration::MAX; N];
    let mut rounds = 0;
    loop {
        let results = std::array::from_fn(|side| {
            let started = Instant::now();
            let result = black_box(sides[side]());
            times[side] = times[side].min(started.elapsed());
            (times[side], result)
        });
        rounds += 1;
        if began.elapsed() > if rounds < 5 { MOST_TIME } else { LEAST_TIME } {
            return results;
        }
    }
}
