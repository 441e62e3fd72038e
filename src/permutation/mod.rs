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
//!
//! // Only the cross: the four edges of D, which are pieces 4 to 7.
//! rules.ignore(corners, 0..8)?;
//! rules.ignore(edges, (0..4).chain(8..12))?;
//! let cross = rules.build()?;
//! let solution = PermutationSolver::new(&cross).solve(&cross.scramble("U2 R U R' U' F2 D")?)?;
//! assert_eq!(cross.format(solution.moves()), "D' F2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`PermutationSolver::optimal_solutions`] lists every shortest solution, and
//! [`count_by_depth`](PermutationSolver::count_by_depth) counts the positions that need each number of moves.
//!
//! # Some moves and some pieces
//!
//! [`Definition::only_moves`] limits the moves of a solution. [`ignore`](Definition::ignore),
//! [`ignore_places`](Definition::ignore_places) and
//! [`ignore_orientations`](Definition::ignore_orientations) say what need not be solved. Each
//! [`build`](Definition::build) makes a puzzle of its own, which refuses the positions of any other.
//! Scramble it anew, or carry a position over by [`pieces`](PermutationPuzzle::pieces) and
//! [`arrange`](PermutationPuzzle::arrange).
//!
//! ```
//! use fewest::permutation::{Definition, PermutationSolver};
//!
//! let mut rules = Definition::new();
//! let cards = rules.set("cards", 4, 1)?;
//! rules.turn("A", [cards.cycle([0, 1])])?;
//! rules.turn("B", [cards.cycle([1, 2])])?;
//! rules.turn("C", [cards.cycle([0, 2])])?;
//! rules.only_moves("A B")?;
//! rules.ignore(cards, [1, 2, 3])?;
//! let puzzle = rules.build()?;
//! let solution = PermutationSolver::new(&puzzle).solve(&puzzle.scramble("C")?)?;
//! assert_eq!(puzzle.format(solution.moves()), "B A");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Illegal moves
//!
//! [`Definition::forbid`] keeps pieces out of a place, and [`Definition::glue`] joins pieces. Each
//! power of a move is judged as a whole, by the pieces that it moves and where it leaves them. A
//! scramble or a position that breaks these rules is refused.
//!
//! ```
//! use fewest::permutation::{Definition, PermutationSolver};
//!
//! let mut rules = Definition::new();
//! let ring = rules.set("ring", 5, 1)?;
//! rules.turn("R", [ring.cycle(0..5)])?;
//! rules.forbid(ring, 1, [0])?;
//! rules.quarter_turns();
//! let puzzle = rules.build()?;
//! assert!(puzzle.scramble("R").is_err());
//! let solution = PermutationSolver::new(&puzzle).solve(&puzzle.scramble("R2")?)?;
//! assert_eq!(puzzle.format(solution.moves()), "R R R");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A position does not tell apart pieces that look alike or whose places are ignored. So those must be
//! forbidden in the same places, and cannot be glued.
//!
//! # Limits
//!
//! A set has up to 255 pieces with up to 128 orientations, and a puzzle up to 1,000 pieces and 4,096
//! moves, powers included.
//!
//! # What is proved unsolvable
//!
//! Where all pieces differ, the group of the moves tells every position that cannot be solved, by the
//! Schreier–Sims algorithm. Up to 64 pieces that is a proof. With more, the group is taken to be
//! complete once 100 random products of moves in a row were found in it; a uniformly random one
//! would expose a missing part at least half the time.
//!
//! Where some pieces look alike, that test covers the sets whose pieces all differ. In the others,
//! each piece must be able to reach a place and an orientation of its kind. Neither test knows of
//! illegal moves. A position that passes both is searched, which proves it unsolvable only if its side of
//! the puzzle fits in memory.
//!
//! The group takes milliseconds for Rubik's cube, and can take minutes near the limits. The puzzle keeps
//! it, and a scramble of a solution's moves never needs it.
//!
//! - A [`PermutationSolver`] works on it under its limits, by turns with the search, so a position near
//!   solved does not wait for it. If it does not fit in half the memory, the search does without.
//! - [`Search`](crate::Search) gives it some hundredths of a second, once, and otherwise does without.
//!   Call [`count`](PermutationSolver::count) first to have a larger one worked out.

mod count;
mod cycles;
mod definition;
mod depths;
mod effect;
mod error;
mod group;
mod invariants;
mod legality;
mod mechanism;
mod meter;
mod notation;
mod packed;
mod pieces;
mod puzzle;
mod shuffle;
mod solutions;
mod solver;
mod vector;

pub use count::Count;
pub use cycles::Cycles;
pub use definition::Definition;
pub use error::PermutationError;
pub use mechanism::Turn;
pub use pieces::Set;
pub use puzzle::{PermutationPuzzle, Position};
pub use solutions::Solutions;
pub use solver::PermutationSolver;
