//! Leases, timed by the system's clock, which is the one that all processes share.

use std::time::{Duration, SystemTime};

use rusqlite::Connection;

use super::partitions::PartitionId;
use crate::{Lease, Result};

/// Takes or renews the lease, unless another holder's has not expired.
pub fn acquire(
    db: &Connection,
    partition: PartitionId,
    lease: Lease,
    ttl: Duration,
) -> Result<bool> {
    let now = now();
    let expires = now.saturating_add(milliseconds(ttl));
    let changed = db
        .prepare_cached(
            "INSERT INTO leases VALUES (?1, ?2, ?3, ?4)
             ON CONFLICT (partition, name) DO UPDATE SET holder = ?3, expires = ?4
             WHERE holder = ?3 OR expires <= ?5",
        )?
        .execute((partition, lease.name, lease.holder.cast_signed(), expires, now))?;
    Ok(changed > 0)
}

/// Whether this holder has the lease now.
pub fn is_held(db: &Connection, partition: PartitionId, lease: Lease) -> Result<bool> {
    let mut select = db.prepare_cached(
        "SELECT 1 FROM leases WHERE partition = ? AND name = ? AND holder = ? AND expires > ?",
    )?;
    Ok(select.exists((partition, lease.name, lease.holder.cast_signed(), now()))?)
}

/// Removes the lease, if it is this holder's.
pub fn release(db: &Connection, partition: PartitionId, lease: Lease) -> Result<()> {
    db.prepare_cached("DELETE FROM leases WHERE partition = ? AND name = ? AND holder = ?")?
        .execute((partition, lease.name, lease.holder.cast_signed()))?;
    Ok(())
}

fn now() -> i64 {
    milliseconds(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}

fn milliseconds(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}
