//! Parses a message from JSON, for both files and requests.

use std::collections::HashSet;

use remanent_json::{JsonArray, JsonObject, text};
use serde::{Deserialize, Deserializer, de};

use super::fields::{self, Fields, kind};
use super::{NewMessage, Role};
use crate::model::RecordId;

impl NewMessage {
    /// Reads a message object from valid JSON. `default_user` is used only if the object names no
    /// user. The result has yet to be checked by [`NewMessage::prepare`].
    pub(crate) fn from_json(json: &str, default_user: Option<&str>) -> Result<Self, String> {
        if !json.starts_with('{') {
            return Err(format!("a message must be an object, not {}", kind(json)));
        }
        let mut fields = Fields::of(json);
        let (text, parts) = content(&mut fields)?;
        let user = fields.string(fields::USER)?.or(default_user.map(str::to_owned));
        let (role, name) = speaker(&mut fields)?;
        Ok(Self {
            user: user.ok_or("`user` is missing")?,
            conversation: fields.string(fields::CONVERSATION)?,
            id: fields.string(fields::ID)?,
            role,
            name,
            time: fields.time()?,
            text,
            parts,
            agent: fields.label(fields::AGENT)?,
            expires_at: fields.time_under(&["expiresat"])?,
            exposed_to: record_ids(&mut fields, &["exposedto"])?,
            derived_from: record_ids(&mut fields, &["derivedfrom"])?,
            metadata: metadata(fields)?,
        })
    }
}

impl<'de> Deserialize<'de> for NewMessage {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json =
            text::compact(remanent_json::raw(deserializer)?.get()).map_err(de::Error::custom)?;
        Self::from_json(&json, None).map_err(de::Error::custom)
    }
}

fn record_ids(fields: &mut Fields<'_>, names: fields::Names) -> Result<Vec<RecordId>, String> {
    let Some((key, ids)) = fields.take(names) else { return Ok(Vec::new()) };
    serde_json::from_str(ids)
        .map_err(|_| format!("`{key}` must be an array of ids, or of objects with an `id`"))
}

/// `metadata`, with every field that has not been taken.
fn metadata(mut fields: Fields<'_>) -> Result<JsonObject, String> {
    let mut members = fields.metadata()?;
    let mut keys: HashSet<_> = members.iter().map(|(key, _)| key.clone()).collect();
    // Dates are recomputed from the text.
    fields.take(&["dates"]);
    for (mut key, value) in fields.0 {
        // The prefix doubles, or many keys that differ only in it would take quadratic time.
        let mut prefix = 1;
        while !keys.insert(key.clone()) {
            key.insert_str(0, &"_".repeat(prefix));
            prefix *= 2;
        }
        members.push((key, value));
    }
    fields::parse("metadata", &text::object(members))
}

fn content(fields: &mut Fields<'_>) -> Result<(String, Option<JsonArray>), String> {
    let mut parts = match fields.take(&["parts"]) {
        None => None,
        Some((_, parts)) if parts.starts_with('[') => Some(parts.to_owned()),
        Some((key, other)) => return Err(format!("`{key}` must be an array, not {}", kind(other))),
    };
    let mut words = None;
    // An empty `text` must not hide a `content` beside it. Each lookup scans all the keys.
    for _ in fields::TEXT {
        let Some((key, value)) = fields.take(fields::TEXT) else { break };
        if value.starts_with('[') && parts.is_none() {
            parts = Some(value.into());
            break;
        }
        if !words.insert(fields::string(&key, value)?).is_empty() {
            break;
        }
    }

    let tool_parts = tool_parts(fields);
    if !tool_parts.is_empty() {
        // Parts replace the text, so new ones have to include it.
        let said = words.iter().filter(|words| !words.is_empty());
        let said = said.map(|words| part("text", "text", &text::quote(words)));
        let first = parts.unwrap_or_else(|| text::array(said));
        parts = Some(text::array(text::items(&first).chain(tool_parts.iter().map(String::as_str))));
    }
    if words.is_none() && parts.is_none() {
        return Err("`text` is missing (`content` or `parts` would do too)".into());
    }
    Ok((words.unwrap_or_default(), parts.map(|it| fields::parse("parts", &it)).transpose()?))
}

/// OpenAI's tool fields, as parts.
fn tool_parts(fields: &mut Fields<'_>) -> Vec<String> {
    let calls = match fields.take(&["toolcalls", "functioncall"]) {
        None => Vec::new(),
        Some((_, calls)) if calls.starts_with('[') => text::items(calls).collect(),
        Some((_, call)) => vec![call],
    };
    let calls = calls.into_iter().map(|call| part("tool_call", "tool_call", call));
    let result = fields.take(&["toolcallid"]);
    calls.chain(result.map(|(_, id)| part("tool_result", "tool_call_id", id))).collect()
}

fn part(kind: &str, key: &str, json: &str) -> String {
    text::object([("type", text::quote(kind).as_str()), (key, json)])
}

