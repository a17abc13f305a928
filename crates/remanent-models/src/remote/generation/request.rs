//! Writes a chat completion request.

use serde_json::{Map, Value, json};

use super::dialect::{Dialect, JsonMode};
use crate::{Prompt, Turn};

const TOKEN_LIMITS: [&str; 2] = ["max_tokens", "max_completion_tokens"];
const LONGEST_NAME: usize = 64;

pub(super) fn build(
    base: &Map<String, Value>,
    prompt: &Prompt<'_>,
    stream: bool,
    dialect: Dialect,
) -> Map<String, Value> {
    let mut body = base.clone();
    if TOKEN_LIMITS.iter().any(|name| prompt.params.contains_key(*name)) {
        take_token_limit(&mut body);
    }
    body.extend(prompt.params.clone());
    if let Some(name) = dialect.token_limit
        && let Some(limit) = take_token_limit(&mut body)
    {
        body.insert(name.into(), limit);
    }

    body.insert("stream".into(), stream.into());
    if stream && dialect.stream_options {
        body.entry("stream_options").or_insert(json!({"include_usage": true}));
    } else {
        body.remove("stream_options");
    }
    if dialect.stop_thinking && (!stream || prompt.schema.is_some()) {
        body.entry("enable_thinking").or_insert(false.into());
    }

    let mut turns = prompt.turns.to_vec();
    if let Some(schema) = prompt.schema {
        let is_ours = !body.contains_key("response_format");
        if is_ours && let Some(format) = response_format(schema, dialect.json_mode) {
            body.insert("response_format".into(), format);
        }
        // JSON modes insist on the word, and llama.cpp does not show the model the schema.
        let asks_for_json = turns.iter().any(|turn| turn.text.to_lowercase().contains("json"));
        if !asks_for_json || (is_ours && dialect.json_mode != JsonMode::Schema) {
            describe(schema, &mut turns);
        }
    }
    let messages = turns.iter().map(|turn| json!({"role": turn.role, "content": turn.text}));
    body.insert("messages".into(), messages.collect());
    body
}

fn take_token_limit(body: &mut Map<String, Value>) -> Option<Value> {
    let [old, new] = TOKEN_LIMITS.map(|name| body.remove(name));
    new.or(old)
}

fn response_format(schema: &Value, mode: JsonMode) -> Option<Value> {
    match mode {
        JsonMode::Schema => Some(json!({
            "type": "json_schema",
            "json_schema": {"name": name(schema), "schema": schema, "strict": is_strict(schema)},
        })),
        JsonMode::Object => Some(json!({"type": "json_object"})),
        JsonMode::Off => None,
    }
}

/// The schema's title, in the characters that OpenAI allows.
fn name(schema: &Value) -> String {
    let title = schema["title"].as_str().filter(|title| !title.is_empty()).unwrap_or("reply");
    let allowed = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    title.chars().take(LONGEST_NAME).map(allowed).collect()
}

/// OpenAI enforces only a schema whose objects require all their properties and allow no others.
fn is_strict(schema: &Value) -> bool {
    match schema {
        Value::Array(items) => items.iter().all(is_strict),
        Value::Object(fields) => {
            let properties = schema["properties"].as_object();
            let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
            let mut names = properties.into_iter().flat_map(Map::keys);
            let is_closed = schema["additionalProperties"] == false
                && names.all(|name| required.iter().any(|required| required == name));
            let is_object = properties.is_some() || schema["type"] == "object";
            (!is_object || is_closed) && fields.values().all(is_strict)
        }
        _ => true,
    }
}

/// Many chat templates allow only one system turn, at the start.
fn describe(schema: &Value, turns: &mut Vec<Turn>) {
    let text = format!("Reply with nothing but JSON that fits this schema:\n{schema}");
    match turns.first_mut() {
        Some(first) if first.role == "system" => first.text = format!("{}\n\n{text}", first.text),
        _ => turns.insert(0, Turn { role: "system", text }),
    }
}
