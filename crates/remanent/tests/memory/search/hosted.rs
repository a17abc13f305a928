//! Hosted services. A relay poses as each, and has the real OpenSearch do the work.

use remanent::{Forget, Memory};
use serde_json::{Value, json};

use super::relay::Relay;
use super::{Site, call, crates};
use crate::support::*;

fn open_through(site: &Site, relay: &Relay) -> Memory {
    site.open_with("none", |it| (it.url, it.native_vectors) = (Some(relay.url.clone()), false))
}

fn adds_recalls_and_erases(site: &Site, memory: &Memory, server: &str) {
    for message in crates(12) {
        let (id, word) = (message.id.clone().unwrap(), message.text.clone());
        memory.add([message]).unwrap();
        assert_eq!(found(memory, &ask(&word)).first(), Some(&id));
    }
    assert!(memory.check().unwrap().iter().any(|check| check.detail.contains(server)));
    assert!(!memory.forget("ana", Forget::All).unwrap().search_pending);
    assert_eq!(site.documents(), Vec::<Value>::new());
}

#[test]
fn elastic_serverless_gets_no_routing_and_no_shard_settings() {
    let Some(site) = Site::opensearch() else { return };
    // So that a shard shows its writes only when it is told to.
    let settings =
        json!({ "number_of_shards": 3, "number_of_replicas": 0, "refresh_interval": -1 });
    let patterns = [format!("{}*", site.prefix)];
    let template =
        json!({ "index_patterns": patterns, "priority": 1, "template": { "settings": settings } });
    call(site.url(), "PUT", &format!("/_index_template/{}", site.prefix), &template);

    let relay = Relay::to(site.url(), None);
    relay.answer(|request| {
        if request.path == "/" {
            let version = json!({ "number": "8.11.0", "build_flavor": "serverless" });
            return Some((200, json!({ "cluster_uuid": "posed", "version": version }).to_string()));
        }
        let is_sent = |word| request.path.contains(word) || request.body.contains(word);
        let refusal = json!({ "error": { "type": "illegal_argument_exception" } }).to_string();
        ["routing", r#""preference":""#, "gc_deletes"]
            .into_iter()
            .any(is_sent)
            .then_some((400, refusal))
    });
    adds_recalls_and_erases(&site, &open_through(&site, &relay), "Elasticsearch Serverless");
}

#[test]
fn amazon_opensearch_may_call_itself_7_10() {
    let Some(site) = Site::opensearch() else { return };
    let mut about = call(site.url(), "GET", "/", &Value::Null);
    about["version"]["number"] = "7.10.2".into();
    about["version"].as_object_mut().unwrap().remove("distribution");
    let relay = Relay::to(site.url(), None);
    relay.answer(move |request| (request.path == "/").then(|| (200, about.to_string())));
    adds_recalls_and_erases(&site, &open_through(&site, &relay), "OpenSearch 3.0 or later");
}
