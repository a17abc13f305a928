//! Stores that earlier releases wrote must open whole, for ever.
//!
//! `tests/fixtures/write.py` has a released binary write them, and shows what they hold. Once its
//! format is released, a fixture is never written again. For a new format, run that script and add
//! the number to `FORMATS`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use remanent_store::{Collection, Tracking};
use remanent_testkit::servers::{PostgresServer, PostgresSetup, RedisServer, RedisSetup};
use serde_json::{Value, json};

use crate::served::Served;
use crate::support::Sandbox;

const FORMATS: [u32; 2] = [1, 2];

/// A back end that can load a fixture.
trait Restore {
    /// Returns the store's location.
    fn restore(&mut self, folder: &Path) -> String;
}

impl Restore for tempfile::TempDir {
    fn restore(&mut self, folder: &Path) -> String {
        let database = self.path().join("memory.db");
        fs::write(&database, fs::read(folder.join("memory.db")).unwrap()).unwrap();
        database.to_str().unwrap().into()
    }
}

impl Restore for RedisServer {
    /// A server with an append-only file starts from that, and a snapshot can be its base.
    fn restore(&mut self, folder: &Path) -> String {
        self.kill();
        let base = self.folders()[0].join("appendonlydir/appendonly.aof.1.base.rdb");
        fs::copy(folder.join("dump.rdb"), base).unwrap();
        self.restart();
        self.url()
    }
}

impl Restore for PostgresServer {
    fn restore(&mut self, folder: &Path) -> String {
        fs::copy(folder.join("dump.sql"), self.folder().join("dump.sql")).unwrap();
        self.sql("\\i dump.sql");
        self.url()
    }
}

fn fixture(format: u32, back_end: &str) -> PathBuf {
    format!("tests/fixtures/format-{format}/{back_end}").into()
}

/// One text field of each item.
fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

fn exports_are_unchanged(sandbox: &Sandbox, folder: &Path) {
    let records =
        |text: &str| -> Vec<Value> { text.lines().skip(1).map(|it| it.parse().unwrap()).collect() };
    for tenant in ["default", "acme"] {
        let exported = records(&sandbox.run(&["export", "--tenant", tenant]).exits(0).stdout);
        let expected =
            records(&fs::read_to_string(folder.join(format!("{tenant}.jsonl"))).unwrap());
        assert!(!expected.is_empty());
        exported.iter().zip(&expected).for_each(|(new, old)| assert_eq!(new, old));
        assert_eq!(exported.len(), expected.len());
    }
}

/// The failed checks of `doctor`, and its other findings about the search engine.
fn problems(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.line("doctor --json").json();
    let checks = report["checks"].as_array().unwrap().iter();
    let checks = checks.filter(|check| check["healthy"] == false || check["subject"] == "search");
    checks.map(|check| check["detail"].as_str().unwrap().into()).collect()
}

