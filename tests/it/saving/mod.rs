//! What the saved tables of every kind have in common, and the files of earlier releases.

#[cfg(all(unix, feature = "tiles"))]
mod paths;
#[cfg(feature = "serde")]
mod puzzles;
#[cfg(feature = "serde")]
mod released;
#[cfg(feature = "serde")]
mod states;
