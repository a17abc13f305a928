//! Finds a record's fields under the names that other programs give them.

use serde_json::{Map, Value};

use super::Time;

/// A field's own name and then its aliases, in order of preference.
pub(crate) type Names = &'static [&'static str];

pub(crate) const USER: Names = &["user", "userid"];
pub(crate) const CONVERSATION: Names =
    &["conversation", "conversationid", "sessionid", "session", "threadid", "chatid"];
pub(crate) const ID: Names = &["id", "messageid", "uuid"];
pub(crate) const NAME: Names = &["name", "speaker", "author", "sender", "from"];
pub(crate) const AGENT: Names = &["agent", "agentid"];
pub(crate) const TEXT: Names = &["text", "content", "message", "body"];
pub(crate) const TIME: Names = &[
    "time",
    "timestamp",
    "createdat",
    "createtime",
    "created",
    "sentat",
    "datetime",
    "date",
    "ts",
];

/// Whether `key` is `name`, ignoring case and separators: `User_ID` is `userid`.
pub(crate) fn is_named(key: &str, name: &str) -> bool {
    let letters = key.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b' '));
    letters.map(|byte| byte.to_ascii_lowercase()).eq(name.bytes())
}

/// Whether `object` has a value under any of `names`.
pub(crate) fn has(object: &Map<String, Value>, names: Names) -> bool {
    object.iter().any(|(key, value)| !value.is_null() && names.iter().any(|n| is_named(key, n)))
}

/// What a value is, for error messages, which must not quote it.
pub(crate) fn kind(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "an array",
        Value::Object(_) => "an object",
    }
}

/// An object whose fields are taken out one by one. Null counts as absent.
pub(crate) struct Fields(pub(crate) Map<String, Value>);

impl Fields {
    /// Takes the most preferred of `names` that has a value, with its key as written.
    pub(crate) fn take(&mut self, names: Names) -> Option<(String, Value)> {
        self.0.retain(|key, value| !value.is_null() || !names.iter().any(|n| is_named(key, n)));
        let key = names.iter().find_map(|&name| match self.0.get_key_value(name) {
            Some((key, _)) => Some(key),
            None => self.0.keys().find(|key| is_named(key, name)),
        })?;
        self.0.shift_remove_entry(&key.clone())
    }

    /// Takes a string, or an integer as its digits.
    pub(crate) fn string(&mut self, names: Names) -> Result<Option<String>, String> {
        self.take(names).map(|(key, value)| string(&key, value)).transpose()
    }

    /// Takes a string for which blank means absent, as an empty cell of a table does.
    pub(crate) fn label(&mut self, names: Names) -> Result<Option<String>, String> {
        Ok(self.string(names)?.filter(|label| !label.trim().is_empty()))
    }

    pub(crate) fn time(&mut self) -> Result<Option<Time>, String> {
        match self.take(TIME) {
            None => Ok(None),
            Some((_, Value::String(text))) if text.trim().is_empty() => Ok(None),
            Some((key, value)) => {
                Time::from_json(&value).map(Some).map_err(|error| format!("`{key}`: {error}"))
            }
        }
    }

    pub(crate) fn metadata(&mut self) -> Result<Map<String, Value>, String> {
        match self.take(&["metadata"]) {
            None => Ok(Map::new()),
            Some((_, Value::Object(metadata))) => Ok(metadata),
            Some((key, other)) => Err(format!("`{key}` must be an object, not {}", kind(&other))),
        }
    }
}

pub(super) fn string(key: &str, value: Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text),
        // Parsing has already lost how it was written, so two ids could become one.
        Value::Number(number) if number.is_f64() => {
            Err(format!("`{key}` is a number that cannot be kept exactly: put it in quotes"))
        }
        Value::Number(number) => Ok(number.to_string()),
        other => Err(format!("`{key}` must be a string, not {}", kind(&other))),
    }
}
