//! A tenant's registry: the records that are found by a global id, with their indexes.
//!
//! A record and its index entries change in one batch. An entry's key is a digest of the indexed
//! value, a time, and the record's key.

use std::collections::BTreeSet;

use remanent_store::{Batch, Collection, KeyRange, Order, Partition, Record, Store, Tracking};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keys::digest;
use super::{Db, MessageKey, decode_json, encode_json};
use crate::model::{Error, Result, Time};

/// [`SecondaryIndex::entry`] → nothing.
pub(super) const INDEX: Collection =
    Collection { name: "registry_index", tracking: Tracking::None };

const TIME_BYTES: usize = 8;
const KEY_BYTES: usize = 16;
const RECORDS_PER_READ: usize = 200;

/// A kind of record in the registry.
pub(crate) trait Registered: Clone + PartialEq + Serialize + DeserializeOwned {
    /// A digest of the id → the record as JSON.
    const RECORDS: Collection;

    fn id(&self) -> &str;

    /// The indexes that list it, each with the time that it is sorted by.
    fn indexes(&self) -> Vec<(SecondaryIndex, Time)>;
}

/// An index of the records that share a value, sorted by time.
pub(crate) struct SecondaryIndex {
    collection: Collection,
    prefix: Vec<u8>,
}

impl SecondaryIndex {
    pub(super) fn new(collection: Collection, label: &[&str]) -> Self {
        Self { collection, prefix: digest(label) }
    }

    fn start_of(&self, time: Time) -> Vec<u8> {
        [&self.prefix, &MessageKey::new(time, 0).as_ref()[..TIME_BYTES]].concat()
    }

    fn entry(&self, time: Time, id: &str) -> (Collection, Vec<u8>) {
        (self.collection, [&self.prefix[..], &Place::new(time, id).0].concat())
    }

    /// The part of `range` that a scan in this order reaches after `place`.
    pub fn beyond(&self, mut range: KeyRange, place: Place, order: Order) -> KeyRange {
        let key = [&self.prefix[..], &place.0].concat();
        if order == Order::Ascending {
            range.start = range.start.max([key, vec![0]].concat());
        } else {
            range.end = range.end.into_iter().chain([key]).min();
        }
        range
    }

    /// Both ends are included.
    pub fn between(&self, from: Option<Time>, to: Option<Time>) -> KeyRange {
        let prefix = |time: Option<Time>| time.map_or(self.prefix.clone(), |it| self.start_of(it));
        KeyRange { start: prefix(from), end: KeyRange::prefix(&prefix(to)).end }
    }
}

/// Where a record sorts in an index: by its time, and then by its key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place(pub [u8; TIME_BYTES + KEY_BYTES]);

impl Place {
    pub fn new(time: Time, id: &str) -> Self {
        let mut place = [0; TIME_BYTES + KEY_BYTES];
        place[..TIME_BYTES].copy_from_slice(&MessageKey::new(time, 0).as_ref()[..TIME_BYTES]);
        place[TIME_BYTES..].copy_from_slice(&registry_key(id));
        Self(place)
    }
}

/// It also orders records that have the same time.
fn registry_key(id: &str) -> Vec<u8> {
    digest(&[id])
}

/// The partition is never erased whole, so its records' versions need no epoch beside them.
pub(crate) struct Registry<'a> {
    pub db: &'a Db,
    pub partition: Partition,
}

impl<'a> Registry<'a> {
    pub fn new(db: &'a Db, tenant: &str) -> Self {
        Self { db, partition: Partition::tenant(tenant) }
    }

    pub fn get<T: Registered>(&self, id: &str) -> Result<Option<T>> {
        Ok(self.read_keys(&[registry_key(id)])?.pop())
    }

    /// Creates, changes or removes one record. `change` runs again after a write conflict.
    pub fn change<T: Registered, R>(
        &self,
        id: &str,
        mut change: impl FnMut(&mut Option<T>) -> Result<R>,
    ) -> Result<R> {
        self.db.transact(|| {
            let mut batch = Batch::new(self.partition.clone());
            let outcome = self.stage(&mut batch, id, &mut change)?;
            Ok((Some(batch), outcome))
        })
    }

