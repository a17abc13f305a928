//! What is redacted in the records that stay, and what is not.

use remanent::{Conversation, NewFact, Scope, Step, StepQuery};
use serde_json::{Value, json};

use super::*;
use crate::conversations::{fact_texts, item, object};

const DRUG: &str = "I take Biktarvy every morning.";

/// The reply to `forgotten`, after that is forgotten.
fn reply_after(forgotten: &str, answer: &str) -> String {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [said("c", "m", forgotten), reply("c", "r", answer)]);
    forget_message(&memory, "c", "m");
    texts(&memory, "ana").concat()
}

#[test]
fn a_reply_loses_private_terms_and_restatements_but_no_common_word() {
    for (forgotten, answer, left) in [
        ("My PIN is 4417", "Noted, 4417", "Noted, […]"),
        ("My son is 12", "Shoe size: 12", "Shoe size: 12"),
        ("My son is 12.", "So your son is 12. Try chess.", "[…] Try chess."),
        (DRUG, "Is BIKTARVY's dose fine? Good morning!", "Is […]'s dose fine? Good morning!"),
        ("My daughter is called Hope.", "I hope Hope likes it.", "I hope […] likes it."),
        ("i earn 85,000 now", "With 85000 a year, save 1,000.", "With […] a year, save 1,000."),
        ("Call me on 06 12 34 56 78", "Saved 0612345678 at 12.", "Saved […] at 12."),
        ("I was born in 1988.", "At 1988-03-01T09:00 in 1988", "At 1988-03-01T09:00 in […]"),
        ("Please send the report to big.dog@home.org", "Is Big.Dog@home.org new?", "Is […] new?"),
        ("My phone is +44 7700 900123.", "Or 07700 900 123?", "Or […]?"),
        ("I live in Besançon.", "See /map?q=near%20Besan%C3%A7on", "See /map?q=near%20[…]"),
        ("i take biktarvy lol", "Is it Biktarvy50mg?", "Is it […]50mg?"),
        ("Is a timezone needed?", r#"{"timezone":"timezone"}"#, r#"{"timezone":"[…]"}"#),
        ("Which pharmacy?", r#"{"name":"find_pharmacy"}"#, r#"{"name":"find_pharmacy"}"#),
        ("I have cancer.", "I'm so sorry about the cancer.", "I'm so sorry about the […]."),
        ("Zoë is my sister.", "Say hello to Zoe!", "Say hello to […]!"),
        ("我每天早上吃必妥维。", "必妥维要按时吃，早上好。", "[…]要按时吃，早上好。"),
        ("Thank you very much!", "Thank you very much!", "Thank you very much!"),
    ] {
        assert_eq!(reply_after(forgotten, answer), left, "{forgotten}");
    }
}

#[test]
fn numbers_in_working_memory_are_untouched() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [said("c", "m", "My son is 12.")]);
    let note = r#"{"shoe_size": 12, "floor": 12}"#;
    memory.set_working_memory(Scope::User("ana"), Some(note)).unwrap();
    let forgotten = forget_message(&memory, "c", "m");
    assert_eq!(memory.working_memory(Scope::User("ana")).unwrap().unwrap(), note);
    assert_eq!((forgotten.redacted, forgotten.possible_copies), (vec![], vec![]));
}

