//! What the server holds, and that erasure reaches it.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use remanent::{ErrorKind, Forget, NewMessage};
use remanent_store::{Batch, Collection, KeyRange, Order, Partition, Tracking};
use remanent_testkit::servers::{RedisServer, RedisSetup};
use serde_json::Value;

use super::relay::Relay;
use super::{Site, crates};
use crate::support::*;

const SECRET: Forget<'_> = Forget::Message { conversation: "default", id: "secret" };
const PLAIN: Forget<'_> = Forget::Message { conversation: "default", id: "plain" };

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

/// Forgets the secret, and runs `meanwhile` just before the first request to `path`.
fn forget_around(site: &Site, path: &'static str, meanwhile: impl Fn() + Send + Sync + 'static) {
    let (relay, is_due) = (Relay::to(site.url(), None), AtomicBool::new(true));
    relay.answer(move |request| {
        if request.path.contains(path) && is_due.swap(false, Ordering::Relaxed) {
            meanwhile();
        }
        None
    });
    let memory = site.open_with("none", |search| search.url = Some(relay.url.clone()));
    assert!(!memory.forget("ana", SECRET).unwrap().search_pending);
}

#[test]
fn an_erasure_does_not_take_a_later_ones_debt_as_paid() {
    let Some(site) = Site::opensearch() else { return };
    fill(&site);
    let (feeder, unaware, before) =
        (site.open("none"), site.store.keywords(), site.keys("messages"));
    forget_around(&site, "_delete_by_query", move || {
        feeder.settle(None).unwrap();
        assert!(unaware.forget("ana", PLAIN).unwrap().search_pending);
    });
    assert_eq!(site.keys("messages"), before[1..]);
    assert!(ailments(&site.store.keywords())[0].starts_with("erasures of 1 user have not reached"));
    site.open("none").settle(Some("ben")).unwrap();
    assert_eq!(site.keys("messages"), before[2..]);
}

#[test]
fn an_erasure_spares_what_was_sent_after_a_later_one() {
    for path in ["_msearch", "_delete_by_query"] {
        let Some(site) = Site::opensearch() else { return };
        fill(&site);
        let other = site.open("none");
        remember(&other, [note("kept", "turnip")]);
        let before = site.keys("messages");
        forget_around(&site, path, move || {
            assert!(!other.forget("ana", PLAIN).unwrap().search_pending);
            other.settle(None).unwrap();
        });
        assert_eq!(site.keys("messages"), before[2..], "{path}");
        assert_healthy(&site.open("none"));
    }
}

#[test]
fn erasures_at_once_leave_only_what_none_of_them_erased() {
    let Some(site) = Site::opensearch() else { return };
    remember(&site.open("none"), crates(8));
    let before = site.keys("messages");
    std::thread::scope(|scope| {
        for (id, erased) in ["0", "1", "2", "3"].into_iter().zip(&before) {
            let (site, memory) = (&site, site.open("none"));
            scope.spawn(move || {
                let what = Forget::Message { conversation: "0", id };
                assert!(!memory.forget("ana", what).unwrap().search_pending);
                // Another's feed may be about to take a late write back.
                wait_until("it has gone", || !site.keys("messages").contains(erased));
                memory.settle(None).unwrap();
            });
        }
    });
    assert_eq!(site.keys("messages"), before[4..]);
    assert_healthy(&site.open("none"));
}

#[test]
fn the_second_sweep_finishes_an_erasure_that_overlapped_another_and_then_died() {
    let Some(site) = Site::opensearch() else { return };
    fill(&site);
    let (memory, dying, before) = (site.open("none"), site.store.keywords(), site.keys("messages"));
    let raw = remanent_store::open(site.store.path().to_str().unwrap()).unwrap();
    let (root, debts) =
        (Partition::root(), Collection { name: "search_erasures", tracking: Tracking::None });
    let all = || raw.scan(&root, debts, &KeyRange::default(), Order::Ascending, 9).unwrap();

    // One erasure notes its debt, a sweep takes that as paid, and another erasure runs to its end.
    dying.forget("ana", Forget::Conversation("absent")).unwrap();
    memory.settle(None).unwrap();
    memory.forget("ana", PLAIN).unwrap();
    memory.settle(None).unwrap();
    // The first then erases, and dies before it can touch the note, which grows old.
    let note = all().remove(0);
    dying.forget("ana", SECRET).unwrap();
    let mut debt: Value = serde_json::from_slice(&note.value).unwrap();
    debt["noted"] = 0.into();
    let mut batch = Batch::new(root.clone());
    batch.put(debts, &*note.key, debt.to_string());
    raw.commit(batch).unwrap();

    assert!(site.keys("messages").contains(&before[0]));
    memory.settle(Some("ben")).unwrap();
    assert_eq!((site.keys("messages"), all().len()), (before[2..].into(), 0));
}

#[test]
fn a_credential_that_was_indexed_leaves_the_index_and_a_new_one_never_enters() {
    let Some(site) = Site::opensearch() else { return };
    let distinct_texts = || {
        let messages = site.documents().into_iter().filter(|it| it["shelf"] == "messages");
        HashSet::<_>::from_iter(messages.map(|it| it["terms"].clone())).len()
    };
    let said = |id, password| note(id, &format!("My wifi password is {password}."));
    let mut config = remanent::internal::config(&site.open("none")).clone();
    config.secrets = remanent::Secrets::Keep;
    let keeping = site.store.open(site.options("none", |_| {}).config(config));
    remember(&keeping, [said("masked", "[secret]"), said("old", "hunter22")]);
    assert_eq!(distinct_texts(), 2);

    // Without its version, the store is taken for one of format 1.
    let store = remanent_store::open(site.store.path().to_str().unwrap()).unwrap();
    let mut batch = Batch::new(Partition::root());
    batch.delete(Collection { name: "settings", tracking: Tracking::None }, "format");
    store.commit(batch).unwrap();
    let memory = site.open("none");
    remember(&memory, [said("new", "quince77")]);
    assert_eq!(found_set(&memory, &ask("wifi password")), ["masked", "new", "old"]);
    assert_eq!(distinct_texts(), 1);
}

#[test]
fn a_full_redis_still_forgets_from_the_index() {
    let Some(site) = Site::opensearch() else { return };
    let Some(redis) = RedisServer::start(RedisSetup::default()) else { return };
    let memory = site.options("none", |_| {}).open(redis.url()).unwrap();
    remember(&memory, [note("secret", "quince"), note("plain", "medlar")]);
    assert_eq!(site.keys("messages").len(), 2);

    redis.command::<()>("CONFIG SET maxmemory 1");
    assert_eq!(memory.add([note("more", "sloe")]).unwrap_err().kind(), ErrorKind::StoreFull);
    for what in [SECRET, Forget::All] {
        let forgotten = memory.forget("ana", what).unwrap();
        assert_eq!((forgotten.messages, forgotten.search_pending), (1, false));
    }
    assert_eq!(site.documents(), Vec::<Value>::new());
}
