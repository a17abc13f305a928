//! Where data lives, and what a read returns.

/// The unit of isolation, atomicity, leasing and erasure.
///
/// Names are matched exactly, and may hold any text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Partition {
    /// Empty for the store's own partition.
    pub tenant: String,
    /// Empty for a tenant's own partition.
    pub user: String,
}

impl Partition {
    /// One user's data.
    pub fn user(tenant: &str, user: &str) -> Self {
        Self { tenant: tenant.to_owned(), user: user.to_owned() }
    }

    /// A tenant's data that belongs to no one user, such as look-ups by a global id.
    pub fn tenant(tenant: &str) -> Self {
        Self::user(tenant, "")
    }

    /// Data about the store as a whole.
    pub fn root() -> Self {
        Self::user("", "")
    }
}

/// A named, ordered set of records, which exists in every partition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Collection {
    /// Lower-case ASCII letters and `_`. It is part of the stored format.
    pub name: &'static str,
    /// What the store keeps track of. One name is always used with the same value.
    pub tracking: Tracking,
}

/// What the store notes when a collection is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tracking {
    /// Nothing.
    None,
    /// Each written or deleted key enters the partition's change log.
    Logged,
    /// The partition is in the collection's [backlog](crate::Store::backlog) while it has records there.
    Queue,
}

/// A stored value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Unique in its collection and partition. Never empty.
    pub key: Vec<u8>,
    /// Opaque bytes, perhaps none.
    pub value: Vec<u8>,
    /// The partition's version after the batch that last wrote it.
    pub version: u64,
}

/// A partition's epoch and version. The default is the head of a partition that does not exist.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Head {
    /// A random non-zero number, chosen when the partition is created and at each erasure. Anything
    /// derived under another epoch may hold erased data.
    pub epoch: u64,
    /// Rises by one with each batch, from one for the batch that creates the partition.
    pub version: u64,
}

/// A key that was written or deleted. Read the record to learn which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The collection's name.
    pub collection: String,
    /// The record's key.
    pub key: Vec<u8>,
}

/// What happened to a partition after some [`Head`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Changes {
    /// The present head.
    pub head: Head,
    /// Every logged change up to `head`, oldest first. `None` when the epoch differs, the
    /// version is from the future, or the log no longer reaches back far enough: the reader must
    /// load everything again.
    pub keys: Option<Vec<Change>>,
}

/// A half-open range of keys. The default holds every key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyRange {
    /// The first key that is included.
    pub start: Vec<u8>,
    /// The first key that is left out, if there is one.
    pub end: Option<Vec<u8>>,
}

impl KeyRange {
    /// Every key that begins with `prefix`.
    pub fn prefix(prefix: &[u8]) -> Self {
        let end = prefix.iter().rposition(|&byte| byte != u8::MAX).map(|last| {
            let mut end = prefix[..=last].to_vec();
            end[last] += 1;
            end
        });
        Self { start: prefix.to_vec(), end }
    }

    /// The part of this range that comes after `key`: the next page of an ascending scan.
    #[must_use]
    pub fn after(self, key: &[u8]) -> Self {
        Self { start: self.start.max([key, &[0]].concat()), end: self.end }
    }
}

/// The direction of a scan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Smallest key first.
    Ascending,
    /// Largest key first.
    Descending,
}
