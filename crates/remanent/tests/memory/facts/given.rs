//! What becomes of the facts that a caller gives, and of the facts beside them.

use remanent::{FactEdit, JsonObject, NewFact};
use serde_json::json;

use super::*;

fn give(memory: &Memory, text: &str) -> Fact {
    memory.add_fact(&NewFact::new("ana", text)).unwrap()
}

#[test]
fn given_facts_are_merged_only_with_an_exact_repeat_and_replace_none_unasked() {
    need!(MINILM);
    let texts = [
        "Grows leeks in bed 1",
        "Grows leeks in bed 2",
        "The flag is -v.",
        "The flag is -V.",
        "I live in Ghent.",
        "I live in Ghent",
        "I live in Lyon.",
        "我住在杭州",
        "我搬到了上海",
        "🐝",
        "🐓",
    ];
    for model in ["none", MINILM] {
        let store = Scratch::new();
        let memory = store.with_model(model);
        let ids = texts.map(|text| give(&memory, text).id);
        assert_eq!(texts.map(|text| give(&memory, &format!(" {text}\n")).id), ids, "{model}");
        for text in texts {
            memory.run_operation("ben", "add_memory", json!({ "query": text })).unwrap();
        }
        memory.reconsolidate("ana").unwrap();
        assert_eq!(current(&memory), texts, "{model}");
        assert_eq!(list(&memory, FactQuery::new("ben")).len(), texts.len(), "{model}");
    }
}

#[test]
fn a_repeat_with_other_values_in_its_metadata_is_another_fact() {
    let store = Scratch::new();
    let memory = store.keywords();
    for metadata in [r#"{"invoice":1}"#, r#"{"invoice":2}"#, r#"{"invoice":1,"late":true}"#] {
        let metadata: JsonObject = metadata.parse().unwrap();
        memory.add_fact(&NewFact::new("ana", "Paid an invoice").metadata(metadata)).unwrap();
    }
    let metadata: Vec<_> = all(&memory).iter().map(|it| it.metadata.text().to_owned()).collect();
    assert_eq!(metadata, [r#"{"invoice":1,"late":true}"#, r#"{"invoice":2}"#]);
}

#[test]
fn a_corrected_fact_is_a_callers_too_and_the_user_can_still_supersede_either() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [on("2024-01-10", "I live in Gent.")]);
    let edit = FactEdit::new().text("I live in Ghent.");
    memory.edit_fact("ana", &fact_with(&memory, "Gent").id, &edit).unwrap();
    memory.add_fact(&NewFact::new("ana", "I live in Lyon.").time(time("2024-03-10"))).unwrap();
    assert_eq!(current(&memory), ["I live in Ghent.", "I live in Lyon."]);

    remember(&memory, [on("2024-05-10", "I moved to Graz.")]);
    assert_eq!(current(&memory), ["I moved to Graz."]);
}

#[test]
fn a_fact_that_has_expired_already_ends_no_other() {
    for text in ["I live in Lyon.", "I live in Ghent."] {
        for (start, is_first) in
            [("2024-02-10", true), ("2024-02-10", false), ("2990-01-01", false)]
        {
            let store = Scratch::new();
            let memory = store.keywords();
            let expired =
                NewFact::new("ana", text).time(time(start)).expires_at(time("2024-03-10"));
            if is_first {
                memory.add_fact(&expired).unwrap();
            }
            remember(&memory, [on("2024-01-10", "I live in Ghent.")]);
            memory.add_fact(&expired).unwrap();
            memory.settle(None).unwrap();
            assert_eq!(current(&memory), ["I live in Ghent."], "{text} {start} {is_first}");
            assert_eq!(all(&memory).len(), 2);
            assert!(profile(&memory).contains("Ghent"));
        }
    }
}

#[test]
fn what_a_temporary_fact_supersedes_holds_again_when_that_expires() {
    let start = || {
        let store = Scratch::new();
        let memory = store.keywords();
        remember(&memory, [on("2024-01-10", "I live in Ghent.")]);
        let stay = NewFact::new("ana", "I live in Lyon.").time(time("2024-03-10"));
        let stay = memory.add_fact(&stay.expires_at(time("2990-01-01"))).unwrap().id;
        (memory, stay, store)
    };
    let afterwards = |memory: &Memory| {
        let facts = list(memory, FactQuery::new("ana").as_of(time("2999-01-01")));
        facts.into_iter().map(|fact| fact.text).collect::<Vec<_>>()
    };
    let expire = |memory: &Memory, id: &str, day: Option<&str>| {
        memory.edit_fact("ana", id, &FactEdit::new().expires_at(day.map(time))).unwrap();
    };

    let (memory, stay, _store) = start();
    assert_eq!(current(&memory), ["I live in Lyon."]);
    assert_eq!(afterwards(&memory), ["I live in Ghent."]);
    expire(&memory, &stay, None);
    assert_eq!(afterwards(&memory), ["I live in Lyon."]);
    expire(&memory, &stay, Some("2024-04-10"));
    assert_eq!(current(&memory), ["I live in Ghent."]);
    remember(&memory, [on("2024-05-10", "I moved to Graz.")]);
    assert_eq!(current(&memory), ["I moved to Graz."]);

    // A move during the stay ends the first home for good, whoever tells of it.
    let (memory, _, _store) = start();
    remember(&memory, [on("2024-05-10", "I moved to Graz.")]);
    assert_eq!(afterwards(&memory), ["I moved to Graz."]);
    assert_eq!(fact_with(&memory, "Ghent").valid_to, Some(time("2024-03-10")));
    let (memory, _, _store) = start();
    give(&memory, "I moved to Graz.");
    assert_eq!(afterwards(&memory), ["I moved to Graz."]);
}
