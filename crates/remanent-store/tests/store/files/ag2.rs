//! AG2's keys, alone and beside AG2's own store.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use remanent_store::files::{Ag2Files, Expect, FileChange, FileStore};
use remanent_testkit::conformance::files::LIMITS;
use remanent_testkit::servers::{RedisServer, ag2_python};
use serde_json::{Value, json};

use super::{at, read, write};
use crate::redis::support::{CLUSTER, REDIS_7};

fn fresh(server: &RedisServer) -> impl Fn() -> Arc<dyn FileStore> + use<> {
    let (url, prefix) = (server.url(), format!("{{{:x}}}:[k]*", fastrand::u64(..)));
    move || Arc::new(Ag2Files::open(&url, &prefix, LIMITS).unwrap())
}

mod on_one_server {
    remanent_testkit::file_conformance_tests!({
        let Some(server) = &*super::REDIS_7 else { return };
        super::fresh(server)
    });
}

mod on_a_cluster {
    remanent_testkit::file_conformance_tests!({
        let Some(server) = &*super::CLUSTER else { return };
        super::fresh(server)
    });
}

/// AG2's `RedisKnowledgeStore`, in a process that ends when its input closes.
struct Peer {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Peer {
    /// With ours, on the same keys.
    fn start(prefix: &str) -> Option<(Self, Ag2Files)> {
        let url = REDIS_7.as_ref()?.url();
        let mut python = Command::new(ag2_python()?);
        python.args(["-c", include_str!("ag2_peer.py"), url.split_once('?').unwrap().0, prefix]);
        let mut process = python.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut peer = Self { output: BufReader::new(process.stdout.take().unwrap()), process };
        assert_eq!(peer.call(json!(["heard"])), json!([]));
        Some((peer, Ag2Files::open(&url, prefix, LIMITS).unwrap()))
    }

