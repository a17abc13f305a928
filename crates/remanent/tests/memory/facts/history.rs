//! Supersession, and looking back.

use remanent::{Cause, FactQuery, FactStatus, NewFact};

use super::*;

#[test]
fn time_said_decides_whatever_the_order_of_arrival() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let store = Scratch::new();
        let memory = store.keywords();
        order.iter().for_each(|&n| remember(&memory, [moves()[n].clone()]));
        let [ghent, lyon, graz] = &all(&memory)[..] else { panic!("{order:?}") };
        for (old, new) in [(ghent, lyon), (lyon, graz)] {
            assert_eq!(old.superseded_by.as_ref(), Some(&new.id), "{order:?}");
            assert_eq!((old.valid_to, old.cause), (Some(new.valid_from), Some(Cause::Changed)));
            assert!(old.superseded_at.is_some());
        }
        assert_eq!((graz.status, graz.valid_to), (FactStatus::Current, None), "{order:?}");
    }
}

#[test]
fn as_of_shows_things_as_they_stood() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, moves());
    let then = |day| list(&memory, FactQuery::new("ana").all(true).as_of(time(day)));
    assert_eq!(then("2024-01-01"), []);
    let [ghent] = &then("2024-02-01")[..] else { panic!() };
    assert_eq!(
        (ghent.status, &ghent.superseded_by, ghent.valid_to),
        (FactStatus::Current, &None, None)
    );
    let statuses: Vec<_> = then("2024-04-01").iter().map(|fact| fact.status).collect();
    assert_eq!(statuses, [FactStatus::Superseded, FactStatus::Current]);
}

#[test]
fn a_return_to_an_earlier_state_starts_a_new_period() {
    for batch in [1, 3] {
        let store = Scratch::new();
        let memory = store.keywords();
        let [ghent, lyon, _] = moves();
        let said = [ghent, lyon, on("2024-05-10", "I live in Ghent.")];
        said.chunks(batch).for_each(|messages| remember(&memory, messages.to_vec()));
        let ends: Vec<_> = all(&memory).iter().map(|fact| fact.valid_to).collect();
        assert_eq!(ends, [Some(time("2024-03-10")), Some(time("2024-05-10")), None]);
    }
}

#[test]
fn a_late_message_does_not_retire_what_was_said_again_since() {
    let store = Scratch::new();
    let memory = store.keywords();
    let [ghent, lyon, _] = moves();
    remember(&memory, [ghent, on("2024-05-10", "I live in Ghent.")]);
    remember(&memory, [lyon]);
    assert_eq!(current(&memory), ["I live in Ghent."]);
    assert_eq!(fact_with(&memory, "Lyon").valid_to, Some(time("2024-05-10")));
}

#[test]
fn an_undone_supersession_stays_undone() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, moves().into_iter().take(2));
    let restored = memory.restore_fact("ana", &fact_with(&memory, "Ghent").id).unwrap();
    assert_eq!((restored.status, restored.cause), (FactStatus::Current, None));
    memory.reconsolidate("ana").unwrap();
    assert_eq!(current(&memory), ["I live in Ghent.", "I moved to Lyon."]);
    assert!(profile(&memory).contains("Ghent"));
}

#[test]
fn a_fact_lapses_at_its_time_and_can_be_restored() {
    let store = Scratch::new();
    let memory = store.keywords();
    let new = NewFact::new("ana", "Is on crutches").time(time("2024-01-10"));
    let fact = memory.add_fact(&new.expires_at(time("2024-02-10"))).unwrap();
    assert_eq!((fact.cause, fact.valid_to), (Some(Cause::Expired), Some(time("2024-02-10"))));
    assert_eq!(current(&memory), [""; 0]);
    assert_eq!(list(&memory, FactQuery::new("ana").as_of(time("2024-02-01"))).len(), 1);
    memory.restore_fact("ana", &fact.id).unwrap();
    assert_eq!(current(&memory), ["Is on crutches"]);

    let stillborn = NewFact::new("ana", "Is away").expires_at(time("2001-01-01"));
    let fact = memory.add_fact(&stillborn).unwrap();
    assert_eq!(fact.valid_to, Some(fact.valid_from));
}

#[test]
fn a_change_that_turns_out_to_have_been_told_earlier_ends_the_old_fact_earlier() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, moves().into_iter().take(2));
    remember(&memory, [on("2024-02-10", "I moved to Lyon.")]);
    assert_eq!(fact_with(&memory, "Ghent").valid_to, Some(time("2024-02-10")));

    remember(&memory, [on("2024-02-10", "I moved to Lyon. Thanks!")]);
    assert_eq!(fact_with(&memory, "Ghent").valid_to, Some(time("2024-02-10")));
    remember(&memory, [on("2024-02-10", "Thanks!")]);
    assert_eq!(fact_with(&memory, "Ghent").valid_to, Some(time("2024-03-10")));
}

#[test]
fn a_change_of_heart_leaves_one_current_fact_and_the_old_one_as_history() {
    need!(MINILM);
    for model in ["none", MINILM] {
        let store = Scratch::new();
        let memory = store.with_model(model);
        remember(&memory, [on("2024-01-10", "I love swimming.")]);
        remember(&memory, [on("2024-03-10", "I really hate swimming these days.")]);
        let [old, new] = &all(&memory)[..] else { panic!("{:?}", all(&memory)) };
        assert_eq!(current(&memory), ["I really hate swimming these days."]);
        assert_eq!((&*old.text, old.cause), ("I love swimming.", Some(Cause::Changed)));
        assert_eq!(old.superseded_by.as_ref(), Some(&new.id));
    }
}

#[test]
fn two_roles_at_one_place_both_stand() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let said = ["Tove is a teacher at Birch School.", "Tove leads Birch School's choir."];
    remember(&memory, [on("2024-01-10", said[0])]);
    remember(&memory, [on("2024-03-10", said[1])]);
    assert_eq!(current(&memory), said);
}

#[test]
fn a_list_is_not_retired_when_one_thing_in_it_changes() {
    need!(MINILM);
    for model in ["none", MINILM] {
        let store = Scratch::new();
        let memory = store.with_model(model);
        let note = NewFact::new("ana", "I keep hens, I play the viola and I live in Ghent.");
        memory.add_fact(&note.time(time("2024-01-01"))).unwrap();
        remember(&memory, [on("2024-01-10", "I'm allergic to latex and sesame.")]);
        remember(&memory, [on("2024-03-10", "I moved to Lyon.")]);
        remember(&memory, [on("2024-05-10", "I'm not allergic to sesame any more.")]);
        let current = current(&memory);
        for word in ["hens", "latex", "Lyon", "not allergic"] {
            assert!(current.iter().any(|fact| fact.contains(word)), "{model}: {current:?}");
        }
    }
}
