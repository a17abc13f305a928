//! Fair turns for writers in different processes.
//!
//! SQLite's write lock has no queue: waiters poll, and a process that commits in a loop takes the
//! lock again before they wake. So a writer first enters this turnstile, and stays in it until it
//! has the write lock. The process that has just committed then finds the turnstile taken.
//!
//! Only fairness rests on this, so a writer that cannot enter goes on without it.

use std::fs::{File, TryLockError};
use std::thread;
use std::time::{Duration, Instant};

/// A process that is suspended inside the turnstile delays each of the others' writes this long.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

const POLL: Duration = Duration::from_micros(250);

/// A place in the turnstile, until it is dropped.
pub struct Turn<'a>(&'a File);

/// Waits for the lock on `file`.
pub fn enter(file: &File, patience: Duration) -> Option<Turn<'_>> {
    let start = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Some(Turn(file)),
            Err(TryLockError::WouldBlock) if start.elapsed() < patience.min(LONGEST_WAIT) => {
                thread::sleep(POLL);
            }
            Err(_) => return None,
        }
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}
