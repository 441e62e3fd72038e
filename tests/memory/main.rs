//! Memory as the allocator and the system see it.

mod allocator;
#[cfg(target_os = "linux")]
mod huge_pages;
mod learning;
mod limits;
mod reader;
mod tile_pruning;
mod tile_tables;

use std::process::Command;
use std::{env, thread};

/// Runs the calling test again in a process of its own, and `test` only there. The allocator, the
/// mappings and the tiles' automata belong to the process, so other tests would disturb it.
fn alone(test: impl FnOnce()) {
    const IS_ALONE: &str = "FEWEST_TEST_IS_ALONE";
    if env::var_os(IS_ALONE).is_some() {
        return test();
    }
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env(IS_ALONE, "1")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(report.contains("ok. 1 passed"), "{report}{errors}");
}
