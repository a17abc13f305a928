//! Removing deleted data from the bytes of the files.
//!
//! `secure_delete` is not enough: when SQLite rebalances a b-tree it leaves copies of live cells
//! in pages' unused space, and deleting the cell later does not find them. So a scrub
//!
//! 1. **rebuilds** every page from the live rows alone, with `VACUUM`, and
//! 2. **flushes** the new pages over the old, cutting the database to size and its log to nothing.
//!
//! Each step is recorded when it is done, so whoever comes next can finish the job.

use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::connection::BRIEF_WAIT;
use super::errors::while_busy;
use super::readers::Readers;
use super::tables::erasures::{self, Erasure};
use super::writer::{Durability, Writer, empty_wal};
use crate::{Error, Result};

/// The longest that a flush holds up writers at a stretch while it waits for readers.
const LONGEST_HOLD: Duration = Duration::from_secs(2);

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
            if readers.query(erasures::progress)?.flushed < erasure {
                let rebuilt = rebuild(writer, erasure, patience)?;
                flush(writer, patience)?;
                writer.transact(Durability::Synced, patience, |db| {
                    erasures::mark_flushed(db, rebuilt)
                })?;
            }
            Ok(())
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

/// Returns the latest erasure that the rebuilt pages reflect, which is at least `erasure`.
fn rebuild(writer: &Writer, erasure: Erasure, patience: Duration) -> Result<Erasure> {
    writer.maintain(patience, |db| {
        let rebuilt = while_busy(patience, || {
            // Read at each attempt, as the process in the way may be doing this very job.
            let progress = erasures::progress(db)?;
            if progress.rebuilt >= erasure {
                return Ok(progress.rebuilt);
            }
            db.execute_batch("VACUUM")?;
            Ok(progress.latest)
        });
        if let Err(Error::Full(_)) = rebuilt {
            // Give back the space that the attempt took.
            let _ = empty_wal(db, BRIEF_WAIT);
        }
        let rebuilt = rebuilt?;
        while_busy(patience, || erasures::mark_rebuilt(db, rebuilt))?;
        Ok(rebuilt)
    })
}

/// Waits out the readers of old pages in growing stretches, and lets writers by between them.
fn flush(writer: &Writer, patience: Duration) -> Result<()> {
    let start = Instant::now();
    let mut hold = BRIEF_WAIT;
    while !writer.maintain(patience, |db| empty_wal(db, hold))? {
        if start.elapsed() >= patience {
            return Err(Error::Unavailable("a long read or write is in the way".to_owned()));
        }
        thread::sleep(hold / 2);
        hold = (hold * 2).min(LONGEST_HOLD);
    }
    Ok(())
}
