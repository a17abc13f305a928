//! What is large: keys, names and tables.

use std::time::Duration;

use remanent_store::{Batch, Condition, KeyRange, Lease, Order, Partition};

use super::{open, own_server, shared_server};
use crate::support::*;

/// Too long for an index entry even when compressed, and alike far beyond what the index holds.
fn long_texts() -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(3);
    let common: String = std::iter::repeat_with(|| random.alphanumeric()).take(20_000).collect();
    let mut texts: Vec<String> = [1, 1023, 1024, 1025, 9000, 20_000]
        .into_iter()
        .flat_map(|length| {
            ["", "\0", "A", "m", "~"].map(|end| format!("{}{end}", &common[..length]))
        })
        .collect();
    texts.sort();
    texts.dedup();
    texts
}

#[test]
fn long_keys_keep_their_order() {
    let Some(server) = shared_server() else { return };
    let store = &*open(&server.fresh_url());
    let mut all = long_texts();
    all.iter().rev().for_each(|key| _ = put(store, key, key.as_str()).unwrap());
    let mut batch = Batch::new(kim());
    let gone = all.remove(20);
    batch.expect(NOTES, gone.as_str(), Some((all.len() - 19) as u64));
    batch.delete(NOTES, gone.as_str());
    store.commit(batch).unwrap();

    for (place, key) in all.iter().enumerate() {
        assert!(get(store, key).unwrap() == key.as_bytes());
        let scan = |range, order| store.scan(&kim(), NOTES, &range, order, 3).unwrap().into_iter();
        let after = scan(KeyRange::default().after(key.as_bytes()), Order::Ascending);
        assert!(after.map(|at| at.key).eq(all[place + 1..].iter().take(3).map(String::as_bytes)));
        let before = KeyRange { start: Vec::new(), end: Some(key.as_str().into()) };
        let before = scan(before, Order::Descending).map(|at| at.key);
        assert!(before.eq(all[..place].iter().rev().take(3).map(String::as_bytes)));
    }
}

#[test]
fn long_names_keep_their_order() {
    let Some(server) = shared_server() else { return };
    let store = open(&server.fresh_url());
    let both = |name: &String| [Partition::user(name, "kim"), Partition::user("", name)];
    let mut all: Vec<_> = long_texts().iter().flat_map(both).collect();
    for partition in &all {
        assert_eq!(store.commit(Batch::new(partition.clone())).unwrap().version, 1);
    }
    all.sort();
    for (place, partition) in all.iter().enumerate() {
        let page = store.partitions(Some(partition), 2).unwrap();
        assert!(page.iter().eq(all[place + 1..].iter().take(2)));
    }
}

/// Plans are made while the tables are known to be tiny, and must still fit once they are not.
#[test]
fn small_calls_read_few_rows_of_a_large_store() {
    let Some(server) = own_server() else { return };
    let url = format!("{}&pool_size=1", server.url());
    let store = open(&url);
    let lease = Lease { name: "work", holder: 1 };
    let small_calls = || {
        let since = put(&*store, "key", "value").unwrap();
        assert!(store.acquire(&kim(), lease, Duration::from_secs(60)).unwrap());
        let mut batch = Batch::new(kim());
        batch.conditions.push(Condition::Lease(lease));
        batch.expect(NOTES, "key", Some(since.version));
        batch.delete(NOTES, "key");
        store.commit(batch).unwrap();
        assert_eq!(get(&*store, "key"), None);
        assert_eq!(store.changes(&kim(), since).unwrap().keys.unwrap().len(), 1);
        for order in [Order::Ascending, Order::Descending] {
            store.scan(&kim(), NOTES, &KeyRange::prefix(b"1"), order, 5).unwrap();
        }
        store.partitions(None, 5).unwrap();
    };
    small_calls();
    server.sql("VACUUM ANALYZE");
    small_calls();

    let filler = open(&url);
    let mut batch = Batch::new(kim());
    (0..20_000).for_each(|key| batch.put(NOTES, key.to_string(), "value"));
    filler.commit(batch).unwrap();
    for user in 0..500 {
        put(&*filler, "other", "value").unwrap();
        filler.commit(Batch::new(Partition::user("default", &user.to_string()))).unwrap();
    }
    // A connection's counts are published when it closes.
    let rows_read_with = |connections: &str| -> u64 {
        let open = "SELECT count(*) FROM pg_stat_activity WHERE usename = 'app'";
        while server.sql(open) != connections {}
        let read = "SELECT (SELECT sum(seq_tup_read) FROM pg_stat_user_tables)
            + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes)";
        server.sql(read).parse().unwrap()
    };
    drop(filler);
    let before = rows_read_with("1");
    small_calls();
    drop(store);
    // Before release 15, they take a moment more.
    let read = (0..500).map(|_| rows_read_with("0") - before).find(|&read| read > 0).unwrap();
    assert!(read < 300, "{read} rows");
}

#[test]
fn erased_data_is_in_no_table_and_no_statistics() {
    let Some(server) = shared_server() else { return };
    let store = open(&format!("{}&schema=erased", server.url()));
    (0..50).for_each(|key| _ = put(&*store, &format!("secret {key}"), "secret").unwrap());
    store.acquire(&kim(), Lease { name: "work", holder: 1 }, Duration::MAX).unwrap();
    server.sql("ANALYZE erased.partitions, erased.records, erased.log");
    store.erase(&kim()).unwrap();

    for table in ["partitions", "records", "log", "backlog", "leases"] {
        assert_eq!(server.sql(&format!("SELECT count(*) FROM erased.{table}")), "0", "{table}");
    }
    let sampled = server.sql("SELECT s::text FROM pg_stats s WHERE schemaname = 'erased'");
    let hex = |text: &str| text.bytes().map(|byte| format!("{byte:02x}")).collect::<String>();
    assert!(sampled.contains("notes"));
    assert!(!sampled.contains(&hex("secret")) && !sampled.contains(&hex("kim")));
}
