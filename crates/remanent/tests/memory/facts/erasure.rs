//! Forgetting reaches everything that was made from the words.

use remanent::{FactEdit, Forget, NewFact};
use serde_json::json;

use super::*;

fn message(day: &str) -> Forget<'_> {
    Forget::Message { conversation: day, id: day }
}

/// Also after everything has been read again.
#[track_caller]
fn assert_gone(store: &Scratch, memory: Memory, word: &str) {
    assert!(!exported(&memory, None).contains(word));
    memory.reconsolidate("ana").unwrap();
    let recalled = memory.recall(&ask(word)).unwrap();
    assert!(!format!("{recalled:?}{}", exported(&memory, None)).contains(word));
    drop(memory);
    assert!(!store.holds(word));
}

#[test]
fn forgetting_a_message_erases_its_fact_and_restores_the_one_before() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, moves().into_iter().take(2));
    let forgotten = memory.forget("ana", message("2024-03-10")).unwrap();
    assert_eq!((forgotten.messages, forgotten.facts), (1, 1));
    assert_eq!(current(&memory), ["I live in Ghent."]);
    memory.settle(None).unwrap();
    assert_eq!(profile(&memory), "Lives in: Ghent\n");
    assert_gone(&store, memory, "Lyon");
}

#[test]
fn forgetting_the_middle_of_a_history_joins_its_ends() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, moves());
    memory.forget("ana", Forget::Conversation("2024-03-10")).unwrap();
    let (ghent, graz) = (fact_with(&memory, "Ghent"), fact_with(&memory, "Graz"));
    assert_eq!((ghent.superseded_by, ghent.valid_to), (Some(graz.id), Some(graz.valid_from)));
}

#[test]
fn a_fact_with_another_source_stays_in_that_ones_words() {
    let store = Scratch::new();
    let memory = store.keywords();
    let said = [
        on("2024-01-10", "My brother is called Ivo."),
        on("2024-02-10", "My brother's name is Ivo."),
    ];
    remember(&memory, said);
    assert_eq!(memory.forget("ana", message("2024-01-10")).unwrap().facts, 0);
    let fact = fact_with(&memory, "Ivo");
    assert_eq!((&*fact.text, fact.valid_from), ("My brother's name is Ivo.", time("2024-02-10")));
    assert_gone(&store, memory, "is called");
}

#[test]
fn a_manual_fact_outlives_its_messages() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [on("2024-01-10", "I prefer window seats.")]);
    memory.add_fact(&NewFact::new("ana", "Prefers window seats")).unwrap();
    memory.forget("ana", message("2024-01-10")).unwrap();
    assert_eq!(fact_with(&memory, "window").sources, []);
    assert_gone(&store, memory, "I prefer");
}

#[test]
fn forgetting_a_fact_blanks_its_words_in_every_source_and_leaves_the_rest() {
    need!(MINILM);
    let store = Scratch::new();
    let memory = store.with_model(MINILM);
    let text = "I keep hens. I have psoriasis. I play the viola.";
    let parts = on("2024-01-10", text).parts(vec![json!({"type": "text", "text": text})]);
    remember(&memory, [parts, on("2024-02-10", "I have psoriasis. Yes. I have psoriasis.")]);
    let forgotten =
        memory.forget("ana", Forget::Fact(&fact_with(&memory, "psoriasis").id)).unwrap();
    assert_eq!((forgotten.messages, forgotten.facts), (0, 1));
    assert_eq!(texts(&memory, "ana"), ["I keep hens. […] I play the viola.", "[…] Yes. […]"]);

    // The facts that are left still know where their words are.
    memory.forget("ana", Forget::Fact(&fact_with(&memory, "viola").id)).unwrap();
    assert_eq!(texts(&memory, "ana")[0], "I keep hens. […] […]");
    assert_eq!(current(&memory), ["I keep hens."]);
    assert_gone(&store, memory, "psoriasis");
}

#[test]
fn forgetting_an_edited_fact_takes_its_old_wordings() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [on("2024-01-10", "I have a dog called Rufsu.")]);
    let id = fact_with(&memory, "dog").id;
    memory.edit_fact("ana", &id, &FactEdit::new().text("Has a dog called Rufus")).unwrap();
    memory.forget("ana", Forget::Fact(&id)).unwrap();
    assert_gone(&store, memory, "Ruf");
}

#[test]
fn forgetting_an_entry_of_the_profile_forgets_what_it_quotes() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [on("2024-01-10", "I'm allergic to latex.")]);
    memory.forget("ana", Forget::Fact(&memory.profile("ana").unwrap()[0].id)).unwrap();
    assert_gone(&store, memory, "latex");
}

#[test]
fn another_users_facts_are_out_of_reach() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, moves());
    let id = fact_with(&memory, "Graz").id;
    memory.add_fact(&NewFact::new("ben", "Keeps hens")).unwrap();
    assert_eq!(memory.forget("ben", Forget::Fact(&id)).unwrap().facts, 0);
    assert_eq!(memory.forget("ben", Forget::All).unwrap().facts, 1);
    assert_eq!(memory.tenant("other").unwrap().forget("ana", Forget::Fact(&id)).unwrap().facts, 0);
    assert!(all(&memory).len() == 3 && is_current(&memory, "Graz"));
}

#[test]
fn what_a_forgotten_message_ended_holds_until_the_change_was_next_told() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, moves().into_iter().take(2).chain([on("2024-04-10", "I moved to Lyon.")]));
    memory.forget("ana", message("2024-03-10")).unwrap();
    assert_eq!(fact_with(&memory, "Ghent").valid_to, Some(time("2024-04-10")));
}

#[test]
fn forgetting_the_repeat_that_superseded_a_fact_restores_it() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, ["2024-01-10", "2024-06-10"].map(|day| on(day, "I live in Ghent.")));
    remember(&memory, [on("2024-03-10", "I live in Lyon.")]);
    assert_eq!(current(&memory), ["I live in Ghent."]);
    memory.forget("ana", message("2024-06-10")).unwrap();
    assert_eq!(current(&memory), ["I live in Lyon."]);
    assert_eq!(fact_with(&memory, "Ghent").valid_to, Some(time("2024-03-10")));
}

#[test]
fn forgetting_an_old_wording_takes_its_words_and_leaves_the_correction() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [on("2024-01-10", "I have a dog called Rufus.")]);
    let id = fact_with(&memory, "dog").id;
    for text in ["Has a hound", "Has a dog"] {
        memory.edit_fact("ana", &id, &FactEdit::new().text(text)).unwrap();
    }
    // No message put it this way.
    memory.forget("ana", Forget::Fact(&fact_with(&memory, "hound").id)).unwrap();
    assert_eq!(texts(&memory, "ana"), ["I have a dog called Rufus."]);

    memory.forget("ana", Forget::Fact(&fact_with(&memory, "Rufus").id)).unwrap();
    assert_eq!(current(&memory), ["Has a dog"]);
    assert_gone(&store, memory, "Rufus");
}

#[test]
fn forgetting_a_fact_reaches_a_source_that_was_replaced_and_is_not_yet_read() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [on("2024-01-10", "I have psoriasis.")]);
    memory.add([on("2024-01-10", "I keep hens. I have psoriasis!")]).unwrap();
    memory.forget("ana", Forget::Fact(&fact_with(&memory, "psoriasis").id)).unwrap();
    memory.settle(None).unwrap();
    assert!(is_current(&memory, "hens"));
    assert_gone(&store, memory, "psoriasis");
}
