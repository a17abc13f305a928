//! Threads and handles at work on one user at once.

use std::collections::BTreeSet;
use std::sync::Barrier;
use std::thread;

use remanent::{Forget, MessageQuery, NewFact, NewMessage, Options, Time};

use crate::conversations::fact_texts;
use crate::support::*;

#[test]
fn parallel_writes_are_all_recalled_at_once_and_all_there_after_a_restart() {
    let store = Scratch::new();
    let handles = [store.keywords(), store.keywords()];
    let text = |n| format!("Peg {n} has key{n}");
    thread::scope(|scope| {
        for n in 0..20 {
            let (writer, reader) = (&handles[n % 2], &handles[n / 2 % 2]);
            scope.spawn(move || {
                let ids = writer.add([NewMessage::new("ana", text(n))]).unwrap();
                assert!(found(reader, &ask(&format!("key{n}"))).contains(&ids[0]));
            });
        }
    });
    drop(handles);
    let stored = texts(&store.keywords(), "ana");
    assert_eq!(stored.len(), 20);
    assert_eq!(BTreeSet::from_iter(stored), (0..20).map(text).collect());
}

#[test]
fn parallel_facts_that_differ_in_a_number_are_all_there_after_a_restart() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let text = |n| format!("Peg {n} carries coat {n}");
    thread::scope(|scope| {
        for new in (1..=20).map(|n| NewFact::new("ana", text(n))) {
            let memory = &memory;
            scope.spawn(move || memory.add_fact(&new).unwrap());
        }
    });
    drop(memory);
    let stored = fact_texts(&store.keywords(), "ana");
    assert_eq!(stored.len(), 20);
    assert_eq!(BTreeSet::from_iter(stored), (1..=20).map(text).collect());
}

#[test]
fn parallel_messages_that_differ_in_a_number_each_give_a_fact() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let text = |n| format!("Bin {n} holds reel {n}");
    thread::scope(|scope| {
        for new in (1..=20).map(|n| NewMessage::new("ana", text(n))) {
            let memory = &memory;
            scope.spawn(move || remember(memory, [new]));
        }
    });
    drop(memory);
    let stored = fact_texts(&store.keywords(), "ana");
    assert_eq!(stored.len(), 20, "{stored:?}");
    assert_eq!(BTreeSet::from_iter(stored), (1..=20).map(text).collect());
}

#[test]
fn writers_of_one_id_leave_one_message() {
    let store = Scratch::new();
    let handles = [store.keywords(), store.keywords()];
    thread::scope(|scope| {
        for writer in 0..4 {
            let memory = &handles[writer % 2];
            scope.spawn(move || {
                for day in 1..=10 {
                    let said = time(&format!("2024-0{}-{day:02}", writer + 1));
                    memory.add([note("m", "contested").time(said)]).unwrap();
                    assert!(found(memory, &ask("contested")).len() <= 1);
                }
            });
        }
    });
    for memory in &handles {
        assert_eq!(texts(memory, "ana"), ["contested"]);
        assert_eq!(listed(memory, MessageQuery::new("ana").conversation("default")).len(), 1);
        assert_eq!(found(memory, &ask("contested")), ["m"]);
    }
}

#[test]
fn two_calls_that_each_change_half_of_a_pair_do_not_mix() {
    let store = Scratch::new();
    let handles = [(store.keywords(), "left"), (store.keywords(), "right")];
    let start = Barrier::new(2);
    for _ in 0..30 {
        handles[0].0.add([note("1", "left"), note("2", "right")]).unwrap();
        thread::scope(|scope| {
            for (memory, text) in &handles {
                scope.spawn(|| {
                    start.wait();
                    memory.add([note("1", text), note("2", text)]).unwrap();
                });
            }
        });
        let pair = texts(&handles[0].0, "ana");
        assert_eq!(pair[0], pair[1]);
    }
}

#[test]
fn a_write_beside_an_erasure_is_kept_whole_or_not_at_all() {
    let store = Scratch::new();
    let (writer, eraser) = (store.keywords(), store.keywords());
    for what in [Forget::All, Forget::Conversation("default")].into_iter().cycle().take(20) {
        writer.add([note("1", "pair"), note("2", "old")]).unwrap();
        thread::scope(|scope| {
            scope.spawn(|| eraser.forget("ana", what).unwrap());
            writer.add([note("1", "pair"), note("2", "pair")]).unwrap();
        });
        let left = texts(&writer, "ana");
        assert!(left.is_empty() || left == ["pair"; 2], "{left:?}");
        assert_eq!(found(&eraser, &ask("pair")).len(), left.len());
    }
}

#[test]
fn a_streaming_reply_neither_holds_an_erasure_off_nor_is_half_erased() {
    let store = Scratch::new();
    let (writer, eraser) = (store.keywords(), store.keywords());
    let ways =
        [Forget::Conversation("default"), Forget::Message { conversation: "default", id: "m" }];
    thread::scope(|scope| {
        let erasures = scope.spawn(|| {
            for what in ways.into_iter().cycle().take(40) {
                wait_until("there is a reply", || !messages(&eraser, "ana").is_empty());
                assert_eq!(eraser.forget("ana", what).unwrap().messages, 1);
            }
        });
        for n in (0..).take_while(|_| !erasures.is_finished()) {
            let mut reply = note("m", &format!("reply {n}"));
            reply.time = Time::from_unix_micros(n, 0).filter(|_| n % 5 == 0);
            writer.add([reply]).unwrap();
        }
    });
    // A message that had lost its id's record would now be there twice.
    writer.add([note("m", "final")]).unwrap();
    assert_eq!(texts(&eraser, "ana"), ["final"]);
}

#[test]
fn everything_at_once_ends_with_the_right_messages_and_vectors() {
    need!(MINILM);
    let store = Scratch::new();
    let handles = [store.open(Options::new()), store.open(Options::new().index_bytes(0))];
    let work = |worker: usize| {
        let (memory, other) = (&handles[worker % 2], &handles[1 - worker % 2]);
        let conversation = format!("c{worker}");
        let own = |text: &str| found(other, &ask(text).conversation(&conversation));
        for round in 0..8 {
            let say = |id, text| note(id, text).conversation(&conversation);
            memory.add([say("kept", "A sack of gravel"), say("gone", "A tin of varnish")]).unwrap();
            assert_eq!(own("varnish").len(), 2);
            memory.add([say("kept", "A violin concerto")]).unwrap();
            let gone = Forget::Message { conversation: &conversation, id: "gone" };
            assert_eq!(memory.forget("ana", gone).unwrap().messages, 1);
            assert_eq!(own("violin varnish"), ["kept"], "round {round}");
        }
    };
    thread::scope(|scope| {
        let workers = [0, 1, 2].map(|worker| scope.spawn(move || work(worker)));
        while !workers.iter().all(|worker| worker.is_finished()) {
            handles[0].reindex().unwrap();
            handles[1].settle(None).unwrap();
        }
    });

    handles[0].settle(None).unwrap();
    assert_healthy(&handles[1]);
    assert_eq!(texts(&handles[1], "ana"), ["A violin concerto"; 3]);
    // Had an old text's vector stayed, its message would be less relevant than the others.
    let hits = store.with_model(MINILM).recall(&ask("classical music")).unwrap().hits;
    assert!(hits.iter().all(|hit| (hit.relevance - hits[0].relevance).abs() < 1e-4), "{hits:?}");
}
