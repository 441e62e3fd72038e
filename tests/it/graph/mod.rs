//! `fewest::graph`, beside `pathfinding`.

mod costs;
mod depth_first;
mod paused;
mod random;
mod sample;
mod several;
mod ties;
