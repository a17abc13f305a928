//! One damaged message harms no other, and can be got rid of.

use remanent::{ErrorKind, FactQuery, Forget, HistoryQuery, Memory, NoticeKind, WindowQuery};
use remanent_store::{Batch, Collection, KeyRange, Order, Partition, Tracking};

use crate::conversations::{fact_texts, ids};
use crate::support::*;

const BAD: Forget<'_> = Forget::Message { conversation: "default", id: "bad" };

/// Stores three messages, and cuts the last byte off the record of the middle one.
fn fill_and_damage(store: &Scratch, memory: &Memory) {
    let said =
        [("first", "The kiln is hot."), ("bad", "I live in Zwolle."), ("last", "A cold kiln.")];
    remember(memory, said.map(|(id, text)| note(id, text)));
    assert_eq!(best(memory, "Zwolle"), "bad");

    let raw = remanent_store::open(store.path().to_str().unwrap()).unwrap();
    let ana = Partition::user("default", "ana");
    let messages = Collection { name: "messages", tracking: Tracking::Logged };
    let records = raw.scan(&ana, messages, &KeyRange::default(), Order::Ascending, 3).unwrap();
    let mut batch = Batch::new(ana);
    batch.put(messages, &*records[1].key, records[1].value.split_last().unwrap().1);
    raw.commit(batch).unwrap();
}

#[test]
fn every_read_passes_over_it() {
    let store = Scratch::new();
    let warm = store.keywords();
    fill_and_damage(&store, &warm);
    for memory in [warm, store.keywords()] {
        assert_eq!(found_set(&memory, &ask("kiln Zwolle")), ["first", "last"]);
        assert!(notices(&memory.recall(&ask("kiln")).unwrap()).contains(&NoticeKind::Damaged));
        assert_eq!(ids(&messages(&memory, "ana")), "first last");
        assert_eq!(
            ids(&memory.history(&HistoryQuery::new("ana", "default")).unwrap()),
            "first last"
        );
        let turns =
            memory.window(&WindowQuery::new("ana", "default").last(1).summary(true)).unwrap();
        assert_eq!((&*ids(&turns.messages), turns.notices[0].kind), ("last", NoticeKind::Damaged));
        assert!(ailments(&memory)[0].starts_with("1 message cannot be read"));
        // A backup must not pass for whole.
        assert_eq!(memory.export(None, Vec::new()).unwrap_err().kind(), ErrorKind::Store);
    }
}

#[test]
fn a_reindex_passes_over_it() {
    need!(MINILM, E5);
    let store = Scratch::new();
    fill_and_damage(&store, &store.with_model(MINILM));
    let memory = store.with_model(E5);
    let done = memory.reindex().unwrap();
    assert_eq!((done.messages, done.embedded), (3, 2));
    assert!(done.notices[0].message.contains("1 damaged message"));
    assert_eq!(memory.recall(&ask("kiln")).unwrap().notices, done.notices);
}

#[test]
fn it_can_be_forgotten_in_every_way() {
    for what in [Some(BAD), Some(Forget::Conversation("default")), Some(Forget::All), None] {
        let store = Scratch::new();
        let memory = store.keywords();
        fill_and_damage(&store, &memory);
        let facts = memory.facts(&FactQuery::new("ana")).unwrap().items;
        let fact = facts.iter().find(|fact| fact.text.contains("Zwolle")).unwrap();
        memory.forget("ana", what.unwrap_or(Forget::Fact(&fact.id))).unwrap();

        assert!(!notices(&memory.recall(&ask("kiln")).unwrap()).contains(&NoticeKind::Damaged));
        assert_healthy(&memory);
        drop(memory);
        assert!(!store.holds("Zwolle"), "{what:?}");
    }
}

#[test]
fn writing_it_again_mends_it_in_its_place() {
    let store = Scratch::new();
    let memory = store.keywords();
    fill_and_damage(&store, &memory);
    memory.recall(&ask("kiln")).unwrap();
    remember(&memory, [note("bad", "I live in Delft.")]);

    assert_eq!(ids(&messages(&memory, "ana")), "first bad last");
    assert_eq!(notices(&memory.recall(&ask("Delft")).unwrap()), [NoticeKind::KeywordsOnly]);
    let facts = fact_texts(&memory, "ana").concat();
    assert!(facts.contains("Delft") && !facts.contains("Zwolle"), "{facts}");
    assert_healthy(&memory);
}
