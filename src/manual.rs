//! The manual, one topic a page. This module holds only text, from the repository's `docs` folder.

/// A module that shows a page.
///
/// Pages link to each other by reference, with definitions that name files. In Markdown the first
/// definition of a label wins, so those given here send the same links to these modules.
macro_rules! page {
    ($name:ident, $file:literal, $summary:literal) => {
        #[doc = $summary]
        #[doc = ""]
        #[doc = "[all-solutions]: crate::manual::solvers#all-best-solutions"]
        #[doc = "[best-effort]: crate::manual::tiles#best-effort"]
        #[doc = "[boards]: crate::manual::boards"]
        #[doc = "[distance-tables]: crate::manual::distance_tables"]
        #[doc = "[pattern-tables]: crate::manual::pattern_tables"]
        #[doc = "[pausing]: crate::manual::solvers#pausing"]
        #[doc = "[performance]: crate::manual::performance"]
        #[doc = "[programs]: crate::manual::programs"]
        #[doc = "[puzzles]: crate::manual::puzzles"]
        #[doc = "[recipes]: crate::manual::recipes"]
        #[doc = "[solvers]: crate::manual::solvers"]
        #[doc = "[statistics]: crate::manual::solvers#statistics"]
        #[doc = "[tables-and-pruning]: crate::manual::tables_and_pruning"]
        #[doc = "[tiles]: crate::manual::tiles"]
        #[doc = ""]
        #[doc = include_str!(concat!("../docs/", $file))]
        pub mod $name {}
    };
}

page! { recipes, "recipes.md", "Short programs for common tasks." }
page! { puzzles, "puzzles.md", "Closures, the trait, heuristics, hooks and checking." }
page! { solvers, "solvers.md", "Guarantees, pausing, limits and statistics." }
page! { distance_tables, "distance-tables.md", "Every state's distance to a goal." }
page! { tables_and_pruning, "tables-and-pruning.md", "Tables and move pruning for any puzzle." }
page! { tiles, "tiles.md", "Solving sliding tiles." }
page! { pattern_tables, "pattern-tables.md", "Pattern tables for sliding tiles." }
page! { boards, "boards.md", "Boards as text." }
page! { programs, "programs.md", "The example programs." }
page! { performance, "performance.md", "Figures, with their commands and hardware." }
