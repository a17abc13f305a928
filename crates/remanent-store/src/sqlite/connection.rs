//! Connection settings and transactions.

use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, FileControl, MAIN_DB, OpenFlags};

use crate::{Error, Result};

/// How long SQLite waits for a lock by itself, before [`while_busy`](super::errors::while_busy)
/// takes over. Its sleeps grow from one millisecond, and this keeps them short.
pub const BRIEF_WAIT: Duration = Duration::from_millis(8);

/// The size to which the write-ahead log shrinks after a large transaction.
pub const WAL_BYTES: u64 = 32 << 20;

/// Older releases of SQLite may leave copies of cells behind when they rebalance a b-tree, in
/// spite of `secure_delete`. A build can be made to link one in place of the bundled release.
const OLDEST_SQLITE: i32 = 3_055_000;

/// Opens an existing file, without reading or changing it.
pub fn open(path: &Path) -> Result<Connection> {
    if rusqlite::version_number() < OLDEST_SQLITE {
        let linked = rusqlite::version();
        return Err(Error::Location(format!("erasure needs SQLite 3.55; this build has {linked}")));
    }
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let db = Connection::open_with_flags(path, flags)
        .map_err(|error| Error::Location(error.to_string()))?;
    db.busy_timeout(BRIEF_WAIT)?;
    Ok(db)
}

/// Sets up a connection to a file that is known to be a store, or blank.
///
/// Readers need the settings for durability too: whichever connection closes last checkpoints.
pub fn configure(db: &Connection) -> Result<()> {
    db.set_prepared_statement_cache_capacity(48);
    // Otherwise a statement may be planned again for each value that is bound to it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // The -shm file keeps its blocks, without which the store could not be opened on a full disk.
    db.file_control(Some(MAIN_DB), FileControl::PersistWal(&mut 1))?;
    db.pragma_update(None, "synchronous", "FULL")?;
    // On macOS, a plain fsync stops at the drive's cache. Other systems ignore this.
    db.pragma_update(None, "fullfsync", true)?;
    // For every write, since any row that is moved or overwritten now may be erased later.
    db.pragma_update(None, "secure_delete", true)?;
    db.pragma_update(None, "journal_size_limit", WAL_BYTES.cast_signed())?;
    Ok(())
}

pub fn pragma<T: rusqlite::types::FromSql>(db: &Connection, name: &'static str) -> Result<T> {
    Ok(db.pragma_query_value(None, name, |row| row.get(0))?)
}

/// Rolls back unless it is committed. Unlike rusqlite's, it uses cached statements, which matters
/// to reads that take microseconds.
pub struct Transaction<'a>(&'a Connection);

impl<'a> Transaction<'a> {
    /// Starts a transaction whose reads all see one snapshot.
    pub fn read(db: &'a Connection) -> Result<Self> {
        run(db, "BEGIN").map(|()| Self(db))
    }

    /// Takes the write lock, so that no later statement can find the store busy.
    pub fn write(db: &'a Connection) -> Result<Self> {
        run(db, "BEGIN IMMEDIATE").map(|()| Self(db))
    }

    pub fn commit(self) -> Result<()> {
        run(self.0, "COMMIT")
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if !self.0.is_autocommit() {
            // The error that led here is the one to report.
            let _ = run(self.0, "ROLLBACK");
        }
    }
}

fn run(db: &Connection, sql: &'static str) -> Result<()> {
    db.prepare_cached(sql)?.execute([])?;
    Ok(())
}
