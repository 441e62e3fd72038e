//! Additive pattern tables (Korf and Felner, 2002), zero-aware and at one bit an entry (Clausecker
//! and Reinefeld, 2019).
//!
//! A [`db`] has a table for each of its [`groups`] of tiles, whose entries a [`layout`] numbers. The
//! [`builder`] has them [`fill`]ed, a [`file`](mod@file) keeps them, and a search does a [`lookup`] in them.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub(super) mod builder;
pub(super) mod db;
mod edges;
pub(super) mod error;
pub(super) mod file;
mod fill;
pub(super) mod groups;
mod layout;
mod lookup;
mod order;
mod shuffle;
