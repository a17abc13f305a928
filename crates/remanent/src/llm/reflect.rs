//! From facts to a profile.

use std::collections::HashSet;

use remanent_text::terms;
use serde::Serialize;
use serde_json::json;

use super::Asker;
use super::reply::{Field, Kind, Shape};
use crate::Result;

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
    line: &[],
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
    line: &["n", "value"],
};

/// An entry of the profile, and the facts that may change it.
#[derive(Serialize)]
pub(crate) struct Entry<'a> {
    pub n: usize,
    pub heading: &'a str,
    pub value: &'a str,
    pub facts: Vec<&'a str>,
}

impl Asker<'_> {
    /// Up to `limit` headings that the profile lacks.
    pub fn headings(&self, present: &[&str], facts: &[&str], limit: usize) -> Result<Vec<String>> {
        let input = json!({ "headings": present, "facts": facts, "limit": limit });
        let rows = self.ask("get_reflection_subject", &HEADINGS, input)?;
        let mut seen: HashSet<_> = present.iter().map(|heading| heading.to_lowercase()).collect();
        let proposed = rows.iter().filter_map(|row| row.text("heading"));
        let is_new = |it: &String| it.len() <= MAX_HEADING_BYTES && seen.insert(it.to_lowercase());
        Ok(proposed.filter(is_new).take(limit).collect())
    }

    /// Each entry's new value, if it has one.
    pub fn update(&self, entries: &[Entry<'_>]) -> Result<Vec<Option<String>>> {
        let mut values = vec![None; entries.len()];
        for row in self.ask("update_insight", &VALUES, json!({ "entries": entries }))? {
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
