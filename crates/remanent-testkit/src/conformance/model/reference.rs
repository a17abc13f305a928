//! A minimal in-memory implementation of the trait's rules.

use std::collections::{BTreeMap, HashMap};

use remanent_store::{
    Batch, Change, Changes, Collection, Condition, Head, KeyRange, Lease, Order, Partition, Record,
    Tracking, Write,
};

use crate::conformance::support::change;

/// One partition. The default is one that does not exist. Its log is never trimmed, and its leases
/// never expire.
#[derive(Default)]
pub struct ReferencePartition {
    pub head: Head,
    records: HashMap<Collection, BTreeMap<Vec<u8>, Record>>,
    log: Vec<(u64, Change)>,
    leases: HashMap<&'static str, u64>,
}

/// A whole store.
pub type ReferenceStore = BTreeMap<Partition, ReferencePartition>;

impl ReferencePartition {
    pub fn exists(&self) -> bool {
        self.head.epoch != 0
    }

    pub fn get(&self, collection: Collection, key: &[u8]) -> Option<Record> {
        self.records.get(&collection)?.get(key).cloned()
    }

    pub fn all(&self, collection: Collection) -> Vec<Record> {
        self.records.get(&collection).into_iter().flat_map(BTreeMap::values).cloned().collect()
    }

    pub fn scan(
        &self,
        collection: Collection,
        range: &KeyRange,
        order: Order,
        limit: usize,
    ) -> Vec<Record> {
        let mut records = self.all(collection);
        records.retain(|Record { key, .. }| {
            *key >= range.start && range.end.as_ref().is_none_or(|end| key < end)
        });
        if order == Order::Descending {
            records.reverse();
        }
        records.truncate(limit);
        records
    }

    pub fn changes(&self, since: Head) -> Changes {
        let after = self.log.iter().filter(|(version, _)| *version > since.version);
        let keys = after.map(|(_, change)| change.clone()).collect();
        Changes { head: self.head, keys: (since.epoch == self.head.epoch).then_some(keys) }
    }

    pub fn admits(&self, batch: &Batch) -> bool {
        batch.conditions.iter().all(|condition| match condition {
            Condition::Record { collection, key, version } => {
                self.get(*collection, key).map(|record| record.version) == *version
            }
            Condition::Epoch(epoch) => self.head.epoch == *epoch,
            Condition::Version(version) => self.head.version == *version,
            Condition::Lease(lease) => self.holds(*lease),
        })
    }

    /// Epochs are random, so the model is told which one the store chose.
    pub fn apply(&mut self, batch: &Batch, drawn_epoch: u64) {
        if batch.erases || !self.exists() {
            assert!(![0, self.head.epoch].contains(&drawn_epoch), "the epoch is not new");
            self.head.epoch = drawn_epoch;
        }
        self.head.version += 1;
        let version = self.head.version;
        for write in &batch.writes {
            let (collection, key) = write.target();
            let records = self.records.entry(collection).or_default();
            match write {
                Write::Put { key, value, .. } => records.insert(
                    key.clone(),
                    Record { key: key.clone(), value: value.clone(), version },
                ),
                Write::Delete { .. } => records.remove(key),
            };
            if collection.tracking == Tracking::Logged {
                self.log.push((version, change(collection, key)));
            }
        }
        if batch.erases {
            self.log.clear();
        }
    }

    pub fn acquire(&mut self, lease: Lease) -> bool {
        self.exists() && *self.leases.entry(lease.name).or_insert(lease.holder) == lease.holder
    }

    pub fn release(&mut self, lease: Lease) {
        if self.holds(lease) {
            self.leases.remove(lease.name);
        }
    }

    fn holds(&self, lease: Lease) -> bool {
        self.leases.get(lease.name) == Some(&lease.holder)
    }
}
