//! After an erasure, what was deleted is in no byte of any file.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use fastrand::Rng;
use remanent_store::{Batch, Error, KeyRange, Order, Partition, SqliteStore, Store};

use crate::child::{self, Child};
use crate::support::*;

/// Every name, key and value is made of a token of its own, such as `<~000123>`.
type Token = u32;

fn spell(token: Token, repeats: usize) -> String {
    format!("<~{token:06}>").repeat(repeats)
}

fn tokens_in(bytes: &[u8]) -> BTreeSet<Token> {
    let text = String::from_utf8_lossy(bytes);
    let mut spelt: Vec<&str> = text.split("<~").filter_map(|rest| rest.get(..7)).collect();
    spelt.dedup();
    spelt.into_iter().filter_map(|digits| digits.strip_suffix('>')?.parse().ok()).collect()
}

/// What one partition may rightly have in the files.
#[derive(Default)]
struct User {
    name: Token,
    /// Key to value.
    records: BTreeMap<Token, Token>,
    /// A deleted key stays in its own partition's log until that is trimmed or erased.
    logged: BTreeSet<Token>,
}

impl User {
    fn partition(&self) -> Partition {
        Partition::user(&spell(self.name, 1), &spell(self.name, 2))
    }

    fn live(&self) -> impl Iterator<Item = Token> {
        let records = self.records.iter().flat_map(|(&key, &value)| [key, value]);
        records.chain(self.logged.iter().copied()).chain([self.name])
    }
}

struct Workload {
    random: Rng,
    last_token: Token,
}

impl Workload {
    fn token(&mut self) -> Token {
        self.last_token += 1;
        self.last_token
    }

    fn user(&mut self) -> User {
        User { name: self.token(), ..User::default() }
    }

    /// Creates, overwrites and deletes records, so that pages keep splitting and merging.
    fn batch(&mut self, user: &mut User) -> Batch {
        let mut batch = Batch::new(user.partition());
        for _ in 0..self.random.usize(1..80) {
            let action = self.random.u8(..10);
            let existing = self.random.choice(user.records.keys()).copied();
            let key = existing.filter(|_| action < 4).unwrap_or_else(|| self.token());
            // The first byte scatters keys over the index, and some keys overflow its pages.
            let repeats = if key.is_multiple_of(97) { 300 } else { 2 + key as usize % 7 };
            let spelt = [&[key.wrapping_mul(167) as u8], spell(key, repeats).as_bytes()].concat();
            user.logged.insert(key);
            if action < 2 {
                user.records.remove(&key);
                batch.delete(NOTES, spelt);
            } else {
                let value = self.token();
                let most = if value.is_multiple_of(50) {
                    2500
                } else {
                    [5, 20, 40, 300][value as usize % 4]
                };
                user.records.insert(key, value);
                batch.put(NOTES, spelt, spell(value, self.random.usize(2..most)));
            }
        }
        batch
    }
}

/// The workload is one in which an SQLite that does not blank a rebalanced page's unused space
/// leaves dozens of tokens behind.
#[test]
fn erased_data_is_in_no_byte_while_another_process_reads() {
    if let Some(path) = child::role() {
        let store = SqliteStore::open(&path).unwrap();
        child::say("reading");
        return child::repeat_until_signal(|| {
            for partition in store.partitions(None, 9).unwrap() {
                store.scan(&partition, NOTES, &KeyRange::default(), Order::Ascending, 999).unwrap();
            }
        });
    }
    let site = Site::new();
    let handles = [site.open(), site.open()];
    let mut reader = Child::spawn(&site.path);
    reader.hear().unwrap();
    let mut work = Workload { random: Rng::with_seed(7), last_token: 0 };
    let mut users = [(); 5].map(|()| work.user());

    for round in 0..8 {
        for turn in 0..40 {
            let batch = work.batch(&mut users[turn % 5]);
            handles[work.random.usize(..2)].commit(batch).unwrap();
        }
        let (store, user) = (&handles[work.random.usize(..2)], &mut users[round % 5]);
        if round % 2 == 0 {
            store.commit(Batch { erases: true, ..work.batch(user) }).unwrap();
            user.logged.clear();
        } else {
            store.erase(&user.partition()).unwrap();
            *user = work.user();
        }

        let found = tokens_in(&site.bytes());
        let live: BTreeSet<Token> = users.iter().flat_map(User::live).collect();
        let left: Vec<_> = found.difference(&live).collect();
        assert!(left.is_empty(), "round {round} left {left:?} in the files");
        let mut values = users.iter().flat_map(|user| user.records.values());
        assert!(values.all(|value| found.contains(value)), "the search misses what is there");
    }
    assert!(work.last_token > 10_000);
    reader.finish();
}

