//! What the tests share.

use remanent_search::{Calibration, Document, Index, Key, Query, QueryVector, Ranked, Signal};

/// An index of (speaker, text) pairs, each a conversation of its own, with keys that count from 0.
pub fn index_of(messages: &[(Option<&str>, &str)]) -> Index {
    let mut index = Index::default();
    for (key, &(speaker, text)) in (0..).zip(messages) {
        let conversation = &key.to_string();
        index.insert(Document { key, conversation, speaker, text, ..Document::default() });
    }
    index
}

pub fn query(text: &str) -> Query<'_> {
    Query { text, limit: 1000, ..Query::default() }
}

pub fn query_vector(values: &[f32]) -> Option<QueryVector> {
    let calibration = Calibration { unrelated: 0.0, related: 0.6 };
    Some(QueryVector { values: values.to_vec(), calibration })
}

pub fn signal(hit: &Ranked, signal: Signal) -> f32 {
    hit.signals[Signal::ALL.iter().position(|&other| other == signal).unwrap()]
}

/// The hits in which `wanted` is positive, in key order. This does not depend on the weights.
pub fn keys_with(index: &Index, text: &str, wanted: Signal) -> Vec<Key> {
    let hits = index.search(&query(text)).hits;
    let mut keys: Vec<_> =
        hits.iter().filter(|hit| signal(hit, wanted) > 0.0).map(|hit| hit.key).collect();
    keys.sort_unstable();
    keys
}
