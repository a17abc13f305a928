//! What is forgotten is gone.

use std::thread;

use remanent::{Forget, Memory, MessageQuery, NewMessage, Options};
use serde_json::json;

use crate::conversations::fact_texts;
use crate::support::*;

const SECRETS: [&str; 7] = [
    "zanzibarite",
    "quillfeather",
    "convomarker",
    "idmarker",
    "namemarker",
    "partmarker",
    "metamarker",
];
const ONE: Forget<'_> = Forget::Message { conversation: "convomarker", id: "idmarker" };
const EACH_WAY: [Forget<'_>; 3] = [ONE, Forget::Conversation("convomarker"), Forget::All];

fn secret(text: &str) -> NewMessage {
    note("idmarker", text)
        .conversation("convomarker")
        .name("namemarker")
        .parts(vec![json!({"type": "file", "name": "partmarker"})])
        .metadata(json!({"key": "metamarker"}).as_object().unwrap().clone())
}

#[track_caller]
fn assert_no_trace(memory: &Memory) {
    let recalled = memory.recall(&ask(&SECRETS.join(" ")).limit(100)).unwrap();
    let seen = format!("{recalled:?} {:?} {}", messages(memory, "ana"), exported(memory, None));
    for word in SECRETS {
        assert!(!seen.contains(word), "{word}");
    }
}

#[test]
fn no_word_survives_in_a_recall_an_export_or_a_file() {
    for what in EACH_WAY {
        let store = Scratch::new();
        let (memory, other) = (store.keywords(), store.keywords());
        memory.add(filler(20).into_iter().chain([NewMessage::new("ben", "bystander")])).unwrap();
        // An earlier wording must go too, and so must the overflow pages of a long one.
        memory.add([secret("quillfeather")]).unwrap();
        memory.add([secret(&"zanzibarite ".repeat(2000))]).unwrap();
        assert_eq!([best(&memory, "zanzibarite"), best(&other, "zanzibarite")], ["idmarker"; 2]);

        let erased = memory.forget("ana", what).unwrap().messages;
        assert_eq!(erased, if what == Forget::All { 21 } else { 1 });
        assert_eq!(messages(&other, "ana").len() as u64, 21 - erased);
        assert_no_trace(&memory);
        assert_no_trace(&other);
        drop((memory, other));
        assert!(store.holds("bystander"));
        for word in SECRETS {
            assert!(!store.holds(word), "{word} after {what:?}");
        }
    }
}

#[test]
fn forgetting_a_user_takes_their_id_and_nobody_elses_messages_or_facts() {
    let store = Scratch::new();
    let memory = store.keywords();
    let said = ["I keep hens.", "I play the viola.", "I live in Ghent."];
    let three = |user| said.map(|text| NewMessage::new(user, text));
    remember(&memory, three("usermarker").into_iter().chain(three("ben")));

    let forgotten = memory.forget("usermarker", Forget::All).unwrap();
    assert_eq!((forgotten.messages, forgotten.facts), (3, 3));
    assert_refused(memory.forget("", Forget::All), "`user`");
    assert_eq!(texts(&memory, "ben"), said);
    assert_eq!(fact_texts(&memory, "ben"), said);
    drop(memory);
    assert!(!store.holds("usermarker"));
}

#[test]
fn forgetting_what_is_not_there_stores_nothing() {
    let store = Scratch::new();
    let memory = store.keywords();
    memory.add([note("idmarker", "kept")]).unwrap();
    for what in EACH_WAY {
        assert_eq!(memory.forget("usermarker", what).unwrap().messages, 0);
    }
    assert_eq!(memory.forget("ana", ONE).unwrap().messages, 0);
    assert_eq!(texts(&memory, "ana"), ["kept"]);
    drop(memory);
    assert!(!store.holds("usermarker"));
}

#[test]
fn a_conversation_of_many_pages_goes_whole_and_its_ids_are_free_again() {
    let store = Scratch::new();
    let memory = store.keywords();
    let turn = |n: usize| note(&n.to_string(), "chatter").conversation("long");
    memory.add((0..1100).map(turn).chain([note("kept", "kept")])).unwrap();

    assert_eq!(memory.forget("ana", Forget::Conversation("long")).unwrap().messages, 1100);
    assert!(listed(&memory, MessageQuery::new("ana").conversation("long")).is_empty());
    memory.add([turn(0)]).unwrap();
    assert_eq!(texts(&memory, "ana"), ["kept", "chatter"]);
}

#[test]
fn an_embedding_under_way_brings_nothing_back() {
    need!(MINILM, E5);
    let store = Scratch::new();
    let (embedder, eraser) = (store.open(Options::new()), store.with_model(E5));
    remember(&embedder, [NewMessage::new("ben", "bystander")]);
    let text = format!("zanzibarite {}", padding(4000));
    for what in EACH_WAY.into_iter().cycle().take(9) {
        embedder.add([secret(&text)]).unwrap();
        thread::scope(|scope| {
            scope.spawn(|| embedder.settle(None).unwrap());
            assert_eq!(eraser.forget("ana", what).unwrap().messages, 1);
        });
        assert_no_trace(&embedder);
        // The eraser's model made no vectors, so its check counts every one that is left: Ben's.
        assert!(ailments(&eraser)[0].starts_with("1 message embedded by another model"));
    }
    drop((embedder, eraser));
    assert!(!store.holds("zanzibarite"));
}
