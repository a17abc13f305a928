//! The one connection through which a handle writes.

use std::fs::File;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;

use super::connection::{BRIEF_WAIT, Transaction, WAL_BYTES, pragma};
use super::errors::while_busy;
use super::files::Files;
use super::format;
use super::writer_lock::{self, Guard};
use crate::Result;

/// Holds the pages of a bulk import, which would otherwise be logged more than once.
const CACHE_KIB: i32 = 16 << 10;

/// Whether a transaction must survive a power cut.
#[derive(Clone, Copy)]
pub enum Durability {
    /// It is on the disk when it returns.
    Synced,
    /// A power cut may undo it, whole, until a synced one follows.
    Unsynced,
}

/// Lets one thread write at a time, in turn with other processes.
pub struct Writer {
    db: Mutex<Connection>,
    files: Files,
    /// Taken only while `db` is locked, since a file lock does not tell threads apart.
    writer_lock: Option<File>,
}

impl Writer {
    pub fn new(db: Connection, files: Files, max_bytes: Option<u64>) -> Result<Self> {
        db.pragma_update(None, "cache_size", -CACHE_KIB)?;
        if let Some(max_bytes) = max_bytes {
            let pages = max_bytes / u64::from(pragma::<u32>(&db, "page_size")?);
            let pages = u32::try_from(pages.max(1)).unwrap_or(u32::MAX);
            db.pragma_update(None, "max_page_count", pages)?;
        }
        Ok(Self { db: Mutex::new(db), writer_lock: files.open_writer_lock().ok(), files })
    }

    /// Runs `write` in a transaction, which is rolled back if it fails.
    pub fn transact<T>(
        &self,
        durability: Durability,
        timeout: Duration,
        write: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let db = self.db.lock();
        set_durability(&db, durability)?;
        let guard = self.lock_writers(timeout);
        let transaction = while_busy(timeout, || Transaction::write(&db))?;
        drop(guard);
        format::check_unchanged(&db)?;
        let written = write(&db)?;
        transaction.commit()?;

        // SQLite starts the log afresh only at a moment when no one reads it, which may never come
        // by chance. If this does not force one, the next commit tries again.
        if self.files.wal_bytes() > 2 * WAL_BYTES {
            let _ = empty_wal(&db, BRIEF_WAIT * 4);
        }
        Ok(written)
    }

    /// Runs statements that cannot be in a transaction, and holds the writer lock throughout.
    pub fn maintain<T>(
        &self,
        timeout: Duration,
        work: impl FnOnce(&Connection) -> Result<T>,
    ) -> Result<T> {
        let db = self.db.lock();
        set_durability(&db, Durability::Synced)?;
        let _guard = self.lock_writers(timeout);
        work(&db)
    }

    fn lock_writers(&self, timeout: Duration) -> Option<Guard<'_>> {
        writer_lock::acquire(self.writer_lock.as_ref()?, timeout)
    }
}

/// Moves the write-ahead log into the database and cuts it to nothing. Other writers are held up
/// while this waits for readers. Returns `false` if someone was still in the way after `wait`.
pub fn empty_wal(db: &Connection, wait: Duration) -> Result<bool> {
    db.busy_timeout(wait)?;
    let blocked = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
    db.busy_timeout(BRIEF_WAIT)?;
    Ok(!blocked?)
}

fn set_durability(db: &Connection, durability: Durability) -> Result<()> {
    // NORMAL, unlike OFF, still syncs around checkpoints, so it cannot endanger other writes.
    Ok(db.execute_batch(match durability {
        Durability::Synced => "PRAGMA synchronous = FULL",
        Durability::Unsynced => "PRAGMA synchronous = NORMAL",
    })?)
}
