//! Eight processes append to one file, on every back end.

use std::path::Path;

use remanent_store::files::{Ag2Files, FileStore, Space};
use remanent_testkit::conformance::files::LIMITS;
use remanent_testkit::servers::RedisServer;

use super::{at, read};
use crate::child::{self, Child};
use crate::postgres::shared_server;
use crate::redis::support::{CLUSTER, REDIS_7, REDIS_8};

const PROCESSES: usize = 8;
const LINES: usize = 1000;

/// `place` is a store, then perhaps `cache` and its URL, or `ag2` and a prefix.
fn open(place: &str) -> Box<dyn FileStore> {
    let store = match place.split('\n').collect::<Vec<_>>()[..] {
        [url, "ag2", prefix] => return Box::new(Ag2Files::open(url, prefix, LIMITS).unwrap()),
        [store, "cache", url] => remanent_store::open_cached(store, url),
        _ => remanent_store::open(place),
    };
    Box::new(Space::new(store.unwrap(), "default", "shared", LIMITS))
}

fn none_is_lost(place: impl FnOnce() -> Option<String>) {
    if let Some(place) = child::role() {
        let files = open(place.to_str().unwrap());
        child::say("ready");
        child::wait_for_signal();
        let append = |number| {
            let line = format!("line {number} of process {}", std::process::id());
            let appended = files.append(&at("log"), format!("{line}\n").as_bytes()).unwrap();
            format!("{}:{line}", appended.offset)
        };
        return (0..LINES).map(append).collect::<Vec<_>>().into_iter().for_each(child::say);
    }
    let Some(place) = place() else { return };
    let mut children = [(); PROCESSES].map(|()| Child::spawn(Path::new(&place)));
    assert!(children.iter_mut().all(|child| child.hear().is_some()));
    children.iter_mut().for_each(Child::signal);

    let mut claims: Vec<(usize, String)> = Vec::new();
    for mut child in children {
        while let Some(claim) = child.hear() {
            let (offset, line) = claim.split_once(':').unwrap();
            claims.push((offset.parse().unwrap(), format!("{line}\n")));
        }
        child.finish();
    }
    assert_eq!(claims.len(), PROCESSES * LINES);
    claims.sort();
    let mut expected = String::new();
    for (offset, line) in claims {
        assert_eq!(offset, expected.len());
        expected += &line;
    }
    assert!(read(&*open(&place), "log").unwrap() == expected);
}

#[test]
fn on_sqlite() {
    // In memory if possible, as 8,000 syncs of a disk are slow.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    none_is_lost(|| Some(folder.path().join("memory.db").display().to_string()));
}

#[test]
fn on_postgres() {
    none_is_lost(|| Some(shared_server()?.fresh_url()));
}

#[test]
fn on_redis_7() {
    none_is_lost(|| REDIS_7.as_ref().map(RedisServer::fresh_url));
}

#[test]
fn on_redis_8() {
    none_is_lost(|| REDIS_8.as_ref().map(RedisServer::fresh_url));
}

#[test]
fn on_a_cluster() {
    none_is_lost(|| CLUSTER.as_ref().map(RedisServer::fresh_url));
}

#[test]
fn behind_a_cache() {
    none_is_lost(|| {
        Some(format!("{}\ncache\n{}", shared_server()?.fresh_url(), REDIS_7.as_ref()?.fresh_url()))
    });
}

#[test]
fn on_ag2s_keys() {
    none_is_lost(|| Some(format!("{}\nag2\nappending", REDIS_7.as_ref()?.url())));
}
