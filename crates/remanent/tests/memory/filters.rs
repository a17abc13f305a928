//! Narrowing what a recall returns.

use remanent::{Memory, Role};
use serde_json::{Value, json};

use crate::support::*;

fn fill(memory: &Memory) {
    let say = |id, conversation, day, metadata: Value| {
        note(id, "The kiln is hot.")
            .conversation(conversation)
            .time(time(day))
            .metadata(metadata.as_object().unwrap().clone())
    };
    let messages = [
        say("a", "x", "2024-01-01", json!({"n": 1, "tag": "red"})),
        say("b", "x", "2024-01-02", json!({"n": "1"})).role(Role::Assistant).agent("potter"),
        say("c", "y", "2024-01-03", json!({"n": 1, "at": {"p": 1, "q": 2}})).agent("clerk"),
        say("d", "z", "2024-01-04", json!({"tag": null})).role(Role::Tool).agent("potter"),
    ];
    remember(memory, messages);
}

pub fn check_filters(memory: &Memory) {
    fill(memory);
    let all = || ask("kiln");
    let (second, third) = (time("2024-01-02"), time("2024-01-03"));
    let cases = [
        (all(), "abcd"),
        (all().conversation("x"), "ab"),
        (all().conversation("y").conversation("z"), "cd"),
        (all().conversation("potter"), ""),
        (all().agent("potter"), "bd"),
        (all().agent("potter").agent("clerk"), "bcd"),
        (all().role(Role::User), "ac"),
        (all().role(Role::Tool).role(Role::System), "d"),
        (all().since(second), "bcd"),
        (all().until(second), "ab"),
        (all().until(time("2024-01-02T00:59:59+01:00")), "a"),
        (all().since(second).until(third), "bc"),
        (all().since(third).until(second), ""),
        (all().as_of(third), "abc"),
        (all().as_of(third).until(second), "ab"),
        (all().as_of(second).until(third), "ab"),
        (all().now(second), "abcd"),
        (all().metadata("n", 1), "ac"),
        (all().metadata("n", "1"), "b"),
        (all().metadata("n", 1).metadata("tag", "red"), "a"),
        (all().metadata("tag", Value::Null), "d"),
        (all().metadata("at", json!({"q": 2, "p": 1})), "c"),
        (all().exclude("x", "a").exclude("x", "c").exclude("z", "d"), "bc"),
        (all().conversation("x").agent("potter").role(Role::Assistant), "b"),
    ];
    for (query, ids) in cases {
        assert_eq!(found_set(memory, &query).concat(), ids, "{query:?}");
    }
}

#[test]
fn each_filter_holds_by_keywords() {
    let store = Scratch::new();
    check_filters(&store.keywords());
}

#[test]
fn each_filter_holds_by_meaning() {
    need!(MINILM);
    let store = Scratch::new();
    check_filters(&store.with_model(MINILM));
}

#[test]
fn filters_apply_before_the_limit() {
    let store = Scratch::new();
    let memory = store.keywords();
    let weak = note("weak", &format!("{} A kiln.", padding(600))).agent("potter");
    memory.add((0..300).map(|n| note(&n.to_string(), "kiln kiln")).chain([weak])).unwrap();
    assert_eq!(found(&memory, &ask("kiln").agent("potter").limit(1)), ["weak"]);
    assert_eq!(found(&memory, &ask("kiln").limit(250)).len(), 250);
}

#[test]
fn a_replaced_message_is_filtered_by_what_it_is_now() {
    let store = Scratch::new();
    let memory = store.keywords();
    memory.add([note("m", "kiln").agent("potter")]).unwrap();
    assert_eq!(found(&memory, &ask("kiln").agent("potter")), ["m"]);
    memory.add([note("m", "kiln").agent("clerk")]).unwrap();
    assert!(found(&memory, &ask("kiln").agent("potter")).is_empty());
    assert_eq!(found(&memory, &ask("kiln").agent("clerk")), ["m"]);
}
