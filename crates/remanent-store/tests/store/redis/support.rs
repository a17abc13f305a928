//! The servers that tests share, and ways to look at a server from outside.

use std::sync::{Arc, LazyLock};

use remanent_store::{Batch, Partition, Store};
use remanent_testkit::servers::RedisRelease::{Redis7, Redis8, Valkey};
use remanent_testkit::servers::{RedisServer, RedisSetup};

use crate::support::NOTES;

pub const PLAIN: RedisSetup =
    RedisSetup { release: Redis7, cluster: false, secured: false, by_name: false, settings: "" };

type Shared = LazyLock<Option<RedisServer>>;

pub static REDIS_7: Shared = LazyLock::new(|| RedisServer::start(PLAIN));
pub static REDIS_8: Shared =
    LazyLock::new(|| RedisServer::start(RedisSetup { release: Redis8, ..PLAIN }));
pub static VALKEY: Shared =
    LazyLock::new(|| RedisServer::start(RedisSetup { release: Valkey, ..PLAIN }));
pub static CLUSTER: Shared =
    LazyLock::new(|| RedisServer::start(RedisSetup { cluster: true, ..PLAIN }));
pub static SECURED: Shared =
    LazyLock::new(|| RedisServer::start(RedisSetup { secured: true, ..PLAIN }));

/// A server of the test's own, and a store on it.
pub fn own(setup: RedisSetup) -> Option<(RedisServer, Arc<dyn Store>)> {
    let server = RedisServer::start(setup)?;
    let store = remanent_store::open(&server.url()).unwrap();
    Some((server, store))
}

/// Gives this many users a note each.
pub fn populate(store: &dyn Store, users: usize) -> Vec<Partition> {
    let add = |number| {
        let mut batch = Batch::new(Partition::user("default", &format!("user{number:05}")));
        batch.put(NOTES, "note", "text");
        store.commit(batch.clone()).unwrap();
        batch.partition
    };
    (0..users).map(add).collect()
}

/// Every key of every node.
pub fn keys(server: &RedisServer) -> Vec<String> {
    let mut keys = server.command::<Vec<String>>("KEYS *").concat();
    keys.sort();
    keys
}

/// A number from `INFO`, summed over the nodes.
pub fn statistic(server: &RedisServer, name: &str) -> u64 {
    let read = |info: &String| {
        let line = info.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        line.unwrap().parse::<u64>().unwrap()
    };
    server.command::<String>("INFO everything").iter().map(read).sum()
}

/// Whether the text is in any key's name or value. The server must have `rdbcompression no`.
pub fn holds(server: &RedisServer, text: &str) -> bool {
    server.command::<()>("SAVE");
    let snapshots = server.folders().into_iter().map(|folder| folder.join("dump.rdb"));
    snapshots
        .map(|it| std::fs::read(it).unwrap())
        .any(|it| String::from_utf8_lossy(&it).contains(text))
}
