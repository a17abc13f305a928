//! Adding and replacing messages.

use remanent::{NewMessage, Options, Role, Time};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn only_the_user_and_the_text_are_needed() {
    let store = Scratch::new();
    let memory = store.keywords();
    let before = Time::now().unix_micros();
    let ids = memory.add([NewMessage::new("ana", "The gate code changed.")]).unwrap();

    let [message] = &messages(&memory, "ana")[..] else { panic!("not one message") };
    assert_eq!([&message.id], [&ids[0]]);
    assert_eq!((&*message.conversation, message.role), ("default", Role::User));
    assert_eq!((&message.name, &message.agent, &message.parts), (&None, &None, &None));
    assert!(message.metadata.is_empty() && message.dates.is_empty());
    assert!((before..=Time::now().unix_micros()).contains(&message.time.unix_micros()));
}

#[test]
fn every_field_survives_a_restart() {
    let mut record = json!({
        "user": "ana", "conversation": "c/1", "id": "m 7", "role": "assistant", "name": "Zoë",
        "time": "2024-03-01T00:30:00.123456+05:45", "text": " The ferry left yesterday.\n",
        "parts": [{"type": "tool-call", "args": {"z": null, "a": [0.1, -3, 18446744073709551615u64]}}],
        "agent": "guide", "metadata": {"zebra": {"deep": [true]}, "": "空"},
    });
    let store = Scratch::new();
    store.keywords().add([serde_json::from_value(record.clone()).unwrap()]).unwrap();

    // In UTC it was still 29 February.
    record["dates"] = json!([{"text": "yesterday", "from": "2024-02-29", "to": "2024-02-29"}]);
    let memory = store.keywords();
    assert_eq!(serde_json::to_string(&messages(&memory, "ana")[0]).unwrap(), record.to_string());

    let hit = serde_json::to_value(&memory.recall(&ask("ferry")).unwrap().hits[0]).unwrap();
    for field in
        ["conversation", "id", "role", "name", "time", "text", "agent", "metadata", "dates"]
    {
        assert_eq!(hit[field], record[field], "{field}");
    }
    assert_eq!((&hit["kind"], &hit["explain"]), (&json!("message"), &Value::Null));
}

#[test]
fn parts_stand_in_for_text_and_a_bare_tool_call_is_kept() {
    let store = Scratch::new();
    let memory = store.keywords();
    let call = vec![json!({"type": "tool-call", "toolName": "tides"})];
    let words = vec![json!({"type": "text", "text": "High water is at noon."})];
    memory.add([note("call", "").parts(call.clone()), note("words", "").parts(words)]).unwrap();

    assert_eq!(texts(&memory, "ana"), ["", "High water is at noon."]);
    assert_eq!(messages(&memory, "ana")[0].parts, Some(call.into()));
    assert_eq!(found(&memory, &ask("high water tides")), ["words"]);
}

#[test]
fn a_message_with_no_time_is_dated_from_its_receipt() {
    let store = Scratch::new();
    let memory = store.open(Options::new().model("none").utc_offset(-11 * 3600));
    memory.add([note("m", "The plumber comes tomorrow")]).unwrap();

    let hits = memory.recall(&ask("plumber").now(time("2090-01-01"))).unwrap().hits;
    let received: jiff::civil::Date = hits[0].time.to_string()[..10].parse().unwrap();
    assert_eq!(hits[0].time.offset_seconds(), -11 * 3600);
    assert_eq!(hits[0].dates[0].from.to_string(), received.tomorrow().unwrap().to_string());
}

#[test]
fn a_write_without_an_id_is_always_new() {
    let store = Scratch::new();
    let memory = store.keywords();
    let message = NewMessage::new("ana", "ok").time(time("2024-05-01"));
    memory.add([message.clone(), message.clone()]).unwrap();
    memory.add([message]).unwrap();
    assert_eq!(texts(&memory, "ana"), ["ok"; 3]);
}

#[test]
fn writing_an_id_again_replaces_the_message_in_its_place() {
    let store = Scratch::new();
    let memory = store.keywords();
    memory.add([note("1", "first"), note("2", "walnut").agent("cook"), note("3", "last")]).unwrap();
    let said = messages(&memory, "ana")[1].time;
    assert_eq!(best(&memory, "walnut"), "2");

    memory.add([note("2", "hazelnut")]).unwrap();
    assert_eq!(texts(&memory, "ana"), ["first", "hazelnut", "last"]);
    let replaced = &messages(&memory, "ana")[1];
    assert_eq!((replaced.time, &replaced.agent), (said, &None));
    assert_eq!([best(&memory, "walnut"), best(&memory, "hazelnut")], ["", "2"]);
}

#[test]
fn a_new_time_moves_the_message_and_its_dates() {
    let store = Scratch::new();
    let memory = store.keywords();
    let at = |id, day| note(id, "Pruned the roses today").time(time(day));
    memory.add([at("a", "2024-04-01"), at("b", "2024-04-02")]).unwrap();
    assert_eq!(found_set(&memory, &ask("roses")), ["a", "b"]);

    memory.add([at("a", "2024-04-03")]).unwrap();
    let days: Vec<_> =
        messages(&memory, "ana").iter().map(|m| format!("{} {}", m.id, m.dates[0].from)).collect();
    assert_eq!(days, ["b 2024-04-02", "a 2024-04-03"]);
    assert_eq!(found_set(&memory, &ask("roses")), ["a", "b"]);
}

#[test]
fn the_last_of_one_id_in_a_call_wins_and_conversations_do_not_share_ids() {
    let store = Scratch::new();
    let memory = store.keywords();
    let ids = memory
        .add([note("1", "draft"), note("1", "elsewhere").conversation("other"), note("1", "final")])
        .unwrap();
    assert_eq!(ids, ["1"; 3]);
    assert_eq!(texts(&memory, "ana"), ["final", "elsewhere"]);
}

#[test]
fn one_bad_message_stops_the_whole_call() {
    let store = Scratch::new();
    let memory = store.keywords();
    memory.add([note("1", "old")]).unwrap();
    let call = [note("1", "new"), NewMessage::new("ben", "fine"), NewMessage::new("cy", " \n")];
    assert_refused(memory.add(call), "messages[2]: `text` is empty");
    assert_eq!(texts(&memory, "ana"), ["old"]);
    assert!(messages(&memory, "ben").is_empty());
    assert!(memory.add([]).unwrap().is_empty());
}
