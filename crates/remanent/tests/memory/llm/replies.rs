//! Replies that do not have the shape that was asked for.

use super::script::*;

const MAY: &str = "2024-05-06T10:00";
const SAID: &str = "I ride a scooter, not a moped";

#[test]
fn an_answer_is_found_among_prose_fences_reasoning_and_other_names() {
    for reply in [
        "Of course!\n```json\n{\"facts\": [{\"n\": 1, \"fact\": \"Rides a scooter\"}]}\n```\nAnything else?",
        "<think>Hm { maybe {\"facts\": [\"Rides a moped\"]}</think>{\"facts\": [\"Rides a scooter\"]}",
        "{'memories': [{'index': '1', 'Text': 'Rides a scooter',},]}",
        r#"{"n": 7, "fact": "Rides a scooter"}"#,
        "Thought: sentence [\"1\"] is personal.\nInformation: <1> <> <Rides a scooter> <scooter>",
        "<think><1> <> <Rides a moped> <moped></think>\n<1> <> <Rides a scooter> <>\n<1> <> <None> <>",
    ] {
        let script = Script::new();
        script.says(OBSERVE, reply);
        let memory = script.open();
        tell(&memory, MAY, &[SAID]);
        assert_eq!(current(&memory, "ana"), ["Rides a scooter"], "{reply}");
    }
}

#[test]
fn no_facts_is_an_answer_and_the_message_is_still_found() {
    let script = Script::new();
    let memory = script.open();
    for (n, reply) in [r#"{"facts": []}"#, "[]", "{}", "None.", "无"].into_iter().enumerate() {
        script.says(OBSERVE, reply);
        let text = format!("My peg at the gym is number 9{n}");
        assert_eq!(tell(&memory, MAY, &[&text]), [], "{reply}");
        let outcome = outcome(&memory, &text);
        assert_eq!((outcome.facts, outcome.pending), (0, false));
        assert!(recalled(&memory, "peg").contains(&text));
    }
}

#[test]
fn an_unusable_reply_leaves_the_message_pending_until_there_is_a_good_one() {
    let script = Script::new();
    let memory = script.open();
    memory.add([note("m", SAID)]).unwrap();
    let texts = [
        "",
        "Sorry, I cannot help with a scooter.",
        r#"{"facts": [{"n": 1, "fact": "Rides a scoo"#,
        "<think>Rides a scooter",
        r#"{"error": "busy", "details": []}"#,
        r#"{"facts": [{"vehicle": "scooter"}]}"#,
        "[1, 2]",
        r#"{"messages": [{"n": 1, "text": "I ride a scooter, not a moped"}]}"#,
    ];
    let others =
        [Reply::cut_off(r#"["Rides a scooter"]"#), Reply::json(200, json!({})), Reply::status(400)];
    for reply in texts.map(Reply::text).into_iter().chain(others) {
        let shown = format!("{reply:?}");
        script.on(OBSERVE, move |_| reply.clone());
        assert_eq!(kinds(&settle(&memory)), [NoticeKind::Unfinished], "{shown}");
        let outcome = outcome(&memory, "m");
        assert!(outcome.pending && !outcome.error.unwrap().contains("scooter"), "{shown}");
    }
    script.mend();
    assert_eq!(settle(&memory), []);
    assert_eq!(current(&memory, "ana"), [SAID]);
}

#[test]
fn bad_items_are_reported_and_the_rest_of_the_reply_stands() {
    let script = Script::new();
    let items = [
        json!("Owns a vineyard"),
        json!({ "n": 1 }),
        json!("scooter ".repeat(200)),
        json!("Rides a scooter"),
    ];
    script.says(OBSERVE, json!(items));
    let memory = script.open();
    assert_eq!(kinds(&tell(&memory, MAY, &[SAID])), [NoticeKind::IgnoredReply; 3]);
    assert_eq!(current(&memory, "ana"), ["Rides a scooter"]);
    assert_eq!(cost(&memory, OBSERVE).ignored, 3);
}

#[test]
fn memoryscopes_lines_are_read_in_both_languages() {
    for (said, facts, contradiction) in [
        (
            ["Hi", "I like tulips", "I hate tulips"],
            ["Likes tulips", "Hates tulips"],
            "Contradiction",
        ),
        (["嗨", "我喜欢郁金香", "我讨厌郁金香"], ["喜欢郁金香", "讨厌郁金香"], "矛盾"),
    ] {
        let script = Script::new();
        script.says(FILTER, "Result: <1> <0>\nResult: <2> <3>\n<3> <2>\n<2>");
        script.says(OBSERVE, format!("<1> <> <{}> <x>\n<2> <> <{}> <y>", facts[0], facts[1]));
        script.says(SAME_DAY, format!("<1> <无>\n<2> <{contradiction}>"));
        let memory = script.open();
        assert_eq!(tell(&memory, MAY, &said), []);
        assert_eq!(current(&memory, "ana"), facts[1..]);
        assert_eq!(fact(&memory, facts[0]).sources[0].id, said[1]);
    }
}
