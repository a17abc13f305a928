//! `--metadata KEY=VALUE`.

use remanent::JsonObject;
use serde::de::IgnoredAny;
use serde_json::Value;

/// An object of one key. A value that parses as JSON is that value; any other is a string.
pub fn entry(text: &str) -> Result<JsonObject, &'static str> {
    let (key, value) = text
        .split_once('=')
        .filter(|(key, _)| !key.is_empty())
        .ok_or("write it as KEY=VALUE, such as topic=travel")?;
    let json = serde_json::from_str::<IgnoredAny>(value)
        .and_then(|_| format!("{{{}:{value}}}", Value::from(key)).parse());
    Ok(json.unwrap_or_else(|_| JsonObject::from_iter([(key.into(), value.into())])))
}

/// One object of all the entries.
pub fn merged(entries: &[JsonObject]) -> JsonObject {
    let mut all = JsonObject::new();
    entries.iter().for_each(|entry| all.merge(entry));
    all
}
