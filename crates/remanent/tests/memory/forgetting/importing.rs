//! An import does not bring back what was forgotten.

use remanent::{ImportOptions, Imported};

use super::*;
use crate::conversations::{export_lines, fact_texts, furnish};

const FILE: &str = r#"{"conversation": "a", "time": "2024-01-10", "text": "I keep hens. I have psoriasis."}
{"conversation": "a", "time": "2024-01-11", "role": "assistant", "text": "Sorry about the psoriasis."}
{"conversation": "b", "time": "2024-02-10", "text": "I play the viola."}
{"text": "I live in Ghent."}"#;

fn import(memory: &Memory, file: &str) -> Imported {
    memory.import_from(file.as_bytes(), Some("ana")).unwrap()
}

#[test]
fn a_fact_and_a_conversation_stay_forgotten_until_they_are_revived() {
    let store = Scratch::new();
    let memory = store.keywords();
    import(&memory, FILE);
    let whole = (texts(&memory, "ana"), fact_texts(&memory, "ana"));
    forget_fact(&memory, "psoriasis");
    memory.forget("ana", Forget::Conversation("b")).unwrap();
    memory.settle(None).unwrap();

    // A later export has more of the forgotten conversation.
    let more = format!(
        "{FILE}\n{}",
        r#"{"conversation": "b", "time": "2024-02-11", "text": "A viola da gamba."}"#
    );
    let (before, again) = (exported(&memory, None), import(&store.keywords(), &more));
    assert_eq!((again.added, again.replaced, again.unchanged, again.forgotten), (0, 0, 1, 4));
    assert_eq!(exported(&memory, None), before);
    assert_eq!(import(&memory, &before).forgotten, 0);

    let revive = ImportOptions::new().user("ana").revive(true);
    assert_eq!(memory.import_from_with(FILE.as_bytes(), &revive).unwrap().forgotten, 0);
    assert_eq!((texts(&memory, "ana"), fact_texts(&memory, "ana")), whole);
    memory.clear_messages("ana", None).unwrap();
    assert_eq!(import(&memory, FILE).added, 4);
}

#[test]
fn no_record_of_an_earlier_export_comes_back() {
    let ways: [fn(&Memory); 4] = [
        |it| _ = forget_fact(it, "Zwolle"),
        |it| _ = forget_message(it, "c1", "m1"),
        |it| _ = it.forget("ana", Forget::Conversation("c1")).unwrap(),
        |it| _ = it.forget("ana", Forget::Text("Zwolle")).unwrap(),
    ];
    for (way, forget) in ways.iter().enumerate() {
        let store = Scratch::new();
        let memory = store.keywords();
        furnish(&memory, "ana", "c1", "Zwolle");
        memory
            .files("user:ana")
            .unwrap()
            .write("/a", if way == 3 { "Zwolle" } else { "" })
            .unwrap();
        let export = exported(&memory, None);
        forget(&memory);
        memory.settle(None).unwrap();
        let before = export_lines(&memory, None);
        assert!(import(&memory, &export).forgotten > 0);
        assert_eq!(export_lines(&memory, None), before, "way {way}");
        drop(memory);
        assert!(!store.holds("Zwolle"), "way {way}");
    }
}

#[test]
fn after_a_whole_user_is_forgotten_an_import_starts_afresh() {
    let store = Scratch::new();
    let memory = store.keywords();
    import(&memory, FILE);
    memory.import_from(FILE.as_bytes(), Some("ben")).unwrap();
    for user in ["ana", "ben"] {
        memory.forget(user, Forget::Conversation("b")).unwrap();
    }
    memory.forget("ana", Forget::All).unwrap();
    assert_eq!(import(&memory, FILE).added, 4);
    assert_eq!(memory.import_from(FILE.as_bytes(), Some("ben")).unwrap().forgotten, 1);
    assert_eq!(import(&memory.tenant("other").unwrap(), FILE).added, 4);
}

#[test]
fn forgetting_the_default_conversation_blocks_no_other_file() {
    let store = Scratch::new();
    let memory = store.keywords();
    import(&memory, FILE);
    memory.forget("ana", Forget::Conversation("default")).unwrap();
    assert_eq!(import(&memory, r#"{"time": "2020-01-01", "text": "I row."}"#).added, 1);
    assert_eq!(import(&memory, FILE).forgotten, 1);
}
