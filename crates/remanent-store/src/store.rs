//! The trait that back ends implement.

use std::time::{Duration, Instant};

use crate::watch::Polling;
use crate::{
    Batch, Changes, Collection, Head, KeyRange, Order, Partition, Record, Result, VectorIndex,
    Watch,
};

/// Durable, ordered records that any number of threads and processes can share.
///
/// A read sees every batch that was acknowledged before it began, by any process, and sees each
/// batch whole or not at all.
pub trait Store: Send + Sync {
    /// The records with these keys, in the same order. A key may be asked for twice.
    fn get(
        &self,
        partition: &Partition,
        collection: Collection,
        keys: &[&[u8]],
    ) -> Result<Vec<Option<Record>>>;

    /// The first `limit` records in `range`, in `order`. An inverted range is empty.
    fn scan(
        &self,
        partition: &Partition,
        collection: Collection,
        range: &KeyRange,
        order: Order,
        limit: usize,
    ) -> Result<Vec<Record>>;

    /// How many records the collection has in this partition.
    fn count(&self, partition: &Partition, collection: Collection) -> Result<u64>;

    /// Applies the batch, and returns the partition's new head once that is durable.
    ///
    /// Fails with [`Conflict`](crate::Error::Conflict) when a condition does not hold, and with
    /// [`Backend`](crate::Error::Backend) when it puts an empty key. A batch with no writes still
    /// creates the partition and raises its version.
    ///
    /// After `Conflict` or [`Full`](crate::Error::Full) nothing was written. After any other error
    /// the batch may have been applied, whole: an erasure that has deleted its data but could not
    /// clean the files gives [`Unavailable`](crate::Error::Unavailable), and the next erasure
    /// finishes the job.
    fn commit(&self, batch: Batch) -> Result<Head>;

    /// The partition's present head.
    fn head(&self, partition: &Partition) -> Result<Head>;

    /// The logged changes after `since`: one for each write, even a repeated one or the deletion
    /// of an absent key. The log keeps whole batches, up to about 10,000 changes a partition.
    fn changes(&self, partition: &Partition, since: Head) -> Result<Changes>;

    /// Starts to listen for the partition's [notifying](Batch::notifies) batches. It need not
    /// exist yet. By default the hints come from a timer, so readers poll.
    fn watch(&self, _partition: &Partition) -> Result<Box<dyn Watch>> {
        Ok(Box::new(Polling { last_hint: Instant::now() }))
    }

    /// Erases the partition with its name, records, log and leases, as thoroughly as
    /// [`Batch::erases`] does. Erasing one that does not exist is not an error.
    ///
    /// If it is created again its versions start again, so a write that may race with an erasure
    /// needs [`Condition::Epoch`](crate::Condition::Epoch) as well as records' versions.
    fn erase(&self, partition: &Partition) -> Result<()>;

    /// The first `limit` partitions that come after `after`, by the bytes of tenant and then user.
    fn partitions(&self, after: Option<&Partition>, limit: usize) -> Result<Vec<Partition>>;

    /// The partitions that have records in this [queue](crate::Tracking::Queue), in no set order.
    /// Idle partitions add nothing to its cost.
    fn backlog(&self, queue: Collection) -> Result<Vec<Partition>>;

    /// Takes or renews the lease for `ttl`, by the back end's clock. Returns `false` when another
    /// holder has it or the partition does not exist. A lease need not survive a power cut.
    ///
    /// Renewing replaces the time that is left. Neither this nor releasing changes the head.
    fn acquire(&self, partition: &Partition, lease: Lease, ttl: Duration) -> Result<bool>;

    /// Releases the lease, if this holder has it.
    fn release(&self, partition: &Partition, lease: Lease) -> Result<()>;

    /// The back end's index for searching [`Vectors`](crate::Vectors), if it may have one.
    fn vector_index(&self) -> Option<&dyn VectorIndex> {
        None
    }

    /// Checks the back end's integrity and settings. It may read everything.
    fn diagnose(&self) -> Result<Vec<Finding>>;
}

/// An exclusive lock on one kind of work in a partition, which expires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lease {
    /// The kind of work.
    pub name: &'static str,
    /// A random number that tells workers apart.
    pub holder: u64,
}

/// One result of [`Store::diagnose`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// False when someone should act on it.
    pub healthy: bool,
    /// True for a risk that an operator may choose to take. It is still `healthy`.
    pub warning: bool,
    /// What was seen and, if anything is wrong, what to do.
    pub detail: String,
}

impl Finding {
    pub(crate) fn new(healthy: bool, detail: String) -> Self {
        Self { healthy, warning: false, detail }
    }
}
