//! The algorithms as values, for [`Search::run`](crate::Search::run) from several starts and for a
//! [`Stepper`](crate::Stepper). Each is described at its method of [`Search`](crate::Search).
//!
//! They take a heuristic by any pointer: `&heuristic` as those methods do, or a `Box`, an `Rc` or an
//! `Arc` where there is nothing to borrow from. A boxed closure has a type that can be named:
//!
//! ```
//! use fewest::{Cost, algorithms::AStar};
//!
//! let goal = 100_u32;
//! let astar: AStar<Box<dyn Fn(&u32) -> Cost + Send>> =
//!     AStar::new(Box::new(move |&n| Cost::from(n != goal)));
//! ```

pub use super::anytime::Anytime;
pub use super::astar::{AStar, Dijkstra};
pub use super::beam::Beam;
pub use super::bfs::Bfs;
pub use super::bidirectional_astar::BidirectionalAStar;
pub use super::bidirectional_bfs::BidirectionalBfs;
pub use super::idastar::IdaStar;
#[cfg(feature = "parallel")]
pub use super::parallel_idastar::ParallelIdaStar;
pub use super::perimeter::Perimeter;
pub use super::solve::Solve;
pub use super::weighted::WeightedAStar;
pub use crate::engine::driver::Algorithm;
pub use crate::heuristic::Consistent;
