//! Paths, normalised once.

use super::{FileError, FileResult};

/// An absolute path with no empty name in it. Every other character is literal, and so are the
/// names `.` and `..`. Paths sort by their bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FilePath(String);

impl FilePath {
    /// Adds a leading slash, collapses runs of slashes, and drops a trailing one.
    pub fn new(path: &str) -> Self {
        let names: Vec<&str> = path.split('/').filter(|name| !name.is_empty()).collect();
        Self(format!("/{}", names.join("/")))
    }

    /// `/`, which covers every path, and may be a file too.
    pub fn root() -> Self {
        Self::new("")
    }

    /// The normalised text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether `other` is this path or lies beneath it.
    pub fn covers(&self, other: &Self) -> bool {
        let rest = other.0.strip_prefix(&self.0);
        rest.is_some_and(|rest| self.is_root() || rest.is_empty() || rest.starts_with('/'))
    }

    pub(super) fn is_root(&self) -> bool {
        self.0 == "/"
    }

    /// What every path beneath this one starts with.
    pub(super) fn folder(&self) -> String {
        if self.is_root() { self.0.clone() } else { format!("{}/", self.0) }
    }

    /// Where this path, which `from` covers, lies after `from` has moved to `to`.
    pub(super) fn moved(&self, from: &Self, to: &Self) -> Self {
        Self(format!("{}{}", to.0, &self.0[from.0.len()..]))
    }

    /// Refuses a move whose ends overlap.
    pub(super) fn check_apart(&self, other: &Self) -> FileResult<()> {
        if self.covers(other) || other.covers(self) { Err(FileError::Overlap) } else { Ok(()) }
    }
}

impl From<FilePath> for String {
    fn from(path: FilePath) -> Self {
        path.0
    }
}

/// The first name in a path relative to some folder, with its slash if more follows.
pub(super) fn first_name(relative: &str) -> &str {
    relative.split_inclusive('/').next().unwrap_or_default()
}
