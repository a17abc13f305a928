//! Which partitions have records in each queue.

use rusqlite::Connection;

use super::partitions::{self, PartitionId};
use crate::{Collection, Partition, Result};

/// Lists or delists the partition, after a batch wrote to the queue.
pub fn refresh(db: &Connection, partition: PartitionId, queue: &str) -> Result<()> {
    let has_work = db
        .prepare_cached("SELECT 1 FROM records WHERE partition = ? AND collection = ?")?
        .exists((partition, queue))?;
    db.prepare_cached(if has_work {
        "INSERT OR IGNORE INTO backlog VALUES (?, ?)"
    } else {
        "DELETE FROM backlog WHERE queue = ? AND partition = ?"
    })?
    .execute((queue, partition))?;
    Ok(())
}

/// The partitions that have records in the queue.
pub fn partitions(db: &Connection, queue: Collection) -> Result<Vec<Partition>> {
    // CROSS JOIN fixes the order of the loops, so that idle partitions are never visited.
    db.prepare_cached(
        "SELECT tenant, user FROM backlog CROSS JOIN partitions ON id = partition WHERE queue = ?",
    )?
    .query_and_then([queue.name], partitions::from_names)?
    .collect()
}
