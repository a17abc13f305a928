//! Erasure as the trait shows it. What is left in files is for each back end to test.

use remanent_store::{Changes, Condition, Head};

use super::Open;
use super::support::*;

/// Versions keep counting and other records stay, but old readers reload and old writers are
/// refused.
pub fn an_erasing_batch_starts_an_epoch(open: Open) {
    let (store, other) = (&*open(), &*open());
    put(store, &kim(), QUEUE, ["work"]);
    let before = put(store, &kim(), LOGGED, ["kept", "secret"]);
    let bystander = put(store, &kimber(), LOGGED, ["secret"]);
    let head = commit(store, &kim(), |batch| {
        batch.erases = true;
        batch.conditions.push(Condition::Epoch(before.epoch));
        batch.delete(LOGGED, "secret");
        batch.put(LOGGED, "new", "");
    })
    .unwrap();

    assert!(![0, before.epoch].contains(&head.epoch));
    assert_eq!(head.version, 3);
    assert_eq!(scan_all(other, &kim(), LOGGED), [record("kept", "kept", 2), record("new", "", 3)]);
    assert_eq!(other.backlog(QUEUE).unwrap(), [kim()]);
    for since in [before, Head { version: before.version, ..head }] {
        assert_eq!(other.changes(&kim(), since).unwrap(), Changes { head, keys: None });
    }
    assert!(!holds(other, &kim(), Condition::Epoch(before.epoch)));
    assert_eq!(other.head(&kimber()).unwrap(), bystander);

    put(store, &kim(), LOGGED, ["later"]);
    assert_eq!(other.changes(&kim(), head).unwrap().keys, Some(vec![change(LOGGED, "later")]));
}

/// It is absent from every read and list, while its neighbour stays and the store remains sound.
pub fn an_erased_partition_is_gone(open: Open) {
    let (store, other) = (&*open(), &*open());
    store.erase(&kim()).unwrap();
    for collection in [PLAIN, LOGGED, QUEUE] {
        put(store, &kim(), collection, ["key"]);
        put(store, &kimber(), collection, ["key"]);
    }
    let before = other.head(&kim()).unwrap();
    store.erase(&kim()).unwrap();

    for collection in [PLAIN, LOGGED, QUEUE] {
        assert_eq!(get(other, &kim(), collection, "key"), None);
        assert_eq!(other.count(&kim(), collection).unwrap(), 0);
        assert_eq!(other.count(&kimber(), collection).unwrap(), 1);
    }
    let gone = Changes { head: Head::default(), keys: None };
    assert_eq!(other.changes(&kim(), before).unwrap(), gone);
    assert_eq!(other.partitions(None, 9).unwrap(), [kimber()]);
    assert_eq!(other.backlog(QUEUE).unwrap(), [kimber()]);
    assert!(!holds(other, &kim(), Condition::Epoch(before.epoch)));

    let findings = other.diagnose().unwrap();
    assert!(
        !findings.is_empty() && findings.iter().all(|found| found.healthy && !found.warning),
        "{findings:?}"
    );
}

/// Versions start again, so only the epoch tells the old partition from the new.
pub fn a_recreated_partition_has_a_new_epoch(open: Open) {
    let store = &*open();
    let first_life = put(store, &kim(), LOGGED, ["old"]);
    put(store, &kim(), LOGGED, ["older"]);
    store.erase(&kim()).unwrap();
    let second_life = put(store, &kim(), LOGGED, ["new"]);

    assert_eq!(second_life.version, 1);
    assert!(![0, first_life.epoch].contains(&second_life.epoch));
    assert_eq!(scan_all(store, &kim(), LOGGED), [record("new", "new", 1)]);
    put(store, &kim(), LOGGED, ["newer"]);
    assert_eq!(store.changes(&kim(), first_life).unwrap().keys, None);
    let since = store.changes(&kim(), second_life).unwrap().keys;
    assert_eq!(since, Some(vec![change(LOGGED, "newer")]));
}
