//! Redis in front of SQLite.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use remanent_store::{Batch, Error, KeyRange, Order, Partition, Store, open_cached};
use remanent_testkit::servers::{RedisServer, RedisSetup};

use crate::redis::support::{PLAIN, SECURED, holds, keys, statistic};
use crate::support::{NOTES, Site, complaints, get, kim, put};

macro_rules! conformance_on {
    ($($name:ident: $server:ident, $parameters:literal;)+) => {$(
        mod $name {
            remanent_testkit::conformance_tests!({
                let Some(server) = &*crate::redis::support::$server else { return };
                let (site, url) = (crate::support::Site::new(), server.fresh_url());
                move || super::open(&site, &url, $parameters)
            });
        }
    )+};
}

conformance_on! {
    on_redis_7: REDIS_7, "";
    on_a_cluster_with_little_room: CLUSTER, "&size=512kb";
}

/// The timeout is long, so that a busy machine does not look like a hung cache.
fn open(site: &Site, url: &str, parameters: &str) -> Arc<dyn Store> {
    open_cached(site.path.to_str().unwrap(), &format!("{url}&timeout=20s{parameters}")).unwrap()
}

fn own(parameters: &str) -> Option<(RedisServer, Site, Arc<dyn Store>)> {
    let server = RedisServer::start(RedisSetup { settings: "rdbcompression no", ..PLAIN })?;
    let site = Site::new();
    let store = open(&site, &server.url(), parameters);
    Some((server, site, store))
}

fn values(store: &dyn Store) -> Vec<Vec<u8>> {
    let all = store.scan(&kim(), NOTES, &KeyRange::default(), Order::Ascending, 99).unwrap();
    all.into_iter().map(|record| record.value).collect()
}

#[test]
fn hits_do_not_touch_the_durable_records() {
    let Some((server, site, store)) = own("") else { return };
    put(&*store, "drink", "tea").unwrap();
    let read = |store: &dyn Store| {
        (get(store, "drink"), values(store), store.count(&kim(), NOTES).unwrap())
    };
    let truth = read(&*store);

    // Taken away behind the head's back, so only the cache can know it.
    site.outsider("DELETE FROM records");
    let other = open(&site, &server.url(), "");
    assert_eq!(read(&*other), truth);
    assert!(other.diagnose().unwrap().last().unwrap().detail.contains("3 of this process's 3"));

    put(&*store, "food", "rice").unwrap();
    assert_eq!(get(&*other, "drink"), truth.0, "a record outlives writes to others");
    server.command::<()>("FLUSHALL");
    assert_eq!(get(&*other, "drink"), None);
}

#[test]
fn a_write_that_the_cache_never_hears_of_is_read() {
    let Some((_server, site, store)) = own("") else { return };
    let direct = site.open();
    for value in ["first", "second", "third"] {
        put(&direct, "key", value).unwrap();
        put(&*store, "other", value).unwrap();
        for _ in 0..2 {
            assert_eq!(get(&*store, "key").unwrap(), value.as_bytes());
            assert_eq!(values(&*store), [value.as_bytes(); 2]);
        }
    }
    direct.erase(&kim()).unwrap();
    (0..6).for_each(|_| _ = put(&direct, "key", "another life").unwrap());
    assert_eq!(get(&*store, "key").unwrap(), b"another life");
}

#[test]
fn a_hung_dead_full_or_outdated_cache_fails_no_call() {
    let Some((mut server, site, _)) = own("") else { return };
    let url = format!("{}&timeout=100ms", server.url());
    let faults: [fn(&mut RedisServer); 4] = [
        RedisServer::freeze,
        RedisServer::kill,
        |server| _ = server.command::<()>("CONFIG SET maxmemory 1"),
        |server| {
            keys(server).iter().for_each(|key| _ = server.command::<()>(&format!("SET {key} x")))
        },
    ];
    for (round, fault) in (0..).zip(faults) {
        let store = open_cached(site.path.to_str().unwrap(), &url).unwrap();
        put(&*store, "key", "old").unwrap();
        assert_eq!(get(&*store, "key").unwrap(), b"old");
        fault(&mut server);
        let late = open_cached(site.path.to_str().unwrap(), &url).unwrap();
        put(&*store, "key", [round]).unwrap();
        for store in [&*store, &*late] {
            assert_eq!(
                (get(store, "key").unwrap(), values(store)),
                (vec![round], vec![vec![round]])
            );
        }
        // It comes back with the old entry.
        server.restart();
        assert_eq!(get(&*open(&site, &server.url(), ""), "key").unwrap(), [round]);
    }
}

