//! How messages come by their vectors.

use std::sync::Arc;

use parking_lot::Mutex;
use remanent::{NoticeKind, Options, Stage};
use serde_json::json;

use crate::support::*;

const PUPPY: &str = "Our beagle puppy chewed through another slipper.";
/// It shares no word with the answer.
const PET: &str = "Do I own a dog?";

#[test]
fn a_recall_straight_after_a_write_finds_it_by_meaning() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    remember(&memory, filler(8));
    memory.recall(&ask(PET)).unwrap();
    store.keywords().add([note("puppy", PUPPY)]).unwrap();

    let recalled = memory.recall(&ask(PET)).unwrap();
    assert_eq!((&*recalled.hits[0].id, notices(&recalled)), ("puppy", vec![]));
}

#[test]
fn a_backlog_is_found_by_its_words_and_reported_until_it_is_settled() {
    need!(MINILM);
    let store = Scratch::new();
    let reports = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&reports);
    let memory = store.open(Options::new().background(false).on_progress(move |progress| {
        log.lock().push((progress.stage, progress.done, progress.total));
    }));
    memory.add(filler(40).into_iter().chain([note("puppy", PUPPY)])).unwrap();

    let waiting = memory.recall(&ask("beagle")).unwrap();
    assert_eq!((&*waiting.hits[0].id, notices(&waiting)), ("puppy", vec![NoticeKind::Unembedded]));

    assert_eq!(memory.settle(Some("ana")).unwrap(), []);
    let settled = memory.recall(&ask(PET)).unwrap();
    assert_eq!((&*settled.hits[0].id, notices(&settled)), ("puppy", vec![]));
    reports.lock().retain(|&(stage, ..)| stage == Stage::Embedding);
    assert!(reports.lock().is_sorted_by_key(|&(_, done, _)| done));
    assert_eq!(reports.lock().last(), Some(&(Stage::Embedding, 41, Some(41))));
}

#[test]
fn the_worker_embeds_what_was_left_what_it_adds_and_what_others_add() {
    need!(MINILM);
    let store = Scratch::new();
    let other = store.keywords();
    other.add(filler(40)).unwrap();
    let memory = store.open(Options::new());
    let embedded = || ailments(&memory).is_empty();

    wait_until("the backlog is embedded", embedded);
    memory.add([note("puppy", PUPPY)]).unwrap();
    wait_until("its own message is embedded", embedded);
    other.tenant("other").unwrap().add([note("m", "hello")]).unwrap();
    wait_until("another's message is embedded", embedded);
    assert_eq!(best(&memory, PET), "puppy");
}

#[test]
fn only_a_new_text_needs_new_vectors() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let call = note("call", "").parts(vec![json!({"type": "tool-call"})]);
    remember(&memory, filler(8).into_iter().chain([note("m", PUPPY), call]));
    memory.add([note("m", PUPPY).agent("vet")]).unwrap();
    assert_healthy(&memory);
    assert_eq!(best(&memory, PET), "m");

    let kitten = note("kitten", "Our kitten sleeps in the laundry basket.").conversation("other");
    memory.add([note("m", "The mortgage rate was fixed for five years."), kitten]).unwrap();
    assert!(ailments(&memory)[0].starts_with("2 messages not yet embedded"));
    memory.settle(None).unwrap();
    assert_eq!([best(&memory, "Any pets?"), best(&memory, "home loan")], ["kitten", "m"]);
}

#[test]
fn any_number_of_threads_can_be_asked_for() {
    need!(MINILM);
    for threads in [0, 1, usize::MAX] {
        let store = Scratch::new();
        let memory = store.open(Options::new().background(false).threads(threads));
        remember(&memory, filler(4).into_iter().chain([note("puppy", PUPPY)]));
        assert_eq!(best(&memory, PET), "puppy", "{threads} threads");
    }
}