fn speaker(fields: &mut Fields<'_>) -> Result<(Role, Option<String>), String> {
    let role = fields.label(&["role"])?;
    let name = fields.label(&["name"])?;
    let is_alias = name.is_none();
    let name = if is_alias { fields.label(fields::NAME)? } else { name };
    if let Some(role) = role {
        return Ok((role.parse().map_err(|error| format!("`role`: {error}"))?, name));
    }
    // Without a role, `"sender": "bot"` or `"type": "ai"` must not be taken as the user's own words.
    let implied = |word: Option<&str>| word?.parse::<Role>().ok();
    let kind = fields.0.iter().find(|(key, _)| key == "type").and_then(|it| text::string(it.1));
    let role = implied(name.as_deref().filter(|_| is_alias)).or_else(|| implied(kind.as_deref()));
    Ok((role.unwrap_or_default(), name))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn other_programs_spellings() {
        for (input, expected) in [
            (json!({"text": "Hi"}), json!({"user": "ana", "role": "user", "text": "Hi"})),
            (
                json!({"User_ID": 7, "sessionId": "s", "ID": u64::MAX, "Role": " AI ", "Content": "Hi",
                       "created_at": 1709285400, "speaker": "Max", "agent_id": "tutor"}),
                json!({"user": "7", "conversation": "s", "id": "18446744073709551615",
                       "role": "assistant", "name": "Max", "time": "2024-03-01T09:30:00Z",
                       "text": "Hi", "agent": "tutor"}),
            ),
            (
                json!({"user": null, "id": null, "role": "", "time": "", "text": "", "content": "Hi",
                       "metadata": null, "refusal": null, "tool_calls": [], "dates": [1]}),
                json!({"user": "ana", "role": "user", "text": "Hi"}),
            ),
            (
                json!({"text": "Hi", "content": "Ho", "mood": 1, "metadata": {"mood": 2}}),
                json!({"user": "ana", "role": "user", "text": "Hi",
                       "metadata": {"mood": 2, "content": "Ho", "_mood": 1}}),
            ),
            (
                json!({"sender": "bot", "message": 42}),
                json!({"user": "ana", "role": "assistant", "name": "bot", "text": "42"}),
            ),
            (
                json!({"name": "Ai", "content": [{"type": "image"}]}),
                json!({"user": "ana", "role": "user", "name": "Ai", "text": "",
                       "parts": [{"type": "image"}]}),
            ),
            (
                json!({"role": "assistant", "content": null, "tool_calls": [{"id": "t1"}]}),
                json!({"user": "ana", "role": "assistant", "text": "",
                       "parts": [{"type": "tool_call", "tool_call": {"id": "t1"}}]}),
            ),
            (
                json!({"role": "function", "content": "6 pm", "tool_call_id": "t1"}),
                json!({"user": "ana", "role": "tool", "text": "6 pm",
                       "parts": [{"type": "text", "text": "6 pm"},
                                 {"type": "tool_result", "tool_call_id": "t1"}]}),
            ),
        ] {
            let message = NewMessage::from_json(&input.to_string(), Some("ana")).unwrap();
            assert_eq!(json!(message), expected);
            assert_eq!(serde_json::from_value::<NewMessage>(expected).unwrap(), message);
        }
    }

    #[test]
    fn keys_that_clash_over_and_over_are_all_kept() {
        let keys = Value::from_iter((0..1000).map(|length| ("_".repeat(length) + "mood", length)));
        let mut input = keys.clone();
        (input["text"], input["metadata"]) = ("Hi".into(), keys);
        let metadata = NewMessage::from_json(&input.to_string(), Some("ana")).unwrap().metadata;
        assert_eq!(metadata.len(), 2000);
        assert_eq!(metadata[&("_".repeat(1023) + "mood")], 0);
    }

    #[test]
    fn faults_name_the_field() {
        for (input, expected) in [
            (json!("Hi"), "must be an object, not a string"),
            (json!({"text": "Hi"}), "`user` is missing"),
            (json!({"user": "ana"}), "`text` is missing"),
            (json!({"user": ["ana"], "text": "Hi"}), "`user` must be a string, not an array"),
            (json!({"user": "ana", "content": {}}), "`content` must be a string"),
            (json!({"user": "ana", "text": "Hi", "id": 1e30}), "put it in quotes"),
            (json!({"user": "ana", "text": "Hi", "role": "Ana"}), "a speaker goes in `name`"),
            (json!({"user": "ana", "text": "Hi", "ts": "soon"}), "`ts`: \"soon\" is not a time"),
            (json!({"user": "ana", "text": "Hi", "metadata": 1}), "`metadata` must be an object"),
            (json!({"user": "ana", "parts": "Hi"}), "`parts` must be an array"),
        ] {
            let error = NewMessage::from_json(&input.to_string(), None).unwrap_err();
            assert!(error.contains(expected), "{error}");
        }
    }
}
