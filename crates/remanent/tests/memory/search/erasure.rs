//! What the server holds, and that erasure reaches it.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use remanent::{Forget, NewMessage};

use super::Site;
use super::relay::Relay;
use crate::support::*;

const SECRET: Forget<'_> = Forget::Message { conversation: "default", id: "secret" };

fn fill(site: &Site) {
    let messages =
        [note("secret", "quince"), note("plain", "medlar"), NewMessage::new("ben", "quince")];
    remember(&site.open("none"), messages);
}

#[test]
fn the_server_sees_no_text_and_no_names_and_equal_words_differ_by_user() {
    need!(MINILM);
    let Some(site) = Site::opensearch() else { return };
    let relay = Relay::to(site.url(), None);
    let memory = site.open_with(MINILM, |search| search.url = Some(relay.url.clone()));
    let memory = memory.tenant("zwolle").unwrap();
    let say = |user| {
        NewMessage::new(user, "I live in Zwolle.")
            .id("zwolle")
            .conversation("zwolle")
            .name("Zwolle")
            .agent("zwolle")
    };
    remember(&memory, [say("zwolle-1"), say("zwolle-2")]);
    let query = remanent::Query::new("zwolle-1", "live in Zwolle").agent("zwolle");
    assert_eq!(found(&memory, &query), ["zwolle"]);
    for request in relay.seen() {
        assert!(!(request.path + &request.body).to_lowercase().contains("zwol"));
    }
    let messages = site.documents().into_iter().filter(|it| it["shelf"] == "messages");
    let terms: Vec<_> = messages.flat_map(|it| it["terms"].as_array().unwrap().clone()).collect();
    assert!(terms.len() >= 4 && HashSet::<_>::from_iter(&terms).len() == terms.len());
}

#[test]
fn forgetting_has_reached_the_index_when_it_returns() {
    let Some(site) = Site::opensearch() else { return };
    fill(&site);
    let (memory, before) = (site.open("none"), site.keys("messages"));
    assert!(!memory.forget("ana", SECRET).unwrap().search_pending);
    assert!(!site.keys("messages").contains(&before[0]));
    memory.settle(None).unwrap();
    assert_eq!(site.keys("messages"), before[1..]);

    assert!(!memory.forget("ana", Forget::All).unwrap().search_pending);
    assert_eq!((site.keys("messages"), site.documents().len()), (before[2..].into(), 2));
    assert_healthy(&memory);
}

#[test]
fn an_erasure_during_an_outage_is_said_to_wait_and_is_finished_later() {
    let Some(site) = Site::opensearch() else { return };
    fill(&site);
    remember(&site.open("none"), [NewMessage::new("wilhelmina", "quince")]);
    let (relay, before) = (Relay::to(site.url(), None), site.keys("messages"));
    let options = site.options("none", |search| search.url = Some(relay.url.clone()));
    relay.go_down();
    assert!(
        site.store.open(options.clone()).forget("wilhelmina", Forget::All).unwrap().search_pending
    );
    // So is one by a process that knows of no search engine.
    assert!(site.store.keywords().forget("ana", SECRET).unwrap().search_pending);
    assert!(
        ailments(&site.store.keywords())[0].starts_with("erasures of 2 users have not reached")
    );
    assert!(!site.store.holds("wilhelmina"));
    assert_eq!(site.keys("messages"), before);

    relay.come_back();
    let memory = site.store.open(options.background(true));
    wait_until("the erasures are finished", || ailments(&memory).is_empty());
    assert_eq!(site.keys("messages"), before[1..3]);
}

#[test]
fn a_feed_that_an_erasure_overtakes_leaves_nothing() {
    let Some(site) = Site::opensearch() else { return };
    let (relay, eraser) = (Relay::to(site.url(), None), site.open("none"));
    let is_due = AtomicBool::new(true);
    relay.answer(move |request| {
        if request.path.contains("_bulk") && is_due.swap(false, Ordering::Relaxed) {
            assert!(!eraser.forget("ana", Forget::All).unwrap().search_pending);
        }
        None
    });
    let memory = site.open_with("none", |search| search.url = Some(relay.url.clone()));
    remember(&memory, [note("secret", "quince")]);
    assert!(relay.seen().iter().any(|request| request.path.contains("_delete_by_query")));
    assert_eq!(site.documents().len(), 0);
    assert_eq!(exported(&memory, None).lines().count(), 1, "only the header is left");
}
