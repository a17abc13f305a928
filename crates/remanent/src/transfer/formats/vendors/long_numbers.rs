//! Undoes the rounding of long numbers in parts that a reader has copied from a parsed record.

use std::collections::HashMap;

use remanent_json::{JsonArray, text};
use serde_json::Value;

/// Each object with a long number, by how a `Value` writes it. `None` if that fits several.
type Originals<'a> = HashMap<String, Option<&'a str>>;

pub(super) fn restore<'a>(parts: impl Iterator<Item = &'a mut JsonArray>, record: &str) {
    let mut originals = Originals::new();
    collect(record, &mut originals);
    for parts in parts.filter(|_| !originals.is_empty()) {
        if let Ok(exact) = exact(parts.text(), &originals).parse() {
            *parts = exact;
        }
    }
}

fn collect<'a>(json: &'a str, originals: &mut Originals<'a>) {
    if !text::tokens(json).any(|(_, token)| text::is_long_number(token)) {
        return;
    }
    if json.starts_with('{')
        && let Ok(rounded) = json.parse::<Value>()
    {
        originals.entry(rounded.to_string()).or_insert(Some(json)).take_if(|it| *it != json);
    }
    text::items(json).for_each(|item| collect(item, originals));
}

fn exact(json: &str, originals: &Originals<'_>) -> String {
    match originals.get(json).copied().flatten() {
        Some(original) => original.into(),
        None if json.starts_with('[') => {
            text::array(text::items(json).map(|it| exact(it, originals)))
        }
        None if json.starts_with('{') => text::object(
            text::members(json).into_iter().map(|(key, it)| (key, exact(it, originals))),
        ),
        None => json.into(),
    }
}
