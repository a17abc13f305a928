//! Restarts, lost scripts, lost connections and lost replies.

use std::thread;

use remanent_store::{Batch, Error, Head, KeyRange, Order, Store, open};
use remanent_testkit::servers::{RedisServer, RedisSetup};

use super::relay::{Mishap, Relay};
use super::support::{PLAIN, own};
use crate::support::{NOTES, get, kim, put};

fn create(store: &dyn Store, key: &str) -> remanent_store::Result<Head> {
    let mut batch = Batch::new(kim());
    batch.expect(NOTES, key, None);
    batch.put(NOTES, key, "new");
    store.commit(batch)
}

#[test]
fn acknowledged_writes_and_handles_survive_a_crash() {
    let Some((mut server, store)) = own(PLAIN) else { return };
    let before = put(&*store, "before", "kept").unwrap();
    server.restart();
    assert_eq!(put(&*store, "after", "too").unwrap(), Head { version: 2, ..before });
    assert_eq!(get(&*store, "before").unwrap(), b"kept");

    server.kill();
    thread::scope(|scope| {
        let waiting = scope.spawn(|| put(&*store, "during", "the outage"));
        server.restart();
        assert_eq!(waiting.join().unwrap().unwrap().version, 3);
    });
    assert_eq!(store.changes(&kim(), before).unwrap().keys.unwrap().len(), 2);
}

#[test]
fn a_dead_or_hung_server_is_unavailable() {
    let Some(mut server) = RedisServer::start(PLAIN) else { return };
    let store = open(&format!("{}&timeout=200ms", server.url())).unwrap();
    server.freeze();
    assert!(matches!(store.head(&kim()), Err(Error::Unavailable(_))));
    let Err(Error::Unavailable(message)) = put(&*store, "key", "") else { panic!() };
    assert!(message.contains("no reply in time"), "{message}");

    server.kill();
    assert!(matches!(store.head(&kim()), Err(Error::Unavailable(_))));
    assert!(matches!(put(&*store, "key", ""), Err(Error::Unavailable(_))));
    assert!(matches!(open(&server.url()), Err(Error::Unavailable(_))));
}

#[test]
fn flushed_scripts_are_sent_again() {
    let Some((server, store)) = own(PLAIN) else { return };
    for version in 1..=3 {
        assert_eq!(put(&*store, "key", "").unwrap().version, version);
        let all = store.scan(&kim(), NOTES, &KeyRange::default(), Order::Ascending, 9).unwrap();
        assert_eq!(all[0].version, version);
        server.command::<()>("SCRIPT FLUSH");
    }
}

#[test]
fn a_commit_whose_reply_is_lost_is_applied_once() {
    let Some((server, other)) = own(PLAIN) else { return };
    let relay = Relay::to(&server);
    let store = open(&relay.url).unwrap();
    let Head { epoch, .. } = put(&*store, "first", "").unwrap();

    // Another writer gets in before the outcome is known.
    let meanwhile = other.clone();
    relay.plan(Mishap::LoseReply(Box::new(move || _ = put(&*meanwhile, "key", "later").unwrap())));
    assert_eq!(create(&*store, "key").unwrap(), Head { epoch, version: 2 });
    assert_eq!(get(&*other, "key").unwrap(), b"later");

    relay.plan(Mishap::LoseReply(Box::new(|| {})));
    assert!(matches!(create(&*store, "key"), Err(Error::Conflict)));
    assert_eq!(other.head(&kim()).unwrap().version, 3);

    // Nor does it bring back what was erased meanwhile.
    let meanwhile = other.clone();
    relay.plan(Mishap::LoseReply(Box::new(move || meanwhile.erase(&kim()).unwrap())));
    assert_eq!(put(&*store, "secret", "").unwrap(), Head { epoch, version: 4 });
    assert_eq!(other.head(&kim()).unwrap(), Head::default());
}

#[test]
fn a_commit_that_fills_the_server_is_not_reported_as_refused() {
    let Some(server) = RedisServer::start(PLAIN) else { return };
    let relay = Relay::to(&server);
    let store = open(&relay.url).unwrap();
    put(&*store, "first", "").unwrap();
    let mut admin = server.admins().remove(0);
    let fill =
        move || ::redis::cmd("CONFIG").arg(&["SET", "maxmemory", "1"]).exec(&mut admin).unwrap();
    relay.plan(Mishap::LoseReply(Box::new(fill)));
    assert_eq!(create(&*store, "key").unwrap().version, 2);
}

#[test]
fn a_request_that_arrives_late_does_nothing() {
    let Some(server) = RedisServer::start(PLAIN) else { return };
    let relay = Relay::to(&server);
    let store = open(&relay.url).unwrap();
    put(&*store, "first", "").unwrap();

    relay.plan(Mishap::Delay);
    let head = put(&*store, "key", "").unwrap();
    relay.deliver_late();
    assert_eq!((head.version, store.head(&kim()).unwrap()), (2, head));

    relay.plan(Mishap::Delay);
    store.erase(&kim()).unwrap();
    put(&*store, "key", "second life").unwrap();
    relay.deliver_late();
    assert_eq!(get(&*store, "key").unwrap(), b"second life");
}

#[test]
fn each_call_is_one_round_trip() {
    let Some(server) = RedisServer::start(PLAIN) else { return };
    let relay = Relay::to(&server);
    let store = open(&relay.url).unwrap();
    let calls = || {
        let head = store.head(&kim()).unwrap();
        get(&*store, "key");
        put(&*store, "key", "").unwrap();
        store.changes(&kim(), head).unwrap();
        store.scan(&kim(), NOTES, &KeyRange::default(), Order::Descending, 9).unwrap();
        store.backlog(NOTES).unwrap();
    };
    calls();
    assert_eq!(relay.round_trips(calls), 6);
}

#[test]
fn writes_are_exact_while_connections_drop() {
    for cluster in [false, true] {
        let Some((server, store)) = own(RedisSetup { cluster, ..PLAIN }) else { return };
        let write = |writer: u8| {
            (0..150).for_each(|key| _ = create(&*store, &format!("{writer} {key}")).unwrap());
        };
        thread::scope(|scope| {
            let writers = [0, 1, 2].map(|writer| scope.spawn(move || write(writer)));
            let mut cut_at = 0;
            while writers.iter().any(|writer| !writer.is_finished()) {
                let version = store.head(&kim()).unwrap().version;
                if version >= cut_at + 20 {
                    server.command::<()>("CLIENT KILL TYPE normal");
                    cut_at = store.head(&kim()).unwrap().version;
                }
            }
            assert!(cut_at > 0);
        });
        assert_eq!(store.head(&kim()).unwrap().version, 450);
    }
}

#[test]
fn old_receipts_are_cleared_out() {
    let Some((server, store)) = own(PLAIN) else { return };
    put(&*store, "key", "").unwrap();
    let receipts = server.command::<Vec<String>>("KEYS *:receipts").concat().remove(0);
    server.command::<()>(&format!("HSET {receipts} gone 7:1000:5:5"));
    put(&*open(&server.url()).unwrap(), "key", "").unwrap();
    let senders = server.command::<Vec<String>>(&format!("HKEYS {receipts}")).concat();
    assert!(senders.len() == 2 && !senders.contains(&"gone".to_owned()), "{senders:?}");
}
