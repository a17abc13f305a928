//! What SQLite's errors mean to a caller, and which are worth waiting out.

use std::time::Duration;

use rusqlite::{ErrorCode, ffi};

use crate::{Error, Result};

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let detail = error.to_string();
        if error.sqlite_extended_error_code() == Some(ffi::SQLITE_IOERR_SHMSIZE) {
            return Self::Full("no room on the disk for SQLite's -shm file".to_owned());
        }
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full(detail),
            Some(ErrorCode::DatabaseBusy | ErrorCode::FileLockingProtocolFailed) => {
                Self::Unavailable("another process has kept it locked for too long".to_owned())
            }
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Corrupt(detail),
            _ => Self::Backend(detail),
        }
    }
}

/// Repeats `attempt` while the store is busy, until `timeout` has passed.
///
/// SQLite's own waiting is not enough. It skips some locks, such as the one for a change of
/// journal mode, and backs off so far that a waiter misses short gaps between transactions.
pub fn while_busy<T>(timeout: Duration, attempt: impl FnMut() -> Result<T>) -> Result<T> {
    crate::error::while_unavailable(timeout, Duration::from_millis(1), attempt)
}
