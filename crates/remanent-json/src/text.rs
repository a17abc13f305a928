//! Reads and writes JSON text without building a tree. The input must be valid JSON.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::de::Error as _;
use serde_json::{Error, Result, Value};

/// The deepest nesting that `serde_json` parses.
const MAX_DEPTH: usize = 127;
/// The significant digits that tell any two 64-bit floats apart.
const FLOAT_DIGITS: usize = 17;
/// `serde_json` takes an object with such a key for one of its own types.
const RESERVED_KEY: &str = "\"$serde_json::private::";

/// Each string with its quotes, number, literal and punctuation mark, with its byte offset.
pub fn tokens(json: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut end) = (json.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        end = start + 1;
        match bytes[start] {
            b'[' | b']' | b'{' | b'}' | b',' | b':' => {}
            b'"' => {
                while *bytes.get(end)? != b'"' {
                    end += if bytes[end] == b'\\' { 2 } else { 1 };
                }
                end += 1;
            }
            _ => {
                let is_inside = |byte: &&u8| !matches!(byte, b',' | b']' | b'}' | ..=b' ');
                end += bytes[end..].iter().take_while(is_inside).count();
            }
        }
        Some((start, &json[start..end]))
    })
}

/// The text of each item of an array, or of each key and each value of an object.
pub fn items(json: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut start) = (0, 0);
    tokens(json).filter_map(move |(at, token)| {
        match token {
            "[" | "{" => {
                depth += 1;
                start = if depth == 2 { at } else { start };
                return None;
            }
            "]" | "}" => depth -= 1,
            "," | ":" => return None,
            _ if depth == 1 => start = at,
            _ => {}
        }
        (depth == 1).then(|| &json[start..at + token.len()])
    })
}

/// An object's keys, in order, each with the text of its value. Of a repeated key, the last value
/// counts. Anything but an object has none.
pub fn members(json: &str) -> Vec<(String, &str)> {
    let (mut members, mut positions) = (Vec::<(String, &str)>::new(), HashMap::new());
    let mut items = items(if json.trim_start().starts_with('{') { json } else { "" });
    while let Some((key, value)) = items.next().zip(items.next()) {
        // Only a key with a lone surrogate is no string. It stays as it was spelled.
        let key = string(key).unwrap_or(key.trim_matches('"').into());
        let position = *positions.entry(key.clone()).or_insert(members.len());
        match members.get_mut(position) {
            Some(member) => member.1 = value,
            None => members.push((key.into(), value)),
        }
    }
    members
}

/// The text of one key's value.
pub fn member<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    members(json).into_iter().find_map(|(own, value)| (own == key).then_some(value))
}

/// The string that this JSON is, if it is one.
pub fn string(json: &str) -> Option<Cow<'_, str>> {
    let inner = json.strip_prefix('"')?.strip_suffix('"')?;
    if inner.contains('\\') { serde_json::from_str(json).ok() } else { Some(inner.into()) }
}

/// A string as JSON.
pub fn quote(text: &str) -> String {
    Value::from(text).to_string()
}

/// The array of these items, each of which is JSON.
pub fn array(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    join('[', items, ']')
}

/// The object of these keys and values. Each value is JSON.
pub fn object(members: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>) -> String {
    let members = members.into_iter();
    join('{', members.map(|(key, value)| quote(key.as_ref()) + ":" + value.as_ref()), '}')
}

fn join(open: char, items: impl IntoIterator<Item = impl AsRef<str>>, close: char) -> String {
    let mut json = String::from(open);
    for item in items {
        json.extend((json.len() > 1).then_some(','));
        json += item.as_ref();
    }
    json.push(close);
    json
}

/// How many arrays and objects enclose the innermost value.
pub fn depth(json: &str) -> usize {
    let levels = tokens(json).scan(0, |depth, (_, token)| {
        match token {
            "[" | "{" => *depth += 1,
            "]" | "}" => *depth -= 1,
            _ => {}
        }
        Some(*depth)
    });
    levels.max().unwrap_or(0)
}

/// Whether this JSON is a number that a `Value` cannot hold: an integer past 64 bits, or a decimal
/// with more digits than a float has.
pub fn is_long_number(json: &str) -> bool {
    if json.len() <= FLOAT_DIGITS || !is_number(json) {
        return false;
    }
    if !json.contains(['.', 'e', 'E']) {
        return json.parse::<i64>().is_err() && json.parse::<u64>().is_err();
    }
    let digits = json.split(['e', 'E']).next().unwrap_or(json).trim_matches(['-', '0', '.']);
    digits.bytes().filter(u8::is_ascii_digit).count() > FLOAT_DIGITS
}

fn is_number(token: &str) -> bool {
    matches!(token.as_bytes(), [b'-' | b'0'..=b'9', ..])
}

/// The same JSON on one line, with no needless white space or escape, and with its numbers as they
/// were written. Fails on whatever would keep it from being parsed later.
pub fn compact(json: &str) -> Result<String> {
    let (mut compact, mut is_reserved) = (String::with_capacity(json.len()), false);
    for (_, token) in tokens(json) {
        let start = compact.len();
        if token.starts_with('"') && token.contains('\\') {
            let text = string(token).ok_or_else(|| Error::custom("a string has a lone surrogate"));
            compact += &quote(&text?);
        } else {
            compact += token;
        }
        let may_overflow = is_number(token) && (token.len() > 300 || token.contains(['e', 'E']));
        if may_overflow && !token.parse().is_ok_and(f64::is_finite) {
            return Err(Error::custom("a number is out of range: put it in quotes"));
        }
        if token == ":" && is_reserved {
            return Err(Error::custom(format!(
                "keys that start with {RESERVED_KEY}\" are reserved"
            )));
        }
        is_reserved = compact[start..].starts_with(RESERVED_KEY);
    }
    if depth(&compact) > MAX_DEPTH {
        return Err(Error::custom("it is nested over the limit (json_depth)"));
    }
    Ok(compact)
}
