//! A file lock that makes writes from different processes fair.
//!
//! SQLite's write lock has no queue: waiters poll, and a process that commits in a loop takes the
//! lock again before they wake. So a writer first takes this lock, and holds it until it has
//! SQLite's. The process that has just committed then has to wait here.
//!
//! Only fairness depends on this, so a writer that cannot get the lock continues without it.

use std::fs::{File, TryLockError};
use std::thread;
use std::time::{Duration, Instant};

/// A process that is suspended with the lock held delays each of the others' writes this long.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

const POLL: Duration = Duration::from_micros(250);

/// Holds the lock until it is dropped.
pub struct Guard<'a>(&'a File);

/// Waits for the lock on `file`.
pub fn acquire(file: &File, timeout: Duration) -> Option<Guard<'_>> {
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Some(Guard(file)),
            Err(TryLockError::WouldBlock) if start.elapsed() < timeout.min(LONGEST_WAIT) => {
                thread::sleep(POLL);
            }
            Err(_) => return None,
        }
    }
}

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}
