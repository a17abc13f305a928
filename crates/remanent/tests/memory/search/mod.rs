//! The search engines: the built-in index, and a real OpenSearch that all these tests share.

mod conformance;
mod erasure;
mod faults;
mod hosted;
mod memoryscope;
mod moving;
mod relay;
mod specifications;
mod upkeep;

use std::sync::LazyLock;

use parking_lot::{RwLock, RwLockReadGuard};
use remanent::{Config, Memory, NewMessage, Notice, NoticeKind, Options, SearchConfig};
use remanent_testkit::servers::OpenSearchServer;
use serde_json::{Value, json};

use crate::support::{Scratch, note};

/// A test that stops the server takes it for itself.
static SERVER: LazyLock<Option<RwLock<OpenSearchServer>>> = LazyLock::new(|| {
    let server = OpenSearchServer::start()?;
    // With one shard, routing could be wrong unnoticed.
    let settings = json!({ "number_of_shards": 2, "number_of_replicas": 0 });
    let template = json!({ "index_patterns": ["test*"], "template": { "settings": settings } });
    call(&server.url(), "PUT", "/_index_template/tests", &template);
    Some(RwLock::new(server))
});

/// A store, and the place of its index.
pub struct Site {
    pub store: Scratch,
    /// The server's URL, unless the index is the built-in one.
    server: Option<String>,
    /// What the index's name starts with.
    prefix: String,
    _shared: Option<RwLockReadGuard<'static, OpenSearchServer>>,
}

impl Site {
    pub fn built_in() -> Option<Self> {
        Some(Self::at(None))
    }

    pub fn opensearch() -> Option<Self> {
        let shared = SERVER.as_ref()?.read();
        let mut site = Self::at(Some(shared.url()));
        site._shared = Some(shared);
        Some(site)
    }

    fn at(server: Option<String>) -> Self {
        let prefix = format!("test{:08x}", fastrand::u32(..));
        Self { store: Scratch::new(), server, prefix, _shared: None }
    }

    fn url(&self) -> &str {
        self.server.as_deref().unwrap()
    }

    fn options(&self, model: &str, change: impl FnOnce(&mut SearchConfig)) -> Options {
        let mut config = Config::default();
        let search = &mut config.search;
        (search.url, search.index) = (self.server.clone(), Some(self.prefix.clone()));
        search.timeout = 300.0;
        if model == "none" {
            search.mode = remanent::SearchMode::Sparse;
        }
        change(search);
        Options::new().model(model).background(false).config(config)
    }

    /// Each handle stands for another process.
    fn open(&self, model: &str) -> Memory {
        self.open_with(model, |_| {})
    }

    fn open_with(&self, model: &str, change: impl FnOnce(&mut SearchConfig)) -> Memory {
        self.store.open(self.options(model, change))
    }

    /// Everything in the index, as the server has it.
    fn documents(&self) -> Vec<Value> {
        call(self.url(), "POST", &format!("/{}*/_refresh", self.prefix), &Value::Null);
        let path = format!("/{}*/_search", self.prefix);
        let reply = call(self.url(), "POST", &path, &json!({ "size": 10_000 }));
        reply["hits"]["hits"].as_array().unwrap().iter().map(|hit| hit["_source"].clone()).collect()
    }

    /// The keys on a shelf, in order.
    fn keys(&self, shelf: &str) -> Vec<String> {
        let documents = self.documents().into_iter().filter(|it| it["shelf"] == shelf);
        let mut keys: Vec<String> =
            documents.map(|it| it["key"].as_str().unwrap().into()).collect();
        keys.sort();
        keys
    }

    fn index_names(&self) -> Vec<String> {
        let reply = call(self.url(), "GET", &format!("/{}*/_alias", self.prefix), &Value::Null);
        reply.as_object().unwrap().keys().cloned().collect()
    }
}

/// `count` of Ana's messages, each with a word of its own and none with a fact.
fn crates(count: usize) -> impl Iterator<Item = NewMessage> {
    (0..count)
        .map(|n| note(&n.to_string(), &format!("crate{n}")).conversation((n / 10).to_string()))
}

/// The notices but for that of having no model.
fn troubles(mut notices: Vec<Notice>) -> Vec<Notice> {
    notices.retain(|notice| notice.kind != NoticeKind::KeywordsOnly);
    notices
}

fn exchange(server: &str, method: &str, path: &str, body: &str) -> (u16, String) {
    let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    let agent: ureq::Agent = agent.build().into();
    let request = ureq::http::Request::builder().method(method).uri(format!("{server}{path}"));
    let reply = match (body, method) {
        ("", "GET" | "DELETE") => agent.run(request.body(()).unwrap()),
        _ => agent.run(request.header("content-type", "application/json").body(body).unwrap()),
    };
    let mut reply = reply.unwrap();
    let text = reply.body_mut().with_config().limit(1 << 30).read_to_string().unwrap();
    (reply.status().as_u16(), text)
}

#[track_caller]
fn call(server: &str, method: &str, path: &str, body: &Value) -> Value {
    let body = if body.is_null() { String::new() } else { body.to_string() };
    let (status, text) = exchange(server, method, path, &body);
    assert!(status < 300, "{text}");
    serde_json::from_str(&text).unwrap()
}
