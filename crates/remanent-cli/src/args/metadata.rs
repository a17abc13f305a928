//! `--metadata KEY=VALUE`.

use serde_json::Value;

/// A value that parses as JSON is that value; any other is a string.
pub fn entry(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text
        .split_once('=')
        .filter(|(key, _)| !key.is_empty())
        .ok_or("write it as KEY=VALUE, such as topic=travel")?;
    Ok((key.into(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}
