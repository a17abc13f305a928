//! Partitions' names and heads.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{log, unsigned};
use crate::{Error, Head, Partition, Result};

/// How much one transaction deletes of a detached partition. Even if each row changes several pages,
/// they fit in the reserve.
const STEP_ROWS: u32 = 1000;
const STEP_BYTES: u64 = 8 << 20;

/// Stands for a partition in the other tables. It may be reused after an erasure, so it means
/// nothing outside the transaction that found it.
pub type PartitionId = i64;

/// A partition that exists.
#[derive(Clone, Copy)]
pub struct PartitionRow {
    pub id: PartitionId,
    pub head: Head,
    pub log: log::Extent,
}

impl PartitionRow {
    /// Whether the log holds everything after `since`. A head from the future, as after a backup
    /// was restored, is out of reach too.
    pub fn log_reaches(&self, since: Head) -> bool {
        since.epoch == self.head.epoch
            && (self.log.floor..=self.head.version).contains(&since.version)
    }
}

pub fn find(db: &Connection, partition: &Partition) -> Result<Option<PartitionRow>> {
    let mut select = db.prepare_cached(
        "SELECT id, epoch, version, log_floor, log_length FROM partitions
         WHERE tenant = ? AND user = ?",
    )?;
    let found = select.query_row(names(partition), |row| {
        Ok(PartitionRow {
            id: row.get(0)?,
            head: Head { epoch: unsigned(row, 1)?, version: unsigned(row, 2)? },
            log: log::Extent { floor: unsigned(row, 3)?, length: unsigned(row, 4)? },
        })
    });
    Ok(found.optional()?)
}

/// Adds a partition, at version zero.
pub fn create(db: &Connection, partition: &Partition) -> Result<PartitionRow> {
    let [tenant, user] = names(partition);
    let epoch = random_epoch(db)?;
    let id = db
        .prepare_cached("INSERT INTO partitions VALUES (NULL, ?, ?, ?, 0, 0, 0)")?
        .insert(params![tenant, user, epoch.cast_signed()])?;
    Ok(PartitionRow { id, head: Head { epoch, version: 0 }, log: log::Extent::default() })
}

/// Stores a partition's head and the extent of its log.
pub fn update(db: &Connection, PartitionRow { id, head, log }: &PartitionRow) -> Result<()> {
    let [epoch, version, floor, length] =
        [head.epoch, head.version, log.floor, log.length].map(u64::cast_signed);
    db.prepare_cached(
        "UPDATE partitions SET epoch = ?, version = ?, log_floor = ?, log_length = ? WHERE id = ?",
    )?
    .execute([epoch, version, floor, length, *id])?;
    Ok(())
}

/// Takes a partition's name and work away. Its other rows may be too many for one transaction on a
/// full disk, so they stay for [`delete_detached`], under a tenant that no UTF-8 name can equal.
pub fn detach(db: &Connection, id: PartitionId) -> Result<()> {
    for sql in [
        "DELETE FROM backlog WHERE partition = ?",
        "DELETE FROM leases WHERE partition = ?",
        "UPDATE partitions SET tenant = x'ff', user = CAST(id AS BLOB) WHERE id = ?",
    ] {
        db.prepare_cached(sql)?.execute([id])?;
    }
    Ok(())
}

/// A partition that was detached, and still has rows.
pub fn first_detached(db: &Connection) -> Result<Option<PartitionId>> {
    let mut select = db.prepare_cached("SELECT id FROM partitions WHERE tenant = x'ff'")?;
    Ok(select.query_row([], |row| row.get(0)).optional()?)
}

/// Deletes some of a detached partition's rows, and the partition itself after the last.
pub fn delete_detached(db: &Connection) -> Result<()> {
    let Some(id) = first_detached(db)? else { return Ok(()) };
    let rows: Vec<(i64, u32)> = db
        .prepare_cached("SELECT id, length(value) FROM records WHERE partition = ? LIMIT ?")?
        .query_map((id, STEP_ROWS), |row| Ok((row.get(0)?, row.get(1)?)))?
        .collect::<Result<_, _>>()?;
    if rows.is_empty() {
        log::clear(db, id)?;
        db.prepare_cached("DELETE FROM partitions WHERE id = ?")?.execute([id])?;
    }
    let (mut delete, mut bytes) = (db.prepare_cached("DELETE FROM records WHERE id = ?")?, 0);
    for (row, length) in rows {
        delete.execute([row])?;
        bytes += u64::from(length);
        if bytes >= STEP_BYTES {
            break;
        }
    }
    Ok(())
}

pub fn page(db: &Connection, after: Option<&Partition>, limit: usize) -> Result<Vec<Partition>> {
    let mut select = db.prepare_cached(
        "SELECT tenant, user FROM partitions WHERE (tenant, user) >= (?, ?) AND tenant < x'ff'
         ORDER BY tenant, user",
    )?;
    // The least name after the user's is that name and a NUL.
    let first = after.map_or_else(Partition::root, |after| {
        Partition::user(&after.tenant, &format!("{}\0", after.user))
    });
    select.query_and_then(names(&first), from_names)?.take(limit).collect()
}

/// A number that is random, from the system's entropy, and not zero.
pub fn random_epoch(db: &Connection) -> Result<u64> {
    let random = db.prepare_cached("SELECT random()")?.query_row([], |row| unsigned(row, 0))?;
    Ok(random.max(1))
}

/// Reads a row of tenant and user.
pub fn from_names(row: &Row<'_>) -> Result<Partition> {
    let name = |column: usize| {
        String::from_utf8(row.get(column)?)
            .map_err(|_| Error::Corrupt("a partition's name is not UTF-8".to_owned()))
    };
    Ok(Partition { tenant: name(0)?, user: name(1)? })
}

fn names(partition: &Partition) -> [&[u8]; 2] {
    [partition.tenant.as_bytes(), partition.user.as_bytes()]
}
