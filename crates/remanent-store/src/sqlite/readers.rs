//! A pool of connections for reading. With a write-ahead log, no writer blocks them.

use std::path::PathBuf;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use rusqlite::Connection;

use super::connection::{self, Transaction};
use super::errors::while_busy;
use crate::{Error, Result};

/// Enough that a few long scans leave room for short reads.
const POOL_SIZE: usize = 8;

/// Connections that are opened when first needed.
pub struct Readers {
    path: PathBuf,
    timeout: Duration,
    /// A stack, so that the warmest cache is used next. `None` is a connection not yet opened.
    idle: Mutex<Vec<Option<Connection>>>,
    returned: Condvar,
}

impl Readers {
    /// A pool for the store at `path`.
    pub fn new(path: PathBuf, timeout: Duration) -> Self {
        let idle = Mutex::new((0..POOL_SIZE).map(|_| None).collect());
        Self { path, timeout, idle, returned: Condvar::new() }
    }

    /// Runs statements that each see the latest commit.
    ///
    /// A reader finds the store busy only while another process recovers it after a crash, or
    /// tidies it on closing. `read` is then repeated.
    pub fn query<T>(&self, read: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        let mut pooled = self.check_out();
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

    fn check_out(&self) -> PooledConnection<'_> {
        let mut idle = self.idle.lock();
        self.returned.wait_while(&mut idle, |idle| idle.is_empty());
        PooledConnection { pool: self, connection: idle.pop().flatten() }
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

struct PooledConnection<'a> {
    pool: &'a Readers,
    connection: Option<Connection>,
}

impl Drop for PooledConnection<'_> {
    fn drop(&mut self) {
        self.pool.idle.lock().push(self.connection.take());
        self.pool.returned.notify_one();
    }
}