    fn call(&mut self, call: Value) -> Value {
        writeln!(self.process.stdin.as_mut().unwrap(), "{call}").unwrap();
        let mut reply = String::new();
        self.output.read_line(&mut reply).unwrap();
        serde_json::from_str(&reply).unwrap()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}

fn versions(files: &dyn FileStore, path: &str) -> BTreeMap<String, u64> {
    let all = files.versions(&at(path)).unwrap().into_iter();
    all.map(|(path, version)| (path.into(), version)).collect()
}

/// Asks `hear` until it has named every one of `changed`, and nothing else.
fn expect_to_hear(changed: &BTreeSet<String>, mut hear: impl FnMut() -> Vec<String>) {
    let mut heard = BTreeSet::new();
    for _ in 0..6000 {
        heard.extend(hear());
        if heard.is_superset(changed) {
            break;
        }
        thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(&heard, changed);
}

#[test]
fn ag2_and_we_take_random_turns_and_agree() {
    let Some((mut peer, ours)) = Peer::start("turns::") else { return };
    let mut watch = ours.watch(&at("/"), None).unwrap();
    let mut random = fastrand::Rng::with_seed(4);
    let any_path = |random: &mut fastrand::Rng| -> String {
        let names = ["a", "a", "a.md", "[a]", "*", "..", "猫", ""];
        (0..random.u8(1..=3)).map(|_| format!("{}/", names[random.usize(..names.len())])).collect()
    };
    for step in 0..150 {
        let (path, text) = (any_path(&mut random), ["", "é", "line\n"][random.usize(..3)]);
        let (before, size) = (versions(&ours, "/"), read(&ours, &path).unwrap_or_default().len());
        match (random.bool(), random.u8(..10)) {
            (true, 0..4) => _ = write(&ours, &path, text),
            (false, 0..4) => _ = peer.call(json!(["write", path, text])),
            (true, 4..8) => {
                assert_eq!(ours.append(&at(&path), text.as_bytes()).unwrap().offset, size as u64);
            }
            (false, 4..8) => assert_eq!(peer.call(json!(["append", path, text])), size),
            (true, 8) => _ = ours.rename(&at(&path), &at(&any_path(&mut random)), true),
            (true, _) => _ = ours.delete(&at(&path)).unwrap(),
            (false, _) => _ = peer.call(json!(["delete", path])),
        }

        for path in ["/", &path, &any_path(&mut random)] {
            let tail = ours.read(&at(path), size as u64..u64::MAX).unwrap();
            let tail = String::from_utf8(tail.map(|found| found.bytes).unwrap_or_default());
            if let Ok(tail) = tail {
                assert_eq!(peer.call(json!(["read_range", path, size])), tail, "step {step}");
            }
            for (method, answer) in [
                ("read", json!(read(&ours, path))),
                ("list", json!(ours.list(&at(path)).unwrap())),
                ("exists", json!(ours.exists(&at(path)).unwrap())),
                ("list_versions_under", json!(versions(&ours, path))),
            ] {
                assert_eq!(
                    peer.call(json!([method, path])),
                    answer,
                    "step {step}: {method} {path}"
                );
            }
        }

        let after = versions(&ours, "/");
        let paths = before.keys().chain(after.keys());
        let changed = paths.filter(|&it| before.get(it) != after.get(it)).cloned().collect();
        expect_to_hear(&changed, || serde_json::from_value(peer.call(json!(["heard"]))).unwrap());
        expect_to_hear(&changed, || {
            let path = |change| match change {
                FileChange::Written(path, _) | FileChange::Deleted(path) => String::from(path),
                FileChange::Missed => panic!("it was not behind"),
            };
            watch.next(Duration::ZERO).unwrap().into_iter().map(path).collect()
        });
    }
}

#[test]
fn ag2_and_we_append_at_once() {
    let Some((mut peer, ours)) = Peer::start("together") else { return };
    let finished = thread::scope(|scope| {
        let append = |_| peer.call(json!(["append", "log", "theirs\n"])).as_u64().unwrap();
        let theirs = scope.spawn(|| (0..300).map(append).collect::<Vec<_>>());
        let mut offsets = Vec::new();
        while !theirs.is_finished() && offsets.len() < 100_000 {
            offsets.push(ours.append(&at("log"), b"ours\n").unwrap().offset);
        }
        [("theirs\n", theirs.join().unwrap()), ("ours\n", offsets)]
    });
    let log = read(&ours, "log").unwrap();
    for (line, offsets) in finished {
        assert_eq!(log.matches(line).count(), offsets.len());
        assert!(offsets.into_iter().all(|offset| log[offset as usize..].starts_with(line)));
    }
}

/// AG2 can fail between its steps, and its writes can land out of order.
#[test]
fn what_ag2_leaves_half_done_is_tolerated() {
    let Some(server) = &*REDIS_7 else { return };
    let files = Ag2Files::open(&server.url(), "half", LIMITS).unwrap();
    ["/d/early", "/d/late"].into_iter().for_each(|path| _ = write(&files, path, "text"));
    let mut watch = files.watch(&at("/"), None).unwrap();
    server.command::<()>("ZADD half:__index 0 /d/early");
    let heard = watch.next(Duration::from_secs(60)).unwrap();
    assert_eq!(heard, [FileChange::Written(at("d/early"), 0)]);

    server.command::<()>("SET half:/unlisted text");
    server.command::<()>("ZADD half:__index 1 /d/unreadable");
    assert_eq!(files.read(&at("unlisted"), 0..4).unwrap().unwrap().version, 0);
    assert!(files.write(&at("unlisted"), b"", Expect::Absent).is_err());
    assert_eq!(files.delete(&at("unlisted")).unwrap(), 1);
    assert_eq!(read(&files, "d/unreadable"), None);
    assert_eq!(files.rename(&at("d"), &at("e"), false).unwrap(), 2);
    assert_eq!(Vec::from_iter(versions(&files, "/").into_keys()), ["/e/early", "/e/late"]);
}

#[test]
fn places_that_cannot_hold_ag2s_keys_are_refused() {
    let refusal = |url: &str| Ag2Files::open(url, "ag2", LIMITS).err().unwrap().to_string();
    assert!(refusal("memory.db").contains("need a redis:// URL"));
    let Some(cluster) = &*CLUSTER else { return };
    assert!(refusal(&cluster.url()).contains("needs a hash tag"));
}
