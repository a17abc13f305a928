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

use self::watch::SpaceWatch;
use super::{Appended, Content, Expect, FileLimits, FilePath, FileResult, FileStore, FileWatch};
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
        Self {
            store,
            partition: Named::Files.partition(tenant, name),
            limits,
            epoch: Arc::default(),
        }
    }
}

impl FileStore for Space {
    fn read(&self, path: &FilePath, range: Range<u64>) -> FileResult<Option<Content>> {
        Ok(reads::read(self, path, range)?)
    }

    fn write(&self, path: &FilePath, content: &[u8], expect: Expect) -> FileResult<u64> {
        mutations::write(self, path, content, expect)
    }

    fn append(&self, path: &FilePath, content: &[u8]) -> FileResult<Appended> {
        mutations::append(self, path, content)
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
        mutations::delete(self, path)
    }

    fn rename(&self, from: &FilePath, to: &FilePath, replace: bool) -> FileResult<u64> {
        mutations::rename(self, from, to, replace)
    }

    fn erase(&self) -> FileResult<()> {
        Ok(self.store.erase(&self.partition)?)
    }

    fn watch(&self, path: &FilePath, since: Option<Head>) -> FileResult<Box<dyn FileWatch>> {
        Ok(Box::new(SpaceWatch::start(self.clone(), path.clone(), since)?))
    }
}
