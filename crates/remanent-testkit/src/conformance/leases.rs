//! Leases, and the batches that they fence.

use std::thread;
use std::time::Duration;

use remanent_store::{Condition, Lease};

use super::Open;
use super::support::*;

const HOUR: Duration = Duration::from_secs(3600);
const MINE: Lease = Lease { name: "work", holder: u64::MAX };
const THEIRS: Lease = Lease { name: "work", holder: u64::MAX - 1 };

/// There is one holder for each name and partition. Only that holder can renew or release it.
pub fn a_lease_has_one_holder(open: Open) {
    let (store, other) = (&*open(), &*open());
    let head = put(store, &kim(), PLAIN, ["key"]);
    put(store, &kimber(), PLAIN, ["key"]);
    assert!(store.acquire(&kim(), MINE, HOUR).unwrap());
    assert!(!other.acquire(&kim(), THEIRS, HOUR).unwrap());
    assert!(store.acquire(&kim(), MINE, Duration::MAX).unwrap());
    assert!(other.acquire(&kim(), Lease { name: "other_work", ..THEIRS }, HOUR).unwrap());
    assert!(other.acquire(&kimber(), THEIRS, HOUR).unwrap());

    other.release(&kim(), THEIRS).unwrap();
    assert!(!other.acquire(&kim(), THEIRS, HOUR).unwrap());
    store.release(&kim(), MINE).unwrap();
    assert!(other.acquire(&kim(), THEIRS, HOUR).unwrap());
    assert_eq!(store.head(&kim()).unwrap(), head, "a lease is not a batch");
}

/// This keeps a late worker from recreating an erased partition.
pub fn a_lease_needs_a_partition(open: Open) {
    let store = &*open();
    assert!(!store.acquire(&kim(), MINE, HOUR).unwrap());
    store.release(&kim(), MINE).unwrap();
    assert!(!holds(store, &kim(), Condition::Lease(MINE)));
    assert_eq!(store.partitions(None, 9).unwrap(), []);
}

/// The condition holds for the holder alone, from taking the lease to giving it up or losing it
/// with the partition.
pub fn a_lease_fences_batches(open: Open) {
    let (store, other) = (&*open(), &*open());
    let fenced_in = |lease| holds(other, &kim(), Condition::Lease(lease));
    put(store, &kim(), PLAIN, ["key"]);
    assert!(!fenced_in(MINE));
    assert!(store.acquire(&kim(), MINE, HOUR).unwrap());
    assert!(fenced_in(MINE));
    assert!(!fenced_in(THEIRS) && !fenced_in(Lease { name: "other_work", ..MINE }));
    commit(store, &kim(), |batch| batch.erases = true).unwrap();
    assert!(fenced_in(MINE), "an erasing batch leaves leases alone");
    store.release(&kim(), MINE).unwrap();
    assert!(!fenced_in(MINE));

    assert!(store.acquire(&kim(), MINE, HOUR).unwrap());
    store.erase(&kim()).unwrap();
    put(store, &kim(), PLAIN, ["key"]);
    assert!(!fenced_in(MINE));
    assert!(store.acquire(&kim(), THEIRS, HOUR).unwrap());
}

/// Renewing sets the time that is left, longer or shorter. An expired lease fails its condition,
/// even before someone else takes it.
pub fn a_lease_expires(open: Open) {
    let store = &*open();
    let moment = Duration::from_millis(10);
    put(store, &kim(), PLAIN, ["key"]);
    for (first, renewal) in [(moment, HOUR), (HOUR, Duration::ZERO), (HOUR, moment)] {
        assert!(store.acquire(&kim(), MINE, first).unwrap());
        assert!(store.acquire(&kim(), MINE, renewal).unwrap());
        thread::sleep(3 * moment);
        assert_eq!(holds(store, &kim(), Condition::Lease(MINE)), renewal == HOUR);
    }
    assert!(store.acquire(&kim(), THEIRS, HOUR).unwrap());
    store.release(&kim(), MINE).unwrap();
    assert!(!store.acquire(&kim(), MINE, HOUR).unwrap());
}
