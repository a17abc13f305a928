//! Windows, and the tool calls in them.

use remanent::{Memory, NewMessage, Role, WindowQuery};
use serde_json::{Value, json};

use super::{create, ids, say};
use crate::support::{Scratch, padding, time};

/// Stores a chat whose messages are numbered from 1, and gives its windows of every size.
fn windows(chat: Value) -> Vec<String> {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let chat = chat.as_array().unwrap();
    let message = |(position, message): (usize, &Value)| {
        let mut message = message.clone();
        (message["user"], message["id"]) = ("ana".into(), (position + 1).into());
        serde_json::from_value::<NewMessage>(message).unwrap()
    };
    memory.add(chat.iter().enumerate().map(message)).unwrap();
    (1..=chat.len())
        .map(|size| shown(&memory, WindowQuery::new("ana", "default").last(size)))
        .collect()
}

fn shown(memory: &Memory, window: WindowQuery) -> String {
    ids(&memory.window(&window).unwrap().messages)
}

#[test]
fn turns_appended_together_with_one_time_keep_their_order() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    create(&memory, "c1", "ana");
    let lap = |n| NewMessage::new("ana", format!("lap {n}")).time(time("2024-05-01T12:00Z"));
    memory.append("c1", (1..=12).map(lap)).unwrap();
    let last = memory.window(&WindowQuery::new("ana", "c1").last(4)).unwrap().messages;
    assert_eq!(
        Vec::from_iter(last.iter().map(|it| &it.text)),
        ["lap 9", "lap 10", "lap 11", "lap 12"]
    );
}

#[test]
fn openai_calls_stay_with_their_results() {
    let chat = json!([
        {"role": "user", "content": "Compare the fares to Lyon and Turin."},
        {"role": "assistant", "content": null, "tool_calls": [{"id": "a"}, {"id": "b"}]},
        {"role": "tool", "content": "41", "tool_call_id": "a"},
        {"role": "tool", "content": "58", "tool_call_id": "b"},
        {"role": "assistant", "content": "Lyon is cheaper."},
    ]);
    assert_eq!(windows(chat), ["5", "5", "5", "2 3 4 5", "1 2 3 4 5"]);
}

#[test]
fn so_do_those_in_parts_even_with_a_message_between() {
    for (call, result) in [
        (
            json!({"type": "tool_use", "id": "a"}),
            json!({"type": "tool_result", "tool_use_id": "a"}),
        ),
        (
            json!({"type": "tool-call", "toolCallId": "a"}),
            json!({"type": "tool-result", "toolCallId": "a"}),
        ),
        (
            json!({"type": "function_call", "call_id": "a"}),
            json!({"type": "function_call_output", "call_id": "a"}),
        ),
    ] {
        let chat = json!([
            {"role": "assistant", "parts": [call]},
            {"role": "user", "text": "Any news?"},
            {"role": "user", "parts": [result]},
            {"role": "assistant", "text": "Done."},
        ]);
        assert_eq!(windows(chat), ["4", "4", "4", "1 2 3 4"], "{call}");
    }
}

#[test]
fn ids_that_recur_or_lead_nowhere_cut_no_more_than_they_must() {
    let whole = json!({"type": "tool-fares", "toolCallId": "a", "state": "output-available"});
    let chat = json!([
        {"role": "assistant", "tool_calls": [{"id": "a"}]},
        {"role": "tool", "content": "41", "tool_call_id": "a"},
        {"role": "assistant", "tool_calls": [{"id": "a"}]},
        {"role": "tool", "content": "A result with no id"},
        {"role": "user", "parts": [{"type": "tool_result", "tool_use_id": "never called"}]},
        {"role": "assistant", "parts": [whole]},
    ]);
    assert_eq!(windows(chat), ["6", "5 6", "5 6", "3 4 5 6", "3 4 5 6", "1 2 3 4 5 6"]);
}

#[test]
fn a_token_budget_counts_tool_traffic_but_not_a_files_bytes() {
    let scratch = Scratch::new();
    let memory = scratch.keywords();
    let picture = json!({"type": "file", "url": format!("data:,{}", "Qx9/".repeat(50_000))});
    let output = json!({"type": "tool-search", "output": padding(20_000)});
    let messages = [
        say("ana", "1", "").role(Role::Assistant).parts(vec![output]),
        say("ana", "2", "").parts(vec![picture]),
        say("ana", "3", "What is in this picture?"),
    ];
    memory.add(messages).unwrap();
    let within = |tokens| shown(&memory, WindowQuery::new("ana", "default").max_tokens(tokens));
    assert_eq!([0, 50, 2000, 20_000].map(within), ["", "3", "2 3", "1 2 3"]);
}
