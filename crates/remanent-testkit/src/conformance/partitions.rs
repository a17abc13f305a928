//! Partitions' names, and the lists of them.

use std::time::Duration;

use remanent_store::{Lease, Partition};

use super::Open;
use super::support::*;

/// Names that collide, or match each other, when joined, folded, cut short or taken for patterns.
fn awkward_partitions() -> Vec<Partition> {
    let long = "x".repeat(511);
    let (long_a, long_b) = (format!("{long}a"), format!("{long}b"));
    let users = [
        "kim", "kimber", "Kim", "kim ", "kim\0", "kim\0ber", "kim%", "k_m", "kim*", "k?m", "[k]im",
        "o'brien", "\"kim\"", "'; --", "kim\\", "{kim}", "{}", "}{", "%6bim", "../kim", "kim\r\n",
        "1", "01", "1.0", "\u{e9}", "e\u{301}", "小明", "\u{ff5e}", "🙂", &long_a, &long_b,
    ];
    let pairs = [
        ("a:b", "c"),
        ("a", "b:c"),
        ("a\0b", "c"),
        ("a", "b\0c"),
        ("ab", "c"),
        ("a", "bc"),
        ("T", "kim"),
        ("", "t"),
        ("t", ""),
        ("", ""),
        (&long_a, &long_b),
    ];
    let names = users.into_iter().map(|user| ("t", user)).chain(pairs);
    names.map(|(tenant, user)| Partition::user(tenant, user)).collect()
}

/// Similar names stay separate in records, heads, leases, the backlog and erasure.
pub fn awkward_names_are_kept_apart(open: Open) {
    let store = &*open();
    let mut all = awkward_partitions();
    all.sort();
    let own_key = |partition: &Partition| format!("{partition:?}").into_bytes();
    for (holder, partition) in (0..).zip(&all) {
        assert_eq!(put(store, partition, QUEUE, [own_key(partition)]).version, 1, "{partition:?}");
        let lease = Lease { name: "work", holder };
        assert!(store.acquire(partition, lease, Duration::from_secs(3600)).unwrap());
    }
    assert_eq!(sorted_backlog(store, QUEUE), all);

    let erased = [("t", "kim"), ("t", "kim%"), ("t", "kim*"), ("a", "b:c"), ("t", ""), ("", "")]
        .map(|(tenant, user)| Partition::user(tenant, user));
    for partition in &erased {
        store.erase(partition).unwrap();
    }
    all.retain(|partition| !erased.contains(partition));
    assert_eq!(store.partitions(None, usize::MAX).unwrap(), all);
    for partition in &all {
        assert_eq!(keys(scan_all(store, partition, QUEUE)), [own_key(partition)]);
    }
}

/// Pages are ordered by tenant and then user, and start after any name, whether or not it exists.
pub fn partitions_are_paged_by_bytes(open: Open) {
    let store = &*open();
    assert_eq!(store.partitions(None, usize::MAX).unwrap(), []);
    let mut all = awkward_partitions();
    for partition in &all {
        commit(store, partition, |_| {}).unwrap();
    }
    all.sort();

    assert_eq!(store.partitions(None, 0).unwrap(), []);
    assert_eq!(store.partitions(None, 3).unwrap(), all[..3]);
    assert_eq!(store.partitions(None, usize::MAX).unwrap(), all);
    for after in all.iter().chain(&[Partition::user("t", "kin"), Partition::tenant("b")]) {
        let expected: Vec<_> = all.iter().filter(|&next| next > after).take(2).cloned().collect();
        assert_eq!(store.partitions(Some(after), 2).unwrap(), expected, "after {after:?}");
    }
}

/// A partition is listed once, from its queue's first record until the last has gone.
pub fn the_backlog_follows_the_queue(open: Open) {
    let (store, other) = (&*open(), &*open());
    put(store, &kim(), QUEUE, ["a", "b"]);
    put(store, &kim(), QUEUE, ["b"]);
    put(store, &kimber(), QUEUE_TOO, ["a"]);
    commit(store, &kimber(), |batch| {
        batch.put(QUEUE, "brief", "");
        batch.delete(QUEUE, "brief");
    })
    .unwrap();
    assert_eq!(other.backlog(QUEUE).unwrap(), [kim()]);

    for (done, left) in [("a", vec![kim()]), ("a", vec![kim()]), ("b", vec![])] {
        commit(store, &kim(), |batch| batch.delete(QUEUE, done)).unwrap();
        assert_eq!(other.backlog(QUEUE).unwrap(), left);
    }
    assert_eq!(other.backlog(QUEUE_TOO).unwrap(), [kimber()]);
}
