//! Remanent's storage: a few primitives that every back end offers.
//!
//! Data lives in [`Partition`]s, one for each user. A partition holds [`Record`]s in
//! [`Collection`]s, ordered by the bytes of their keys, and changes only by an atomic, conditional
//! [`Batch`]. Conversations, vectors and everything else are implemented once, on top of these.
//!
//! ```
//! use remanent_store::{Batch, Collection, Error, Partition, SqliteStore, Store, Tracking};
//!
//! const NOTES: Collection = Collection { name: "notes", tracking: Tracking::Logged };
//!
//! let folder = tempfile::tempdir()?;
//! let store = SqliteStore::open(&folder.path().join("memory.db"))?;
//! let kim = Partition::user("default", "kim");
//!
//! let mut create = Batch::new(kim.clone());
//! create.expect(NOTES, "drink", None);
//! create.put(NOTES, "drink", "tea");
//! store.commit(create.clone())?;
//! assert!(matches!(store.commit(create), Err(Error::Conflict)));
//! assert_eq!(store.count(&kim, NOTES)?, 1);
//!
//! store.erase(&kim)?;
//! assert_eq!(store.get(&kim, NOTES, &[b"drink"])?, [None]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
#[cfg(feature = "redis")]
mod cache;
mod error;
pub mod files;
mod location;
mod named;
#[cfg(feature = "postgres")]
mod postgres;
mod random;
mod record;
#[cfg(feature = "redis")]
mod redis;
mod slots;
mod sqlite;
mod store;
#[cfg(any(feature = "postgres", feature = "redis"))]
mod subscribers;
mod vectors;
mod watch;

/// The version of the back ends' schemas. Version 2 has the tables and keys of version 1, and shuts
/// out the release that wrote those, since it does not check the version of the records' own encodings.
const SCHEMA_VERSION: u32 = 2;

pub use batch::{Batch, Condition, Write};
pub use error::{Error, Result};
pub use location::{IfMissing, open, open_cached, open_with};
pub use named::Named;
pub use record::{Change, Changes, Collection, Head, KeyRange, Order, Partition, Record, Tracking};
pub use sqlite::{SqliteOptions, SqliteStore};
pub use store::{Finding, Lease, Store};
pub use vectors::{
    Shortlist, VectorError, VectorHit, VectorIndex, VectorItem, VectorQuery, Vectors,
};
pub use watch::Watch;
