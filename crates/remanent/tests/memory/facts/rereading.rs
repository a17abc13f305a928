//! Reading messages again, after a worse reader has read them.

use remanent::{Forget, Options, Role};

use super::*;

/// An export by 953b75e, without the message about bees. A person has corrected "peanuts", and
/// added the fact about shopfront.
const MISREAD: &str = include_str!("misread.jsonl");

fn misread(memory: &Memory) {
    memory.import_from(MISREAD.as_bytes(), None).unwrap();
    for word in ["Ghent", "Norvik", "shopfront"] {
        assert!(!is_current(memory, word), "{word}");
    }
}

#[test]
fn wrong_facts_and_supersessions_are_undone_and_what_people_decided_is_kept() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.reading();
    misread(&memory);
    let kept = ["geology", "shellfish", "bees"].map(|word| fact_with(&memory, word).id);
    for _ in 0..2 {
        memory.reconsolidate("ana").unwrap();
        let expected = "Ghent geology Norvik shellfish bees Okafor shopfront ledger Bavaria Munich";
        let current = current(&memory);
        assert_eq!(current.len(), expected.split(' ').count(), "{current:#?}");
        assert!(current.iter().zip(expected.split(' ')).all(|(it, word)| it.contains(word)));
        assert_eq!(["geology", "shellfish", "bees"].map(|word| fact_with(&memory, word).id), kept);
        assert!(profile(&memory).contains("Lives in: Ghent\n"), "{}", profile(&memory));
    }
    assert_healthy(&memory);
}

#[test]
fn without_the_fact_model_nothing_is_removed() {
    let store = Scratch::new();
    let memory = store.keywords();
    misread(&memory);
    let before = all(&memory);
    memory.reconsolidate("ana").unwrap();
    let after = all(&memory);
    assert!(before.iter().all(|old| after.iter().any(|new| new.id == old.id)));
}

#[test]
fn messages_that_came_while_the_fact_model_was_missing_are_read_once_it_is_back() {
    need!(MINILM);
    let (store, empty) = (Scratch::new(), tempfile::tempdir().unwrap());
    let options = Options::new().model("none").background(false);
    let lacking = store.open(options.fact_model(empty.path().to_str().unwrap()));
    remember(
        &lacking,
        [on("2024-01-10", "I live in Ghent."), on("2024-01-11", "been bouldering for six years")],
    );
    assert_eq!(current(&lacking), ["I live in Ghent."]);
    assert!(lacking.check().unwrap().iter().any(|it| it.subject == "facts" && !it.healthy));

    let memory = store.reading();
    remember(&memory, [on("2024-01-12", "Thanks!")]);
    assert_eq!(current(&memory), ["I live in Ghent.", "been bouldering for six years"]);
}

#[test]
fn an_answer_keeps_its_fact_when_its_question_has_aged_out() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.reading();
    let question = on("2024-01-10T23:59Z", "Who is your dentist?").role(Role::Assistant);
    let answer = on("2024-01-11T00:01Z", "Dr Okafor");
    remember(&memory, [question, answer].map(|it| it.conversation("c")));
    memory.forget("ana", Forget::Before(time("2024-01-11"))).unwrap();
    memory.reconsolidate("ana").unwrap();
    assert!(is_current(&memory, "dentist"), "{:?}", current(&memory));
}
