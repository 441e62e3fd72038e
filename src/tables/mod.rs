//! Tables of distances, the rankings that index them, and the files that hold them.

pub(crate) mod distance;
pub(crate) mod file;
pub mod pattern;
pub mod rank;
