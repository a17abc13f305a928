//! Parses one record.

use remanent_json::text;
use serde_json::Value;

use crate::model::fields::{self, is_named};

/// A record as a tree, which tells its format, and as text, which has its exact numbers.
pub(super) struct Parsed {
    pub value: Value,
    pub json: String,
}

/// Parses a record that starts on `line`, or says what is wrong with it without quoting it.
pub(super) fn parse(bytes: &[u8], line: u64) -> Result<Parsed, String> {
    let text = str::from_utf8(bytes).map_err(|error| {
        format!(
            "not valid UTF-8 or UTF-16 at byte {} of the record: save the file as UTF-8",
            error.valid_up_to() + 1
        )
    })?;
    parse_text(text).or_else(|_| parse_text(&without_lone_surrogates(text))).map_err(|error| {
        if text.contains('\0') {
            return "holds zero bytes, as when UTF-16 is added to a UTF-8 file".into();
        }
        if error.is_eof() {
            return "not valid JSON: it is cut short, or a quote or bracket is not closed".into();
        }
        let description = error.to_string();
        let description = description.split(" at line ").next().unwrap_or_default();
        let rest = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let rest = rest.get(error.column().saturating_sub(1)..).unwrap_or_default();
        match (description, error.line() as u64) {
            // Python writes these unless told not to.
            _ if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
                "not valid JSON: NaN and Infinity are not numbers in JSON, so write null".into()
            }
            ("recursion limit exceeded", _) => "nested over the limit (json_depth)".into(),
            (_, ..=1) => format!("not valid JSON: {description} at byte {}", error.column()),
            (_, nth) => format!("not valid JSON: {description} on line {}", line + nth - 1),
        }
    })
}

fn parse_text(json: &str) -> serde_json::Result<Parsed> {
    let mut value: Value = serde_json::from_str(json)?;
    // An id of 30 digits, or `1.10`, does not survive as a float, so put it in quotes.
    let textual =
        [fields::USER, fields::CONVERSATION, fields::ID, fields::NAME, fields::AGENT, fields::TEXT];
    let needs_quotes = |key: &str, value: &Value| {
        value.is_f64() && textual.iter().copied().flatten().any(|name| is_named(key, name))
    };
    if !value.as_object().into_iter().flatten().any(|(key, value)| needs_quotes(key, value)) {
        return Ok(Parsed { value, json: json.trim().into() });
    }
    let json = text::object(text::members(json).into_iter().map(|(key, written)| {
        if !needs_quotes(&key, &value[&key]) {
            return (key, written.to_owned());
        }
        value[&key] = written.into();
        (key, text::quote(written))
    }));
    Ok(Parsed { value, json })
}

/// Replaces each escaped half of a surrogate pair that lacks its other half with U+FFFD.
/// JavaScript leaves these behind when it cuts a string in the middle of an emoji.
fn without_lone_surrogates(mut text: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut repaired = String::with_capacity(text.len());
    while let Some(start) = text.find('\\') {
        repaired.push_str(&text[..start]);
        text = &text[start..];
        let (length, replacement) = match (unit(text), text.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (12, None),
            (Some(0xD800..0xE000), _) => (6, Some("\\ufffd")),
            _ => (if text.starts_with("\\\\") { 2 } else { 1 }, None),
        };
        repaired.push_str(replacement.unwrap_or(&text[..length]));
        text = &text[length..];
    }
    repaired + text
}
