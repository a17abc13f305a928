//! Crashes, full disks, and commits that share a sync.

use std::sync::Barrier;
use std::time::Duration;
use std::{fs, iter, thread};

use remanent_store::{Batch, Error, Head, Result, SqliteOptions, SqliteStore, Store};

use crate::child::{self, Child};
use crate::support::*;

#[test]
fn a_killed_writer_loses_no_acknowledged_batch() {
    let keys = |version: u64| [format!("{version}a"), format!("{version}b")];
    let value = |version: u64| vec![version as u8; 20_000];
    if let Some(path) = child::role() {
        let store = SqliteStore::open(&path).unwrap();
        return child::repeat_until_signal(|| {
            let next = store.head(&kim()).unwrap().version + 1;
            let mut batch = Batch::new(kim());
            keys(next).into_iter().for_each(|key| batch.put(NOTES, key, value(next)));
            // So that some kills land in a scrub.
            batch.erases = next.is_multiple_of(10);
            child::say(store.commit(batch).unwrap().version);
        });
    }
    let site = Site::new();
    for batches in [1, 8, 3, 17, 9, 10, 25] {
        let mut child = Child::spawn(&site.path);
        let heard = iter::from_fn(|| child.hear()).nth(batches - 1);
        child.kill();
        let acknowledged = iter::from_fn(|| child.hear()).last().or(heard).unwrap();

        let store = site.open();
        let Head { version, .. } = store.head(&kim()).unwrap();
        assert!(version >= acknowledged.parse().unwrap());
        assert_eq!(store.count(&kim(), NOTES).unwrap(), 2 * version, "a batch is torn");
        for version in 1..=version {
            assert!(keys(version).iter().all(|key| get(&store, key) == Some(value(version))));
        }
        assert_eq!(complaints(&store), "");
    }
}

/// At this limit SQLite reports the same error as when the disk runs out.
fn open_small(site: &Site) -> SqliteStore {
    let options = SqliteOptions { max_bytes: Some(1 << 20), ..Default::default() };
    SqliteStore::open_with(&site.path, options).unwrap()
}

#[test]
fn a_full_store_refuses_whole_batches_and_still_opens() {
    let site = Site::new();
    let store = open_small(&site);
    let write = |key: u64| put(&store, &key.to_string(), vec![1; 100_000]);
    let (stored, error) = (0..20).find_map(|key| Some((key, write(key).err()?))).unwrap();
    assert!(stored > 0 && matches!(error, Error::Full(_)), "{error}");
    drop(store);

    let store = open_small(&site);
    assert_eq!(store.head(&kim()).unwrap().version, stored);
    assert_eq!(store.count(&kim(), NOTES).unwrap(), stored);
    assert_eq!(complaints(&store), "");
    store.erase(&kim()).unwrap();
    put(&store, "room", vec![1; 500_000]).unwrap();
}

/// Commits each batch on a thread of its own, while a held write lock makes them pile up.
fn commit_together(site: &Site, store: &SqliteStore, batches: Vec<Batch>) -> Vec<Result<Head>> {
    let lock = site.outsider("BEGIN IMMEDIATE");
    let started = &Barrier::new(batches.len() + 1);
    let commit = |batch| {
        started.wait();
        store.commit(batch)
    };
    thread::scope(|scope| {
        let threads: Vec<_> =
            batches.into_iter().map(|batch| scope.spawn(move || commit(batch))).collect();
        started.wait();
        thread::sleep(Duration::from_millis(100));
        drop(lock);
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

/// Counts the frames that end a transaction: those whose header gives the database's size.
fn transactions_in_wal(site: &Site) -> usize {
    let wal = fs::read(site.path.with_extension("db-wal")).unwrap();
    wal[32..].chunks(24 + 8192).filter(|frame| frame[4..8] != [0; 4]).count()
}

#[test]
fn concurrent_batches_share_a_transaction_but_not_a_conflict() {
    let site = Site::new();
    let store = site.open();
    let before = transactions_in_wal(&site);
    let batches = (0..32_u8).map(|number| {
        let mut batch = Batch::new(kim());
        batch.expect(NOTES, [number / 2], None);
        batch.put(NOTES, [number / 2], [number]);
        batch
    });
    let outcomes = commit_together(&site, &store, batches.collect());

    for (key, rivals) in (0..).zip(outcomes.chunks(2)) {
        let (winner, head) = match rivals {
            [Ok(head), Err(Error::Conflict)] => (2 * key, head),
            [Err(Error::Conflict), Ok(head)] => (2 * key + 1, head),
            _ => panic!("{rivals:?}"),
        };
        let record = store.get(&kim(), NOTES, &[&[key]]).unwrap().remove(0).unwrap();
        assert_eq!((record.value, record.version), (vec![winner], head.version));
    }
    let transactions = transactions_in_wal(&site) - before;
    assert!((1..=8).contains(&transactions), "16 batches took {transactions} transactions");
}

#[test]
fn a_batch_that_does_not_fit_fails_alone() {
    let site = Site::new();
    let store = open_small(&site);
    let too_large = |number: u8| number % 4 == 1;
    let batches = (0..12).map(|number| {
        let mut batch = Batch::new(kim());
        batch.put(NOTES, [number, 0], "small");
        batch.put(NOTES, [number, 1], vec![0; if too_large(number) { 2 << 20 } else { 9 }]);
        batch
    });
    for (number, outcome) in (0..).zip(commit_together(&site, &store, batches.collect())) {
        assert_eq!(matches!(outcome, Err(Error::Full(_))), too_large(number), "{outcome:?}");
    }
    assert_eq!(store.head(&kim()).unwrap().version, 9);
    assert_eq!(store.count(&kim(), NOTES).unwrap(), 18);
}
