//! Several processes on one file.

use std::thread;

use remanent_store::{Batch, Error, Partition, SqliteStore, Store};

use crate::child::{self, Child};
use crate::support::*;

fn increment(store: &dyn Store) {
    loop {
        let seen = store.get(&kim(), NOTES, &[b"counter"]).unwrap().remove(0);
        let mut batch = Batch::new(kim());
        batch.expect(NOTES, "counter", seen.as_ref().map(|seen| seen.version));
        batch.put(NOTES, "counter", [seen.map_or(0, |seen| seen.value[0]) + 1]);
        match store.commit(batch) {
            Err(Error::Conflict) => {}
            Ok(_) => return,
            Err(error) => panic!("{error}"),
        }
    }
}

#[test]
fn processes_race_to_create_a_store_and_count_exactly() {
    if let Some(path) = child::role() {
        child::say("ready");
        child::wait_for_signal();
        let work = || {
            let store = SqliteStore::open(&path).unwrap();
            (0..5).for_each(|_| increment(&store));
        };
        return thread::scope(|scope| {
            scope.spawn(work);
            work();
        });
    }
    for _ in 0..5 {
        let site = Site::new();
        let path = site.folder.path().join("new/folders/memory.db");
        let mut children = [(); 4].map(|()| Child::spawn(&path));
        assert!(children.iter_mut().all(|child| child.hear().is_some()));
        children.iter_mut().for_each(Child::signal);
        children.into_iter().for_each(Child::finish);

        let store = SqliteStore::open(&path).unwrap();
        assert_eq!(get(&store, "counter"), Some(vec![40]));
        assert_eq!(complaints(&store), "");
    }
}

#[test]
fn a_writer_gets_its_turns_during_an_import() {
    let importer = Partition::user("default", "importer");
    if let Some(path) = child::role() {
        let store = SqliteStore::open(&path).unwrap();
        let mut batch = Batch::new(importer);
        (0..2000_u32).for_each(|key| batch.put(NOTES, key.to_be_bytes(), [7; 100]));
        return child::repeat_until_signal(|| {
            child::say(store.commit(batch.clone()).unwrap().version);
        });
    }
    let site = Site::new();
    let store = site.open();
    let mut child = Child::spawn(&site.path);
    let imported = || store.head(&importer).unwrap().version;
    let mut overtaken = [(); 15].map(|()| {
        // Start each write while the import is in full flow.
        let quiet = imported();
        while child.hear().unwrap().parse::<u64>().unwrap() <= quiet {}
        let before = imported();
        put(&store, "key", "value").unwrap();
        imported() - before
    });
    child.finish();
    overtaken.sort_unstable();
    assert!(overtaken[overtaken.len() / 2] <= 2, "batches that went first: {overtaken:?}");
}
