//! Finds where a conversation can be cut without separating a tool call from its results.

use std::borrow::Cow;
use std::collections::HashMap;

use remanent_json::text;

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
            match called.get(&id) {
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

/// The JSON of each part.
pub(super) fn parts(message: &Message) -> impl Iterator<Item = &str> {
    message.parts.iter().flat_map(|parts| text::items(parts.text()))
}

/// The value of `key`, if it is a string.
pub(super) fn string<'a>(object: &'a str, key: &str) -> Option<Cow<'a, str>> {
    text::string(text::member(object, key)?)
}

/// In the forms of OpenAI, Anthropic and the AI SDK.
fn call_id(part: &str) -> Option<Cow<'_, str>> {
    match &*string(part, "type")? {
        "tool_call" => {
            let call = text::member(part, "tool_call");
            call.and_then(|call| string(call, "id")).or_else(|| string(part, "id"))
        }
        "function_call" | "custom_tool_call" => string(part, "call_id"),
        kind if kind.ends_with("tool_use") => string(part, "id"),
        "tool-result" => None,
        _ => string(part, "toolCallId"),
    }
}

fn result_id(part: &str) -> Option<Cow<'_, str>> {
    match &*string(part, "type")? {
        "tool-result" => string(part, "toolCallId"),
        "function_call_output" | "custom_tool_call_output" => string(part, "call_id"),
        _ => string(part, "tool_call_id").or_else(|| string(part, "tool_use_id")),
    }
}
