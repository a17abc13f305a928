//! Removing deleted data from the bytes of the files.
//!
//! With `secure_delete`, SQLite zeroes whatever it deletes or moves, so the present version of
//! each page holds live data alone. Older versions remain, in the write-ahead log and in the
//! database file beneath it. A scrub **flushes** them: it copies the present pages into the
//! database and cuts the log to nothing.
//!
//! That is true only of pages written with our settings. So a file that another program has
//! rewritten (see [`seal`]) is first **rebuilt** from its live rows.

use std::thread;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBuilder};

use super::SqliteStore;
use super::connection::BRIEF_WAIT;
use super::errors::while_busy;
use super::tables::erasures::{self, Erasure};
use super::tables::{partitions, seal};
use super::writer::{Durability, Space, Writer, empty_wal};
use crate::{Error, Result};

/// How long each attempt to flush waits for readers. Writers are blocked meanwhile.
const FLUSH_WAITS: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(BRIEF_WAIT)
    .with_max_delay(Duration::from_secs(2))
    .without_max_times();

impl SqliteStore {
    /// Returns once the files hold nothing that was deleted up to `erasure`.
    pub(super) fn scrub(&self, erasure: Erasure, timeout: Duration) -> Result<()> {
        let Self { readers, writer, .. } = self;
        let _running = self.scrubbing.lock();
        let steps = || {
            let progress = readers.query(erasures::progress)?;
            if progress.scrubbed >= erasure {
                return Ok(());
            }
            while readers.query(partitions::first_detached)?.is_some() {
                // The flush syncs these.
                let step = partitions::delete_detached;
                writer.transact(Durability::Unsynced, Space::Reserved, timeout, step)?;
            }
            if !readers.snapshot(seal::is_intact)? {
                rebuild(writer, timeout)?;
            }
            flush(writer, timeout)?;
            writer.transact(Durability::Synced, Space::Reserved, timeout, |db| {
                erasures::mark_scrubbed(db, progress.latest)
            })
        };
        // Always `Unavailable`, since `Full` would tell the caller that nothing was written.
        steps().map_err(|cause: Error| {
            Error::Unavailable(format!(
                "the data is deleted, but traces of it may remain in the files until the next \
                 erasure or the next time that the store is opened ({cause})"
            ))
        })
    }

    /// Finishes the erasures that a crash or a failure left without a scrub, if there are any.
    pub(super) fn scrub_pending(&self, timeout: Duration) -> Result<()> {
        self.scrub(self.readers.query(erasures::progress)?.latest, timeout)
    }
}

fn rebuild(writer: &Writer, timeout: Duration) -> Result<()> {
    let rebuilt = writer.maintain(timeout, |db| {
        while_busy(timeout, || {
            // Checked at each attempt, as the process in the way may be doing this very job.
            if seal::is_intact(db)? {
                return Ok(None);
            }
            let before = seal::cookie(db)?;
            db.execute_batch("VACUUM")?;
            Ok(Some(before.wrapping_add(1)))
        })
    })?;
    writer.transact(Durability::Synced, Space::Reserved, timeout, |db| {
        // Any other cookie means that someone else has rebuilt the file too, with unknown settings.
        if rebuilt == Some(seal::cookie(db)?) { seal::apply(db) } else { Ok(()) }
    })
}

/// Empties the log. It waits ever longer for readers of old pages, and lets writers run between
/// attempts.
fn flush(writer: &Writer, timeout: Duration) -> Result<()> {
    let start = Instant::now();
    for wait in FLUSH_WAITS.build() {
        if writer.maintain(timeout, |db| empty_wal(db, wait))? {
            return Ok(());
        }
        if start.elapsed() >= timeout {
            break;
        }
        thread::sleep(wait / 2);
    }
    Err(Error::Unavailable("a long read or write is in the way".to_owned()))
}
