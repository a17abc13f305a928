//! Finding changes by comparing AG2's index with an earlier copy.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::keys::{IndexSummary, Keys};
use crate::files::{FileChange, FilePath, FileResult, FileWatch};
use crate::{Head, Result};

const POLL_EVERY: Duration = Duration::from_millis(20);
/// AG2's writes can land out of order and leave the [`IndexSummary`] as it was.
const COMPARE_EVERY: Duration = Duration::from_millis(500);
/// After a comparison, a watcher looks only for new versions for this many times as long, to limit
/// the load on the server.
const COOLDOWN_FACTOR: u32 = 4;

pub struct IndexWatch {
    keys: Arc<Keys>,
    path: FilePath,
    /// `None` for a watcher that resumes from another, as AG2 keeps no record of deletions.
    known: Option<BTreeMap<FilePath, u64>>,
    /// As it was at the last comparison.
    summary: IndexSummary,
    /// The highest version that has been looked at.
    newest: u64,
    next_compare_at: Instant,
}

impl IndexWatch {
    pub fn start(keys: Arc<Keys>, path: FilePath, resumes: bool) -> Result<Self> {
        let summary = keys.summary()?;
        let known = if resumes { None } else { Some(keys.versions(&path)?) };
        Ok(Self {
            keys,
            path,
            known,
            newest: summary.newest,
            summary,
            next_compare_at: Instant::now(),
        })
    }

    fn poll(&mut self) -> Result<Vec<FileChange>> {
        let start = Instant::now();
        let Some(overdue) = start.checked_duration_since(self.next_compare_at) else {
            return self.recent_writes();
        };
        let summary = self.keys.summary()?;
        if summary == self.summary && overdue < COMPARE_EVERY && self.known.is_some() {
            return Ok(Vec::new());
        }
        let present = self.keys.versions(&self.path)?;
        let changes = match &self.known {
            Some(known) => differences(known, &present),
            None => [vec![FileChange::Missed], differences(&BTreeMap::new(), &present)].concat(),
        };
        (self.known, self.newest, self.summary) = (Some(present), summary.newest, summary);
        self.next_compare_at = Instant::now() + COOLDOWN_FACTOR * start.elapsed();
        Ok(changes)
    }

    /// Costs only what is new, but finds no deletion and no write that landed out of order.
    fn recent_writes(&mut self) -> Result<Vec<FileChange>> {
        let (known, mut changes) = (self.known.get_or_insert_default(), Vec::new());
        for (path, version) in self.keys.newer_than(self.newest)? {
            self.newest = version;
            if self.path.covers(&path) && known.insert(path.clone(), version) != Some(version) {
                changes.push(FileChange::Written(path, version));
            }
        }
        Ok(changes)
    }
}

impl FileWatch for IndexWatch {
    fn next(&mut self, timeout: Duration) -> FileResult<Vec<FileChange>> {
        let start = Instant::now();
        loop {
            let changes = self.poll()?;
            let left = timeout.saturating_sub(start.elapsed());
            if !changes.is_empty() || left.is_zero() {
                return Ok(changes);
            }
            thread::sleep(left.min(POLL_EVERY));
        }
    }

    fn position(&self) -> Head {
        Head::default()
    }
}

/// As AG2 orders them: the written files by version, and then the deleted ones.
fn differences(old: &BTreeMap<FilePath, u64>, new: &BTreeMap<FilePath, u64>) -> Vec<FileChange> {
    let mut written: Vec<_> = new.iter().filter(|&(path, at)| old.get(path) != Some(at)).collect();
    written.sort_by_key(|&(_, version)| version);
    let written = written.into_iter().map(|(path, &at)| FileChange::Written(path.clone(), at));
    let deleted = old.keys().filter(|path| !new.contains_key(path));
    written.chain(deleted.cloned().map(FileChange::Deleted)).collect()
}
