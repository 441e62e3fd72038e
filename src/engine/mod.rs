//! What the algorithms share: the driver that runs each of them, the states that they keep, and routes.
//!
//! Breadth-first searches keep their states in a [`seen::Seen`], or on several threads in a [`sweep::Sweep`], best-first ones in a [`tree::Tree`], and
//! depth-first ones on a [`stack::Stack`].
//!
//! What runs for each child, here and in the store and the queue, is `inline(always)`. Left to itself, the
//! compiler takes those loops for cold and calls out of them, which is measurably slower.

pub(crate) mod batch;
pub(crate) mod bounds;
pub(crate) mod driver;
pub(crate) mod guide;
pub(crate) mod moves;
pub(crate) mod node;
pub(crate) mod paths;
pub(crate) mod pruning;
pub(crate) mod route;
pub(crate) mod seen;
pub(crate) mod stack;
pub(crate) mod sweep;
pub(crate) mod tree;
