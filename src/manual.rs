//! The manual. This module holds only text, from the repository's `docs` folder.
//!
//! 1. The [`tutorial`] takes one puzzle from a call to a heuristic to a table.
//! 2. The [`recipes`] are short programs for common tasks.
//! 3. The other pages are reference. Begin with [`solvers`] and [`puzzles`].

/// A module that shows a page.
///
/// Pages link to each other by reference, with definitions that name files. In Markdown the first
/// definition of a label wins, so those given here send the same links to these modules.
macro_rules! page {
    ($name:ident, $file:literal, $summary:literal) => {
        #[doc = $summary]
        #[doc = ""]
        #[doc = "[best-effort]: crate::manual::tiles#best-effort"]
        #[doc = "[boards]: crate::manual::boards"]
        #[doc = "[formats]: crate::manual::formats"]
        #[doc = "[pausing]: crate::manual::solvers#pausing"]
        #[doc = "[performance]: crate::manual::performance"]
        #[doc = "[programs]: crate::manual::programs"]
        #[doc = "[recipes]: crate::manual::recipes"]
        #[doc = "[solvers]: crate::manual::solvers"]
        #[doc = "[statistics]: crate::manual::solvers#statistics"]
        #[doc = "[tables]: crate::manual::tables_and_pruning"]
        #[doc = "[tile-tables]: crate::manual::tiles#pattern-tables"]
        #[doc = "[tiles]: crate::manual::tiles"]
        #[doc = "[tutorial]: crate::manual::tutorial"]
        #[doc = "[twisty]: crate::manual::twisty"]
        #[doc = ""]
        #[doc = include_str!(concat!("../docs/", $file))]
        pub mod $name {}
    };
}

page! { tutorial, "tutorial.md", "One puzzle, from a call to a heuristic to a table." }
// Two recipes need these features, and a page has no hidden lines that could say so.
#[cfg(any(not(doctest), all(feature = "tiles", feature = "permutation")))]
page! { recipes, "recipes.md", "Short programs for grids, games and puzzles." }
page! { solvers, "solvers.md", "Which to choose, pausing, limits and statistics." }
page! { puzzles, "puzzles.md", "Closures, rules, heuristics, hooks and checking." }
page! { tables_and_pruning, "tables-and-pruning.md", "Tables and move pruning for any puzzle." }
page! { tiles, "tiles.md", "Sliding tiles, and their tables." }
page! { boards, "boards.md", "Boards as text." }
page! { programs, "programs.md", "The example programs." }
page! { twisty, "twisty.md", "The program for any twisty puzzle, and the ksolve format." }
page! { performance, "performance.md", "Figures, with their commands and hardware." }
page! { formats, "formats.md", "Saved tables and serialised values." }