#[test]
fn a_forgotten_fact_is_in_no_reply_and_no_byte() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(
        &memory,
        [said("c", "m", DRUG), reply("c", "r", "Noted, you take Biktarvy each morning.")],
    );
    // Another conversation recalls the fact, and a third recalls that reply.
    let included = memory.recall(&ask("Biktarvy").kind(remanent::HitKind::Fact)).unwrap().included;
    assert_eq!(ids(&included), [fact_id(&memory, "Biktarvy")]);
    let second = reply("d", "r", "Pack your Biktarvy.").exposed_to(included);
    let third = reply("e", "r", "Biktarvy is packed.").exposed_to([RecordId::message("d", "r")]);
    remember(&memory, [second, reply("d", "s", "And refill the Biktarvy."), third]);

    let forgotten = forget_fact(&memory, "Biktarvy");
    assert_eq!((forgotten.redacted.len(), forgotten.exposed.len()), (5, 4));
    assert_eq!(
        texts(&memory, "ana")[2..],
        ["Pack your […].", "And refill the […].", "[…] is packed."]
    );
    assert!(
        !format!("{:?}", memory.recall(&ask("Which drug? Biktarvy?")).unwrap())
            .contains("Biktarvy")
    );
    drop(memory);
    assert!(!store.holds("Biktarvy"));
}

#[test]
fn a_context_block_that_was_stored_again_is_redacted_and_shields_nothing() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [said("c", "m", DRUG), reply("c", "r", "Biktarvy is one pill.")]);
    let block = memory.recall(&ask("Biktarvy")).unwrap().context;
    assert!(block.contains(DRUG));
    remember(&memory, [said("d", "m", &format!("{block}\nAny tips?"))]);
    forget_fact(&memory, "Biktarvy");
    drop(memory);
    assert!(!store.holds("Biktarvy") && store.holds("Any tips?"));
}

