//! Going without a model, and changing it.

use std::thread;

use remanent::{ErrorKind, Memory, NoticeKind, Options};

use crate::support::*;

/// Too many to be embedded on the spot.
fn fill(memory: &Memory) {
    remember(memory, filler(40).into_iter().chain([note("canoe", "I paddle my canoe at dawn.")]));
}

fn model_of(memory: &Memory) -> String {
    let mut checks = memory.check().unwrap().into_iter();
    checks.find(|check| check.subject == "model").unwrap().detail
}

#[test]
fn without_a_model_keywords_work_and_every_call_says_so() {
    let empty = tempfile::tempdir().unwrap();
    for (model, is_a_fault) in [("none", false), (empty.path().to_str().unwrap(), true)] {
        let store = Scratch::new();
        let memory = store.open(Options::new().model(model));
        fill(&memory);

        let recalled = memory.recall(&ask("Where are the canoes?")).unwrap();
        assert_eq!(recalled.hits[0].id, "canoe");
        assert_eq!(notices(&recalled), [NoticeKind::KeywordsOnly]);
        assert_eq!(memory.settle(None).unwrap(), recalled.notices);
        assert_eq!(memory.reindex().unwrap_err().kind(), ErrorKind::Model);
        assert_eq!(ailments(&memory).len(), usize::from(is_a_fault));
    }
}

#[test]
fn another_model_is_noticed_never_compared_and_mended_by_reindex() {
    need!(MINILM, E5);
    let store = Scratch::new();
    fill(&store.with_model(MINILM));
    fill(&store.with_model(MINILM).tenant("other").unwrap());

    // Both have 384 dimensions, so only the fingerprint tells them apart.
    let memory = store.with_model(E5);
    let query = ask("canoe and umbrella").explain(true);
    let recalled = memory.recall(&query).unwrap();
    assert_eq!(notices(&recalled), [NoticeKind::ModelChanged]);
    let by_words = store.keywords().recall(&query).unwrap();
    assert_eq!(recalled.hits, by_words.hits);
    assert!(ailments(&memory)[0].starts_with("82 messages embedded by another model"));

    let done = memory.reindex().unwrap();
    assert_eq!((&*done.model, done.messages, done.embedded), (E5, 82, 82));
    let mended = memory.recall(&ask("Which boat do I have?")).unwrap();
    assert_eq!((&*mended.hits[0].id, notices(&mended)), ("canoe", vec![]));
    assert_healthy(&memory);
    assert_eq!(memory.reindex().unwrap().embedded, 0);
}

#[test]
fn a_store_remembers_its_model() {
    need!(MINILM, E5);
    let store = Scratch::new();
    let unspecified = || store.open(Options::new().background(false));
    remember(&store.with_model(E5), filler(2));
    assert!(model_of(&unspecified()).starts_with(E5));
    assert_healthy(&unspecified());

    store.with_model(MINILM).reindex().unwrap();
    assert!(model_of(&unspecified()).starts_with(MINILM));
}

#[test]
fn only_the_stores_model_writes_vectors() {
    need!(MINILM, E5);
    let store = Scratch::new();
    let (own, stranger) = (store.with_model(MINILM), store.with_model(E5));
    remember(&own, filler(2));
    stranger.add([note("late", "I paddle my canoe at dawn.")]).unwrap();

    let said: Vec<_> = stranger.settle(None).unwrap().iter().map(|notice| notice.kind).collect();
    assert_eq!(said, [NoticeKind::ModelChanged]);
    own.settle(None).unwrap();
    assert_healthy(&own);
}

#[test]
fn a_process_still_on_the_old_model_does_not_undo_a_reindex() {
    need!(MINILM, E5);
    let store = Scratch::new();
    let (old, new) = (store.with_model(MINILM), store.with_model(E5));
    for tenant in ["default", "x", "y"] {
        fill(&old.tenant(tenant).unwrap());
    }
    thread::scope(|scope| {
        let reindex = scope.spawn(|| new.reindex().unwrap());
        while !reindex.is_finished() {
            old.tenant("y").unwrap().settle(None).unwrap();
            thread::yield_now();
        }
    });
    assert_healthy(&new);
}
