//! Hints are pushed, and go on when the subscription fails.

use std::time::Duration;

use remanent_store::{Batch, Partition, Store, Watch, open, open_cached};
use remanent_testkit::servers::{RedisServer, RedisSetup};

use super::support::{PLAIN, own, populate};
use crate::support::{kim, put};

const TIMEOUT: Duration = Duration::from_secs(60);
/// Several ticks of any poll.
const QUIET: Duration = Duration::from_millis(200);

fn notify(store: &dyn Store, partition: &Partition) {
    store.commit(Batch { notifies: true, ..Batch::new(partition.clone()) }).unwrap();
}

/// Waits until the subscription stands, and its first hint is taken.
fn settle(server: &RedisServer, watch: &mut dyn Watch) {
    assert!(watch.wait(TIMEOUT));
    let subscribed = || !server.command::<Vec<String>>("PUBSUB CHANNELS").concat().is_empty();
    assert!((0..300).any(|_| !watch.wait(QUIET) && subscribed() && !watch.wait(QUIET)));
}

#[test]
fn only_the_partitions_notifying_batches_wake_a_watcher() {
    let Some((server, store)) = own(PLAIN) else { return };
    let cached = open_cached(&server.url(), &server.fresh_url()).unwrap();
    let mut watch = cached.watch(&kim()).unwrap();
    settle(&server, &mut *watch);

    put(&*store, "quiet", "").unwrap();
    notify(&*store, &Partition::user("default", "kimber"));
    notify(&*open(&server.fresh_url()).unwrap(), &kim());
    assert!(!watch.wait(QUIET));
    notify(&*store, &kim());
    assert!(watch.wait(TIMEOUT) && !watch.wait(QUIET));
}

#[test]
fn a_watch_outlives_its_connection_and_its_server() {
    for cluster in [false, true] {
        let Some((mut server, store)) = own(RedisSetup { cluster, ..PLAIN }) else { return };
        let users = populate(&*store, 12);
        let mut watches: Vec<_> = users.iter().map(|user| store.watch(user).unwrap()).collect();
        settle(&server, &mut *watches[0]);
        for restart in [false, true] {
            if restart {
                server.restart();
            } else {
                server.command::<()>("CLIENT KILL TYPE pubsub");
            }
            settle(&server, &mut *watches[0]);
            for (user, watch) in users.iter().zip(&mut watches) {
                watch.wait(Duration::ZERO);
                notify(&*store, user);
                assert!(watch.wait(TIMEOUT));
            }
        }
    }
}

#[test]
fn a_user_without_channels_writes_and_polls() {
    let Some((server, store)) = own(RedisSetup { secured: true, ..PLAIN }) else { return };
    server.command::<()>("ACL SETUSER app resetchannels");
    let mut watch = store.watch(&kim()).unwrap();
    for _ in 0..4 {
        notify(&*store, &kim());
        assert!(watch.wait(TIMEOUT));
    }
}
