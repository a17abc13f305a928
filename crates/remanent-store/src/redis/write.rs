//! Batches and erasures, as arguments for their scripts.

use super::client::{Request, Script, damaged};
use super::layout::{self, Keys};
use super::{RedisStore, scripts};
use crate::{Batch, Condition, Error, Head, Partition, Result, Write, random};

/// The most changes that a partition's log keeps.
const MAX_LOG: usize = 10_000;

pub fn commit(store: &RedisStore, batch: &Batch) -> Result<Head> {
    batch.validate()?;
    let conditions: Vec<_> = batch.conditions.iter().flat_map(condition).collect();
    let (mut fields, mut deletes, mut packed_changes) = (Vec::new(), Vec::new(), Vec::new());
    for write in batch.last_writes() {
        match write {
            Write::Put { collection, key, value } => {
                fields.push((layout::field(*collection, key), value))
            }
            Write::Delete { collection, key } => deletes.push(layout::field(*collection, key)),
        }
    }
    for (collection, key) in batch.logged() {
        layout::pack(&mut packed_changes, &layout::field(collection, key));
    }
    let puts: Vec<_> = fields.iter().flat_map(|(field, value)| [field, *value]).collect();
    let script =
        if batch.may_use_reserve() { &scripts::COMMIT_EVEN_IF_FULL } else { &scripts::COMMIT };
    let new_epoch = random::non_zero()?;
    run(store, script, &store.layout.keys(&batch.partition), |request| {
        let request =
            request.arg(new_epoch).arg(batch.erases).arg(batch.notifies).list(&conditions);
        let request = request.list(&puts).list(&deletes).list(&batch.queues());
        request.arg(batch.logged().count()).arg(&packed_changes).arg(MAX_LOG)
    })
}

pub fn erase(store: &RedisStore, partition: &Partition) -> Result<()> {
    run(store, &scripts::ERASE, &store.layout.keys(partition), |request| request).map(drop)
}

/// Runs a script that begins with `receipts.lua` and `partition.lua`, exactly once.
fn run(
    store: &RedisStore,
    script: &'static Script,
    keys: &Keys,
    arguments: impl Fn(Request) -> Request,
) -> Result<Head> {
    let receipts = layout::receipts(&keys.bucket);
    let (partitions, backlog) = (layout::partitions(&keys.bucket), layout::backlog(&keys.bucket));
    let declared = [
        &receipts,
        &keys.head(),
        &keys.records(),
        &keys.order(),
        &keys.log(),
        &partitions,
        &backlog,
        &keys.vectors(),
        // While a slot moves, a Cluster stops a script halfway if it touches a key that it has just
        // emptied. With one key that never exists, the script waits for the move to end instead.
        &keys.bucket.join("absent"),
    ];
    let outcome = store.senders.write(&store.client, &receipts, |write_id| {
        let request = Request::script(script, &declared).arg(&write_id);
        arguments(request.arg(&keys.name).arg(&store.listener.channel))
    })?;
    if outcome == "conflict" {
        return Err(Error::Conflict);
    }
    let head = outcome.split_once(':').and_then(|(epoch, version)| {
        Some(Head { epoch: epoch.parse().ok()?, version: version.parse().ok()? })
    });
    head.ok_or_else(|| damaged("a receipt"))
}

/// Its kind, its subject, and the text that the script must find.
fn condition(condition: &Condition) -> [Vec<u8>; 3] {
    let (kind, subject, expected) = match condition {
        Condition::Record { collection, key, version } => {
            let version = version.map(|version| version.to_string()).unwrap_or_default();
            ("record", layout::field(*collection, key), version)
        }
        Condition::Epoch(epoch) => ("epoch", Vec::new(), epoch.to_string()),
        Condition::Version(version) => ("version", Vec::new(), version.to_string()),
        Condition::Lease(lease) => ("lease", lease.name.into(), lease.holder.to_string()),
    };
    [kind.into(), subject, expected.into()]
}
