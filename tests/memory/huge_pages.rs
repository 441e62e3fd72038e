//! Huge pages go with the search that asked for them.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fewest::{Search, from_unit_fn};

use crate::alone;

fn has_huge_pages() -> bool {
    let mappings = std::fs::read_to_string("/proc/self/smaps").unwrap();
    mappings
        .lines()
        .any(|line| line.starts_with("VmFlags:") && line.contains(" hg"))
}

#[test]
fn no_advice_outlives_a_search() {
    alone(|| {
        // Once glibc has freed a block of this size, it serves smaller ones from memory that it keeps.
        drop(std::hint::black_box(vec![0_u8; 30 << 20]));
        let was_advised = AtomicBool::new(false);
        let chain = from_unit_fn(
            |state: &[u64; 64]| (state[0] < 40_000).then(|| [state[0] + 1; 64]),
            |_| false,
        );
        let search = Search::new(&chain).on_progress(|progress| {
            if progress.stats().expanded() > 35_000 {
                was_advised.fetch_or(has_huge_pages(), Relaxed);
            }
            ControlFlow::Continue(())
        });
        assert_eq!(
            search.bfs(&[0; 64]).unwrap_err().stats().peak_stored(),
            40_001
        );
        let has_support = std::fs::exists("/sys/kernel/mm/transparent_hugepage").unwrap();
        assert_eq!(was_advised.load(Relaxed), has_support);
        assert!(!has_huge_pages());
    });
}
