//! The change log. A batch's changes are packed into one row, since they are only ever read or
//! trimmed together, and an import would otherwise write twice as many rows.

use rusqlite::{Connection, params};

use super::partitions::{PartitionId, PartitionRow};
use super::unsigned;
use crate::{Change, Collection, Error, Result};

/// The most changes that a partition's log keeps.
const MAX_LENGTH: u64 = 10_000;

/// How much of a partition's log is left.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    /// The log holds every change after this version.
    pub floor: u64,
    /// How many changes that is.
    pub length: u64,
}

/// Logs the changes of the batch that made the partition's head, and updates its extent.
pub fn append<'a>(
    db: &Connection,
    partition: &mut PartitionRow,
    changes: impl Iterator<Item = (Collection, &'a [u8])>,
) -> Result<()> {
    let mut packed = Vec::new();
    let mut length = 0_u64;
    for (collection, key) in changes {
        pack(&mut packed, collection.name.as_bytes())?;
        pack(&mut packed, key)?;
        length += 1;
    }
    if length == 0 {
        return Ok(());
    }
    let version = partition.head.version.cast_signed();
    db.prepare_cached("INSERT INTO log VALUES (NULL, ?, ?, ?, ?)")?.execute(params![
        partition.id,
        version,
        length.cast_signed(),
        packed
    ])?;
    partition.log.length += length;
    trim(db, partition.id, &mut partition.log)
}

/// The changes after `version`, oldest first.
pub fn after(db: &Connection, partition: PartitionId, version: u64) -> Result<Vec<Change>> {
    let mut select = db.prepare_cached(
        "SELECT changes FROM log WHERE partition = ? AND version > ? ORDER BY version",
    )?;
    let mut changes = Vec::new();
    for packed in select.query_map([partition, version.cast_signed()], |row| row.get(0))? {
        let packed: Vec<u8> = packed?;
        let mut rest = packed.as_slice();
        while !rest.is_empty() {
            let change = unpack_change(&mut rest);
            changes.push(change.ok_or_else(|| Error::Corrupt("a damaged change log".to_owned()))?);
        }
    }
    Ok(changes)
}

pub fn clear(db: &Connection, partition: PartitionId) -> Result<()> {
    db.prepare_cached("DELETE FROM log WHERE partition = ?")?.execute([partition])?;
    Ok(())
}

/// Drops the oldest batches until the rest fit.
fn trim(db: &Connection, partition: PartitionId, extent: &mut Extent) -> Result<()> {
    while extent.length > MAX_LENGTH {
        let (id, version, length): (i64, _, _) = db
            .prepare_cached(
                "SELECT id, version, length FROM log WHERE partition = ? ORDER BY version LIMIT 1",
            )?
            .query_row([partition], |row| {
                Ok((row.get(0)?, unsigned(row, 1)?, unsigned(row, 2)?))
            })?;
        db.prepare_cached("DELETE FROM log WHERE id = ?")?.execute([id])?;
        *extent = Extent { floor: version, length: extent.length.saturating_sub(length) };
    }
    Ok(())
}

fn pack(packed: &mut Vec<u8>, field: &[u8]) -> Result<()> {
    let size =
        u32::try_from(field.len()).map_err(|_| Error::Backend("a key is too long".to_owned()))?;
    packed.extend(size.to_be_bytes());
    packed.extend(field);
    Ok(())
}

fn unpack_change(packed: &mut &[u8]) -> Option<Change> {
    let collection = String::from_utf8(unpack(packed)?).ok()?;
    Some(Change { collection, key: unpack(packed)? })
}

fn unpack(packed: &mut &[u8]) -> Option<Vec<u8>> {
    let (size, rest) = packed.split_first_chunk()?;
    let (field, rest) = rest.split_at_checked(u32::from_be_bytes(*size).try_into().ok()?)?;
    *packed = rest;
    Some(field.to_vec())
}
