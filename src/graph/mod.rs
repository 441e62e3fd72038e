//! Shortest paths in one call, with the names, arguments and results of the crate `pathfinding`.
//!
//! ```
//! use fewest::graph::astar;
//!
//! // Cross a field with a wall in it.
//! let is_open = |&(x, y): &(i32, i32)| (0..9).contains(&x) && (0..9).contains(&y) && (x != 4 || y == 8);
//! let (path, cost) = astar(
//!     &(0, 0),
//!     |&(x, y)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(is_open).map(|to| (to, 1)),
//!     |&(x, y)| x.abs_diff(8) + y.abs_diff(0),
//!     |&at| at == (8, 0),
//! )
//! .unwrap();
//! assert_eq!((path.len(), cost), (25, 24));
//! ```
//!
//! | To find | By moves | By cost | By cost, with an estimate |
//! |---|---|---|---|
//! | one path | [`bfs`] | [`dijkstra`] | [`astar`], [`idastar`], [`PausedAstar`] |
//! | one path, from both ends | [`bfs_bidirectional`] | [`dijkstra_bidirectional`] | |
//! | every best path | | | [`astar_bag`], [`astar_bag_collect`] |
//! | the states, nearest first | [`bfs_reach`] | [`dijkstra_reach`] | |
//! | the way to each state | | [`dijkstra_all`], [`dijkstra_partial`], [`build_path`] | |
//!
//! A path has both its ends. It is read from the stored states: `successors` is called once an
//! expansion, so its order may change from call to call. Where paths tie, any may come back.
//!
//! # Costs
//!
//! A cost is an integer of up to 64 bits, an `f32` or an `f64`.
//!
//! - A move that costs infinity, or its type's maximum, is a wall.
//! - The path is a cheapest one if the estimate never overestimates. Otherwise it is still legal, and
//!   comes with its true cost.
//! - [`astar`] and [`PausedAstar`] take floats that differ by a rounding error for equal, or they would
//!   search every path that ties. That is up to 5 parts in 10⁷ for an `f32`, and 1 in 10¹² a move for an
//!   `f64`.
//!
//! # Differences from `pathfinding`
//!
//! Walls, plain floats and the panics below are new. Costs cannot be of other types, such as `u128` or
//! `OrderedFloat`. The breadth-first calls take one start; for several, use
//! [`Search::run`](crate::Search::run).
//!
//! # Panics
//!
//! These calls panic on a cost or an estimate that is negative or NaN, on an answer that does not fit
//! the cost type, and when the system has no more memory. They have no limits, so on an endless graph
//! with no goal they do not return. For errors and limits, use [`Search`](crate::Search).

mod adapter;
mod best;
mod cost;
mod paused;
mod reach;
mod shortest;

pub use best::{AstarSolution, astar_bag, astar_bag_collect};
pub use cost::EdgeCost;
pub use paused::PausedAstar;
pub use reach::{
    BfsReachable, DijkstraReachable, DijkstraReachableItem, bfs_reach, build_path, dijkstra_all,
    dijkstra_partial, dijkstra_reach,
};
pub use shortest::{astar, bfs, bfs_bidirectional, dijkstra, dijkstra_bidirectional, idastar};
