//! The containers of the searches. No algorithm is here.

mod prefetch;

pub(crate) use prefetch::prefetch;
