//! What the programs share: their [`console`], input by [`lines`], and the [`remarks`] that people
//! write around a position.

#![allow(dead_code, reason = "each program uses a part")]

pub(crate) mod console;
pub(crate) mod lines;
pub(crate) mod remarks;