#[test]
fn each_of_many_concurrent_erasures_is_complete_when_it_returns() {
    let site = &Site::new();
    let handles = [site.open(), site.open()];
    let write_and_erase = |store: &SqliteStore, name: String| {
        let mut batch = Batch::new(Partition::user("default", &name));
        batch.put(NOTES, "key", name.as_str());
        store.commit(batch.clone()).unwrap();
        store.erase(&batch.partition).unwrap();
        assert!(!site.holds(&name));
    };
    thread::scope(|scope| {
        for (worker, store) in handles.iter().cycle().take(6).enumerate() {
            scope.spawn(move || {
                (0..4).for_each(|turn| write_and_erase(store, format!("secret {worker}.{turn}")));
            });
        }
    });
}

#[test]
fn a_file_that_another_program_rewrote_is_rebuilt_once() {
    let site = Site::new();
    let store = site.open();
    let cookie = || -> i64 {
        site.outsider("").query_row("PRAGMA schema_version", [], |row| row.get(0)).unwrap()
    };
    let erasure_rebuilds = || {
        let before = cookie();
        store.erase(&Partition::user("default", "no one")).unwrap();
        cookie() != before
    };
    put(&store, "kept", "value").unwrap();
    put(&store, "key", "secret ".repeat(9)).unwrap();
    assert!(!erasure_rebuilds());

    // Without `secure_delete`, this leaves the value in unused space.
    site.outsider("VACUUM; DELETE FROM records WHERE length(value) > 9");
    assert!(erasure_rebuilds());
    assert!(!site.holds("secret"));
    assert!(!erasure_rebuilds());
    assert_eq!(get(&store, "kept"), Some("value".into()));
    assert_eq!(complaints(&store), "");
}

/// Leaves `secret` deleted but not scrubbed, behind a reader that is returned.
fn fail_to_erase(site: &Site, store: &SqliteStore) -> rusqlite::Connection {
    put(store, "key", "secret").unwrap();
    let reader = site.outsider("BEGIN; SELECT count(*) FROM records");
    let Err(Error::Unavailable(message)) = store.erase(&kim()) else { panic!("no failure") };
    assert!(message.contains("traces of it may remain"), "{message}");
    assert_eq!(get(store, "key"), None);
    assert!(site.holds("secret"));
    reader
}

#[test]
fn a_scrub_that_is_held_up_fails_and_the_next_open_finishes_it() {
    let site = Site::new();
    let store = site.open_with_short_timeout();
    let reader = fail_to_erase(&site, &store);

    assert!(complaints(&site.open()).contains("an erasure is unfinished"));

    reader.execute_batch("COMMIT").unwrap();
    let reopened = site.open();
    assert!(!site.holds("secret"));
    assert_eq!(complaints(&reopened), "");
}

#[test]
fn the_next_erasure_finishes_an_earlier_one() {
    let site = Site::new();
    let store = site.open_with_short_timeout();
    drop(fail_to_erase(&site, &store));
    store.erase(&Partition::user("default", "no one")).unwrap();
    assert!(!site.holds("secret"));
    assert_eq!(complaints(&store), "");
}

#[test]
fn a_crash_before_the_scrub_is_repaired_at_open() {
    let site = Site::new();
    let store = site.open();
    put(&store, "key", "secret").unwrap();
    // What an erasure's own transaction leaves.
    site.outsider("PRAGMA secure_delete = ON; DELETE FROM records; UPDATE erasures SET latest = 1");

    let writer = site.outsider("BEGIN IMMEDIATE");
    assert!(complaints(&site.open()).contains("an erasure is unfinished"));
    assert!(site.holds("secret"));
    drop(writer);
    assert_eq!(complaints(&site.open()), "");
    assert!(!site.holds("secret"));
}

#[test]
fn a_process_killed_in_its_scrub_leaves_it_pending() {
    if let Some(path) = child::role() {
        return SqliteStore::open(&path).unwrap().erase(&kim()).unwrap();
    }
    let site = Site::new();
    let store = site.open();
    put(&store, "key", "secret").unwrap();
    // While this reads, the child's scrub cannot finish.
    let reader = site.outsider("BEGIN; SELECT count(*) FROM records");
    let mut child = Child::spawn(&site.path);
    while get(&store, "key").is_some() {
        assert!(child.is_running());
    }
    child.kill();
    drop(reader);

    assert!(site.holds("secret"));
    assert_eq!(complaints(&site.open()), "");
    assert!(!site.holds("secret"));
}

#[test]
fn a_partition_whose_rows_outlive_a_crash_is_out_of_reach() {
    let site = Site::new();
    let store = site.open();
    put(&store, "key", "secret").unwrap();
    // What the first transaction of `erase` leaves.
    site.outsider(
        "PRAGMA secure_delete = ON; UPDATE partitions SET tenant = x'ff', user = x'31';
         UPDATE erasures SET latest = 1",
    );
    assert_eq!(store.partitions(None, 9).unwrap(), []);
    put(&store, "other", "kept").unwrap();
    assert_eq!(get(&store, "key"), None);

    assert_eq!(get(&site.open(), "other"), Some("kept".into()));
    assert!(!site.holds("secret"));
}
