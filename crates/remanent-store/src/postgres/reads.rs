//! The reads. Each is one statement, and so sees one snapshot.

use tokio_postgres::Row;

use super::names;
use super::pool::Pool;
use crate::{Change, Changes, Collection, Head, KeyRange, Order, Partition, Record, Result};

/// Sorts after every `lead`, the column that holds a key's first 1,024 bytes.
const AFTER_EVERY_LEAD: &[u8] = &[u8::MAX; 1025];

/// The index finds the leads, and only rows with the same lead are sorted.
macro_rules! scan {
    ($order:literal) => {
        concat!(
            "SELECT lead || tail, value, version FROM records
             WHERE partition = (SELECT id FROM named($1)) AND collection = $2
                 AND lead >= lead_of($3) AND lead <= $4
                 AND lead || tail >= $3 AND ($5::bytea IS NULL OR lead || tail < $5)
             ORDER BY lead ",
            $order,
            ", tail ",
            $order,
            " LIMIT $6"
        )
    };
}

pub fn get(
    pool: &Pool,
    partition: &Partition,
    collection: Collection,
    keys: &[&[u8]],
) -> Result<Vec<Option<Record>>> {
    const GET: &str = "
        SELECT k.place, r.value, r.version
        FROM unnest($3::bytea[]) WITH ORDINALITY k (key, place), named($1) p,
            LATERAL keyed(p.id, $2, k.key) r";
    let mut found = vec![None; keys.len()];
    for row in pool.repeatable(GET, &[&names::encode(partition), &collection.name, &keys])? {
        let place = unsigned(&row, 0)? as usize - 1;
        found[place] = Some(record(keys[place].to_vec(), &row)?);
    }
    Ok(found)
}

pub fn scan(
    pool: &Pool,
    partition: &Partition,
    collection: Collection,
    range: &KeyRange,
    order: Order,
    limit: usize,
) -> Result<Vec<Record>> {
    let sql = match order {
        Order::Ascending => scan!("ASC"),
        Order::Descending => scan!("DESC"),
    };
    let (name, end) = (names::encode(partition), range.end.as_deref());
    let last_lead = end.unwrap_or(AFTER_EVERY_LEAD);
    let rows = pool.repeatable(
        sql,
        &[&name, &collection.name, &range.start, &last_lead, &end, &row_limit(limit)],
    )?;
    rows.into_iter().map(|row| record(row.try_get(0)?, &row)).collect()
}

pub fn count(pool: &Pool, partition: &Partition, collection: Collection) -> Result<u64> {
    const COUNT: &str = "
        SELECT count(*) FROM records
        WHERE partition = (SELECT id FROM named($1)) AND collection = $2";
    let rows = pool.repeatable(COUNT, &[&names::encode(partition), &collection.name])?;
    rows.first().map_or(Ok(0), |row| unsigned(row, 0))
}

pub fn head(pool: &Pool, partition: &Partition) -> Result<Head> {
    const HEAD: &str = "SELECT epoch, version FROM named($1)";
    let rows = pool.repeatable(HEAD, &[&names::encode(partition)])?;
    rows.first().map_or(Ok(Head::default()), head_in)
}

pub fn changes(pool: &Pool, partition: &Partition, since: Head) -> Result<Changes> {
    // OFFSET keeps the subquery apart, so the log is not read for a reader that must reload.
    const CHANGES: &str = "
        SELECT p.epoch, p.version, p.log_floor, l.version, l.collections, l.keys
        FROM named($1) p LEFT JOIN LATERAL (
            SELECT * FROM log WHERE partition = p.id AND version > $3
                AND p.epoch = $2 AND p.log_floor <= $3 OFFSET 0
        ) l ON true";
    let [epoch, version] = [since.epoch, since.version].map(u64::cast_signed);
    let rows = pool.repeatable(CHANGES, &[&names::encode(partition), &epoch, &version])?;
    let Some(first) = rows.first() else {
        let head = Head::default();
        return Ok(Changes { head, keys: (since == head).then(Vec::new) });
    };
    let head = head_in(first)?;
    if since.epoch != head.epoch || !(unsigned(first, 2)?..=head.version).contains(&since.version) {
        return Ok(Changes { head, keys: None });
    }

    let mut keys = Vec::new();
    for row in &rows {
        let Some(batch) = row.try_get::<_, Option<i64>>(3)? else { continue };
        let (collections, written): (Vec<String>, Vec<Vec<u8>>) =
            (row.try_get(4)?, row.try_get(5)?);
        let changes = collections.into_iter().zip(written);
        keys.extend(changes.map(|(collection, key)| (batch, Change { collection, key })));
    }
    keys.sort_by_key(|&(batch, _)| batch);
    Ok(Changes { head, keys: Some(keys.into_iter().map(|(_, change)| change).collect()) })
}

pub fn partitions(pool: &Pool, after: Option<&Partition>, limit: usize) -> Result<Vec<Partition>> {
    const PAGE: &str = "
        SELECT lead || tail FROM partitions WHERE lead >= lead_of($1) AND lead || tail > $1
        ORDER BY lead, tail LIMIT $2";
    let after = after.map(names::encode).unwrap_or_default();
    pool.repeatable(PAGE, &[&after, &row_limit(limit)])?.iter().map(partition_in).collect()
}

pub fn backlog(pool: &Pool, queue: Collection) -> Result<Vec<Partition>> {
    const BACKLOG: &str = "
        SELECT (SELECT lead || tail FROM partitions WHERE id = b.partition)
        FROM backlog b WHERE queue = $1";
    pool.repeatable(BACKLOG, &[&queue.name])?.iter().map(partition_in).collect()
}

/// Reads a row that starts with an epoch and a version.
pub fn head_in(row: &Row) -> Result<Head> {
    Ok(Head { epoch: unsigned(row, 0)?, version: unsigned(row, 1)? })
}

fn partition_in(row: &Row) -> Result<Partition> {
    names::decode(row.try_get(0)?)
}

fn record(key: Vec<u8>, row: &Row) -> Result<Record> {
    Ok(Record { key, value: row.try_get(1)?, version: unsigned(row, 2)? })
}

fn unsigned(row: &Row, column: usize) -> Result<u64> {
    Ok(row.try_get::<_, i64>(column)?.cast_unsigned())
}

fn row_limit(limit: usize) -> i64 {
    limit.try_into().unwrap_or(i64::MAX)
}
