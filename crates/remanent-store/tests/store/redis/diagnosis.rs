//! Warnings of settings that can lose data.

use remanent_testkit::servers::RedisSetup;

use super::support::{PLAIN, own};
use crate::support::complaints;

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
    let setup = RedisSetup { secured: true, settings: "maxmemory-policy allkeys-lfu", ..PLAIN };
    let Some((server, store)) = own(setup) else { return };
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
