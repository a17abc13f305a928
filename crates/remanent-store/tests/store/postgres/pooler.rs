//! Behind PgBouncer in transaction mode.

use std::sync::LazyLock;
use std::time::Duration;

use remanent_store::{Batch, Lease};
use remanent_testkit::servers::PgBouncer;

use super::open;
use super::opening::race_to_create;
use crate::support::*;

static SHARED: LazyLock<Option<PgBouncer>> = LazyLock::new(|| PgBouncer::start(8));

mod conformance {
    remanent_testkit::conformance_tests!({
        let Some(pooler) = &*super::SHARED else { return };
        let url = pooler.fresh_url();
        move || super::open(&url)
    });
}

#[test]
fn first_opens_may_race() {
    SHARED.iter().for_each(|pooler| race_to_create(|| pooler.fresh_url()));
}

#[test]
fn nothing_is_left_in_a_session_that_others_share() {
    const SESSION: &str = "
        SELECT pg_backend_pid(),
            array(SELECT name || '=' || setting FROM pg_settings WHERE name !~ '^plpgsql' ORDER BY 1),
            array(SELECT statement FROM pg_prepared_statements), array(SELECT pg_listening_channels()),
            array(SELECT objid FROM pg_locks WHERE locktype = 'advisory')";
    let Some(pooler) = PgBouncer::start(1) else { return };
    let before = pooler.sql(SESSION);

    let stores = [open(&pooler.fresh_url()), open(&pooler.fresh_url())];
    for (store, value) in stores.iter().zip(["one", "two"]) {
        let mut watch = store.watch(&kim()).unwrap();
        put(&**store, "key", value).unwrap();
        store.acquire(&kim(), Lease { name: "work", holder: 1 }, Duration::MAX).unwrap();
        for _ in 0..3 {
            store.commit(Batch { notifies: true, ..Batch::new(kim()) }).unwrap();
            assert!(watch.wait(Duration::from_secs(60)));
        }
        assert_eq!(pooler.sql(SESSION), before);
    }
    assert_eq!(stores.each_ref().map(|store| get(&**store, "key").unwrap()), [b"one", b"two"]);
    assert!(stores[0].diagnose().unwrap()[0].detail.contains("from a pooler"));
    assert_eq!(complaints(&*stores[0]), "");

    pooler.server.sql("REVOKE CREATE ON DATABASE app FROM app");
    assert!(remanent_store::open(&pooler.fresh_url()).is_err());
    assert_eq!(pooler.sql(SESSION), before, "after a failure");
}