    /// Adds a change to a batch, which must not already change the same record.
    pub fn stage<T: Registered, R>(
        &self,
        batch: &mut Batch,
        id: &str,
        change: impl FnOnce(&mut Option<T>) -> Result<R>,
    ) -> Result<R> {
        let key = registry_key(id);
        let record = self.db.get_one(&self.partition, T::RECORDS, &key)?;
        let before: Option<T> = record.as_ref().map(decode_json).transpose()?;
        let mut after = before.clone();
        let outcome = change(&mut after)?;
        if after == before {
            return Ok(outcome);
        }
        batch.expect(T::RECORDS, &*key, record.map(|record| record.version));
        let [old, new] = [&before, &after].map(|state| {
            let indexes = state.iter().flat_map(T::indexes);
            indexes.map(|(index, time)| index.entry(time, id)).collect::<Vec<_>>()
        });
        for (collection, entry) in old.iter().filter(|entry| !new.contains(entry)) {
            batch.delete(*collection, &**entry);
        }
        for (collection, entry) in new.iter().filter(|entry| !old.contains(entry)) {
            batch.put(*collection, &**entry, []);
        }
        match after {
            Some(after) => batch.put(T::RECORDS, key, encode_json(&after)?),
            None => batch.delete(T::RECORDS, key),
        }
        Ok(outcome)
    }

    /// The first entries in a range of an index, from one consistent read.
    pub fn entries(
        &self,
        index: &SecondaryIndex,
        range: &KeyRange,
        order: Order,
        limit: usize,
    ) -> Result<Vec<Record>> {
        Ok(self.db.scan(&self.partition, index.collection, range, order, limit)?)
    }

    /// The records that these entries name, in the same order, except any that have been deleted since.
    pub fn read<T: Registered>(&self, entries: &[Record]) -> Result<Vec<T>> {
        self.read_keys(&entries.iter().map(named_key).collect::<Result<Vec<_>>>()?)
    }

    /// The first `most` of the records in a range of an index that are `wanted`.
    pub fn find<T: Registered>(
        &self,
        index: &SecondaryIndex,
        mut range: KeyRange,
        order: Order,
        most: usize,
        wanted: impl Fn(&T) -> bool,
    ) -> Result<Vec<T>> {
        let (mut found, mut size) = (Vec::new(), most.min(RECORDS_PER_READ));
        while found.len() < most {
            let entries = self.entries(index, &range, order, size)?;
            found.extend(self.read(&entries)?.into_iter().filter(&wanted));
            let Some(last) = entries.get(size - 1) else { break };
            range = index.beyond(range, place_of(last)?, order);
            size = RECORDS_PER_READ;
        }
        found.truncate(most);
        Ok(found)
    }

    /// The time of an index's last entry.
    pub fn latest(&self, index: &SecondaryIndex) -> Result<Option<Time>> {
        let last = self.entries(index, &index.between(None, None), Order::Descending, 1)?.pop();
        let Some(Place(place)) = last.as_ref().map(place_of).transpose()? else { return Ok(None) };
        let key = MessageKey::decode(&place[..size_of::<MessageKey>()])?;
        Ok(Time::from_unix_micros(key.unix_micros(), 0))
    }

    /// Returns true if the index has an entry up to `time`. The read is always the same, so a cache
    /// can answer it.
    pub fn has_entry_until(&self, index: &SecondaryIndex, time: Time) -> Result<bool> {
        let first = self.entries(index, &index.between(None, None), Order::Ascending, 1)?.pop();
        let end = index.between(None, Some(time)).end;
        Ok(first.is_some_and(|first| end.is_none_or(|end| first.key < end)))
    }

    /// The keys of an index's records up to a time. One that is updated meanwhile moves ahead of
    /// the scan, so it is never missed.
    pub fn keys(&self, index: &SecondaryIndex, to: Option<Time>) -> Result<BTreeSet<Vec<u8>>> {
        let (mut keys, range) = (BTreeSet::new(), index.between(None, to));
        self.db.for_each_page(&self.partition, index.collection, range, |entries| {
            entries.iter().try_for_each(|entry| named_key(entry).map(|key| _ = keys.insert(key)))
        })?;
        Ok(keys)
    }

    /// An index's records up to a time, in the order of their keys.
    pub fn all<T: Registered>(&self, index: &SecondaryIndex, to: Option<Time>) -> Result<Vec<T>> {
        self.read_keys(&Vec::from_iter(self.keys(index, to)?))
    }

    fn read_keys<T: Registered>(&self, keys: &[Vec<u8>]) -> Result<Vec<T>> {
        let mut found = Vec::new();
        for keys in keys.chunks(RECORDS_PER_READ) {
            for record in self.db.get_many(&self.partition, T::RECORDS, keys)? {
                found.extend(record.as_ref().map(decode_json).transpose()?);
            }
        }
        Ok(found)
    }
}

fn place_of(entry: &Record) -> Result<Place> {
    entry.key.last_chunk().copied().map(Place).ok_or_else(|| Error::damaged("key"))
}

fn named_key(entry: &Record) -> Result<Vec<u8>> {
    entry.key.last_chunk::<KEY_BYTES>().map(Vec::from).ok_or_else(|| Error::damaged("key"))
}

impl Db {
    pub fn registry(&self) -> Registry<'_> {
        Registry::new(self, &self.access.tenant)
    }
}
