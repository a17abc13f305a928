//! Store errors.

use std::thread;
use std::time::{Duration, Instant};

/// The result of a store operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failed store operation. No message holds a stored value or a password.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A condition of the batch did not hold, and nothing was written.
    #[error("the data changed while it was being written")]
    Conflict,
    /// The location names no store that this build can open.
    #[error("cannot open the store: {0}")]
    Location(String),
    /// Nothing has been stored at the location, and the caller did not want a new store.
    #[error("there is no store at {0}")]
    Missing(String),
    /// A later release wrote the store.
    #[error(
        "the store has format version {found}, and this release reads up to {supported}: upgrade Remanent"
    )]
    NewerFormat {
        /// The store's version.
        found: u32,
        /// The newest version that this release knows.
        supported: u32,
    },
    /// The caller may not make this write. Only a wrapper that checks access gives it.
    #[error("{0}")]
    Forbidden(String),
    /// There is no room for the write, and nothing was written.
    #[error("the store is full: {0}")]
    Full(String),
    /// The store is busy or unreachable. The same call may work later.
    #[error("the store is unavailable: {0}")]
    Unavailable(String),
    /// The store is damaged, or is not Remanent's.
    #[error("the store cannot be read: {0}")]
    Corrupt(String),
    /// Any other fault of the back end.
    #[error("the store failed: {0}")]
    Backend(String),
}

impl Error {
    pub(crate) fn newer_format(found: u32) -> Self {
        Self::NewerFormat { found, supported: crate::SCHEMA_VERSION }
    }

    /// The error for a back end whose cargo feature is off.
    #[cfg(not(all(feature = "postgres", feature = "redis")))]
    pub(crate) fn missing_feature(feature: &str) -> Self {
        Self::Location(format!("this build lacks the cargo feature `{feature}`; rebuild with it"))
    }
}

/// Repeats `attempt` after each `pause` while it fails as unavailable, until `timeout` has passed.
pub(crate) fn while_unavailable<T>(
    timeout: Duration,
    pause: Duration,
    mut attempt: impl FnMut() -> Result<T>,
) -> Result<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            Err(Error::Unavailable(_)) if start.elapsed() < timeout => thread::sleep(pause),
            outcome => return outcome,
        }
    }
}
