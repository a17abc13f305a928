//! The SQLite back end: one file, shared by any number of threads and processes.
//!
//! Reads borrow a connection from [`readers`]. Batches gather in a [`group`], and are
//! [`apply`]ed on the one [`writer`]. An erasure is followed by a [`scrub`]. On a full disk
//! it uses the [`reserve`]. The SQL for each table is in [`tables`].

mod apply;
mod connection;
mod diagnose;
mod errors;
mod files;
mod format;
mod group;
mod readers;
mod reserve;
mod scrub;
mod tables;
mod writer;
mod writer_lock;

use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::Connection;

use self::files::Files;
use self::group::GroupCommit;
use self::readers::Readers;
use self::tables::partitions::{self, PartitionId};
use self::tables::{backlog, leases, log, records};
use self::writer::{Durability, Space, Writer};
use crate::{
    Batch, Changes, Collection, Finding, Head, KeyRange, Lease, Order, Partition, Record, Result,
    Store,
};

/// How long opening waits for others before it leaves an unfinished erasure for later.
const SCRUB_TIMEOUT_AT_OPEN: Duration = Duration::from_millis(100);

/// Limits for one [`SqliteStore`] handle. They are not stored in the file.
#[derive(Clone, Copy, Debug)]
pub struct SqliteOptions {
    /// How long to wait for another process's write, or for the readers that hold up an erasure,
    /// before failing with [`Unavailable`](crate::Error::Unavailable). Five minutes by default.
    pub busy_timeout: Duration,
    /// Writes that would grow the database file beyond this fail with
    /// [`Full`](crate::Error::Full). By default only the disk limits it.
    pub max_bytes: Option<u64>,
}

impl Default for SqliteOptions {
    fn default() -> Self {
        Self { busy_timeout: Duration::from_secs(300), max_bytes: None }
    }
}

/// A [`Store`] in one SQLite file on a local disk.
///
/// While it is open, nothing else in the process may open that file or its `-shm` file except
/// through this SQLite library: on Unix, closing any descriptor drops the process's locks.
pub struct SqliteStore {
    files: Files,
    timeout: Duration,
    readers: Readers,
    writer: Writer,
    group_commit: GroupCommit,
    /// One scrub runs at a time. Each covers every erasure committed before it began.
    scrubbing: Mutex<()>,
}

impl SqliteStore {
    /// Opens the store at `path`, creating it and its folders, private to the owner, if need be.
    ///
    /// The path is always a path, never an SQLite URI or `:memory:`. A file that is not a store,
    /// or that a later release wrote, is refused and left as it is.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_with(path, SqliteOptions::default())
    }

    /// Like [`open`](Self::open), with other limits.
    pub fn open_with(path: &Path, options: SqliteOptions) -> Result<Self> {
        let files = Files::prepare(path)?;
        let store = Self {
            timeout: options.busy_timeout,
            readers: Readers::new(files.database().to_owned(), options.busy_timeout),
            writer: Writer::open(files.clone(), options)?,
            group_commit: GroupCommit::default(),
            scrubbing: Mutex::default(),
            files,
        };
        // After a failure the scrub stays pending. `diagnose` reports it, and a later call finishes
        // it.
        let _ = store.scrub_pending(SCRUB_TIMEOUT_AT_OPEN);
        store.writer.restore_reserve(SCRUB_TIMEOUT_AT_OPEN);
        Ok(store)
    }

    /// Runs writes that may release the reserve, and then restores it.
    fn writing<T>(&self, writes: impl FnOnce() -> Result<T>) -> Result<T> {
        let outcome = writes();
        self.writer.restore_reserve(self.timeout);
        outcome
    }

    /// Reads from one snapshot of a partition, or returns `None` if it does not exist.
    fn read_in<T>(
        &self,
        partition: &Partition,
        read: impl Fn(&Connection, PartitionId) -> Result<T>,
    ) -> Result<Option<T>> {
        self.readers.snapshot(|db| {
            partitions::find(db, partition)?.map(|found| read(db, found.id)).transpose()
        })
    }
}

impl Store for SqliteStore {
    fn get(
        &self,
        partition: &Partition,
        collection: Collection,
        keys: &[&[u8]],
    ) -> Result<Vec<Option<Record>>> {
        let found = self.read_in(partition, |db, id| records::get(db, id, collection, keys))?;
        Ok(found.unwrap_or_else(|| vec![None; keys.len()]))
    }

    fn scan(
        &self,
        partition: &Partition,
        collection: Collection,
        range: &KeyRange,
        order: Order,
        limit: usize,
    ) -> Result<Vec<Record>> {
        self.read_in(partition, |db, id| records::scan(db, id, collection, range, order, limit))
            .map(Option::unwrap_or_default)
    }

    fn count(&self, partition: &Partition, collection: Collection) -> Result<u64> {
        self.read_in(partition, |db, id| records::count(db, id, collection))
            .map(Option::unwrap_or_default)
    }

    fn commit(&self, batch: Batch) -> Result<Head> {
        let commit = |batches: &[Batch]| apply::commit_group(&self.writer, batches, self.timeout);
        self.writing(|| {
            let applied = self.group_commit.submit(batch, commit)?;
            if let Some(erasure) = applied.erasure {
                self.scrub(erasure, self.timeout)?;
            }
            Ok(applied.head)
        })
    }

    fn head(&self, partition: &Partition) -> Result<Head> {
        let found = self.readers.query(|db| partitions::find(db, partition))?;
        Ok(found.map(|found| found.head).unwrap_or_default())
    }

    fn changes(&self, partition: &Partition, since: Head) -> Result<Changes> {
        self.readers.snapshot(|db| {
            let found = partitions::find(db, partition)?;
            let head = found.map(|found| found.head).unwrap_or_default();
            let keys = match found {
                _ if since == head => Some(Vec::new()),
                Some(found) if found.log_reaches(since) => {
                    Some(log::after(db, found.id, since.version)?)
                }
                _ => None,
            };
            Ok(Changes { head, keys })
        })
    }

    fn erase(&self, partition: &Partition) -> Result<()> {
        let erase = |db: &Connection| apply::erase(db, partition);
        self.writing(|| {
            let erasure =
                self.writer.transact(Durability::Synced, Space::Reserved, self.timeout, erase)?;
            self.scrub(erasure, self.timeout)
        })
    }

    fn partitions(&self, after: Option<&Partition>, limit: usize) -> Result<Vec<Partition>> {
        self.readers.query(|db| partitions::page(db, after, limit))
    }

    fn backlog(&self, queue: Collection) -> Result<Vec<Partition>> {
        self.readers.query(|db| backlog::partitions(db, queue))
    }

    fn acquire(&self, partition: &Partition, lease: Lease, ttl: Duration) -> Result<bool> {
        let acquire = |db: &Connection| {
            partitions::find(db, partition)?
                .map_or(Ok(false), |found| leases::acquire(db, found.id, lease, ttl))
        };
        self.writing(|| {
            self.writer.transact(Durability::Unsynced, Space::Free, self.timeout, acquire)
        })
    }

    fn release(&self, partition: &Partition, lease: Lease) -> Result<()> {
        let release = |db: &Connection| {
            partitions::find(db, partition)?
                .map_or(Ok(()), |found| leases::release(db, found.id, lease))
        };
        self.writing(|| {
            self.writer.transact(Durability::Unsynced, Space::Reserved, self.timeout, release)
        })
    }

    fn diagnose(&self) -> Result<Vec<Finding>> {
        self.readers.query(|db| diagnose::examine(db, &self.files))
    }
}
