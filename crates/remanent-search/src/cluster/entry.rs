//! A document's fields in the cluster. Changing them requires a new [format](super::index).

use std::collections::BTreeMap;

use remanent_text::{MessageCues, terms};
use serde_json::{Value, json};

use super::digest::{Digests, token};
use crate::index::spelling_group;
use crate::{Document, Key};

/// Messages and facts have separate statistics, and are ranked separately.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentKind {
    /// Chat messages.
    Messages,
    /// Facts and insights.
    Facts,
}

impl DocumentKind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Messages => "messages",
            Self::Facts => "facts",
        }
    }
}

/// The mapping of every field except the vectors, which each model adds when it first writes.
pub(super) fn properties() -> Value {
    let (keyword, long) = (json!({ "type": "keyword" }), json!({ "type": "long" }));
    let tokens = json!({ "type": "keyword", "doc_values": false });
    json!({
        "owner": keyword,
        "era": keyword,
        "shelf": keyword,
        // The version of the user's data at which the document was read.
        "stamp": long,
        "key": keyword,
        "time": long,
        // A pseudo-random sort key, for sampling.
        "lot": long,
        // These are numbers, since aggregating a keyword field builds ordinals for all users'
        // values.
        "conversation": long,
        "speaker": long,
        "voice": long,
        "length": long,
        "day": long,
        "first_day": long,
        "last_day": long,
        "preference": { "type": "boolean" },
        "labels": tokens,
        "terms": tokens,
        "model": keyword,
    })
}

pub(super) fn fields(digests: &Digests, document: &Document<'_>) -> Value {
    let mut counts = BTreeMap::<String, usize>::new();
    terms(document.text).into_iter().for_each(|term| *counts.entry(term).or_default() += 1);
    let mut tokens = Vec::new();
    for (term, &count) in &counts {
        tokens.push(digests.exact(term));
        tokens.extend((count > 1).then(|| digests.repeated(term)));
        tokens.extend(digests.fuzzy(term).into_iter().flatten());
    }
    // Sorted, so that the order does not reveal which tokens come from the same term.
    tokens.sort_unstable();
    tokens.dedup();
    let is_person = !document.from_assistant;
    let speaker = document.speaker.map_or(0, |name| digests.speaker(name));
    json!({
        "key": key_text(document.key),
        "time": time(document.key),
        "lot": digests.number("lot", &document.key.to_le_bytes()),
        "conversation": digests.conversation(document.conversation),
        "speaker": is_person.then_some(speaker),
        "voice": u8::from(document.from_assistant),
        "length": counts.values().sum::<usize>(),
        "day": document.day,
        "first_day": document.mentioned().map(|(first, _)| first),
        "last_day": document.mentioned().map(|(_, last)| last),
        "preference": is_person && MessageCues::of(document.text).states_preference,
        "labels": Vec::from_iter(document.labels.iter().copied().map(token)),
        "terms": tokens,
    })
}

impl Digests {
    pub(super) fn exact(&self, term: &str) -> String {
        self.token("term", term)
    }

    pub(super) fn repeated(&self, term: &str) -> String {
        self.token("repeated", term)
    }

    /// Tokens for fuzzy matching: the term's prefix, and its first and last two letters. A close
    /// spelling shares at least one of them.
    pub(super) fn fuzzy(&self, term: &str) -> Option<[String; 2]> {
        spelling_group(term)?;
        let ends = [&term[..2], &term[term.len() - 2..]].concat();
        Some([self.token("start", &term[..4]), self.token("ends", &ends)])
    }

    pub(super) fn conversation(&self, name: &str) -> u64 {
        self.number("conversation", name.as_bytes())
    }

    pub(super) fn speaker(&self, name: &str) -> u64 {
        self.number("speaker", name.as_bytes())
    }
}

pub(super) fn key_text(key: Key) -> String {
    format!("{key:032x}")
}

/// The upper half of a key, as a signed number with the same order.
pub(super) fn time(key: Key) -> i64 {
    ((key >> 64) as u64 ^ 1 << 63).cast_signed()
}

/// Limits a search's hits to their key and role.
pub(super) fn keys_only(mut search: Value) -> Value {
    search["_source"] = false.into();
    search["stored_fields"] = "_none_".into();
    search["docvalue_fields"] = json!([{ "field": "key" }, { "field": "voice" }]);
    search
}

/// Returns each hit's key, and whether it is an assistant's message.
pub(super) fn hits(reply: &Value) -> impl Iterator<Item = (Key, bool)> {
    reply["hits"]["hits"].as_array().into_iter().flatten().filter_map(|hit| {
        let key = Key::from_str_radix(hit["fields"]["key"][0].as_str()?, 16).ok()?;
        Some((key, hit["fields"]["voice"][0] == 1))
    })
}

pub(super) fn buckets(aggregation: &Value) -> impl Iterator<Item = &Value> {
    aggregation["buckets"].as_array().into_iter().flatten()
}

/// Reads a count or a sum, which the server sends as an integer or a double.
pub(super) fn count(value: &Value) -> usize {
    value.as_f64().unwrap_or(0.0) as usize
}
