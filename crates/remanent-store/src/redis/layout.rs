//! The names of keys, and the bytes in them. All of it is stored format.

use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::client::{Key, SLOTS, damaged, slot_of};
use crate::{Change, Collection, Partition, Record, Result};

/// A script can only touch one slot, so the lists that a batch maintains are split this many ways.
pub const BUCKETS: usize = 64;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'@');

/// Each bucket's hash tag: the smallest number whose slot is in that bucket's share of the slots.
/// So the buckets spread evenly over a Cluster.
static TAGS: LazyLock<[(u32, u16); BUCKETS]> = LazyLock::new(|| {
    let mut tags = [(0, 0); BUCKETS];
    for tag in (0..1000).rev() {
        let slot = slot_of(u32::to_string(&tag).as_bytes());
        tags[bucket_of(slot)] = (tag, slot);
    }
    tags
});

fn bucket_of(slot: u16) -> usize {
    usize::from(slot) * BUCKETS / usize::from(SLOTS)
}

/// The keys under one prefix.
pub struct Layout {
    buckets: Vec<Key>,
}

/// The keys of one partition, and those of its bucket.
pub struct Keys {
    /// The partition as a member of its bucket's lists.
    pub name: Vec<u8>,
    pub bucket: Key,
    own: Key,
}

impl Layout {
    pub fn new(prefix: &str) -> Self {
        let key = |&(tag, slot)| Key { name: format!("{prefix}:{{{tag}}}"), slot };
        Self { buckets: TAGS.iter().map(key).collect() }
    }

    /// The start of each bucket's keys.
    pub fn buckets(&self) -> &[Key] {
        &self.buckets
    }

    pub fn format(&self) -> Key {
        self.buckets[0].join("format")
    }

    pub fn keys(&self, partition: &Partition) -> Keys {
        let name = encode_name(partition);
        let bucket = self.buckets[bucket_of(slot_of(&name))].clone();
        let [tenant, user] =
            [&partition.tenant, &partition.user].map(|part| utf8_percent_encode(part, ESCAPED));
        Keys { own: bucket.join(&format!("data:{tenant}:{user}")), name, bucket }
    }
}

impl Keys {
    /// A hash: the epoch, the version, the log's extent, queues and leases.
    pub fn head(&self) -> Key {
        self.own.join("head")
    }

    /// A hash from each record's [`field`] to its version and value.
    pub fn records(&self) -> Key {
        self.own.join("records")
    }

    /// A sorted set of the same fields.
    pub fn order(&self) -> Key {
        self.own.join("order")
    }

    /// A list with an entry for each batch that made logged changes.
    pub fn log(&self) -> Key {
        self.own.join("log")
    }

    /// A vector set, derived from the records of the partition's vector collection.
    pub fn vectors(&self) -> Key {
        self.own.join("vectors")
    }
}

/// A sorted set of the bucket's partitions' names.
pub fn partitions(bucket: &Key) -> Key {
    bucket.join("partitions")
}

/// A sorted set with the [`field`] of a queue and a name, for each that has work.
pub fn backlog(bucket: &Key) -> Key {
    bucket.join("backlog")
}

/// A hash with the outcome of each sender's last write.
pub fn receipts(bucket: &Key) -> Key {
    bucket.join("receipts")
}

/// Tenant, a zero and user, which sort as the pair does. A zero in the tenant is followed by 0xFF,
/// which no text holds.
pub fn encode_name(partition: &Partition) -> Vec<u8> {
    let pieces: Vec<&[u8]> = partition.tenant.split('\0').map(str::as_bytes).collect();
    [&pieces.join(&[0, 0xff][..])[..], &[0], partition.user.as_bytes()].concat()
}

pub fn decode_name(name: &[u8]) -> Result<Partition> {
    let decode = || {
        let end = (0..name.len()).find(|&at| name[at] == 0 && name.get(at + 1) != Some(&0xff))?;
        let tenant = name[..end].iter().copied().filter(|&byte| byte != 0xff).collect();
        let user = name[end + 1..].to_vec();
        Some(Partition {
            tenant: String::from_utf8(tenant).ok()?,
            user: String::from_utf8(user).ok()?,
        })
    };
    decode().ok_or_else(|| damaged("a partition's name"))
}

/// `COLLECTION:KEY`
pub fn field(collection: Collection, key: &[u8]) -> Vec<u8> {
    [collection.name.as_bytes(), b":", key].concat()
}

/// The bounds, as sorted sets take them, of a collection's fields from `start` up to `end`.
pub fn bounds(collection: Collection, start: &[u8], end: Option<&[u8]>) -> [Vec<u8>; 2] {
    let name = collection.name.as_bytes();
    let end = match end {
        Some(end) => [b"(", name, b":", end].concat(),
        None => [b"(", name, b";"].concat(),
    };
    [[b"[", name, b":", start].concat(), end]
}

/// The key in a [`field`] of this collection.
pub fn key_in(collection: Collection, field: &[u8]) -> Result<&[u8]> {
    field.get(collection.name.len() + 1..).ok_or_else(|| damaged("a record's key"))
}

/// Reads `VERSION:VALUE`.
pub fn decode_record(key: &[u8], mut stored: Vec<u8>) -> Result<Record> {
    let (version, value) = split_number(&stored).ok_or_else(|| damaged("a record"))?;
    stored.drain(..stored.len() - value.len());
    Ok(Record { key: key.to_vec(), value: stored, version })
}

/// Appends `LENGTH:BYTES`.
pub fn pack(packed: &mut Vec<u8>, bytes: &[u8]) {
    packed.extend(format!("{}:", bytes.len()).bytes());
    packed.extend(bytes);
}

/// Takes `LENGTH:BYTES` off the front.
pub fn unpack<'a>(packed: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = split_number(packed)?;
    let (bytes, rest) = rest.split_at_checked(length.try_into().ok()?)?;
    *packed = rest;
    Some(bytes)
}

/// Reads `VERSION:COUNT:` and that many packed fields.
pub fn decode_log_entry(entry: &[u8]) -> Result<(u64, Vec<Change>)> {
    let decode = || {
        let (version, rest) = split_number(entry)?;
        let (count, mut rest) = split_number(rest)?;
        let changes = (0..count).map(|_| {
            let (collection, key) = split_text(unpack(&mut rest)?)?;
            Some(Change { collection: collection.to_owned(), key: key.to_vec() })
        });
        Some((version, changes.collect::<Option<_>>()?))
    };
    decode().ok_or_else(|| damaged("the change log"))
}

/// The number before the first colon, and what follows it.
pub fn split_number(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let (number, rest) = split_text(bytes)?;
    Some((number.parse().ok()?, rest))
}

fn split_text(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let colon = bytes.iter().position(|&byte| byte == b':')?;
    Some((str::from_utf8(&bytes[..colon]).ok()?, &bytes[colon + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bucket_has_a_slot_in_its_own_share() {
        for (bucket, (tag, slot)) in TAGS.into_iter().enumerate() {
            assert_eq!((bucket_of(slot), slot_of(tag.to_string().as_bytes())), (bucket, slot));
        }
    }
}