fn unfinished_work_is_reported(sandbox: &Sandbox) {
    let problems = problems(sandbox);
    let expected = [
        "1 queued item failed",
        "on the cluster fixture-cluster",
        "erasures of 1 user have not reached",
        "1 message not yet embedded",
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:#?}");
    assert!(problems.iter().zip(expected).all(|(it, text)| it.contains(text)), "{problems:#?}");
}

/// No query shares a word with its answer. Recall embeds a message that lacks a vector, so it takes
/// `reindex`, below, to show that none was lost.
fn stored_embeddings_are_used(sandbox: &Sandbox) {
    for (arguments, answer) in [
        ("--user eli --kind message Celtic language", "I speak Welsh."),
        ("--user cy --kind fact woodwind instrument", "I play the bassoon."),
    ] {
        let recalled = sandbox.line(&format!("recall --json {arguments}")).exits(0).json();
        assert!(each(&recalled["hits"], "text")[0].contains(answer), "{recalled}");
        assert_eq!(recalled["notices"], Value::Null);
    }
}

fn keys_keep_their_limits(server: &mut Served, keys: &Value) {
    let write = json!({ "user": "ana", "content": "Packing" });
    // The statuses of reading `ana`, reading `cy`, and writing to `ana`.
    for (name, expected) in [
        ("read_only", [200, 200, 403]),
        ("ana", [200, 403, 200]),
        ("revoked", [401, 401, 401]),
        ("all", [200, 200, 200]),
    ] {
        server.key = keys[name].as_str().unwrap().into();
        let requests = [
            ("GET /v1/facts?user=ana", &Value::Null),
            ("GET /v1/facts?user=cy", &Value::Null),
            ("PUT /v1/working-memory", &write),
        ];
        let statuses = requests.map(|(route, body)| status(server.send(route, body)));
        assert_eq!(statuses, expected, "{name}");
    }
    server.key = keys["acme"].as_str().unwrap().into();
    assert_eq!(each(&server.get("/v1/messages?user=ana")["items"], "id"), ["a1"]);
    server.key = keys["all"].as_str().unwrap().into();
}

fn status(reply: Result<Value, ureq::Error>) -> u16 {
    match reply {
        Ok(_) => 200,
        Err(ureq::Error::StatusCode(status)) => status,
        Err(error) => panic!("{error}"),
    }
}

/// Reads through the secondary indexes, which an export does not need.
fn records_are_found(server: &Served) {
    let listed = |path, field| each(&server.get(path)["items"], field).join(" ");
    assert_eq!(listed("/v1/history?user=ana&conversation=c1", "id"), "m0 m1 m2 m3 m4 m5");
    assert_eq!(listed("/v1/steps?user=ana&conversation=c1", "id"), "s2 s1");
    assert_eq!(listed("/v1/conversations", "id"), "c1 private shared");
    assert_eq!(listed("/v1/conversations?user=ana", "id"), "c1 private shared");
    assert_eq!(listed("/v1/conversations?resource=guide", "id"), "c1");
    for (query, ids) in [
        (json!({}), "r2 r1"),
        (json!({ "workflow": "w" }), "r2 r1"),
        (json!({ "workflow": "w", "status": "done" }), "r2"),
        (json!({ "user": "ana" }), "r1"),
    ] {
        let found = server.post("/v1/workflow-states/query", &query);
        assert_eq!(each(&found["items"], "id").join(" "), ids, "{query}");
    }
    // An LLM wrote it, and this server has none.
    let window = server.get("/v1/window?user=lee&conversation=pets&last=1&summary=true");
    assert!(window["summary"].as_str().unwrap().starts_with("Said: I have a cat"), "{window}");

    let nearest = server.post("/v1/vectors/search", &json!({ "vector": [0.1, 1.0] }));
    assert_eq!(nearest["items"][0]["item"]["id"], "north");
    assert_eq!(nearest["items"][1]["item"]["id"], "east");
    let misfit = json!({ "collection": "other", "items": [{ "id": "flat", "vector": [1.0] }] });
    assert_eq!(status(server.send("POST /v1/vectors", &misfit)), 400);
    let across_chunks = server.get("/v1/file/range?path=/long.txt&start=8190&end=8195");
    assert_eq!(across_chunks["base64"], "MDEyMzQ=", "that is, 01234");
}

fn facts_keep_their_history(server: &Served) {
    let facts =
        |query: &str| each(&server.get(&format!("/v1/facts?{query}"))["items"], "text").join(" | ");
    assert_eq!(
        facts("user=ana&as_of=2024-03-01T12:00:00Z"),
        "I live in Ghent. | My dentist is tomorrow."
    );
    assert_eq!(facts("user=ana"), "My dentist is tomorrow. | I moved to Tartu.");
    assert_eq!(facts("user=fay&status=all"), "I work as a nurse.");
    assert!(each(&server.get("/v1/profile?user=lee")["items"], "attribute").contains(&"Pets"));

    let history = server.items("/v1/facts?user=cy&status=all");
    let old = history.iter().find(|fact| fact["cause"] == "edited").unwrap();
    let restored = server.post("/v1/fact/restore", &json!({ "user": "cy", "id": old["id"] }));
    assert_eq!(restored["text"], "I play the oboe.");
}

fn queued_work_is_finished(server: &Served, sandbox: &Sandbox) {
    server.wait_for_its_work();
    // Reflection would otherwise wait for its interval.
    server.post("/v1/work/settle", &json!({}));
    for (user, fact) in [
        ("ben", "I keep bees."),
        ("val", "Diet: vegetarian"),
        ("eli", "Languages: Welsh"),
        ("hal", "I play chess."),
    ] {
        let profile = server.get(&format!("/v1/profile?user={user}"));
        assert!(each(&profile["items"], "text").concat().contains(fact), "{profile}");
    }
    let query = json!({ "user": "val", "kinds": ["fact"], "query": "meatless diet" });
    let hit = &server.post("/v1/recall", &query)["hits"][0];
    assert!(hit["relevance"].as_f64().unwrap() > 0.5, "the queued fact has no vector: {hit}");
    // `doctor` found only one message to embed, so the others still have their old vectors.
    // Only a message with a password is always embedded again, in case it was not masked then.
    let with_password = sandbox.line("export").exits(0).stdout.matches("hunter22").count();
    assert_eq!(sandbox.line("reindex --json").exits(0).json()["embedded"], with_password);
}

fn writes_reach_old_records(server: &Served) {
    let replaced = json!({ "user": "ana", "conversation": "c1", "id": "m0",
        "time": "2025-01-01T00:00:00Z", "text": "I moved to Riga." });
    server.post(
        "/v1/messages",
        &json!({ "messages": [replaced], "wait": true, "wait_seconds": 300 }),
    );
    assert_eq!(server.items("/v1/history?user=ana&conversation=c1").len(), 6);
    let current = server.get("/v1/facts?user=ana");
    assert_eq!(each(&current["items"], "text"), ["My dentist is tomorrow.", "I moved to Riga."]);

    let join = json!({ "conversation": "private", "messages": [{ "user": "cy", "text": "Hi." }] });
    assert_eq!(status(server.send("POST /v1/conversation/messages", &join)), 403);
    assert_eq!(server.items("/v1/messages?user=guest").len(), 1);
    server.send("DELETE /v1/conversation?id=shared", &Value::Null).unwrap();
    assert_eq!(server.items("/v1/messages?user=guest").len(), 0);
    server.post("/v1/file/append", &json!({ "path": "/plans/boxes.md", "content": "Maps\n" }));
    assert_eq!(server.get("/v1/file?path=/plans/boxes.md")["content"], "Books\nMaps\n");
}

fn forgetting_reaches_old_records(server: &Served, sandbox: &Sandbox) {
    let forget = |target| server.post("/v1/forget", &target);
    forget(json!({ "user": "lee", "conversation": "pets", "message": "l10" }));
    let left = sandbox.line("export --user lee").exits(0).prints("Rex").stdout;
    assert!(!left.contains("parrot"), "{left}");

    let forgotten = forget(json!({ "user": "ana", "all": true }));
    assert_eq!((&forgotten["messages"], &forgotten["search_pending"]), (&json!(6), &json!(true)));
    let left = sandbox.line("export").exits(0).prints("bees").stdout;
    assert!(!left.contains("ana\""), "{left}");
    sandbox.line("export --tenant acme").exits(0).prints("welder");

    sandbox.line("reindex --abandon-search-index").exits(0);
    assert_eq!(problems(sandbox), [""; 0]);
}

fn opens<Store: Restore>(back_end: &str, start: impl Fn() -> Option<Store>) -> Option<()> {
    for format in FORMATS {
        let (folder, mut store) = (fixture(format, back_end), start()?);
        let sandbox = Sandbox::with_model()?.with("REMANENT_STORE", &store.restore(&folder));
        exports_are_unchanged(&sandbox, &folder);
        unfinished_work_is_reported(&sandbox);
        stored_embeddings_are_used(&sandbox);

        let keys: Value = fs::read_to_string(folder.join("keys.json")).unwrap().parse().unwrap();
        let mut server = Served::start(&sandbox, "");
        keys_keep_their_limits(&mut server, &keys);
        records_are_found(&server);
        facts_keep_their_history(&server);
        queued_work_is_finished(&server, &sandbox);
        writes_reach_old_records(&server);
        forgetting_reaches_old_records(&server, &sandbox);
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
fn a_full_redis_still_opens_so_that_something_can_be_erased() {
    let Some(mut server) = RedisServer::start(RedisSetup::default()) else { return };
    let sandbox = Sandbox::new().with("REMANENT_STORE", &server.restore(&fixture(1, "redis")));
    server.command::<()>("CONFIG SET maxmemory 1");
    sandbox.line("add --tenant acme --user ana Hello").exits(1).tells("maxmemory");
    sandbox.line("export --tenant acme").exits(0).prints("\"ana\"");
    // With a search engine, an erasure must first be recorded, which takes memory.
    sandbox.line("reindex --abandon-search-index").exits(0);
    sandbox.line("forget --tenant acme --user ana --all").exits(0);
    assert!(!sandbox.line("export --tenant acme").exits(0).stdout.contains("\"ana\""));
}

#[test]
fn on_postgres() {
    opens("postgres", || PostgresServer::start(PostgresSetup::default()));
}

/// Adds the name of each `Collection` constant in the source under `path`, outside of tests.
fn find_collections(path: &Path, names: &mut BTreeSet<String>) {
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
        entries
            .filter(|it| !it.ends_with("conformance"))
            .for_each(|it| find_collections(&it, names));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        let source = fs::read_to_string(path).unwrap();
        let lines = source.lines().take_while(|&line| line != "mod tests {");
        let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        for constant in code.split(": Collection =").skip(1) {
            names.insert(constant.split('"').nth(1).unwrap().into());
        }
    }
}

#[test]
fn the_newest_fixture_has_a_record_in_every_collection() {
    let mut names = BTreeSet::new();
    for source in ["../remanent/src", "../remanent-store/src"] {
        find_collections(Path::new(source), &mut names);
    }
    assert!(names.len() >= 27, "format 1 has 27 collections, but only these were found: {names:?}");

    let mut copy = tempfile::tempdir().unwrap();
    let location = copy.restore(&fixture(*FORMATS.last().unwrap(), "sqlite"));
    let store = remanent_store::open(&location).unwrap();
    let partitions = store.partitions(None, 1000).unwrap();
    names.retain(|name| {
        let collection = Collection { name: name.clone().leak(), tracking: Tracking::None };
        partitions.iter().all(|partition| store.count(partition, collection).unwrap() == 0)
    });
    assert!(names.is_empty(), "tests/fixtures/write.py must store a record in {names:?}");
}
