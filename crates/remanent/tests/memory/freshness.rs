//! A loaded index answers as the store stands now, whoever changed it.

use remanent::{Forget, Memory, NewMessage, NoticeKind, Options, Query};

use crate::support::*;

#[test]
fn another_handle_sees_each_change_in_its_very_next_recall() {
    let store = Scratch::new();
    check_freshness(&store.keywords(), &store.keywords());
}

pub fn check_freshness(writer: &Memory, reader: &Memory) {
    let seen = || found_set(reader, &ask("quince medlar"));
    assert!(seen().is_empty());

    writer.add([note("a", "quince").conversation("1")]).unwrap();
    assert_eq!(seen(), ["a"]);
    writer.add([note("b", "medlar").conversation("2")]).unwrap();
    assert_eq!(seen(), ["a", "b"]);
    writer.add([note("a", "turnip").conversation("1")]).unwrap();
    assert_eq!(seen(), ["b"]);
    writer.forget("ana", Forget::Conversation("2")).unwrap();
    assert!(seen().is_empty());

    // The user's versions start again, below the one that the reader has.
    writer.forget("ana", Forget::All).unwrap();
    writer.add([note("c", "quince")]).unwrap();
    assert_eq!(seen(), ["c"]);
    writer.forget("ana", Forget::All).unwrap();
    assert_eq!(notices(&reader.recall(&ask("quince")).unwrap()), [NoticeKind::NoMessages]);
}

#[test]
fn a_reader_that_missed_more_than_the_log_holds_catches_up() {
    let store = Scratch::new();
    let (writer, reader) = (store.keywords(), store.keywords());
    writer.add([note("m", "quince")]).unwrap();
    assert_eq!(best(&reader, "quince"), "m");

    writer.add([note("m", "medlar")]).unwrap();
    writer.add((0..10_000).map(|n| note(&n.to_string(), &format!("crate{n}")))).unwrap();
    let answers = ["quince", "medlar", "crate9999"].map(|text| best(&reader, text));
    assert_eq!(answers, ["", "m", "9999"]);
}

#[test]
fn an_index_that_followed_along_scores_as_one_loaded_afresh() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let query = ask("Which instrument do I play?").now(time("2024-01-01"));
    let reply = "I have been practising the trombone for a wedding in the spring";
    remember(&memory, filler(8));
    for (end, _) in reply.match_indices(' ') {
        memory.add([note("reply", &reply[..end])]).unwrap();
        memory.recall(&query).unwrap();
        if end % 2 == 0 {
            memory.settle(None).unwrap();
        }
    }
    memory.settle(None).unwrap();

    let followed = memory.recall(&query).unwrap().hits;
    let afresh = store.with_model(MINILM).recall(&query).unwrap().hits;
    assert_eq!((followed.len(), &*followed[0].id), (afresh.len(), "reply"));
    for (a, b) in followed.iter().zip(&afresh) {
        assert!(a.id == b.id && (a.score - b.score).abs() < 1e-3, "{a:?} and {b:?}");
    }
}

#[test]
fn a_budget_too_small_for_any_index_changes_no_answer() {
    let store = Scratch::new();
    let memory = store.open(Options::new().model("none").index_bytes(0));
    for round in 1..=3 {
        for user in ["ana", "ben", "cy"] {
            memory.add([NewMessage::new(user, format!("{user} planted leeks"))]).unwrap();
            let hits = memory.recall(&Query::new(user, "leeks")).unwrap().hits;
            assert_eq!(hits.len(), round);
            assert!(hits.iter().all(|hit| hit.text.starts_with(user)));
        }
    }
}
