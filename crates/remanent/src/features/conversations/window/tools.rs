//! Finds where a conversation can be cut without separating a tool call from its results.

use std::collections::HashMap;

use serde_json::Value;

use crate::model::{Message, Result, Role};

/// The first position in `messages` from which no result lacks its call. `earlier` gives the
/// messages before them, newest first, and has at least one.
pub(super) fn safe_start(
    messages: &[Message],
    mut earlier: impl FnMut() -> Result<Option<Message>>,
) -> Result<usize> {
    let mut start = 0;
    // Each call's latest position, since some models use one id again.
    let mut called = HashMap::new();
    // The position of each result with that of its call, and the results whose call is not here.
    let (mut pairs, mut orphans) = (Vec::new(), Vec::new());
    for (position, message) in messages.iter().enumerate() {
        called.extend(parts(message).filter_map(call_id).map(|id| (id, position)));
        for id in parts(message).filter_map(result_id) {
            match called.get(id) {
                Some(&call) => pairs.push((position, Some(call))),
                None => orphans.push((position, id)),
            }
        }
        // A tool message depends on the one before it, even if it has no id.
        if message.role == Role::Tool {
            pairs.push((position, position.checked_sub(1)));
        }
    }
    // A result whose call was never stored is no reason to cut.
    while !orphans.is_empty()
        && let Some(message) = earlier()?
    {
        for id in parts(&message).filter_map(call_id) {
            let found = orphans.extract_if(.., |(_, wanted)| *wanted == id);
            pairs.extend(found.map(|(position, _)| (position, None)));
        }
    }
    pairs.sort_unstable();
    for (result, call) in pairs {
        if call.is_none_or(|call| call < start) {
            start = result + 1;
        }
    }
    Ok(start)
}

fn parts(message: &Message) -> impl Iterator<Item = &Value> {
    message.parts.iter().flatten()
}

/// In the forms of OpenAI, Anthropic and the AI SDK.
fn call_id(part: &Value) -> Option<&str> {
    let id = match part["type"].as_str()? {
        "tool_call" => part["tool_call"].get("id").unwrap_or(&part["id"]),
        "function_call" | "custom_tool_call" => &part["call_id"],
        kind if kind.ends_with("tool_use") => &part["id"],
        "tool-result" => return None,
        _ => &part["toolCallId"],
    };
    id.as_str()
}

fn result_id(part: &Value) -> Option<&str> {
    let id = match part["type"].as_str()? {
        "tool-result" => &part["toolCallId"],
        "function_call_output" | "custom_tool_call_output" => &part["call_id"],
        _ => part.get("tool_call_id").unwrap_or(&part["tool_use_id"]),
    };
    id.as_str()
}
