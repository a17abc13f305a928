//! Encodes each read as fields of a segment's hash, and its result as their values (entries).
//!
//! Every field has a colon, unlike the segment's metadata fields. No entry is empty.

use crate::redis::layout::{field, pack, split_number, unpack};
use crate::{Collection, KeyRange, Order, Record};

/// The result of a read, as one entry for each of its fields.
pub trait Cached: Sized {
    /// `None` for a result that is not worth keeping.
    fn encode(&self) -> Option<Vec<Vec<u8>>>;

    /// `None` for damaged entries.
    fn decode(entries: &[Vec<u8>]) -> Option<Self>;
}

pub fn count_field(collection: Collection) -> Vec<u8> {
    field(collection, b"count")
}

pub fn scan_field(collection: Collection, range: &KeyRange, order: Order, limit: usize) -> Vec<u8> {
    let direction = if order == Order::Ascending { "up" } else { "down" };
    let mut field = field(collection, format!("{direction}:{limit}:").as_bytes());
    for bound in [&range.start].into_iter().chain(&range.end) {
        pack(&mut field, bound);
    }
    field
}

impl Cached for u64 {
    fn encode(&self) -> Option<Vec<Vec<u8>>> {
        Some(vec![self.to_be_bytes().to_vec()])
    }

    fn decode(entries: &[Vec<u8>]) -> Option<Self> {
        Some(Self::from_be_bytes(entries.first()?.as_slice().try_into().ok()?))
    }
}

impl Cached for Vec<Record> {
    fn encode(&self) -> Option<Vec<Vec<u8>>> {
        Some(vec![encode_records(self)])
    }

    fn decode(entries: &[Vec<u8>]) -> Option<Self> {
        decode_records(entries.first()?)
    }
}

impl Cached for Vec<Option<Record>> {
    /// Keys that are all absent are usually about to be written.
    fn encode(&self) -> Option<Vec<Vec<u8>>> {
        let entries = self.iter().map(|record| encode_records(record.as_slice()));
        self.iter().any(Option::is_some).then(|| entries.collect())
    }

    fn decode(entries: &[Vec<u8>]) -> Option<Self> {
        entries.iter().map(|entry| Some(decode_records(entry)?.pop())).collect()
    }
}

/// `COUNT:`, then for each record `VERSION:`, its key and its value.
fn encode_records(records: &[Record]) -> Vec<u8> {
    let mut entry = format!("{}:", records.len()).into_bytes();
    for record in records {
        entry.extend(format!("{}:", record.version).bytes());
        pack(&mut entry, &record.key);
        pack(&mut entry, &record.value);
    }
    entry
}

fn decode_records(entry: &[u8]) -> Option<Vec<Record>> {
    let (count, mut rest) = split_number(entry)?;
    let records = (0..count).map(|_| {
        let version;
        (version, rest) = split_number(rest)?;
        Some(Record {
            key: unpack(&mut rest)?.to_vec(),
            value: unpack(&mut rest)?.to_vec(),
            version,
        })
    });
    records.collect()
}
