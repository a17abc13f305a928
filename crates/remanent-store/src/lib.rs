//! Remanent's storage: a few primitives that every back end offers.
//!
//! Data lives in [`Partition`]s, one for each user. A partition holds [`Record`]s in
//! [`Collection`]s, ordered by the bytes of their keys, and changes only by an atomic,
//! conditional [`Batch`]. Conversations, vectors and everything else are written once, on top.

mod batch;
mod error;
mod record;
mod store;

pub use batch::{Batch, Condition, Write};
pub use error::{Error, Result};
pub use record::{Change, Changes, Collection, Head, KeyRange, Order, Partition, Record, Tracking};
pub use store::{Finding, Lease, Store};
