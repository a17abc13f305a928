//! Many threads, on two handles, at once.

use std::thread;
use std::time::Duration;

use remanent_store::{Condition, Head, Lease, Store};

use super::Open;
use super::support::*;

/// Runs `write` on one handle, and repeats `read` on another until after it has ended.
fn read_during(
    open: Open,
    write: impl FnOnce(&dyn Store) + Send,
    mut read: impl FnMut(&dyn Store),
) {
    let (writer, reader) = (open(), open());
    thread::scope(|scope| {
        let writing = scope.spawn(|| write(&*writer));
        while !writing.is_finished() {
            read(&*reader);
        }
    });
    read(&*reader);
}

/// No update is lost, and no version is given out twice.
pub fn conditional_increments_are_exact(open: Open) {
    let increment = |store: &dyn Store| loop {
        let seen = get(store, &kim(), PLAIN, "counter");
        let outcome = commit(store, &kim(), |batch| {
            batch.expect(PLAIN, "counter", seen.as_ref().map(|seen| seen.version));
            batch.put(PLAIN, "counter", [seen.map_or(0, |seen| seen.value[0]) + 1]);
        });
        if applied(outcome.clone()) {
            return outcome.unwrap().version;
        }
    };
    let mut versions = race(open, 8, |store, _| [(); 25].map(|()| increment(store))).concat();
    versions.sort_unstable();
    assert!(versions.into_iter().eq(1..=200));
    assert_eq!(get(&*open(), &kim(), PLAIN, "counter").unwrap().value, [200]);
}

/// Of those who race to create a partition, one does, and the others write nothing.
pub fn one_creator_wins(open: Open) {
    let outcomes = race(open, 8, |store, number| {
        let won = applied(commit(store, &kim(), |batch| {
            batch.conditions.push(Condition::Epoch(0));
            batch.put(PLAIN, [number], "");
        }));
        won.then(|| vec![number])
    });
    let winners: Vec<_> = outcomes.into_iter().flatten().collect();
    assert_eq!(winners.len(), 1);
    assert_eq!(keys(scan_all(&*open(), &kim(), PLAIN)), winners);
}

/// Of those who race for a lease, one gets it.
pub fn one_worker_gets_the_lease(open: Open) {
    put(&*open(), &kim(), PLAIN, ["key"]);
    let taken = race(open, 8, |store, number| {
        let lease = Lease { name: "work", holder: number.into() };
        store.acquire(&kim(), lease, Duration::from_secs(3600)).unwrap()
    });
    assert_eq!(taken.into_iter().filter(|&taken| taken).count(), 1);
}

/// No read mixes two batches, or goes back in time.
pub fn readers_see_whole_batches(open: Open) {
    let all: Vec<[u8; 1]> = (0..40).map(|key| [key]).collect();
    let asked: Vec<&[u8]> = all.iter().map(|key| key.as_slice()).collect();
    put(&*open(), &kim(), PLAIN, &all);
    let write = |store: &dyn Store| {
        for _ in 0..100 {
            put(store, &kim(), PLAIN, &all);
        }
    };
    let mut latest = 0;
    read_during(open, write, |store| {
        let got = store.get(&kim(), PLAIN, &asked).unwrap().into_iter().flatten().collect();
        for records in [got, scan_all(store, &kim(), PLAIN)] {
            assert_eq!(records.len(), all.len());
            assert!(records[0].version >= latest);
            latest = records[0].version;
            assert!(records.iter().all(|record| record.version == latest));
        }
    });
    assert_eq!(latest, 101);
}

/// The head and the keys of one answer belong together, so each change is seen exactly once.
pub fn a_follower_misses_no_change(open: Open) {
    let mut since = put(&*open(), &kim(), PLAIN, ["key"]);
    let write = |store: &dyn Store| {
        for key in 0..100 {
            put(store, &kim(), LOGGED, [[key]]);
        }
    };
    let mut seen = Vec::new();
    read_during(open, write, |store| {
        let changes = store.changes(&kim(), since).unwrap();
        seen.extend(changes.keys.unwrap());
        since = changes.head;
    });
    assert_eq!(seen, (0..100).map(|key| change(LOGGED, [key])).collect::<Vec<_>>());
}

/// Work that is conditional on the epoch cannot land after an erasure, however the two interleave.
pub fn erasure_fences_writers(open: Open) {
    let Head { epoch, .. } = put(&*open(), &kim(), PLAIN, ["key"]);
    race(open, 6, |store, number| {
        let derive = || {
            applied(commit(store, &kim(), |batch| {
                batch.conditions.push(Condition::Epoch(epoch));
                batch.put(QUEUE, [number], "derived");
            }))
        };
        for _ in 0..5 {
            derive();
        }
        if number < 2 {
            store.erase(&kim()).unwrap();
            assert!(!derive());
        }
    });
    let store = &*open();
    assert_eq!(store.partitions(None, 9).unwrap(), []);
    assert_eq!(store.backlog(QUEUE).unwrap(), []);
}
