//! Text files in named spaces, or on AG2's Redis keys.

mod watcher;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use remanent_store::Named;
use remanent_store::files::{Ag2Files, Expect, FileError, FileLimits, FilePath, FileStore, Space};
use serde::Serialize;

pub use self::watcher::{FileEvent, Watcher};
use crate::model::{Error, ErrorKind, Limits, Result};
use crate::storage::Db;

const USER_SPACE_PREFIX: &str = "user:";

/// A virtual file system of UTF-8 files, which any number of threads and processes can share.
///
/// A path is split at `/`, and empty names are dropped. Everything else is literal, even `..`.
/// Folders are not stored: one exists while a file lies beneath it. Every mutation is atomic.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let memory = remanent::Memory::open(folder.path().join("memory.db"))?;
/// let files = memory.files("default")?;
/// let version = files.write("/plans/trip.md", "Book the ferry.\n")?;
/// assert_eq!(files.append("/plans/trip.md", "Pack boots.\n")?.offset, 16);
/// assert_eq!(files.list("/plans")?, ["trip.md"]);
///
/// // The append has changed it since.
/// assert!(files.write_if("/plans/trip.md", "Stay home.\n", Some(version)).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Files(Arc<dyn FileStore>);

/// A whole file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct File {
    /// Its text.
    pub content: String,
    /// Each write, append and move raises it.
    pub version: u64,
}

/// Part of a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FileRange {
    /// Bytes rather than text, since a range may cut a character.
    pub bytes: Vec<u8>,
    /// The bytes in the whole file.
    pub size: u64,
    /// The file's version.
    pub version: u64,
}

/// What an append did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Appended {
    /// The byte at which the content starts, which is the file's previous size.
    pub offset: u64,
    /// The file's new version.
    pub version: u64,
}

/// One caller's spaces of files.
pub(crate) struct Spaces<'a>(pub &'a Db);

impl Spaces<'_> {
    pub fn open(&self, space: &str) -> Result<Files> {
        check_space(space, self.0.limits()).map_err(Error::invalid)?;
        if !self.0.access.can_access(space.strip_prefix(USER_SPACE_PREFIX)) {
            self.0.access.require_whole_tenant("open any `space` but their own")?;
        }
        Ok(self.stored(space))
    }

    /// For a name from the store, which may predate a lower limit.
    pub fn stored(&self, space: &str) -> Files {
        let (tenant, limits) = (&self.0.access.tenant, file_limits(self.0.limits()));
        Files(Arc::new(Space::new(Arc::new(self.0.clone()), tenant, space, limits)))
    }

    pub fn names(&self) -> Result<Vec<String>> {
        let mut names = Named::Files.names(self.0, &self.0.access.tenant)?;
        names.retain(|name| self.0.access.can_access(name.strip_prefix(USER_SPACE_PREFIX)));
        Ok(names)
    }
}

impl Files {
    /// The user whose own space this is.
    pub(crate) fn owner_of(space: &str) -> Option<&str> {
        space.strip_prefix(USER_SPACE_PREFIX)
    }

    /// The name of a user's own space, `user:ID`. It is exported and forgotten with them.
    pub fn space_of(user: &str) -> String {
        format!("{USER_SPACE_PREFIX}{user}")
    }

    /// The files of AG2's `RedisKnowledgeStore` with this `key_prefix`, in place on the Redis at
    /// `url`. AG2 may be using them too.
    pub fn on_ag2_keys(url: &str, key_prefix: &str, limits: Limits) -> Result<Self> {
        Ok(Self(Arc::new(Ag2Files::open(url, key_prefix, file_limits(&limits))?)))
    }

    /// The file, or `None` for a folder or a path with nothing at it.
    pub fn read(&self, path: &str) -> Result<Option<File>> {
        let Some(FileRange { bytes, version, .. }) = self.read_range(path, ..)? else {
            return Ok(None);
        };
        let content = String::from_utf8(bytes)
            .map_err(|_| Error::new(ErrorKind::Store, "the stored file is not valid UTF-8"))?;
        Ok(Some(File { content, version }))
    }

