//! Settings that can lose data.

use remanent_store::{Error, open, open_cached};
use remanent_testkit::servers::{RedisServer, RedisSetup};

use super::support::{PLAIN, keys, own};
use crate::support::{Site, complaints, faults, get, put};

#[test]
fn each_risky_setting_is_named() {
    let Some((server, store)) = own(PLAIN) else { return };
    for (setting, warning) in [
        ("maxmemory-policy allkeys-lru", "allkeys-lru, which deletes"),
        ("maxmemory-policy volatile-lru", ""),
        ("appendfsync everysec", "appendfsync everysec"),
        ("appendfsync no", "appendfsync no"),
        ("appendonly no", "no append-only file"),
    ] {
        server.command::<()>(&format!("CONFIG SET {setting}"));
        let said = complaints(&*store);
        assert!(
            said.contains(warning) && said.is_empty() == warning.is_empty(),
            "{setting}: {said}"
        );
    }
}

#[test]
fn what_is_forbidden_is_not_taken_for_safe() {
    let Some((server, store)) = own(RedisSetup { secured: true, ..PLAIN }) else { return };
    server.command::<()>("CONFIG SET maxmemory-policy allkeys-lfu");
    server.command::<()>("ACL SETUSER app -config");
    let said = complaints(&*store);
    assert!(said.contains("allkeys-lfu") && said.contains("forbids CONFIG"), "{said}");

    server.command::<()>("ACL SETUSER app -info");
    let said = complaints(&*store);
    assert!(
        said.contains("not tell its eviction") && said.contains("not tell its persis"),
        "{said}"
    );
}

#[test]
fn no_store_is_created_where_writes_would_be_lost() {
    for (settings, remedy) in [
        ("appendonly no", "set appendonly yes,"),
        ("maxmemory-policy allkeys-lru", "set maxmemory-policy noeviction,"),
        ("appendonly no\nmaxmemory-policy allkeys-random", "yes and maxmemory-policy noeviction,"),
    ] {
        let Some(server) = RedisServer::start(RedisSetup { settings, ..PLAIN }) else { return };
        let Err(Error::Location(refusal)) = open(&server.url()) else { panic!("{settings}") };
        assert!(refusal.contains(remedy) && refusal.contains("durability=relaxed"), "{refusal}");
        assert!(!refusal.contains('\n') && keys(&server).is_empty());

        let relaxed = open(&format!("{}&durability=relaxed", server.url())).unwrap();
        put(&*relaxed, "key", "value").unwrap();
        assert!(faults(&*relaxed).is_empty() && !complaints(&*relaxed).is_empty());

        // It exists now, even if its version has been evicted.
        for _ in 0..2 {
            let existing = open(&server.url()).unwrap();
            put(&*existing, "key", "value").unwrap();
            assert!(faults(&*existing).contains("durability=relaxed"));
            assert_eq!(server.command::<u8>("DEL remanent:{10}:format"), [1]);
        }
    }
}

#[test]
fn one_master_that_loses_writes_is_enough() {
    let Some(server) = RedisServer::start(RedisSetup { cluster: true, ..PLAIN }) else { return };
    let mut change = ::redis::cmd("CONFIG");
    change.arg(&["SET", "appendonly", "no"]).exec(&mut server.admins()[2]).unwrap();
    assert!(open(&server.url()).err().unwrap().to_string().contains("no append-only file"));
}

#[test]
fn a_cache_and_a_server_that_hides_its_settings_are_not_refused() {
    let settings = "appendonly no\nmaxmemory-policy allkeys-lru";
    let Some(server) = RedisServer::start(RedisSetup { secured: true, settings, ..PLAIN }) else {
        return;
    };
    let site = Site::new();
    let cached = open_cached(site.path.to_str().unwrap(), &server.url()).unwrap();
    put(&*cached, "key", "value").unwrap();
    assert_eq!((get(&*cached, "key").unwrap(), faults(&*cached)), (b"value".into(), "".into()));

    server.command::<()>("ACL SETUSER app -info");
    assert!(open(&server.url()).is_err(), "CONFIG still tells");
    server.command::<()>("ACL SETUSER app -config");
    assert_eq!(faults(&*open(&server.url()).unwrap()), "");
}
