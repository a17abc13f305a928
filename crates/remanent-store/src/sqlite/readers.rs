//! A pool of connections for reading. With a write-ahead log, no writer blocks them.

use std::path::PathBuf;
use std::time::Duration;

use rusqlite::Connection;

use super::connection::{self, Transaction};
use super::errors::while_busy;
use crate::slots::Slots;
use crate::{Error, Result};

/// Enough that a few long scans leave room for short reads.
const POOL_SIZE: usize = 8;

/// Connections that are opened when first needed.
pub struct Readers {
    path: PathBuf,
    timeout: Duration,
    slots: Slots<Connection>,
}

impl Readers {
    pub fn new(path: PathBuf, timeout: Duration) -> Self {
        Self { path, timeout, slots: Slots::new(POOL_SIZE, Vec::new()) }
    }

    /// Runs statements that each see the latest commit.
    ///
    /// A reader finds the store busy only while another process recovers it after a crash, or
    /// tidies it on closing. `read` is then repeated.
    pub fn query<T>(&self, read: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        let mut pooled = self.slots.check_out(Duration::MAX).expect("the wait has no limit");
        let db = match &pooled.connection {
            Some(db) => db,
            None => pooled.connection.insert(self.connect()?),
        };
        while_busy(self.timeout, || read(db))
    }

    /// Runs statements that all see one snapshot.
    pub fn snapshot<T>(&self, read: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        self.query(|db| {
            let _transaction = Transaction::read(db)?;
            read(db)
        })
    }

    fn connect(&self) -> Result<Connection> {
        let connected = while_busy(self.timeout, || {
            let db = connection::open(&self.path)?;
            connection::configure(&db)?;
            db.pragma_update(None, "query_only", true)?;
            Ok(db)
        });
        // The store has opened once, so its location is not the caller's mistake.
        connected.map_err(|error| match error {
            Error::Location(cause) | Error::Backend(cause) => Error::Unavailable(format!(
                "no further connection to it can be opened ({cause}): check the limit on open \
                 files, and that its files are still there"
            )),
            other => other,
        })
    }
}