#[test]
fn copies_in_escaped_json_keys_and_titles_are_gone() {
    for (sentence, word) in [
        ("I live in Besançon with Zoë.", "Besan"),
        ("我住在杭州西湖边。", "杭州"),
        ("My dog is called \"Quillfeather\".", "Quillfeather"),
    ] {
        let store = Scratch::new();
        let memory = store.keywords();
        let escape =
            |c: char| if c.is_ascii() { c.to_string() } else { format!("\\u{:04x}", c as u32) };
        let arguments: String =
            json!({ "note": sentence }).to_string().chars().map(escape).collect();
        let call = json!({"type": "tool_call", "tool_call": {"id": "c1", "arguments": arguments}});
        let title = || object(json!({ "title": sentence }));
        remember(
            &memory,
            [
                said("c", "before", "Hello").metadata(title()),
                said("c", "m", sentence).metadata(object(json!({ sentence: true }))),
                reply("c", "call", "").parts(vec![call.clone()]),
                reply("other", "call", "").parts(vec![call]),
                said("other", "after", "Hello").metadata(title()),
            ],
        );
        forget_fact(&memory, word);
        let export = exported(&memory, None);
        assert!(
            !export.contains(word) && !export.contains("u00e") && !export.contains("u676d"),
            "{export}"
        );
        assert_eq!(export.matches(r#""arguments":"{\"note\":\"[…]\"}""#).count(), 2, "{export}");
        drop(memory);
        assert!(!store.holds(word) && !store.holds("u00e7") && !store.holds("u676d"));
    }
}

#[test]
fn what_has_no_known_relation_is_listed_and_a_dry_run_says_the_same() {
    let store = Scratch::new();
    let memory = store.keywords();
    memory.set_working_memory(Scope::User("ana"), Some("Ask about Biktarvy")).unwrap();
    remember(&memory, [reply("c", "earlier", "Biktarvy is one option."), said("c", "m", DRUG)]);
    remember(&memory, [reply("d", "copy", &format!("Quote: {DRUG} Biktarvy is costly."))]);
    memory.files("user:ana").unwrap().write("/notes.md", DRUG).unwrap();
    let step = Step::new("ana", "c", "s").data(object(json!({"drug_id": "Biktarvy", "n": 1})));
    memory.save_steps([step]).unwrap();

    let (before, id) = (exported(&memory, None), fact_id(&memory, "Biktarvy"));
    let planned = memory.forget_dry_run("ana", Forget::Fact(&id)).unwrap();
    assert_eq!(exported(&memory, None), before);
    assert_eq!(memory.forget("ana", Forget::Fact(&id)).unwrap(), planned);
    assert_eq!(ids(&planned.possible_copies), ["earlier", "copy", "s", "ana", "/notes.md"]);
    assert_eq!(
        texts(&memory, "ana"),
        ["Biktarvy is one option.", "[…]", "Quote: […] Biktarvy is costly."]
    );

    let forgotten = memory.forget("ana", Forget::Text("biktarvy")).unwrap();
    assert_eq!((forgotten.redacted.len(), forgotten.possible_copies), (5, vec![]));
    drop(memory);
    assert!(!store.holds("Biktarvy"));
}

#[test]
fn an_assistants_stock_sentences_stay_in_other_conversations() {
    let store = Scratch::new();
    let memory = store.keywords();
    let advice = "Open the Conditional Formatting menu first.";
    let answer = reply("c", "r", &format!("{advice} Your adviser is Okonkwo."));
    remember(&memory, [said("c", "m", "Help!"), answer, reply("d", "r", advice)]);
    memory.set_working_memory(Scope::User("ana"), Some("Adviser: Okonkwo")).unwrap();
    let forgotten = memory.forget("ana", Forget::Conversation("c")).unwrap();
    assert_eq!((ids(&forgotten.redacted), forgotten.possible_copies.len()), (vec!["ana"], 0));
}

#[test]
fn a_guest_takes_only_their_own_words_from_the_owners_record() {
    for what in [Forget::All, Forget::Conversation("trip"), Forget::Text("Femke")] {
        let store = Scratch::new();
        let memory = store.keywords();
        let title = "Lisbon with Femke and Okonkwo";
        memory.create_conversation(Conversation::new("trip", "bob").title(title)).unwrap();
        let bobs = NewMessage::new("bob", "I fly to Lisbon with Femke.");
        memory
            .append("trip", [bobs, note("m", "Enjoy Lisbon with Femke, and meet Okonkwo!")])
            .unwrap();
        memory.forget("ana", what).unwrap();
        let left =
            if what == Forget::Text("Femke") { title } else { "Lisbon with Femke and […]" };
        assert_eq!(memory.conversation("trip").unwrap().unwrap().title, left);
    }
}

#[test]
fn naming_a_conversation_that_the_user_never_had_erases_no_record_that_names_it() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(
        &memory,
        [NewMessage::new("bob", "Hello").conversation("b").id("m"), note("m", "Hello")],
    );
    let origin = json!({"conversationId": "b", "messageId": "m"});
    memory.vectors("v").unwrap().upsert(&[item("i", &[1.0], origin)]).unwrap();
    let before = exported(&memory, None);
    memory.forget("ana", Forget::Conversation("b")).unwrap();
    forget_message(&memory, "b", "m");
    assert_eq!(exported(&memory, None), before);
}

#[test]
fn the_replies_to_a_message_that_was_deleted_earlier_are_listed() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [said("c", "m", DRUG), reply("c", "r", "Biktarvy is one pill.")]);
    memory.delete_messages("ana", "c", &["m"]).unwrap();
    assert_eq!(ids(&forget_message(&memory, "c", "m").exposed), ["r"]);
}

#[test]
fn a_term_that_the_user_still_says_is_not_private() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(
        &memory,
        [said("a", "m", "Is Lisbon hilly?"), said("c", "m", "I met Femke in Lisbon.")],
    );
    remember(&memory, [reply("c", "r", "Lisbon has trams. Does Femke like them?")]);
    forget_message(&memory, "c", "m");
    assert_eq!(texts(&memory, "ana")[1], "Lisbon has trams. Does […] like them?");
}

#[test]
fn a_note_on_a_fact_with_another_source_stays() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, [said("a", "m", "I have two sons."), said("b", "m", "I have two sons!")]);
    memory.set_working_memory(Scope::User("ana"), Some("Has two sons")).unwrap();
    assert_eq!(forget_message(&memory, "b", "m").redacted, []);
    assert_eq!(ids(&forget_message(&memory, "a", "m").redacted), ["ana"]);
}

