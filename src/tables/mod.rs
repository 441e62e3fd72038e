//! Tables of distances, the rankings that index them, and the files that hold them.

#[cfg(feature = "files")]
pub(crate) mod disk;
pub(crate) mod distance;
#[cfg(feature = "files")]
pub(crate) mod file;
mod hash;
pub mod pattern;
pub mod rank;
