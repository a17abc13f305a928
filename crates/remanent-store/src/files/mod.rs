//! Virtual file systems. Folders are not stored: one exists while a file lies beneath it, and a
//! name may be a file and a folder at once.
//!
//! A [`Space`] is written on top of [`Store`](crate::Store), so it works on every back end.
//! [`Ag2Files`] are in the layout of AG2's store on Redis.

#[cfg_attr(not(feature = "redis"), path = "ag2/disabled.rs")]
mod ag2;
mod error;
mod path;
mod space;

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

pub use self::ag2::Ag2Files;
pub use self::error::{FileError, FileResult};
pub use self::path::FilePath;
pub use self::space::Space;
use crate::Head;

/// Files that any number of threads and processes can share. Every mutation is atomic.
///
/// Each write, append and move gives a file a version that is higher than any before it.
pub trait FileStore: Send + Sync {
    /// As much of `range` as the file has, from one version of it.
    fn read(&self, path: &FilePath, range: Range<u64>) -> FileResult<Option<Content>>;

    /// Creates or replaces the file, and returns its version.
    fn write(&self, path: &FilePath, content: &[u8], expect: Expect) -> FileResult<u64>;

    /// Adds to the end of the file, which is created if need be.
    fn append(&self, path: &FilePath, content: &[u8]) -> FileResult<Appended>;

    /// The names directly in a folder, in the order of their bytes. A folder's ends in `/`.
    fn list(&self, path: &FilePath) -> FileResult<Vec<String>>;

    /// Whether there is a file at the path or beneath it.
    fn exists(&self, path: &FilePath) -> FileResult<bool>;

    /// The version of each file at the path or beneath it.
    fn versions(&self, path: &FilePath) -> FileResult<BTreeMap<FilePath, u64>>;

    /// Removes the file at the path and all beneath it, and returns how many there were.
    fn delete(&self, path: &FilePath) -> FileResult<u64>;

    /// Moves the file at `from` and all beneath it, and returns how many there were. If any would
    /// land on a file and `replace` is false, none moves. Neither path may cover the other.
    fn rename(&self, from: &FilePath, to: &FilePath, replace: bool) -> FileResult<u64>;

    /// Removes every file as thoroughly as the back end can. Versions may start again.
    fn erase(&self) -> FileResult<()>;

    /// Follows the files at the path or beneath it, from now or from an earlier watcher's
    /// [position](FileWatch::position).
    fn watch(&self, path: &FilePath, since: Option<Head>) -> FileResult<Box<dyn FileWatch>>;
}

/// A subscription, which ends when it is dropped.
pub trait FileWatch: Send {
    /// Waits for changes, and returns none after `timeout`. Several changes to a file may come as
    /// one. After an error, the next call resumes from the same place.
    fn next(&mut self, timeout: Duration) -> FileResult<Vec<FileChange>>;

    /// The head up to which it has reported changes.
    fn position(&self) -> Head;
}

/// A change that a watcher reports.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileChange {
    /// The file was written, appended to or moved here, and now has this version.
    Written(FilePath, u64),
    /// The file is gone.
    Deleted(FilePath),
    /// The watcher fell too far behind, or the files were erased, so deletions are unknown. Each
    /// file that may have been written meanwhile follows.
    Missed,
}

/// The result of a read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Content {
    /// The bytes that were asked for.
    pub bytes: Vec<u8>,
    /// The size of the whole file.
    pub size: u64,
    /// Its version.
    pub version: u64,
}

/// The result of an append.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Appended {
    /// Where the content starts, which is the file's previous size.
    pub offset: u64,
    /// The file's new version.
    pub version: u64,
}

/// What a write requires of the file that it replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// Nothing.
    Anything,
    /// That there is none.
    Absent,
    /// That it has this version.
    Version(u64),
}

/// The largest file and path that a mutation may make.
#[derive(Clone, Copy, Debug)]
pub struct FileLimits {
    /// Bytes in a file.
    pub file_bytes: u64,
    /// Bytes in a normalised path.
    pub path_bytes: usize,
}

impl FileLimits {
    /// Refuses a file of this size at this path, if either is over its limit.
    pub fn check(&self, path: &FilePath, size: u64) -> FileResult<()> {
        match path.as_str().len() {
            length if length > self.path_bytes => {
                Err(FileError::PathTooLong { length, limit: self.path_bytes })
            }
            _ if size > self.file_bytes => {
                Err(FileError::TooLarge { size, limit: self.file_bytes })
            }
            _ => Ok(()),
        }
    }
}
