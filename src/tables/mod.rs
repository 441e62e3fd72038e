//! Tables of distances, the rankings that index them, and the files that hold them.

pub(crate) mod disk;
pub(crate) mod distance;
pub(crate) mod file;
mod hash;
pub mod pattern;
pub mod rank;
