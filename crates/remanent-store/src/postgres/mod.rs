//! The PostgreSQL back end: one schema, shared by any number of machines.
//!
//! Each call is one statement, and so sees one snapshot, on a [`connection`] from the [`pool`]. The
//! tables and functions that the statements use are in `sql/`. One thread, the [`connector`]'s, does
//! the socket I/O, so callers need no async runtime and may have any.

mod connection;
mod connector;
mod diagnose;
mod errors;
mod format;
mod listener;
mod names;
mod parameters;
mod pool;
mod settings;
mod tls;
mod writes;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio_postgres::Row;

use self::connector::Connector;
use self::listener::Listener;
use self::pool::Pool;
use self::settings::Settings;
use crate::{
    Batch, Change, Changes, Collection, Finding, Head, IfMissing, KeyRange, Lease, Order,
    Partition, Record, Result, Store, Watch,
};

/// A longer lease could overflow a timestamp.
const LONGEST_LEASE: Duration = Duration::from_secs(1000 * 365 * 24 * 3600);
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

/// A [`Store`] in one schema of a PostgreSQL database.
pub struct PostgresStore {
    pool: Pool,
    /// Started by the first watcher.
    listener: Mutex<Option<Arc<Listener>>>,
}

impl PostgresStore {
    /// Opens the store at a `postgres://` URL, whose schema and tables may have to be created.
    pub fn open(url: &str, if_missing: IfMissing) -> Result<Self> {
        let connector = Arc::new(Connector::new(Settings::parse(url)?)?);
        let mut first = connector.connect()?;
        format::prepare(&mut first, &connector.settings.schema, if_missing)?;
        Ok(Self { pool: Pool::new(connector, first), listener: Mutex::new(None) })
    }
}

impl Store for PostgresStore {
    fn get(
        &self,
        partition: &Partition,
        collection: Collection,
        keys: &[&[u8]],
    ) -> Result<Vec<Option<Record>>> {
        const GET: &str = "
            SELECT k.place, r.value, r.version
            FROM unnest($3::bytea[]) WITH ORDINALITY k (key, place), named($1) p,
                LATERAL keyed(p.id, $2, k.key) r";
        let (name, mut found) = (names::encode(partition), vec![None; keys.len()]);
        for row in self.pool.repeatable(GET, &[&name, &collection.name, &keys])? {
            let place = unsigned(&row, 0)? as usize - 1;
            found[place] = Some(record(keys[place].to_vec(), &row)?);
        }
        Ok(found)
    }

    fn scan(
        &self,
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
        let rows = self.pool.repeatable(
            sql,
            &[&name, &collection.name, &range.start, &last_lead, &end, &row_limit(limit)],
        )?;
        rows.into_iter().map(|row| record(row.try_get(0)?, &row)).collect()
    }

    fn count(&self, partition: &Partition, collection: Collection) -> Result<u64> {
        const COUNT: &str = "
            SELECT count(*) FROM records
            WHERE partition = (SELECT id FROM named($1)) AND collection = $2";
        let rows = self.pool.repeatable(COUNT, &[&names::encode(partition), &collection.name])?;
        rows.first().map_or(Ok(0), |row| unsigned(row, 0))
    }

    fn commit(&self, batch: Batch) -> Result<Head> {
        writes::commit(&self.pool, &batch)
    }

    fn head(&self, partition: &Partition) -> Result<Head> {
        const HEAD: &str = "SELECT epoch, version FROM named($1)";
        let rows = self.pool.repeatable(HEAD, &[&names::encode(partition)])?;
        rows.first().map_or(Ok(Head::default()), head_in)
    }

    fn changes(&self, partition: &Partition, since: Head) -> Result<Changes> {
        // OFFSET keeps the subquery apart, so the log is not read for a reader that must reload.
        const CHANGES: &str = "
            SELECT p.epoch, p.version, p.log_floor, l.version, l.collections, l.keys
            FROM named($1) p LEFT JOIN LATERAL (
                SELECT * FROM log WHERE partition = p.id AND version > $3
                    AND p.epoch = $2 AND p.log_floor <= $3 OFFSET 0
            ) l ON true";
        let [epoch, version] = [since.epoch, since.version].map(u64::cast_signed);
        let rows = self.pool.repeatable(CHANGES, &[&names::encode(partition), &epoch, &version])?;
        let Some(first) = rows.first() else {
            let head = Head::default();
            return Ok(Changes { head, keys: (since == head).then(Vec::new) });
        };
        let (head, floor) = (head_in(first)?, unsigned(first, 2)?);
        if since.epoch != head.epoch || !(floor..=head.version).contains(&since.version) {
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

    fn watch(&self, partition: &Partition) -> Result<Box<dyn Watch>> {
        let mut slot = self.listener.lock();
        let running = slot.take().map_or_else(|| Listener::start(&self.pool.connector), Ok)?;
        let listener = slot.insert(running);
        Ok(listener.subscribe(names::topic(self.pool.schema(), partition)))
    }

    fn erase(&self, partition: &Partition) -> Result<()> {
        let (name, topic) = self.pool.address(partition);
        self.pool.once("SELECT erase_partition($1, $2)", &[&name, &topic]).map(drop)
    }

    fn partitions(&self, after: Option<&Partition>, limit: usize) -> Result<Vec<Partition>> {
        const PAGE: &str = "
            SELECT lead || tail FROM partitions WHERE lead >= lead_of($1) AND lead || tail > $1
            ORDER BY lead, tail LIMIT $2";
        let after = after.map(names::encode).unwrap_or_default();
        self.pool.repeatable(PAGE, &[&after, &row_limit(limit)])?.iter().map(partition_in).collect()
    }

    fn backlog(&self, queue: Collection) -> Result<Vec<Partition>> {
        const BACKLOG: &str = "
            SELECT (SELECT lead || tail FROM partitions WHERE id = b.partition)
            FROM backlog b WHERE queue = $1";
        self.pool.repeatable(BACKLOG, &[&queue.name])?.iter().map(partition_in).collect()
    }

    fn acquire(&self, partition: &Partition, lease: Lease, ttl: Duration) -> Result<bool> {
        const ACQUIRE: &str = "SELECT WHERE acquire_lease($1, $2, $3, $4, $5)";
        let (name, topic) = self.pool.address(partition);
        let (holder, seconds) = (lease.holder.cast_signed(), ttl.min(LONGEST_LEASE).as_secs_f64());
        let rows =
            self.pool.repeatable(ACQUIRE, &[&name, &topic, &lease.name, &holder, &seconds])?;
        Ok(!rows.is_empty())
    }

    fn release(&self, partition: &Partition, lease: Lease) -> Result<()> {
        const RELEASE: &str = "SELECT release_lease($1, $2, $3, $4)";
        let (name, topic) = self.pool.address(partition);
        let holder = lease.holder.cast_signed();
        self.pool.repeatable(RELEASE, &[&name, &topic, &lease.name, &holder]).map(drop)
    }

    fn diagnose(&self) -> Result<Vec<Finding>> {
        diagnose::examine(&self.pool)
    }
}

/// Reads a row that starts with an epoch and a version.
fn head_in(row: &Row) -> Result<Head> {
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
