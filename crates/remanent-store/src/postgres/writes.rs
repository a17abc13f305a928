//! A batch, as the arguments of `apply_batch` in `sql/writes.sql`.

use super::head_in;
use super::pool::Pool;
use crate::{Batch, Condition, Error, Head, Result, Write, random};

pub fn commit(pool: &Pool, batch: &Batch) -> Result<Head> {
    const APPLY: &str = "SELECT * FROM apply_batch(
        $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)";
    batch.validate()?;
    let (name, topic) = pool.address(&batch.partition);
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
            &batch.queues(),
        ],
    )?;
    rows.first().map_or(Err(Error::Conflict), head_in)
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

/// The last write to each key, in the index's order, and the keys to log.
#[derive(Default)]
struct Writes<'a> {
    puts: Targets<'a>,
    values: Vec<&'a [u8]>,
    deletes: Targets<'a>,
    logged: Targets<'a>,
}

impl<'a> Writes<'a> {
    fn of(batch: &'a Batch) -> Self {
        let mut all = Self::default();
        batch.logged().for_each(|(collection, key)| all.logged.push(collection.name, key));
        for write in batch.last_writes() {
            match write {
                Write::Put { collection, key, value } => {
                    all.puts.push(collection.name, key);
                    all.values.push(value);
                }
                Write::Delete { collection, key } => all.deletes.push(collection.name, key),
            }
        }
        all
    }
}
