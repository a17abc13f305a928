//! The change log.

use remanent_store::{Changes, Head};

use super::Open;
use super::support::*;

/// One entry for each write to a logged collection, and none for any other.
pub fn logged_writes_are_listed_in_order(open: Open) {
    let (store, other) = (&*open(), &*open());
    let first = put(store, &kim(), LOGGED, ["before"]);
    let second = commit(store, &kim(), |batch| {
        batch.put(LOGGED, "z", "");
        batch.put(PLAIN, "unlogged", "");
        batch.put(QUEUE, "unlogged", "");
        batch.put(LOGGED_TOO, *b"\0\xff", "");
        batch.delete(LOGGED, "z");
    })
    .unwrap();
    put(store, &kimber(), LOGGED, ["elsewhere"]);
    let third = commit(store, &kim(), |batch| batch.delete(LOGGED, "absent")).unwrap();
    let head = put(store, &kim(), PLAIN, ["unlogged"]);

    let all = [
        change(LOGGED, "z"),
        change(LOGGED_TOO, *b"\0\xff"),
        change(LOGGED, "z"),
        change(LOGGED, "absent"),
    ];
    for (since, keys) in [(first, &all[..]), (second, &all[3..]), (third, &[]), (head, &[])] {
        let expected = Changes { head, keys: Some(keys.to_vec()) };
        assert_eq!(other.changes(&kim(), since).unwrap(), expected);
    }
}

/// A reader must reload if its head is from another epoch, predates the partition or is in the
/// future.
pub fn an_unknown_head_must_reload(open: Open) {
    let store = &*open();
    let nothing = Changes { head: Head::default(), keys: Some(vec![]) };
    assert_eq!(store.changes(&kim(), Head::default()).unwrap(), nothing);

    let head = put(store, &kim(), LOGGED, ["key"]);
    for since in [
        Head::default(),
        Head { epoch: head.epoch ^ 1, ..head },
        Head { version: 2, ..head },
        Head { version: u64::MAX, ..head },
    ] {
        assert_eq!(store.changes(&kim(), since).unwrap(), Changes { head, keys: None });
    }
    assert_eq!(store.changes(&kimber(), head).unwrap(), Changes { keys: None, ..nothing });
}

/// The log keeps about 10,000 changes for each partition, and gives a reader all or none.
pub fn a_reader_can_fall_off_the_log(open: Open) {
    let store = &*open();
    let quiet = put(store, &kimber(), LOGGED, ["first"]);
    put(store, &kimber(), LOGGED, ["second"]);
    let batch: Vec<String> = (0..900).map(|key| key.to_string()).collect();
    let heads: Vec<Head> = (0..16).map(|_| put(store, &kim(), LOGGED, &batch)).collect();

    for (batches_behind, since) in heads.into_iter().rev().enumerate() {
        let behind = batches_behind * batch.len();
        match store.changes(&kim(), since).unwrap().keys {
            Some(keys) => {
                assert!(behind <= 12_000, "the log still holds {behind} changes");
                let expected = batch.iter().cycle().take(behind);
                assert!(keys.into_iter().eq(expected.map(|key| change(LOGGED, key.as_str()))));
            }
            None => assert!(behind > 9_000, "fell off only {behind} changes behind"),
        }
    }
    let kept = store.changes(&kimber(), quiet).unwrap().keys;
    assert_eq!(kept, Some(vec![change(LOGGED, "second")]));
}

/// A batch that is longer than the log makes its readers reload, and logging then continues.
pub fn a_huge_batch_is_never_listed_in_part(open: Open) {
    let store = &*open();
    let before = put(store, &kim(), LOGGED, ["before"]);
    let after = put(store, &kim(), LOGGED, (0..13_000_u32).map(u32::to_be_bytes));
    assert!(store.changes(&kim(), before).unwrap().keys.is_none());
    put(store, &kim(), LOGGED, ["next"]);
    assert_eq!(store.changes(&kim(), after).unwrap().keys, Some(vec![change(LOGGED, "next")]));
}