#[test]
fn the_cache_is_used_again_when_it_is_back() {
    let Some((mut server, _site, store)) = own("") else { return };
    server.kill();
    put(&*store, "key", "worth keeping").unwrap();
    assert!(complaints(&*store).contains("the cache is not working"));
    server.restart();
    assert!((0..600).any(|_| {
        thread::sleep(Duration::from_millis(100));
        get(&*store, "key").is_some() && holds(&server, "worth keeping")
    }));
}

#[test]
fn erasure_clears_the_cache_or_says_that_it_could_not() {
    let Some((mut server, _site, store)) = own("") else { return };
    let erasures: [fn(&dyn Store) -> remanent_store::Result<()>; 2] = [
        |store| store.erase(&kim()),
        |store| {
            let mut batch = Batch { erases: true, ..Batch::new(kim()) };
            batch.delete(NOTES, "key");
            store.commit(batch).map(drop)
        },
    ];
    for erase in erasures {
        put(&*store, "key", "a confession").unwrap();
        assert_eq!(values(&*store), [get(&*store, "key").unwrap()]);
        assert!(holds(&server, "a confession"));

        server.kill();
        let Err(Error::Unavailable(message)) = erase(&*store) else { panic!("nothing was said") };
        assert!(message.contains("may stay in the cache for up to 600 seconds"), "{message}");
        server.restart();
        assert!(holds(&server, "a confession"));

        server.command::<()>("CONFIG SET maxmemory 1");
        erase(&*store).unwrap();
        assert!(!holds(&server, "a confession") && keys(&server).len() <= 1);
        server.command::<()>("CONFIG SET maxmemory 0");
        assert_eq!(get(&*store, "key"), None);
    }
}

#[test]
fn a_read_that_races_with_an_erasure_leaves_nothing() {
    let Some((server, _site, store)) = own("") else { return };
    for _ in 0..20 {
        put(&*store, "key", "a confession").unwrap();
        thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| {
                    // Each limit is another entry, so every read is a fill.
                    let (range, order) = (KeyRange::default(), Order::Ascending);
                    (1..).find(|&it| {
                        store.scan(&kim(), NOTES, &range, order, it).unwrap().is_empty()
                    })
                });
            }
            get(&*store, "key");
            store.erase(&kim()).unwrap();
        });
        assert!(!holds(&server, "a confession"));
    }
}

#[test]
fn everything_expires() {
    let Some((server, _site, store)) = own("&ttl=90s") else { return };
    put(&*store, "key", "value").unwrap();
    assert_eq!(values(&*store), [get(&*store, "key").unwrap()]);
    put(&*store, "other", "value").unwrap();
    assert_eq!(keys(&server).len(), 4);
    for key in keys(&server) {
        assert!((1..=90_000).contains(&server.command::<i64>(&format!("PTTL {key}"))[0]), "{key}");
    }
}

#[test]
fn the_oldest_users_make_room_within_the_size() {
    let Some((server, site, store)) = own("&size=1mb") else { return };
    let names: Vec<[u8; 1]> = (0..100).map(|key| [key]).collect();
    let users: Vec<_> = (0..40).map(|user| Partition::user("default", &user.to_string())).collect();
    let read = |user| {
        let found = store.get(user, NOTES, &names.iter().map(|it| &it[..]).collect::<Vec<_>>());
        found.unwrap().into_iter().flatten().count()
    };
    for user in &users {
        let mut batch = Batch::new(user.clone());
        names.iter().for_each(|key| batch.put(NOTES, *key, [7; 1000]));
        store.commit(batch).unwrap();
        assert_eq!(read(user), 100);
    }
    let usage = |key: &String| server.command::<u64>(&format!("MEMORY USAGE {key} SAMPLES 0"))[0];
    let used: u64 = keys(&server).iter().map(usage).sum();
    assert!((700_000..=1 << 20).contains(&used), "{used}");
    assert_eq!(statistic(&server, "evicted_keys"), 0);

    site.outsider("DELETE FROM records");
    assert_eq!([read(&users[39]), read(&users[0])], [100, 0]);
}

#[test]
fn a_misconfigured_cache_is_refused() {
    let Some(server) = &*SECURED else { return };
    let site = Site::new();
    for (url, cause) in [
        (server.url().replace(RedisServer::PASSWORD, "hunter2"), "user or password"),
        (server.url() + "&size=lots", "`size`"),
        (server.url() + "&ttl=-1", "`ttl`"),
        ("hunter2".to_owned(), "must start with redis://"),
    ] {
        let Err(Error::Location(said)) = open_cached(site.path.to_str().unwrap(), &url) else {
            panic!("{cause}: accepted")
        };
        assert!(
            said.contains("cache") && said.contains(cause) && !said.contains("hunter2"),
            "{said}"
        );
    }
}
