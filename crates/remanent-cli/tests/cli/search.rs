//! `--search`, and importing MemoryScope's index.

use std::io::{Read, Write};
use std::net::TcpStream;

use remanent_testkit::servers::OpenSearchServer;
use serde_json::json;

use crate::support::Sandbox;

fn send(server: &OpenSearchServer, request: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(server.url().replace("http://", "")).unwrap();
    let head = "HTTP/1.1\r\nHost: test\r\nConnection: close\r\nContent-Type: application/json";
    write!(stream, "{request} {head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    reply
}

#[test]
fn every_command_uses_the_search_engine_and_outlives_it() {
    let Some(mut server) = OpenSearchServer::start() else { return };
    let (sandbox, url) = (Sandbox::new(), server.url().replace("://", "://kit:hunter2@"));
    sandbox.line(&format!("--search {url} add --user ana I live in Ghent.")).exits(0);
    sandbox.line(&format!("doctor --search {url}")).exits(0).prints("on OpenSearch 3");
    sandbox.configure(format!("[search]\nurl = '{url}'\nmode = 'sparse'\ntimeout = 300"));
    let recalled = sandbox.line("recall --json --user ana Ghent").exits(0).json();
    assert!(recalled["notices"].is_null() && recalled["hits"][0]["text"] == "I live in Ghent.");
    sandbox.line("reindex").exits(0).prints("Rebuilt the search index for 1 user.");

    let node =
        json!({ "target_name": "ben", "memory_type": "observation", "timestamp": 1_700_000_000 });
    let document = json!({ "content": "keeps bees", "metadata": node }).to_string();
    send(&server, "PUT /memory_index/_doc/1?refresh=true", &document);
    let import = sandbox.line(&format!("import --memoryscope {url}/memory_index")).exits(0);
    assert!(!import.prints("1 document, 1 added").stdout.contains("hunter2"));
    sandbox.line("recall --user ben bees").exits(0).prints("keeps bees");

    sandbox.write("set/messages.jsonl", r#"{"user": "cy", "id": "1", "text": "quince"}"#);
    sandbox
        .write("set/questions.jsonl", r#"{"user": "cy", "question": "quince", "messages": ["1"]}"#);
    sandbox.line(&format!("eval set --search {url}/scratch")).exits(0).prints("100.0%");
    assert!(!send(&server, "GET /_alias", "").contains("scratch"));

    server.kill();
    sandbox.configure(format!("search = '{url}'"));
    let runs = [
        sandbox.line("add --user ana I keep hens.").exits(0).tells("has yet to catch up"),
        sandbox.line("recall --user ana hens").exits(0).prints("hens").tells("the built-in index"),
        sandbox.line("forget --user ben --all").exits(0).tells("was not reached"),
        sandbox.line("doctor").exits(1).prints("cannot be reached").prints("erasures of 1 user"),
    ];
    assert!(runs.iter().all(|run| !format!("{}{}", run.stdout, run.stderr).contains("hunter2")));
    sandbox.line("reindex --remove-search-index --search none").exits(1).tells("abandon");
    sandbox.line("reindex --abandon-search-index --search none").exits(0);
    sandbox.with("REMANENT_SEARCH", "none").line("doctor").exits(0);
}

#[test]
fn a_wrong_setting_is_named_and_a_secret_is_not() {
    let sandbox = Sandbox::new();
    let run = sandbox.line("add --user ana hello --search kit:hunter2@search.invalid").exits(1);
    assert!(!run.tells("URL must be").stderr.contains("hunter2"));
    for (line, cause) in [
        ("[search]\nmode = 'fuzzy'", "`dense`"),
        ("[search]\nhost = 'x'", "`host`"),
        ("search = 3", "a URL or a table"),
    ] {
        sandbox.write("remanent.toml", line);
        sandbox.line("doctor").exits(1).tells(cause);
    }
}
