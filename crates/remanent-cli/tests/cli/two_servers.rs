//! Two servers on one store.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use remanent_store::servers::{PostgresServer, PostgresSetup, RedisServer, RedisSetup};
use serde_json::{Value, json};

use crate::support::Sandbox;

const PARTS: [&str; 3] = ["a", "b", "c"];
const WRITERS: usize = 4;
const WRITES_BEFORE_THE_KILL: usize = 60;

struct Served {
    process: Child,
    url: String,
    key: String,
}

impl Served {
    fn start(sandbox: &Sandbox, key: &str) -> Self {
        let mut command = sandbox.command(&["serve", "--json", "--listen", "127.0.0.1:0"]);
        let mut process = command.stderr(Stdio::null()).spawn().unwrap();
        let line = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url =
            serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().expect(&line).into();
        Self { process, url, key: key.into() }
    }

    fn call(&self, path: &str, body: Option<Value>) -> Value {
        send(&self.url, &self.key, path, body).unwrap()
    }

    fn items(&self, path: &str) -> Vec<Value> {
        self.call(path, None)["items"].as_array().unwrap().clone()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn send(url: &str, key: &str, path: &str, body: Option<Value>) -> Result<Value, ureq::Error> {
    let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
    let (url, bearer) = (format!("{url}{path}"), format!("Bearer {key}"));
    let mut reply = match body {
        Some(body) => agent.post(url).header("authorization", bearer).send(body.to_string()),
        None => agent.get(url).header("authorization", bearer).call(),
    }?;
    Ok(serde_json::from_str(&reply.body_mut().read_to_string()?).unwrap())
}

fn each_reads_the_others_writes(servers: [&Served; 2]) {
    let ids = |reply: Value| -> Vec<Value> {
        reply["hits"].as_array().unwrap().iter().map(|hit| hit["id"].clone()).collect()
    };
    for round in 0..20 {
        let (writer, reader, word) =
            (servers[round % 2], servers[1 - round % 2], format!("k{round}x"));
        let message = json!({ "user": "ana", "id": word, "text": format!("The code is {word}.") });
        writer.call("/v1/messages", Some(json!({ "messages": [message] })));
        let query = json!({ "user": "ana", "query": word, "kinds": ["message"] });
        assert!(ids(reader.call("/v1/recall", Some(query.clone()))).contains(&json!(word)));

        writer.call("/v1/conversations", Some(json!({ "id": word, "user": "ana" })));
        assert_eq!(reader.call(&format!("/v1/conversation?id={word}"), None)["user"], "ana");
        writer.call("/v1/file/append", Some(json!({ "path": "/log", "content": "." })));
        assert_eq!(reader.call("/v1/file?path=/log", None)["content"], ".".repeat(round + 1));

        if round % 3 == 0 {
            let what = json!({ "user": "ana", "conversation": "default", "message": word });
            writer.call("/v1/forget", Some(what));
            assert!(!ids(reader.call("/v1/recall", Some(query))).contains(&json!(word)));
        }
    }
}

/// Kills the server while it is being written to, and returns the batches that it acknowledged.
fn kill_under_load(mut doomed: Served) -> Vec<(usize, usize)> {
    let (acknowledged, url, key) = (Mutex::new(Vec::new()), doomed.url.clone(), doomed.key.clone());
    let write = |writer: usize| {
        for batch in 0.. {
            let message = |part| {
                let text = format!("I own a boat called Number{batch}{part}.");
                json!({ "user": format!("u{writer}"), "id": format!("{batch}{part}"), "text": text })
            };
            let body = json!({ "messages": PARTS.map(message) });
            match send(&url, &key, "/v1/messages", Some(body)) {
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
        doomed.process.kill().unwrap();
    });
    acknowledged.into_inner().unwrap()
}

fn share(store: &str) {
    let Some(sandbox) = Sandbox::with_model() else { return };
    let sandbox = sandbox.with("REMANENT_STORE", store);
    let key = sandbox.line("keys create").exits(0).stdout;
    let [doomed, heir] = [(); 2].map(|()| Served::start(&sandbox, key.trim()));
    each_reads_the_others_writes([&doomed, &heir]);

    let acknowledged = kill_under_load(doomed);
    assert!(acknowledged.len() >= WRITES_BEFORE_THE_KILL);
    assert!(!heir.items("/v1/work").is_empty(), "no work was left to take over");
    // A dead process's leases take ten seconds to lapse.
    let deadline = Instant::now() + Duration::from_secs(300);
    while !heir.items("/v1/work").is_empty() {
        assert!(Instant::now() < deadline, "the work was not taken over");
        thread::sleep(Duration::from_millis(200));
    }

    for writer in 0..WRITERS {
        let id = |message: &Value| message["id"].as_str().unwrap().to_owned();
        let messages = heir.items(&format!("/v1/messages?user=u{writer}&limit=1000"));
        let stored: BTreeSet<_> = messages.iter().map(id).collect();
        let batches = acknowledged.iter().filter(|(own, _)| *own == writer).count();
        // The batch in flight may be there too, but only whole.
        let whole = |count| (0..count).flat_map(|batch| PARTS.map(|it| format!("{batch}{it}")));
        assert!(stored == whole(batches).collect() || stored == whole(batches + 1).collect());

        let facts = heir.items(&format!("/v1/facts?user=u{writer}&status=all&limit=1000"));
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
