//! The one connection through which a handle writes.

use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;

use super::connection::{BRIEF_WAIT, Transaction, WAL_BYTES, pragma};
use super::errors::while_busy;
use super::files::Files;
use super::writer_lock::{self, Guard};
use super::{SqliteOptions, format, reserve};
use crate::{Error, Result};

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

/// The disk space that a transaction may take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    /// Only what the [`reserve`] leaves.
    Free,
    /// The reserve too.
    Reserved,
}

/// Lets one thread write at a time, in turn with other processes.
pub struct Writer {
    db: Mutex<Connection>,
    files: Files,
    /// Taken only while `db` is locked, since a file lock does not tell threads apart.
    writer_lock: Option<File>,
    has_released: AtomicBool,
}

impl Writer {
    /// Connects to the store, first creating or upgrading it if need be.
    pub fn open(files: Files, options: SqliteOptions) -> Result<Self> {
        let SqliteOptions { busy_timeout, max_bytes } = options;
        let (db, has_released) = match format::open(&files, busy_timeout) {
            Err(Error::Full(_)) if reserve::release(&files, u64::MAX) => {
                (format::open(&files, busy_timeout)?, true)
            }
            opened => (opened?, false),
        };
        db.pragma_update(None, "cache_size", -CACHE_KIB)?;
        if let Some(max_bytes) = max_bytes {
            let pages = max_bytes / u64::from(pragma::<u32>(&db, "page_size")?);
            let pages = u32::try_from(pages.max(1)).unwrap_or(u32::MAX);
            db.pragma_update(None, "max_page_count", pages)?;
        }
        let writer_lock = files.open_writer_lock().ok();
        Ok(Self { db: Mutex::new(db), writer_lock, files, has_released: has_released.into() })
    }

    /// Runs `write` in a transaction, which is rolled back if it fails. Call
    /// [`restore_reserve`](Self::restore_reserve) after the last of a series.
    pub fn transact<T>(
        &self,
        durability: Durability,
        space: Space,
        timeout: Duration,
        write: impl Fn(&Connection) -> Result<T>,
    ) -> Result<T> {
        let db = self.db.lock();
        set_durability(&db, durability)?;
        let written = self.making_room(&db, space, |make_room| {
            let transaction = self.begin(&db, timeout)?;
            // Under the write lock, so that no other writer takes the space first.
            make_room();
            format::check_unchanged(&db)?;
            let written = write(&db)?;
            if space == Space::Free {
                reserve::ensure(&self.files, reserve::needed(&db, &self.files)?)?;
            }
            transaction.commit().map(|()| written)
        })?;

        // SQLite starts the log afresh only at a moment when no one reads it, which may never come
        // by chance. If this does not force one, the next commit tries again.
        if self.files.wal_bytes() > 2 * WAL_BYTES {
            let _ = empty_wal(&db, BRIEF_WAIT * 4);
        }
        Ok(written)
    }

    /// Runs an erasure's statements that cannot be in a transaction, and holds the writer lock
    /// throughout.
    pub fn maintain<T>(
        &self,
        timeout: Duration,
        work: impl Fn(&Connection) -> Result<T>,
    ) -> Result<T> {
        let db = self.db.lock();
        set_durability(&db, Durability::Synced)?;
        let _guard = self.lock_writers(timeout);
        self.making_room(&db, Space::Reserved, |make_room| {
            make_room();
            work(&db)
        })
    }

    /// Takes the reserve back if it was released, before anything else fills the disk again.
    pub fn restore_reserve(&self, timeout: Duration) {
        if self.has_released.swap(false, Ordering::Relaxed) {
            let db = self.db.lock();
            let _transaction = self.begin(&db, timeout);
            if let Ok(bytes) = reserve::needed(&db, &self.files) {
                reserve::resize(&self.files, bytes);
            }
        }
    }

    /// Repeats an attempt that finds the disk full, with an empty log and, if `space` allows it,
    /// without the reserve. The attempt calls its argument just before it writes.
    fn making_room<T>(
        &self,
        db: &Connection,
        space: Space,
        attempt: impl Fn(&dyn Fn()) -> Result<T>,
    ) -> Result<T> {
        let release = || {
            let bytes = match space {
                Space::Reserved => u64::MAX,
                // That part is held for the checkpoint.
                Space::Free => reserve::checkpoint_growth(db, &self.files).unwrap_or(0),
            };
            if reserve::release(&self.files, bytes) || space == Space::Reserved {
                self.has_released.store(true, Ordering::Relaxed);
            }
        };
        let mut outcome = attempt(&|| {});
        if let Err(Error::Full(_)) = outcome {
            release();
            let _ = empty_wal(db, BRIEF_WAIT * 4);
            outcome = attempt(&release);
        }
        if let Err(Error::Full(_)) = outcome {
            // Give back the space that the attempt took.
            let _ = empty_wal(db, BRIEF_WAIT);
        }
        outcome
    }

    fn begin<'a>(&self, db: &'a Connection, timeout: Duration) -> Result<Transaction<'a>> {
        let _guard = self.lock_writers(timeout);
        while_busy(timeout, || Transaction::write(db))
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
