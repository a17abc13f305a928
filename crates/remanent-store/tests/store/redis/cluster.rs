//! What only a Cluster does.

use std::thread;

use ::redis::{Connection, FromRedisValue};
use remanent_store::{Batch, Collection, Head, Tracking, VectorItem, VectorQuery, Vectors, open};
use remanent_testkit::servers::{RedisRelease, RedisServer, RedisSetup};

use super::support::{PLAIN, keys, own, populate};
use crate::support::{NOTES, complaints, get, kim, put};

fn run<T: FromRedisValue>(node: &mut Connection, words: &str) -> T {
    ::redis::Cmd::new().arg(words.split(' ').collect::<Vec<_>>()).query(node).unwrap()
}

fn hosts(server: &RedisServer) -> Vec<String> {
    let url = server.url();
    url[url.find("127").unwrap()..url.find('?').unwrap()].split(',').map(str::to_owned).collect()
}

#[test]
fn users_spread_over_a_secured_cluster_from_one_seed() {
    let setup = RedisSetup { release: RedisRelease::Redis8, cluster: true, secured: true, ..PLAIN };
    let Some(server) = RedisServer::start(setup) else { return };
    let hosts = hosts(&server);
    let store = open(&server.url().replace(&hosts.join(","), &hosts[2])).unwrap();
    let users = populate(&*store, 300);
    assert_eq!(store.partitions(None, usize::MAX).unwrap(), users);
    for heads in server.command::<Vec<String>>("KEYS *:head") {
        assert!((70..130).contains(&heads.len()), "{} users on one node", heads.len());
    }

    run::<()>(&mut server.admins()[1], "CONFIG SET appendfsync no");
    let said = complaints(&*store);
    assert!(said.contains(&hosts[1]) && !said.contains(&hosts[0]), "{said}");
}

#[test]
fn a_slot_can_move_while_it_is_written() {
    let Some((server, store)) = own(RedisSetup { cluster: true, ..PLAIN }) else { return };
    let first = put(&*store, "0", "").unwrap();
    let mut nodes = server.admins();
    let head_key = keys(&server).into_iter().find(|key| key.ends_with(":head")).unwrap();
    let slot: u16 = run(&mut nodes[0], &format!("CLUSTER KEYSLOT {head_key}"));
    let from = usize::from(slot / 5462);
    let to = (from + 1) % 3;
    let ids = server.command::<String>("CLUSTER MYID");
    let target = hosts(&server)[to].replace(':', " ");

    run::<()>(&mut nodes[to], &format!("CLUSTER SETSLOT {slot} IMPORTING {}", ids[from]));
    run::<()>(&mut nodes[from], &format!("CLUSTER SETSLOT {slot} MIGRATING {}", ids[to]));
    thread::scope(|scope| {
        scope.spawn(|| (1..50).for_each(|key| _ = put(&*store, &key.to_string(), "").unwrap()));
        let next = format!("CLUSTER GETKEYSINSLOT {slot} 1");
        while let Some(key) = run::<Vec<String>>(&mut nodes[from], &next).pop() {
            run::<()>(&mut nodes[from], &format!("MIGRATE {target} {key} 0 5000"));
            // Wherever its key is by now.
            assert_eq!(get(&*store, "0").unwrap(), b"");
        }
        for node in [to, from, 3 - to - from] {
            run::<()>(&mut nodes[node], &format!("CLUSTER SETSLOT {slot} NODE {}", ids[to]));
        }
    });
    assert_eq!(store.head(&kim()).unwrap(), Head { version: 50, ..first });
    assert_eq!(store.count(&kim(), NOTES).unwrap(), 50);
    assert_eq!(store.partitions(None, 9).unwrap(), [kim()]);
    assert_eq!(run::<u8>(&mut nodes[to], &format!("EXISTS {head_key}")), 1);
}

#[test]
fn a_moving_slot_never_stops_a_batch_halfway() {
    let setup = RedisSetup { release: RedisRelease::Redis8, cluster: true, ..PLAIN };
    let Some((server, store)) = own(setup) else { return };
    let [first, second] = ["a", "b"].map(|name| Collection { name, tracking: Tracking::Queue });

    // With every key that a partition can have, nothing else keeps the script from starting.
    let vectors = Vectors::new(&*store, kim());
    vectors.upsert(&[VectorItem::new("", vec![1.0])]).unwrap();
    vectors.search(&VectorQuery::new(vec![1.0])).unwrap();
    let mut batch = Batch::new(kim());
    batch.put(first, "work", "");
    store.commit(batch).unwrap();

    let mut nodes = server.admins();
    let slot: u16 = run(&mut nodes[0], "CLUSTER KEYSLOT {29}");
    let from = usize::from(slot / 5462);
    let to = &server.command::<String>("CLUSTER MYID")[(from + 1) % 3];
    run::<()>(&mut nodes[from], &format!("CLUSTER SETSLOT {slot} MIGRATING {to}"));

    // This empties the backlog, and then touches it again.
    let mut batch = Batch::new(kim());
    batch.delete(first, "work");
    batch.delete(second, "work");
    let impatient = open(&format!("{}&timeout=500ms", server.url())).unwrap();
    let applied = impatient.commit(batch).is_ok();
    assert_eq!(store.count(&kim(), first).unwrap(), u64::from(!applied));
}

#[test]
fn a_handle_follows_a_failover() {
    let Some((mut server, store)) = own(RedisSetup { cluster: true, ..PLAIN }) else { return };
    let url = server.url();
    let users = populate(&*store, 30);
    server.fail_over();
    populate(&*store, 30);
    // The first of its seeds is dead.
    let newcomer = open(&url).unwrap();
    assert!(users.iter().all(|user| newcomer.head(user).unwrap().version == 2));
}

#[test]
fn nodes_may_be_announced_by_an_address_that_their_certificate_lacks() {
    let setup = RedisSetup { cluster: true, secured: true, by_name: true, ..PLAIN };
    let Some((server, store)) = own(setup) else { return };
    assert_eq!(populate(&*store, 50), store.partitions(None, 99).unwrap());

    let by_address = open(&server.url().replace("localhost", "127.0.0.1"));
    assert!(by_address.err().unwrap().to_string().contains("TLS handshake"));
}
