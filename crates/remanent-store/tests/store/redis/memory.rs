//! A full server, refusals that could come halfway through a batch, and what erasure leaves.

use std::fs;
use std::time::Duration;

use remanent_store::{Batch, Collection, Error, KeyRange, Lease, Order, Partition, Tracking};
use remanent_testkit::servers::{RedisRelease, RedisSetup};

use super::support::{PLAIN, holds, keys, own, statistic};
use crate::support::{NOTES, faults, get, kim, put};

const WORK: Collection = Collection { name: "work", tracking: Tracking::Queue };

#[test]
fn a_full_server_refuses_whole_batches_and_still_erases() {
    for release in [RedisRelease::Redis7, RedisRelease::Redis8, RedisRelease::Valkey] {
        let setup = RedisSetup { release, settings: "maxmemory 4mb", ..PLAIN };
        let Some((server, store)) = own(setup) else { return };
        let write = |round: u64| {
            let mut batch = Batch::new(kim());
            (0..50).for_each(|key| batch.put(NOTES, format!("{round} {key}"), [7; 1000]));
            store.commit(batch)
        };
        let (written, refusal) = (0..999).find_map(|it| Some((it, write(it).err()?))).unwrap();
        assert!(written > 1 && matches!(refusal, Error::Full(_)), "{refusal}");
        assert!(refusal.to_string().contains("maxmemory"));
        assert!(faults(&*store).contains("so it is full"), "{:?}", store.diagnose());

        // Now it stays full, whatever is freed.
        server.command::<()>("CONFIG SET maxmemory 1");
        let store = remanent_store::open(&server.url()).unwrap();
        assert!(faults(&*store).contains("so it is full"));
        let all = store.scan(&kim(), NOTES, &KeyRange::default(), Order::Ascending, usize::MAX);
        assert_eq!(all.unwrap().len() as u64, written * 50);
        let head = store.head(&kim()).unwrap();
        assert_eq!(
            (head.version, store.changes(&kim(), head).unwrap().keys),
            (written, Some(vec![]))
        );
        let lease = Lease { name: "work", holder: 1 };
        assert!(matches!(store.acquire(&kim(), lease, Duration::MAX), Err(Error::Full(_))));
        store.release(&kim(), lease).unwrap();

        for (key, erases) in [("0 0", false), ("0 1", true)] {
            let mut batch = Batch { erases, ..Batch::new(kim()) };
            batch.delete(NOTES, key);
            store.commit(batch).unwrap();
            assert_eq!(get(&*store, key), None);
        }
        let mut step = Batch::new(kim());
        step.put(NOTES, "erased", "a digest");
        assert!(matches!(store.commit(step.clone()), Err(Error::Full(_))));
        store.commit(Batch { uses_reserve: true, ..step }).unwrap();
        store.erase(&kim()).unwrap();
        assert_eq!(store.partitions(None, 9).unwrap(), []);
    }
}

#[test]
fn a_foreign_key_stops_a_batch_before_it_writes() {
    let Some((server, store)) = own(PLAIN) else { return };
    let head = put(&*store, "key", "old").unwrap();
    let log = keys(&server).into_iter().find(|key| key.ends_with(":log")).unwrap();
    server.command::<()>(&format!("SET {log} foreign"));
    assert!(matches!(put(&*store, "key", "new"), Err(Error::Corrupt(_))));
    assert_eq!((get(&*store, "key").unwrap(), store.head(&kim()).unwrap()), (b"old".into(), head));
}

#[test]
fn a_missing_right_stops_a_batch_before_it_writes() {
    let Some((server, store)) = own(RedisSetup { secured: true, ..PLAIN }) else { return };
    let head = put(&*store, "key", "old").unwrap();
    server.command::<()>("ACL SETUSER app -rpush");
    let refusal = put(&*store, "key", "new").unwrap_err().to_string();
    assert!(refusal.contains("may not run RPUSH"), "{refusal}");
    assert_eq!((get(&*store, "key").unwrap(), store.head(&kim()).unwrap()), (b"old".into(), head));
}

#[test]
fn erasure_leaves_nothing_and_frees_memory_in_the_background() {
    let Some((server, store)) = own(RedisSetup { settings: "rdbcompression no", ..PLAIN }) else {
        return;
    };
    let user = Partition::user("default", "wilhelmina");
    let mut batch = Batch::new(user.clone());
    (0..9000).for_each(|key| batch.put(NOTES, format!("diary {key}"), "a confession"));
    batch.put(WORK, "diary", "");
    store.commit(batch).unwrap();
    let traces = ["wilhelmina", "diary", "a confession"];
    assert!(traces.iter().all(|trace| holds(&server, trace)));

    store.erase(&user).unwrap();
    assert!(!traces.iter().any(|trace| holds(&server, trace)));
    let freed = ["lazyfree_pending_objects", "lazyfreed_objects"].map(|it| statistic(&server, it));
    assert!(freed[0] + freed[1] >= 2, "the records were freed on the server's main thread");

    // As the manual says, the append-only file has it all until that is rewritten.
    let in_files = || {
        let files = fs::read_dir(server.folders()[0].join("appendonlydir")).unwrap();
        let mut files = files.filter_map(|file| fs::read(file.unwrap().path()).ok());
        files.any(|bytes| String::from_utf8_lossy(&bytes).contains("a confession"))
    };
    assert!(in_files());
    server.command::<()>("BGREWRITEAOF");
    while statistic(&server, "aof_rewrite_in_progress") == 1 {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(!in_files());
}
