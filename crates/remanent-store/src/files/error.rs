//! File errors.

use crate::Error;

/// The result of a file operation.
pub type FileResult<T> = Result<T, FileError>;

/// A failed file operation. No message holds a path or any content. Except for a failure of the
/// store, nothing was changed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FileError {
    /// There is nothing to move.
    #[error("there is no file at or beneath that path")]
    NotFound,
    /// A file is not as the caller [expected](super::Expect), or is in the way of a move.
    #[error("{}", describe(*.found))]
    ConditionFailed {
        /// The file's version, if there is one.
        found: Option<u64>,
    },
    /// One path of a move is the other, or lies beneath it.
    #[error("a path cannot be moved to itself, or to a folder above or beneath it")]
    Overlap,
    /// The file would be too large.
    #[error("the file would be {size} bytes, over the limit of {limit} (file_bytes)")]
    TooLarge {
        /// What its size would be.
        size: u64,
        /// The most that is allowed.
        limit: u64,
    },
    /// The path would be too long.
    #[error("the path would be {length} bytes, over the limit of {limit} (path_bytes)")]
    PathTooLong {
        /// What its length would be.
        length: usize,
        /// The most that is allowed.
        limit: usize,
    },
    /// The back end failed.
    #[error(transparent)]
    Store(#[from] Error),
}

fn describe(found: Option<u64>) -> String {
    match found {
        Some(version) => format!("the file exists, and has version {version}"),
        None => "the file does not exist".to_owned(),
    }
}
