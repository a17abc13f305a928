//! Crashes, dropped connections, slow statements and a full disk.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use remanent_store::{Batch, Error, Watch};
use remanent_testkit::servers::PostgresServer;

use super::{open, own_server, shared_server};
use crate::support::*;

const TIMEOUT: Duration = Duration::from_secs(60);

fn wait_until(mut happened: impl FnMut() -> bool) {
    let happens = (0..6000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        happened()
    });
    assert!(happens);
}

/// Has each insertion of a record into the schema run this statement first.
fn before_each_put(server: &PostgresServer, schema: &str, statement: &str) {
    server.sql(&format!(
        "CREATE FUNCTION {schema}.fault() RETURNS trigger LANGUAGE plpgsql
             AS $$ BEGIN {statement}; RETURN NEW; END $$;
         CREATE TRIGGER fault BEFORE INSERT ON {schema}.records
             FOR EACH ROW EXECUTE FUNCTION {schema}.fault()"
    ));
}

#[test]
fn acknowledged_batches_survive_crashes_and_the_handle_reconnects() {
    let Some(mut server) = own_server() else { return };
    let store = open(&server.url());
    let acknowledged = AtomicU64::new(0);
    for _ in 0..3 {
        thread::scope(|scope| {
            scope.spawn(|| {
                loop {
                    let mut batch = Batch::new(kim());
                    batch.put(NOTES, "left", vec![7; 5000]);
                    batch.put(NOTES, "right", vec![7; 5000]);
                    match store.commit(batch) {
                        Ok(head) => acknowledged.store(head.version, Ordering::SeqCst),
                        Err(error) => return assert!(matches!(error, Error::Unavailable(_))),
                    }
                }
            });
            let enough = acknowledged.load(Ordering::SeqCst) + 20;
            wait_until(|| acknowledged.load(Ordering::SeqCst) >= enough);
            server.kill();
        });
        server.restart();
        let version = store.head(&kim()).unwrap().version;
        assert!(version >= acknowledged.load(Ordering::SeqCst));
        let found = store.get(&kim(), NOTES, &[b"left", b"right"]).unwrap();
        assert!(found.into_iter().all(|record| record.unwrap().version == version));
    }
}

#[test]
fn a_watcher_is_pushed_to_even_after_a_restart() {
    let Some(mut server) = own_server() else { return };
    let store = open(&server.url());
    let mut watch = store.watch(&kim()).unwrap();
    let hears_only_notifying_batches = |server: &PostgresServer, watch: &mut dyn Watch| {
        let listening = "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'LISTEN%'";
        wait_until(|| server.sql(listening) == "1");
        wait_until(|| !watch.wait(Duration::from_millis(300)));
        put(&*store, "quiet", "").unwrap();
        assert!(!watch.wait(Duration::from_millis(100)));
        store.commit(Batch { notifies: true, ..Batch::new(kim()) }).unwrap();
        assert!(watch.wait(TIMEOUT));
    };
    hears_only_notifying_batches(&server, &mut *watch);
    server.restart();
    assert!(watch.wait(TIMEOUT), "a lost connection is a hint");
    hears_only_notifying_batches(&server, &mut *watch);

    drop((store, watch));
    wait_until(|| server.sql("SELECT count(*) FROM pg_stat_activity WHERE usename = 'app'") == "0");
}

#[test]
fn a_small_pool_serves_many_threads() {
    let Some(server) = shared_server() else { return };
    let store = open(&format!("{}&pool_size=2&application_name=small", server.fresh_url()));
    thread::scope(|scope| {
        for _ in 0..12 {
            scope.spawn(|| (0..20).for_each(|_| _ = put(&*store, "key", "value").unwrap()));
        }
    });
    assert_eq!(store.head(&kim()).unwrap().version, 240);
    let open = server.sql("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'small'");
    assert!(["1", "2"].contains(&open.as_str()), "{open}");
}

#[test]
fn a_slow_statement_is_cancelled() {
    let Some(server) = shared_server() else { return };
    let url = format!("{}&schema=slow", server.url());
    let patient = open(&url);
    before_each_put(server, "slow", "PERFORM pg_sleep(600)");
    let outcome = put(&*open(&format!("{url}&timeout=1")), "key", "value");
    assert!(matches!(outcome, Err(Error::Unavailable(_))), "{outcome:?}");
    assert_eq!(patient.commit(Batch::new(kim())).unwrap().version, 1);
}

#[test]
fn a_full_disk_is_reported_and_nothing_is_written() {
    let Some(server) = shared_server() else { return };
    let store = open(&format!("{}&schema=no_room", server.url()));
    let before = put(&*store, "old", "value").unwrap();
    before_each_put(server, "no_room", "RAISE disk_full USING DETAIL = NEW::text");

    let mut batch = Batch::new(kim());
    batch.delete(NOTES, "old");
    batch.put(NOTES, "new", "value");
    let error = store.commit(batch).unwrap_err();
    assert!(matches!(&error, Error::Full(cause) if !cause.contains("notes")), "{error:?}");
    assert_eq!(store.head(&kim()).unwrap(), before);
    assert_eq!(get(&*store, "old").unwrap(), b"value");
}
