//! Deleting, expiry and age remove the facts that only those messages supported.

use remanent::{Config, Conversation, FactEdit, NewFact, Options, Step, Time};

use super::*;
use crate::conversations::{create, fact_texts};

const LUPUS: &str = "I was diagnosed with lupus last week.";

fn configured(store: &Scratch, set: impl FnOnce(&mut Config)) -> Memory {
    let mut config = Config::default();
    set(&mut config);
    store.open(Options::new().model("none").background(false).config(config))
}

fn days_ago(days: i64) -> Time {
    Time::from_unix_micros(Time::now().unix_micros() - days * 86_400_000_000, 0).unwrap()
}

/// Each way in which the message `m` of the conversation `c` can go.
const REMOVALS: [fn(&Memory); 5] = [
    |it| _ = it.delete_messages("ana", "c", &["m"]).unwrap(),
    |it| _ = it.clear_messages("ana", Some("c")).unwrap(),
    |it| it.delete_conversation("c").unwrap(),
    |it| _ = it.update_conversation("c", |it| it.expires_at = Some(days_ago(1))).unwrap(),
    |it| _ = it.add([said("c", "m", LUPUS).expires_at(days_ago(1))]).unwrap(),
];

#[test]
fn facts_go_with_their_messages_unless_the_call_or_the_setting_keeps_them() {
    let choices = [(false, None), (false, Some(true)), (true, None), (true, Some(false))];
    for (way, remove) in REMOVALS.iter().enumerate() {
        for (setting, call) in choices {
            let store = Scratch::new();
            let (memory, reader) =
                (configured(&store, |it| it.keep_facts = setting), store.keywords());
            create(&memory, "c", "ana");
            remember(&memory, [said("c", "m", LUPUS), said("d", "m", "I keep hens.")]);
            remove(&call.map_or(memory.clone(), |keep| memory.keep_facts(keep)));

            let (is_kept, case) = (call.unwrap_or(setting), format!("{way} {setting} {call:?}"));
            assert_eq!(fact_texts(&reader, "ana").len(), 1 + usize::from(is_kept), "{case}");
            assert_eq!(
                format!("{:?}", reader.recall(&ask("lupus")).unwrap()).contains("lupus"),
                is_kept
            );
            assert_eq!(exported(&reader, None).contains("lupus"), is_kept, "{case}");
            assert_eq!(texts(&reader, "ana"), ["I keep hens."]);
        }
    }
}

#[test]
fn manual_edited_and_already_unsupported_facts_outlive_deletions_and_rebuilds() {
    let store = Scratch::new();
    let memory = store.keywords();
    remember(
        &memory,
        [said("c", "old", "I keep hens."), said("c", "dog", "I have a dog called Rufsu.")],
    );
    memory.keep_facts(true).delete_messages("ana", "c", &["old"]).unwrap();
    memory.add_fact(&NewFact::new("ana", "Prefers window seats")).unwrap();
    let correction = FactEdit::new().text("Has a dog called Rufus");
    memory.edit_fact("ana", &fact_id(&memory, "dog"), &correction).unwrap();
    let kept = fact_texts(&memory, "ana");

    // A replacement that still has the corrected words does not undo the correction.
    remember(&memory, [said("c", "dog", "Hi! I have a dog called Rufsu.")]);
    assert_eq!(fact_texts(&memory, "ana"), kept);
    // The id of a deleted message is used again.
    remember(&memory, [said("c", "old", "I play the viola.")]);
    assert_eq!(fact_texts(&memory, "ana").len(), 4);
    memory.clear_messages("ana", None).unwrap();
    memory.reconsolidate("ana").unwrap();
    assert_eq!(fact_texts(&memory, "ana"), kept);
    assert!(!exported(&memory, None).contains("Rufsu"));
}

