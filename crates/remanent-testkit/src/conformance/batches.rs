//! Versions, conditions and atomicity.

use remanent_store::{Condition, Error, Head};

use super::Open;
use super::support::*;

/// Even an empty batch raises the version. A record takes the version of the last batch to write
/// it.
pub fn each_batch_raises_the_version(open: Open) {
    let (store, other) = (&*open(), &*open());
    let Head { epoch, version } = commit(store, &kim(), |_| {}).unwrap();
    assert_ne!(epoch, 0);
    assert_eq!(version, 1);
    assert_eq!(put(other, &kim(), PLAIN, ["a", "b"]), Head { epoch, version: 2 });
    assert_eq!(put(store, &kim(), PLAIN, ["b"]), Head { epoch, version: 3 });
    assert_eq!(put(store, &kimber(), PLAIN, ["a"]).version, 1);
    assert_eq!(other.head(&kim()).unwrap(), Head { epoch, version: 3 });
    assert_eq!(scan_all(other, &kim(), PLAIN), [record("a", "a", 2), record("b", "b", 3)]);
}

/// The last write to a key wins, and deleting what is absent is no error.
pub fn writes_apply_in_order(open: Open) {
    let store = &*open();
    commit(store, &kim(), |batch| {
        batch.put(PLAIN, "twice", "first");
        batch.put(PLAIN, "twice", "second");
        batch.put(PLAIN, "gone", "soon");
        batch.delete(PLAIN, "gone");
        batch.delete(PLAIN, "back");
        batch.put(PLAIN, "back", "again");
    })
    .unwrap();
    let expected = [record("back", "again", 1), record("twice", "second", 1)];
    assert_eq!(scan_all(store, &kim(), PLAIN), expected);
    assert_eq!(store.count(&kim(), PLAIN).unwrap(), 2);
}

/// Conditions are checked before the batch's own writes, and a re-created record has a new version.
pub fn record_conditions(open: Open) {
    let store = &*open();
    let put_if = |version| {
        applied(commit(store, &kim(), |batch| {
            batch.put(PLAIN, "key", "");
            batch.expect(PLAIN, "key", version);
        }))
    };
    assert!(!put_if(Some(0)) && !put_if(Some(1)));
    assert!(put_if(None));
    assert!(!put_if(None) && !put_if(Some(0)) && !put_if(Some(2)) && !put_if(Some(u64::MAX)));
    put(store, &kim(), LOGGED, ["key"]);
    assert!(put_if(Some(1)), "a write elsewhere is no conflict");

    commit(store, &kim(), |batch| batch.delete(PLAIN, "key")).unwrap();
    assert!(!put_if(Some(3)) && !put_if(Some(0)));
    assert!(put_if(None));
    assert!(!put_if(Some(1)) && !put_if(Some(3)));
    assert!(put_if(Some(5)));
}

/// Epoch and version are compared exactly, and are zero while the partition does not exist.
pub fn head_conditions(open: Open) {
    let store = &*open();
    assert!(!holds(store, &kim(), Condition::Epoch(1)));
    assert!(!holds(store, &kim(), Condition::Version(1)));
    assert!(holds(store, &kim(), Condition::Epoch(0)));
    assert!(holds(store, &kimber(), Condition::Version(0)));

    let Head { epoch, .. } = store.head(&kim()).unwrap();
    for wrong in [0, epoch ^ 1, epoch ^ (1 << 63)] {
        assert!(!holds(store, &kim(), Condition::Epoch(wrong)));
    }
    for wrong in [0, 2, u64::MAX] {
        assert!(!holds(store, &kim(), Condition::Version(wrong)));
    }
    assert!(holds(store, &kim(), Condition::Version(1)));
    assert!(holds(store, &kim(), Condition::Epoch(epoch)));
}

/// Nothing is written, whether one condition among several fails or the last write has an empty
/// key.
pub fn a_refused_batch_leaves_no_trace(open: Open) {
    let store = &*open();
    let before = put(store, &kim(), LOGGED, ["old"]);
    for (partition, conflicts) in
        [(kim(), true), (kim(), false), (kimber(), true), (kimber(), false)]
    {
        let refusal = commit(store, &partition, |batch| {
            batch.erases = true;
            batch.expect(LOGGED, "new", None);
            batch.put(LOGGED, "new", "");
            batch.delete(LOGGED, "old");
            batch.put(QUEUE, "work", "");
            if conflicts { batch.expect(LOGGED, "old", Some(7)) } else { batch.put(PLAIN, "", "") }
        });
        match refusal {
            Err(Error::Conflict) if conflicts => {}
            Err(Error::Backend(_)) if !conflicts => {}
            other => panic!("wrong outcome: {other:?}"),
        }
    }
    assert_eq!(scan_all(store, &kim(), LOGGED), [record("old", "old", 1)]);
    assert_eq!(store.head(&kim()).unwrap(), before);
    assert_eq!(store.changes(&kim(), before).unwrap().keys, Some(vec![]));
    assert_eq!(store.backlog(QUEUE).unwrap(), []);
    assert_eq!(store.partitions(None, 9).unwrap(), [kim()]);
}

/// A batch of an import's size, with a condition for each record, outlives its handle.
pub fn a_large_batch_is_kept_whole(open: Open) {
    let all: Vec<[u8; 4]> = (0..5000_u32).map(u32::to_be_bytes).collect();
    commit(&*open(), &kim(), |batch| {
        for key in &all {
            batch.expect(LOGGED, key, None);
            batch.put(LOGGED, key, key);
        }
    })
    .unwrap();

    let store = &*open();
    assert_eq!(store.count(&kim(), LOGGED).unwrap(), 5000);
    let asked: Vec<&[u8]> = all.iter().map(|key| key.as_slice()).collect();
    let found = store.get(&kim(), LOGGED, &asked).unwrap();
    assert!(found.into_iter().map(|record| record.unwrap().value).eq(all));
}
