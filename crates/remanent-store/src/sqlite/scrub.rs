//! Removing deleted data from the bytes of the files.
//!
//! With `secure_delete`, SQLite zeroes whatever it deletes or moves, so the present version of
//! each page holds live data alone. Older versions remain, in the write-ahead log and in the
//! database file beneath it. A scrub **flushes** them: it copies the present pages into the
//! database and cuts the log to nothing.
//!
//! That holds only of pages laid out by connections like ours, so a file that has lost its
//! [`seal`] is first **rebuilt** from its live rows.

use std::thread;
use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBuilder};
use parking_lot::Mutex;

use super::connection::BRIEF_WAIT;
use super::errors::while_busy;
use super::readers::Readers;
use super::tables::erasures::{self, Erasure};
use super::tables::seal;
use super::writer::{Durability, Writer, empty_wal};
use crate::{Error, Result};

/// How long each attempt to flush waits for readers. Writers are blocked meanwhile.
const FLUSH_WAITS: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(BRIEF_WAIT)
    .with_max_delay(Duration::from_secs(2))
    .without_max_times();

/// Runs one scrub at a time. Each covers every erasure committed before it began.
#[derive(Default)]
pub struct Scrubber {
    running: Mutex<()>,
}

impl Scrubber {
    /// Returns once the files hold nothing that was deleted up to `erasure`.
    pub fn scrub(
        &self,
        readers: &Readers,
        writer: &Writer,
        erasure: Erasure,
        patience: Duration,
    ) -> Result<()> {
        let _running = self.running.lock();
        let steps = || {
            let progress = readers.query(erasures::progress)?;
            if progress.scrubbed >= erasure {
                return Ok(());
            }
            if !readers.snapshot(seal::is_intact)? {
                rebuild(writer, patience)?;
            }
            flush(writer, patience)?;
            writer.transact(Durability::Synced, patience, |db| {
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
    pub fn pay_debt(&self, readers: &Readers, writer: &Writer, patience: Duration) -> Result<()> {
        self.scrub(readers, writer, readers.query(erasures::progress)?.latest, patience)
    }
}

fn rebuild(writer: &Writer, patience: Duration) -> Result<()> {
    let rebuilt = writer.maintain(patience, |db| {
        let rebuilt = while_busy(patience, || {
            // Checked at each attempt, as the process in the way may be doing this very job.
            if seal::is_intact(db)? {
                return Ok(None);
            }
            let before = seal::cookie(db)?;
            db.execute_batch("VACUUM")?;
            Ok(Some(before.wrapping_add(1)))
        });
        if let Err(Error::Full(_)) = rebuilt {
            // Give back the space that the attempt took.
            let _ = empty_wal(db, BRIEF_WAIT);
        }
        rebuilt
    })?;
    writer.transact(Durability::Synced, patience, |db| {
        // Any other cookie means that someone else has rebuilt the file too, in who knows what way.
        if rebuilt == Some(seal::cookie(db)?) { seal::apply(db) } else { Ok(()) }
    })
}

/// Waits out the readers of old pages in growing stretches, and lets writers by between them.
fn flush(writer: &Writer, patience: Duration) -> Result<()> {
    let start = Instant::now();
    for wait in FLUSH_WAITS.build() {
        if writer.maintain(patience, |db| empty_wal(db, wait))? {
            return Ok(());
        }
        if start.elapsed() >= patience {
            break;
        }
        thread::sleep(wait / 2);
    }
    Err(Error::Unavailable("a long read or write is in the way".to_owned()))
}
