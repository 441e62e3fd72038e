//! [`Solver`](settings::Solver): boards in, solutions out.
//!
//! [`optimal`] and [`best_effort`] make a [`job`] of each board, which decides what runs next. The
//! [`cache`] keeps the tables of each size, and says when a stronger one is due.

// The docs list the solver's methods in the order of these three.
pub(super) mod settings;

mod optimal;

mod best_effort;
mod cache;
mod job;
pub(super) mod method;