#[test]
fn a_conversation_that_format_1_gave_an_expiry_keeps_its_facts() {
    let (source, target) = (Scratch::new(), Scratch::new());
    let memory = source.keywords();
    memory
        .create_conversation(Conversation::new("c", "ana").expires_at(time("2100-01-01")))
        .unwrap();
    remember(&memory, [said("c", "m", LUPUS)]);
    let export = exported(&memory, None);
    let old = export.replace(r#","keep_facts":false"#, "");
    assert_ne!(old, export);

    let memory = target.keywords();
    memory.import_from(old.as_bytes(), None).unwrap();
    memory.update_conversation("c", |it| it.expires_at = Some(days_ago(1))).unwrap();
    assert_eq!((texts(&memory, "ana").len(), fact_texts(&memory, "ana").len()), (0, 1));
}

#[test]
fn a_message_expires_at_its_own_latest_time() {
    let store = Scratch::new();
    let memory = store.keywords();
    let file = r#"{"id": "gone", "text": "The code is 8841.", "expires_at": "2020-01-01"}
{"id": "moved", "text": "Hello", "expires_at": "2020-01-01"}
{"id": "moved", "text": "Hello", "expiresAt": "2100-01-01"}"#;
    assert_eq!(memory.import_from(file.as_bytes(), Some("ana")).unwrap().problems, []);
    let [left] = &messages(&memory, "ana")[..] else { panic!("one is left") };
    assert_eq!((&*left.id, left.expires_at), ("moved", Some(time("2100-01-01"))));
    assert!(left.metadata.is_empty());

    let soon = Time::from_unix_micros(Time::now().unix_micros() + 300_000, 0).unwrap();
    memory
        .add([note("reprieved", "Hello").expires_at(soon), note("soon", "Bye").expires_at(soon)])
        .unwrap();
    memory.add([note("reprieved", "Hello")]).unwrap();
    wait_until("it has expired", || texts(&memory, "ana") == ["Hello", "Hello"]);
}

#[test]
fn forgetting_by_age_takes_each_old_record_and_redacts_no_new_one() {
    let store = Scratch::new();
    let memory = store.keywords();
    let old = |id, text| said("c", id, text).time(days_ago(40));
    remember(
        &memory,
        [old("m", LUPUS), old("hens", "I keep hens."), old("kept", "I row in Utrecht.")],
    );
    memory.keep_facts(true).delete_messages("ana", "c", &["kept"]).unwrap();
    remember(&memory, [said("c", "again", "I keep hens."), reply("c", "r", "Lupus is treatable.")]);
    memory.add_fact(&NewFact::new("ana", "Is left-handed").time(days_ago(50))).unwrap();

    let forgotten = memory.forget("ana", Forget::Before(days_ago(30))).unwrap();
    assert_eq!(forgotten.messages, 2);
    assert_eq!(texts(&memory, "ana"), ["I keep hens.", "Lupus is treatable."]);
    assert_eq!(fact_texts(&memory, "ana"), ["Is left-handed", "I keep hens."]);

    create(&memory, "idle", "ana");
    memory.save_steps([Step::new("ana", "idle", "s")]).unwrap();
    memory.forget("ana", Forget::Before(days_ago(-1))).unwrap();
    assert!(!exported(&memory, None).contains("idle"));
    drop(memory);
    assert!(!store.holds("lupus") && !store.holds("Utrecht"));
}

#[test]
fn the_setting_forgets_by_age_on_a_read_and_for_idle_users() {
    let store = Scratch::new();
    let memory = store.keywords();
    for user in ["ana", "ben"] {
        let message = |text, days| NewMessage::new(user, text).time(days_ago(days));
        remember(&memory, [message(LUPUS, 32), message("I keep hens.", 29)]);
    }
    let limited = configured(&store, |it| it.forget_after_days = 30.try_into().ok());
    assert_eq!(fact_texts(&remanent::internal::read_only(&limited), "ana"), ["I keep hens."]);
    assert_eq!(texts(&memory, "ben").len(), 2);
    limited.settle(None).unwrap();
    drop((memory, limited));
    assert!(!store.holds("lupus") && store.holds("hens"));
}
