//! A named space of files in a partition of its own, on any back end.
//!
//! [`layout`] says which records make a file. [`reads`] and [`mutations`] work on those, and
//! [`fairness`] keeps a mutation from starving.

mod fairness;
mod layout;
mod mutations;
mod reads;
mod watch;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use self::layout::{Extent, FILES, File};
use self::mutations::{Scope, mutate};
use self::watch::SpaceWatch;
use super::{
    Appended, Content, Expect, FileError, FileLimits, FilePath, FileResult, FileStore, FileWatch,
};
use crate::{Head, Named, Partition, Store};

/// A tenant's named set of files. It exists from its first write until it is erased.
#[derive(Clone)]
pub struct Space {
    store: Arc<dyn Store>,
    partition: Partition,
    limits: FileLimits,
    /// The partition's epoch when last seen, or zero. A correct value saves a write a round trip.
    epoch: Arc<AtomicU64>,
}

impl Space {
    /// The name must not be empty.
    pub fn new(store: Arc<dyn Store>, tenant: &str, name: &str, limits: FileLimits) -> Self {
        let partition = Named::Files.partition(tenant, name);
        Self { store, partition, limits, epoch: Arc::default() }
    }
}

impl FileStore for Space {
    fn read(&self, path: &FilePath, range: Range<u64>) -> FileResult<Option<Content>> {
        Ok(reads::read(self, path, range)?)
    }

    fn write(&self, path: &FilePath, content: &[u8], expect: Expect) -> FileResult<u64> {
        self.limits.check(path, content.len() as u64)?;
        let ((), version) = mutate(self, path, Scope::File, |old, batch| {
            match (expect, old.as_ref().map(|old| old.version)) {
                (Expect::Anything, _) | (Expect::Absent, None) => {}
                (Expect::Version(expected), Some(found)) if expected == found => {}
                (_, found) => return Err(FileError::ConditionFailed { found }),
            }
            if let Some(old) = old {
                old.extent.delete_chunks(batch);
            }
            layout::put(batch, path, Extent::fresh()?, &[], content);
            Ok(())
        })?;
        Ok(version)
    }

    fn append(&self, path: &FilePath, content: &[u8]) -> FileResult<Appended> {
        let (offset, version) = mutate(self, path, Scope::File, |old, batch| {
            let (extent, tail) = match old {
                Some(old) => (old.extent, old.tail),
                None => (Extent::fresh()?, Vec::new()),
            };
            self.limits.check(path, extent.size.saturating_add(content.len() as u64))?;
            layout::put(batch, path, extent, &tail, content);
            Ok(extent.size)
        })?;
        Ok(Appended { offset, version })
    }

    fn list(&self, path: &FilePath) -> FileResult<Vec<String>> {
        Ok(reads::list(self, path)?)
    }

    fn exists(&self, path: &FilePath) -> FileResult<bool> {
        Ok(reads::exists(self, path)?)
    }

    fn versions(&self, path: &FilePath) -> FileResult<BTreeMap<FilePath, u64>> {
        let entries = reads::covered(self, path)?.into_iter();
        Ok(entries.map(|entry| (entry.path, entry.version)).collect())
    }

    fn delete(&self, path: &FilePath) -> FileResult<u64> {
        let (count, _) = mutate(self, path, Scope::Space, |_, batch| {
            let entries = reads::covered(self, path)?;
            for entry in &entries {
                entry.extent.delete_chunks(batch);
                layout::unlink(batch, &entry.path);
            }
            Ok(entries.len() as u64)
        })?;
        Ok(count)
    }

    fn rename(&self, from: &FilePath, to: &FilePath, replace: bool) -> FileResult<u64> {
        from.check_apart(to)?;
        let (count, _) = mutate(self, from, Scope::Space, |_, batch| {
            let sources: Vec<_> =
                reads::covered(self, from)?.into_iter().map(|at| at.path).collect();
            if sources.is_empty() {
                return Err(FileError::NotFound);
            }
            let targets: Vec<_> = sources.iter().map(|source| source.moved(from, to)).collect();
            targets.iter().try_for_each(|target| self.limits.check(target, 0))?;
            for occupant in reads::entries(self, &targets)?.into_iter().flatten() {
                if !replace {
                    return Err(FileError::ConditionFailed { found: Some(occupant.version) });
                }
                occupant.extent.delete_chunks(batch);
            }
            let records = reads::get(self, FILES, &sources)?;
            // A record that has gone since the scan is left out, as the batch will then be refused.
            for ((source, target), record) in sources.iter().zip(&targets).zip(records) {
                layout::unlink(batch, source);
                if let Some(file) = record.as_ref().map(File::decode).transpose()? {
                    layout::put(batch, target, file.extent, &file.tail, &[]);
                }
            }
            Ok(sources.len() as u64)
        })?;
        Ok(count)
    }

    fn erase(&self) -> FileResult<()> {
        Ok(self.store.erase(&self.partition)?)
    }

    fn watch(&self, path: &FilePath, since: Option<Head>) -> FileResult<Box<dyn FileWatch>> {
        Ok(Box::new(SpaceWatch::start(self.clone(), path.clone(), since)?))
    }
}
