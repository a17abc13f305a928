//! What a batch, or the erasure of a partition, does to the tables.

use std::slice;
use std::time::Duration;

use rusqlite::Connection;

use super::tables::erasures::{self, Erasure};
use super::tables::partitions::{self, PartitionRow};
use super::tables::{backlog, leases, log, records};
use super::writer::{Durability, Space, Writer};
use crate::{Batch, Condition, Error, Head, Partition, Result};

/// A batch that is on the disk.
pub struct Applied {
    /// The partition's head after it.
    pub head: Head,
    /// The scrub that it still needs.
    pub erasure: Option<Erasure>,
}

/// Commits the batches in one transaction, and returns the outcome of each.
pub fn commit_group(writer: &Writer, batches: &[Batch], timeout: Duration) -> Vec<Result<Applied>> {
    let space =
        if batches.iter().all(Batch::may_use_reserve) { Space::Reserved } else { Space::Free };
    // A refused batch has written nothing, so the others need no savepoint to be safe from it.
    let together = writer.transact(Durability::Synced, space, timeout, |db| {
        let check_and_apply = |batch| match check(db, batch) {
            Ok(found) => apply(db, batch, found).map(Ok),
            Err(refusal) if !db.is_autocommit() => Ok(Err(refusal)),
            // Some faults make SQLite roll the whole transaction back.
            Err(fault) => Err(fault),
        };
        batches.iter().map(check_and_apply).collect()
    });
    match together {
        Ok(outcomes) => outcomes,
        // One batch may be to blame, by being too large for the disk, say.
        Err(Error::Full(_) | Error::Backend(_) | Error::Corrupt(_)) if batches.len() > 1 => batches
            .iter()
            .flat_map(|batch| commit_group(writer, slice::from_ref(batch), timeout))
            .collect(),
        Err(error) => batches.iter().map(|_| Err(error.clone())).collect(),
    }
}

/// Puts the partition out of reach, and records that the files need a scrub, which deletes its rows.
///
/// That is so even if the partition does not exist, as the files may hold other deleted data.
pub fn erase(db: &Connection, partition: &Partition) -> Result<Erasure> {
    if let Some(PartitionRow { id, .. }) = partitions::find(db, partition)? {
        partitions::detach(db, id)?;
    }
    erasures::record(db)
}

/// Checks the batch without writing, and returns its partition if that exists.
fn check(db: &Connection, batch: &Batch) -> Result<Option<PartitionRow>> {
    batch.validate()?;
    let found = partitions::find(db, &batch.partition)?;
    let head = found.map(|found| found.head).unwrap_or_default();
    for condition in &batch.conditions {
        let holds = match (condition, found) {
            (Condition::Epoch(epoch), _) => *epoch == head.epoch,
            (Condition::Version(version), _) => *version == head.version,
            (Condition::Record { collection, key, version }, Some(found)) => {
                *version == records::version(db, found.id, *collection, key)?
            }
            (Condition::Record { version, .. }, None) => version.is_none(),
            (Condition::Lease(lease), Some(found)) => leases::is_held(db, found.id, *lease)?,
            (Condition::Lease(_), None) => false,
        };
        if !holds {
            return Err(Error::Conflict);
        }
    }
    Ok(found)
}

fn apply(db: &Connection, batch: &Batch, found: Option<PartitionRow>) -> Result<Applied> {
    let mut partition = match found {
        Some(found) => found,
        None => partitions::create(db, &batch.partition)?,
    };
    partition.head.version += 1;
    records::write(db, partition.id, partition.head.version, &batch.writes)?;

    for queue in batch.queues() {
        backlog::refresh(db, partition.id, queue)?;
    }

    let erasure = if batch.erases {
        log::clear(db, partition.id)?;
        partition.log = log::Extent { floor: partition.head.version, length: 0 };
        partition.head.epoch = partitions::random_epoch(db)?;
        Some(erasures::record(db)?)
    } else {
        log::append(db, &mut partition, batch.logged())?;
        None
    };
    partitions::update(db, &partition)?;
    Ok(Applied { head: partition.head, erasure })
}
