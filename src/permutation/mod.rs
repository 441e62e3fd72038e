//! Twisty puzzles and their kin, solved optimally from the rules alone.
//!
//! A [`Definition`] takes sets of pieces, and named moves as cycles of their places, which are
//! counted from 0. A [`PermutationSolver`] needs nothing else. This is Top Spin, a ring of 20 discs
//! with a turnstile that reverses four:
//!
//! ```
//! use fewest::permutation::{Definition, PermutationSolver};
//!
//! let mut rules = Definition::new();
//! let ring = rules.set("ring", 20, 1)?;
//! rules.turn("S", [ring.cycle(0..20)])?;
//! rules.turn("T", [ring.cycle([0, 3]), ring.cycle([1, 2])])?;
//! let top_spin = rules.build()?;
//! let solution = PermutationSolver::new(&top_spin).solve(&top_spin.scramble("T S3 S T S2'")?)?;
//! assert_eq!(top_spin.format(solution.moves()), "S2 T S4' T");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The pieces of Rubik's cube have orientations, which a cycle can [twist](Cycles::twist):
//!
//! ```
//! use fewest::permutation::{Definition, PermutationSolver};
//!
//! let mut rules = Definition::new();
//! let (edges, corners) = (rules.set("edges", 12, 2)?, rules.set("corners", 8, 3)?);
//! for (face, e, flips, c, twists) in [
//!     ("U", [0, 1, 2, 3], [0; 4], [0, 1, 2, 3], [0; 4]),
//!     ("D", [4, 7, 6, 5], [0; 4], [4, 7, 6, 5], [0; 4]),
//!     ("R", [0, 11, 4, 8], [0; 4], [0, 3, 7, 4], [1, 2, 1, 2]),
//!     ("L", [2, 9, 6, 10], [0; 4], [2, 1, 5, 6], [1, 2, 1, 2]),
//!     ("F", [1, 8, 5, 9], [1; 4], [1, 0, 4, 5], [1, 2, 1, 2]),
//!     ("B", [3, 10, 7, 11], [1; 4], [3, 2, 6, 7], [1, 2, 1, 2]),
//! ] {
//!     rules.turn(face, [edges.cycle(e).twist(flips), corners.cycle(c).twist(twists)])?;
//! }
//! let cube = rules.build()?;
//! assert_eq!(cube.count().unwrap().to_string(), "43252003274489856000");
//! let solution = PermutationSolver::new(&cube).solve(&cube.scramble("R U2 F' L D")?)?;
//! assert_eq!(cube.format(solution.moves()), "D' L' F U2 R'");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Limits
//!
//! A set has up to 255 pieces with up to 128 orientations, and a puzzle up to 1,000 pieces and 4,096
//! moves, powers included.
//!
//! # What is proved unsolvable
//!
//! Where all pieces differ, every position that cannot be solved is known for one at once, by the
//! Schreier–Sims algorithm. Up to 64 pieces that is a proof. With more, the group is taken to be
//! complete once 100 random products of moves in a row were found in it; a uniformly random one
//! would expose a missing part at least half the time. The group is worked out once, when it is first
//! needed, and no timeout stops that: it takes milliseconds for Rubik's cube, and about a second at
//! the limits. A scramble of moves alone never needs it.
//!
//! Where some pieces look alike, that test covers the sets whose pieces all differ. In the others,
//! each piece must be able to reach a place and an orientation of its kind. A position that passes
//! both tests is searched, which proves it unsolvable only if its side of the puzzle fits in memory.

mod count;
mod definition;
mod effect;
mod error;
mod group;
mod notation;
mod packed;
mod pieces;
mod position;
mod puzzle;
mod shuffle;
mod solver;
mod vector;

pub use count::Count;
pub use definition::{Cycles, Definition};
pub use error::PermutationError;
pub use pieces::Set;
pub use position::Position;
pub use puzzle::{PermutationPuzzle, Turn};
pub use solver::PermutationSolver;