    /// Reads the part of this range that the file has, without reading the rest. `..0` gives only
    /// its size and version.
    pub fn read_range(
        &self,
        path: &str,
        range: impl RangeBounds<u64>,
    ) -> Result<Option<FileRange>> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => u64::MAX,
        };
        let found = self.0.read(&FilePath::new(path), start..end)?;
        Ok(found.map(|it| FileRange { bytes: it.bytes, size: it.size, version: it.version }))
    }

    /// Creates or replaces the file, and returns its new version.
    pub fn write(&self, path: &str, content: &str) -> Result<u64> {
        Ok(self.0.write(&FilePath::new(path), content.as_bytes(), Expect::Anything)?)
    }

    /// Writes only if the file has `version` or, for `None`, does not exist. Otherwise it fails
    /// with [`ConditionFailed`](ErrorKind::ConditionFailed).
    pub fn write_if(&self, path: &str, content: &str, version: Option<u64>) -> Result<u64> {
        let expect = version.map_or(Expect::Absent, Expect::Version);
        Ok(self.0.write(&FilePath::new(path), content.as_bytes(), expect)?)
    }

    /// Adds to the end of the file, creating it if need be. Concurrent appends are serialised.
    pub fn append(&self, path: &str, content: &str) -> Result<Appended> {
        let appended = self.0.append(&FilePath::new(path), content.as_bytes())?;
        Ok(Appended { offset: appended.offset, version: appended.version })
    }

    /// The names directly in a folder, in the order of their bytes. A folder's name ends in `/`.
    pub fn list(&self, path: &str) -> Result<Vec<String>> {
        Ok(self.0.list(&FilePath::new(path))?)
    }

    /// Whether there is a file at the path or beneath it.
    pub fn exists(&self, path: &str) -> Result<bool> {
        Ok(self.0.exists(&FilePath::new(path))?)
    }

    /// The absolute path and version of each file at the path or beneath it.
    pub fn versions(&self, path: &str) -> Result<BTreeMap<String, u64>> {
        let versions = self.0.versions(&FilePath::new(path))?;
        Ok(versions.into_iter().map(|(path, version)| (path.into(), version)).collect())
    }

    /// Removes the file at the path **and everything beneath it**, and returns how many files that
    /// was, perhaps none.
    pub fn delete(&self, path: &str) -> Result<u64> {
        Ok(self.0.delete(&FilePath::new(path))?)
    }

    /// Moves the file at `from` and everything beneath it, and returns how many files that was.
    ///
    /// It fails with [`NotFound`](ErrorKind::NotFound) if there are none, and with
    /// [`ConditionFailed`](ErrorKind::ConditionFailed) if one would land on a file and `replace` is
    /// false.
    pub fn rename(&self, from: &str, to: &str, replace: bool) -> Result<u64> {
        Ok(self.0.rename(&FilePath::new(from), &FilePath::new(to), replace)?)
    }

    /// Erases the whole space, with its name and history, as thoroughly as
    /// [`Memory::forget`](crate::Memory::forget) erases a user. Versions then start again.
    pub fn erase(&self) -> Result<()> {
        Ok(self.0.erase()?)
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Files").finish_non_exhaustive()
    }
}

pub(crate) fn check_space(name: &str, limits: &Limits) -> Result<(), String> {
    let user = name.strip_prefix(USER_SPACE_PREFIX).filter(|user| !user.is_empty());
    limits.check_id("space", user.unwrap_or(name))
}

pub(crate) fn file_limits(limits: &Limits) -> FileLimits {
    FileLimits { file_bytes: limits.file_bytes as u64, path_bytes: limits.path_bytes }
}

#[doc(hidden)]
impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        let kind = match error {
            FileError::Store(error) => return error.into(),
            FileError::NotFound => ErrorKind::NotFound,
            FileError::ConditionFailed { .. } => ErrorKind::ConditionFailed,
            FileError::Overlap | FileError::TooLarge { .. } | FileError::PathTooLong { .. } => {
                ErrorKind::InvalidInput
            }
        };
        Self::new(kind, error)
    }
}
