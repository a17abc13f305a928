//! Asks the LLM for the profile's headings and values.

use std::collections::HashSet;

use remanent_text::{estimate_tokens, terms};
use serde_json::json;

use super::reply::{Field, Kind, Shape};
use super::{LlmClient, MAX_FACT_BYTES, chunks_for_calls};
use crate::model::Result;

const MAX_HEADING_BYTES: usize = 80;
const MAX_VALUE_BYTES: usize = 2000;

const HEADINGS: Shape = Shape {
    list: "headings",
    fields: &[Field {
        name: "heading",
        kind: Kind::Text,
        meaning: ["a new heading", "新栏目的名称"],
    }],
    main: "heading",
    lines: &[],
};
const VALUES: Shape = Shape {
    list: "entries",
    fields: &[
        Field { name: "n", kind: Kind::Number, meaning: ["the entry's number", "条目的编号"] },
        Field {
            name: "value",
            kind: Kind::Text,
            meaning: ["its whole new value", "更新后的完整内容"],
        },
    ],
    main: "value",
    lines: &[&["n", "value"], &["value"]],
};

/// An entry of the profile, and the facts that may change it.
pub(crate) struct Entry<'a> {
    pub heading: &'a str,
    pub value: &'a str,
    pub facts: Vec<&'a str>,
}

impl LlmClient<'_> {
    /// Up to `limit` headings that the profile lacks.
    pub fn headings(&self, present: &[&str], facts: &[&str], limit: usize) -> Result<Vec<String>> {
        let facts: Vec<_> = facts.iter().map(|fact| opening(fact)).collect();
        let input = json!({ "headings": present, "facts": facts, "limit": limit });
        let rows = self.ask("get_reflection_subject", &HEADINGS, input)?;
        let mut seen: HashSet<_> = present.iter().map(|heading| heading.to_lowercase()).collect();
        let proposed = rows.iter().filter_map(|row| row.text("heading"));
        let proposed = proposed.filter(|it| it.contains(char::is_alphabetic) && !it.contains('\n'));
        let is_new = |it: &String| it.len() <= MAX_HEADING_BYTES && seen.insert(it.to_lowercase());
        Ok(proposed.filter(is_new).take(limit).collect())
    }

    /// Each entry's new value, if it has one.
    pub fn update(&self, entries: &[Entry<'_>]) -> Result<Vec<Option<String>>> {
        let tokens = |entry: &Entry<'_>| {
            let facts = entry.facts.iter().map(|fact| opening(fact));
            facts.chain([entry.value]).map(estimate_tokens).sum()
        };
        let calls =
            chunks_for_calls(entries, tokens).into_iter().map(|entries| self.update_some(entries));
        Ok(calls.collect::<Result<Vec<_>>>()?.concat())
    }

    fn update_some(&self, entries: &[Entry<'_>]) -> Result<Vec<Option<String>>> {
        let numbered = (1..).zip(entries).map(|(n, entry)| {
            let facts: Vec<_> = entry.facts.iter().map(|fact| opening(fact)).collect();
            json!({ "n": n, "heading": entry.heading, "value": entry.value, "facts": facts })
        });
        let input = json!({ "entries": Vec::from_iter(numbered) });
        let mut values = vec![None; entries.len()];
        for row in self.ask("update_insight", &VALUES, input)? {
            let Some(value) = row.text("value") else { continue };
            let is_only = entries.len() == 1 && row.number("n").is_none();
            let position = if is_only { Some(0) } else { self.position(&row, "n", entries.len()) };
            let Some(position) = position else { continue };
            let Entry { value: old, facts, .. } = &entries[position];
            let given: HashSet<_> =
                facts.iter().chain([old]).flat_map(|text| terms(text)).collect();
            if value.len() > MAX_VALUE_BYTES {
                self.ignore(format!("a value is over {MAX_VALUE_BYTES} bytes"));
            } else if !terms(&value).iter().any(|term| given.contains(term)) {
                self.ignore("a value is not borne out by its facts");
            } else if value != *old {
                values[position] = Some(value);
            }
        }
        Ok(values)
    }
}

/// A manual fact can be longer than a model's context.
fn opening(fact: &str) -> &str {
    &fact[..fact.floor_char_boundary(MAX_FACT_BYTES)]
}
