//! The writes. Each is one call to a function of `sql/writes.sql`.

use std::collections::BTreeMap;
use std::time::Duration;

use super::names;
use super::pool::Pool;
use super::reads::head_in;
use crate::{Batch, Condition, Error, Head, Lease, Partition, Result, Tracking, Write, random};

/// A longer lease could overflow a timestamp.
const LONGEST_LEASE: Duration = Duration::from_secs(1000 * 365 * 24 * 3600);

pub fn commit(pool: &Pool, batch: &Batch) -> Result<Head> {
    const APPLY: &str = "SELECT * FROM apply_batch(
        $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)";
    batch.validate()?;
    let (name, topic) = address(pool, &batch.partition);
    let (conditions, writes) = (Conditions::of(batch), Writes::of(batch));
    let rows = pool.once(
        APPLY,
        &[
            &name,
            &topic,
            // The epoch that the partition takes if the batch creates or erases it.
            &random::non_zero()?.cast_signed(),
            &batch.erases,
            &batch.notifies,
            &conditions.epochs,
            &conditions.versions,
            &conditions.leases,
            &conditions.holders,
            &conditions.records.collections,
            &conditions.records.keys,
            &conditions.record_versions,
            &writes.puts.collections,
            &writes.puts.keys,
            &writes.values,
            &writes.deletes.collections,
            &writes.deletes.keys,
            &writes.logged.collections,
            &writes.logged.keys,
            &writes.queues,
        ],
    )?;
    rows.first().map_or(Err(Error::Conflict), head_in)
}

pub fn erase(pool: &Pool, partition: &Partition) -> Result<()> {
    let (name, topic) = address(pool, partition);
    pool.once("SELECT erase_partition($1, $2)", &[&name, &topic]).map(drop)
}

pub fn acquire(pool: &Pool, partition: &Partition, lease: Lease, ttl: Duration) -> Result<bool> {
    const ACQUIRE: &str = "SELECT WHERE acquire_lease($1, $2, $3, $4, $5)";
    let (name, topic) = address(pool, partition);
    let (holder, seconds) = (lease.holder.cast_signed(), ttl.min(LONGEST_LEASE).as_secs_f64());
    Ok(!pool.repeatable(ACQUIRE, &[&name, &topic, &lease.name, &holder, &seconds])?.is_empty())
}

pub fn release(pool: &Pool, partition: &Partition, lease: Lease) -> Result<()> {
    const RELEASE: &str = "SELECT release_lease($1, $2, $3, $4)";
    let (name, topic) = address(pool, partition);
    pool.repeatable(RELEASE, &[&name, &topic, &lease.name, &lease.holder.cast_signed()]).map(drop)
}

fn address(pool: &Pool, partition: &Partition) -> (Vec<u8>, i64) {
    (names::encode(partition), names::topic(pool.schema(), partition))
}

/// Records' addresses, as two arrays.
#[derive(Default)]
struct Targets<'a> {
    collections: Vec<&'static str>,
    keys: Vec<&'a [u8]>,
}

impl<'a> Targets<'a> {
    fn push(&mut self, collection: &'static str, key: &'a [u8]) {
        self.collections.push(collection);
        self.keys.push(key);
    }
}

#[derive(Default)]
struct Conditions<'a> {
    epochs: Vec<i64>,
    versions: Vec<i64>,
    leases: Vec<&'static str>,
    holders: Vec<i64>,
    records: Targets<'a>,
    record_versions: Vec<Option<i64>>,
}

impl<'a> Conditions<'a> {
    fn of(batch: &'a Batch) -> Self {
        let mut all = Self::default();
        for condition in &batch.conditions {
            match condition {
                Condition::Epoch(epoch) => all.epochs.push(epoch.cast_signed()),
                Condition::Version(version) => all.versions.push(version.cast_signed()),
                Condition::Lease(lease) => {
                    all.leases.push(lease.name);
                    all.holders.push(lease.holder.cast_signed());
                }
                Condition::Record { collection, key, version } => {
                    all.records.push(collection.name, key);
                    all.record_versions.push(version.map(u64::cast_signed));
                }
            }
        }
        all
    }
}

/// The last write to each key, in the index's order, and what the store tracks of them all.
#[derive(Default)]
struct Writes<'a> {
    puts: Targets<'a>,
    values: Vec<&'a [u8]>,
    deletes: Targets<'a>,
    logged: Targets<'a>,
    queues: Vec<&'static str>,
}

impl<'a> Writes<'a> {
    fn of(batch: &'a Batch) -> Self {
        let (mut all, mut last) = (Self::default(), BTreeMap::new());
        for write in &batch.writes {
            let (collection, key) = write.target();
            last.insert((collection.name, key), write);
            match collection.tracking {
                Tracking::Logged if !batch.erases => all.logged.push(collection.name, key),
                Tracking::Queue if !all.queues.contains(&collection.name) => {
                    all.queues.push(collection.name);
                }
                _ => {}
            }
        }
        for ((collection, key), write) in last {
            match write {
                Write::Put { value, .. } => {
                    all.puts.push(collection, key);
                    all.values.push(value);
                }
                Write::Delete { .. } => all.deletes.push(collection, key),
            }
        }
        all
    }
}
