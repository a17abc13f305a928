//! Atomic, conditional writes to a partition.

use std::collections::BTreeSet;

use crate::{Collection, Error, Lease, Partition, Result, Tracking};

/// Writes to one partition that happen together, and only if every condition holds.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Created by its first batch.
    pub partition: Partition,
    /// Checked against the state before the batch.
    pub conditions: Vec<Condition>,
    /// Applied in order.
    pub writes: Vec<Write>,
    /// Makes this batch an erasure: it starts a new epoch, empties the change log, and leaves
    /// nothing that was ever deleted or overwritten in the back end's files, as far as it can.
    ///
    /// Its own writes are not logged. Versions keep counting, and leases are kept. Other partitions
    /// keep their logs, and so the keys in them.
    pub erases: bool,
    /// Notifies the partition's [watchers](crate::Store::watch) once the batch is applied.
    pub notifies: bool,
    /// Lets the batch through on a full store, as one of the steps of an erasure. A batch that
    /// [erases](Self::erases), or that only deletes, needs no such flag.
    pub uses_reserve: bool,
}

/// Something that must be true for a [`Batch`] to be applied.
#[derive(Clone, Debug)]
pub enum Condition {
    /// The record has this version or, for `None`, does not exist.
    Record {
        /// Where the record is.
        collection: Collection,
        /// Its key.
        key: Vec<u8>,
        /// The version that was read.
        version: Option<u64>,
    },
    /// The partition is in this epoch. Zero means that it does not exist.
    Epoch(u64),
    /// No batch has been applied since the partition had this version. Zero means that it does not
    /// exist.
    Version(u64),
    /// The lease is held and has not expired.
    Lease(Lease),
}

/// One step of a [`Batch`].
#[derive(Clone, Debug)]
pub enum Write {
    /// Creates or replaces a record.
    Put {
        /// Where the record goes.
        collection: Collection,
        /// Its key.
        key: Vec<u8>,
        /// Its value.
        value: Vec<u8>,
    },
    /// Removes a record, if it exists.
    Delete {
        /// Where the record is.
        collection: Collection,
        /// Its key.
        key: Vec<u8>,
    },
}

impl Write {
    /// The collection and key that it changes.
    pub fn target(&self) -> (Collection, &[u8]) {
        let (Self::Put { collection, key, .. } | Self::Delete { collection, key }) = self;
        (*collection, key)
    }
}

impl Batch {
    /// An empty batch.
    pub fn new(partition: Partition) -> Self {
        Self {
            partition,
            conditions: Vec::new(),
            writes: Vec::new(),
            erases: false,
            notifies: false,
            uses_reserve: false,
        }
    }

    /// Requires the record to have `version` or, for `None`, to be absent.
    pub fn expect(
        &mut self,
        collection: Collection,
        key: impl Into<Vec<u8>>,
        version: Option<u64>,
    ) {
        self.conditions.push(Condition::Record { collection, key: key.into(), version });
    }

    /// Adds a [`Write::Put`].
    pub fn put(
        &mut self,
        collection: Collection,
        key: impl Into<Vec<u8>>,
        value: impl Into<Vec<u8>>,
    ) {
        self.writes.push(Write::Put { collection, key: key.into(), value: value.into() });
    }

    /// Adds a [`Write::Delete`].
    pub fn delete(&mut self, collection: Collection, key: impl Into<Vec<u8>>) {
        self.writes.push(Write::Delete { collection, key: key.into() });
    }

    /// Adds the conditions and writes of another batch for the same partition.
    pub fn append(&mut self, other: Self) {
        self.conditions.extend(other.conditions);
        self.writes.extend(other.writes);
    }

    /// Whether a full store must still take it.
    pub fn may_use_reserve(&self) -> bool {
        let only_deletes = self.writes.iter().all(|write| matches!(write, Write::Delete { .. }));
        self.erases || self.uses_reserve || (only_deletes && !self.writes.is_empty())
    }

    /// The keys that enter the change log, in order.
    pub(crate) fn logged(&self) -> impl Iterator<Item = (Collection, &[u8])> {
        let targets = self.writes.iter().map(Write::target);
        targets.filter(|(collection, _)| collection.tracking == Tracking::Logged && !self.erases)
    }

    /// The names of the queues that it writes to, each once.
    pub(crate) fn queues(&self) -> Vec<&'static str> {
        let collections = self.writes.iter().map(|write| write.target().0);
        let queues = collections.filter(|collection| collection.tracking == Tracking::Queue);
        Vec::from_iter(BTreeSet::from_iter(queues.map(|queue| queue.name)))
    }

    /// The last write to each record, by collection and then key.
    #[cfg(any(feature = "postgres", feature = "redis"))]
    pub(crate) fn last_writes(&self) -> impl Iterator<Item = &Write> {
        let mut last = std::collections::BTreeMap::new();
        for write in &self.writes {
            let (collection, key) = write.target();
            last.insert((collection.name, key), write);
        }
        last.into_values()
    }

    /// Rejects a batch that puts an empty key.
    pub(crate) fn validate(&self) -> Result<()> {
        if self.writes.iter().any(|write| matches!(write, Write::Put { key, .. } if key.is_empty()))
        {
            return Err(Error::Backend("a record's key cannot be empty".to_owned()));
        }
        Ok(())
    }
}
