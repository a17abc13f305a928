//! A watcher whose server crashes.

use std::time::Duration;

use remanent_store::files::FileChange::{Deleted, Written};
use remanent_store::files::{FileStore, Space};
use remanent_testkit::conformance::files::LIMITS;
use remanent_testkit::servers::{PostgresServer, PostgresSetup, RedisServer, RedisSetup};

use super::{at, write};

fn misses_nothing<S>(mut server: S, url: &str, kill: fn(&mut S), restart: fn(&mut S)) {
    let open = |url: &str| Space::new(remanent_store::open(url).unwrap(), "t", "s", LIMITS);
    write(&open(url), "old", "");
    let mut watch = open(&format!("{url}&timeout=3")).watch(&at("/"), None).unwrap();
    open(url).delete(&at("old")).unwrap();

    kill(&mut server);
    assert!(watch.next(Duration::ZERO).is_err());
    restart(&mut server);
    let new = Written(at("new"), write(&open(url), "new", ""));
    assert_eq!(watch.next(Duration::from_secs(60)).unwrap(), [Deleted(at("old")), new]);
}

#[test]
fn on_postgres() {
    let Some(server) = PostgresServer::start(PostgresSetup::default()) else { return };
    let url = server.url();
    misses_nothing(server, &url, PostgresServer::kill, PostgresServer::restart);
}

#[test]
fn on_redis() {
    let Some(server) = RedisServer::start(RedisSetup::default()) else { return };
    let url = server.url();
    misses_nothing(server, &url, RedisServer::kill, RedisServer::restart);
}
