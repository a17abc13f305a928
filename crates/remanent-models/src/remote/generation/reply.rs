//! Reads a chat completion, whole or streamed.

use serde_json::Value;
use ureq::Body;

use crate::remote::transport::{Events, Failure, has_events, parse_json, read_events, read_json};
use crate::remote::usage;
use crate::{Ending, Generated};

const LONGEST_REPLY: u64 = 8 << 20;
/// Each token of a stream comes in a few hundred bytes of wrapping.
const LONGEST_STREAM: u64 = 64 << 20;

/// Chooses by the content type, since a server may ignore whether it was asked to stream.
pub(super) fn read(body: Body, on_delta: &mut dyn FnMut(&str)) -> Result<Generated, Failure> {
    if has_events(&body) {
        return read_stream(read_events(body, LONGEST_STREAM), on_delta);
    }
    let reply = read_json(body, LONGEST_REPLY)?;
    let mut generated = Generated::default();
    // First, because a reply that was stopped may give its reason and no message.
    add(&mut generated, &reply, "message", on_delta)?;
    if !reply["choices"][0]["message"].is_object() && !generated.cut_off {
        return Err(Failure::reply("it has no message"));
    }
    Ok(generated)
}

fn read_stream(mut events: Events, on_delta: &mut dyn FnMut(&str)) -> Result<Generated, Failure> {
    let (mut generated, mut is_finished) = (Generated::default(), false);
    loop {
        let event = match events.next_with_data() {
            Ok(Some(event)) => event,
            // The text is whole; at most its usage is lost.
            _ if is_finished => return Ok(generated),
            Ok(None) => return Err(Failure::disconnected()),
            Err(error) => return Err(error.into()),
        };
        if event.is_error {
            return Err(Failure::refusal(None, &event.data));
        }
        if event.data.trim() == "[DONE]" {
            return Ok(generated);
        }
        is_finished |= add(&mut generated, &parse_json(&event.data)?, "delta", on_delta)?;
    }
}

/// Appends a reply or a chunk of one, and returns whether it ends the text. Reasoning, which comes
/// as `reasoning`, as `reasoning_content` or as a part of the content, is left out.
fn add(
    generated: &mut Generated,
    reply: &Value,
    field: &str,
    on_delta: &mut dyn FnMut(&str),
) -> Result<bool, Failure> {
    generated.usage = usage::in_reply(reply).unwrap_or(generated.usage);
    let choices = reply["choices"].as_array().map_or(&[][..], Vec::as_slice);
    let Some(choice) = choices.iter().find(|choice| choice["index"].as_u64().unwrap_or(0) == 0)
    else {
        return Ok(false);
    };
    let message = &choice[field];
    let ending = Ending::of(choice);
    match ending {
        Some(Ending::Filtered) => return Err(Failure::reply("a content filter stopped it")),
        Some(Ending::Abandoned) => return Err(Failure::reply("the server abandoned it")),
        Some(Ending::CutOff) => generated.cut_off = true,
        Some(Ending::Whole) | None => {}
    }
    let start = generated.text.len();
    match &message["content"] {
        Value::String(text) => generated.text += text,
        Value::Array(parts) => generated.text.extend(
            parts.iter().filter(|part| part["type"] == "text").filter_map(|p| p["text"].as_str()),
        ),
        // A model that declines to fill in a schema says so here.
        Value::Null => generated.text.extend(message["refusal"].as_str()),
        _ => return Err(Failure::reply("its content is not text")),
    }
    if generated.text.len() > start {
        on_delta(&generated.text[start..]);
    }
    Ok(ending.is_some())
}
