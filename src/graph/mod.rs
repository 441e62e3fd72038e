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
//! | one path, from several starts | [`bfs`] with [`NodeRefs`] | [`dijkstra_multi`] | [`astar_multi`] |
//! | one path, from both ends | [`bfs_bidirectional`] | [`dijkstra_bidirectional`] | |
//! | the way back to the start | [`bfs_loop`] | | |
//! | every best path | | | [`astar_bag`], [`astar_bag_collect`] |
//! | the k best paths | | [`yen`] | |
//! | the states, nearest first | [`bfs_reach`] | [`dijkstra_reach`] | |
//! | the way to each state | | [`dijkstra_all`], [`dijkstra_partial`], [`build_path`] | |
//! | the way from each state | | [`flow_field`] | |
//!
//! Depth-first, [`dfs`] finds some path, [`dfs_reach`] lists the states, and [`count_paths`] counts all paths.
//!
//! A path has both its ends. It is read from the stored states: `successors` is called once an
//! expansion, so its order may change from call to call. Where paths tie, any may come back.
//!
//! # Costs
//!
//! A cost is an integer, an `f32`, an `f64`, a `Duration`, or any other [`EdgeCost`].
//!
//! - A move that costs infinity, or its type's maximum, is a wall.
//! - The path is a cheapest one if the estimate never overestimates. Otherwise it is still legal, and
//!   comes with its true cost.
//! - [`astar`], [`astar_multi`] and [`PausedAstar`] take floats that differ by a rounding error for equal, or
//!   they would search every path that ties. That is up to 5 parts in 10⁷ for an `f32`, and 1 in 10¹² a move for
//!   an `f64`.
//! - So does [`astar_bag`], or it would miss most of those paths. For an `f32` it allows 2.4 parts in 10⁷ a move.
//! - A search counts in 64 bits. So a `u128` or an `i128` may reach `u64::MAX`, and a `Duration` 584 years.
//!
//! The recipe [From `pathfinding`](crate::manual::recipes#from-pathfinding) has all that differs from that crate.
//!
//! # Panics
//!
//! These calls panic on a cost or an estimate that is negative or NaN, or that they cannot hold exactly; on an
//! answer that does not fit the cost type or 64 bits; and when the system has no more memory. They have no limits,
//! so on an endless graph with no goal they do not return. For errors and limits, use [`Search`](crate::Search).

mod adapter;
mod best;
mod cost;
mod depth_first;
mod field;
mod guided;
mod k_best;
mod models;
mod node_refs;
mod number;
mod paused;
mod reach;
mod shortest;
mod states;

pub use best::{AstarSolution, astar_bag, astar_bag_collect};
pub use cost::EdgeCost;
pub use depth_first::{DfsReachable, count_paths, dfs, dfs_reach};
pub use field::{FlowField, flow_field};
pub use guided::{astar, astar_multi};
pub use k_best::yen;
pub use node_refs::NodeRefs;
pub use number::CostNumber;
pub use paused::PausedAstar;
pub use reach::{
    BfsReachable, DijkstraReachable, DijkstraReachableItem, bfs_reach, build_path, dijkstra_all,
    dijkstra_partial, dijkstra_reach,
};
pub use shortest::{
    bfs, bfs_bidirectional, bfs_loop, dijkstra, dijkstra_bidirectional, dijkstra_multi, idastar,
};
