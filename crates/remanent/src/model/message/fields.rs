//! Finds a record's fields under the names that other programs give them.

use std::fmt::Display;
use std::str::FromStr;

use remanent_json::text;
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
pub(crate) fn kind(json: &str) -> &'static str {
    match json.as_bytes().first() {
        Some(b'{') => "an object",
        Some(b'[') => "an array",
        Some(b'"') => "a string",
        Some(b't' | b'f') => "a boolean",
        Some(b'n') => "null",
        _ => "a number",
    }
}

/// An object whose fields are taken out one by one, each as JSON text. Null counts as absent.
pub(crate) struct Fields<'a>(pub(crate) Vec<(String, &'a str)>);

impl<'a> Fields<'a> {
    pub(crate) fn of(object: &'a str) -> Self {
        Self(text::members(object).into_iter().filter(|&(_, value)| value != "null").collect())
    }

    /// Takes the most preferred of `names` that has a value, with its key as written.
    pub(crate) fn take(&mut self, names: Names) -> Option<(String, &'a str)> {
        let keys = || self.0.iter().map(|(key, _)| key);
        let position = names.iter().find_map(|&name| {
            keys()
                .position(|key| key == name)
                .or_else(|| keys().position(|key| is_named(key, name)))
        })?;
        Some(self.0.remove(position))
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
        self.time_under(TIME)
    }

    pub(crate) fn time_under(&mut self, names: Names) -> Result<Option<Time>, String> {
        let Some((key, value)) = self.take(names) else { return Ok(None) };
        match parse(&key, value)? {
            Value::String(text) if text.trim().is_empty() => Ok(None),
            value => Time::from_json(&value).map(Some).map_err(|error| format!("`{key}`: {error}")),
        }
    }

    /// Takes `metadata`, as its keys and values.
    pub(crate) fn metadata(&mut self) -> Result<Vec<(String, &'a str)>, String> {
        match self.take(&["metadata"]) {
            None => Ok(Vec::new()),
            Some((_, metadata)) if metadata.starts_with('{') => Ok(text::members(metadata)),
            Some((key, other)) => Err(format!("`{key}` must be an object, not {}", kind(other))),
        }
    }
}

/// Parses the value of the field `key`.
pub(crate) fn parse<T: FromStr<Err: Display>>(key: &str, json: &str) -> Result<T, String> {
    json.parse().map_err(|error| format!("`{key}`: {error}"))
}

pub(super) fn string(key: &str, json: &str) -> Result<String, String> {
    match parse(key, json)? {
        Value::String(text) => Ok(text),
        // The sender may have rounded it already, so two ids could become one.
        Value::Number(number) if number.is_f64() => {
            Err(format!("`{key}` is a number that cannot be kept exactly: put it in quotes"))
        }
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(format!("`{key}` must be a string, not {}", kind(json))),
    }
}
