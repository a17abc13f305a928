//! Watches files for changes.

use std::fmt;
use std::time::Duration;

use remanent_store::Head;
use remanent_store::files::{FileChange, FilePath, FileWatch};
use serde::Serialize;

use super::Files;
use crate::model::{Error, Result};

/// A subscription to the files at a path and beneath it. It ends when it is dropped.
pub struct Watcher(Box<dyn FileWatch>);

/// What has happened to a file. Paths are absolute.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
pub enum FileEvent {
    /// It was written, appended to or moved here.
    #[non_exhaustive]
    Written {
        /// Where it is.
        path: String,
        /// Its version now.
        version: u64,
    },
    /// It was deleted or moved away.
    #[non_exhaustive]
    Deleted {
        /// Where it was.
        path: String,
    },
    /// The watcher fell too far behind, or the space was erased. Every file that may have been
    /// written meanwhile follows, but deletions are unknown: list the files again to find them.
    Missed,
}

impl Files {
    /// Follows every change from now on, by any process. The path need not exist.
    pub fn watch(&self, path: &str) -> Result<Watcher> {
        Ok(Watcher(self.0.watch(&FilePath::new(path), None)?))
    }

    /// Like [`watch`](Self::watch), from an earlier watcher's [cursor](Watcher::cursor).
    pub fn watch_from(&self, path: &str, cursor: &str) -> Result<Watcher> {
        let since = cursor.split_once('-').and_then(|(epoch, version)| {
            Some(Head { epoch: epoch.parse().ok()?, version: version.parse().ok()? })
        });
        let since = since.ok_or_else(|| Error::invalid("`cursor` is not a watcher's"))?;
        Ok(Watcher(self.0.watch(&FilePath::new(path), Some(since))?))
    }
}

impl Watcher {
    /// Waits for events, and returns none after `timeout`. Several changes to one file may come
    /// as one event. After an error it may be called again, and misses nothing.
    pub fn wait(&mut self, timeout: Duration) -> Result<Vec<FileEvent>> {
        let event = |change| match change {
            FileChange::Written(path, version) => FileEvent::Written { path: path.into(), version },
            FileChange::Deleted(path) => FileEvent::Deleted { path: path.into() },
            FileChange::Missed => FileEvent::Missed,
        };
        Ok(self.0.next(timeout)?.into_iter().map(event).collect())
    }

    /// The position after the last events that it returned.
    pub fn cursor(&self) -> String {
        let Head { epoch, version } = self.0.position();
        format!("{epoch}-{version}")
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watcher").finish_non_exhaustive()
    }
}
