//! The index is made from the store, and can be made again.

use remanent::NoticeKind;
use serde_json::{Value, json};

use super::{Site, call, crates};
use crate::support::*;

#[test]
fn an_index_that_is_deleted_is_filled_again() {
    let Some(site) = Site::opensearch() else { return };
    let (memory, other) = (site.open("none"), site.open("none"));
    remember(&memory, crates(3));
    assert_eq!(best(&other, "crate1"), "1");
    call(site.url(), "DELETE", &format!("/{}", site.index_names()[0]), &Value::Null);
    assert!(ailments(&memory)[0].contains("behind for 1 user"));
    memory.delete_messages("ana", "0", &["0"]).unwrap();
    assert_eq!([best(&memory, "crate1"), best(&other, "crate2")], ["1", "2"]);
    assert_eq!((site.index_names().len(), site.keys("messages").len()), (1, 2));
}

#[test]
fn reindex_takes_in_an_older_store_and_replaces_another_format() {
    let Some(site) = Site::opensearch() else { return };
    remember(&site.store.keywords(), crates(30));
    let neighbour = Site { prefix: site.prefix.clone(), ..Site::at(site.server.clone()) };
    remember(&neighbour.open("none"), crates(1));
    let others = site.index_names();
    assert_eq!(site.open("none").reindex().unwrap().indexed_users, Some(1));
    assert_eq!(site.keys("messages").len(), 31);

    let own = site.index_names().into_iter().find(|name| !others.contains(name)).unwrap();
    let later = json!({ "_meta": { "remanent": { "format": 99 } } });
    call(site.url(), "PUT", &format!("/{own}/_mapping"), &later);
    let memory = site.open("none");
    assert!(ailments(&memory)[0].contains("a later release"));
    assert_eq!(notices(&memory.recall(&ask("crate7")).unwrap()), [NoticeKind::SearchUnavailable]);
    memory.reindex().unwrap();
    assert_eq!((best(&memory, "crate7"), site.keys("messages").len()), ("7".into(), 31));

    memory.remove_search_index().unwrap();
    assert_eq!(site.index_names(), others);
    assert!(!site.store.keywords().forget("ana", remanent::Forget::All).unwrap().search_pending);
}

#[test]
fn a_feed_that_missed_more_than_the_log_holds_leaves_nothing_stale() {
    let Some(site) = Site::opensearch() else { return };
    let memory = site.open("none");
    remember(&memory, crates(3));
    memory.delete_messages("ana", "0", &["0"]).unwrap();
    memory.add((0..6000).map(|n| note(&n.to_string(), "x").conversation("passing"))).unwrap();
    memory.clear_messages("ana", Some("passing")).unwrap();
    assert_eq!(best(&memory, "crate2"), "2");
    assert_eq!(site.keys("messages").len(), 2);
}

#[test]
fn an_index_that_is_ahead_of_a_restored_store_is_not_used() {
    let Some(site) = Site::opensearch() else { return };
    remember(&site.open("none"), [note("a", "quince")]);
    let backup = std::fs::read(site.store.path()).unwrap();
    for text in ["medlar", "turnip"] {
        remember(&site.open("none"), [note("a", text)]);
    }
    std::fs::write(site.store.path(), backup).unwrap();
    let memory = site.open("none");
    let recalled = memory.recall(&ask("quince")).unwrap();
    assert!(recalled.hits.len() == 1 && recalled.notices[0].message.contains("ahead of the store"));
    memory.reindex().unwrap();
    assert_eq!(best(&memory, "quince"), "a");
}

#[test]
fn a_long_history_is_ranked_much_as_by_the_built_in_index() {
    need!(MINILM, RERANKER);
    let Some(site) = Site::opensearch() else { return };
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../benchmarks/facts");
    let sentences = std::fs::read_to_string(root.join("lasting.txt")).unwrap();
    let say =
        |(n, text): (usize, &str)| note(&n.to_string(), text).conversation((n / 20).to_string());
    let (cluster, built_in) = (site.open(MINILM), site.store.with_model(MINILM));
    cluster.add(sentences.lines().filter(|it| it.is_ascii()).enumerate().map(say)).unwrap();
    cluster.reindex().unwrap();
    let questions =
        ["Which pets do I have?", "Where do I work?", "What food do I avoid?", "my sister"];
    let mut shared = 0;
    for (question, deep) in questions.into_iter().zip([false, false, false, true]) {
        let expected = found(&built_in, &ask(question).deep(deep));
        shared += found(&cluster, &ask(question).deep(deep))
            .iter()
            .filter(|id| expected.contains(id))
            .count();
    }
    assert!(shared >= 36, "{shared} of 40");
}
