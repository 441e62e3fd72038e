//! `fewest::graph`, beside `pathfinding`.

mod costs;
mod paused;
mod random;
mod sample;
