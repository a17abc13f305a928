//! Following a space's change log.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::layout::{self, NAMES};
use super::{Space, reads};
use crate::files::{FileChange, FilePath, FileResult, FileWatch};
use crate::{Change, Changes, Head, Result, Watch};

/// The longest wait for a hint, since a dead connection sends none.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub struct SpaceWatch {
    space: Space,
    path: FilePath,
    hints: Box<dyn Watch>,
    position: Head,
}

impl SpaceWatch {
    pub fn start(space: Space, path: FilePath, since: Option<Head>) -> Result<Self> {
        let hints = space.store.watch(&space.partition)?;
        let position = since.map_or_else(|| space.store.head(&space.partition), Ok)?;
        Ok(Self { space, path, hints, position })
    }

    fn catch_up(&mut self) -> Result<Vec<FileChange>> {
        let Space { store, partition, .. } = &self.space;
        let mut since = self.position;
        let mut changes = store.changes(partition, since)?;
        if since == Head::default() && changes.keys.is_none() {
            // The space is new, and its log may still reach its start.
            since.epoch = changes.head.epoch;
            changes = store.changes(partition, since)?;
        }
        let Changes { head, keys } = changes;
        let found = match keys {
            Some(keys) => self.look_up(&keys)?,
            None if since.epoch == head.epoch && since.version <= head.version => {
                self.missed_since(since.version)?
            }
            None => self.missed_since(0)?,
        };
        self.position = head;
        Ok(found)
    }

    /// Returns the current state of the watched paths in the log, in the order of their last
    /// changes.
    fn look_up(&self, changes: &[Change]) -> Result<Vec<FileChange>> {
        let (mut paths, mut seen) = (Vec::new(), HashSet::new());
        for change in changes.iter().rev().filter(|change| change.collection == NAMES.name) {
            let path = layout::path(&change.key)?;
            if self.path.covers(&path) && seen.insert(&change.key) {
                paths.push(path);
            }
        }
        let entries = reads::entries(&self.space, &paths)?;
        let changes = paths.into_iter().zip(entries).rev().map(|(path, entry)| match entry {
            Some(entry) => FileChange::Written(path, entry.version),
            None => FileChange::Deleted(path),
        });
        Ok(changes.collect())
    }

    fn missed_since(&self, version: u64) -> Result<Vec<FileChange>> {
        let mut entries = reads::covered(&self.space, &self.path)?;
        entries.retain(|entry| entry.version > version);
        entries.sort_by_key(|entry| entry.version);
        let written = entries.into_iter().map(|at| FileChange::Written(at.path, at.version));
        Ok([FileChange::Missed].into_iter().chain(written).collect())
    }
}

impl FileWatch for SpaceWatch {
    fn next(&mut self, timeout: Duration) -> FileResult<Vec<FileChange>> {
        let start = Instant::now();
        loop {
            let changes = self.catch_up()?;
            let left = timeout.saturating_sub(start.elapsed());
            if !changes.is_empty() || left.is_zero() {
                return Ok(changes);
            }
            self.hints.wait(left.min(POLL_INTERVAL));
        }
    }

    fn position(&self) -> Head {
        self.position
    }
}
