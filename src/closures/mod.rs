//! A puzzle from closures, its moves, and the types that it takes to name one in a struct.

mod from_fn;
mod parts;
mod shared;

pub use from_fn::{FromFn, Successor, from_fn, from_unit_fn};
pub use parts::{Undirected, Unit};
pub use shared::SharedFn;
