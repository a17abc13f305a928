//! Records, in the order of their keys.

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::partitions::PartitionId;
use super::unsigned;
use crate::{Collection, KeyRange, Order, Record, Result, Write};

pub fn get(
    db: &Connection,
    partition: PartitionId,
    collection: Collection,
    keys: &[&[u8]],
) -> Result<Vec<Option<Record>>> {
    let mut select = db.prepare_cached(
        "SELECT key, version, value FROM records WHERE partition = ? AND collection = ? AND key = ?",
    )?;
    keys.iter()
        .map(|key| Ok(select.query_row((partition, collection.name, key), record).optional()?))
        .collect()
}

/// A record's version, without reading its value.
pub fn version(
    db: &Connection,
    partition: PartitionId,
    collection: Collection,
    key: &[u8],
) -> Result<Option<u64>> {
    let mut select = db.prepare_cached(
        "SELECT version FROM records WHERE partition = ? AND collection = ? AND key = ?",
    )?;
    Ok(select.query_row((partition, collection.name, key), |row| unsigned(row, 0)).optional()?)
}

/// The first `limit` records in `range`. Rows come straight off the index, so none beyond the
/// limit is read.
pub fn scan(
    db: &Connection,
    partition: PartitionId,
    collection: Collection,
    range: &KeyRange,
    order: Order,
    limit: usize,
) -> Result<Vec<Record>> {
    let end = if range.end.is_some() { "AND key < ?" } else { "" };
    let direction = match order {
        Order::Ascending => "ASC",
        Order::Descending => "DESC",
    };
    let mut select = db.prepare_cached(&format!(
        "SELECT key, version, value FROM records
         WHERE partition = ? AND collection = ? AND key >= ? {end} ORDER BY key {direction}"
    ))?;
    let rows = match &range.end {
        Some(end) => select.query((partition, collection.name, &range.start, end))?,
        None => select.query((partition, collection.name, &range.start))?,
    };
    Ok(rows.mapped(record).take(limit).collect::<Result<_, _>>()?)
}

pub fn count(db: &Connection, partition: PartitionId, collection: Collection) -> Result<u64> {
    let mut select =
        db.prepare_cached("SELECT count(*) FROM records WHERE partition = ? AND collection = ?")?;
    Ok(select.query_row((partition, collection.name), |row| unsigned(row, 0))?)
}

/// Applies the writes of the batch that makes `version`.
pub fn write(
    db: &Connection,
    partition: PartitionId,
    version: u64,
    writes: &[Write],
) -> Result<()> {
    let mut put = db.prepare_cached(
        "INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?)
         ON CONFLICT (partition, collection, key)
         DO UPDATE SET version = excluded.version, value = excluded.value",
    )?;
    let mut delete = db
        .prepare_cached("DELETE FROM records WHERE partition = ? AND collection = ? AND key = ?")?;
    for write in writes {
        match write {
            Write::Put { collection, key, value } => {
                put.execute(params![partition, collection.name, key, version.cast_signed(), value])?
            }
            Write::Delete { collection, key } => {
                delete.execute(params![partition, collection.name, key])?
            }
        };
    }
    Ok(())
}

fn record(row: &Row<'_>) -> rusqlite::Result<Record> {
    Ok(Record { key: row.get(0)?, version: unsigned(row, 1)?, value: row.get(2)? })
}
