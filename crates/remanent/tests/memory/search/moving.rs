//! The store knows where its index is, and moves it only when it is told to.

use std::sync::atomic::{AtomicBool, Ordering};

use remanent::{Forget, Memory, NoticeKind};
use remanent_testkit::servers::OpenSearchServer;

use super::relay::Relay;
use super::{Site, troubles};
use crate::support::*;

const SECRET: Forget<'_> = Forget::Message { conversation: "default", id: "secret" };

fn fill(memory: &Memory) {
    remember(memory, [note("secret", "quince"), note("plain", "medlar")]);
}

/// `stray` has settings that lead to `elsewhere`, while the index is at `site`.
fn is_refused_until_it_moves(site: &Site, stray: &Memory, elsewhere: &Site, cause: &str) {
    let (home, before) = (site.open("none"), site.keys("messages"));
    let index = site.index_names().remove(0);
    let says_why = |text: String| assert!(text.contains(cause) && text.contains(&index), "{text}");

    assert!(stray.forget("ana", SECRET).unwrap().search_pending);
    says_why(troubles(stray.settle(None).unwrap())[0].to_string());
    says_why(stray.reindex().unwrap_err().to_string());
    says_why(stray.remove_search_index().unwrap_err().to_string());
    let recalled = stray.recall(&ask("quince medlar")).unwrap();
    assert_eq!((notices(&recalled), recalled.hits.len()), (vec![NoticeKind::SearchUnavailable], 1));
    let ailing = ailments(stray);
    says_why(ailing[0].clone());
    assert!(ailing[1].starts_with("erasures of 1 user have not reached"), "{ailing:?}");
    assert_eq!((site.keys("messages"), elsewhere.index_names()), (before.clone(), vec![]));

    home.settle(None).unwrap();
    assert_eq!(site.keys("messages"), before[1..]);

    home.remove_search_index().unwrap();
    stray.reindex().unwrap();
    assert_eq!((site.index_names(), elsewhere.keys("messages")), (vec![], before[1..].into()));
    assert_healthy(stray);
    assert!(home.forget("ana", Forget::All).unwrap().search_pending);
    assert!(!stray.forget("ana", Forget::All).unwrap().search_pending);
    assert_eq!((site.index_names().len(), elsewhere.documents().len()), (0, 0));
}

#[test]
fn another_index_is_not_taken_for_the_stores() {
    let Some(site) = Site::opensearch() else { return };
    fill(&site.open("none"));
    let elsewhere = Site::at(site.server.clone());
    let stray = site.store.open(elsewhere.options("none", |_| {}));
    is_refused_until_it_moves(&site, &stray, &elsewhere, "another index");
}

#[test]
fn another_cluster_is_not_taken_for_the_stores_even_at_the_same_url() {
    let Some(site) = Site::opensearch() else { return };
    let Some(second) = OpenSearchServer::start() else { return };
    let elsewhere = Site { prefix: site.prefix.clone(), ..Site::at(Some(second.url())) };
    let relay = Relay::to(site.url(), None);
    let stray = site.open_with("none", |search| search.url = Some(relay.url.clone()));
    fill(&stray);
    let url = second.url();
    relay.answer(move |request| Some(request.send_to(&url)));
    is_refused_until_it_moves(&site, &stray, &elsewhere, "another cluster");
}

#[test]
fn an_erasure_in_a_restored_copy_of_the_index_does_not_pass_for_done() {
    let Some(site) = Site::opensearch() else { return };
    let (relay, server) = (Relay::to(site.url(), None), site.url().to_owned());
    let memory = site.open_with("none", |search| search.url = Some(relay.url.clone()));
    fill(&memory);
    // Only its UUID tells a cluster with the copy from the first.
    relay.answer(move |request| {
        let (status, reply) = request.send_to(&server);
        Some((status, reply.replace(r#""cluster_uuid" : ""#, r#""cluster_uuid" : "copy"#)))
    });
    assert!(memory.forget("ana", SECRET).unwrap().search_pending);
}

#[test]
fn a_cluster_is_recorded_once_it_answers_and_is_known_at_any_url() {
    let Some(site) = Site::opensearch() else { return };
    let relay = Relay::to(site.url(), None);
    relay.go_down();
    let mistaken = site.open_with("none", |search| {
        (search.url, search.index) = (Some(relay.url.clone()), Some("mistaken".into()));
    });
    fill(&mistaken);
    assert!(!mistaken.forget("ana", Forget::Conversation("absent")).unwrap().search_pending);

    relay.come_back();
    let url = relay.url.replace("://", "://kit:hunter2@");
    site.open_with("none", |search| search.url = Some(url)).reindex().unwrap();
    let direct = site.open("none");
    assert!(!direct.forget("ana", SECRET).unwrap().search_pending);
    assert_eq!(best(&direct, "medlar"), "plain");
    let checks = site.store.keywords().check().unwrap();
    assert!(checks.iter().any(|it| it.detail.contains(&site.index_names()[0])), "{checks:?}");
    drop((mistaken, direct));
    assert!(!site.store.holds("hunter2"));
}

#[test]
fn a_copy_of_a_store_abandons_the_index_and_leaves_the_original_its_own() {
    let Some(site) = Site::opensearch() else { return };
    fill(&site.open("none"));
    let copy = Site::at(site.server.clone());
    std::fs::copy(site.store.path(), copy.store.path()).unwrap();
    let memory = copy.open("none");
    memory.abandon_search_index().unwrap();
    assert!(!memory.forget("ana", SECRET).unwrap().search_pending);
    assert_eq!(best(&memory, "medlar"), "plain");
    assert_eq!((site.keys("messages").len(), copy.keys("messages").len()), (2, 1));
}

#[test]
fn an_index_that_is_made_again_while_it_is_being_removed_goes_too() {
    let Some(site) = Site::opensearch() else { return };
    let (relay, other) = (Relay::to(site.url(), None), site.open("none"));
    fill(&other);
    let (server, is_due) = (site.url().to_owned(), AtomicBool::new(true));
    relay.answer(move |request| {
        let reply = request.send_to(&server);
        if request.method == "DELETE" && is_due.swap(false, Ordering::Relaxed) {
            other.settle(Some("ana")).unwrap();
        }
        Some(reply)
    });
    let memory = site.open_with("none", |search| search.url = Some(relay.url.clone()));
    memory.remove_search_index().unwrap();
    assert_eq!(site.index_names(), [""; 0]);
}
