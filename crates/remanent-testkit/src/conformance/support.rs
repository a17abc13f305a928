//! Shorthand for the checks.

use std::sync::{Arc, Barrier};
use std::thread;

use remanent_store::{
    Batch, Change, Collection, Condition, Error, Head, KeyRange, Order, Partition, Record, Result,
    Store, Tracking,
};

pub const PLAIN: Collection = Collection { name: "plain", tracking: Tracking::None };
pub const LOGGED: Collection = Collection { name: "logged", tracking: Tracking::Logged };
pub const LOGGED_TOO: Collection = Collection { name: "logged_too", tracking: Tracking::Logged };
pub const QUEUE: Collection = Collection { name: "queue", tracking: Tracking::Queue };
pub const QUEUE_TOO: Collection = Collection { name: "queue_too", tracking: Tracking::Queue };

pub fn kim() -> Partition {
    Partition::user("acme", "kim")
}

pub fn kimber() -> Partition {
    Partition::user("acme", "kimber")
}

/// Commits the batch that `fill` makes.
pub fn commit(store: &dyn Store, to: &Partition, fill: impl FnOnce(&mut Batch)) -> Result<Head> {
    let mut batch = Batch::new(to.clone());
    fill(&mut batch);
    store.commit(batch)
}

/// Puts records whose values are their keys.
pub fn put<K: AsRef<[u8]>>(
    store: &dyn Store,
    to: &Partition,
    collection: Collection,
    keys: impl IntoIterator<Item = K>,
) -> Head {
    let fill = |batch: &mut Batch| {
        for key in keys {
            batch.put(collection, key.as_ref(), key.as_ref());
        }
    };
    commit(store, to, fill).unwrap()
}

/// Whether the batch was applied. Any failure but a conflict fails the check.
#[track_caller]
pub fn applied(outcome: Result<Head>) -> bool {
    match outcome {
        Ok(_) => true,
        Err(Error::Conflict) => false,
        Err(error) => panic!("expected success or a conflict: {error}"),
    }
}

/// Whether a batch with this condition and no writes is applied.
#[track_caller]
pub fn holds(store: &dyn Store, partition: &Partition, condition: Condition) -> bool {
    applied(commit(store, partition, |batch| batch.conditions.push(condition)))
}

pub fn get(
    store: &dyn Store,
    from: &Partition,
    collection: Collection,
    key: &str,
) -> Option<Record> {
    store.get(from, collection, &[key.as_bytes()]).unwrap().remove(0)
}

pub fn scan_all(store: &dyn Store, from: &Partition, collection: Collection) -> Vec<Record> {
    store.scan(from, collection, &KeyRange::default(), Order::Ascending, usize::MAX).unwrap()
}

pub fn keys(records: Vec<Record>) -> Vec<Vec<u8>> {
    records.into_iter().map(|record| record.key).collect()
}

pub fn sorted_backlog(store: &dyn Store, queue: Collection) -> Vec<Partition> {
    let mut backlog = store.backlog(queue).unwrap();
    backlog.sort();
    backlog
}

pub fn record(key: &str, value: &str, version: u64) -> Record {
    Record { key: key.into(), value: value.into(), version }
}

pub fn change(collection: Collection, key: impl Into<Vec<u8>>) -> Change {
    Change { collection: collection.name.to_owned(), key: key.into() }
}

/// Starts `work` on each of `threads` threads together, and returns their results.
pub fn race<S: ?Sized + Send + Sync, T: Send>(
    open: &dyn Fn() -> Arc<S>,
    threads: u8,
    work: impl Fn(&S, u8) -> T + Sync,
) -> Vec<T> {
    let handles = [open(), open()];
    let start = Barrier::new(threads.into());
    let run = |number: u8| {
        start.wait();
        work(&*handles[usize::from(number % 2)], number)
    };
    thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|number| scope.spawn(move || run(number))).collect();
        running.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
