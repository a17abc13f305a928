//! Assembles a reply's first choice, from a complete response or from streamed chunks.

use std::collections::BTreeMap;

use remanent_models::Ending;
use serde_json::{Value, json};

use super::turn::{content_text, items};

/// Chunks append to these fields, and overwrite all others.
const APPENDED_FIELDS: [&str; 5] = ["content", "refusal", "transcript", "arguments", "input"];

#[derive(Default)]
pub(super) struct Reply {
    message: Value,
    /// The tool calls, each with the index from its chunks.
    calls: Vec<(Option<u64>, Value)>,
    /// Whether each choice has ended.
    ended: BTreeMap<u64, bool>,
    has_failed: bool,
}

impl Reply {
    /// Merges in a complete response or one chunk.
    pub fn add(&mut self, chunk: &Value) {
        self.has_failed |= !chunk["error"].is_null();
        for choice in items(&chunk["choices"]) {
            let (index, ending) = (choice["index"].as_u64().unwrap_or(0), Ending::of(choice));
            let whole = choice.get("message").filter(|_| choice["delta"].is_null());
            let has_ended = whole.is_some() || ending.is_some();
            *self.ended.entry(index).or_default() |= has_ended;
            if index == 0 {
                self.has_failed |= matches!(ending, Some(Ending::Filtered | Ending::Abandoned));
                self.add_delta(whole.unwrap_or(&choice["delta"]));
            }
        }
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub fn first_has_ended(&self) -> bool {
        self.ended.get(&0) == Some(&true)
    }

    pub fn all_have_ended(&self) -> bool {
        !self.ended.is_empty() && self.ended.values().all(|&has_ended| has_ended)
    }

    /// Returns the message in OpenAI's format. Tool calls are dropped if the reply is incomplete.
    pub fn message(&self, is_whole: bool) -> Value {
        let mut message = json!({});
        merge(&mut message, &self.message);
        message["role"] = "assistant".into();
        if is_whole {
            message["tool_calls"] = self.calls.iter().map(|(_, call)| call.clone()).collect();
        } else {
            message["function_call"] = Value::Null;
        }
        message
    }

    fn add_delta(&mut self, delta: &Value) {
        let mut rest = json!({ "content": content_text(&delta["content"]) });
        for name in ["refusal", "audio", "function_call"] {
            rest[name] = delta[name].clone();
        }
        merge(&mut self.message, &rest);
        for piece in items(&delta["tool_calls"]) {
            let (index, id) = (piece["index"].as_u64(), piece["id"].as_str().unwrap_or_default());
            // Some servers give no index, or the same one to every call.
            let is_same = |(own, call): &(Option<u64>, Value)| {
                *own == index && (id.is_empty() || call["id"].as_str().is_none_or(|it| it == id))
            };
            let position = self.calls.iter().rposition(is_same).unwrap_or_else(|| {
                self.calls.push((index, Value::Null));
                self.calls.len() - 1
            });
            merge(&mut self.calls[position].1, piece);
        }
    }
}

fn merge(whole: &mut Value, piece: &Value) {
    let Some(fields) = piece.as_object() else { return };
    if !whole.is_object() {
        *whole = json!({});
    }
    for (name, value) in fields.iter().filter(|(name, value)| *name != "index" && !value.is_null())
    {
        match (&mut whole[name], value) {
            (Value::String(text), Value::String(more)) if APPENDED_FIELDS.contains(&&**name) => {
                *text += more
            }
            (Value::String(_), Value::String(blank)) if blank.is_empty() => {}
            (own, Value::Object(_)) => merge(own, value),
            (own, _) => *own = value.clone(),
        }
    }
}
