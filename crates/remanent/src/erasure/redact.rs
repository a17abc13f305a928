//! Replaces parts of a text or of JSON with `[…]`, and leaves every other byte as it was.

use std::collections::HashSet;
use std::ops::Range;

use remanent_json::text as json_text;
use remanent_text::Edits;
use serde::de::IgnoredAny;

/// It has no word in it, so that it is neither searched nor read as a fact.
pub const BLANK: &str = "[…]";

/// What starts an escape in JSON or in a URL.
pub(super) const ESCAPES: [char; 2] = ['\\', '%'];

pub(super) fn blanks(ranges: impl IntoIterator<Item = Range<usize>>) -> Edits {
    Edits::new(ranges.into_iter().map(|range| (range, BLANK)))
}

/// Takes a plain text, and whether it is a JSON key.
type Find<'a> = &'a dyn Fn(&str, bool) -> Vec<Range<usize>>;

/// Finds the edits that blank what `find` finds.
pub(super) struct Redactor<'a> {
    pub find: Find<'a>,
    /// Whether JSON's ids, statuses and numbers stay, since programs depend on them.
    pub keeps_structure: bool,
}

impl Redactor<'_> {
    /// JSON stays JSON, and so does JSON within its strings.
    pub fn edits(&self, text: &str) -> Edits {
        let is_json = text.trim_start().starts_with(['{', '[', '"'])
            && serde_json::from_str::<IgnoredAny>(text).is_ok();
        if is_json { self.json_edits(text) } else { blanks(self.ranges(text, false)) }
    }

    /// Escapes are read through, since a tool call that was cut short is no longer JSON.
    fn ranges(&self, text: &str, is_key: bool) -> Vec<Range<usize>> {
        let mut ranges = (self.find)(text, is_key);
        if text.contains(ESCAPES) {
            let (plain, offsets) = unescape(text);
            let escaped = (self.find)(&plain, is_key).into_iter();
            ranges.extend(escaped.map(|range| offsets[range.start]..offsets[range.end]));
        }
        ranges
    }

    fn json_edits(&self, json: &str) -> Edits {
        let (mut edits, mut new_keys, mut number) = (Vec::new(), HashSet::new(), 1);
        let (mut tokens, mut key) = (json_text::tokens(json).peekable(), None::<String>);
        while let Some((start, token)) = tokens.next() {
            let own_key = key.take();
            let is_number = token.starts_with(|c: char| c == '-' || c.is_ascii_digit());
            if !(is_number || token.starts_with('"')) {
                continue;
            }
            let is_key = tokens.next_if(|&(_, next)| next == ":").is_some();
            // A lone surrogate does not decode, and its string is then taken as it is spelt.
            let value = json_text::string(token).unwrap_or_else(|| token.trim_matches('"').into());
            key = is_key.then(|| value.to_string());
            let is_label =
                own_key.is_some_and(|it| is_structural(&it, &value)) && !value.contains(' ');
            if (self.keeps_structure && (is_number || is_label)) || is_data_url(&value) {
                continue;
            }
            let inner = if is_key { blanks(self.ranges(&value, true)) } else { self.edits(&value) };
            if !inner.is_empty() {
                let blanked = inner.apply(&value);
                let mut new = json_text::quote(&blanked);
                // Two equal keys would lose one of their values.
                while is_key && (json.contains(&new) || !new_keys.insert(new.clone())) {
                    number += 1;
                    new = json_text::quote(&format!("{blanked} {number}"));
                }
                edits.push((start..start + token.len(), new));
            }
        }
        Edits::new(edits)
    }
}

fn is_structural(key: &str, value: &str) -> bool {
    matches!(key, "id" | "status" | "type" | "role" | "toolName" | "tool_name")
        || key.ends_with("Id")
        || key.ends_with("_id")
        // A tool's name, and not a person's.
        || (key == "name" && value.contains('_'))
}

/// Encoded data can spell a short word by chance.
fn is_data_url(text: &str) -> bool {
    text.starts_with("data:") && text.contains(";base64,")
}

/// The text without percent escapes and backslash escapes of any depth, and where in `text` each of its bytes is.
pub(super) fn unescape(text: &str) -> (String, Vec<usize>) {
    let (mut plain, mut offsets, mut at) = (String::new(), Vec::new(), 0);
    while at < text.len() {
        let rest = text[at..].trim_start_matches('\\');
        let slashes = text.len() - at - rest.len();
        let code =
            rest.strip_prefix('u').and_then(|hex| u32::from_str_radix(hex.get(..4)?, 16).ok());
        let (character, length) = match (rest.chars().next(), code) {
            (None, _) => break,
            (_, Some(code)) if slashes > 0 => (char::from_u32(code).unwrap_or(' '), 5),
            (Some('n' | 'r' | 't'), _) if slashes > 0 => ('\n', 1),
            (Some('%'), _) => percent_escaped(rest).unwrap_or(('%', 1)),
            (Some(character), _) => (character, character.len_utf8()),
        };
        plain.push(character);
        offsets.resize(plain.len(), at);
        at += slashes + length;
    }
    offsets.push(at);
    (plain, offsets)
}

/// The character whose percent escapes start the text, and their length.
fn percent_escaped(text: &str) -> Option<(char, usize)> {
    let mut bytes = Vec::new();
    for escape in (0..4).map_while(|number| text.get(3 * number..3 * number + 3)) {
        bytes.push(u8::from_str_radix(escape.strip_prefix('%')?, 16).ok()?);
        if let Ok(decoded) = str::from_utf8(&bytes) {
            return Some((decoded.chars().next()?, 3 * bytes.len()));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blank(text: &str, word: &str) -> String {
        let find =
            |text: &str, _| text.match_indices(word).map(|(at, it)| at..at + it.len()).collect();
        Redactor { find: &find, keeps_structure: true }.edits(text).apply(text).into()
    }

    #[test]
    fn json_keeps_its_spelling_its_numbers_and_its_ids() {
        let json = r#"{"n": 4417, "big": 1e400, "call_id": "c4417", "note": ["PIN 4417"]}"#;
        assert_eq!(blank(json, "4417"), json.replace("PIN 4417", "PIN […]"));
    }

    #[test]
    fn escapes_hide_nothing_at_any_depth() {
        for (text, blanked) in [
            (r#"{"a":"{\"b\":\"Zo\\u00eb\"}"}"#, r#"{"a":"{\"b\":\"[…]\"}"}"#),
            (r#"{"cut short": "\nZo\u00eb and"#, r#"{"cut short": "\n[…] and"#),
            (r#"["\ud800 Zo\u00eb"]"#, r#"["\\ud800 […]"]"#),
        ] {
            assert_eq!(blank(text, "Zoë"), blanked);
        }
    }

    #[test]
    fn blanked_keys_stay_distinct() {
        let json = r#"{"[…]":0,"[…] 2":1,"x":2,"xx":3}"#;
        let blanked: serde_json::Value = serde_json::from_str(&blank(json, "x")).unwrap();
        let values: Vec<_> = blanked.as_object().unwrap().values().cloned().collect();
        assert_eq!(values, [0, 1, 2, 3]);
    }
}
