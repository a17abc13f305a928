//! Two servers on one store.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use remanent_testkit::servers::{PostgresServer, PostgresSetup, RedisServer, RedisSetup};
use serde_json::{Value, json};

use crate::served::Served;
use crate::support::Sandbox;

const PARTS: [&str; 3] = ["a", "b", "c"];
const WRITERS: usize = 4;
const WRITES_BEFORE_THE_KILL: usize = 60;

fn each_reads_the_others_writes(servers: [&Served; 2]) {
    let ids = |reply: Value| -> Vec<Value> {
        reply["hits"].as_array().unwrap().iter().map(|hit| hit["id"].clone()).collect()
    };
    for round in 0..20 {
        let (writer, reader, word) =
            (servers[round % 2], servers[1 - round % 2], format!("k{round}x"));
        let message = json!({ "user": "ana", "id": word, "text": format!("The code is {word}.") });
        writer.post("/v1/messages", &json!({ "messages": [message] }));
        let query = json!({ "user": "ana", "query": word, "kinds": ["message"] });
        assert!(ids(reader.post("/v1/recall", &query)).contains(&json!(word)));

        writer.post("/v1/conversations", &json!({ "id": word, "user": "ana" }));
        assert_eq!(reader.get(&format!("/v1/conversation?id={word}"))["user"], "ana");
        writer.post("/v1/file/append", &json!({ "path": "/log", "content": "." }));
        assert_eq!(reader.get("/v1/file?path=/log")["content"], ".".repeat(round + 1));

        if round % 3 == 0 {
            let what = json!({ "user": "ana", "conversation": "default", "message": word });
            writer.post("/v1/forget", &what);
            assert!(!ids(reader.post("/v1/recall", &query)).contains(&json!(word)));
        }
    }
}

/// Kills the server while it is being written to, and returns the batches that it acknowledged.
fn kill_under_load(victim: &Served) -> Vec<(usize, usize)> {
    let acknowledged = Mutex::new(Vec::new());
    let write = |writer: usize| {
        for batch in 0.. {
            let message = |part| {
                let text = format!("I own a boat called Number{batch}{part}.");
                json!({ "user": format!("u{writer}"), "id": format!("{batch}{part}"), "text": text })
            };
            let body = json!({ "messages": PARTS.map(message) });
            match victim.send("POST /v1/messages", &body) {
                Ok(_) => acknowledged.lock().unwrap().push((writer, batch)),
                Err(ureq::Error::StatusCode(status)) => panic!("{status}"),
                Err(_) => return,
            }
        }
    };
    thread::scope(|scope| {
        let writers: Vec<_> = (0..WRITERS).map(|it| scope.spawn(move || write(it))).collect();
        while acknowledged.lock().unwrap().len() < WRITES_BEFORE_THE_KILL
            && !writers.iter().any(|writer| writer.is_finished())
        {
            thread::sleep(Duration::from_millis(1));
        }
        victim.kill();
    });
    acknowledged.into_inner().unwrap()
}

fn share(store: &str) {
    let Some(sandbox) = Sandbox::with_model() else { return };
    let sandbox = sandbox.with("REMANENT_STORE", store);
    let key = sandbox.line("keys create").exits(0).stdout;
    let [victim, survivor] = [(); 2].map(|()| Served::start(&sandbox, key.trim()));
    each_reads_the_others_writes([&victim, &survivor]);

    let acknowledged = kill_under_load(&victim);
    assert!(acknowledged.len() >= WRITES_BEFORE_THE_KILL);
    assert!(!survivor.items("/v1/work").is_empty(), "no work was left to take over");
    survivor.wait_for_its_work();

    for writer in 0..WRITERS {
        let id = |message: &Value| message["id"].as_str().unwrap().to_owned();
        let messages = survivor.items(&format!("/v1/messages?user=u{writer}&limit=1000"));
        let stored: BTreeSet<_> = messages.iter().map(id).collect();
        let batches = acknowledged.iter().filter(|(own, _)| *own == writer).count();
        // The batch in flight may be there too, but only whole.
        let whole = |count| (0..count).flat_map(|batch| PARTS.map(|it| format!("{batch}{it}")));
        assert!(stored == whole(batches).collect() || stored == whole(batches + 1).collect());

        let facts = survivor.items(&format!("/v1/facts?user=u{writer}&status=all&limit=1000"));
        let sources = facts.iter().flat_map(|fact| fact["sources"].as_array().unwrap());
        let mut sources: Vec<_> = sources.map(id).collect();
        sources.sort();
        assert_eq!(sources, Vec::from_iter(stored), "each message is read for facts once");
    }
    let checks = sandbox.line("doctor").stdout;
    assert!(checks.contains("every message is embedded"), "{checks}");
}

#[test]
fn on_a_redis_cluster_they_agree_and_one_outlives_the_other() {
    let setup = RedisSetup { cluster: true, ..RedisSetup::default() };
    let Some(server) = RedisServer::start(setup) else { return };
    share(&server.url());
}

#[test]
fn on_postgres_they_agree_and_one_outlives_the_other() {
    let Some(server) = PostgresServer::start(PostgresSetup::default()) else { return };
    share(&server.url());
}
