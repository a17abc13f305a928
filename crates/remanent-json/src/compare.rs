//! Compares JSON by its meaning, with every digit of a long number.

use serde_json::Value;

use crate::{JsonObject, text};

/// One spelling for all JSON that is equal: with sorted keys, and floats as `serde_json` writes them.
pub fn canonical(json: &str) -> String {
    if json.starts_with('{') {
        let mut members = text::members(json);
        members.sort_unstable();
        text::object(members.into_iter().map(|(key, value)| (key, canonical(value))))
    } else if json.starts_with('[') {
        text::array(text::items(json).map(canonical))
    } else if text::is_long_number(json) {
        json.into()
    } else {
        json.parse::<Value>().map_or_else(|_| json.into(), |value| value.to_string())
    }
}

/// Whether `object` has each key of `wanted`, with an equal value.
pub fn includes(object: &JsonObject, wanted: &JsonObject) -> bool {
    wanted.is_empty() || {
        let own = text::members(object.text());
        text::members(wanted.text()).into_iter().all(|(key, value)| {
            own.iter().any(|own| own.0 == key && canonical(own.1) == canonical(value))
        })
    }
}
