//! Several processes on one file.

use std::thread;
use std::time::Duration;

use remanent_store::{Batch, Collection, Error, SqliteStore, Store, Tracking};

use crate::child::{self, Child};
use crate::support::*;

const UNLOGGED: Collection = Collection { name: "unlogged", tracking: Tracking::None };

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
fn a_writer_is_not_starved_by_an_import() {
    if let Some(path) = child::role() {
        let store = SqliteStore::open(&path).unwrap();
        let mut batch = Batch::new(kim());
        // Slow to apply but quick to sync, so the write lock is hardly ever free.
        (0..5000).for_each(|_| batch.put(UNLOGGED, "imported", "value"));
        let import = || child::repeat_until_signal(|| assert!(store.commit(batch.clone()).is_ok()));
        child::say("importing");
        return thread::scope(|scope| {
            scope.spawn(import);
            import();
        });
    }
    let site = Site::new();
    let store = site.open();
    let mut child = Child::spawn(&site.path);
    child.hear().unwrap();
    let version = || store.head(&kim()).unwrap().version;
    let mut overtaken = [(); 15].map(|()| {
        // Start each write while the import is in full flow.
        let flowing = version() + 2;
        while version() < flowing {
            assert!(child.is_running());
            thread::sleep(Duration::from_millis(3));
        }
        let before = version();
        put(&store, "key", "value").unwrap().version - before - 1
    });
    child.finish();
    // The worst two are let off, as this thread may lose the processor before it starts to wait.
    overtaken.sort_unstable();
    assert!(overtaken[12] <= 4, "batches that went first: {overtaken:?}");
}
