//! Redis 8's vector sets are really used, and are never the truth.

use remanent_store::{Batch, Store, VectorItem, VectorQuery, Vectors, open_cached};
use remanent_testkit::servers::{RedisRelease, RedisServer, RedisSetup};
use serde_json::{Map, Value, json};

use super::support::{PLAIN, keys, own, statistic};
use crate::support::kim;

const EIGHT: RedisSetup = RedisSetup { release: RedisRelease::Redis8, ..PLAIN };

fn fill(store: &dyn Store, ids: std::ops::Range<u64>) {
    let item = |id: u64| VectorItem::new(id.to_string(), vector(id)).metadata(group(id));
    Vectors::new(store, kim()).upsert(&ids.map(item).collect::<Vec<_>>()).unwrap();
}

fn group(id: u64) -> Map<String, Value> {
    Map::from_iter([("group".into(), json!(id % 50))])
}

fn vector(seed: u64) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..32).map(|_| random.f32() - 0.5).collect()
}

/// Finds an item by its own vector, with and without a filter, and tells whether that was done
/// without reading many records.
fn finds_cheaply(server: &RedisServer, store: &dyn Store, id: u64) -> bool {
    let sent = || statistic(server, "total_net_output_bytes");
    let (before, overhead) = (sent(), server.command::<String>("INFO everything").concat().len());
    let plain = VectorQuery::new(vector(id));
    for query in [plain.clone(), plain.filter(group(id))] {
        let hits = Vectors::new(store, kim()).search(&query).unwrap();
        assert_eq!((hits.len(), &hits[0].item.id), (10, &id.to_string()));
    }
    sent() - before < 2 * overhead as u64 + 50_000
}

fn set_key(server: &RedisServer) -> Option<String> {
    keys(server).into_iter().find(|key| key.ends_with(":vectors"))
}

#[test]
fn a_search_reads_only_its_shortlist() {
    for setup in [EIGHT, RedisSetup { cluster: true, secured: true, ..EIGHT }] {
        let Some((server, store)) = own(setup) else { return };
        let cached = open_cached(&server.url(), &server.fresh_url()).unwrap();
        fill(&*store, 0..1000);
        assert!(!finds_cheaply(&server, &*store, 1), "the first search builds the set");
        assert!(finds_cheaply(&server, &*store, 2) && finds_cheaply(&server, &*cached, 3));
        for added in [1000..1003, 1003..1040] {
            fill(&*store, added.clone());
            assert!(finds_cheaply(&server, &*store, added.start));
        }
    }
}

#[test]
fn a_lost_stale_or_unbuildable_set_changes_no_result() {
    let Some((mut server, store)) = own(EIGHT) else { return };
    fill(&*store, 0..1000);
    server.command::<()>("CONFIG SET maxmemory 1");
    assert!(!finds_cheaply(&server, &*store, 1) && set_key(&server).is_none());
    server.command::<()>("CONFIG SET maxmemory 0");
    finds_cheaply(&server, &*store, 1);
    server.restart();
    assert!(finds_cheaply(&server, &*store, 2));

    let key = set_key(&server).unwrap();
    server.command::<()>(&format!("DEL {key}"));
    assert!(!finds_cheaply(&server, &*store, 3) && finds_cheaply(&server, &*store, 3));

    // More changes than the log keeps.
    let ids: Vec<_> = (600..11_000).map(|id: u64| id.to_string()).collect();
    Vectors::new(&*store, kim()).delete(&ids).unwrap();
    assert!(!finds_cheaply(&server, &*store, 4) && finds_cheaply(&server, &*store, 4));
    assert_eq!(server.command::<u64>(&format!("VCARD {key}")), [600]);
}

#[test]
fn an_erasure_takes_the_set_with_it() {
    let Some((server, store)) = own(EIGHT) else { return };
    fill(&*store, 0..500);
    finds_cheaply(&server, &*store, 1);
    assert!(set_key(&server).is_some());
    store.commit(Batch { erases: true, ..Batch::new(kim()) }).unwrap();
    assert_eq!(set_key(&server), None);

    finds_cheaply(&server, &*store, 1);
    assert!(set_key(&server).is_some());
    store.erase(&kim()).unwrap();
    assert_eq!(set_key(&server), None);
}
