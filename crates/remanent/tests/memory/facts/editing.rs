//! Adding and correcting facts by hand.

use std::thread;

use remanent::{Cause, ErrorKind, FactEdit, FactQuery, NewFact};

use super::*;

#[test]
fn an_edit_keeps_the_id_and_the_old_wording_and_outlasts_a_rebuild() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [on("2024-01-10", "I have a dog called Rufsu.")]);
    let id = fact_with(&memory, "dog").id;
    let edited =
        memory.edit_fact("ana", &id, &FactEdit::new().text("Has a dog called Rufus")).unwrap();
    assert_eq!((&edited.id, edited.sources.len()), (&id, 1));

    memory.reconsolidate("ana").unwrap();
    assert_eq!(current(&memory), ["Has a dog called Rufus"]);
    assert_eq!(list(&memory, FactQuery::new("ana").as_of(time("2024-02-01"))).len(), 1);
    let old = fact_with(&memory, "Rufsu");
    assert_eq!((old.cause, old.superseded_by), (Some(Cause::Edited), Some(id.clone())));

    assert_eq!(memory.restore_fact("ana", &old.id).unwrap().id, id);
    assert_eq!(current(&memory), ["I have a dog called Rufsu."]);
}

#[test]
fn a_caller_can_name_the_fact_that_a_new_one_replaces() {
    let store = Scratch::new();
    let memory = store.keywords();
    let old =
        memory.add_fact(&NewFact::new("ana", "Takes the early ferry").subject("Tom")).unwrap();
    let new =
        memory.add_fact(&NewFact::new("ana", "Cycles over the bridge").replaces(&old.id)).unwrap();
    let old = fact_with(&memory, "ferry");
    assert_eq!((old.cause, old.superseded_by), (Some(Cause::Replaced), Some(new.id)));
    assert_eq!(new.subject, "Tom");
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let store = Scratch::new();
    let memory = store.keywords();
    let bens = memory.add_fact(&NewFact::new("ben", "Keeps hens")).unwrap();
    assert_refused(memory.add_fact(&NewFact::new("ana", " ")), "`text`");
    assert_refused(memory.add_fact(&NewFact::new("", "Keeps hens")), "`user`");
    assert_refused(memory.add_fact(&NewFact::new("ana", "x".repeat(2 << 20))), "text_bytes");
    assert_refused(memory.edit_fact("ben", &bens.id, &FactEdit::new().text("")), "`text`");
    for id in [&*bens.id, "nonsense"] {
        let errors = [
            memory.edit_fact("ana", id, &FactEdit::new().text("Keeps geese")),
            memory.restore_fact("ana", id),
            memory.add_fact(&NewFact::new("ana", "Keeps geese").replaces(id)),
        ];
        assert!(errors.iter().all(|it| it.as_ref().unwrap_err().kind() == ErrorKind::NotFound));
    }
    assert_eq!(list(&memory, FactQuery::new("ben").all(true)), [bens]);
    assert_eq!(all(&memory), []);
}

#[test]
fn writers_in_several_processes_lose_and_double_nothing() {
    let store = Scratch::new();
    drop(store.keywords());
    thread::scope(|scope| {
        for n in 0..6 {
            let store = &store;
            scope.spawn(move || {
                let memory = store.keywords();
                memory.add_fact(&NewFact::new("ana", format!("Crate {n} holds vase {n}"))).unwrap();
                remember(&memory, [note(&n.to_string(), "I keep chickens.")]);
            });
        }
    });
    let memory = store.keywords();
    assert_eq!((current(&memory).len(), fact_with(&memory, "chickens").sources.len()), (7, 6));
}

#[test]
fn the_profile_drops_a_fact_as_it_expires() {
    let store = Scratch::new();
    let memory = store.keywords();
    for (text, end) in
        [("I'm allergic to latex.", "2990-01-01"), ("I'm allergic to dust.", "2995-01-01")]
    {
        memory.add_fact(&NewFact::new("ana", text).expires_at(time(end))).unwrap();
    }
    memory.settle(None).unwrap();
    let on_day = |day| {
        let listing = FactQuery::new("ana").kinds([remanent::FactKind::Insight]);
        list(&memory, listing.as_of(time(day))).into_iter().map(|it| it.text).collect::<Vec<_>>()
    };
    assert_eq!(on_day("2989-01-01"), ["Allergies: latex, dust"]);
    assert_eq!(on_day("2991-01-01"), ["Allergies: dust"]);
    assert_eq!(on_day("2996-01-01"), [""; 0]);
}

#[test]
fn an_insight_cannot_be_named_as_replaced() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, moves());
    let insight = memory.profile("ana").unwrap().remove(0);
    let new = NewFact::new("ana", "Keeps hens").replaces(insight.id);
    assert_refused(memory.add_fact(&new), "`replaces`");
}
