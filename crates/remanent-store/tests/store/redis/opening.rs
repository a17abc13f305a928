//! URLs, logins, prefixes and the format version.

use remanent_store::{Error, open};
use remanent_testkit::servers::{RedisServer, RedisSetup};

use super::support::{CLUSTER, PLAIN, REDIS_7, SECURED, keys, own, populate};
use crate::support::{get, kim, put};

#[track_caller]
fn refusal(url: &str) -> String {
    match open(url) {
        Err(Error::Location(message)) => message,
        Err(other) => panic!("wrong error: {other}"),
        Ok(_) => panic!("the URL was accepted"),
    }
}

#[test]
fn a_bad_url_is_explained_and_never_repeated() {
    let Some(server) = &*REDIS_7 else { return };
    let url = server.url();
    let host = &url["redis://".len()..url.find('?').unwrap()];
    for (url, cause) in [
        ("redis://", "no valid host"),
        ("redis://kim:hunter2", "no valid port"),
        ("redis://hunter2@HOST", ":PASSWORD@"),
        ("redis://:hunter2/x@HOST", "percent-encode"),
        ("redis://:hunter2%ff@HOST", "UTF-8"),
        ("redis://HOST/hunter2", "database number"),
        ("redis://HOST,HOST", "redis+cluster://"),
        ("redis+cluster://HOST/1", "only database 0"),
        ("redis+cluster://HOST", "not a Cluster"),
        ("redis://HOST/99", "database"),
        ("redis://HOST?password=hunter2", "other than prefix, timeout"),
        ("redis://HOST?prefix=a&prefix=b", "twice"),
        ("redis://HOST?prefix={hunter2}", "`prefix`"),
        ("redis://HOST?prefix=", "`prefix`"),
        ("redis://HOST?timeout=0", "`timeout`"),
        ("redis://HOST?timeout=99999999999999999h", "`timeout`"),
        ("redis://HOST?durability=hunter2", "other than `relaxed`"),
        ("redis://HOST?ca=ca.pem", "rediss://"),
        ("rediss://HOST?ca=hunter2.pem", "cannot read"),
        ("rediss://HOST?cert=Cargo.toml", "both"),
        ("rediss://HOST?cert=Cargo.toml&key=Cargo.toml", "PEM"),
        ("redis://:hunter2@HOST", "user or password"),
    ] {
        let message = refusal(&url.replace("HOST", host));
        assert!(message.contains(cause) && !message.contains("hunter2"), "{url}: {message}");
    }
}

#[test]
fn a_wrong_login_is_refused() {
    let Some(server) = &*SECURED else { return };
    let url = server.url();
    let message = refusal(&url.replace(RedisServer::PASSWORD, "hunter2"));
    assert!(message.contains("user or password") && !message.contains("hunter2"), "{message}");
    let anonymous = url.replace(&format!("app:{}@", RedisServer::PASSWORD), "");
    assert!(refusal(&anonymous).contains("needs a password"));
    assert!(refusal(&url.replace("prefix=remanent", "prefix=theirs")).contains("NOPERM"));
}

#[test]
fn a_password_may_hold_anything() {
    let Some(server) = RedisServer::start(RedisSetup { settings: "requirepass a/b@c?é", ..PLAIN })
    else {
        return;
    };
    let store = open(&server.url().replace("://", "://:a%2Fb@c%3Fé@")).unwrap();
    assert_eq!(put(&*store, "key", "").unwrap().version, 1);
}

#[test]
fn a_server_that_echoes_the_login_does_not_leak_it() {
    let setup = RedisSetup { settings: "rename-command AUTH \"\"", ..PLAIN };
    let Some(server) = RedisServer::start(setup) else { return };
    assert!(!refusal(&server.url().replace("://", "://:hunter2@")).contains("hunter2"));
}

#[test]
fn an_unknown_certificate_is_refused() {
    let Some(server) = &*SECURED else { return };
    let url = server.url();
    let without_ca: Vec<_> = url.split('&').filter(|part| !part.starts_with("ca=")).collect();
    assert!(refusal(&without_ca.join("&")).contains("TLS handshake"));
}

#[test]
fn a_cluster_needs_its_own_scheme() {
    let Some(server) = &*CLUSTER else { return };
    let url = server.url();
    let last_node = format!("redis://{}", url.rsplit_once(',').unwrap().1);
    assert!(refusal(&last_node).contains("use redis+cluster://"));
}

#[test]
fn prefixes_and_databases_are_kept_apart() {
    let Some(server) = RedisServer::start(PLAIN) else { return };
    let places = ["?prefix=a", "?prefix=a:b", "?prefix=a:", "?prefix=A", "/1?prefix=a", ""];
    let stores = places.map(|it| open(&server.url().replace("?prefix=remanent", it)).unwrap());
    for (store, place) in stores.iter().zip(places) {
        assert_eq!(put(&**store, "place", place).unwrap().version, 1);
    }
    stores[0].erase(&kim()).unwrap();
    populate(&*stores[0], 3);
    for (store, place) in stores.iter().zip(places).skip(1) {
        assert_eq!(get(&**store, "place").unwrap(), place.as_bytes());
        assert_eq!(store.partitions(None, 9).unwrap(), [kim()]);
    }
}

#[test]
fn the_keys_are_as_documented() {
    let Some((server, store)) = own(PLAIN) else { return };
    put(&*store, "drink", "tea").unwrap();
    let own = ["head", "log", "order", "records"].map(|it| format!("data:default:kim:{it}"));
    let bucket = own.iter().map(String::as_str).chain(["partitions", "receipts"]);
    let mut expected: Vec<_> = bucket.map(|key| format!("remanent:{{29}}:{key}")).collect();
    expected.push("remanent:{10}:format".to_owned());
    expected.sort();
    assert_eq!(keys(&server), expected);
    let record = "HGET remanent:{29}:data:default:kim:records notes:drink";
    assert_eq!(server.command::<String>(record), ["1:tea"]);
}

#[test]
fn another_format_is_refused_and_left_alone() {
    let Some((server, _)) = own(PLAIN) else { return };
    let key = keys(&server).remove(0);
    server.command::<()>(&format!("SET {key} 3"));
    assert!(matches!(open(&server.url()), Err(Error::NewerFormat { found: 3, supported: 2 })));
    assert_eq!(server.command::<String>(&format!("GET {key}")), ["3"]);
    server.command::<()>(&format!("SET {key} banana"));
    assert!(matches!(open(&server.url()), Err(Error::Corrupt(_))));
}

#[test]
fn many_partitions_are_listed_in_order() {
    let Some(server) = &*REDIS_7 else { return };
    let store = open(&server.fresh_url()).unwrap();
    let all = populate(&*store, 1500);
    for (from, limit) in [(0, 31), (700, 200), (3, 1400), (1000, usize::MAX)] {
        let page = store.partitions(Some(&all[from]), limit).unwrap();
        assert!(page.iter().eq(all[from + 1..].iter().take(limit)), "{from}, {limit}");
    }
}