#[test]
fn ids_statuses_and_numbers_of_an_exposed_record_stay() {
    let store = Scratch::new();
    let memory = store.keywords();
    memory.create_conversation(Conversation::new("c", "ana").title("Locker 4417")).unwrap();
    remember(&memory, [said("c", "m", "I was suspended from gym 4417.")]);
    let data = json!({"id": "4417", "status": "suspended", "n": 4417, "why": "suspended", "at": "gym-4417"});
    memory.save_steps([Step::new("ana", "c", "s").data(object(data.clone()))]).unwrap();
    let forgotten = forget_message(&memory, "c", "m");
    let mut left = data;
    (left["why"], left["at"]) = ("[…]".into(), "gym-[…]".into());
    assert_eq!(json!(memory.steps(&StepQuery::new("ana", "c")).unwrap()[0].data), left);
    assert_eq!(memory.conversation("c").unwrap().unwrap().title, "Locker […]");
    assert_eq!(ids(&forgotten.possible_copies), ["s"]);
}

#[test]
fn what_names_its_origin_is_erased_with_it_transitively() {
    let store = Scratch::new();
    let memory = store.keywords();
    let from = |conversation, id| [RecordId::message(conversation, id)];
    remember(&memory, [said("c", "m", "Look at this scan."), said("c", "kept", "Hello")]);
    remember(
        &memory,
        [reply("notes", "digest", "A shadow on the left.").derived_from(from("c", "m"))],
    );
    let fact = NewFact::new("ana", "Awaits a biopsy").derived_from(from("notes", "digest"));
    let fact = memory.add_fact(&fact).unwrap();
    let origin: Value = json!({"user": "ana", "derived_from": [fact.id]});
    memory.vectors("v").unwrap().upsert(&[item("i", &[1.0], origin)]).unwrap();

    let forgotten = forget_message(&memory, "c", "m");
    assert_eq!((forgotten.messages, forgotten.facts), (2, 1));
    assert_eq!(texts(&memory, "ana"), ["Hello"]);
    assert_eq!(memory.vectors("v").unwrap().count().unwrap(), 0);
}

#[test]
fn a_string_is_redacted_as_a_whole_word_in_messages_and_facts() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(
        &memory,
        [said("c", "m", "My sister is called Ann. I play the cello."), said("c", "n", "Planning")],
    );
    let forgotten = memory.forget("ana", Forget::Text("ann")).unwrap();
    memory.settle(None).unwrap();
    assert_eq!(ids(&forgotten.possible_copies), ["n"]);
    assert_eq!(fact_texts(&memory, "ana"), ["My sister is called […].", "I play the cello."]);
    forget_fact(&memory, "cello");
    assert_eq!(texts(&memory, "ana"), ["My sister is called […]. […]", "Planning"]);
    assert_refused(memory.forget("ana", Forget::Text(" a ")), "`text`");
}

#[test]
fn a_reply_ranks_below_what_it_retells_and_goes_out_of_date_with_it() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(&memory, filler(20).into_iter().chain([said("a", "m", "I live in Ghent.")]));
    let included = memory.recall(&ask("Where do I live?")).unwrap().included;
    let echo = reply("b", "r", "Where do you live? You live in Ghent.").exposed_to(included);
    remember(&memory, [said("b", "q", "Remind me?"), echo]);
    let order = found(&memory, &ask("where live Ghent"));
    assert!(
        order.iter().position(|id| id == "m") < order.iter().position(|id| id == "r"),
        "{order:?}"
    );

    remember(&memory, [said("c", "m", "I moved to Lyon.")]);
    let hits = memory.recall(&ask("where live Ghent")).unwrap().hits;
    assert!(hits.iter().find(|hit| hit.id == "r").unwrap().superseded);
}
