//! Stores that earlier releases wrote must open whole, for ever.
//!
//! A fixture is never written again. For a new format, add its number to `FORMATS`, and run these
//! tests once with `MAKE_FIXTURES=1`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use remanent_store::servers::{PostgresServer, PostgresSetup, RedisServer, RedisSetup};
use serde_json::{Value, json};

use crate::served::Served;
use crate::support::Sandbox;

const FORMATS: [u32; 1] = [1];

/// A store that can be saved to a folder, and replaced by what one holds.
trait Keepable {
    fn location(&self) -> String;
    fn save(&mut self, folder: &Path);
    fn restore(&mut self, folder: &Path);
}

impl Keepable for tempfile::TempDir {
    fn location(&self) -> String {
        self.path().join("memory.db").to_str().unwrap().into()
    }

    fn save(&mut self, folder: &Path) {
        assert_eq!(self.path().join("memory.db-wal").metadata().map_or(0, |it| it.len()), 0);
        fs::copy(self.location(), folder.join("memory.db")).unwrap();
    }

    fn restore(&mut self, folder: &Path) {
        fs::write(self.location(), fs::read(folder.join("memory.db")).unwrap()).unwrap();
    }
}

impl Keepable for RedisServer {
    fn location(&self) -> String {
        self.url()
    }

    fn save(&mut self, folder: &Path) {
        self.command::<String>("SAVE");
        fs::copy(self.folders()[0].join("dump.rdb"), folder.join("dump.rdb")).unwrap();
    }

    /// A server that keeps a log starts from that, and a snapshot can be its base.
    fn restore(&mut self, folder: &Path) {
        self.kill();
        let base = self.folders()[0].join("appendonlydir/appendonly.aof.1.base.rdb");
        fs::copy(folder.join("dump.rdb"), base).unwrap();
        self.restart();
    }
}

impl Keepable for PostgresServer {
    fn location(&self) -> String {
        self.url()
    }

    fn save(&mut self, folder: &Path) {
        let mut dump = Command::new("pg_dump");
        dump.args(["-U", "admin", "-p", &self.port().to_string(), "-h"]).arg(self.folder());
        let dump = String::from_utf8(dump.arg("app").output().unwrap().stdout).unwrap();
        // Only the newest releases of psql know these.
        let is_plain =
            |line: &&str| !line.starts_with("\\restrict") && !line.starts_with("\\unrestrict");
        fs::write(
            folder.join("dump.sql"),
            dump.split_inclusive('\n').filter(is_plain).collect::<String>(),
        )
        .unwrap();
    }

    fn restore(&mut self, folder: &Path) {
        fs::copy(folder.join("dump.sql"), self.folder().join("dump.sql")).unwrap();
        self.sql("\\i dump.sql");
    }
}

/// Something of every kind, and a message whose work is still queued.
fn fill(sandbox: &Sandbox) -> String {
    let key = sandbox.line("keys create --name fixture").exits(0).stdout;
    let server = Served::start(sandbox, key.trim());
    let said = |id, time, text| json!({ "user": "ana", "conversation": "c1", "id": id, "time": time, "text": text });
    let call = json!({ "user": "ana", "conversation": "c1", "id": "m3", "role": "assistant", "agent": "guide",
        "time": "2024-06-10T09:01:00Z", "parts": [{ "type": "tool-map", "input": {} }], "metadata": { "n": 1 } });
    let messages = [
        said("m1", "2024-03-01T09:30:00+01:00", "I live in Ghent. My dentist is tomorrow."),
        said("m2", "2024-06-10T09:00:00+03:00", "I moved to Tartu."),
        call,
        json!({ "user": "林", "text": "我养了一只猫。" }),
    ];
    let item = json!({ "id": "v", "vector": [0.5, 1.0], "metadata": { "user": "ana" } });
    for (route, body) in [
        ("POST /v1/conversations", json!({ "id": "c1", "user": "ana", "title": "Moving" })),
        ("POST /v1/messages", json!({ "messages": messages, "wait": true, "wait_seconds": 300 })),
        ("POST /v1/facts", json!({ "user": "ana", "text": "I play the bassoon." })),
        ("GET /v1/window?user=ana&conversation=c1&last=1&summary=true", Value::Null),
        (
            "POST /v1/steps",
            json!({ "steps": [{ "user": "ana", "conversation": "c1", "id": "s" }] }),
        ),
        ("PUT /v1/working-memory", json!({ "user": "ana", "content": "Packing" })),
        ("PUT /v1/workflow-state", json!({ "id": "r", "workflow": "w", "status": "suspended" })),
        ("POST /v1/vectors", json!({ "items": [item] })),
        ("POST /v1/file/append", json!({ "path": "/plans/boxes.md", "content": "Books\n" })),
        ("POST /v1/work/settle", json!({})),
    ] {
        server.send(route, &body).unwrap();
    }
    drop(server);
    sandbox.line("add --no-facts --model none --user ben I keep bees.").exits(0);
    key
}

fn check(sandbox: &Sandbox, folder: &Path) {
    let read = |name| fs::read_to_string(folder.join(name)).unwrap();
    let lines =
        |text: &str| -> Vec<Value> { text.lines().skip(1).map(|it| it.parse().unwrap()).collect() };
    let (exported, expected) = (sandbox.line("export").exits(0).stdout, read("export.jsonl"));
    assert_eq!(lines(&exported), lines(&expected));
    assert!(lines(&expected).len() > 15);

    let server = Served::start(sandbox, read("key").trim());
    let recalled =
        server.post("/v1/recall", &json!({ "user": "ana", "query": "Which city is home?" }));
    assert!(recalled["context"].as_str().unwrap().contains("Tartu"), "{recalled}");
    assert_eq!(recalled["notices"], Value::Null, "its vectors are still used");
    assert_eq!(server.items("/v1/conversations?user=ana")[0]["title"], "Moving");
    let suspended = json!({ "workflow": "w", "status": "suspended" });
    assert_eq!(server.post("/v1/workflow-states/query", &suspended)["items"][0]["id"], "r");
    server.wait_for_its_work();
    assert_eq!(server.items("/v1/facts?user=ben")[0]["text"], "I keep bees.");
    assert_eq!(server.post("/v1/forget", &json!({ "user": "ana", "all": true }))["messages"], 3);
}

fn opens<Store: Keepable>(name: &str, start: impl Fn() -> Option<Store>) -> Option<()> {
    let on = |store: &Store| Some(Sandbox::with_model()?.with("REMANENT_STORE", &store.location()));
    for format in FORMATS {
        let folder = PathBuf::from(format!("tests/fixtures/format-{format}/{name}"));
        if env::var_os("MAKE_FIXTURES").is_some() && !folder.exists() {
            let mut store = start()?;
            let sandbox = on(&store)?;
            let key = fill(&sandbox);
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("key"), key).unwrap();
            fs::write(folder.join("export.jsonl"), sandbox.line("export").exits(0).stdout).unwrap();
            store.save(&folder);
        }
        let mut store = start()?;
        store.restore(&folder);
        check(&on(&store)?, &folder);
    }
    Some(())
}

#[test]
fn on_sqlite() {
    opens("sqlite", || Some(tempfile::tempdir().unwrap()));
}

#[test]
fn on_redis() {
    opens("redis", || RedisServer::start(RedisSetup::default()));
}

#[test]
fn on_postgres() {
    opens("postgres", || PostgresServer::start(PostgresSetup::default()));
}
